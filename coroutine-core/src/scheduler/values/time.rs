//! The time as coroutines read it.

use core::time::Duration;

use super::clock::{Clock, Reading};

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
    /// The late update, which lies between the update and the end of the frame.
    LateUpdate,
}

impl Phase {
    /// The list of those that wait for it. The last two passes of a frame have few runs, and share one.
    #[inline]
    pub(in crate::scheduler) fn queue(self) -> usize {
        (self as usize).min(Self::EndOfFrame as usize)
    }
}

/// The time as a coroutine sees it, in `cx.time`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Time {
    frame: u64,
    delta: u64,
    real_delta: u64,
    elapsed: Reading,
    real_elapsed: Reading,
    fixed_elapsed: Duration,
    // Converted once a pass, not once a coroutine.
    delta_secs: f32,
    pub(in crate::scheduler) scale: f32,
    phase: Option<Phase>,
}

impl Time {
    #[inline]
    pub(in crate::scheduler) fn new(clock: &Clock, phase: Option<Phase>, delta: u64) -> Self {
        Self {
            frame: clock.frame,
            delta,
            real_delta: clock.real_delta,
            elapsed: clock.scaled,
            real_elapsed: clock.real,
            fixed_elapsed: clock.fixed_elapsed,
            delta_secs: secs(delta),
            scale: secs(clock.scale),
            phase,
        }
    }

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
    #[cfg(feature = "tween")]
    pub(crate) fn delta_nanos(&self) -> u64 {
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
    #[cfg(feature = "tween")]
    pub(crate) fn real_delta_nanos(&self) -> u64 {
        self.real_delta
    }

    /// The scaled length of all frames so far, this one included.
    #[doc(alias = "time")]
    #[inline]
    #[must_use]
    pub fn elapsed(&self) -> Duration {
        self.elapsed.total()
    }

    /// The unscaled length of all frames so far, this one included.
    #[doc(alias = "unscaledTime")]
    #[inline]
    #[must_use]
    pub fn real_elapsed(&self) -> Duration {
        self.real_elapsed.total()
    }

    /// The length of all fixed steps so far, during one with that step included.
    ///
    /// It grows by exactly [`delta`](Self::delta) from one fixed step to the next, where
    /// [`elapsed`](Self::elapsed) is the same for all of a frame.
    #[doc(alias = "fixedTime")]
    #[inline]
    #[must_use]
    pub fn fixed_elapsed(&self) -> Duration {
        self.fixed_elapsed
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
