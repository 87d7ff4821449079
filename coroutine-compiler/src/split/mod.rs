//! Stage 4: cuts the body into pieces, the code that runs from the start, from each suspension point,
//! and from each join point or loop head that a suspension point leads to.
//!
//! A piece is what is left of the body from its entry on, with every enclosing block still round it.
//! So its scopes close, and its jumps and drops happen, natively:
//!
//! ```text
//! let a = x(); if c { let b = y(); yield; z(); } w();
//!
//! start:   { let a = x(); if c { let b = y(); SUSPEND } GOTO join }
//! resume:  { /* a */ { /* b */ z(); } GOTO join }
//! join:    { /* a */ w(); }
//! ```
//!
//! Paths are joined only where code follows them, and a loop gets a head only if a resumed piece
//! comes round to it, so that borrows on other paths survive.

mod code;
mod diverges;
#[cfg(test)]
mod tests;

pub use self::code::*;
use crate::collections::sort_by_key;
use crate::ids::{CutId, IdVec};
use crate::lower::{Flow, Lowered, Repeat, START, Scope, Statement};
use crate::prelude::*;
use crate::tree::{Branch, Stmt, Tables};

/// The pieces in source order, which is the order in which their types must be inferred. No code is
/// in two of them.
pub fn split(lowered: &Lowered) -> Vec<Piece<'_>> {
    run(lowered, None)
}

/// Splits again, with pieces only at the cuts in `kept`. What follows any other cut is copied into
/// each piece that gets there.
pub fn split_at<'a>(lowered: &'a Lowered, kept: &IdVec<CutId, bool>) -> Vec<Piece<'a>> {
    run(lowered, Some(kept))
}

fn run<'a>(lowered: &'a Lowered, kept: Option<&IdVec<CutId, bool>>) -> Vec<Piece<'a>> {
    let mut splitter = Splitter {
        tables: &lowered.tables,
        kept,
        latest_with_code: START,
    };
    let (body, mut pieces) = splitter.flow(&lowered.body);
    pieces.push(Piece {
        has_code: true,
        ..Piece::new(Entry::Start, START, body)
    });
    sort_by_key(&mut pieces, |piece| piece.cut);
    pieces
}

struct Splitter<'a, 'b> {
    tables: &'a Tables,
    kept: Option<&'b IdVec<CutId, bool>>,
    latest_with_code: CutId,
}

/// What the piece that enters some code runs of it, and the pieces that begin inside it.
type Split<'a> = (Code<'a>, Vec<Piece<'a>>);

/// What one piece has of the block being split. The first segment belongs to the piece that entered it.
struct Segment<'a> {
    piece: Option<Piece<'a>>,
    block: Block<'a>,
}

#[derive(Clone, Copy, PartialEq)]
struct SegmentId(usize);

/// One block, as it is being split.
struct Segments<'a> {
    scope: &'a Scope,
    segments: Vec<Segment<'a>>,
    /// Those in which the block goes on.
    current: Vec<SegmentId>,
}

impl<'a> Segments<'a> {
    fn add(&mut self, piece: Option<Piece<'a>>) -> SegmentId {
        let block = Block {
            scope: self.scope,
            holds_entry: piece.is_some(),
            lines: Vec::new(),
            tail: None,
        };
        self.segments.push(Segment { piece, block });
        SegmentId(self.segments.len() - 1)
    }

    fn block(&mut self, segment: SegmentId) -> &mut Block<'a> {
        &mut self.segments[segment.0].block
    }

    fn push(&mut self, line: &Line<'a>) {
        for segment in &self.current {
            self.segments[segment.0].block.lines.push(line.clone());
        }
    }
}

impl<'a> Splitter<'a, '_> {
    fn flow(&mut self, flow: &'a Flow) -> Split<'a> {
        let mut pieces = Vec::new();
        let entering = match flow {
            Flow::Plain(expr) => Code::Plain(expr),
            Flow::Suspend { point, cut, value } => {
                pieces.push(Piece::new(
                    Entry::Resume(*point),
                    *cut,
                    Code::Resumed(*point),
                ));
                Code::Suspend {
                    point: *point,
                    cut: *cut,
                    value,
                }
            }
            Flow::Scope(scope) => return self.scope(scope),
            Flow::Labelled(node) => {
                let body = self.branch(&node.body, false, &mut pieces);
                wrap(&mut pieces, |rest| {
                    Code::RestOfLabelled(node.target, Box::new(rest))
                });
                Code::Labelled(node, Box::new(body))
            }
            Flow::If(node) => {
                let then = self.branch(&node.then, true, &mut pieces);
                let otherwise = self.branch(&node.otherwise, true, &mut pieces);
                Code::If(node, Box::new([then, otherwise]))
            }
            Flow::Match(node) => {
                let arms = node
                    .arms
                    .iter()
                    .map(|arm| self.branch(&arm.branch, true, &mut pieces));
                Code::Match(node, arms.collect())
            }
            Flow::Loop(node) => return self.loop_(node),
        };
        (entering, pieces)
    }

    fn branch(
        &mut self,
        branch: &'a Branch<Flow>,
        ends_temporaries: bool,
        all: &mut Vec<Piece<'a>>,
    ) -> Code<'a> {
        let (entering, mut pieces) = self.flow(&branch.body);
        wrap(&mut pieces, |rest| Code::RestOfBranch {
            branch,
            ends_temporaries,
            rest: Box::new(rest),
        });
        all.append(&mut pieces);
        entering
    }

    fn loop_(&mut self, node: &'a Repeat) -> Split<'a> {
        let mut pieces = Vec::new();
        let body = Box::new(self.branch(&node.body, true, &mut pieces));
        let whole = |is_entered| Code::Loop {
            node,
            body: body.clone(),
            is_entered,
        };
        let has_head = self.kept.is_none_or(|kept| kept[node.head]);
        let mut comes_round = false;
        wrap(&mut pieces, |iteration| {
            let repeats = !iteration.diverges(self.tables) || iteration.jumps_to(node.target, true);
            comes_round |= repeats;
            let again = || match has_head {
                true => Code::Goto {
                    cut: node.head,
                    is_entered: false,
                },
                false => whole(false),
            };
            Code::RestOfLoop {
                target: node.target,
                iteration: Some(Box::new(iteration)),
                again: repeats.then(|| Box::new(again())),
            }
        });
        if !(comes_round && has_head) {
            return (whole(true), pieces);
        }
        let again = Some(Box::new(whole(false)));
        let body = Code::RestOfLoop {
            target: node.target,
            iteration: None,
            again,
        };
        let mut head = Piece::new(Entry::Head(node.target), node.head, body);
        self.note_code(&mut head);
        pieces.insert(0, head);
        (
            Code::Goto {
                cut: node.head,
                is_entered: true,
            },
            pieces,
        )
    }

    fn note_code(&mut self, piece: &mut Piece<'a>) {
        piece.has_code = true;
        self.latest_with_code = self.latest_with_code.max(piece.cut);
    }

    fn scope(&mut self, scope: &'a Scope) -> Split<'a> {
        let mut segments = Segments {
            scope,
            segments: Vec::new(),
            current: Vec::new(),
        };
        segments.current = vec![segments.add(None)];
        for (index, statement) in scope.statements.iter().enumerate() {
            for segment in &segments.current {
                segments.segments[segment.0]
                    .piece
                    .iter_mut()
                    .for_each(|piece| self.note_code(piece));
            }
            let is_last = index + 1 == scope.statements.len();
            let (flowing, after) = match statement {
                Statement::Plain(Stmt::Expr(tail, None)) if is_last => {
                    for segment in segments.current.clone() {
                        segments.block(segment).tail = Some(Code::Plain(tail));
                    }
                    continue;
                }
                Statement::Plain(stmt) => {
                    segments.push(&Line::Plain(stmt));
                    continue;
                }
                Statement::Let { node, after } => (self.let_(node, is_last, &mut segments), after),
                Statement::Flow {
                    flow,
                    semicolon,
                    after,
                } => (
                    self.statement(flow, *semicolon, is_last, &mut segments),
                    after,
                ),
            };
            if !is_last {
                self.join(flowing, *after, &mut segments);
            }
        }
        let (mut entering, mut pieces) = (Code::Nothing, Vec::new());
        for Segment { piece, block } in segments.segments {
            let body = Code::Block(Box::new(block));
            match piece {
                None => entering = body,
                Some(piece) => pieces.push(Piece { body, ..piece }),
            }
        }
        (entering, pieces)
    }

    fn join(&mut self, flowing: Vec<SegmentId>, cut: CutId, segments: &mut Segments<'a>) {
        // Later code may rely on types that earlier code infers, so it must not be written first.
        let is_latest = |segment: SegmentId| {
            segments.segments[segment.0]
                .piece
                .as_ref()
                .is_none_or(|piece| piece.cut >= self.latest_with_code)
        };
        let is_joined = match (self.kept, &flowing[..]) {
            (Some(kept), _) => kept[cut],
            (None, &[only]) => segments.current != [only] && !is_latest(only),
            (None, _) => true,
        };
        segments.current = flowing;
        if is_joined {
            segments.push(&Line::of(Code::Goto {
                cut,
                is_entered: true,
            }));
            segments.current =
                vec![segments.add(Some(Piece::new(Entry::Join, cut, Code::Nothing)))];
        } else if self.kept.is_some() {
            segments.push(&Line::Passes(cut));
        }
    }

    /// Gives each piece that begins in `flow` a segment. Returns each segment with its part of `flow`, and
    /// whether it gets past that. If none does, the last one takes the dead code, which still has to
    /// be type checked. If a `let` `binds` the value, all do, since any may be what gives it a type.
    fn parts(
        &mut self,
        flow: &'a Flow,
        binds: bool,
        is_last: bool,
        segments: &mut Segments<'a>,
    ) -> Vec<(SegmentId, Code<'a>, bool)> {
        let (entering, pieces) = self.flow(flow);
        let gets_past = !entering.diverges(self.tables);
        let mut parts: Vec<_> = segments
            .current
            .iter()
            .map(|&segment| (segment, entering.clone(), gets_past))
            .collect();
        for mut piece in pieces {
            let rest = std::mem::replace(&mut piece.body, Code::Nothing);
            let gets_past = !rest.diverges(self.tables);
            parts.push((segments.add(Some(piece)), rest, gets_past));
        }
        if !is_last && !parts.iter().any(|(.., gets_past)| *gets_past) {
            let first = if binds { 0 } else { parts.len() - 1 };
            parts[first..]
                .iter_mut()
                .for_each(|(.., gets_past)| *gets_past = true);
        }
        parts
    }

    /// Returns the segments that get past the statement.
    fn let_(
        &mut self,
        node: &'a crate::tree::Let<Flow>,
        is_last: bool,
        segments: &mut Segments<'a>,
    ) -> Vec<SegmentId> {
        let (Some(value), head) = (&node.value, &node.head) else {
            return segments.current.clone();
        };
        if let Some(otherwise) = &node.otherwise {
            let (otherwise, pieces) = self.flow(otherwise);
            for mut piece in pieces {
                let rest = std::mem::replace(&mut piece.body, Code::Nothing);
                let segment = segments.add(Some(piece));
                segments
                    .block(segment)
                    .lines
                    .push(Line::of(Code::Never(Box::new(rest))));
            }
            segments.push(&Line::Let {
                head,
                value: self.flow(value).0,
                otherwise: Some(otherwise),
            });
            return segments.current.clone();
        }
        let mut flowing = Vec::new();
        for (segment, value, gets_past) in self.parts(value, true, is_last, segments) {
            flowing.extend(gets_past.then_some(segment));
            segments.block(segment).lines.push(match gets_past {
                true => Line::Let {
                    head,
                    value,
                    otherwise: None,
                },
                false => Line::of(value),
            });
        }
        flowing
    }

    /// Returns the segments that get past the statement.
    fn statement(
        &mut self,
        flow: &'a Flow,
        semicolon: Option<syn::Token![;]>,
        is_last: bool,
        segments: &mut Segments<'a>,
    ) -> Vec<SegmentId> {
        let mut flowing = Vec::new();
        for (segment, code, gets_past) in self.parts(flow, false, is_last, segments) {
            flowing.extend(gets_past.then_some(segment));
            let block = segments.block(segment);
            match code {
                Code::Resumed(point) if !self.tables.points[point].has_value() => {}
                _ if is_last && semicolon.is_none() && (gets_past || code.must_stay_a_tail()) => {
                    block.tail = Some(code);
                }
                _ if is_last => block.lines.push(Line::of(code)),
                _ => block.lines.push(Line::Code {
                    code,
                    is_unit: semicolon.is_none(),
                }),
            }
        }
        flowing
    }
}

fn wrap<'a>(pieces: &mut [Piece<'a>], mut wrapper: impl FnMut(Code<'a>) -> Code<'a>) {
    for piece in pieces {
        piece.body = wrapper(std::mem::replace(&mut piece.body, Code::Nothing));
    }
}
