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
#[cfg(feature = "serde")]
pub(crate) use tuned::Tuning;

/// Maps the share of a run that has passed to the share of the way that the value has gone.
///
/// Implement it for a curve of your own, which then becomes part of a tween's type. Every
/// `Fn(f32) -> f32` is one. The library's curves all become an [`Easing`].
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

/// Any of the library's curves. A tween has one type whichever of these it follows.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Easing {
    /// One of Penner's.
    Ease(Ease),
    /// One of those, with other numbers.
    Tuned(TunedEase),
    /// A curve with two control points.
    Bezier(CubicBezier),
    /// A damped spring.
    Spring(Spring),
}

impl Easing {
    pub(crate) const LINEAR: Self = Self::Ease(Ease::Linear);
}

impl Curve for Easing {
    fn at(&self, t: f32) -> f32 {
        pinned(self, t)
    }

    #[inline]
    fn inside(&self, t: f32) -> f32 {
        match self {
            Self::Ease(ease) => ease.inside(t),
            Self::Tuned(tuned) => tuned.inside(t),
            Self::Bezier(bezier) => bezier.at(t),
            Self::Spring(spring) => spring.response(t).gone,
        }
    }

    fn inside_each(&self, shares: &mut [f32]) {
        match self {
            Self::Ease(ease) => ease.inside_each(shares),
            _ => shares.iter_mut().for_each(|t| *t = self.inside(*t)),
        }
    }

    fn as_spring(&self) -> Option<&Spring> {
        match self {
            Self::Spring(spring) => Some(spring),
            _ => None,
        }
    }
}

macro_rules! easings {
    ($($variant:ident($curve:ty))*) => {$(
        impl IntoCurve<Easing> for $curve {
            fn into_curve(self) -> Easing {
                Easing::$variant(self)
            }
        }
    )*};
}

easings!(Ease(Ease) Tuned(TunedEase) Bezier(CubicBezier));

/// What `ease` accepts: an [`Ease`], a [`TunedEase`], a [`CubicBezier`], a [`Curve`], or a curve from
/// another crate that has been [adapted](Adapt).
pub trait IntoCurve<C> {
    /// The curve that the tween keeps.
    fn into_curve(self) -> C;
}

impl<C, Given> IntoCurve<C> for Given
where
    (): Adapt<C, Given>,
{
    #[inline]
    fn into_curve(self) -> C {
        <()>::adapt(self)
    }
}

/// Lets `ease` take a `Given` from another crate as it is, by making a `C` of your own from it.
///
/// It is implemented for `()`, so that the orphan rule allows an impl for all types with some trait.
///
/// ```
/// use coroutine_core::prelude::*;
/// use coroutine_core::tween::{Adapt, Curve};
///
/// struct Table([f32; 4]);
///
/// impl Curve for Table {
///     fn at(&self, t: f32) -> f32 {
///         self.0[(t * 3.0) as usize]
///     }
/// }
///
/// impl Adapt<Table, [f32; 4]> for () {
///     fn adapt(values: [f32; 4]) -> Table {
///         Table(values)
///     }
/// }
///
/// let tween = Tween::field(|x: &mut f32| Some(x), 1.0, 1).ease([0.0, 0.7, 0.9, 1.0]);
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Given}` is not a curve",
    note = "give an `Ease`, a closure from `f32` to `f32`, or a type that implements `Curve`"
)]
pub trait Adapt<C, Given> {
    /// Wraps or converts it.
    fn adapt(given: Given) -> C;
}

impl<C: Curve> Adapt<C, C> for () {
    #[inline]
    fn adapt(curve: C) -> C {
        curve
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
