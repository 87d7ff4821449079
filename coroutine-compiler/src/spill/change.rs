//! Tells what the operands after a place may do to it. Names are not resolved yet, so this does
//! its own scoping.

use quote::ToTokens;
use syn::ext::IdentExt;
use syn::{Block, Expr, Ident, Pat, Stmt};

use super::Spiller;
use super::operands::Operand;
use crate::{syntax, tokens};

/// What later operands may do to the local that a place starts from.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Change {
    None,
    Possible,
    Assigned,
}

impl Spiller<'_> {
    pub(super) fn change(&self, root: &Ident, later: &[Operand<'_>]) -> Change {
        // The driver may change the context while the coroutine is suspended.
        let mut change = if self.context.as_ref() == Some(root) {
            Change::Possible
        } else {
            Change::None
        };
        if !self.declared.all.contains(&root.unraw().to_string()) {
            return change;
        }
        let is_in_a_macro = tokens::contains(self.declared.macros.clone(), &root.to_string());
        for (operand, _) in later {
            syntax::each(&mut Expr::clone(operand), &mut |expr| {
                erase_where_shadowed(expr, root);
                change = change.max(match expr {
                    Expr::Macro(_) if is_in_a_macro => Change::Possible,
                    _ => made_by(expr, root),
                });
            });
        }
        change
    }
}

/// What the expression itself does, apart from those inside it.
fn made_by(expr: &Expr, root: &Ident) -> Change {
    let name = root.to_string();
    let is_root = |expr: &Expr| syntax::root(expr).is_some_and(|it| it.unraw() == root.unraw());
    // The local may be a `&mut`.
    let passes = |argument: &Expr| syntax::as_ident(argument) == Some(root);
    let assigns = |left: &Expr| match syntax::as_ident(left) {
        Some(it) if syntax::is_same_variable(it, root) => Change::Assigned,
        _ if is_root(left) => Change::Possible,
        _ if !syntax::is_place(left) && tokens::contains(left.to_token_stream(), &name) => {
            Change::Assigned
        }
        _ => Change::None,
    };
    let borrows = match expr {
        Expr::Assign(node) => return assigns(&node.left),
        Expr::Binary(node) if syntax::is_compound_assignment(node.op) => {
            return assigns(&node.left);
        }
        Expr::Reference(node) => node.mutability.is_some() && is_root(&node.expr),
        Expr::MethodCall(node) => is_root(&node.receiver) || node.args.iter().any(passes),
        Expr::Call(node) => is_root(&node.func) || node.args.iter().any(passes),
        Expr::Match(node) => is_root(&node.expr),
        Expr::Let(node) => is_root(&node.expr),
        Expr::Macro(node) => tokens::contains(node.mac.tokens.clone(), &name),
        _ => false,
    };
    if borrows {
        Change::Possible
    } else {
        Change::None
    }
}

/// Removes the direct parts of the expression in which `root` names another variable.
fn erase_where_shadowed(expr: &mut Expr, root: &Ident) {
    let hides = |pat: &Pat| {
        let mut names = syntax::bindings(pat, false).into_iter();
        names.any(|name| syntax::is_same_variable(&name.ident, root))
    };
    let trim = |block: &mut Block, is_hidden: bool| {
        let is_hiding = |stmt: &Stmt| matches!(stmt, Stmt::Local(local) if hides(&local.pat));
        if is_hidden {
            block.stmts.clear();
        } else if let Some(last) = block.stmts.iter().position(is_hiding) {
            block.stmts.truncate(last + 1);
        }
    };
    let trim_condition = |condition: &mut Expr| {
        let mut is_hidden = false;
        for link in syntax::conjuncts(condition) {
            if is_hidden {
                syntax::take(link);
            }
            is_hidden |= matches!(link, Expr::Let(test) if hides(&test.pat));
        }
        is_hidden
    };
    match expr {
        Expr::Async(node) => trim(&mut node.block, false),
        Expr::Block(node) => trim(&mut node.block, false),
        Expr::Unsafe(node) => trim(&mut node.block, false),
        Expr::Loop(node) => trim(&mut node.body, false),
        Expr::ForLoop(node) => trim(&mut node.body, hides(&node.pat)),
        Expr::If(node) => trim(&mut node.then_branch, trim_condition(&mut node.cond)),
        Expr::While(node) => trim(&mut node.body, trim_condition(&mut node.cond)),
        Expr::Match(node) => node.arms.retain(|arm| !hides(&arm.pat)),
        Expr::Closure(node) if node.inputs.iter().any(hides) => drop(syntax::take(&mut node.body)),
        _ => {}
    }
}
