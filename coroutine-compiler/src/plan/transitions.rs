//! Finds the states that a step from each state can end in.
//!
//! A step goes on through join points and loop heads until it suspends or returns. So the successors of a piece
//! are the states that it exits to, and the successors of the other pieces that it jumps to.

use std::ops::Range;

use super::{Context, Variant};
use crate::ids::{CutId, IdVec};
use crate::prelude::*;

/// A set of states, one bit each.
#[derive(Clone, PartialEq)]
struct Set(Vec<u64>);

impl Set {
    fn insert(&mut self, index: usize) {
        self.0[index / 64] |= 1 << (index % 64);
    }

    fn extend(&mut self, other: &Self) {
        self.0
            .iter_mut()
            .zip(&other.0)
            .for_each(|(ours, theirs)| *ours |= theirs);
    }

    /// Each run of members.
    fn runs(&self) -> Vec<Range<usize>> {
        let (mut bounds, mut carry) = (Vec::new(), 0);
        for (index, word) in self.0.iter().chain([&0]).enumerate() {
            let mut changes = word ^ (word << 1 | carry);
            carry = word >> 63;
            while changes != 0 {
                bounds.push(index * 64 + changes.trailing_zeros() as usize);
                changes &= changes - 1;
            }
        }
        bounds.chunks(2).map(|run| run[0]..run[1]).collect()
    }
}

pub(super) fn fill(
    context: &Context<'_, '_>,
    positions: &IdVec<CutId, usize>,
    variants: &mut [Variant],
) {
    let mut count = 0;
    let mut number = |variant: &Variant| {
        count += usize::from(variant.entry.is_state());
        count - 1
    };
    let numbers: Vec<_> = variants.iter().map(&mut number).collect();
    let mut successors = vec![Set(vec![0; count / 64 + 1]); variants.len()];
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for (piece, summary) in context.summaries.iter().enumerate().rev() {
            let mut set = successors[piece].clone();
            for to in summary.exits.iter().map(|&cut| positions[cut]) {
                match variants[to].entry.is_state() {
                    true => set.insert(numbers[to]),
                    false => set.extend(&successors[to]),
                }
            }
            if variants[piece].child().is_some() {
                set.insert(numbers[piece]);
            }
            if summary.may_return {
                set.insert(count);
            }
            changed |= set != successors[piece];
            successors[piece] = set;
        }
    }
    for (variant, set) in variants.iter_mut().zip(successors) {
        variant.successors = set.runs();
    }
}
