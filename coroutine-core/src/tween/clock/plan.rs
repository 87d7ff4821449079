//! The settings that most tweens leave alone, kept apart so that those tweens stay small.

use alloc::format;
use alloc::string::String;

use super::run::TweenEnd;
use super::timeline::{FOREVER, Lap, Moment, Motion, Nanos};
use crate::tween::index::losses::Losses;

/// The number of runs of a tween that repeats for ever.
pub const ENDLESS: u64 = u64::MAX;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Looping {
    Restart,
    Yoyo,
    Incremental,
}

#[derive(Clone, Debug)]
pub struct Plan {
    pub delay: Nanos,
    pub runs: u64,
    /// The index of the current run.
    pub run: u64,
    /// How many runs an endless tween has taken off that, to keep its clock from running out.
    pub forgotten: u64,
    pub looping: Looping,
    pub speed: Speed,
    /// Millionths of a nanosecond that `speed` has left over, so that short frames lose no time.
    pub carry: u32,
    pub unscaled: bool,
    /// Whether it moves in fixed steps, and not in updates.
    pub is_fixed: bool,
    pub auto_kill: bool,
    /// Of a tween that is no run of its own, and so cannot be paused as one.
    pub is_paused: bool,
    /// What has ended it before its time.
    pub ending: Option<TweenEnd>,
    /// Whether frames take the tween towards its start.
    pub is_backward: bool,
    /// On the fast path, the moment at which its clock is zero.
    pub fast_path_origin: Nanos,
    pub losses: Losses,
}

impl Plan {
    pub const DEFAULT: Self = Self {
        delay: 0,
        runs: 1,
        run: 0,
        forgotten: 0,
        looping: Looping::Restart,
        speed: Speed::NORMAL,
        carry: 0,
        unscaled: false,
        is_fixed: false,
        auto_kill: true,
        is_paused: false,
        ending: None,
        is_backward: false,
        fast_path_origin: 0,
        losses: Losses::NONE,
    };

    /// When the run with this index starts, which is also when the one before it ends.
    #[inline]
    pub fn start_of(&self, run: u64, run_length: Nanos) -> Nanos {
        self.delay.saturating_add(run.saturating_mul(run_length))
    }

    #[inline]
    pub fn is_mirrored(&self) -> bool {
        self.looping == Looping::Yoyo && self.run % 2 == 1
    }

    /// A tween that has no plan has the default one.
    #[inline]
    pub fn of(plan: Option<&Self>) -> &Self {
        static DEFAULT: Plan = Plan::DEFAULT;
        plan.unwrap_or(&DEFAULT)
    }

    pub fn lap(&self) -> Lap {
        Lap {
            run: self.run.saturating_add(self.forgotten),
            is_incremental: self.looping == Looping::Incremental,
        }
    }

    #[inline]
    pub fn moment(&self, at: Nanos, motion: Motion) -> Moment<'_> {
        Moment {
            at,
            motion,
            lap: self.lap(),
            losses: &self.losses,
        }
    }

    pub fn is_last_run(&self) -> bool {
        self.run >= self.runs.saturating_sub(1)
    }

    /// How much of the tween's time passes in `delta` of the scheduler's.
    #[inline]
    pub fn apply_speed(&mut self, delta: Nanos) -> Nanos {
        if self.speed == Speed::NORMAL {
            return delta;
        }
        let fine = u128::from(delta) * u128::from(self.speed.0) + u128::from(self.carry);
        self.carry = (fine % u128::from(MILLION)) as u32;
        (fine / u128::from(MILLION)).try_into().unwrap_or(FOREVER)
    }
}

const MILLION: u64 = 1_000_000;

/// A factor in millionths. Whole numbers add up alike however time is cut, and decimal ones keep
/// 0.7 from being the 0.69999999 of an `f32`, which would end a tween a frame late.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Speed(u64);

impl Speed {
    pub const NORMAL: Self = Self(MILLION);

    pub fn new(factor: f32) -> Result<Self, String> {
        if factor.is_finite() && factor >= 0.0 {
            Ok(Self(libm::round(f64::from(factor) * MILLION as f64) as u64))
        } else {
            Err(format!(
                "a tween's speed must be finite and not negative, but it is {factor}"
            ))
        }
    }

    pub fn factor(self) -> f64 {
        self.0 as f64 / MILLION as f64
    }

    /// How long `length` takes at this speed. It rounds up, so only nothing takes no time.
    pub fn time_for(self, length: Nanos) -> Nanos {
        match (length, self.0) {
            (0, _) => 0,
            (FOREVER, _) | (_, 0) => FOREVER,
            _ => (u128::from(length) * u128::from(MILLION))
                .div_ceil(self.0.into())
                .try_into()
                .unwrap_or(FOREVER),
        }
    }
}
