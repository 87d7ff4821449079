//! Evaluates the operands that come before a suspension, and saves their values across it.
//!
//! ```text
//! f(a(), yield_from!(b), c())   =>   { let temp1 = a(); let temp2 = yield_from!(b); f(temp1, temp2, c()) }
//! ```
//!
//! A place is not saved but named again afterwards, so `list.push(yield_from!(b))` borrows nothing
//! across the yield. Where that could be told from Rust's order, the types decide or rustc refuses.

use quote::ToTokens;
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Expr, Ident, Stmt, UnOp};

use super::Spiller;
use super::change::Change;
use crate::site::{self, Mode, Site};
use crate::{prepare, syntax, tokens};

pub(super) type Operand<'a> = (&'a mut Expr, Mode);

impl Spiller<'_> {
    pub(super) fn operands(&mut self, expr: &mut Expr, prefix: &mut Vec<Stmt>) {
        if let Expr::Binary(node) = expr
            && syntax::is_compound_assignment(node.op)
        {
            self.require_right_first(node);
        }
        if let Expr::Assign(node) = expr
            && !syntax::is_place(&node.left)
            && self.sites.suspends(&mut node.left)
        {
            self.errors.at(node.eq_token.span, "cannot suspend on the left of a destructuring assignment; bind that part with a `let` first");
            *node.left = syntax::unit(node.eq_token.span);
        }
        let mut operands = self.in_order(expr);
        let Some(last) = operands
            .iter_mut()
            .rposition(|(operand, _)| self.sites.suspends(operand))
        else {
            return;
        };
        for index in 0..=last {
            let Some(((operand, mode), later)) = operands[index..=last].split_first_mut() else {
                break;
            };
            if self.sites.suspends(operand) {
                self.operand(operand, *mode, prefix);
            }
            if index < last {
                self.save(operand, *mode, later, prefix);
            }
        }
        if let Expr::Struct(node) = expr {
            for field in &mut node.fields {
                let is_shorthand = matches!(&field.member, syn::Member::Named(name) if syntax::as_ident(&field.expr) == Some(name));
                if !is_shorthand {
                    field.colon_token.get_or_insert_default();
                }
            }
        }
    }

    /// The operands that are always evaluated, in Rust's order.
    fn in_order<'a>(&self, expr: &'a mut Expr) -> Vec<Operand<'a>> {
        fn values<'a>(exprs: impl IntoIterator<Item = &'a mut Expr>) -> Vec<Operand<'a>> {
            exprs.into_iter().map(|expr| (expr, Mode::Value)).collect()
        }
        match expr {
            Expr::Group(_) => match site::open(expr).map(|(id, inner)| (&self.sites[id], inner)) {
                Some((Site::Suspend(_), value)) => values([value]),
                Some((Site::Macro(known), inner)) => site::arguments(inner)
                    .into_iter()
                    .zip(known.arguments.iter().map(|argument| argument.mode))
                    .collect(),
                _ => Vec::new(),
            },
            Expr::Array(node) => values(&mut node.elems),
            Expr::Tuple(node) => values(&mut node.elems),
            Expr::Assign(node) => vec![
                (&mut node.right, Mode::Value),
                (&mut node.left, Mode::Place),
            ],
            Expr::Binary(node) => match node.op {
                op if syntax::is_compound_assignment(op) => vec![
                    (&mut node.right, Mode::Value),
                    (&mut node.left, Mode::Place),
                ],
                op if syntax::is_comparison(op) => vec![
                    (&mut node.left, Mode::Shared),
                    (&mut node.right, Mode::Shared),
                ],
                _ => values([&mut *node.left, &mut *node.right]),
            },
            Expr::Call(node) => [(&mut *node.func, Mode::Receiver)]
                .into_iter()
                .chain(values(&mut node.args))
                .collect(),
            Expr::MethodCall(node) => {
                let name = node.method.to_string();
                let consumes = ["into_", "unwrap", "expect"]
                    .iter()
                    .any(|start| name.starts_with(start));
                let receiver = (
                    &mut *node.receiver,
                    if consumes {
                        Mode::Value
                    } else {
                        Mode::Receiver
                    },
                );
                [receiver]
                    .into_iter()
                    .chain(values(&mut node.args))
                    .collect()
            }
            Expr::Struct(node) => {
                let mut operands = values(node.fields.iter_mut().map(|field| &mut field.expr));
                operands.extend(node.rest.as_deref_mut().map(|rest| (rest, Mode::Place)));
                operands
            }
            Expr::Index(node) => vec![
                (&mut node.expr, Mode::Place),
                (&mut node.index, Mode::Value),
            ],
            Expr::Field(node) => vec![(&mut node.base, Mode::Place)],
            Expr::Let(node) => vec![(&mut node.expr, Mode::Place)],
            Expr::Match(node) => vec![(&mut node.expr, Mode::Place)],
            Expr::RawAddr(node) => vec![(&mut node.expr, Mode::Place)],
            Expr::Reference(node) => vec![(&mut node.expr, Mode::Place)],
            Expr::Unary(node) => vec![(
                &mut node.expr,
                if let UnOp::Deref(_) = node.op {
                    Mode::Place
                } else {
                    Mode::Value
                },
            )],
            Expr::Cast(node) => values([&mut *node.expr]),
            Expr::ForLoop(node) => values([&mut *node.expr]),
            Expr::Repeat(node) => values([&mut *node.expr]),
            Expr::Try(node) => values([&mut *node.expr]),
            Expr::If(node) => values(syntax::conjuncts(&mut node.cond).into_iter().take(1)),
            Expr::Range(node) => values(
                node.start
                    .as_deref_mut()
                    .into_iter()
                    .chain(node.end.as_deref_mut()),
            ),
            Expr::Break(node) => values(node.expr.as_deref_mut()),
            Expr::Return(node) => values(node.expr.as_deref_mut()),
            _ => Vec::new(),
        }
    }

    /// Makes a plain operand mean after the `later` ones what it meant before them.
    fn save(
        &mut self,
        expr: &mut Expr,
        mode: Mode,
        later: &mut [Operand<'_>],
        prefix: &mut Vec<Stmt>,
    ) {
        let place = if let Expr::Reference(borrow) = expr {
            &*borrow.expr
        } else {
            &*expr
        };
        let root = syntax::root(place).cloned();
        let change = root
            .as_ref()
            .map_or(Change::None, |root| self.change(root, later));
        if let (Change::Assigned, Some(root)) = (change, &root) {
            // The types decide whether Rust has read such a place by then, or only borrowed it.
            if mode == Mode::Place || (mode == Mode::Receiver && syntax::as_ident(expr).is_none()) {
                let message = format!(
                    "`{root}` is assigned by a later operand, which suspends; \
                     bind that operand with a `let` first"
                );
                self.errors.at(root.span(), message);
            }
            return self.bind(expr, mode, prefix);
        }
        match expr {
            Expr::Lit(_) | Expr::Verbatim(_) => {}
            Expr::Macro(call) if prepare::is_pure(&call.mac) => {}
            Expr::Tuple(tuple) if tuple.elems.is_empty() => {}
            // Left in place, it keeps the expected type that gives its parameters theirs.
            Expr::Closure(closure) if !self.may_capture(closure) => {}
            Expr::Reference(borrow) if root.is_some() => self.save_place(&mut borrow.expr, prefix),
            // Passing a `&mut` reborrows it, which a `let` would not.
            Expr::Path(_)
                if mode == Mode::Value
                    && root
                        .as_ref()
                        .is_some_and(|root| self.declared.is_unique_reference(root)) => {}
            Expr::Path(_) if mode == Mode::Value && self.is_temporary(expr) => {}
            _ if mode == Mode::Value || !syntax::is_place(expr) => self.bind(expr, mode, prefix),
            _ => {
                self.save_place(expr, prefix);
                let is_constant =
                    |name: &Ident| !self.declared.mutable.contains(&name.unraw().to_string());
                if change == Change::Possible && !syntax::as_ident(expr).is_some_and(is_constant) {
                    self.guard_place(expr, mode, prefix);
                }
            }
        }
    }

    fn is_temporary(&self, expr: &Expr) -> bool {
        syntax::as_ident(expr)
            .is_some_and(|ident| *ident == self.names.free(&format!("temp{}", self.temporaries)))
    }

    /// Saves the values inside a place, such as its indices, and checks its bounds in time.
    fn save_place(&mut self, place: &mut Expr, prefix: &mut Vec<Stmt>) {
        if self.save_parts(place, prefix) && syntax::root(place).is_some() {
            prefix.push(syntax::let_(
                syntax::wildcard(),
                syntax::borrow(place.clone(), false, place.span()),
            ));
        }
    }

    /// Returns whether the place has an index.
    fn save_parts(&mut self, place: &mut Expr, prefix: &mut Vec<Stmt>) -> bool {
        match place {
            Expr::Path(_) => false,
            Expr::Paren(node) => self.save_parts(&mut node.expr, prefix),
            Expr::Field(node) => self.save_parts(&mut node.base, prefix),
            Expr::Unary(node) if matches!(node.op, UnOp::Deref(_)) => {
                self.save_parts(&mut node.expr, prefix)
            }
            Expr::Index(node) => {
                self.save_parts(&mut node.expr, prefix);
                // A range is not `Copy`, and the index is about to be written twice.
                let parts = match &mut *node.index {
                    Expr::Range(range) => range
                        .start
                        .as_deref_mut()
                        .into_iter()
                        .chain(range.end.as_deref_mut())
                        .collect(),
                    index => vec![index],
                };
                parts
                    .into_iter()
                    .for_each(|part| self.save(part, Mode::Value, &mut [], prefix));
                true
            }
            value => {
                self.bind(value, Mode::Place, prefix);
                false
            }
        }
    }

    /// For a place that may change meanwhile. If its type is `Copy`, Rust may have read it already.
    fn guard_place(&mut self, place: &mut Expr, mode: Mode, prefix: &mut Vec<Stmt>) {
        let at = place.span();
        let borrowed = syntax::borrow(place.clone(), false, at);
        if mode == Mode::Shared {
            let name = self.temporary(place);
            let snapshot = self.runtime_macro(code!(at => __co::snapshot!()), borrowed.clone());
            prefix.push(syntax::let_(syntax::binding(&name, false), snapshot));
            // The braces use it up, so that no later yield saves it.
            let before = syntax::sequence(Vec::new(), syntax::path(&name));
            let arguments = vec![syntax::borrow(before, false, at), borrowed];
            *place = syntax::deref(syntax::call(
                code!(at => __co::Snapshot::read),
                arguments,
                at,
            ));
        } else if mode == Mode::Receiver {
            prefix.push(syntax::statement(
                self.runtime_macro(code!(at => __co::require_borrowed!()), borrowed),
            ));
        }
    }

    fn runtime_macro(&mut self, call: proc_macro2::TokenStream, argument: Expr) -> Expr {
        let Ok(original) = syn::parse2(call) else {
            return argument;
        };
        let arguments = vec![site::Argument {
            prefix: code!(),
            name: None,
            mode: Mode::Value,
        }];
        let known = site::KnownMacro {
            original,
            arguments,
            rest: code!(),
            shown: None,
            diverges: false,
            mentions: Vec::new(),
        };
        let at = argument.span();
        self.sites.wrap(
            Site::Macro(Box::new(known)),
            syntax::tuple(vec![argument], at),
        )
    }

    fn may_capture(&self, closure: &syn::ExprClosure) -> bool {
        let own: Vec<_> = closure
            .inputs
            .iter()
            .flat_map(|pat| syntax::bindings(pat, false))
            .map(|name| name.ident.unraw().to_string())
            .collect();
        let mut code = closure.body.to_token_stream();
        syntax::each(&mut closure.body.clone(), &mut |expr| {
            if let Some(Site::Macro(known)) = self.sites.of(expr) {
                code.extend(known.rest.clone());
            }
        });
        tokens::variables(code)
            .iter()
            .any(|(name, _)| self.declared.all.contains(name) && !own.contains(name))
    }

    /// `a += b` evaluates `b` first for primitives, and `a` first for all else. Only the first order
    /// can suspend, so where the two can be told apart, the left side must be a primitive.
    fn require_right_first(&mut self, node: &mut syn::ExprBinary) {
        let mut order_shows = self.sites.suspends(&mut node.left);
        let right = [(&mut *node.right, Mode::Value)];
        syntax::each(&mut node.left, &mut |expr| match expr {
            Expr::Call(_) | Expr::MethodCall(_) | Expr::Macro(_) | Expr::Block(_) => {
                order_shows = true
            }
            Expr::Index(index) => syntax::each(&mut index.index, &mut |part| {
                order_shows |= syntax::as_ident(part).is_some_and(|name| {
                    self.context.as_ref() != Some(name)
                        && self.change(name, &right) == Change::Assigned
                });
            }),
            _ => {}
        });
        if order_shows {
            let at = node.op.span();
            let place = syntax::borrow(syntax::take(&mut node.left), true, at);
            *node.left = syntax::deref(syntax::call(code!(at => __co::primitive), vec![place], at));
        }
    }
}
