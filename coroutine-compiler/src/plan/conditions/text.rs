//! Puts one test into words. The text is written from the tree, so that the spacing and comments of
//! the source make no difference.

use quote::ToTokens;
use syn::{BinOp, Pat, UnOp};

use super::{GAP, tokens};
use crate::prelude::*;
use crate::tree::{Expr, Leaf, Link, Operator, Role, Tables};

/// An expression or a pattern of more characters than this is cut off.
const MAX_CODE: usize = 48;

/// Both outcomes of a test.
pub struct Test {
    pub holds: String,
    pub fails: String,
}

pub struct Source<'a> {
    pub tables: &'a Tables,
    /// The name that the body has for `self`.
    receiver: Option<&'a str>,
}

impl<'a> Source<'a> {
    pub fn new(tables: &'a Tables) -> Self {
        let mut locals = tables.locals.values().iter();
        let receiver = locals.find(|local| local.role == Role::Receiver);
        Self {
            tables,
            receiver: receiver.map(|local| &*local.spelling),
        }
    }

    pub fn holds(&self, test: &Expr) -> Test {
        let holds = self.short(test.bare());
        let fails = match test.bare().parts() {
            Some((Operator::Unary(UnOp::Not(_)), [inner])) => self.short(inner.bare()),
            // `a >= b` is not the opposite of `a < b` for floats, so no operator is turned round.
            _ if binds_tightly(test.bare()) => format!("!{holds}"),
            _ => format!("!({holds})"),
        };
        Test { holds, fails }
    }

    pub fn is(&self, value: &Expr, pattern: &Pat) -> Test {
        let (value, pattern) = (self.operand(value), cut(self.tokens(pattern)));
        Test {
            holds: format!("{value} is {pattern}"),
            fails: format!("{value} is not {pattern}"),
        }
    }

    /// The links of a condition, after the pattern of an arm if they are its guard.
    pub fn chain(&self, matched: Option<(&Expr, &Pat)>, links: &[Link]) -> Test {
        let links = links.iter().map(|link| {
            let pattern = link.pattern.as_ref().map(|(_, pattern)| &pattern.syntax);
            (&link.value, pattern)
        });
        let matched = matched.map(|(value, pattern)| (value, Some(pattern)));
        let parts: Vec<_> = matched.into_iter().chain(links).collect();
        let part = |&(value, pattern): &(&Expr, Option<&Pat>)| match (pattern, value.operator()) {
            (Some(pattern), _) => self.is(value, pattern).holds,
            (
                None,
                Some(Operator::Lazy {
                    op: BinOp::Or(_), ..
                }),
            ) => self.operand(value),
            (None, _) => self.short(value),
        };
        match parts[..] {
            [(value, Some(pattern))] => self.is(value, pattern),
            [(value, None)] => self.holds(value),
            _ => {
                let parts: Vec<_> = parts.iter().map(part).collect();
                let holds = cut_at(parts.join(" && "), super::MAX_LABEL);
                Test {
                    fails: format!("!({holds})"),
                    holds,
                }
            }
        }
    }

    pub fn item(&self, pattern: &Pat, iterable: &Expr) -> Test {
        let (pattern, iterable) = (cut(self.tokens(pattern)), self.short(iterable));
        Test {
            holds: format!("next {pattern} in {iterable}"),
            fails: format!("no more {pattern} in {iterable}"),
        }
    }

    pub fn succeeds(&self, tried: &Expr) -> Test {
        let tried = self.short(tried);
        Test {
            holds: format!("{tried}? succeeds"),
            fails: format!("{tried}? fails"),
        }
    }

    /// In parentheses if it would read as a test of its own.
    fn operand(&self, expr: &Expr) -> String {
        let is_test = |it: &Operator| it.is_comparison() || matches!(it, Operator::Lazy { .. });
        match expr.operator().is_some_and(is_test) {
            true => format!("({})", self.short(expr)),
            false => self.short(expr),
        }
    }

    fn short(&self, expr: &Expr) -> String {
        cut(self.expr(expr))
    }

    fn tokens(&self, code: &dyn ToTokens) -> String {
        tokens::text(code.to_token_stream(), self.receiver)
    }

    /// Blocks are left out, since a label is one line.
    fn expr(&self, expr: &Expr) -> String {
        match expr {
            Expr::Leaf(leaf) => match &**leaf {
                Leaf::Literal(literal) => self.tokens(literal),
                Leaf::Path(path) => self.tokens(path),
                Leaf::Macro(call) => self.tokens(call),
                Leaf::Other(tokens) => self.tokens(tokens),
            },
            Expr::Local(usage) => self.tokens(&usage.ident),
            Expr::Operation(operation) => self.operation(&operation.operator, &operation.operands),
            Expr::Closure(it) => format!("{} {}", self.tokens(&it.head), self.expr(&it.body)),
            Expr::Macro(opaque) => self.tokens(&opaque.call),
            Expr::Block(block) if block.unsafety.is_some() => format!("unsafe {{ {GAP} }}"),
            Expr::Match(node) => format!("match {} {{ {GAP} }}", self.expr(&node.scrutinee)),
            Expr::If(_) => format!("(if {GAP})"),
            Expr::Block(_) | Expr::Labelled(_) | Expr::Loop(_) => format!("{{ {GAP} }}"),
        }
    }

    fn operation(&self, operator: &Operator, operands: &[Expr]) -> String {
        // Any more would be cut off.
        let parts = operands.iter().take(MAX_CODE);
        let parts: Vec<_> = parts.map(|operand| self.expr(operand)).collect();
        let symbol = |it: &dyn ToTokens| it.to_token_stream().to_string().replace(' ', "");
        match (operator, &parts[..]) {
            (Operator::Group, [inner]) if stands_alone(&operands[0]) => inner.clone(),
            (Operator::Paren(_) | Operator::Group, [inner]) => format!("({inner})"),
            (Operator::Attributes(_), [inner]) => inner.clone(),
            (Operator::Field(_, member), [base]) => format!("{base}.{}", symbol(member)),
            (Operator::Index(_), [base, index]) => format!("{base}[{index}]"),
            (Operator::Deref(_), [pointer]) => format!("*{pointer}"),
            (Operator::Borrow(_, tokens), [place]) => match &*self.tokens(tokens) {
                "&" => format!("&{place}"),
                borrow => format!("{borrow} {place}"),
            },
            (Operator::Unary(op), [value]) => format!("{}{value}", symbol(op)),
            (Operator::Binary(op) | Operator::Lazy { op, .. }, [left, right]) => {
                format!("{left} {} {right}", symbol(op))
            }
            (Operator::Cast(_, ty), [value]) => format!("{value} as {}", self.tokens(ty)),
            (Operator::Range { limits, has_start }, ends) => {
                let (start, end) = ends.split_at(usize::from(*has_start));
                format!("{}{}{}", start.concat(), symbol(limits), end.concat())
            }
            (Operator::Try(_), [value]) => format!("{value}?"),
            (Operator::Call(_), [callee, arguments @ ..]) => {
                format!("{callee}({})", arguments.join(", "))
            }
            (Operator::Method(method), [receiver, arguments @ ..]) => {
                let (name, types) = (&method.name, self.tokens(&method.turbofish));
                format!("{receiver}.{name}{types}({})", arguments.join(", "))
            }
            (Operator::Macro(known), _) => self.tokens(&known.original),
            (Operator::Tuple(_), [only]) => format!("({only},)"),
            (Operator::Tuple(_), parts) => format!("({})", parts.join(", ")),
            (Operator::Array(_), parts) => format!("[{}]", parts.join(", ")),
            (Operator::Repeat(_, length), [value]) => format!("[{value}{}]", self.tokens(length)),
            (Operator::Struct(literal), _) => format!("{} {{ {GAP} }}", self.tokens(&literal.path)),
            (Operator::Suspend(point, _), [value]) => match self.tables.points[*point].is_child {
                true => format!("yield_from!({value})"),
                false => format!("yield_!({value})"),
            },
            _ => GAP.to_owned(),
        }
    }
}

/// Whether a `!` before it would apply to all of it.
fn binds_tightly(expr: &Expr) -> bool {
    use Operator::{Assign, Binary, Cast, Lazy, Range};
    let is_infix = matches!(
        expr.operator(),
        Some(Assign(_) | Binary(_) | Cast(..) | Lazy { .. } | Range { .. })
    );
    !is_infix && !matches!(expr, Expr::Closure(_))
}

/// Whether it needs no parentheses beside any operator.
fn stands_alone(expr: &Expr) -> bool {
    use Operator::{Borrow, Deref, Unary};
    binds_tightly(expr) && !matches!(expr.operator(), Some(Borrow(..) | Deref(_) | Unary(_)))
}

fn cut(text: String) -> String {
    cut_at(text, MAX_CODE)
}

fn cut_at(text: String, length: usize) -> String {
    match text.char_indices().nth(length) {
        Some((end, _)) => format!("{}{GAP}", text[..end].trim_end_matches(GAP)),
        None => text,
    }
}
