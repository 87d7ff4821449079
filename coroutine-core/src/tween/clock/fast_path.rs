//! A step that stays inside one run only adds the frame's time and writes a value, and nearly all do.
//!
//! [`RunTime`] holds all that such a step needs, so that it neither looks at the plan nor divides. It
//! must give the very bits that a full step would.

use super::timeline::Nanos;

/// Within 2⁵¹ of this, `f64`s are the whole numbers, and so are one apart in their bits
/// too. A clock kept in those bits is added to as an integer and read as a float, which is faster
/// than a conversion.
const ZERO: f64 = (3_u64 << 51) as f64;

/// The longest run and the longest frame that the fast path takes: 13 days, half of what is exact.
const LONGEST: Nanos = 1 << 50;

/// A tween's time. On the fast path it is the rest of one run, whose clock counts nanoseconds up from
/// zero, or in a backward run up to zero. At other times the same bytes hold the tween's position.
#[derive(Clone, Copy)]
pub(crate) struct RunTime {
    clock: u64,
    /// The share of the run in one nanosecond; negative in a backward run, and zero at a halt.
    rate: f64,
}

impl RunTime {
    /// One that no frame fits in, and that only keeps `position`.
    pub(super) fn halted_at(position: Nanos) -> Self {
        let (clock, rate) = (position, 0.0);
        Self { clock, rate }
    }

    /// One on the fast path, this far into a run, unless the run is too long.
    pub(super) fn new(into_run: Nanos, length: Nanos, is_backward: bool) -> Option<Self> {
        let (lead, sign) = if is_backward {
            (length, -1.0)
        } else {
            (0, 1.0)
        };
        (length < LONGEST).then(|| Self {
            clock: ZERO.to_bits() - lead + into_run,
            rate: sign / length as f64,
        })
    }

    /// The share of the run after `delta`, to the bit what `share` would give, if that is strictly
    /// between 0 and 1.
    #[inline]
    pub(super) fn share_after(&self, delta: Nanos) -> Option<f32> {
        let clock = self.clock.wrapping_add(delta);
        let t = ((f64::from_bits(clock) - ZERO) * self.rate) as f32;
        // Positive floats are in the order of their bits, so one comparison tests both ends.
        (delta < LONGEST && (1..1.0_f32.to_bits()).contains(&t.to_bits())).then_some(t)
    }

    #[inline]
    pub(super) fn advance(&mut self, delta: Nanos) {
        self.clock = self.clock.wrapping_add(delta);
    }

    /// The tween's position, given the moment at which the fast path's clock is zero.
    #[inline]
    pub(super) fn position(&self, origin: Nanos) -> Nanos {
        if self.rate == 0.0 {
            return self.clock;
        }
        origin.saturating_add_signed(self.clock.wrapping_sub(ZERO.to_bits()).cast_signed())
    }
}
