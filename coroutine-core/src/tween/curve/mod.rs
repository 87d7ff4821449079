//! Curves: how far a value has gone when some share of its time has passed.

mod bezier;
mod ease;
mod spring;
mod tuned;

pub use bezier::CubicBezier;
pub use ease::Ease;
pub(crate) use spring::Bounce;
pub use spring::Spring;
pub use tuned::TunedEase;

/// Maps the share of a run that has passed to the share of the way that the value has gone.
///
/// [`Ease`], [`TunedEase`], [`CubicBezier`] and every `Fn(f32) -> f32` are curves.
#[doc(alias = "AnimationCurve")]
pub trait Curve {
    /// The curve at `t`, which runs from 0 to 1. The result may leave that range, to overshoot.
    fn at(&self, t: f32) -> f32;

    /// The same, for a `t` that is known to be strictly between 0 and 1.
    #[doc(hidden)]
    #[inline]
    fn inside(&self, t: f32) -> f32 {
        self.at(t)
    }

    /// [`inside`](Self::inside) for many shares at once, so that the loop can be vectorised.
    #[doc(hidden)]
    #[inline]
    fn inside_each(&self, shares: &mut [f32]) {
        shares.iter_mut().for_each(|t| *t = self.inside(*t));
    }

    /// The spring that this is, if it is one. Only a spring carries a velocity.
    #[doc(hidden)]
    fn as_spring(&self) -> Option<&Spring> {
        None
    }
}

impl<F: Fn(f32) -> f32> Curve for F {
    #[inline]
    fn at(&self, t: f32) -> f32 {
        self(t)
    }
}

/// The curve at `t`, but exactly 0 and 1 at the ends, whatever the curve would make of them.
pub(crate) fn pinned(curve: &impl Curve, t: f32) -> f32 {
    match t {
        ..=0.0 => 0.0,
        1.0.. => 1.0,
        _ => curve.inside(t),
    }
}
