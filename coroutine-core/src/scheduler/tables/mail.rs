//! Messages on their way to runs.

use alloc::boxed::Box;
use alloc::collections::BTreeMap;
use core::any::Any;

/// Messages that have not been delivered, by slot and then in the order sent.
#[derive(Default)]
pub(crate) struct Mail {
    messages: BTreeMap<(u32, u64), Box<dyn Any>>,
    sent: u64,
}

impl Mail {
    pub(crate) fn push(&mut self, index: u32, message: Box<dyn Any>) {
        self.sent += 1;
        self.messages.insert((index, self.sent), message);
    }

    /// Whether the last message that waits for a slot is a `T`.
    #[cfg(feature = "tween")]
    pub(crate) fn ends_with<T: Any>(&self, index: u32) -> bool {
        let mut waiting = self.messages.range((index, 0)..(index + 1, 0));
        waiting.next_back().is_some_and(|(_, last)| last.is::<T>())
    }

    #[inline]
    pub(crate) fn pop(&mut self, index: u32) -> Option<Box<dyn Any>> {
        if self.messages.is_empty() {
            return None;
        }
        let (&oldest, _) = self.messages.range((index, 0)..(index + 1, 0)).next()?;
        self.messages.remove(&oldest)
    }
}
