//! Writes the body of the transition, which runs pieces until one suspends or returns.
//!
//! ```text
//! let mut next = Block::Resume;
//! 'stage: { match state { Start { .. } => { ..; next = Block::Head1 { .. }; break 'stage } .. } }
//! 'dispatch1: loop {
//!     'stage: {
//!         match next {
//!             Block::Head1 { .. } => ..,
//!             Block::Resume => match state { Yield1 { .. } => { ..; break 'stage } _ => {} },
//!             _ => {}
//!         }
//!     }
//!     'stage: { match next { Block::Join2 { .. } => { ..; continue 'dispatch1 } _ => {} } }
//!     break;
//! }
//! ```

mod stages;

use proc_macro2::{Span, TokenStream};
use syn::{Expr, Stmt};

use self::stages::Part;
pub use self::stages::Stages;
use super::Emitter;
use super::rebind::Arrival;
use super::rewrite;
use super::states::{self, Content, Shared};
use crate::resolve::PARAMETERS;
use crate::site::{self, Site};
use crate::syntax;

impl Emitter<'_> {
    /// The statements of a function of `state` and the context. They never fall through.
    pub(super) fn transition(&self) -> TokenStream {
        let resume = self.stages.resumes_late().then(|| code!(= __Block::Resume));
        let next = self
            .stages
            .has_blocks()
            .then(|| code!(let mut next #resume;));
        let fresh = self
            .states
            .states()
            .any(|state| state.child().is_some())
            .then(|| code!(let mut fresh = false;));
        let (first, rest) = (self.first(), self.parts(&self.stages.rest));
        let (declarations, decisions, items) = (self.keepers(), self.decisions(), &self.body.items);
        let code = code!(#declarations #next #fresh #first #rest __co::never(); #decisions);
        if !self.body.hides_returns {
            return code!(#code #items);
        }
        let step = self.header.step_type();
        code! {
            let carrier = __co::ask!(carrier, __co::Type::<#step>::new());
            return carrier.run(#[inline(always)] |carrier| { #code });
            #items
        }
    }

    /// The lints that cutting the body into pieces would set off.
    pub(super) fn allowed_lints(&self) -> TokenStream {
        let lifted = &self.body.allowed;
        code! {
            #[allow(
                unreachable_code, unused_assignments, unused_braces, unused_mut, unused_unsafe,
                semicolon_in_expressions_from_macros,
                clippy::diverging_sub_expression, clippy::items_after_statements, clippy::let_unit_value,
                clippy::needless_continue, clippy::needless_late_init, clippy::never_loop,
                clippy::no_effect_underscore_binding, clippy::redundant_else, clippy::redundant_locals,
                clippy::semicolon_if_nothing_returned, clippy::unnecessary_semicolon,
                clippy::used_underscore_binding
            )]
            #(#[allow(#lifted)])*
        }
    }

    /// The first stage. A step that resumes in a loop or a child gets past the other states with one
    /// compare, where a single `match` would become a jump table.
    fn first(&self) -> TokenStream {
        let repeats = self.stages.repeats.contains(&true);
        let end = (self.stages.has_blocks() && !self.stages.resumes_late())
            .then(|| code!(__co::never();));
        if !repeats {
            let code = self.resume(&self.stages.first);
            return if self.stages.rest.is_empty() {
                code!(#code)
            } else {
                code!('stage: { #code #end })
            };
        }
        let (mut once, mut others, mut may_overtake) = (Vec::new(), Vec::new(), true);
        for &piece in &self.stages.first {
            if may_overtake && !self.stages.repeats[piece] {
                once.push(piece);
            } else {
                others.push(piece);
                may_overtake &= !self.pieces[piece].has_code;
            }
        }
        let (once, others) = (self.resume(&once), self.resume(&others));
        code!('stage: { if !__co::States::is_repeating(state) { #once } #others #end })
    }

    /// The override of `States::is_repeating`, if any state repeats.
    pub(super) fn is_repeating(&self) -> Option<TokenStream> {
        let (mut tests, mut others_are_rare) = (Vec::new(), true);
        for (piece, variant) in self.states.variants.iter().enumerate() {
            if self.stages.repeats[piece] {
                tests.push(self.states.shape(variant, &code!(Self), &|_| None));
            } else if variant.is_state() {
                others_are_rare &= self.is_rare(piece);
            }
        }
        let cold = others_are_rare.then(|| code!(__co::cold();));
        (!tests.is_empty()).then(|| {
            code! {
                #[inline]
                fn is_repeating(&self) -> __co::bool {
                    match self { #(#tests)|* => true, _ => { #cold false } }
                }
            }
        })
    }

    /// Whether a piece starts at most one step of a run, in a machine where others start many.
    fn is_rare(&self, piece: usize) -> bool {
        // A loop that never suspends may be where the time goes.
        self.states.variants[piece].is_state()
            && !self.census[piece].has_loop
            && !self.stages.repeats[piece]
            && self.stages.repeats.contains(&true)
    }

    fn parts(&self, parts: &[Part]) -> TokenStream {
        let mut code = TokenStream::new();
        for part in parts {
            code.extend(match part {
                Part::Stage(pieces) => self.stage(pieces),
                // An assignment runs its right side first, but its left side is inferred first.
                Part::Swapped(later, earlier) => {
                    let (later, earlier) = (self.parts(later), self.parts(earlier));
                    code!(__co::RunsSecond(())[{ #later }] = { #earlier };)
                }
                Part::Loop(label, parts) => {
                    let parts = self.parts(parts);
                    code!(#label: loop { #parts break; })
                }
            });
        }
        code
    }

    fn stage(&self, pieces: &[usize]) -> TokenStream {
        let is_block = !self.states.variants[pieces[0]].is_state();
        let (block, states) = pieces.split_at(usize::from(is_block));
        let block = block.first().map(|&piece| {
            let (pattern, body) = self.piece(piece);
            code!(#pattern => #body)
        });
        let code = match self.resume(states) {
            Some(resume) if !self.stages.has_blocks() => resume,
            Some(resume) => code!(match next { #block __Block::Resume => #resume, _ => {} }),
            None => code!(match next { #block _ => {} }),
        };
        code!('stage: { #code })
    }

    /// A `match` on the state, with an arm for each of `pieces`.
    fn resume(&self, pieces: &[usize]) -> Option<TokenStream> {
        let enum_ = &self.states.name;
        let mut arms = TokenStream::new();
        for &piece in pieces {
            let child = |field: &states::Field| {
                matches!(field.content, Content::Child(_)).then(|| code!(child))
            };
            let variant = &self.states.variants[piece];
            let test = self.states.shape(variant, &code!(#enum_), &child);
            let (_, body) = self.piece(piece);
            arms.extend(code!(#test => #body));
        }
        if *pieces.first()? == 0 {
            arms.extend(code!(#enum_::Done | #enum_::Panicked => __co::never(),));
        }
        if pieces.len() < self.pieces.len() || self.header.options.name.is_some() {
            arms.extend(code!(_ => {}));
        }
        Some(code!(match state { #arms }))
    }

    /// The pattern that takes the piece's variant apart, and the block that runs the piece.
    fn piece(&self, index: usize) -> (TokenStream, TokenStream) {
        let (piece, variant) = (&self.pieces[index], &self.states.variants[index]);
        let mut body = piece.body.clone();
        let arrival = Arrival::new(self, index, self.outermost_scope(index));
        rewrite::rewrite(&mut body, self, index, &arrival);

        let name = &variant.name;
        let fields = states::list(variant.moved(), &|field| arrival.pattern(field), None);
        let mut prologue = TokenStream::new();
        if self.is_rare(index) && !self.stages.first.contains(&index) {
            prologue.extend(code!(__co::cold();));
        }
        prologue.extend(variant.child().map(|_| self.step_child(index)));
        let enum_ = &self.states.name;
        let mut take = (code!(#enum_), code!(__co::replace(state, #enum_::Panicked)));
        if let Some(Shared {
            name,
            inner,
            at,
            fields,
        }) = variant.residence.map(|index| &self.states.shared[index])
        {
            let pattern = states::list(
                fields.iter(),
                &|field| arrival.pattern(field),
                Some(if at == "at" {
                    code!(at)
                } else {
                    code!(#at: at)
                }),
            );
            prologue
                .extend(code!(let #enum_::#name #pattern = &mut *state else { __co::never() };));
            for field in fields {
                if let Content::Local(local, crate::saved::Form::Value) = field.content {
                    let saved = &self.variables[local].saved;
                    prologue.extend(
                        (!self.graph.locals[local].mutable).then(|| code!(let #saved = &*#saved;)),
                    );
                }
            }
            take = (code!(#inner), code!(__co::replace(at, #inner::Panicked)));
        }
        if variant.is_state() {
            let (enum_, taken) = take;
            let allow = arrival.allow_unused();
            prologue
                .extend(code!(#allow let #enum_::#name #fields = #taken else { __co::never() };));
        }
        // Dead code saves nothing, and as in plain Rust, the borrow checker must not see it.
        if !self.reachable[self.graph.cuts[piece.cut].node] {
            prologue.extend(code!(__co::never();));
        }

        let mut stmts = vec![syntax::verbatim(prologue)];
        stmts.extend(arrival.rebind(PARAMETERS));
        let done = |value: &Expr| syntax::verbatim(self.send(&code!(__co::Step::Done(#value))));
        // A tail that is never reached still gets its type from the function's.
        let has_tail = matches!(&piece.body, Expr::Block(node) if matches!(node.block.stmts.last(), Some(Stmt::Expr(_, None))))
            || matches!(site::open_ref(&piece.body), Some((_, Expr::Block(node))) if matches!(node.block.stmts.last(), Some(Stmt::Expr(_, None))));
        let block = if !piece.finishes && !has_tail {
            rewrite::enclose(stmts, body)
        } else {
            let unit = syntax::unit(Span::call_site());
            let is_unit = matches!(
                self.header.function.signature.output,
                syn::ReturnType::Default
            );
            let done = done(if is_unit { &unit } else { &body });
            stmts.extend(
                (is_unit && !matches!(&body, Expr::Block(node) if node.block.stmts.is_empty()))
                    .then(|| Stmt::Expr(body, None)),
            );
            stmts.push(syntax::verbatim(code!(return #done;)));
            syntax::block(syntax::braces(stmts))
        };
        (code!(__Block::#name #fields), code!(#block))
    }

    /// The scope of the function's block, if nothing can tell its locals from parameters here.
    fn outermost_scope(&self, piece: usize) -> Option<site::ScopeId> {
        let Expr::Block(node) = &self.pieces[piece].body else {
            return None;
        };
        let has_tail = matches!(node.block.stmts.last(), Some(Stmt::Expr(_, None)));
        match node.block.stmts.first() {
            Some(Stmt::Expr(first, _)) if !(has_tail && self.pieces[piece].finishes) => {
                match self.body.sites.of(first) {
                    Some(Site::Rebind(scope)) => Some(*scope),
                    _ => None,
                }
            }
            _ => None,
        }
    }

    /// The child stays in the state while it is stepped.
    fn step_child(&self, piece: usize) -> TokenStream {
        let at = self.graph.cuts[self.pieces[piece].cut].span;
        let context = syntax::located(&self.context, at);
        let value = if self.header.options.yields.is_some() {
            code!(at => value)
        } else {
            code!(at => __co::IntoWait::into_wait(value))
        };
        let step = self.send(&code!(at => __co::Step::Yielded(#value)));
        code! { at =>
            let output = match __co::step_child(child, &mut *#context, &mut fresh) {
                __co::Step::Yielded(value) => return #step,
                __co::Step::Done(output) => output,
            };
        }
    }

    /// Binds `value` to what a `yield_!` hands to the driver.
    pub(super) fn yielded(&self, value: &Expr, at: Span) -> TokenStream {
        match self.header.options.yields {
            Some(_) => {
                let ty = self.header.yield_type_in_body();
                code!(at => let value: #ty = #value;)
            }
            None => code!(at => let value = __co::IntoWait::into_wait(#value);),
        }
    }

    /// What the transition returns for a step.
    pub(super) fn send(&self, step: &TokenStream) -> TokenStream {
        if self.body.hides_returns {
            code!(carrier.send(#step))
        } else {
            step.clone()
        }
    }
}
