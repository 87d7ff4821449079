//! [`Wait::every`] keeps its rate by counting from the last beat, and not from the frame that yields
//! it.

use super::clock::Clock;
use crate::Wait;

/// The last beat that a scope waited for.
///
/// It is a scaled time in nanoseconds, which wraps. During a pause it is relative to the pause.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Beat(pub(crate) Option<u64>);

impl Beat {
    /// Moves on to the first beat after now, and returns the plain wait that ends there.
    pub(crate) fn advance(&mut self, period: u64, clock: &Clock) -> Wait {
        let (now, period) = (clock.scaled.wrapped(), period.max(1));
        let late = self.0.map_or(0, |last| now.wrapping_sub(last));
        let nanos = if late.cast_signed() < 0 {
            // It has been stepped before its beat came.
            period.min(late.wrapping_neg())
        } else if late < period.max(clock.delta) {
            period - late % period
        } else {
            // The last beat fell in an earlier frame, so it is other waits that let the next pass.
            period
        };
        self.0 = Some(now.wrapping_add(nanos));
        Wait::Seconds { nanos }
    }

    pub(crate) fn frozen(self, clock: &Clock) -> Self {
        Self(self.0.map(|at| at.wrapping_sub(clock.scaled.wrapped())))
    }

    pub(crate) fn thawed(self, clock: &Clock) -> Self {
        Self(self.0.map(|at| at.wrapping_add(clock.scaled.wrapped())))
    }
}
