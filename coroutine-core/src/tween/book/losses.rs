//! Which components of its values a move has given up.

use alloc::vec::Vec;
use core::ops::Range;

/// Who has a component in a move's place.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Loss {
    /// Another tween.
    Taken,
    /// A later step of its sequence, for as long as that has begun.
    Covered,
    /// One such step has gone back to before its start.
    Uncovered,
}

const TAKEN: u16 = 1 << 15;

/// For each component, whether it is taken and how many steps cover it. It is empty until one is lost.
#[derive(Clone, Debug, Default)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(from = "Vec<u16>", into = "Vec<u16>")
)]
pub struct Losses {
    marks: Vec<u16>,
    lost: usize,
    taken: usize,
}

impl From<Vec<u16>> for Losses {
    fn from(marks: Vec<u16>) -> Self {
        let lost = marks.iter().filter(|&&mark| mark != 0).count();
        let taken = marks.iter().filter(|&&mark| mark >= TAKEN).count();
        Self { marks, lost, taken }
    }
}

impl From<Losses> for Vec<u16> {
    fn from(losses: Losses) -> Self {
        losses.marks
    }
}

impl Losses {
    pub(crate) const NONE: Self = Self {
        marks: Vec::new(),
        lost: 0,
        taken: 0,
    };

    #[inline]
    pub fn is_none(&self) -> bool {
        self.lost == 0
    }

    #[inline]
    pub fn is_all(&self) -> bool {
        self.lost > 0 && self.lost == self.marks.len()
    }

    pub fn is_all_taken(&self) -> bool {
        self.taken > 0 && self.taken == self.marks.len()
    }

    /// The components among the first `count` that the move must leave alone.
    pub fn among(&self, count: usize) -> impl Iterator<Item = usize> {
        (0..count.min(self.marks.len())).filter(|&index| self.marks[index] != 0)
    }

    /// The stretches of `all` that no other tween has taken.
    pub fn kept(&self, all: Range<usize>, mut visit: impl FnMut(Range<usize>)) {
        let mut start = all.start;
        if self.taken > 0 {
            for index in all
                .clone()
                .filter(|&index| self.marks.get(index) >= Some(&TAKEN))
            {
                (start < index).then(|| visit(start..index));
                start = index + 1;
            }
        }
        (start < all.end).then(|| visit(start..all.end));
    }

    /// Notes a change to some of `count` components.
    pub fn note(&mut self, loss: Loss, some: Range<usize>, count: usize) {
        if self.marks.len() != count {
            self.marks.resize(count, 0);
            *self = core::mem::take(&mut self.marks).into();
        }
        for mark in &mut self.marks[some] {
            let (taken, covers) = (*mark & TAKEN, *mark & !TAKEN);
            let new = match loss {
                Loss::Taken => TAKEN | covers,
                Loss::Covered => taken | (covers + 1).min(!TAKEN),
                Loss::Uncovered => taken | covers.saturating_sub(1),
            };
            self.lost = self.lost + usize::from(new != 0) - usize::from(*mark != 0);
            self.taken += usize::from(new >= TAKEN && taken == 0);
            *mark = new;
        }
    }

    /// Takes back what other tweens have taken, or else what later steps have covered.
    pub fn regain(&mut self, loss: Loss) {
        let kept = if loss == Loss::Taken { !TAKEN } else { TAKEN };
        if self.lost > 0 {
            let mut marks = core::mem::take(&mut self.marks);
            marks.iter_mut().for_each(|mark| *mark &= kept);
            *self = marks.into();
        }
    }
}
