//! The scheduler reads no real clock. Time moves only when the host begins a frame, and is kept in
//! whole nanoseconds, so the same frames always give the same times.

use core::time::Duration;

use crate::Seconds;

/// The time on one clock.
///
/// Deadlines are `u64` nanoseconds, which would last five hours at the top time scale. So they count
/// from the start of the present era, and are moved back when another begins.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Reading {
    pub(crate) era: u64,
    pub(crate) now: u64,
}

impl Reading {
    /// About three years, which leaves room for a wait of 580.
    pub(crate) const ERA: u64 = 100_000_000_000_000_000;
    const ZERO: Self = Self { era: 0, now: 0 };

    /// Returns how many eras have ended.
    fn advance(&mut self, delta: u64) -> u64 {
        let rest = self.now % Self::ERA + delta % Self::ERA;
        let eras = self.now / Self::ERA + delta / Self::ERA + rest / Self::ERA;
        (self.era, self.now) = (self.era.wrapping_add(eras), rest % Self::ERA);
        eras
    }

    #[inline]
    pub(crate) fn total(self) -> Duration {
        let eras = Duration::from_secs(self.era.saturating_mul(Self::ERA / 1_000_000_000));
        eras.saturating_add(Duration::from_nanos(self.now))
    }

    /// The total in nanoseconds, which wraps.
    pub(crate) fn wrapped(self) -> u64 {
        self.era.wrapping_mul(Self::ERA).wrapping_add(self.now)
    }
}

/// All that the scheduler knows about time. Lengths are in nanoseconds.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Clock {
    pub(crate) frame: u64,
    /// Whether this frame's update has begun.
    pub(crate) updated: bool,
    /// Whether this frame's late update has begun.
    pub(crate) late: bool,
    /// Whether this frame's end has begun.
    pub(crate) ended: bool,
    pub(crate) delta: u64,
    pub(crate) real_delta: u64,
    pub(crate) scaled: Reading,
    pub(crate) real: Reading,
    /// In billionths, so that every save format keeps it exactly.
    pub(crate) scale: u64,
    pub(crate) fixed_delta: u64,
    pub(crate) max_fixed_steps: u16,
    /// How many fixed steps have begun.
    pub(crate) fixed_steps: u64,
    /// Their length.
    pub(crate) fixed_elapsed: Duration,
    /// Scaled time that no fixed step has used yet.
    pub(crate) unstepped: u64,
}

impl Clock {
    const UNIT_SCALE: u64 = 1_000_000_000;
    /// A million.
    pub(crate) const MAX_SCALE: u64 = 1_000_000 * Self::UNIT_SCALE;
    /// Of frames and of fixed steps. It leaves room to count on.
    pub(crate) const MAX_COUNT: u64 = u64::MAX / 2;

    pub(crate) const fn new() -> Self {
        Self {
            frame: 0,
            updated: true,
            late: false,
            ended: false,
            delta: 0,
            real_delta: 0,
            scaled: Reading::ZERO,
            real: Reading::ZERO,
            scale: Self::UNIT_SCALE,
            fixed_delta: 20_000_000,
            max_fixed_steps: 64,
            fixed_steps: 0,
            fixed_elapsed: Duration::ZERO,
            unstepped: 0,
        }
    }

    pub(crate) fn apply_scale(&self, real: Duration) -> u64 {
        let unit = u128::from(Self::UNIT_SCALE);
        let scaled = (u128::from(real.nanos()) * u128::from(self.scale) + unit / 2) / unit;
        u64::try_from(scaled).unwrap_or(u64::MAX)
    }

    /// Returns how many eras have ended in scaled and in unscaled time.
    pub(crate) fn begin_frame(&mut self, delta: u64, real_delta: u64) -> [u64; 2] {
        self.frame += 1;
        (self.updated, self.late, self.ended) = (false, false, false);
        (self.delta, self.real_delta) = (delta, real_delta);
        self.unstepped = self.unstepped.saturating_add(delta);
        [self.scaled.advance(delta), self.real.advance(real_delta)]
    }

    pub(crate) fn begin_fixed_step(&mut self, delta: Duration) {
        self.fixed_steps += 1;
        self.fixed_elapsed = self.fixed_elapsed.saturating_add(delta);
    }

    /// Counts steps that were owed, and that no run waits for.
    pub(crate) fn skip_fixed_steps(&mut self, steps: u64) {
        self.fixed_steps = self.fixed_steps.saturating_add(steps).min(Self::MAX_COUNT);
        let length = Duration::from_nanos(steps.saturating_mul(self.fixed_delta));
        self.fixed_elapsed = self.fixed_elapsed.saturating_add(length);
    }

    /// How many fixed steps are owed. Those beyond the cap are forgiven, not carried over.
    ///
    /// The cap is there for frames that are late in real time, so it grows as time is sped up.
    pub(crate) fn take_fixed_steps(&mut self) -> u64 {
        let owed = self.unstepped / self.fixed_delta;
        self.unstepped %= self.fixed_delta;
        let cap = u128::from(self.max_fixed_steps);
        let sped_up = (cap * u128::from(self.delta)).checked_div(self.real_delta.into());
        u128::from(owed).min(cap.max(sped_up.unwrap_or(0))) as u64
    }

    /// The frame of the first update that has not begun.
    pub(crate) fn next_update(&self) -> u64 {
        self.frame + u64::from(self.updated)
    }

    /// The unscaled time in milliseconds, which wraps.
    pub(crate) fn millis(&self) -> u32 {
        let eras = self.real.era.wrapping_mul(Reading::ERA / 1_000_000);
        eras.wrapping_add(self.real.now / 1_000_000) as u32
    }
}
