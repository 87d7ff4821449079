//! Writes a question as an expression whose type is the answer. None of this code ever runs.

use proc_macro2::{Span, TokenStream};
use syn::Ident;

use super::user::Writer;
use super::{Printer, numbered};
use crate::analyse::{Place, Projection};
use crate::collections::sort_by_key;
use crate::ids::{AnswerId, CallId, CutId};
use crate::plan::{Question, Subject, Taking};
use crate::prelude::*;
use crate::syntax::{self, tokens::as_generated};
use crate::tree::{Expr, Operator};

/// The variable that has an answer.
pub fn answer(id: AnswerId) -> Ident {
    numbered("answer", id.0)
}

fn fact(number: usize) -> Ident {
    numbered("fact", number)
}

/// The variable by which code goes one of two ways, as the answer says.
pub fn route(id: AnswerId) -> Ident {
    numbered("route", id.0)
}

/// The variable that has the answers about a call.
pub fn call_answers(id: CallId) -> Ident {
    numbered("call", id.0)
}

/// The variable that stands for the type of a child.
pub fn child_type(cut: CutId) -> Ident {
    quote::format_ident!("child{}_type", cut.0, span = Span::mixed_site())
}

/// The place, given its local.
pub fn projected(whole: TokenStream, place: &Place) -> TokenStream {
    place.path.iter().fold(whole, |base, step| match step {
        Projection::Field(member) => code!(#base.#member),
        Projection::Deref => code!((*#base)),
    })
}

/// Halving keeps the nesting shallow, however many parts there are.
fn combined(function: &TokenStream, mut parts: Vec<TokenStream>) -> Option<TokenStream> {
    if parts.len() <= 1 {
        return parts.pop();
    }
    let second = combined(function, parts.split_off(parts.len() / 2));
    let first = combined(function, parts);
    Some(code!(#function(#first, #second)))
}

impl Printer<'_> {
    pub(super) fn question(&self, question: &Question<'_>) -> TokenStream {
        let each = |parts: &[Question<'_>], neutral| {
            let open = parts.iter().filter(|part| part.known() != Some(neutral));
            open.map(|part| self.question(part)).collect()
        };
        match question {
            _ if question.known() == Some(false) => code!(__co::No),
            _ if question.known() == Some(true) => code!(__co::Yes),
            Question::Yes => code!(__co::Yes),
            Question::Inert => code!(__co::Inert),
            Question::Not(inner) => {
                let inner = self.question(inner);
                code!(__co::not(#inner))
            }
            Question::All(parts) => {
                combined(&code!(__co::and), each(parts, true)).unwrap_or_default()
            }
            Question::Any(parts) => {
                combined(&code!(__co::or), each(parts, false)).unwrap_or_default()
            }
            Question::Answered(id) => quote::ToTokens::into_token_stream(answer(*id)),
            Question::Ask(question, subject) => self.ask(question, subject),
            Question::Takes(call, taking) => {
                let answers = call_answers(*call);
                match taking {
                    Taking::Moves => code!(#answers.moves()),
                    Taking::Changes => code!(#answers.changes()),
                    Taking::Derefs => code!(#answers.derefs()),
                }
            }
            Question::Static(path, unless) => {
                let (at, path, unless) = (
                    path.span(),
                    Writer::of_types(self).expr(path),
                    self.question(unless),
                );
                code!(at => __co::require_static!(#unless, &#path))
            }
            Question::Matched(subject, pattern, inner) => {
                let (value, inner) = (self.value(subject), self.question(inner));
                let pattern = as_generated(pattern.clone(), usize::MAX);
                code!((match #value { #pattern => #inner, _ => __co::never() }))
            }
            Question::Within(blocks, inner) => {
                blocks.iter().fold(self.question(inner), |inner, imports| {
                    let imports = as_generated(code!(#(#imports)*), usize::MAX);
                    code!({ #imports #inner })
                })
            }
        }
    }

    /// Asks each question about a local that has come up so far, once.
    pub(super) fn facts(&self) -> TokenStream {
        let mut all = self.asked.take().into_values();
        sort_by_key(&mut all, |(number, _)| *number);
        let facts = all.into_iter().map(|(number, asked)| {
            let name = fact(number);
            code!(let #name = #asked;)
        });
        facts.collect()
    }

    fn ask(&self, question: &str, subject: &Subject<'_>) -> TokenStream {
        let at = match subject {
            Subject::Place(place) => self.tables.locals[place.local].ident.span(),
            _ => Span::mixed_site(),
        };
        let (question, ty) = (
            Ident::new(question, syntax::generated(at)),
            self.subject(subject),
        );
        let asked = code!(__co::ask!(#question, #ty));
        if !subject.is_of_local() {
            return asked;
        }
        let (mut all, text) = (self.asked.borrow_mut(), asked.to_string());
        let count = all.keys().len();
        let number = all.get_or_insert(text, (count, asked)).0;
        quote::ToTokens::into_token_stream(fact(number))
    }

    /// A value that stands for the subject's type.
    pub(super) fn subject(&self, subject: &Subject<'_>) -> TokenStream {
        match subject {
            Subject::Place(place) if place.path.is_empty() => self.type_of(place.local),
            Subject::Expr(Expr::Local(usage)) => self.type_of(usage.local),
            Subject::Converted(conversion, inner) => self.ask(conversion, inner),
            Subject::Both(both) => {
                let both = both.iter().map(|subject| self.subject(subject));
                code!(__co::Type::of(&(#(#both),*)))
            }
            Subject::Unshadowed(call) => {
                let Some((Operator::Method(method), [receiver, arguments @ ..])) = call.parts()
                else {
                    return code!(__co::Type::<()>::NEW);
                };
                let behind = Subject::Expr(receiver)
                    .converted("pointee")
                    .converted("pointee");
                let (asks, ty) = (self.ask("is_owner", &behind), self.subject(&behind));
                let (name, arguments) = (
                    &method.name,
                    arguments.iter().map(|it| self.subject(&Subject::Expr(it))),
                );
                code!(__co::unshadowed!(#asks, #ty, #name #(, #arguments)*))
            }
            Subject::Child(cut) => quote::ToTokens::into_token_stream(child_type(*cut)),
            &Subject::Parameter(point, position) => super::lending::parameter(point, position),
            Subject::Shown(local, path) => {
                let (ty, ident) = (self.type_of(*local), &self.tables.locals[*local].ident);
                code!({ let mut #ident = #ty.value(); __co::Type::of(&(#ty, __co::Type::of(&#path!(#ident)))) })
            }
            Subject::Either(condition, both) => {
                let (condition, both) = (
                    answer(*condition),
                    both.iter().map(|subject| self.subject(subject)),
                );
                code!(__co::select(#condition, #(#both),*))
            }
            // A field may be in a packed struct, where no reference can point to it.
            Subject::Place(_) => {
                let value = self.value(subject);
                code!(__co::Type::at(&raw const #value))
            }
            Subject::Expr(expr) if expr.root().as_local().is_some() => {
                let value = self.value(subject);
                code!(__co::Type::at(&raw const #value))
            }
            _ => {
                let value = self.value(subject);
                code!(__co::Type::of(&#value))
            }
        }
    }

    /// A place of the subject's type.
    fn value(&self, subject: &Subject<'_>) -> TokenStream {
        match subject {
            Subject::Place(place) => {
                let whole = self.type_of(place.local);
                projected(code!((*#whole.borrowed())), place)
            }
            Subject::Expr(expr) => {
                let expr = Writer::of_types(self).expr(expr);
                code!((#expr))
            }
            Subject::Binding(name) => as_generated(code!(#name), 0),
            Subject::Both(_)
            | Subject::Unshadowed(_)
            | Subject::Child(_)
            | Subject::Parameter(..)
            | Subject::Converted(..)
            | Subject::Either(..)
            | Subject::Shown(..) => {
                let ty = self.subject(subject);
                code!((*#ty.borrowed()))
            }
        }
    }
}
