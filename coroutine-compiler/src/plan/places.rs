//! What the key of a state says besides its name: where its yield stands, what it asks, and which borrows it
//! makes again. `private/locals/place.rs` in the runtime reads these, and they are part of the save format.

use syn::Pat;

use super::Variant;
use crate::analyse::{Analysis, Projection};
use crate::collections::{Map, Set};
use crate::ids::{IdVec, PointId};
use crate::parse::Outline;
use crate::prelude::*;
use crate::split::Entry;
use crate::syntax::{self, Digest};
use crate::tree::{Expr, Operator, Reborrow, Tables};

/// Five letters for a hash.
pub fn short(hash: u64) -> String {
    let mixed = (hash ^ hash >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let letter = |at: u64| char::from_digit((mixed >> (59 - 5 * at)) as u32 & 31, 32);
    (0..5).filter_map(letter).collect()
}

#[derive(Clone, Default)]
pub struct Place {
    pub text: String,
    /// Its position among the lines of the body.
    pub line: usize,
    pub question: String,
}

fn chained(first: u64, second: u64) -> u64 {
    (first.rotate_left(23) ^ second).wrapping_mul(0x0100_0000_01b3)
}

/// One for each point. That of a point which only a restart leads to is empty.
pub fn of(outline: &Outline, fingerprint: u64, tables: &Tables) -> IdVec<PointId, Place> {
    let written: Vec<_> = (tables.points.ids())
        .filter(|&id| tables.points[id].restarts.is_none())
        .collect();
    let (mut places, total) = (tables.points.table(Place::default()), written.len());
    if outline.yields.len() != total {
        // The body has a macro of its own under the name of a yield, so only the same body is sure.
        for (index, &point) in written.iter().enumerate() {
            let hash = short(chained(fingerprint, index as u64));
            let text = format!("{}0.{index}.{total}.0.1", hash.repeat(7));
            places[point] = Place {
                text,
                line: 0,
                question: hash,
            };
        }
        return places;
    }
    let lines = &outline.lines;
    let running = || {
        let mut sum = 1;
        move |&line: &u64| {
            sum = chained(sum, line);
            sum
        }
    };
    let before: Vec<_> = lines.iter().map(running()).collect();
    let after: Vec<_> = lines.iter().rev().map(running()).collect();
    let line = |at: usize| lines.get(at).copied().unwrap_or_default();
    let sibling = |index: usize| outline.yields.get(index).map_or(0, |it| lines[it.line]);
    // A yield's text alone, then with the line before it, and with the line after it.
    let clues = |at: usize| {
        [(0, 0), (1, line(at.wrapping_sub(1))), (2, line(at + 1))].map(|it| (lines[at], it))
    };
    let (mut counts, mut ranks) = (Map::<_, usize>::default(), Map::<_, usize>::default());
    for clue in outline.yields.iter().flat_map(|it| clues(it.line)) {
        *counts.get_or_default(clue) += 1;
    }
    // The first and the last position of each text.
    let mut spans = Map::default();
    for (at, &line) in lines.iter().enumerate() {
        spans.get_or_insert(line, (at, at)).1 = at;
    }
    for (index, (yielded, &point)) in outline.yields.iter().zip(&written).enumerate() {
        let at = yielded.line;
        let hashes = [
            lines[at],
            before[at],
            after[lines.len() - 1 - at],
            line(at.wrapping_sub(1)),
            line(at + 1),
            sibling(index.wrapping_sub(1)),
            sibling(index + 1),
        ];
        let [twins, with_previous, with_next] = clues(at).map(|clue| counts[&clue]);
        let is_also_after = |line: usize| spans.get(&hashes[line]).is_some_and(|span| span.1 > at);
        let is_also_before = |line: usize| spans.get(&hashes[line]).is_some_and(|span| span.0 < at);
        let flags = [
            with_previous == 1,
            with_next == 1,
            tables.points[point].is_child,
            is_also_after(3),
            is_also_before(4),
            is_also_after(5),
            is_also_before(6),
        ];
        let flags = flags
            .iter()
            .rfold(0, |bits, &flag| bits << 1 | u8::from(flag));
        let earlier = ranks.get_or_default(lines[at]);
        let rank = std::mem::replace(earlier, *earlier + 1);
        places[point] = Place {
            text: format!(
                "{}{flags}.{index}.{total}.{rank}.{twins}",
                hashes.map(short).concat()
            ),
            line: at,
            question: short(yielded.question),
        };
    }
    places
}

/// The labels of the borrows that a step from the state may make again and that can fail, each with a hash
/// of its code. A save with that hash has made the borrow before. The position of a loop has its own.
pub fn borrows<'a>(state: &'a Variant, tables: &Tables) -> Vec<(&'a str, String)> {
    let hash = |field: &'a super::Field| {
        let local = &tables.locals[field.local()?];
        let reborrow = tables.routes[local.route?].reborrow()?;
        let mut digest = Digest(local.origin.into());
        let is_refutable = add_tests(&reborrow.pattern, &mut digest);
        (reborrow.of_loop.is_none() && (is_refutable || may_panic(reborrow)))
            .then(|| (&*field.label, short(digest.0)))
    };
    state.fields.iter().filter_map(hash).collect()
}

/// Hashes what the pattern tests, and says whether there is any such thing.
fn add_tests(pat: &Pat, digest: &mut Digest) -> bool {
    let (parts, test) = match pat {
        Pat::Ident(name) => (
            name.subpat.iter().map(|(_, inner)| &**inner).collect(),
            None,
        ),
        Pat::Reference(node) => (vec![&*node.pat], None),
        Pat::Rest(_) | Pat::Wild(_) => (Vec::new(), None),
        Pat::Paren(_) | Pat::Tuple(_) | Pat::Type(_) => (syntax::subpatterns(pat), None),
        Pat::Struct(syn::PatStruct { path, .. })
        | Pat::TupleStruct(syn::PatTupleStruct { path, .. }) => {
            (syntax::subpatterns(pat), Some(code!(#path)))
        }
        Pat::Slice(node) => {
            let shape = node.elems.iter().map(|it| matches!(it, Pat::Rest(_)));
            (syntax::subpatterns(pat), Some(code!([#(#shape)*])))
        }
        other => (Vec::new(), Some(code!(#other))),
    };
    let tests = test.is_some();
    digest.code(test.unwrap_or_default());
    (parts.into_iter()).fold(tests, |tests, part| add_tests(part, digest) || tests)
}

fn may_panic(reborrow: &Reborrow) -> bool {
    reborrow.source.any(&mut |expr: &Expr| match expr.parts() {
        Some((Operator::Method(method), operands)) => {
            operands.len() > 1 || method.name.to_string().starts_with("unwrap")
        }
        Some((operator, _)) => matches!(operator, Operator::Index(_) | Operator::Try(_)),
        None => false,
    })
}

/// The fields that may have been moved out of the state's locals, as `label~field.field`.
pub fn holes(state: &Variant, analysis: &Analysis<'_>) -> Vec<String> {
    let open = (analysis.holes.iter()).filter(|hole| hole.open_at.contains(&state.cut));
    let spelled = open.filter_map(|hole| {
        let place = &analysis.graph.moves[hole.moved].place;
        let field = state
            .fields
            .iter()
            .find(|it| it.local() == Some(place.local))?;
        let names = place.path.iter().filter_map(|step| match step {
            Projection::Field(syn::Member::Named(name)) => Some(syntax::spelling(name)),
            Projection::Field(syn::Member::Unnamed(number)) => Some(number.index.to_string()),
            Projection::Deref => None,
        });
        Some(format!(
            "{}~{}",
            field.label,
            Vec::from_iter(names).join(".")
        ))
    });
    Set::from_iter(spelled).into_vec()
}

impl Variant {
    pub fn point(&self) -> Option<PointId> {
        match self.entry {
            Entry::Resume(point) => Some(point),
            _ => None,
        }
    }
}
