//! Bevy's curves as easings.

use coroutine_core::tween::{Adapt, Curve};

/// What `ease` makes of an `EaseFunction`, or any other of Bevy's `Curve<f32>`s.
///
/// A run of the tween covers the curve's domain, or 0 to 1 if that is unbounded.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Sampled<C>(C);

impl<C: bevy_curve::Curve<f32>> Curve for Sampled<C> {
    #[inline]
    fn at(&self, t: f32) -> f32 {
        let domain = self.0.domain();
        self.0.sample_clamped(match domain.is_bounded() {
            true => domain.start() + t * domain.length(),
            false => t,
        })
    }
}

impl<C: bevy_curve::Curve<f32>> Adapt<Sampled<C>, C> for () {
    fn adapt(curve: C) -> Sampled<C> {
        Sampled(curve)
    }
}
