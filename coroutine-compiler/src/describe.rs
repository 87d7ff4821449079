//! A machine as data, for tools. It has what `layout()` has at run time, with spans in place of lines.

use std::ops::Range;
use std::rc::Rc;

use proc_macro2::{Span, TokenStream};
use quote::ToTokens;

use crate::analyse::{Analysis, Form};
use crate::lower::Lowered;
use crate::parse::{Header, Surroundings};
use crate::plan::keys::{self, Keys};
use crate::plan::{Chart, Field, GAP, Machine, Variant, older};
use crate::split::Entry;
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
    /// If it can be saved, the hash that the keys of its unnamed states have.
    pub fingerprint: Option<u64>,
    /// The function's names in older saves.
    pub aliases: Vec<String>,
    /// One for each `co::block!` in the body.
    pub blocks: Vec<Description>,
    /// With the feature `chart`, unless a loop has too many ways out.
    pub chart: Option<Chart>,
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
    /// Whether its name still means the same after an edit.
    pub is_stable: bool,
    /// Its names in older saves.
    pub aliases: Vec<String>,
    /// If it can be saved, the functions and methods that its child is made with, outermost first.
    pub calls: Vec<String>,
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
    /// What else a save knows it by.
    pub keys: Keys,
    /// The keys that saves of older formats have it under.
    pub older_keys: Vec<String>,
    /// Whether it is a copy of an operand, which a save can do without.
    pub may_be_lacking: bool,
    /// Whether it has a `#[saved(default)]`.
    pub has_default: bool,
    /// Whether it is declared where one can stand.
    pub takes_attributes: bool,
    /// Whether the user gave it its name.
    pub is_written: bool,
    /// Whether it may be a borrow that is made again, and so not be saved after all.
    pub may_be_made_again: bool,
    /// Whether no code names it after its declaration, as with a guard.
    pub is_never_named: bool,
    /// Its type, if the source states that.
    pub ty: Option<TokenStream>,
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

pub fn describe(
    header: &Header<'_>,
    surroundings: &Surroundings,
    lowered: &Lowered,
    analysis: &Analysis<'_>,
    machine: &Machine<'_>,
) -> Description {
    let tables = &lowered.tables;
    let local = |field: &Field| field.local().map(|id| &tables.locals[id]);
    let facts = |field: &Field| field.local().map(|id| &analysis.graph.locals[id]);
    let older = older::Keys::new(tables);
    let saved = |field: &Field, keys: Keys, renamed: &[(String, &str)]| Saved {
        keys,
        older_keys: renamed
            .iter()
            .filter(|(_, label)| **label == *field.label)
            .map(|(key, _)| key.clone())
            .collect(),
        may_be_lacking: field
            .local()
            .is_some_and(|id| older::place_of(id, tables).is_some()),
        has_default: local(field).is_some_and(|local| local.saved.default.is_some()),
        takes_attributes: local(field).is_some_and(|local| local.takes_attributes),
        is_written: local(field).is_some_and(|local| !local.is_generated()),
        may_be_made_again: local(field)
            .is_some_and(|local| !local.is_generated() && local.route.is_some()),
        is_never_named: facts(field).is_some_and(|facts| facts.last_mention.is_none()),
        ty: (facts(field).filter(|_| surroundings.fingerprints.is_some()))
            .and_then(|facts| Some(facts.ty.as_ref()?.to_token_stream())),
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
        saved: {
            let (fields, renamed) = (variant.fields.iter(), older.of(variant));
            fields
                .zip(keys::of(variant, tables))
                .map(|(field, keys)| saved(field, keys, &renamed))
                .collect()
        },
        calls: match variant.entry {
            Entry::Resume(point) => tables.points[point].calls.clone(),
            _ => Vec::new(),
        },
        is_stable: variant.is_stable,
        aliases: keys::aliases_of(variant, tables).to_vec(),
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
        calls: Vec::new(),
        is_stable: true,
        aliases: Vec::new(),
        successors: Vec::new(),
        conditions: Vec::new(),
    };
    Description {
        name: syntax::spelling(name),
        enum_name: header.options.name.as_ref().map(syntax::spelling),
        states: machine.states().map(state).chain([done]).collect(),
        fingerprint: surroundings.fingerprints.map(|[written, _]| written),
        aliases: header.aliases.clone(),
        blocks: Vec::new(),
        chart: None,
    }
}
