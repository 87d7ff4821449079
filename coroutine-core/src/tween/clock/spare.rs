//! What a tween leaves of a frame, for the next one that its coroutine runs in the same step.

use super::timeline::Nanos;
use crate::Frame;

const NANOS: u64 = (1 << 50) - 1;
const UNSCALED: u64 = 1 << 50;
/// The rest of the word counts the tweens that the time has passed through. When that is full the time is
/// dropped, or else a loop of tiny tweens could hang a long frame.
const LINK: u64 = 1 << 51;

/// One word, since the scheduler carries it through every combinator.
#[derive(Clone, Copy, Default)]
pub(super) struct Spare(u64);

impl Spare {
    /// Also returns its length, on the clock that the taker follows.
    pub(super) fn take<W>(is_unscaled: bool, cx: &mut Frame<'_, W>) -> (Self, Nanos) {
        let word = cx.take_spare();
        let frame = |is_unscaled| match is_unscaled {
            true => u128::from(cx.time.real_delta_nanos()),
            false => u128::from(cx.time.delta_nanos()),
        };
        let nanos =
            u128::from(word & NANOS) * frame(is_unscaled) / frame(word & UNSCALED != 0).max(1);
        (Self(word), nanos as Nanos)
    }

    pub(super) fn pass_on<W>(self, nanos: Nanos, is_unscaled: bool, cx: &mut Frame<'_, W>) {
        if let Some(links) = (self.0 & !(LINK - 1)).checked_add(LINK) {
            cx.leave_spare(links | (u64::from(is_unscaled) * UNSCALED) | nanos.min(NANOS));
        }
    }
}
