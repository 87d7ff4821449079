//! The scheduler keeps the tweens' index, but does not know its type or theirs. So imports point one
//! way.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::any::Any;

use crate::Handle;

/// The index by which tweens find one another. All of it can be worked out from them again.
pub(crate) trait AnyTweenIndex: Any {
    /// Forgets every tween, since the runs have been replaced.
    fn clear(&mut self);
}

#[derive(Clone, Copy, Default)]
pub(crate) struct TweenFlags {
    /// Whether the run's instruction is itself a tween.
    pub(crate) is_tween: bool,
    /// Whether its tweens have commands to carry out when it is next between steps.
    pub(crate) has_commands: bool,
}

#[derive(Default)]
pub(crate) struct TweenTable {
    /// By slot. It ends after the last that has had a flag set.
    flags: Vec<TweenFlags>,
    /// For each tween, its serial number while it has nothing to look up. Every step reads this.
    pub(crate) up_to_date: Vec<u32>,
    pub(crate) index: Option<Box<dyn AnyTweenIndex>>,
    /// Whether the runs have been replaced, and their tweens have yet to be called.
    pub(crate) are_unknown: bool,
    /// The run whose step in progress comes to an end that its waiters must not take for `Done`.
    pub(crate) cut_short: Option<Handle>,
}

impl TweenTable {
    #[inline]
    pub(crate) fn flags(&self, index: u32) -> TweenFlags {
        self.flags.get(index as usize).copied().unwrap_or_default()
    }

    #[inline]
    pub(crate) fn flags_mut(&mut self, index: u32) -> &mut TweenFlags {
        if self.flags.len() <= index as usize {
            self.flags.resize(index as usize + 1, TweenFlags::default());
        }
        &mut self.flags[index as usize]
    }

    #[inline]
    pub(crate) fn clear_flags(&mut self, index: u32) {
        self.flags.get_mut(index as usize).map(core::mem::take);
    }

    pub(crate) fn forget(&mut self) {
        self.flags.clear();
        self.up_to_date.clear();
        self.index.iter_mut().for_each(|index| index.clear());
        self.are_unknown = true;
    }
}
