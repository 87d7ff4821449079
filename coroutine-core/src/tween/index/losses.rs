//! A move writes only the components of its values that it has not lost.
//!
//! It loses one for good to a newer tween, and for a while to a later step of its own sequence. So a move
//! of x alone leaves the y and z to an older move of the whole vector.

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
    states: Vec<u16>,
    lost: usize,
    taken: usize,
}

impl From<Vec<u16>> for Losses {
    fn from(states: Vec<u16>) -> Self {
        let lost = states.iter().filter(|&&state| state != 0).count();
        let taken = states.iter().filter(|&&state| state >= TAKEN).count();
        Self {
            states,
            lost,
            taken,
        }
    }
}

impl From<Losses> for Vec<u16> {
    fn from(losses: Losses) -> Self {
        losses.states
    }
}

impl Losses {
    pub(crate) const NONE: Self = Self {
        states: Vec::new(),
        lost: 0,
        taken: 0,
    };

    #[inline]
    pub fn is_none(&self) -> bool {
        self.lost == 0
    }

    #[inline]
    pub fn is_all(&self) -> bool {
        self.lost > 0 && self.lost == self.states.len()
    }

    pub fn is_all_taken(&self) -> bool {
        self.taken > 0 && self.taken == self.states.len()
    }

    /// The components among the first `count` that the move must leave alone.
    pub fn among(&self, count: usize) -> impl Iterator<Item = usize> {
        (0..count.min(self.states.len())).filter(|&index| self.states[index] != 0)
    }

    /// The stretches of `all` that no other tween has taken.
    pub fn kept(&self, all: Range<usize>, mut visit: impl FnMut(Range<usize>)) {
        let mut start = all.start;
        if self.taken > 0 {
            for index in all
                .clone()
                .filter(|&index| self.states.get(index) >= Some(&TAKEN))
            {
                (start < index).then(|| visit(start..index));
                start = index + 1;
            }
        }
        (start < all.end).then(|| visit(start..all.end));
    }

    /// Notes a change to some of `count` components.
    pub fn note(&mut self, loss: Loss, some: Range<usize>, count: usize) {
        if self.states.len() != count {
            self.states.resize(count, 0);
            *self = core::mem::take(&mut self.states).into();
        }
        for state in &mut self.states[some] {
            let (taken, covers) = (*state & TAKEN, *state & !TAKEN);
            let new = match loss {
                Loss::Taken => TAKEN | covers,
                Loss::Covered => taken | (covers + 1).min(!TAKEN),
                Loss::Uncovered => taken | covers.saturating_sub(1),
            };
            self.lost = self.lost + usize::from(new != 0) - usize::from(*state != 0);
            self.taken += usize::from(new >= TAKEN && taken == 0);
            *state = new;
        }
    }

    /// Takes back what other tweens have taken, or else what later steps have covered.
    pub fn regain(&mut self, loss: Loss) {
        let kept = if loss == Loss::Taken { !TAKEN } else { TAKEN };
        if self.lost > 0 {
            let mut states = core::mem::take(&mut self.states);
            states.iter_mut().for_each(|state| *state &= kept);
            *self = states.into();
        }
    }
}
