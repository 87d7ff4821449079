//! A punch or shake is on its value only while the world is drawn.
//!
//! Each saves the value, applies its offset, and afterwards writes back what it saved. Nothing is ever
//! subtracted, so no rounding can be left behind. Components that drawing has changed are not written back.

use alloc::vec::Vec;

use super::index::{OffsetAction, Query};
use crate::{Frame, Handle, Scheduler};

/// Takes the offsets off again, also if drawing panics.
struct Applied<'a, W> {
    cx: Frame<'a, W>,
    runs: Vec<Handle>,
}

impl<W> Applied<'_, W> {
    fn act(&mut self, act: OffsetAction) {
        (self.runs.iter()).for_each(|&run| self.cx.send_query(run, None, Query::Draw(act)));
    }
}

impl<W> Drop for Applied<'_, W> {
    fn drop(&mut self) {
        self.act(OffsetAction::KeepWrites);
        self.act(OffsetAction::Restore);
    }
}

impl<W> Scheduler<W> {
    /// Lays every [punch](crate::Tween::punch) and [shake](crate::Tween::shake) on its value, calls
    /// `draw`, and puts back the very bits that were there. Nothing else ever sees an offset.
    ///
    /// They are applied in the order in which their runs started. A component of a value that `draw`
    /// changes stays as `draw` left it.
    ///
    /// ```
    /// # use std::time::Duration;
    /// # use coroutine_core::prelude::*;
    /// let (mut size, mut scheduler) = (1.0, Scheduler::new());
    /// scheduler.start(&mut size, Tween::field(|size: &mut f32| Some(size), 0.5, 1).punch(1));
    /// scheduler.tick(&mut size, Duration::from_millis(500));
    /// assert_eq!(scheduler.present(&mut size, |size| *size), 1.5);
    /// assert_eq!(size, 1.0);
    /// ```
    pub fn present<R>(&mut self, world: &mut W, draw: impl FnOnce(&mut W) -> R) -> R {
        const UNREACHED: &str = "a punch or shake cannot be shown, since it is stepped by hand or by an \
                                 instruction that does not pass on `relay`";
        let mut cx = self.frame(world);
        cx.tween_index().has_presented = true;
        let tweens = cx.tweens_with_offsets();
        let mut applied = Applied {
            runs: cx.runs_of(&tweens),
            cx,
        };
        // Each notes its bare value before any is applied, so that they can be taken off in any order.
        applied.act(OffsetAction::Save);
        applied.act(OffsetAction::Apply);
        applied.act(OffsetAction::NoteDrawn);
        let index = applied.cx.tween_index();
        let is_unreached = |&id: &_| index.get(id).is_some_and(|entry| !entry.has_answered);
        if tweens.iter().any(is_unreached) {
            index.complain_once(UNREACHED, format_args!("{UNREACHED}"));
        }
        draw(applied.cx.world)
    }

    /// Whether there is a punch or a shake, for a host that would do more work to draw one.
    pub fn has_offsets(&mut self, world: &mut W) -> bool {
        !self.frame(world).tweens_with_offsets().is_empty()
    }
}
