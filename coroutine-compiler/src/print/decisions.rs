//! Writes the decisions that the type checker makes.
//!
//! A decision is declared before the user's code and made after it, when all types are known.

use proc_macro2::TokenStream;
use syn::Ident;

use super::questions::{answer, call_answers, child_type, route};
use super::{Printer, numbered};
use crate::ids::{AnswerId, LocalId, RouteId};
use crate::plan::{Cell, Decision, Message, Reach, Report, SavePolicy, Subject, Taking};
use crate::prelude::*;
use crate::tree::Cursor;

/// The variable that stands for what a clone or a save loses with a local.
fn left_out(local: LocalId) -> Ident {
    numbered("left_out", local.0)
}

impl Printer<'_> {
    pub(super) fn declarations(&self) -> TokenStream {
        let mut code = Vec::new();
        let all = self.machine.variables.values().iter();
        for (variables, local) in all.zip(self.tables.locals.values()) {
            if let Some((decision, others)) = variables.decisions.split_first() {
                // Its constant checks the claims about the local, so an error there should point to that.
                let at = local.ident.span();
                let new = code!(at => __co::Decision::NEW);
                let forks = others.iter().chain(&variables.is_there);
                code.push(code!(let #decision = #new; #(let #forks = #decision.fork();)*));
            }
            if let Some(ty) = &variables.ty {
                code.push(code!(let #ty = __co::Type::NEW;));
            }
            if variables.is_unused {
                let lints = (local.attrs.iter()).filter(|it| it.meta.require_list().is_ok());
                let ident = &local.ident;
                code.push(code!({ #(#lints)* let #ident = (); }));
            }
        }
        let routes = self.routes().map(route);
        let children = (self.machine.decisions.children.iter()).map(|&cut| child_type(cut));
        for (&call, probe) in self.machine.decisions.probes.iter() {
            let (answers, local) = (
                call_answers(call),
                probe.place.as_ref().map(|place| self.type_of(place.local)),
            );
            let local = local.unwrap_or_else(|| code!(__co::Type::<()>::NEW));
            let [moves, changes, derefs] =
                [Taking::Moves, Taking::Changes, Taking::Derefs].map(|taking| {
                    match probe.asked.contains(&taking) {
                        true => code!(_),
                        false => code!(()),
                    }
                });
            code.push(
                code!(let #answers = __co::Call::<_, #moves, #changes, #derefs>::new(#local);),
            );
        }
        for decision in &self.machine.decisions.locals {
            if decision.is_left_out.is_some() {
                let (name, at) = (
                    left_out(decision.local),
                    self.tables.locals[decision.local].ident.span(),
                );
                let checked = code!(at => const { __co::LeftOut::check() });
                code.push(code!(let #name = #checked;));
            }
        }
        code.push(self.declare_loans());
        code!(#(#code)* #(let #routes = __co::Route::NEW;)* #(let #children = __co::Type::NEW;)*)
    }

    fn routes(&self) -> impl Iterator<Item = AnswerId> {
        let decisions = &self.machine.decisions;
        decisions
            .routes
            .values()
            .iter()
            .flatten()
            .chain(decisions.refills.values())
            .chain(decisions.early_moves.values())
            .chain(decisions.last_calls.values())
            .copied()
            .chain(decisions.reaches.values().flatten().map(Reach::answer))
    }

    /// An error is a missing trait, since that can be worded.
    fn report(&self, report: &Report<'_>) -> TokenStream {
        let (answer, at) = (self.question(&report.question), report.at);
        let suspends = self.lowered.cuts[report.cut].span;
        let (items, refuse) = match &report.message {
            Message::Known(refusal, name) => {
                let refusal = Ident::new(refusal, crate::syntax::generated(suspends));
                let name = name
                    .as_ref()
                    .map(|name| crate::syntax::tokens::as_generated(code!(#name), 0));
                let items = name.as_ref().map(|name| code!(enum #name {}));
                let name = name.unwrap_or_else(|| code!(()));
                (
                    code!(#items),
                    code!(suspends => __co::refusals::#refusal::this_yield::<#name>),
                )
            }
            Message::Crossing(crossing) => {
                let (message, label) = (crossing.message() + " a yield", crossing.reason());
                let fix = crossing.help();
                let [message, fix] =
                    [message, fix].map(|text| text.replace('{', "{{").replace('}', "}}"));
                let items = code! { suspends =>
                    #[diagnostic::on_unimplemented(message = #message, label = #label, note = #fix)]
                    trait SurvivesThisYield {}
                    #[diagnostic::do_not_recommend]
                    impl SurvivesThisYield for __co::No {}
                    fn this_yield(_: impl SurvivesThisYield) {}
                };
                (items, code!(suspends => this_yield))
            }
        };
        let argument = code!(at => is_refused);
        code!(suspends => let any_is_refused = {
            let is_refused = __co::not(__co::not(#answer));
            { #items #refuse(#argument); }
            __co::or(is_refused, any_is_refused)
        };)
    }

    pub(super) fn has_reports(&self) -> bool {
        self.open_reports().next().is_some()
    }

    fn open_reports(&self) -> impl Iterator<Item = &Report<'_>> {
        let reports = self.machine.decisions.reports.iter();
        reports.filter(|report| report.question.known() != Some(false))
    }

    /// The refusals, and then the checks of the cells. What is refused seldom has the derived traits.
    fn errors(&self) -> Option<TokenStream> {
        let locals = self.machine.decisions.locals.iter();
        let checks: Vec<_> = locals.filter_map(|it| self.check_cell(it)).collect();
        if !self.has_reports() {
            return (!checks.is_empty()).then(|| code!(let accepted = __co::Present; #(#checks)*));
        }
        let reports = self.open_reports().map(|report| self.report(report));
        let tell = self.has_checks().then(|| code!(refusals.is(&accepted);));
        Some(code! {
            let any_is_refused = __co::No;
            #(#reports)*
            let accepted = __co::unless_refused(any_is_refused);
            #tell
            #(#checks)*
        })
    }

    /// The variable that decides a route, unless that is sure to go the second way.
    pub(super) fn route(&self, id: RouteId) -> Option<Ident> {
        self.machine.decisions.routes[id].map(route)
    }

    /// The same for whether the loop of this route does without its iterator.
    pub(super) fn cursor(&self, id: RouteId) -> Option<(Ident, &Cursor)> {
        let cursor = self
            .route(id)
            .and(self.tables.routes[id].reborrow())?
            .cursor
            .as_ref()?;
        Some((self.route(cursor.route)?, cursor))
    }

    pub(super) fn decisions(&self) -> Option<TokenStream> {
        let decisions = &self.machine.decisions;
        let answers = decisions.answers.ids().map(|id| {
            let (name, question) = (answer(id), self.question(&decisions.answers[id]));
            code!(let #name = #question;)
        });
        let routes = self.routes().map(|id| {
            let (route, answer) = (route(id), answer(id));
            code!(#route.is(#answer);)
        });
        let locals = decisions
            .locals
            .iter()
            .map(|decision| self.decide(decision));
        let all: Vec<_> = answers
            .chain(routes)
            .chain(locals)
            .chain(self.tie_default_types())
            .chain(self.tie_shared_types())
            .chain(self.errors())
            .chain(self.confirm_edition())
            .chain(self.header.confirm_infallible())
            .chain(self.whole_check())
            .collect();
        let in_slots = decisions
            .locals
            .iter()
            .filter(|it| matches!(it.cell, Cell::OwnSlot));
        let slots = in_slots.map(|&Decision { local, .. }| {
            let (decision, slot) = (
                &self.machine.variables[local].decisions[0],
                self.slot_of(local),
            );
            code!(#decision.is_for(&#slot);)
        });
        let facts = self.facts();
        (!all.is_empty()).then(|| code!(__co::types_only!(#(#slots)* #facts #(#all)*);))
    }

    /// Has rustc confirm the edition that lowering went by.
    fn confirm_edition(&self) -> Option<TokenStream> {
        let has_temporaries = self
            .tables
            .locals
            .values()
            .iter()
            .any(|it| it.is_temporary());
        let (at, is_2024) = self.lowered.notes.edition.filter(|_| has_temporaries)?;
        let keyword = Ident::new("gen", at);
        Some(code!(__co::confirm_edition!(#keyword, #is_2024);))
    }

    fn decide(&self, decision: &Decision<'_>) -> TokenStream {
        let local = decision.local;
        let (variables, keeps) = (&self.machine.variables[local], answer(decision.keeps));
        let keeps = match decision.policy.as_ref().map(|it| self.policy(it)) {
            Some(policy) => code!(__co::kept_at(#keeps, #policy)),
            None => code!(#keeps),
        };
        let (first, at) = (
            &variables.decisions[0],
            self.tables.locals[local].ident.span(),
        );
        let has = |checks: &[&str]| {
            let traits = decision
                .traits
                .iter()
                .filter(|it| checks.contains(&it.check));
            let answers = traits.map(|it| answer(it.is_implemented));
            answers.fold(code!(__co::Yes), |all, one| code!(__co::and(#one, #all)))
        };
        let traits = [
            &["is_clone"][..],
            &["is_debug"],
            &["is_serialize", "is_deserialize"],
        ]
        .map(has);
        let traits = match decision.traits.is_empty() {
            true => code!(__co::ALL_TRAITS),
            false => code!((#(#traits),*)),
        };
        let main = match &decision.cell {
            Cell::Chosen => code!(#first.with_cell(#keeps, #traits);),
            Cell::ChosenBy(room) => {
                let room = answer(*room);
                code!(#first.has_room(#room, #traits); #first.is(#keeps);)
            }
            Cell::OwnSlot => code!(#first.is(#keeps);),
            Cell::Named => code!(#first.with_field(#keeps);),
            Cell::None if self.tables.locals[local].is_generated() => {
                code!(#first.without_cell(__co::No);)
            }
            Cell::None => code!(at => let answer = #keeps; #first.without_cell(answer);),
        };
        let others = &variables.decisions[1..];
        let answers = decision.stores.iter().map(|it| self.question(it));
        let is_there = (variables.is_there.as_ref()).zip(decision.is_there.map(answer));
        let is_there = is_there.map(|(decision, answer)| code!(#decision.is(#answer);));
        let left_out = decision.is_left_out.as_ref().map(|question| {
            let (name, question) = (left_out(local), self.question(question));
            let dropped = self.subject(&Subject::local(local).converted("unconsumed").dropped());
            code!(#name.equals(__co::select(#question, #dropped, __co::Type::<()>::NEW));)
        });
        code!(#main #(#others.is(#answers);)* #is_there #left_out)
    }

    fn check_cell(&self, decision: &Decision<'_>) -> Option<TokenStream> {
        let (ty, at) = (
            self.type_of(decision.local),
            self.tables.locals[decision.local].ident.span(),
        );
        let suspends = self.lowered.cuts[decision.cut].span;
        let checks = decision.traits.iter().map(|it| {
            let check = Ident::new(it.check, crate::syntax::generated(suspends));
            let (is_required, proof) = (self.question(&it.is_required), code!(at => proof));
            let is_implemented = answer(it.is_implemented);
            code! { suspends =>
                let proof = __co::select(#is_required, __co::No, __co::Present);
                let proof = __co::after(&checked, __co::select(#is_implemented, __co::Present, proof));
                let checked = __co::#check::require(checked, #ty, #proof);
            }
        });
        (!decision.traits.is_empty()).then(|| code!(let checked = accepted; #(#checks)*))
    }

    pub(super) fn policy(&self, policy: &SavePolicy<'_>) -> TokenStream {
        let (is_required, has_serde) = (
            self.question(&policy.is_required),
            self.question(&policy.has_serde),
        );
        let dropped = self.subject(&policy.dropped);
        code!(__co::save_policy(#is_required, #has_serde, #dropped))
    }

    /// A value that stands for the local's type.
    pub(super) fn type_of(&self, local: LocalId) -> TokenStream {
        let variables = &self.machine.variables[local];
        match (variables.decisions.first(), &variables.ty) {
            (Some(decision), _) => code!(#decision.local),
            (None, ty) => code!(#ty),
        }
    }
}
