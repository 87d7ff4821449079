//! Writes the body of the transition: a `match` with one arm for each state.
//!
//! If a step can run several arms, because it goes through a join point, a loop's head or a child, the
//! `match` is in a loop:
//!
//! ```text
//! let mut next = Block::Resume;
//! loop {
//!     match (next, &mut *state) {
//!         (Block::Resume, State::Start) => { ..; next = Block::Join1 { a }; }
//!         (Block::Resume, State::Yield1 { .. }) => { let State::Yield1 { a } = take(state) else { .. }; .. }
//!         (Block::Join1 { a }, _) => { .. }
//!     }
//! }
//! ```
//!
//! The arms are in source order, which is the order in which rustc infers their types.

use proc_macro2::{Delimiter, Span, TokenStream};
use syn::Ident;

use super::user::{Construct, Writer};
use super::{Printer, group};
use crate::ids::PointId;
use crate::plan::{Arm, Field, Variant};
use crate::prelude::*;
use crate::split::Entry;
use crate::syntax;

impl Printer<'_> {
    /// The statements of a function of the state, the slots and the context.
    pub(super) fn transition(&self) -> TokenStream {
        let (machine, mut label) = (self.machine, None);
        let mut arms = Vec::new();
        for (variant, arm) in machine.variants.iter().zip(&machine.arms) {
            let mut writer = Writer::new(self, arm);
            let (named, code) = writer.inside(Construct::Dispatch, None, |writer| {
                self.arm(writer, variant, arm)
            });
            label = label.or(named);
            arms.push(code);
        }
        let arms = code!(#(#arms)* _ => __co::never(),);
        let (annotation, blocks) = (self.block_annotation(), &self.block_enum);
        let dispatch = match (machine.dispatches(), machine.blocks().next()) {
            (false, _) => code!(match __co::take(saved_across_yields) { #arms }),
            (true, None) => code!(#label loop { match saved_across_yields { #arms } }),
            (true, Some(_)) => code! {
                let mut next #annotation = #blocks::Resume;
                #label loop { match (next, &mut *saved_across_yields) { #arms } }
            },
        };
        // An import of a macro that the attribute consumed still counts as used.
        let consumed = self.lowered.notes.consumed.iter();
        let imports =
            consumed.map(|name| quote::format_ident!("__{name}", span = Span::call_site()));
        let (declarations, decisions, items) = (
            self.declarations(),
            self.decisions(),
            self.surroundings
                .items
                .first()
                .filter(|_| !self.shares_items()),
        );
        let (input, context) = (self.input_parameter(), self.context_parameter());
        let parts = self
            .header
            .options
            .answers
            .as_ref()
            .map(|_| code!(let (given, #context) = #input.parts();));
        let scopes = self.scopes().map(|found| code!(let scopes = #found;));
        let dispatch = match decisions {
            // They must follow the user's code, and no lint may take them for unreachable.
            Some(decisions) => code!(if true { #dispatch } else { #decisions __co::never() }),
            None => dispatch,
        };
        let loan = self.take_loan();
        let code =
            code!(#loan #parts #scopes #(__co::Imports.#imports();)* #declarations #dispatch);
        let groups = self.surroundings.items.iter().skip(1);
        let code = groups.rfold(code, |code, items| code!({ #items #code }));
        if !self.lowered.notes.hides_returns {
            return code!(#items #code);
        }
        let step = self.header.step_type();
        if self.puts_aside() {
            return code! {
                #items
                let carrier = &__co::Aside::new(__co::Type::<#step>::NEW);
                carrier.run(async {
                    // The first `return` gives the others the type to coerce to.
                    __co::types_only!(return carrier.send(__co::Type::NEW.value()););
                    carrier.leave('step: { #code }).await })
            };
        }
        code! {
            #items
            let carrier = __co::ask!(carrier, __co::Type::<#step>::NEW);
            carrier.run(#[inline(always)] |carrier| { #code })
        }
    }

    /// Whether a macro may return a value, so that the body must have the type of the output.
    fn puts_aside(&self) -> bool {
        self.lowered.notes.hides_outputs && !self.header.returns_unit()
    }

    fn arm(&self, writer: &mut Writer<'_>, variant: &Variant, arm: &Arm<'_>) -> TokenStream {
        let (name, states, blocks) = (&variant.name, &self.states, &self.block_enum);
        let mut binding = |field: &Field| {
            let local = field.local()?;
            Some(match (arm.bound.contains(&local), field.is_cell()) {
                (false, _) => {
                    quote::ToTokens::to_token_stream(&self.machine.variables[local].saved)
                }
                (true, false) => writer.binding(local),
                (true, true) => writer.cell_binding(local),
            })
        };
        let bindings = self.fields(variant, &mut binding);
        let (cold, dead) = (
            arm.is_cold.then(|| code!(__co::cold();)),
            arm.is_dead.then(|| code!(__co::never();)),
        );
        let takes_answer = matches!(variant.entry, Entry::Resume(point) if self.tables.points[point].answer.is_some());
        let answer = takes_answer.then(|| match self.restart_of(variant) {
            Some(_) => code!(let output = given.take();),
            None => code!(let output = __co::take_answer(given);),
        });
        let (lines, witnesses) = (writer.lines(&arm.body), &writer.witnesses);
        let lines = code!(#dead #answer #(let #witnesses = __co::Type::NEW;)* #lines);
        // An error that says where a local is dropped must point to the user's brace.
        let at = self
            .header
            .function
            .body
            .as_ref()
            .map_or_else(Span::call_site, proc_macro2::Group::span);
        let braces = |code| group(Delimiter::Brace, syntax::generated(at), code);
        if !self.machine.dispatches() {
            let body = braces(code!(#cold #lines));
            return code!(#states::#name #bindings => #body);
        }
        if !variant.entry.is_state() {
            let body = braces(lines);
            return code!((#blocks::#name #bindings, _) => #body);
        }
        let test = self.fields(variant, &mut |field| match field.local() {
            None => Some(code!(child)),
            Some(local) => {
                let saved = &self.machine.variables[local].saved;
                self.is_reached(variant, local).then(|| code!(#saved))
            }
        });
        let test = match self.machine.blocks().next() {
            Some(_) => code!((#blocks::Resume, #states::#name #test)),
            None => code!(#states::#name #test),
        };
        let child = match variant.entry {
            Entry::Resume(point) => variant.child().map(|_| self.step_child(point, variant)),
            _ => None,
        };
        let take = match variant.inline().any(|field| field.local().is_some()) {
            true => Some(
                code!(let #states::#name #bindings = __co::take(saved_across_yields) else { __co::never() };),
            ),
            false => variant
                .child()
                .map(|_| code!(__co::take(saved_across_yields);)),
        };
        let end = variant.child().and_then(|child| {
            let at = child.span(self.tables);
            let (input, scopes) = (self.own_input(at), self.scopes_argument(at)?);
            Some(code!(at => let output = __co::end_scope(output, #input #scopes);))
        });
        let body = braces(code!(#cold #child #take #end #lines));
        code!(#test => #body)
    }

    /// The child stays in the state while it is stepped.
    fn step_child(&self, point: PointId, state: &Variant) -> TokenStream {
        let at = self.tables.points[point].span;
        let value = self.header.as_yielded(&code!(at => value), at);
        let (input, step) = (
            self.own_input(at),
            self.leave(code!(at => __co::Step::Yielded(#value)), Span::mixed_site()),
        );
        let (advance, scopes) = (self.advance(at), self.scopes_argument(at));
        let stepped = match self.child_with_loan(point, state) {
            Some([reach, child]) => code!(at => ({ #reach #advance(#child, #input #scopes) })),
            None => code!(at => #advance(child, #input #scopes)),
        };
        code! { at =>
            let output = match #stepped {
                __co::Step::Yielded(value) => #step,
                __co::Step::Done(output) => output,
            };
        }
    }

    pub(super) fn advance(&self, at: Span) -> TokenStream {
        match (&self.header.options.answers, &self.header.options.name) {
            _ if self.scheduled_context().is_some() => code!(at => __co::step_scope),
            (Some(_), Some(_)) => code!(at => __co::Child::advance),
            _ => code!(at => __co::step_child),
        }
    }

    /// Makes the value of a `yield_from!` what its state holds.
    pub(super) fn start_child(
        &self,
        child: &TokenStream,
        input: &TokenStream,
        at: Span,
    ) -> TokenStream {
        if let Some(scopes) = self.scopes_argument(at) {
            return code!(at => __co::start_scope(#child, #input #scopes));
        }
        match (&self.header.options.answers, &self.header.options.name) {
            (None, _) => code!(at => __co::start_child(#child, #input)),
            (Some(_), None) => code!(at => __co::start_adapted(#child, #input)),
            (Some(_), Some(_)) => code!(at => __co::start_adapted(#child, #input).0),
        }
    }

    /// Finds what the context does around a child, if there are children and it may be a scheduler's.
    pub(super) fn scopes(&self) -> Option<TokenStream> {
        let context = self.scheduled_context()?;
        self.machine.parents().next()?;
        Some(code!(__co::ScopesOf::<#context>::NEW.find()))
    }

    pub(super) fn scopes_argument(&self, at: Span) -> Option<TokenStream> {
        self.scheduled_context().map(|_| code!(at => , scopes))
    }

    fn scheduled_context(&self) -> Option<&syn::Type> {
        let context = self.header.signature.context.as_ref();
        let context = context.filter(|_| self.header.options.answers.is_none())?;
        Some(&context.ty)
    }

    /// What a child is given. Errors about it point to `at`.
    pub(super) fn own_input(&self, at: Span) -> TokenStream {
        let context = syntax::located(&self.context_parameter(), at);
        self.input(&code!(#context), at)
    }

    pub(super) fn input(&self, context: &TokenStream, at: Span) -> TokenStream {
        match self.header.options.answers {
            Some(_) => code!(at => &mut __co::WithAnswer::new(given.take(), &mut *#context)),
            None => code!(at => &mut *#context),
        }
    }

    pub(super) fn transition_parameter(&self) -> Ident {
        match self.header.lending {
            Some(_) => Ident::new("lent", Span::mixed_site()),
            None => self.input_parameter(),
        }
    }

    pub(super) fn input_parameter(&self) -> Ident {
        match (&self.header.options.answers, &self.header.signature.context) {
            (Some(_), Some(_)) => Ident::new("answer_or_context", Span::mixed_site()),
            (Some(_), None) => Ident::new("answer", Span::mixed_site()),
            (None, _) => self.context_parameter(),
        }
    }

    pub(super) fn context_parameter(&self) -> Ident {
        match &self.header.signature.context {
            Some(context) => context.ident.clone(),
            None => Ident::new("cx", Span::mixed_site()),
        }
    }

    /// Binds `value` to what a `yield_!` hands to the driver.
    pub(super) fn yielded(&self, value: &TokenStream, at: Span) -> TokenStream {
        match self.header.options.yields {
            Some(_) => {
                let ty = self.header.yield_type_in_body();
                code!(at => let value: #ty = #value;)
            }
            None => code!(at => let value = __co::IntoWait::into_wait(#value);),
        }
    }

    /// The step at the end.
    pub(super) fn done(output: Option<&TokenStream>, at: Span) -> TokenStream {
        let unit = code!(at => ());
        let output = output.unwrap_or(&unit);
        code!(at => __co::Step::Done(#output))
    }

    /// Ends the transition with a step. `at` is the span of the keyword.
    pub(super) fn leave(&self, step: TokenStream, at: Span) -> TokenStream {
        let (keyword, step) = match self.puts_aside() {
            true => (Ident::new("break", at), code!('step #step)),
            false => (Ident::new("return", at), self.send(step)),
        };
        code!(#keyword #step)
    }

    /// What the transition returns for a step.
    pub(super) fn send(&self, step: TokenStream) -> TokenStream {
        if self.lowered.notes.hides_returns {
            code!(carrier.send(#step))
        } else {
            step
        }
    }
}
