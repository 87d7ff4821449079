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

#[derive(Default)]
pub(crate) struct TweenTable {
    /// For each tween, its serial number while it has nothing to look up. Every step reads this.
    pub(crate) up_to_date: Vec<u32>,
    pub(crate) index: Option<Box<dyn AnyTweenIndex>>,
    /// Whether the runs have been replaced, and their tweens have yet to be called.
    pub(crate) are_unknown: bool,
    /// The run whose step in progress comes to an end that its waiters must not take for `Done`.
    pub(crate) cut_short: Option<Handle>,
}

impl TweenTable {
    pub(crate) fn forget(&mut self) {
        self.up_to_date.clear();
        self.index.iter_mut().for_each(|index| index.clear());
        self.are_unknown = true;
    }
}

/// The message that makes the tweens of a run carry out the commands that wait in the index.
pub(crate) struct RunCommands;
