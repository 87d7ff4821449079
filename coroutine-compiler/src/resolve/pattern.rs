//! Declares the bindings of a pattern, and records what matching does to the matched local.

use proc_macro2::Span;
use syn::spanned::Spanned;
use syn::{Expr, Ident, Pat};

use super::hint::Source;
use super::{Access, Declared, Hint, Place, Resolver, SuspectKind};
use crate::site::LocalId;
use crate::syntax;

impl Resolver<'_> {
    /// Resolves what a pattern is matched against. Nothing is moved until an arm is chosen.
    pub(super) fn scrutinee(&mut self, expr: &mut Expr) -> Option<Place> {
        let place = self.place(expr, &Access::Method)?;
        self.access(&place, Access::Inspect);
        Some(place)
    }

    pub(super) fn pattern_matched(&mut self, place: Option<&Place>, pat: &Pat, refutable: bool) {
        let Some(place) = place else { return };
        let pat = bare(pat);
        if is_standard_variant(pat) {
            self.capture(place);
        }
        let moving = syntax::bindings(pat, refutable)
            .into_iter()
            .filter(|name| name.by_ref.is_none());
        let bindings: Vec<_> = moving.map(|name| name.ident.clone()).collect();
        if matches!(pat, Pat::Ident(_)) && !bindings.is_empty() {
            self.maybe_move(place, SuspectKind::Value);
        } else if place.path.is_empty()
            && !matches!(pat, Pat::Lit(_) | Pat::Range(_))
            && takes_everything(pat, refutable)
            && self.closures.is_empty()
        {
            self.access(place, Access::Move);
        } else if !bindings.is_empty() {
            let imports = self
                .graph
                .declarations_from(self.top)
                .filter_map(|declaration| match &declaration.what {
                    Declared::Import(import) => Some(import.clone()),
                    _ => None,
                });
            let kind = SuspectKind::Pattern {
                pat: Box::new(pat.clone()),
                bindings,
                imports: imports.collect(),
            };
            self.maybe_move(place, kind);
        }
    }

    /// If `Some(x)` does not match, the local is `None`, and there is nothing in it to keep.
    pub(super) fn pattern_failed(&mut self, place: Option<&Place>, pat: &Pat) {
        let is_any_some = match bare(pat) {
            Pat::TupleStruct(variant) => {
                variant.path.is_ident("Some") && variant.elems.iter().all(cannot_fail)
            }
            _ => false,
        };
        // In a closure this would read as a capture by value.
        if let Some(place) =
            place.filter(|place| is_any_some && place.path.is_empty() && self.closures.is_empty())
        {
            self.access(place, Access::Move);
        }
    }

    pub(super) fn bind(
        &mut self,
        pat: &Pat,
        source: Source,
        refutable: bool,
        initialised: bool,
    ) -> Vec<LocalId> {
        let mut declared = Vec::new();
        let mut parts = source.parts(pat);
        match pat {
            Pat::Ident(name) if syntax::binds(name, refutable) => {
                let (hint, ty) = if name.by_ref.is_some() {
                    (Hint::Reference, None)
                } else {
                    (source.hint, source.ty.clone())
                };
                let mutable = name.mutability.is_some() && name.by_ref.is_none();
                let id = self.declare(&name.ident, mutable, hint, ty, initialised);
                self.remember_items(id, &source);
                (self.graph.locals[id].owns, self.graph.locals[id].consumes) =
                    (source.owns, source.consumes);
                declared.push(id);
            }
            Pat::Ident(name) if name.ident != "None" => {
                self.add_declaration(Declared::Constant(name.ident.clone()))
            }
            Pat::Macro(_) | Pat::Verbatim(_) => self.add_declaration(Declared::Unknown(pat.span())),
            _ => {}
        }
        for inner in syntax::subpatterns(pat) {
            declared.extend(self.bind(
                inner,
                parts.next().unwrap_or_default(),
                refutable,
                initialised,
            ));
        }
        declared
    }
}

fn bare(pat: &Pat) -> &Pat {
    match pat {
        Pat::Guard(node) => bare(&node.pat),
        Pat::Paren(node) => bare(&node.pat),
        Pat::Type(node) => bare(&node.pat),
        other => other,
    }
}

/// Whether a match leaves nothing behind that has a destructor. Only for the standard types is it
/// known that the container has none of its own.
fn takes_everything(pat: &Pat, refutable: bool) -> bool {
    let all = || {
        syntax::subpatterns(pat)
            .into_iter()
            .all(|inner| takes_everything(inner, refutable))
    };
    match pat {
        Pat::Ident(name) if syntax::binds(name, refutable) => name.by_ref.is_none(),
        Pat::Ident(name) => name.ident == "None",
        Pat::Lit(_) | Pat::Range(_) => true,
        Pat::Paren(_) | Pat::Tuple(_) => all(),
        Pat::TupleStruct(_) => is_standard_variant(pat) && all(),
        _ => false,
    }
}

fn is_standard_variant(pat: &Pat) -> bool {
    match pat {
        Pat::Ident(name) => name.ident == "None",
        Pat::TupleStruct(variant) => ["Some", "Ok", "Err"]
            .iter()
            .any(|name| variant.path.is_ident(name)),
        _ => false,
    }
}

/// Whether the arms name two variants of one enum, so that matching must look at all of a value.
pub(super) fn tells_variants_apart(arms: &[syn::Arm]) -> bool {
    let mut first = None;
    arms.iter().any(|arm| {
        let path = match bare(&arm.pat) {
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

/// The sub-expressions on the left of a destructuring assignment.
pub fn assignee_parts(assignee: &mut Expr) -> Vec<&mut Expr> {
    match assignee {
        Expr::Array(node) => node.elems.iter_mut().collect(),
        Expr::Call(node) => node.args.iter_mut().collect(),
        Expr::Paren(node) => vec![&mut node.expr],
        Expr::Struct(node) => node
            .fields
            .iter_mut()
            .map(|field| &mut field.expr)
            .collect(),
        Expr::Tuple(node) => node.elems.iter_mut().collect(),
        _ => Vec::new(),
    }
}

/// Replaces each place on the left of a destructuring assignment by a new name, which makes the
/// left side read as a pattern. Returns the places with their names.
pub fn name_assignees(assignee: &mut Expr) -> Vec<(Expr, Ident)> {
    fn collect(expr: &mut Expr, places: &mut Vec<(Expr, Ident)>) {
        if let Expr::Struct(node) = expr {
            node.fields
                .iter_mut()
                .for_each(|field| field.colon_token = Some(syn::token::Colon::default()));
        }
        if syntax::is_place(expr) || matches!(expr, Expr::Group(_)) {
            let name = Ident::new(&format!("part{}", places.len() + 1), Span::mixed_site());
            places.push((std::mem::replace(expr, syntax::path(&name)), name));
        } else {
            assignee_parts(expr)
                .into_iter()
                .for_each(|part| collect(part, places));
        }
    }
    let mut places = Vec::new();
    collect(assignee, &mut places);
    places
}

pub(super) fn of_assignee(assignee: &Expr) -> Pat {
    let mut assignee = assignee.clone();
    name_assignees(&mut assignee);
    syn::parse::Parser::parse2(Pat::parse_single, code!(#assignee))
        .unwrap_or_else(|_| syntax::wildcard())
}
