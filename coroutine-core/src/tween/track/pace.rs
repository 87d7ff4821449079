//! A run's length is given, or follows from a speed once the start value is known.

use crate::tween::clock::plan::Speed;
use crate::tween::clock::timeline::{FOREVER, Nanos};

/// Packed, so that a track's small fields can follow it.
#[derive(Clone, Copy)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[repr(Rust, packed(4))]
pub(crate) struct Pace {
    pub(crate) length: Nanos,
    /// Units a second, or zero if the run has a duration.
    pub(crate) rate: f32,
}

impl Pace {
    pub(super) fn lasting(length: Nanos) -> Self {
        Self { length, rate: 0.0 }
    }

    #[track_caller]
    pub(super) fn at_speed(rate: f32) -> Self {
        assert!(
            rate.is_finite() && rate > 0.0,
            "`at_speed` needs a finite speed above zero, but it is {rate}"
        );
        let length = FOREVER;
        Self { length, rate }
    }

    pub(super) fn is_unmeasured(self) -> bool {
        self.length == FOREVER && self.rate != 0.0
    }

    pub(super) fn is_endless(self) -> bool {
        self.length == FOREVER && self.rate == 0.0
    }

    pub(super) fn scale_time(&mut self, speed: Speed) {
        self.length = speed.time_for(self.length);
        self.rate = (f64::from(self.rate) * speed.factor()) as f32;
    }

    /// Works out the length, if it follows from a speed.
    pub(super) fn measure(&mut self, distance: impl FnOnce() -> f64) {
        if self.rate != 0.0 {
            self.length = libm::round(distance() / f64::from(self.rate) * 1e9) as Nanos;
            if self.length == FOREVER {
                self.rate = 0.0;
            }
        }
    }
}
