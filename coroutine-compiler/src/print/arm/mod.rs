//! Writes the planned code of an arm.
//!
//! Generated code follows the user's, which may never finish. Wherever that could be, the user's is wrapped so that
//! rustc does not warn of ours as unreachable.

mod actions;
mod exits;

use proc_macro2::{Delimiter, Span, TokenStream};

use super::quiet::{may_diverge, may_finish, may_go_on, surely_finishes};
use super::user::{Construct, Writer, followed_by, let_};
use super::{group, keyword};
use crate::ids::LocalId;
use crate::plan::{Action, Block, Code, ExitKind, Label, Line};
use crate::prelude::*;
use crate::syntax;
use crate::tree::{Expr, Operator, Stmt};

impl Writer<'_> {
    /// The statements of the block, without its braces.
    pub fn lines(&mut self, block: &Block<'_>) -> TokenStream {
        self.lines_and(block, Self::code)
    }

    fn ends_temporaries(&self, block: &Block<'_>) -> bool {
        let is_temporary = |&local: &LocalId| self.printer.tables.locals[local].is_temporary();
        let declares_one = |line: &Line<'_>| match line {
            Line::User(Stmt::Let(node)) => node.head.pattern.bindings.iter().any(is_temporary),
            Line::Let(node) => node.head.pattern.bindings.iter().any(is_temporary),
            Line::Action(
                Action::Bind { local, .. } | Action::Declare(local) | Action::EmptyFlag(local),
            ) => is_temporary(local),
            other => matches!(other, Line::Action(Action::Guard(_))),
        };
        block.is_lowered && block.tail.is_some() && block.lines.iter().any(declares_one)
    }

    /// A `let` owns its value before its temporaries drop, but a block's value leaks if one of them panics.
    fn guarded_value(&mut self, block: &Block<'_>) -> TokenStream {
        let assigned = may_finish(&self.lines_and(block, Self::assigned));
        // The first branch hands on the type that is expected.
        code!(({ let whole; if false { let () = __co::absent!(); whole } else { #assigned whole } }))
    }

    /// The assignment goes inside whatever lowering has put round the value.
    fn assigned(&mut self, tail: &Code<'_>) -> TokenStream {
        let value = match tail {
            Code::Block(block) if block.is_lowered => {
                let lines = self.lines_and(block, Self::assigned);
                return code!({ #lines });
            }
            Code::User(Expr::Match(node))
                if node.arms.len() == 1
                    && matches!(node.scrutinee.parts(), Some((Operator::Tuple(_), []))) =>
            {
                self.expr(&node.arms[0].branch.body)
            }
            _ => self.code(tail),
        };
        code!(whole = (#value);)
    }

    fn lines_and(
        &mut self,
        block: &Block<'_>,
        tail: fn(&mut Self, &Code<'_>) -> TokenStream,
    ) -> TokenStream {
        let is_bookkeeping = |line: &Line<'_>| matches!(line, Line::Action(_));
        let mut code = Vec::new();
        for (index, line) in block.lines.iter().enumerate() {
            let rest = &block.lines[index + 1..];
            let is_ours = match (rest.iter().find(|line| !is_bookkeeping(line)), &block.tail) {
                (Some(Line::Exit(exit)), _) => Some(matches!(exit.kind, ExitKind::Goto)),
                (Some(next), _) => Some(!matches!(next, Line::User(_) | Line::Let(_))),
                (None, tail) => tail.as_ref().map(|tail| !matches!(tail, Code::User(_))),
            };
            let written = self.line(line, block.tail.is_none() && rest.is_empty());
            code.push(match (line, is_ours) {
                // A macro may declare something.
                (Line::User(Stmt::Expr(Expr::Macro(_), _)), _) => written,
                (Line::User(Stmt::Expr(expr, _)), Some(true)) if may_diverge(expr) => {
                    may_go_on(&written)
                }
                (Line::Code { code, .. }, Some(_)) if !surely_finishes(code) => may_go_on(&written),
                _ => written,
            });
        }
        code.extend(block.tail.as_ref().map(|code| tail(self, code)));
        // Its references end here. A copy of a loop's head may declare the same locals anew.
        for line in &block.lines {
            if let Line::Action(Action::Borrow { slot, .. }) = line {
                self.in_place.remove(&slot.local);
            }
        }
        code.into_iter().collect()
    }

    fn line(&mut self, line: &Line<'_>, is_last: bool) -> TokenStream {
        match line {
            Line::User(stmt) => self.stmt(stmt),
            Line::Let(node) => {
                let mut value = node.value.as_ref().map(|value| match value {
                    Code::User(_) | Code::Output(_) => self.value(value),
                    Code::Block(block) if self.ends_temporaries(block) => self.guarded_value(block),
                    _ => self.finishing(value),
                });
                if let Some(ty) = node.head.witness.map(|it| self.printer.type_of(it)) {
                    value = Some(code!(__co::type_of!(#ty).like(#value)));
                }
                let otherwise = node.otherwise.as_ref().map(|otherwise| match otherwise {
                    Code::User(_) | Code::Block(_) => self.code(otherwise),
                    _ => group(Delimiter::Brace, Span::mixed_site(), self.code(otherwise)),
                });
                let_(node.head, value, otherwise)
            }
            Line::Code { code, is_unit } => {
                let has_braces = !matches!(
                    code,
                    Code::User(_)
                        | Code::Output(_)
                        | Code::Stores { .. }
                        | Code::Diverge(_)
                        | Code::Finish(_)
                );
                // As the last line it would be a tail, whose temporaries may outlive the block.
                let can_end = !(is_last && code.leaves_temporaries());
                let is_whole = has_braces && can_end && (*is_unit || code.has_no_value());
                let code = self.code(code);
                if is_whole { code } else { code!(#code;) }
            }
            Line::Action(action) => self.action(action),
            Line::Exit(exit) => self.exit(exit),
        }
    }

    fn block(&mut self, block: &Block<'_>) -> TokenStream {
        let mut lines = self.lines(block);
        // The statements that called for the braces may be in another arm.
        if block.lines.is_empty() && block.tail.is_some() {
            lines = code!((); #lines);
        }
        let braces = group(Delimiter::Brace, block.braces.join(), lines);
        match block
            .unsafety
            .map(|token| keyword("unsafe", syntax::generated(token.span)))
        {
            Some(unsafety) => code!(#unsafety #braces),
            None => braces,
        }
    }

    /// The body of a branch, which may be all the user's.
    fn branch(&mut self, block: &Block<'_>) -> TokenStream {
        match (&block.lines[..], &block.tail) {
            ([], Some(Code::User(body @ Expr::Block(inner)))) if inner.unsafety.is_none() => {
                self.expr(body)
            }
            _ => self.block(block),
        }
    }

    fn otherwise(&mut self, block: &Block<'_>) -> Option<TokenStream> {
        match (&block.lines[..], &block.tail) {
            ([], None) => None,
            ([], Some(tail @ Code::If(node, _))) if !self.needs_chain(node) => {
                Some(self.code(tail))
            }
            ([], Some(tail @ Code::User(Expr::If(node)))) if !self.needs_chain(node) => {
                Some(self.code(tail))
            }
            _ => Some(self.branch(block)),
        }
    }

    /// Code that a pattern is matched against, which must be a value and no place.
    fn value(&mut self, code: &Code<'_>) -> TokenStream {
        let value = self.code(code);
        match code {
            Code::Output(_) => code!({ #value }),
            _ => value,
        }
    }

    /// A value that generated code goes on with.
    fn finishing(&mut self, code: &Code<'_>) -> TokenStream {
        let value = self.code(code);
        match code {
            Code::Output(_) => value,
            Code::User(expr) if !may_diverge(expr) => value,
            _ => group(
                Delimiter::Parenthesis,
                Span::mixed_site(),
                may_finish(&code!((#value))),
            ),
        }
    }

    fn code(&mut self, code: &Code<'_>) -> TokenStream {
        match code {
            Code::User(expr) => self.expr(expr),
            Code::Output(at) => {
                let at = *at;
                code!(at => output)
            }
            Code::Block(block) => self.block(block),
            Code::If(node, branches) => self.if_(node, &mut |this, is_then| match is_then {
                true => Some(this.branch(&branches[0])),
                false => this.otherwise(&branches[1]),
            }),
            Code::Unless(token, condition, body) => {
                let (if_, condition, body) = (
                    keyword("if", *token),
                    self.expr(condition),
                    self.branch(body),
                );
                code!(#if_ !(#condition) #body)
            }
            Code::Match(node, arms) => self.match_(node, &mut |this, index| {
                (
                    this.code(&arms[index]),
                    matches!(arms[index], Code::Block(_)),
                )
            }),
            Code::Loop {
                token,
                target,
                condition,
                body,
            } => {
                let (label, code) = self.inside(Construct::Loop(*target), None, |this| {
                    let head = this.loop_head(*token, *condition);
                    let body = this.branch(body);
                    code!(#head #body)
                });
                code!(#label #code)
            }
            Code::Labelled(label, body) => {
                let construct = match *label {
                    Label::Break(target) => Construct::Block(target),
                    Label::Continue(target) => Construct::Iteration(target),
                    Label::NoHiddenJumps => Construct::NoHiddenJumps,
                };
                let (label, body) = self.inside(construct, None, |this| this.branch(body));
                code!(#label #body)
            }
            Code::Stores {
                value,
                edge,
                ends_temporaries,
            } => followed_by(self.code(value), self.stores(*edge), *ends_temporaries),
            Code::Diverge(inner) => {
                let inner = self.code(inner);
                let inner = may_finish(&code!((#inner)));
                code!(__co::diverge(#inner))
            }
            Code::Finish(value) => {
                // Before 2024 the temporaries of a tail outlive its block, which a branch would not let them.
                let body = self.printer.header.function.body.as_ref();
                let ends_them = body.is_some_and(|body| syntax::is_2024(body.span()));
                let value =
                    value
                        .as_ref()
                        .map(|value| match ends_them || !value.leaves_temporaries() {
                            true => self.finishing(value),
                            false => self.code(value),
                        });
                let step = super::Printer::done(value.as_ref(), Span::call_site());
                self.printer.leave(step, Span::mixed_site())
            }
        }
    }
}
