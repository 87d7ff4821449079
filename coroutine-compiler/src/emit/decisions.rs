//! Asks the type checker which finished locals to keep.
//!
//! The keepers are declared before the user's code and decided after it, when all types are known.

use proc_macro2::TokenStream;

use super::Emitter;
use crate::resolve::{Hint, Projection, SuspectId, SuspectKind};
use crate::saved::Condition;
use crate::site::LocalId;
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

impl Emitter<'_> {
    pub(super) fn keepers(&self) -> TokenStream {
        let mut code = TokenStream::new();
        for (id, variables) in self.variables.iter().enumerate() {
            let ty = variables.ty.iter();
            code.extend(match variables.keepers.split_first() {
                Some((keeper, forks)) => code! {
                    let #keeper = __co::Keeper::new();
                    #(let #forks = #keeper.fork();)*
                    #(let #ty = #keeper.local();)*
                },
                None => code!(#(let #ty = __co::Type::new();)*),
            });
            if let Some(keeper) = variables
                .keepers
                .first()
                .filter(|_| self.plan.keeping[id].must_be_skipped)
            {
                code.extend(code!(#keeper.keeps();));
            }
            // Saving a local counts as a use, so its warning has to come from a stand-in.
            let local = &self.graph.locals[id];
            if self.plan.keeping[id].crosses
                && !local.is_mentioned
                && !local.is_generated
                && !local.spelling.starts_with('_')
            {
                let (lints, ident) = (
                    local
                        .attrs
                        .iter()
                        .filter(|attr| attr.meta.require_list().is_ok()),
                    &local.ident,
                );
                code.extend(code!({ #(#lints)* let #ident = (); }));
            }
        }
        code
    }

    pub(super) fn decisions(&self) -> TokenStream {
        let mut code: TokenStream = (0..self.variables.len())
            .map(|local| self.decide(local))
            .collect();
        for name in &self.body.consumed {
            let method = quote::format_ident!("__{name}", span = proc_macro2::Span::call_site());
            code.extend(code!((&__co::Imports).#method();));
        }
        if code.is_empty() {
            code
        } else {
            code!(__co::types_only!(#code);)
        }
    }

    fn decide(&self, local: LocalId) -> TokenStream {
        let (keeping, variables) = (&self.plan.keeping[local], &self.variables[local]);
        let Some((keeper, forks)) = variables.keepers.split_first() else {
            return code!();
        };
        let may_drop = self.may_drop(local, &code!(#keeper.local()));
        let when = |conditions: &[Condition]| {
            let answers: Option<Vec<_>> = conditions
                .iter()
                .map(|condition| self.holds(condition))
                .collect();
            answers.map(any).map_or_else(
                || may_drop.clone(),
                |answer| code!(__co::and(#answer, #may_drop)),
            )
        };
        let choice = when(&keeping.conditions);
        let at = self.graph.locals[local].ident.span();
        let mut code = match (
            keeping.must_be_skipped,
            keeping.is_flagged,
            &self.header.options.name,
        ) {
            (true, ..) => code!(at => let choice = #choice; #keeper.choose_none(choice);),
            (_, true, Some(_)) => code!(#keeper.choose_flag(#choice);),
            (_, true, None) => code!(#keeper.choose_flag_or_none(#choice);),
            (_, false, _) => code!(#keeper.choose_held_or_none(#choice);),
        };
        for (fork, condition) in forks.iter().zip(&keeping.conditions) {
            let choice = when(std::slice::from_ref(condition));
            code.extend(code!(#fork.choose(#choice);));
        }
        code
    }

    /// `None` if it always does.
    fn holds(&self, condition: &Condition) -> Option<TokenStream> {
        let is_intact = (!condition.unless.is_empty())
            .then(|| self.any_verdict(&condition.unless))
            .map(|moved| code!(__co::not(#moved)));
        let is_needed = condition
            .only_if
            .as_ref()
            .map(|suspects| self.any_verdict(suspects));
        match (is_intact, is_needed) {
            (Some(is_intact), Some(is_needed)) => Some(code!(__co::and(#is_intact, #is_needed))),
            (first, second) => first.or(second),
        }
    }

    /// A closure's traits are not known until the whole function is checked, so what it captured
    /// answers for it.
    fn may_drop(&self, local: LocalId, ty: &TokenStream) -> TokenStream {
        let local = &self.graph.locals[local];
        let owns = self.any_verdict(&local.owns);
        match local.hint {
            Hint::Closure => code!(__co::or(#owns, __co::Inert)),
            Hint::HoldsClosure => code!(__co::Yes),
            _ if local.owns.is_empty() => code!(__co::ask!(may_drop, #ty)),
            _ => {
                code!(__co::or(__co::and(__co::ask!(is_moved, #ty), #owns), __co::ask!(may_drop, #ty)))
            }
        }
    }

    fn any_verdict(&self, suspects: &[SuspectId]) -> TokenStream {
        any(suspects
            .iter()
            .map(|&suspect| self.verdict(suspect))
            .collect())
    }

    /// Whether the use was a move.
    fn verdict(&self, suspect: SuspectId) -> TokenStream {
        let suspect = &self.graph.suspects[suspect];
        let (id, path) = (suspect.place.local, &suspect.place.path);
        let (local, whole) = (&self.graph.locals[id], &self.variables[id].ty);
        let place = path
            .iter()
            .fold(code!(#whole.value()), |base, step| match step {
                Projection::Field(member) => code!(#base.#member),
                Projection::Deref => code!((*#base)),
            });
        let ty = if path.is_empty() {
            code!(#whole)
        } else {
            code!(__co::Type::of(&#place))
        };
        let has_closure = matches!(local.hint, Hint::Closure | Hint::HoldsClosure);
        match &suspect.kind {
            SuspectKind::Call => self.any_verdict(&local.consumes),
            SuspectKind::Owned if path.is_empty() => self.may_drop(id, &ty),
            SuspectKind::Owned => code!(__co::ask!(may_drop, #ty)),
            SuspectKind::Value if has_closure && path.is_empty() => self.may_drop(id, &ty),
            SuspectKind::Value => code!(__co::ask!(is_moved, #ty)),
            SuspectKind::Method(questions) => {
                let questions = questions.iter().map(|question| {
                    syn::Ident::new(question, syntax::generated(local.ident.span()))
                });
                any(questions
                    .map(|question| code!(__co::ask!(#question, #ty)))
                    .collect())
            }
            SuspectKind::Pattern {
                pat,
                bindings,
                imports,
            } => {
                let answer = any(bindings
                    .iter()
                    .map(|binding| code!(__co::ask!(is_moved, __co::Type::of(&#binding))))
                    .collect());
                code!({
                    #(#[allow(unused_imports)] #imports)*
                    #[allow(unreachable_patterns, unused_variables)]
                    match #place { #pat => #answer, _ => __co::never() }
                })
            }
        }
    }
}
