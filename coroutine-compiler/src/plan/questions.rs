//! What is asked of the type checker. The answers are types, which are inferred after the user's code.

use proc_macro2::TokenStream;
use syn::{Ident, ItemUse};

use crate::analyse::Place;
use crate::ids::{AnswerId, CallId, CutId, LocalId, PointId};
use crate::prelude::*;
use crate::tree::Expr;

#[derive(Default)]
pub enum Question<'a> {
    #[default]
    Yes,
    /// No, on the claim that the type has no destructor.
    Inert,
    Not(Box<Self>),
    All(Vec<Self>),
    Any(Vec<Self>),
    Answered(AnswerId),
    /// One of the runtime's questions.
    Ask(&'static str, Subject<'a>),
    /// How a call takes its receiver. It is answered last of all, so no type can depend on it.
    Takes(CallId, Taking),
    /// Yes, but if the answer is no, the borrow checker refuses a constant with a destructor.
    Static(&'a Expr, Box<Self>),
    /// Matches the subject against a pattern, and asks about its bindings.
    Matched(Subject<'a>, TokenStream, Box<Self>),
    /// A question that needs the imports of some blocks, innermost first.
    Within(Vec<Vec<&'a ItemUse>>, Box<Self>),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Taking {
    Moves,
    Changes,
    Derefs,
}

/// What is asked about a call.
#[derive(Default)]
pub struct Probe {
    pub asked: Vec<Taking>,
    /// Its receiver, if that is a part of a local.
    pub place: Option<Place>,
}

/// Something that has a type.
#[derive(Clone)]
pub enum Subject<'a> {
    Place(Place),
    Expr(&'a Expr),
    /// The pair of a local's type and that of this macro's value for it.
    Shown(LocalId, &'a syn::Path),
    /// The pair of two types.
    Both(Box<[Self; 2]>),
    /// The type of a call, if no trait of the user's stands before the standard method.
    Unshadowed(&'a Expr),
    /// The child of a `yield_from!`.
    Child(CutId),
    /// The parameter at this position of the function that makes a child.
    Parameter(PointId, usize),
    /// A binding of [`Question::Matched`].
    Binding(Ident),
    /// What one of the runtime's conversions makes of it.
    Converted(&'static str, Box<Self>),
    /// The first if the answer is yes.
    Either(AnswerId, Box<[Self; 2]>),
}

impl<'a> Question<'a> {
    pub const NO: Self = Self::Any(Vec::new());

    pub fn and(self, other: Self) -> Self {
        Self::All(vec![self, other])
    }

    pub fn or(self, other: Self) -> Self {
        Self::Any(vec![self, other])
    }

    pub fn negated(self) -> Self {
        Self::Not(Box::new(self))
    }

    /// The answer, if no type has a say in it.
    pub fn known(&self) -> Option<bool> {
        let combined = |parts: &[Self], decisive: bool| {
            let mut all = Some(!decisive);
            for part in parts {
                match part.known() {
                    Some(answer) if answer == decisive => return Some(decisive),
                    answer => all = all.and(answer),
                }
            }
            all
        };
        match self {
            Self::Yes => Some(true),
            Self::Not(inner) => inner.known().map(|answer| !answer),
            Self::All(parts) => combined(parts, false),
            Self::Any(parts) => combined(parts, true),
            Self::Matched(_, _, inner) | Self::Within(_, inner) => inner.known(),
            _ => None,
        }
    }

    /// Calls `visit` on each local whose type it depends on.
    pub fn each_local(&self, visit: &mut dyn FnMut(LocalId)) {
        match self {
            Self::Yes | Self::Inert | Self::Answered(_) | Self::Takes(..) => {}
            Self::Not(inner) | Self::Static(_, inner) | Self::Within(_, inner) => {
                inner.each_local(visit)
            }
            Self::All(parts) | Self::Any(parts) => {
                parts.iter().for_each(|part| part.each_local(visit))
            }
            Self::Ask(_, subject) | Self::Matched(subject, ..) => subject.each_local(visit),
        }
    }
}

impl<'a> Subject<'a> {
    pub fn local(local: LocalId) -> Self {
        Self::Place(Place {
            local,
            usage: None,
            path: Vec::new(),
        })
    }

    /// Whether the drop of a value, or of what it contains, runs a destructor of its own.
    pub fn is_observable(&self) -> Question<'a> {
        self.clone()
            .converted("content")
            .converted("content")
            .ask("is_observable")
    }

    /// What is dropped with such a value, apart from the memory of standard types.
    pub fn dropped(self) -> Self {
        let conversions = ["elements", "past_key", "elements", "harm"];
        conversions.into_iter().fold(self, Self::converted)
    }

    /// Whether anything may be able to tell when such a value drops.
    pub fn matters(&self) -> Question<'a> {
        self.ask("is_harmless").negated().and(self.ask("may_drop"))
    }

    pub fn ask(&self, question: &'static str) -> Question<'a> {
        Question::Ask(question, self.clone())
    }

    /// Whether the type of a local is all that it depends on.
    pub fn is_of_local(&self) -> bool {
        match self {
            Self::Place(place) => place.path.is_empty(),
            Self::Expr(expr) => matches!(expr, Expr::Local(_)),
            Self::Converted(_, inner) => inner.is_of_local(),
            _ => false,
        }
    }

    pub fn converted(self, conversion: &'static str) -> Self {
        Self::Converted(conversion, Box::new(self))
    }

    fn each_local(&self, visit: &mut dyn FnMut(LocalId)) {
        match self {
            Self::Place(place) => visit(place.local),
            Self::Expr(expr) | Self::Unshadowed(expr) => expr.each_local(visit),
            Self::Shown(local, _) => visit(*local),
            Self::Binding(_) | Self::Child(_) | Self::Parameter(..) => {}
            Self::Converted(_, inner) => inner.each_local(visit),
            Self::Both(both) | Self::Either(_, both) => {
                both.iter().for_each(|subject| subject.each_local(visit))
            }
        }
    }
}
