//! Questions about expressions and patterns.

use proc_macro2::Span;
use syn::ext::IdentExt;
use syn::punctuated::Punctuated;
use syn::{BinOp, Expr, Ident, Pat, PatIdent, Stmt, Token, UnOp};

use super::{Visitor, walk_expr};

pub fn unparen(expr: &Expr) -> &Expr {
    match expr {
        Expr::Paren(node) => unparen(&node.expr),
        other => other,
    }
}

/// The identifier, if the expression is nothing more.
pub fn as_ident(expr: &Expr) -> Option<&Ident> {
    match unparen(expr) {
        Expr::Path(node) if node.qself.is_none() => node.path.get_ident(),
        _ => None,
    }
}

pub fn ends_in(path: &syn::Path, name: &str) -> bool {
    path.segments.last().is_some_and(|last| last.ident == name)
}

pub fn is_capitalised(ident: &Ident) -> bool {
    ident.unraw().to_string().starts_with(char::is_uppercase)
}

/// Tells apart equal names that a `macro_rules!` keeps apart. Stable Rust shows a span's hygiene
/// only in its `Debug` output; if that changes, the innermost local of the name is taken.
pub fn hygiene_of(span: Span) -> String {
    let text = format!("{span:?}");
    text.split_once(' ')
        .filter(|(mark, _)| mark.starts_with('#'))
        .map_or_else(String::new, |(mark, _)| mark.to_owned())
}

pub fn is_same_variable(a: &Ident, b: &Ident) -> bool {
    a.unraw() == b.unraw() && hygiene_of(a.span()) == hygiene_of(b.span())
}

/// The operand of a field access, an index or a dereference.
pub fn projected(expr: &Expr) -> Option<&Expr> {
    match unparen(expr) {
        Expr::Field(node) => Some(&node.base),
        Expr::Index(node) => Some(&node.expr),
        Expr::Unary(node) if matches!(node.op, UnOp::Deref(_)) => Some(&node.expr),
        _ => None,
    }
}

pub fn is_empty_block(expr: &Expr) -> bool {
    matches!(expr, Expr::Block(node) if node.block.stmts.is_empty())
}

pub fn is_place(expr: &Expr) -> bool {
    matches!(unparen(expr), Expr::Path(_)) || projected(expr).is_some()
}

/// The identifier that a place such as `a.b[c]` starts from.
pub fn root(expr: &Expr) -> Option<&Ident> {
    projected(expr).map_or_else(|| as_ident(expr), root)
}

pub fn is_comparison(op: BinOp) -> bool {
    use BinOp::{Eq, Ge, Gt, Le, Lt, Ne};
    matches!(op, Eq(_) | Ne(_) | Lt(_) | Le(_) | Gt(_) | Ge(_))
}

pub fn is_lazy(op: BinOp) -> bool {
    matches!(op, BinOp::And(_) | BinOp::Or(_))
}

pub fn is_compound_assignment(op: BinOp) -> bool {
    use BinOp::{
        AddAssign, BitAndAssign, BitOrAssign, BitXorAssign, DivAssign, MulAssign, RemAssign,
        ShlAssign, ShrAssign, SubAssign,
    };
    matches!(
        op,
        AddAssign(_)
            | SubAssign(_)
            | MulAssign(_)
            | DivAssign(_)
            | RemAssign(_)
            | BitXorAssign(_)
            | BitAndAssign(_)
            | BitOrAssign(_)
            | ShlAssign(_)
            | ShrAssign(_)
    )
}

/// The links of a let chain, or else the whole condition.
pub fn conjuncts(condition: &mut Expr) -> Vec<&mut Expr> {
    fn has_let(expr: &Expr) -> bool {
        match expr {
            Expr::Binary(node) if matches!(node.op, BinOp::And(_)) => {
                has_let(&node.right) || has_let(&node.left)
            }
            other => matches!(other, Expr::Let(_)),
        }
    }
    if matches!(condition, Expr::Let(_)) || !has_let(condition) {
        return vec![condition];
    }
    let Expr::Binary(node) = condition else {
        return Vec::new();
    };
    let mut links = conjuncts(&mut node.left);
    links.push(&mut node.right);
    links
}

/// The sub-patterns of a pattern, left to right. All cases of an or-pattern bind the same names, so
/// the first stands for them.
pub fn subpatterns(pat: &Pat) -> Vec<&Pat> {
    fn all(elems: &Punctuated<Pat, Token![,]>) -> Vec<&Pat> {
        elems.iter().collect()
    }
    match pat {
        Pat::Guard(node) => vec![&node.pat],
        Pat::Ident(node) => node.subpat.iter().map(|(_, pat)| &**pat).collect(),
        Pat::Or(node) => node.cases.first().into_iter().collect(),
        Pat::Paren(node) => vec![&node.pat],
        Pat::Reference(node) => vec![&node.pat],
        Pat::Slice(node) => all(&node.elems),
        Pat::Struct(node) => node.fields.iter().map(|field| &*field.pat).collect(),
        Pat::Tuple(node) => all(&node.elems),
        Pat::TupleStruct(node) => all(&node.elems),
        Pat::Type(node) => vec![&node.pat],
        _ => Vec::new(),
    }
}

/// Whether an identifier in a pattern binds, rather than names a constant or a unit variant.
pub fn binds(node: &PatIdent, refutable: bool) -> bool {
    let is_bare = node.by_ref.is_none() && node.mutability.is_none() && node.subpat.is_none();
    !(refutable && is_bare && is_capitalised(&node.ident))
}

pub fn bindings(pat: &Pat, refutable: bool) -> Vec<&PatIdent> {
    let own = match pat {
        Pat::Ident(node) if binds(node, refutable) => Some(node),
        _ => None,
    };
    let inner = subpatterns(pat)
        .into_iter()
        .flat_map(|pat| bindings(pat, refutable));
    own.into_iter().chain(inner).collect()
}

/// Whether `test` holds for the expression or for one inside it. Nested items are not searched.
pub fn any(expr: &mut Expr, test: &mut dyn FnMut(&mut Expr) -> bool) -> bool {
    struct Search<'a>(&'a mut dyn FnMut(&mut Expr) -> bool, bool);

    impl Visitor for Search<'_> {
        fn visit_expr(&mut self, expr: &mut Expr) {
            self.1 = self.1 || (self.0)(expr);
            if !self.1 {
                walk_expr(self, expr);
            }
        }

        fn visit_type(&mut self, _: &mut syn::Type) {}
    }

    let mut search = Search(test, false);
    search.visit_expr(expr);
    search.1
}

/// Calls `visit` on the expression and then on each one inside it.
pub fn each(expr: &mut Expr, visit: &mut dyn FnMut(&mut Expr)) {
    any(expr, &mut |expr| {
        visit(expr);
        false
    });
}

/// The expressions that a statement evaluates.
pub fn operands(stmt: &mut Stmt) -> Vec<&mut Expr> {
    match stmt {
        Stmt::Expr(expr, _) => vec![expr],
        Stmt::Local(syn::Local {
            init: Some(init), ..
        }) => {
            let otherwise = init.diverge.as_mut().map(|(_, expr)| &mut **expr);
            std::iter::once(&mut *init.expr).chain(otherwise).collect()
        }
        _ => Vec::new(),
    }
}

/// The outer attributes of an expression. Those before `a + b` belong to `a`.
pub fn attributes(expr: &mut Expr) -> Option<&mut Vec<syn::Attribute>> {
    macro_rules! of {
        ($($variant:ident)*) => {
            match expr {
                Expr::Assign(node) => attributes(&mut node.left),
                Expr::Binary(node) => attributes(&mut node.left),
                Expr::Cast(node) => attributes(&mut node.expr),
                $(Expr::$variant(node) => Some(&mut node.attrs),)*
                _ => None,
            }
        };
    }
    of! {
        Array Async Await Block Break Call Closure Const Continue Field ForLoop Group If Index Let
        Lit Loop Macro Match MethodCall Paren Path Range RawAddr Reference Repeat Return Struct Try
        Tuple Unary Unsafe While
    }
}
