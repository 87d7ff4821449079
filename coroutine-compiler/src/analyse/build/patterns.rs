//! Declares the bindings of a pattern, and records what matching does to the matched local.
//!
//! Nothing moves until a pattern has matched. Then the local counts as moved if the pattern surely takes all of it,
//! and as *maybe moved* if that depends on the types.

use proc_macro2::TokenStream;
use syn::Pat;
use syn::spanned::Spanned;

use super::Builder;
use super::hints::Typing;
use crate::analyse::{Access, Declared, Hint, MoveKind, Place};
use crate::ids::LocalId;
use crate::prelude::*;
use crate::syntax::{self, bare_pattern, is_standard_variant, takes_everything};
use crate::tree::{Expr, Operator, Pattern};

impl<'a> Builder<'a> {
    /// Adds what a pattern is matched against. Nothing is moved until an arm is chosen.
    pub(super) fn scrutinee(&mut self, expr: &'a Expr) -> Option<Place> {
        let place = self.place(expr, &Access::Method)?;
        self.access(&place, Access::Inspect);
        Some(place)
    }

    pub(super) fn pattern_matched(&mut self, place: Option<&Place>, pat: &Pat, refutable: bool) {
        place.inspect(|place| self.take_apart(place, pat, refutable, false));
    }

    pub(super) fn take_apart(
        &mut self,
        place: &Place,
        pat: &Pat,
        refutable: bool,
        is_separate: bool,
    ) {
        let pat = bare_pattern(pat);
        if is_standard_variant(pat) {
            self.capture(place);
        }
        let moving = syntax::bindings(pat, refutable)
            .into_iter()
            .filter(|name| name.by_ref.is_none());
        let bindings: Vec<_> = moving.map(|name| name.ident.clone()).collect();
        // In a closure this would read as a capture by value.
        let is_whole = place.path.is_empty() && self.closures.is_empty();
        let is_emptied = |is_standard| {
            is_whole
                && !matches!(pat, Pat::Lit(_) | Pat::Range(_))
                && takes_everything(pat, refutable, is_standard)
        };
        let is_temporary = self.lowered.tables.locals[place.local].is_temporary();
        if matches!(pat, Pat::Ident(_)) && !bindings.is_empty() {
            self.maybe_move(place, MoveKind::Value);
        } else if is_emptied(|_| false)
            || (is_emptied(is_standard_variant) && self.is_standard(place.local))
        {
            self.access(place, Access::Move);
        } else {
            let may_empty = is_emptied(is_standard_variant) || (is_whole && is_temporary);
            if may_empty || !bindings.is_empty() {
                let pat = Box::new(pat.clone());
                self.maybe_move(
                    place,
                    MoveKind::Pattern {
                        pat,
                        bindings,
                        may_empty,
                        is_separate,
                    },
                );
            }
        }
    }

    /// If `Some(x)` does not match, the local is `None`, and there is nothing in it to keep.
    pub(super) fn pattern_failed(&mut self, place: Option<&Place>, pat: &Pat) {
        let is_any_some = match bare_pattern(pat) {
            Pat::TupleStruct(variant) => {
                variant.path.is_ident("Some") && variant.elems.iter().all(cannot_fail)
            }
            _ => false,
        };
        match place.filter(|place| is_any_some && place.path.is_empty() && self.closures.is_empty())
        {
            Some(place) if self.is_standard(place.local) => self.access(place, Access::Move),
            Some(place) => self.maybe_move(place, MoveKind::Unmatched),
            None => {}
        }
    }

    /// Whether there is no need to ask if the local is an `Option` or a `Result`.
    fn is_standard(&self, local: LocalId) -> bool {
        let is_stated = |ty: &syn::Type| matches!(ty, syn::Type::Path(named) if ["Option", "Result"].iter().any(|name| syntax::ends_in(&named.path, name)));
        let facts = &self.graph.locals[local];
        facts.hint.has_closure()
            || facts.hint.has_no_destructor()
            || facts.ty.as_ref().is_some_and(is_stated)
    }

    pub(super) fn bind(&mut self, pattern: &'a Pattern, typing: Typing, is_initialised: bool) {
        let locals = &mut pattern.bindings.iter();
        self.bind_part(
            &pattern.syntax,
            pattern.is_refutable,
            locals,
            typing,
            is_initialised,
        );
    }

    fn bind_part(
        &mut self,
        pat: &'a Pat,
        refutable: bool,
        locals: &mut std::slice::Iter<'_, LocalId>,
        typing: Typing,
        is_initialised: bool,
    ) {
        let mut parts = typing.parts(pat).into_iter();
        match pat {
            Pat::Ident(name) if syntax::binds(name, refutable) => {
                let Some(&local) = locals.next() else { return };
                match name.by_ref {
                    Some(_) => self.declare(local, Hint::Reference, None, is_initialised),
                    None => self.declare(local, typing.hint, typing.ty, is_initialised),
                }
                self.items.extend(typing.item.map(|item| (local, *item)));
                self.graph.locals[local].owns = typing.owns;
            }
            Pat::Ident(name) if name.ident != "None" => {
                self.add_declaration(Declared::Constant(&name.ident))
            }
            Pat::Macro(_) | Pat::Verbatim(_) => self.add_declaration(Declared::Unknown(pat.span())),
            _ => {}
        }
        for inner in syntax::subpatterns(pat) {
            self.bind_part(
                inner,
                refutable,
                locals,
                parts.next().unwrap_or_default(),
                is_initialised,
            );
        }
    }
}

/// Whether the arms name two variants of one enum, so that matching must look at all of a value.
pub(super) fn tell_variants_apart(mut arms: &mut dyn std::iter::Iterator<Item = &Pat>) -> bool {
    let mut first = None;
    Iterator::any(&mut arms, |pat| {
        let path = match bare_pattern(pat) {
            Pat::Path(variant) => &variant.path,
            Pat::Struct(variant) => &variant.path,
            Pat::TupleStruct(variant) => &variant.path,
            _ => return false,
        };
        let mut names = path.segments.iter().rev().map(|segment| &segment.ident);
        let (variant, of) = (names.next(), names.next());
        let (first_variant, first_of) = *first.get_or_insert((variant, of));
        of.is_some() && of == first_of && variant != first_variant
    })
}

fn cannot_fail(pat: &Pat) -> bool {
    match pat {
        Pat::Ident(name) => syntax::binds(name, true) && name.subpat.is_none(),
        Pat::Paren(_) | Pat::Reference(_) | Pat::Tuple(_) => {
            syntax::subpatterns(pat).into_iter().all(cannot_fail)
        }
        other => matches!(other, Pat::Wild(_) | Pat::Rest(_)),
    }
}

/// The left side of a destructuring assignment as a pattern, which binds `part1`, `part2` and so on
/// in place of its [assignees](Expr::assignees).
pub fn assignee_pattern(left: &Expr) -> Pat {
    fn write(expr: &Expr, count: &mut usize) -> TokenStream {
        if expr.is_place() {
            *count += 1;
            let name = quote::format_ident!("part{count}", span = proc_macro2::Span::mixed_site());
            return code!(#name);
        }
        let mut all = |parts: &[Expr]| {
            parts
                .iter()
                .map(|part| write(part, count))
                .collect::<Vec<_>>()
        };
        match expr.bare().parts() {
            Some((Operator::Array(_), parts)) => {
                let parts = all(parts);
                code!([#(#parts),*])
            }
            Some((Operator::Tuple(_), parts)) => {
                let parts = all(parts);
                code!((#(#parts,)*))
            }
            Some((Operator::Call(_), [constructor, parts @ ..])) => {
                let (constructor, parts) = (constructor.as_path(), all(parts));
                code!(#constructor(#(#parts),*))
            }
            Some((Operator::Struct(literal), parts)) => {
                let (path, dots, parts) = (&literal.path, &literal.dots, all(parts));
                let members = literal.fields.iter().map(|(_, member, _)| member);
                code!(#path { #(#members: #parts,)* #dots })
            }
            Some((Operator::Range { .. }, [])) => code!(..),
            _ => code!(_),
        }
    }
    let pattern = write(left, &mut 0);
    syn::parse::Parser::parse2(Pat::parse_single, pattern.clone()).unwrap_or(Pat::Verbatim(pattern))
}
