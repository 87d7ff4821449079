//! Every curve and every way that is data, each in one type.

use core::any::Any;

use glam::{Vec3, Vec4};
use serde::{Deserialize, Serialize};

use crate::tween::curve::{CubicBezier, Curve, Ease, Spring, TunedEase};
use crate::tween::value::blend::{Blend, Builtin, Jump, Offsets};
use crate::tween::value::color::{ColorSpace, InSpace};
use crate::tween::value::tweenable::Tweenable;

macro_rules! any_curve {
    ($($curve:ident)*) => {
        #[derive(Clone, Copy, Serialize, Deserialize)]
        pub(super) enum AnyCurve {
            $($curve($curve),)*
        }

        $(impl From<$curve> for AnyCurve {
            fn from(curve: $curve) -> Self {
                Self::$curve(curve)
            }
        })*

        impl AnyCurve {
            fn curve(&self) -> &dyn Curve {
                match self {
                    $(Self::$curve(curve) => curve,)*
                }
            }
        }
    };
}

any_curve!(Ease TunedEase CubicBezier Spring);

impl Curve for AnyCurve {
    fn at(&self, t: f32) -> f32 {
        self.curve().at(t)
    }

    fn inside(&self, t: f32) -> f32 {
        self.curve().inside(t)
    }

    fn as_spring(&self) -> Option<&Spring> {
        self.curve().as_spring()
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) enum AnyWay<V> {
    Straight,
    Jump(Jump<V>),
    Color(ColorSpace),
}

/// A way that an [`AnyWay`] may be able to stand for.
pub(super) trait Way<V>: Clone + 'static {
    fn to_any(&self) -> Option<AnyWay<V>>;
}

impl<V> Way<V> for Builtin {
    fn to_any(&self) -> Option<AnyWay<V>> {
        Some(AnyWay::Straight)
    }
}

impl<V: Clone + 'static> Way<V> for Jump<V> {
    fn to_any(&self) -> Option<AnyWay<V>> {
        Some(AnyWay::Jump(self.clone()))
    }
}

impl<V: Clone + 'static, const N: usize> Way<V> for InSpace<N> {
    fn to_any(&self) -> Option<AnyWay<V>> {
        color_blend::<V>().map(|_| AnyWay::Color(self.0))
    }
}

type ColorBlend<V> = fn(ColorSpace, &V, &V, f32) -> V;

/// No bound says whether a value is a colour, so those that the library knows are tried in turn.
fn color_blend<V: 'static>() -> Option<ColorBlend<V>> {
    fn of<C: Clone + Into<[f32; N]> + From<[f32; N]>, const N: usize>() -> ColorBlend<C> {
        |space, start, end, t| InSpace::<N>(space).blend(start, end, t)
    }
    let known: [&dyn Any; 4] = [
        &of::<[f32; 3], 3>(),
        &of::<[f32; 4], 4>(),
        &of::<Vec3, 3>(),
        &of::<Vec4, 4>(),
    ];
    known.iter().find_map(|blend| blend.downcast_ref().copied())
}

impl<V: Tweenable + 'static> Blend<V> for AnyWay<V> {
    fn blend(&self, start: &V, end: &V, t: f32) -> V {
        match self {
            Self::Jump(jump) => jump.blend(start, end, t),
            Self::Straight => start.lerp(end, t),
            Self::Color(space) => match color_blend() {
                Some(blend) => blend(*space, start, end, t),
                None => start.lerp(end, t),
            },
        }
    }

    fn distance(&self, start: &V, end: &V) -> Option<f32> {
        Builtin.distance(start, end)
    }

    fn offsets(&self) -> Option<Offsets<V>> {
        Builtin
            .offsets()
            .filter(|_| !matches!(self, Self::Color(_)))
    }
}
