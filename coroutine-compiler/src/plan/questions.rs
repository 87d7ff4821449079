//! What is asked of the type checker. The answers are types, which are inferred after the user's code.

use proc_macro2::{Span, TokenStream};
use syn::{Ident, ItemUse};

use crate::analyse::Place;
use crate::ids::{AnswerId, CutId, LocalId};
use crate::tree::{Expr, Method};

pub enum Question<'a> {
    Yes,
    /// No, on the claim that the type has no destructor.
    Inert,
    Not(Box<Self>),
    All(Vec<Self>),
    Any(Vec<Self>),
    Answered(AnswerId),
    /// One of the runtime's questions.
    Ask(&'static str, Subject<'a>),
    /// Whether this method of a trait in `std::io` is in scope.
    CanCall(&'static str),
    /// Whether this token is of edition 2024 or later.
    Is2024(Span),
    /// Matches the subject against a pattern, and asks about its bindings.
    Matched(Subject<'a>, TokenStream, Box<Self>),
    Call(Box<Call<'a>>),
    /// A question that needs the imports of some blocks, innermost first.
    Within(Vec<Vec<&'a ItemUse>>, Box<Self>),
}

/// Something that has a type.
#[derive(Clone)]
pub enum Subject<'a> {
    Place(Place),
    Expr(&'a Expr),
    /// The pair of a local's type and that of this macro's value for it.
    Shown(LocalId, &'a syn::Path),
    /// The child of a `yield_from!`.
    Child(CutId),
    /// A binding of [`Question::Matched`].
    Binding(Ident),
    /// What one of the runtime's conversions makes of it.
    Converted(&'static str, Box<Self>),
    /// The first if the answer is yes.
    Either(AnswerId, Box<[Self; 2]>),
}

/// A method call, and a question about how it takes its receiver.
pub struct Call<'a> {
    pub receiver: Subject<'a>,
    pub method: &'a Method,
    pub arguments: Vec<Argument<'a>>,
    /// Whether it is a standard method that takes `self`.
    pub is_known: Question<'a>,
    /// Whether anything depends on the answer.
    pub matters: Question<'a>,
    /// The runtime's macro that asks.
    pub probe: &'static str,
}

/// What stands for an argument in a call that never runs. It must have a type whichever method is found.
pub enum Argument<'a> {
    /// Fits any type that the method states, but none that it leaves to the caller.
    Unknown,
    /// With this many parameters.
    Closure(usize),
    Same(&'a Expr),
    Tokens(TokenStream),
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

    /// Calls `visit` on each local whose type it depends on.
    pub fn each_local(&self, visit: &mut dyn FnMut(LocalId)) {
        match self {
            Self::Yes | Self::Inert | Self::Answered(_) | Self::CanCall(_) | Self::Is2024(_) => {}
            Self::Not(inner) | Self::Within(_, inner) => inner.each_local(visit),
            Self::All(parts) | Self::Any(parts) => {
                parts.iter().for_each(|part| part.each_local(visit))
            }
            Self::Ask(_, subject) | Self::Matched(subject, ..) => subject.each_local(visit),
            Self::Call(call) => {
                call.receiver.each_local(visit);
                call.matters.each_local(visit);
                for argument in &call.arguments {
                    if let Argument::Same(expr) = argument {
                        expr.each_local(visit);
                    }
                }
            }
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

    pub fn ask(&self, question: &'static str) -> Question<'a> {
        Question::Ask(question, self.clone())
    }

    pub fn converted(self, conversion: &'static str) -> Self {
        Self::Converted(conversion, Box::new(self))
    }

    fn each_local(&self, visit: &mut dyn FnMut(LocalId)) {
        match self {
            Self::Place(place) => visit(place.local),
            Self::Expr(expr) => expr.each_local(visit),
            Self::Shown(local, _) => visit(*local),
            Self::Binding(_) | Self::Child(_) => {}
            Self::Converted(_, inner) => inner.each_local(visit),
            Self::Either(_, both) => both.iter().for_each(|subject| subject.each_local(visit)),
        }
    }
}
