//! Writes the user's code back. It changes only where the plan says so: a local in its slot, a store
//! into a drop flag, a `return`, or the label of a jump.

mod calls;
mod control;
mod labels;
mod macros;
mod operators;
mod temporaries;

use proc_macro2::TokenStream;
use quote::ToTokens;
use syn::Ident;

pub use self::control::let_;
pub use self::labels::Construct;
use self::labels::Open;
use super::questions::{projected, route};
use super::{Printer, numbered};
use crate::analyse::{Store, StoreKind};
use crate::collections::Map;
use crate::ids::{BlockId, EdgeId, LocalId};
use crate::plan::Arm;
use crate::prelude::*;
use crate::syntax;
use crate::tree::{Closure, Expr, Leaf, Remade, Role, Use};

/// Writes the code of one arm.
pub struct Writer<'a> {
    pub printer: &'a Printer<'a>,
    pub arm: &'a Arm<'a>,
    /// The locals that are in their slots here, and the reference to each.
    pub in_place: Map<LocalId, Ident>,
    /// The slot of each of those.
    pub slots: Map<LocalId, TokenStream>,
    /// The loops and labelled blocks round this point, outermost first.
    open: Vec<Open>,
    in_closure: bool,
    pub purpose: Purpose,
    /// What must be declared at the start of the closure that is being written.
    pub witnesses: Vec<Ident>,
    /// Counts what has been written otherwise than the user did.
    changes: usize,
}

/// What the code is for.
#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    Arm,
    /// A question, in which only the type of each local is at hand.
    Question,
    /// The body as it was written.
    Whole,
}

impl<'a> Writer<'a> {
    pub fn new(printer: &'a Printer<'a>, arm: &'a Arm<'a>) -> Self {
        Self {
            printer,
            arm,
            in_place: Map::default(),
            slots: Map::default(),
            open: Vec::new(),
            in_closure: false,
            purpose: Purpose::Arm,
            witnesses: Vec::new(),
            changes: 0,
        }
    }

    pub fn of_types(printer: &'a Printer<'a>) -> Self {
        Self {
            purpose: Purpose::Question,
            ..Self::new(printer, &printer.machine.arms[0])
        }
    }

    pub fn of_whole(printer: &'a Printer<'a>) -> Self {
        Self {
            purpose: Purpose::Whole,
            ..Self::of_types(printer)
        }
    }

    fn is_live(&self) -> bool {
        self.purpose == Purpose::Arm
    }

    pub fn expr(&mut self, expr: &Expr) -> TokenStream {
        match expr {
            Expr::Leaf(leaf) => match &**leaf {
                Leaf::Literal(literal) => literal.to_token_stream(),
                Leaf::Path(path) => path.to_token_stream(),
                Leaf::Macro(call) => call.to_token_stream(),
                Leaf::Other(tokens) => tokens.clone(),
            },
            Expr::Local(usage) => self.local(usage),
            Expr::Operation(operation) => self.value_of(expr, operation),
            Expr::Closure(closure) => {
                let outer = (
                    std::mem::replace(&mut self.in_closure, true),
                    std::mem::take(&mut self.open),
                    std::mem::take(&mut self.witnesses),
                );
                let (head, mut body) = (&closure.head, self.expr(&closure.body));
                if let own @ [_, ..] = &self.witnesses[..] {
                    body = code!({ #(let #own = __co::Type::NEW;)* #body });
                }
                (self.in_closure, self.open, self.witnesses) = outer;
                match closure.remade {
                    Some(remade) => self.with_signature(code!(#head #body), closure, remade),
                    None => code!(#head #body),
                }
            }
            Expr::Macro(opaque) => opaque.call.to_token_stream(),
            Expr::Block(block) => self.user_block(block),
            Expr::Labelled(node) => self.user_labelled(node),
            Expr::If(node) => self.user_if(node),
            Expr::Match(node) => self.match_(node, &mut |this, index| {
                let branch = &node.arms[index].branch;
                (
                    this.user_branch(branch, true),
                    matches!(branch.body, Expr::Block(_)),
                )
            }),
            Expr::Loop(node) => self.user_loop(node),
        }
    }

    /// Each copy of a closure is a type of its own, but their parameters and results must agree.
    fn with_signature(
        &mut self,
        code: TokenStream,
        closure: &Closure,
        remade: Remade,
    ) -> TokenStream {
        self.changes += 1;
        let parameters = (0..closure.parameters.len()).map(|index| numbered("parameter", index));
        let parameters: Vec<_> = parameters.collect();
        let signature = self.printer.type_of(remade.signature);
        code!({
            let closure = #code;
            __co::types_only! {
                let ((#(#parameters,)*), result) = #signature.value();
                __co::Type::of(&result).is(&closure(#(#parameters),*));
            }
            closure
        })
    }

    fn inline_block(&mut self, id: BlockId, locals: &[Expr]) -> TokenStream {
        self.changes += 1;
        let values = locals.iter().map(|local| {
            let is_mutable = local
                .as_local()
                .is_some_and(|it| self.printer.tables.locals[it.local].mutable);
            let local = self.expr(local);
            // It may be only the block that needs it to be `mut`.
            let touch = (is_mutable && !self.in_closure).then(|| code!(_ = &mut #local;));
            code!({ #touch #local })
        });
        let (values, arm) = (Vec::from_iter(values), &self.printer.blocks[id].arm);
        code!((match (#(#values,)*) { #arm }))
    }

    fn local(&mut self, usage: &Use) -> TokenStream {
        if self.purpose == Purpose::Question {
            let ty = self.printer.type_of(usage.local);
            return code!((*#ty.borrowed()));
        }
        if let Some(reference) = self.in_place.get(&usage.local) {
            self.changes += 1;
            let at = usage.ident.span();
            let reference = syntax::located(reference, at);
            return code!(at => (*#reference));
        }
        self.changes += usize::from(self.printer.tables.locals[usage.local].role == Role::Receiver);
        usage.ident.to_token_stream()
    }

    /// The local's own variable, from wherever it is in scope. Errors about it point to `at`.
    pub fn reach(&self, local: LocalId, at: proc_macro2::Span) -> TokenStream {
        if self.arm.aliased.contains(&local) {
            let alias = syntax::located(&self.printer.machine.variables[local].alias, at);
            return code!(at => #alias!());
        }
        syntax::located(&self.printer.tables.locals[local].ident, at).into_token_stream()
    }

    /// The statements that move locals into their flags on this edge, if there are any.
    pub fn stores(&mut self, edge: EdgeId) -> Option<TokenStream> {
        if !self.is_live() {
            return None;
        }
        let Printer {
            analysis,
            machine,
            tables,
            ..
        } = self.printer;
        let store = |store: &Store| {
            let variables = &machine.variables[store.local];
            let local = self.reach(store.local, tables.locals[store.local].ident.span());
            match store.kind {
                StoreKind::Flag(condition) => {
                    let (decision, flag) = (variables.decision_for(condition), &variables.cell);

                    // The borrow checker must see that it is gone.
                    match tables.locals[store.local].is_temporary() {
                        true => {
                            let room = &variables.decisions[0];
                            code!(__co::either!(#decision, __co::either!(#room, #flag = (#room.hold)((#room.token)(), #local), __co::drop(#local)), ());)
                        }
                        false => code!(__co::keep!(#decision, #local => #flag);),
                    }
                }
                StoreKind::Refill(moved) => {
                    let (route, field) = (
                        route(machine.decisions.refills[&moved]),
                        projected(local, &analysis.graph.moves[moved].place),
                    );
                    code!(__co::refill!(#route, #field);)
                }
            }
        };
        let stores = analysis.stores[edge]
            .iter()
            .filter(|store| store.is_made(&machine.is_flagged))
            .filter(|store| !self.in_place.contains_key(&store.local));
        let stores: Vec<_> = stores.map(store).collect();
        self.changes += stores.len();
        (!stores.is_empty()).then(|| code!(#(#stores)*))
    }
}

/// `value`, and then the statements. A `let` ends temporaries, which Rust does not do everywhere.
pub fn followed_by(
    value: TokenStream,
    then: Option<TokenStream>,
    ends_temporaries: bool,
) -> TokenStream {
    match then {
        None => value,
        Some(then) if ends_temporaries => {
            let value = super::quiet::may_finish(&code!((#value)));
            code!({ let value = #value; #then value })
        }
        Some(then) => code!((#value, { #then }).0),
    }
}
