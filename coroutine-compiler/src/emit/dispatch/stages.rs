//! Arranges the pieces so that as many jumps as possible go forwards.
//!
//! One `match` in a loop would do, but optimisers do not see through a loop's header. So the arms
//! are divided into *stages* that run one after another, and only a cycle of jumps gets a loop.
//! That loop begins where a resumed step enters it, so its header has nothing left to decide.
//!
//! Pieces are always written in source order, in which their types must be inferred. A
//! [`Part::Swapped`] lets later ones run first.

use std::ops::Range;

use proc_macro2::{Span, TokenStream};
use syn::Lifetime;

use crate::emit::census::Census;
use crate::emit::states::{States, Variant};
use crate::resolve::{Graph, Target};
use crate::split::{Entry, Piece};

pub enum Part {
    /// Only the first of these pieces is ever jumped to.
    Stage(Vec<usize>),
    /// The second list runs before the first.
    Swapped(Vec<Part>, Vec<Part>),
    Loop(Lifetime, Vec<Part>),
}

pub struct Stages {
    /// The states that run before all else, since nothing jumps to them.
    pub first: Vec<usize>,
    pub rest: Vec<Part>,
    /// By piece, whether it is a state in which many steps of one run can start.
    pub repeats: Vec<bool>,
    /// By piece, the position of its stage in the order of running.
    rank: Vec<usize>,
    /// The label and the ranks of each loop, inner ones first.
    loops: Vec<(Lifetime, Range<usize>)>,
    has_blocks: bool,
    resumes_late: bool,
}

impl Stages {
    pub fn new(states: &States, pieces: &[Piece], census: &[Census], graph: &Graph) -> Self {
        let variants = &states.variants;
        let (mut first, mut flow) = (Vec::new(), Flow::default());
        // By piece, its place in `flow.arms`.
        let mut places = Vec::new();
        for (piece, variant) in variants.iter().enumerate() {
            let is_target = !variant.is_state() || variant.child().is_some();
            // A piece with no code of the user's needs no types, so it can come before its loop.
            if !is_target && (flow.arms.is_empty() || !pieces[piece].has_code) {
                first.push(piece);
                places.push(None);
            } else {
                places.push(Some(flow.arms.len()));
                flow.arms.push(Arm {
                    piece,
                    is_target,
                    is_resumed: variant.is_state(),
                    jumps: Vec::new(),
                    sources: Vec::new(),
                });
            }
        }
        for (census, from) in census.iter().zip(&places) {
            for cut in &census.leads_to {
                match (*from, places[states.by_cut[cut]]) {
                    (Some(from), Some(to)) if flow.arms[to].is_target => {
                        flow.arms[from].jumps.push(to);
                        flow.arms[to].sources.push(from);
                    }
                    (None, Some(to)) if flow.arms[to].is_target => flow.arms[to].is_resumed = true,
                    _ => {}
                }
            }
        }
        let repeats = |variant: &Variant| {
            let node = graph.cuts[variant.cut].node;
            let is_round_it =
                |target: &Target| target.head.is_some() && target.nodes.contains(&node);
            variant.child().is_some()
                || matches!(variant.entry, Entry::Resume(_))
                    && graph.targets.iter().any(is_round_it)
        };
        let rest = flow.arrange(0..flow.arms.len());
        let mut stages = Self {
            resumes_late: flow.arms.iter().any(|arm| variants[arm.piece].is_state()),
            first,
            rest: Vec::new(),
            repeats: variants.iter().map(repeats).collect(),
            rank: vec![0; variants.len()],
            loops: Vec::new(),
            has_blocks: variants.iter().any(|variant| !variant.is_state()),
        };
        stages.number(&rest, &mut 1);
        Self { rest, ..stages }
    }

    fn number(&mut self, parts: &[Part], next: &mut usize) {
        for part in parts {
            match part {
                Part::Stage(pieces) => {
                    for &piece in pieces {
                        self.rank[piece] = *next;
                    }
                    *next += 1;
                }
                Part::Swapped(later, earlier) => {
                    self.number(earlier, next);
                    self.number(later, next);
                }
                Part::Loop(label, parts) => {
                    let start = *next;
                    self.number(parts, next);
                    self.loops.push((label.clone(), start..*next));
                }
            }
        }
    }

    pub fn has_blocks(&self) -> bool {
        self.has_blocks
    }

    /// Whether some state is outside the first stage. If none is, `next` needs no `Resume`, and the
    /// optimiser can tell that one of its arms always matches.
    pub fn resumes_late(&self) -> bool {
        self.resumes_late
    }

    pub fn jump(&self, from: usize, to: usize) -> TokenStream {
        let (from, to) = (self.rank[from], self.rank[to]);
        if to > from {
            return code!(break 'stage);
        }
        let (label, _) = self
            .loops
            .iter()
            .find(|(_, ranks)| ranks.contains(&from) && ranks.contains(&to))
            .expect("every jump backwards lies in a loop");
        code!(continue #label)
    }
}

/// A piece outside the first stage. Arms refer to each other by their place in source order.
struct Arm {
    piece: usize,
    is_target: bool,
    /// Whether a step can get here before any other arm.
    is_resumed: bool,
    jumps: Vec<usize>,
    sources: Vec<usize>,
}

#[derive(Default)]
struct Flow {
    arms: Vec<Arm>,
    loops: usize,
}

impl Flow {
    fn arrange(&mut self, range: Range<usize>) -> Vec<Part> {
        let (mut parts, mut start) = (Vec::new(), range.start);
        while start < range.end {
            if let Some(end) = self.end_of_knot(start..range.end) {
                parts.push(self.untie(start..end));
                start = end;
            } else {
                self.append(&mut parts, start);
                start += 1;
            }
        }
        parts
    }

    fn append(&self, parts: &mut Vec<Part>, arm: usize) {
        let arm = &self.arms[arm];
        match parts.last_mut() {
            Some(Part::Stage(pieces)) if !arm.is_target => pieces.push(arm.piece),
            _ => parts.push(Part::Stage(vec![arm.piece])),
        }
    }

    /// The end of the arms that overlapping jumps backwards tie to the first of `range`, if any do.
    fn end_of_knot(&self, range: Range<usize>) -> Option<usize> {
        let (mut arm, mut end) = (range.start, range.start);
        while arm == range.start || arm < end {
            for &source in &self.arms[arm].sources {
                if (arm..range.end).contains(&source) {
                    end = end.max(source + 1);
                }
            }
            arm += 1;
        }
        (end > range.start).then_some(end)
    }

    fn untie(&mut self, knot: Range<usize>) -> Part {
        // If the arms before some place never jump past it, the others can simply run first.
        let mut furthest = knot.start;
        for place in knot.start + 1..knot.end {
            for &target in &self.arms[place - 1].jumps {
                if target < knot.end {
                    furthest = furthest.max(target);
                }
            }
            if furthest < place {
                return self.swap(knot, place);
            }
        }

        self.loops += 1;
        let label = Lifetime::new(&format!("'dispatch{}", self.loops), Span::mixed_site());
        let mut entries = (knot.start + 1..knot.end).filter(|&arm| {
            let arm = &self.arms[arm];
            arm.is_resumed || arm.sources.iter().any(|source| !knot.contains(source))
        });
        let mut parts = Vec::new();
        match (entries.next(), entries.next()) {
            (Some(only), None) if self.arms[only].is_target => parts.push(self.swap(knot, only)),
            _ => knot.for_each(|arm| self.append(&mut parts, arm)),
        }
        Part::Loop(label, parts)
    }

    fn swap(&mut self, knot: Range<usize>, place: usize) -> Part {
        Part::Swapped(
            self.arrange(knot.start..place),
            self.arrange(place..knot.end),
        )
    }
}
