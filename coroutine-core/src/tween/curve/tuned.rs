//! The `Back` and `Elastic` easings, with numbers of the user's choosing.

use super::ease::{Ease, back, elastic};
use super::pinned;

/// An easing made by [`Ease::with_overshoot`] or [`Ease::with_swing`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(try_from = "Tuning")
)]
#[cfg_attr(feature = "serde", serde(into = "Tuning"))]
pub struct TunedEase(Tuning);

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Tuning {
    Back(Ease, f32),
    Elastic(Ease, f32, f32),
}

impl TryFrom<Tuning> for TunedEase {
    type Error = &'static str;

    fn try_from(tuning: Tuning) -> Result<Self, Self::Error> {
        use Ease::{InBack, InElastic, InOutBack, InOutElastic, OutBack, OutElastic};
        match tuning {
            Tuning::Back(InBack | OutBack | InOutBack, overshoot) if overshoot.is_finite() => {
                Ok(Self(tuning))
            }
            Tuning::Back(..) => Err("`with_overshoot` needs a `Back` easing and a finite number"),
            Tuning::Elastic(InElastic | OutElastic | InOutElastic, amplitude, period)
                if (1.0..f32::INFINITY).contains(&amplitude)
                    && (1e-6..f32::INFINITY).contains(&period) =>
            {
                Ok(Self(tuning))
            }
            Tuning::Elastic(..) => Err(
                "`with_swing` needs an `Elastic` easing, a finite amplitude of at least 1, \
                 and a finite period above zero",
            ),
        }
    }
}

impl From<TunedEase> for Tuning {
    fn from(curve: TunedEase) -> Self {
        curve.0
    }
}

impl Ease {
    /// This `Back` easing with another overshoot. The usual one, 1.70158, passes the end by a
    /// tenth of the way, 3 by a quarter, and 0 not at all.
    ///
    /// ```
    /// use coroutine_core::Ease;
    ///
    /// assert_eq!(Ease::OutBack.with_overshoot(3.0).at(0.5), 1.25);
    /// ```
    ///
    /// # Panics
    ///
    /// For any other easing, or if `overshoot` is not finite.
    #[must_use]
    #[track_caller]
    pub fn with_overshoot(self, overshoot: f32) -> TunedEase {
        crate::tween::accept(Tuning::Back(self, overshoot).try_into())
    }

    /// This `Elastic` easing with swings `amplitude` times as wide, each taking the share `period`
    /// of the run. The usual ones are 1 and 0.3, or 0.45 for `InOutElastic`.
    ///
    /// # Panics
    ///
    /// For any other easing, an amplitude below 1, a period not above zero, or a number that is
    /// not finite.
    #[must_use]
    #[track_caller]
    #[doc(alias = "amplitude", alias = "period")]
    pub fn with_swing(self, amplitude: f32, period: f32) -> TunedEase {
        crate::tween::accept(Tuning::Elastic(self, amplitude, period).try_into())
    }
}

impl TunedEase {
    /// The easing at `t`: exactly 0 up to 0, and exactly 1 from 1 on.
    #[must_use]
    pub fn at(&self, t: f32) -> f32 {
        pinned(&|t| self.inside(t), t)
    }

    pub(super) fn inside(&self, t: f32) -> f32 {
        match self.0 {
            Tuning::Back(ease, overshoot) => ease.directed(t, |t| back(ease, t, overshoot)),
            Tuning::Elastic(ease, amplitude, period) => {
                // A wider swing is shifted, so that the curve still meets its end.
                let shift = libm::acosf(amplitude.recip());
                ease.directed(t, |t| amplitude * elastic(t, period, shift))
            }
        }
    }
}
