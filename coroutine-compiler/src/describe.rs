//! A machine as data, for tools. It has what `layout()` has at run time, with spans in place of lines.

use std::ops::Range;
use std::rc::Rc;

use proc_macro2::Span;

use crate::analyse::Form;
use crate::lower::Lowered;
use crate::parse::Header;
use crate::plan::{Field, GAP, Machine, Variant};
use crate::prelude::*;
use crate::syntax;

/// The states of one coroutine and the transitions between them.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Description {
    /// The name of the function.
    pub name: String,
    /// The name that `name =` gives the enum.
    pub enum_name: Option<String>,
    /// `Start`, each suspension point in source order, and `Done`.
    pub states: Vec<State>,
    /// One for each `co::block!` in the body.
    pub blocks: Vec<Description>,
    /// Absent if a loop has too many ways out.
    #[cfg(feature = "chart")]
    pub chart: Option<crate::Chart>,
}

/// One state of a [`Description`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct State {
    /// The name given with `state = Name`, or else a generated one such as `Yield2`.
    pub name: String,
    /// The yield. For `Start` it is the function's name, and for `Done` the closing brace.
    pub span: Span,
    /// In order of declaration, and a child last.
    pub saved: Vec<Saved>,
    /// Runs of positions, so that a long body whose states can all be skipped stays small.
    successors: Vec<Range<usize>>,
    conditions: Vec<String>,
}

/// Something that a [`State`] saves.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Saved {
    /// How `Debug` and saves show it.
    pub name: Rc<str>,
    /// Where it is declared.
    pub span: Span,
    /// Why it is saved.
    pub reason: Reason,
}

/// Why a state saves something.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reason {
    /// Later code uses it.
    Used,
    /// Nothing uses it again, so it is saved only if it has a destructor. Only rustc can tell.
    Destructor,
    /// The same, and only if it has not been moved on the way here.
    DestructorUnlessMoved,
    /// It is the instruction that `yield_from!` runs.
    Child,
}

impl State {
    /// The positions in [`Description::states`] of the states that a step from this one can end in.
    pub fn successors(&self) -> impl Iterator<Item = usize> {
        self.successors.iter().cloned().flatten()
    }

    /// Each of [`Self::successors`] with its label, as `Layout::conditions` gives it at run time.
    pub fn conditions(&self) -> impl Iterator<Item = (usize, Option<&str>)> {
        let unknown = self.successors().nth(1).map(|_| GAP);
        self.successors().enumerate().map(move |(index, to)| {
            let label = self.conditions.get(index).map(String::as_str).or(unknown);
            (to, label.filter(|label| !label.is_empty()))
        })
    }
}

pub fn describe(header: &Header<'_>, lowered: &Lowered, machine: &Machine<'_>) -> Description {
    let saved = |field: &Field| Saved {
        name: field.label.clone(),
        span: field.span(&lowered.tables),
        reason: match field.form() {
            None => Reason::Child,
            _ if field.is_used => Reason::Used,
            Some(Form::Flag) => Reason::DestructorUnlessMoved,
            Some(_) => Reason::Destructor,
        },
    };
    let state = |variant: &Variant| State {
        name: syntax::spelling(&variant.name),
        span: lowered.cuts[variant.cut].span,
        saved: variant.fields.iter().map(saved).collect(),
        successors: variant.successors.clone(),
        conditions: variant.conditions.clone(),
    };
    let (name, body) = (&header.function.signature.ident, &header.function.body);
    let done = State {
        name: "Done".to_owned(),
        span: body
            .as_ref()
            .map_or(name.span(), proc_macro2::Group::span_close),
        saved: Vec::new(),
        successors: Vec::new(),
        conditions: Vec::new(),
    };
    Description {
        name: syntax::spelling(name),
        enum_name: header.options.name.as_ref().map(syntax::spelling),
        states: machine.states().map(state).chain([done]).collect(),
        blocks: Vec::new(),
        #[cfg(feature = "chart")]
        chart: None,
    }
}
