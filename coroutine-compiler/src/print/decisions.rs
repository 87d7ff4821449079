//! Writes the questions for the type checker.
//!
//! A decision is declared before the user's code and made after it, when all types are known.

use proc_macro2::TokenStream;
use syn::Ident;

use super::Printer;
use crate::analyse::{Place, Projection};
use crate::ids::LocalId;
use crate::plan::{Cell, Decision, Question, SlotPath};
use crate::syntax;

fn any(mut answers: Vec<TokenStream>) -> TokenStream {
    // Halving keeps the nesting shallow, however many there are.
    if answers.len() > 1 {
        let second = any(answers.split_off(answers.len() / 2));
        let first = any(answers);
        return code!(__co::or(#first, #second));
    }
    answers.pop().unwrap_or_else(|| code!(__co::No))
}

impl Printer<'_> {
    pub(super) fn declarations(&self) -> TokenStream {
        let mut code = Vec::new();
        for (variables, local) in self
            .machine
            .variables
            .values()
            .iter()
            .zip(self.tables.locals.values())
        {
            if let Some((decision, others)) = variables.decisions.split_first() {
                code.push(
                    code!(let #decision = __co::Decision::NEW; #(let #others = #decision.fork();)*),
                );
            }
            code.extend(
                variables
                    .ty
                    .as_ref()
                    .map(|ty| code!(let #ty = __co::Type::NEW;)),
            );
            if variables.is_unused {
                let (lints, ident) = (
                    local
                        .attrs
                        .iter()
                        .filter(|attr| attr.meta.require_list().is_ok()),
                    &local.ident,
                );
                code.push(code!({ #(#lints)* let #ident = (); }));
            }
        }
        code!(#(#code)*)
    }

    pub(super) fn decisions(&self) -> Option<TokenStream> {
        let decisions = self
            .machine
            .decisions
            .iter()
            .map(|decision| self.decide(decision));
        (!self.machine.decisions.is_empty()).then(|| code!(__co::types_only!(#(#decisions)*);))
    }

    fn decide(&self, decision: &Decision<'_>) -> TokenStream {
        let local = decision.local;
        let (variables, answer) = (
            &self.machine.variables[local].decisions,
            self.answer(&decision.keeps),
        );
        let (first, at) = (&variables[0], self.tables.locals[local].ident.span());
        let main = match decision.cell {
            Cell::Chosen => code!(#first.with_cell(#answer);),
            Cell::OwnSlot => {
                let slot = self.slot(SlotPath {
                    local,
                    is_guarded: false,
                });
                code!(#first.is_for(&#slot); #first.is(#answer);)
            }
            Cell::Named => code!(#first.with_field(#answer);),
            Cell::None => code!(at => let answer = #answer; #first.without_cell(answer);),
        };
        let (others, answers) = (
            &variables[1..],
            decision.stores.iter().map(|question| self.answer(question)),
        );
        code!(#main #(#others.is(#answers);)*)
    }

    /// A value that stands for the local's type.
    pub(super) fn type_of(&self, local: LocalId) -> TokenStream {
        let variables = &self.machine.variables[local];
        match (variables.decisions.first(), &variables.ty) {
            (Some(decision), _) => code!(#decision.local),
            (None, ty) => code!(#ty),
        }
    }

    fn place(&self, place: &Place) -> TokenStream {
        let whole = self.type_of(place.local);
        place
            .path
            .iter()
            .fold(code!(#whole.value()), |base, step| match step {
                Projection::Field(member) => code!(#base.#member),
                Projection::Deref => code!((*#base)),
            })
    }

    fn answer(&self, question: &Question<'_>) -> TokenStream {
        match question {
            Question::Yes => code!(__co::Yes),
            Question::Inert => code!(__co::Inert),
            Question::Not(inner) => {
                let inner = self.answer(inner);
                code!(__co::not(#inner))
            }
            Question::Both(parts) => {
                let parts = parts.iter().map(|part| self.answer(part));
                code!(__co::and(#(#parts),*))
            }
            Question::Any(parts) => any(parts.iter().map(|part| self.answer(part)).collect()),
            Question::Ask(question, place) => {
                let question = Ident::new(
                    question,
                    syntax::generated(self.tables.locals[place.local].ident.span()),
                );
                let ty = match (place.path.is_empty(), self.place(place)) {
                    (true, _) => self.type_of(place.local),
                    (false, place) => code!(__co::Type::of(&#place)),
                };
                code!(__co::ask!(#question, #ty))
            }
            Question::Binds {
                place,
                pat,
                bindings,
                imports,
            } => {
                let is_moved = |binding| code!(__co::ask!(is_moved, __co::Type::of(&#binding)));
                let (place, answer) = (
                    self.place(place),
                    any(bindings.iter().map(is_moved).collect()),
                );
                code!({
                    #(#[allow(unused_imports)] #imports)*
                    #[allow(unreachable_patterns, unused_mut, unused_variables)]
                    match #place { #pat => #answer, _ => __co::never() }
                })
            }
        }
    }
}
