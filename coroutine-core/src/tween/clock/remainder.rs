//! A tween that ends in the middle of a frame leaves the rest of it to the next tween that starts in the
//! same step of its run. So a chain of tweens takes the sum of their lengths, wherever the frames fall.

use super::timeline::Nanos;
use crate::Frame;

/// The low bits count the tweens that the time has passed through. When they are full the time is
/// dropped, or else a loop of tiny tweens could hang a long frame.
const COUNT_BITS: u32 = 13;
const MAX_COUNT: u64 = (1 << COUNT_BITS) - 1;

/// One word, which the scheduler carries through combinators. Less time is a lesser word.
///
/// The time is on whichever of the scaled and the real clock has the longer frame, so that a time on
/// the other can be converted there and back exactly.
#[derive(Clone, Copy, Default)]
pub(super) struct Remainder(u64);

/// The length of the frame on a tween's clock, and on that of a [`Remainder`].
fn frames<W>(is_unscaled: bool, cx: &Frame<'_, W>) -> (u128, u128) {
    let (scaled, real) = (cx.time.delta_nanos(), cx.time.real_delta_nanos());
    let own = if is_unscaled { real } else { scaled };
    (own.into(), scaled.max(real).into())
}

impl Remainder {
    /// Also returns its length, on the clock that the taker follows.
    pub(super) fn take<W>(is_unscaled: bool, cx: &mut Frame<'_, W>) -> (Self, Nanos) {
        let word = cx.take_remainder();
        let (own, longer) = frames(is_unscaled, cx);
        let nanos = u128::from(word >> COUNT_BITS) * own / longer.max(1);
        (Self(word), nanos as Nanos)
    }

    pub(super) fn pass_on<W>(self, nanos: Nanos, is_unscaled: bool, cx: &mut Frame<'_, W>) {
        let count = (self.0 & MAX_COUNT) + 1;
        if count <= MAX_COUNT {
            let (own, longer) = frames(is_unscaled, cx);
            let time = (u128::from(nanos) * longer).div_ceil(own.max(1));
            let time = time.min((u64::MAX >> COUNT_BITS).into()) as u64;
            cx.leave_remainder(time << COUNT_BITS | count);
        }
    }
}
