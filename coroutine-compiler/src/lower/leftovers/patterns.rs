//! Keeps what a pattern ignores of a temporary.

use proc_macro2::Span;
use syn::Pat;

use super::Named;
use crate::ids::LocalId;
use crate::lower::Lowerer;
use crate::lower::temporaries::makes_value;
use crate::syntax::{self, ignores_a_part};
use crate::tree::{Expr, Pattern, Role, Stmt};

impl Lowerer {
    /// Makes the arm of a `for` loop keep what its pattern leaves of the item.
    pub(in crate::lower) fn name_rest_of_item(
        &mut self,
        item: &mut Pattern,
        body: &mut Expr,
        next: &Expr,
    ) {
        if self.is_named || item.bindings.is_empty() || !ignores_a_part(&item.syntax) {
            return;
        }
        let parts = self.name_wildcards(next, item, body);
        let whole = match parts.is_empty() {
            true => self.named_after(
                &item.syntax,
                "item",
                Role::Leftover { is_constant: false },
                true,
                span_of(&item.syntax),
            ),
            // The parts drop after the bindings, and so must be declared before them.
            false => self.named_after(&item.syntax, "item", Role::Temporary, false, next.span()),
        };
        let (pattern, value) = (
            std::mem::replace(item, self.tables.pattern(whole)),
            self.tables.mention(whole),
        );
        let matched = self.matched(value, pattern, body.take());
        *body = self.declaring(parts.into_iter().rev().collect(), Stmt::Expr(matched, None));
    }

    /// Keeps what the patterns leave of a scrutinee that is itself a temporary. If `may_fail`, it may
    /// be left whole.
    pub(super) fn name_ignored(
        &mut self,
        scrutinee: &mut Expr,
        arms: Vec<(&mut Pattern, &mut Expr)>,
        may_fail: bool,
        named: &mut Named,
    ) {
        let (mut parts, mut needs_whole) = (Vec::new(), may_fail);
        for (pattern, body) in arms {
            let own = self.name_wildcards(scrutinee, pattern, body);
            needs_whole |=
                own.is_empty() && !pattern.bindings.is_empty() && ignores_a_part(&pattern.syntax);
            parts.extend(own);
        }
        if needs_whole && !self.is_named && makes_value(scrutinee) && !scrutinee.suspends() {
            let local = self.leftover("scrutinee", false, scrutinee.span());
            named.scrutinee = Some((
                local,
                std::mem::replace(scrutinee, self.tables.mention(local)),
            ));
        }
        named.parts.extend(parts.into_iter().rev());
    }

    /// Binds each `_` of a pattern that has bindings too, if all that it ignores can be bound:
    ///
    /// ```text
    /// (n, _) => body   =>   (n, part) => { ignored = part; body }
    /// ```
    fn name_wildcards(
        &mut self,
        scrutinee: &Expr,
        pattern: &mut Pattern,
        body: &mut Expr,
    ) -> Vec<LocalId> {
        let (mut syntax, mut wildcards) = (pattern.syntax.clone(), Vec::new());
        if self.is_named
            || pattern.bindings.is_empty()
            || !makes_value(scrutinee)
            || !find_wildcards(&mut syntax, &mut wildcards)
        {
            return Vec::new();
        }
        let (mut stmts, mut parts, mut bound) = (Vec::new(), Vec::new(), Vec::new());
        for wildcard in wildcards {
            let at = span_of(wildcard);
            let (part, ignored) = (
                self.generate("part", Role::Temporary, false, at),
                self.leftover("ignored", false, at),
            );
            *wildcard = self.tables.pattern(part).syntax;
            stmts.push(Stmt::of(
                self.tables
                    .mention(ignored)
                    .assigned(self.tables.mention(part)),
            ));
            parts.push(ignored);
            bound.push(part);
        }
        if !parts.is_empty() {
            let (mut bound, mut written) = (
                bound.into_iter().peekable(),
                std::mem::take(&mut pattern.bindings).into_iter(),
            );
            let local = |name: &syn::PatIdent| {
                bound
                    .next_if(|&part| self.tables.locals[part].ident == name.ident)
                    .or_else(|| written.next())
            };
            pattern.bindings = syntax::bindings(&syntax, pattern.is_refutable)
                .into_iter()
                .filter_map(local)
                .collect();
            pattern.syntax = syntax;
            stmts.push(Stmt::Expr(body.take(), None));
            *body = self.tables.block(stmts);
        }
        parts
    }
}

fn span_of(pat: &Pat) -> Span {
    syn::spanned::Spanned::span(pat)
}

/// Collects each `_`. False if something is ignored that cannot be bound: only of the standard types is
/// it known that they have no destructor, which would forbid moving a part out.
fn find_wildcards<'a>(pat: &'a mut Pat, found: &mut Vec<&'a mut Pat>) -> bool {
    let is_standard = match &*pat {
        Pat::TupleStruct(variant) => ["Some", "Ok", "Err"]
            .iter()
            .any(|name| variant.path.is_ident(name)),
        other => matches!(other, Pat::Tuple(_) | Pat::Wild(_)),
    };
    if !is_standard {
        return !ignores_a_part(pat);
    }
    match pat {
        Pat::Tuple(syn::PatTuple { elems, .. })
        | Pat::TupleStruct(syn::PatTupleStruct { elems, .. }) => {
            elems.iter_mut().all(|inner| find_wildcards(inner, found))
        }
        wildcard => {
            found.push(wildcard);
            true
        }
    }
}
