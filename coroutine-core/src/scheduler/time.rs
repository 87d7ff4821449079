//! The scheduler's clock, and the view of it that coroutines read.

use core::time::Duration;

use crate::Seconds;

/// The part of a frame in which coroutines are being stepped.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Phase {
    /// One fixed step.
    FixedUpdate,
    /// The frame's update.
    Update,
    /// The end of the frame.
    EndOfFrame,
}

/// The time as a coroutine sees it, in `cx.time`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Time {
    frame: u64,
    delta: u64,
    real_delta: u64,
    elapsed: u64,
    real_elapsed: u64,
    // Converted once a pass, not once a coroutine.
    delta_secs: f32,
    pub(super) scale: f32,
    phase: Option<Phase>,
}

impl Time {
    /// The number of this frame. A new scheduler is at frame 0, and its first tick is frame 1.
    #[doc(alias = "frameCount")]
    #[inline]
    #[must_use]
    pub fn frame(&self) -> u64 {
        self.frame
    }

    /// The scaled length of this frame, or during a fixed step the length of that step.
    #[doc(alias = "deltaTime", alias = "fixedDeltaTime")]
    #[inline]
    #[must_use]
    pub fn delta(&self) -> Duration {
        Duration::from_nanos(self.delta)
    }

    /// [`delta`](Self::delta) in seconds.
    #[inline]
    #[must_use]
    pub fn delta_secs(&self) -> f32 {
        self.delta_secs
    }

    /// [`delta`](Self::delta) in nanoseconds.
    #[inline]
    #[must_use]
    pub fn delta_nanos(&self) -> u64 {
        self.delta
    }

    /// The unscaled length of this frame, in every phase.
    #[doc(alias = "unscaledDeltaTime")]
    #[inline]
    #[must_use]
    pub fn real_delta(&self) -> Duration {
        Duration::from_nanos(self.real_delta)
    }

    /// [`real_delta`](Self::real_delta) in seconds.
    #[inline]
    #[must_use]
    pub fn real_delta_secs(&self) -> f32 {
        secs(self.real_delta)
    }

    /// [`real_delta`](Self::real_delta) in nanoseconds.
    #[inline]
    #[must_use]
    pub fn real_delta_nanos(&self) -> u64 {
        self.real_delta
    }

    /// The scaled length of all frames so far, this one included.
    #[doc(alias = "time")]
    #[inline]
    #[must_use]
    pub fn elapsed(&self) -> Duration {
        Duration::from_nanos(self.elapsed)
    }

    /// The unscaled length of all frames so far, this one included.
    #[doc(alias = "unscaledTime")]
    #[inline]
    #[must_use]
    pub fn real_elapsed(&self) -> Duration {
        Duration::from_nanos(self.real_elapsed)
    }

    /// The time scale, which the next frame's length will be multiplied by.
    #[doc(alias = "timeScale")]
    #[inline]
    #[must_use]
    pub fn scale(&self) -> f32 {
        self.scale
    }

    /// The phase in progress, or `None` in the host's code between phases.
    #[inline]
    #[must_use]
    pub fn phase(&self) -> Option<Phase> {
        self.phase
    }
}

fn secs(nanos: u64) -> f32 {
    (nanos as f64 / 1e9) as f32
}

/// All that the scheduler knows about time. Lengths are in nanoseconds.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Clock {
    pub(crate) frame: u64,
    /// Whether this frame's update has begun.
    pub(crate) updated: bool,
    /// Whether this frame's end has begun.
    pub(crate) ended: bool,
    pub(crate) delta: u64,
    pub(crate) real_delta: u64,
    pub(crate) elapsed: u64,
    pub(crate) real_elapsed: u64,
    /// In billionths, so that every save format keeps it exactly.
    pub(crate) scale: u64,
    pub(crate) fixed_delta: u64,
    pub(crate) max_fixed_steps: u16,
    /// How many fixed steps have begun.
    pub(crate) fixed_steps: u64,
    /// Scaled time that no fixed step has used yet.
    pub(crate) unstepped: u64,
}

impl Clock {
    const UNIT_SCALE: u64 = 1_000_000_000;
    /// A million. At this scale the clock lasts for five hours.
    pub(crate) const MAX_SCALE: u64 = 1_000_000 * Self::UNIT_SCALE;

    pub(super) const fn new() -> Self {
        Self {
            frame: 0,
            updated: true,
            ended: false,
            delta: 0,
            real_delta: 0,
            elapsed: 0,
            real_elapsed: 0,
            scale: Self::UNIT_SCALE,
            fixed_delta: 20_000_000,
            max_fixed_steps: 64,
            fixed_steps: 0,
            unstepped: 0,
        }
    }

    pub(super) fn scaled(&self, real: Duration) -> u64 {
        let unit = u128::from(Self::UNIT_SCALE);
        let scaled = (u128::from(real.nanos()) * u128::from(self.scale) + unit / 2) / unit;
        u64::try_from(scaled).unwrap_or(u64::MAX)
    }

    pub(super) fn begin_frame(&mut self, delta: u64, real_delta: u64) {
        self.frame += 1;
        (self.updated, self.ended) = (false, false);
        (self.delta, self.real_delta) = (delta, real_delta);
        self.elapsed = self.elapsed.saturating_add(delta);
        self.real_elapsed = self.real_elapsed.saturating_add(real_delta);
        self.unstepped = self.unstepped.saturating_add(delta);
    }

    /// How many fixed steps are owed. Those beyond the cap are forgiven, not carried over.
    pub(super) fn take_fixed_steps(&mut self) -> u64 {
        let owed = self.unstepped / self.fixed_delta;
        self.unstepped %= self.fixed_delta;
        owed.min(self.max_fixed_steps.into())
    }

    /// The frame of the first update that has not begun.
    pub(crate) fn next_update(&self) -> u64 {
        self.frame + u64::from(self.updated)
    }

    pub(super) fn time(&self, phase: Option<Phase>, delta: u64) -> Time {
        Time {
            frame: self.frame,
            delta,
            real_delta: self.real_delta,
            elapsed: self.elapsed,
            real_elapsed: self.real_elapsed,
            delta_secs: secs(delta),
            scale: secs(self.scale),
            phase,
        }
    }
}
