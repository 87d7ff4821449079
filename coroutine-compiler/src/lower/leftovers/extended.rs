//! Names the temporaries that a `let` keeps to the end of its block.

use syn::Pat;

use crate::lower::temporaries::is_made_at_run_time;
use crate::lower::{Lowerer, Statement};
use crate::syntax;
use crate::tree::{Borrow, Expr, Let, LetHead, Operator, Role, Stmt};

impl Lowerer {
    /// In `let x = &*make();` and `let x = (&make(), 1);` the temporary lives to the end of the block.
    pub(in crate::lower) fn name_extended(
        &mut self,
        node: &mut Let<Expr>,
        before: &mut Vec<Statement>,
    ) {
        let (pat, Some(value)) = (&node.head.pattern.syntax, &mut node.value) else {
            return;
        };
        let is_extended = value.operator().and_then(borrow).is_some()
            || syntax::bindings(pat, false)
                .iter()
                .any(|name| name.by_ref.is_some());
        if is_extended && self.leaves_to_route(value) {
            return;
        }
        let (borrow, is_typed) = (
            value.operator().and_then(borrow),
            matches!(pat, Pat::Type(_)),
        );
        let is_referred_to = syntax::bindings(pat, false)
            .iter()
            .any(|name| name.by_ref.is_some());
        let place = match (value, borrow) {
            (Expr::Operation(operation), Some(_)) => &mut operation.operands[0],
            (value, _) if is_referred_to && value.is_place() => value,
            (value, _) => return self.name_inner_extended(value, before),
        };
        // Without a stated type, nothing is expected of the value, so it means the same in a `let`.
        let is_whole = !place.is_place()
            && !is_typed
            && !place.any(&mut |part| matches!(part, Expr::Closure(_) | Expr::Macro(_)));
        let is_promoted = match borrow {
            Some(Borrow::Unique) => matches!(place.parts(), Some((Operator::Array(_), []))),
            _ => {
                !place.any(&mut |part| matches!(part, Expr::Local(_)) || is_made_at_run_time(part))
            }
        };
        let root = place.root_mut();
        if self.is_named {
            self.doubt_guard(
                root,
                "at the next yield",
                "bind it with a `let` of its own, with its type",
            );
        } else if is_made_at_run_time(root) || (is_whole && !is_promoted) {
            let local = self.named_after(
                pat,
                "temporary",
                Role::Leftover { is_constant: false },
                true,
                root.span(),
            );
            self.comes_from(local, root);
            let value = std::mem::replace(root, self.tables.mention(local));
            before.push(Statement::Plain(
                LetHead::of(self.tables.pattern(local)).with(value.regrouped()),
            ));
        }
    }

    /// Further inside, each is assigned where it stands, to keep the order of evaluation.
    fn name_inner_extended(&mut self, expr: &mut Expr, before: &mut Vec<Statement>) {
        let mut inner = |expr: &mut Expr| self.name_inner_extended(expr, before);
        match expr {
            Expr::Block(block) => {
                if let Some(Stmt::Expr(tail, None)) = block.stmts.last_mut() {
                    inner(tail);
                }
            }
            Expr::If(node) => [&mut node.then.body, &mut node.otherwise.body]
                .into_iter()
                .for_each(inner),
            Expr::Match(node) => node
                .arms
                .iter_mut()
                .for_each(|arm| inner(&mut arm.branch.body)),
            Expr::Operation(operation) => {
                match (&operation.operator, &mut operation.operands[..]) {
                    (Operator::Borrow(Borrow::Shared | Borrow::Unique, _), [place]) => {
                        let root = place.root_mut();
                        if !self.is_named && is_made_at_run_time(root) {
                            let local = self.leftover("temporary", false, root.span());
                            before.push(Statement::Plain(
                                LetHead::of(self.tables.pattern(local)).deferred(),
                            ));
                            let value = std::mem::replace(root, self.tables.mention(local));
                            *expr = expr
                                .take()
                                .after(self.tables.mention(local).assigned(value));
                        }
                    }
                    (Operator::Call(_), [callee, fields @ ..]) if callee.is_constructor() => {
                        fields.iter_mut().for_each(inner)
                    }
                    (
                        Operator::Array(_)
                        | Operator::Cast(..)
                        | Operator::Group
                        | Operator::Paren(_)
                        | Operator::Struct(_)
                        | Operator::Tuple(_),
                        parts,
                    ) => {
                        parts.iter_mut().for_each(inner);
                    }
                    _ => {}
                }
            }
            _ => {}
        }
    }
}

fn borrow(operator: &Operator) -> Option<Borrow> {
    match operator {
        Operator::Borrow(kind @ (Borrow::Shared | Borrow::Unique), _) => Some(*kind),
        _ => None,
    }
}
