//! What the scheduler keeps for tweens, which can be reached wherever in a run they are. It does not know
//! their types, so imports keep to one way.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::any::Any;

use crate::Handle;

/// What tweens note about one another. All of it can be worked out from them again.
pub(crate) trait Notes: Any {
    /// Forgets every tween, since the runs have been replaced.
    fn clear(&mut self);
}

#[derive(Default)]
pub(crate) struct TweenTable {
    /// For each tween, its serial number while it has nothing to look up. Every step reads this.
    pub(crate) up_to_date: Vec<u32>,
    pub(crate) notes: Option<Box<dyn Notes>>,
    /// Whether the runs have been replaced, and their tweens have yet to be called.
    pub(crate) are_unknown: bool,
    /// The run whose step in progress comes to an end that its waiters must not take for `Done`.
    pub(crate) cut_short: Option<Handle>,
}

impl TweenTable {
    pub(crate) fn forget(&mut self) {
        self.up_to_date.clear();
        self.notes.iter_mut().for_each(|notes| notes.clear());
        self.are_unknown = true;
    }
}

/// The message that makes the tweens of a run look up what they have been told.
pub(crate) struct CheckOrders;
