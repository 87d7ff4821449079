//! Rewrites the body so that only statements suspend, keeping Rust's order of evaluation.
//!
//! Afterwards a statement that suspends is one of these, and so is the tail of a block:
//!
//! ```text
//! FLOW;        let pattern = FLOW;        let pattern = plain else FLOW;
//!
//! FLOW = yield(plain) | { .. } | if plain { .. } else FLOW | match plain { .. } | loop { .. }
//! ```
//!
//! where nothing in `plain` suspends. Code that does not suspend is left alone.

mod change;
mod control;
mod operands;

use std::collections::HashSet;

use proc_macro2::{Span, TokenStream};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Block, Expr, Ident, Pat, Stmt, Type};

use crate::input::Signature;
use crate::prepare::Body;
use crate::site::{Mode, Point, Site, Sites};
use crate::syntax::{self, Errors, Names, Visitor};

/// The method that the head of a `for` loop goes through when the machine can be saved.
pub const SAVABLE: &str = "__savable";

pub fn spill(
    body: &mut Body,
    signature: &Signature,
    uses_serde: bool,
    names: &Names,
) -> syn::Result<()> {
    let mut declared = Declared::default();
    for parameter in &signature.parameters {
        declared.add(
            &parameter.ident,
            parameter.mutable,
            is_unique_reference(&parameter.ty),
        );
    }
    let context = signature
        .context
        .as_ref()
        .map(|context| context.ident.clone());
    context
        .iter()
        .for_each(|ident| declared.add(ident, false, true));
    declared.visit_expr(&mut body.expr);

    let (sites, points) = (&mut body.sites, &body.points[..]);
    let mut spiller = Spiller {
        sites,
        points,
        names,
        declared,
        context,
        uses_serde,
        temporaries: 0,
        errors: Errors::default(),
    };
    spiller.flow(&mut body.expr);
    spiller.errors.finish()
}

struct Spiller<'a> {
    sites: &'a mut Sites,
    points: &'a [Point],
    names: &'a Names,
    declared: Declared,
    context: Option<Ident>,
    uses_serde: bool,
    /// Counts from the start of the outermost statement, so that an edit elsewhere renames none.
    temporaries: usize,
    errors: Errors,
}

/// What holds for every binding of a name, since names are not resolved yet.
#[derive(Default)]
struct Declared {
    all: HashSet<String>,
    mutable: HashSet<String>,
    not_unique_references: HashSet<String>,
    /// The rules of the macros that the body defines, which can name its locals.
    macros: TokenStream,
}

impl Declared {
    fn add(&mut self, ident: &Ident, mutable: bool, is_unique_reference: bool) {
        let name = ident.unraw().to_string();
        self.mutable.extend(mutable.then(|| name.clone()));
        self.not_unique_references
            .extend((!is_unique_reference).then(|| name.clone()));
        self.all.insert(name);
    }

    fn is_unique_reference(&self, ident: &Ident) -> bool {
        let name = ident.unraw().to_string();
        self.all.contains(&name) && !self.not_unique_references.contains(&name)
    }
}

impl Visitor for Declared {
    fn visit_local(&mut self, local: &mut syn::Local) {
        let is_borrow = |init: &syn::LocalInit| matches!(&*init.expr, Expr::Reference(node) if node.mutability.is_some());
        let (pat, is_unique) = match &local.pat {
            Pat::Type(typed) => (&*typed.pat, is_unique_reference(&typed.ty)),
            pat => (pat, local.init.as_ref().is_some_and(is_borrow)),
        };
        match pat {
            Pat::Ident(name) if is_unique => {
                self.add(&name.ident, name.mutability.is_some(), true);
                local
                    .init
                    .iter_mut()
                    .for_each(|init| self.visit_local_init(init));
            }
            _ => syntax::walk_local(self, local),
        }
    }

    fn visit_pat_ident(&mut self, name: &mut syn::PatIdent) {
        self.add(&name.ident, name.mutability.is_some(), false);
        syntax::walk_pat_ident(self, name);
    }

    fn visit_item(&mut self, item: &mut syn::Item) {
        if let syn::Item::Macro(definition) = item {
            self.macros.extend(definition.mac.tokens.clone());
        }
    }
}

fn is_unique_reference(ty: &Type) -> bool {
    matches!(ty, Type::Reference(reference) if reference.mutability.is_some())
}

impl Spiller<'_> {
    /// Normalises an expression that suspends. Its operands go into a block round it.
    fn flow(&mut self, expr: &mut Expr) {
        let mut prefix = Vec::new();
        self.flatten(expr, &mut prefix);
        if !prefix.is_empty() {
            *expr = syntax::sequence(prefix, syntax::take(expr));
        }
    }

    /// Leaves either a plain expression or a `FLOW`, and adds what must run first to `prefix`.
    fn flatten(&mut self, expr: &mut Expr, prefix: &mut Vec<Stmt>) {
        self.desugar(expr);
        self.operands(expr, prefix);
        self.branches(expr);
    }

    /// Leaves a plain expression.
    fn operand(&mut self, expr: &mut Expr, mode: Mode, prefix: &mut Vec<Stmt>) {
        self.flatten(expr, prefix);
        if matches!(self.sites.of(expr), Some(Site::Suspend(point)) if !self.points[*point].is_child)
        {
            prefix.push(syntax::statement(std::mem::replace(
                expr,
                syntax::unit(Span::call_site()),
            )));
        } else if self.sites.suspends(expr) {
            self.bind(expr, mode, prefix);
        }
    }

    /// Evaluates the expression into a new local, and leaves a use of that.
    fn bind(&mut self, expr: &mut Expr, mode: Mode, prefix: &mut Vec<Stmt>) {
        let name = self.temporary(expr);
        prefix.push(syntax::let_(
            syntax::binding(&name, false),
            syntax::take(expr),
        ));
        *expr = syntax::path(&name);
        if mode != Mode::Value {
            // The braces make it a temporary again, which drops when the original would have.
            *expr = syntax::sequence(Vec::new(), syntax::take(expr));
        }
    }

    fn temporary(&mut self, value: &Expr) -> Ident {
        self.temporaries += 1;
        syntax::located(
            &self.names.free(&format!("temp{}", self.temporaries)),
            self.span_of(value),
        )
    }

    /// The first token, without printing the whole expression to find it.
    fn span_of(&self, expr: &Expr) -> Span {
        match (self.sites.of(expr), expr) {
            (Some(Site::Suspend(point)), _) => self.points[*point].span,
            (Some(Site::Macro(known)), _) => known.original.path.span(),
            (Some(_), _) => crate::site::open_ref(expr)
                .map_or_else(Span::call_site, |(_, inner)| self.span_of(inner)),
            (_, Expr::MethodCall(node)) => node.method.span(),
            (_, Expr::Block(node)) => node.block.brace_token.span.open(),
            (_, Expr::If(node)) => node.if_token.span,
            (_, Expr::Match(node)) => node.match_token.span,
            _ => expr.span(),
        }
    }

    fn block(&mut self, block: &mut Block) {
        let mut stmts = std::mem::take(&mut block.stmts);
        let suspends: Vec<_> = stmts
            .iter_mut()
            .map(|stmt| self.sites.statement_suspends(stmt))
            .collect();
        let last = suspends.iter().rposition(|&suspends| suspends).unwrap_or(0);
        for (index, mut stmt) in stmts.into_iter().enumerate() {
            let temporaries = self.temporaries;
            match &mut stmt {
                // A block round the statement would end its temporaries sooner than Rust does.
                Stmt::Expr(expr, _) if suspends[index] => self.flatten(expr, &mut block.stmts),
                Stmt::Local(local) if suspends[index] => self.local(local, &mut block.stmts),
                Stmt::Local(local) if index < last => {
                    self.name_extended_temporary(local, &mut block.stmts)
                }
                _ => {}
            }
            self.temporaries = temporaries;
            block.stmts.push(stmt);
        }
    }

    fn local(&mut self, local: &mut syn::Local, before: &mut Vec<Stmt>) {
        let Some(init) = &mut local.init else { return };
        if self.sites.suspends(&mut init.expr) {
            // A block round a place would turn it into a value.
            if syntax::root(&init.expr).is_some() {
                self.operand(&mut init.expr, Mode::Place, before);
            } else {
                // An attribute, such as an `allow`, must go on covering the whole initialiser.
                if local.attrs.is_empty() {
                    self.flatten(&mut init.expr, before);
                } else {
                    self.flow(&mut init.expr);
                }
                if init.diverge.is_some() {
                    self.bind(&mut init.expr, Mode::Place, before);
                    *init.expr = syntax::paren(syntax::take(&mut init.expr));
                }
            }
        }
        if let Some((_, otherwise)) = &mut init.diverge {
            self.branch(otherwise);
        }
    }

    /// In `let x = &make();` and `let ref x = make();` the temporary lives to the end of the block,
    /// so it needs a name to be saved.
    fn name_extended_temporary(&mut self, local: &mut syn::Local, before: &mut Vec<Stmt>) {
        let Some(init) = local.init.as_mut().filter(|init| init.diverge.is_none()) else {
            return;
        };
        let (mut is_borrowed, mut is_mutable) = (false, false);
        for name in syntax::bindings(&local.pat, false) {
            is_borrowed |= name.by_ref.is_some();
            is_mutable |= name.by_ref.is_some() && name.mutability.is_some();
        }
        let (value, is_mutable) = match &mut *init.expr {
            Expr::Reference(borrow) => (&mut *borrow.expr, borrow.mutability.is_some()),
            value if is_borrowed => (value, is_mutable),
            _ => return,
        };
        if self.is_made_at_run_time(value) {
            let name = self.named_after(&local.pat, "referent", self.span_of(value));
            let value = std::mem::replace(value, syntax::path(&name));
            before.push(syntax::let_(syntax::binding(&name, is_mutable), value));
        }
    }

    /// Whether the expression makes a temporary that cannot be promoted to a constant.
    fn is_made_at_run_time(&self, value: &mut Expr) -> bool {
        let is_call = |expr: &Expr| match expr {
            Expr::Call(call) => {
                !matches!(&*call.func, Expr::Path(function) if function.path.segments.last().is_some_and(|last| syntax::is_capitalised(&last.ident)))
            }
            other => {
                matches!(other, Expr::MethodCall(_))
                    || matches!(self.sites.of(other), Some(Site::Macro(known)) if !known.is("format_args"))
            }
        };
        let is_local = |expr: &Expr| {
            syntax::as_ident(expr)
                .is_some_and(|name| self.declared.all.contains(&name.unraw().to_string()))
        };
        match value {
            Expr::Call(_) | Expr::Struct(_) | Expr::Try(_) | Expr::Tuple(_) => {
                syntax::any(value, &mut |part| is_call(part) || is_local(part))
            }
            other => is_call(other),
        }
    }

    /// `x_iter` for the pattern `x`: a name that tells the reader of `Debug` output what it is.
    fn named_after(&self, pat: &Pat, role: &str, at: Span) -> Ident {
        let first = syntax::bindings(pat, false)
            .first()
            .map(|name| name.ident.unraw());
        syntax::located(
            &self
                .names
                .free(&first.map_or_else(|| role.to_owned(), |name| format!("{name}_{role}"))),
            at,
        )
    }
}
