//! The tweens that one registration covers, apart from sequences.

use alloc::vec::Vec;
use core::any::Any;
use core::convert::identity;

use serde::{Deserialize, Serialize};

use super::shapes::{AnyCurve, AnyWay, Way};
use super::{Data, List, Stored};
use crate::tween::clock::builder::Tween;
use crate::tween::clock::run::Animation;
use crate::tween::curve::{CubicBezier, Ease, Spring, TunedEase};
use crate::tween::sequence::steps::Steps;
use crate::tween::targets::Target;
use crate::tween::targets::parts::{Axis, Part, Plane};
use crate::tween::track::property::Property;
use crate::tween::track::travel::{Steering, Travel};
use crate::tween::track::wobble::Wobble;
use crate::tween::transform::TransformId;
use crate::tween::transform::parts::{Forwards, LookAt, Rotation, Scale, Translation};
use crate::tween::value::blend::{Builtin, Jump};
use crate::tween::value::color::InSpace;
use crate::tween::value::path::Point;
use crate::tween::value::tweenable::Tweenable;

pub(super) trait Leaves: Data {
    type World: 'static;

    /// A copy of `tween`, if it is one of these or a list of one shape of them.
    fn recognise(tween: &dyn Any) -> Option<Stored<Self>>;

    fn animation(&self) -> &dyn Animation<Self::World>;

    fn animation_mut(&mut self) -> &mut dyn Animation<Self::World>;
}

/// Copies a tween with the track `K`, or a chain or stagger of such.
fn recognise_shape<K: 'static, L: Leaves>(
    tween: &dyn Any,
    copy: &dyn Fn(&Tween<K>) -> Option<L>,
) -> Option<Stored<L>> {
    if let Some(tween) = tween.downcast_ref() {
        return copy(tween).map(Stored::Tween);
    }
    let sequence = tween.downcast_ref::<Tween<Steps<L::World, Vec<Tween<K>>>>>()?;
    let mut list = Vec::new();
    for step in sequence.track.list() {
        list.push(Stored::Tween(copy(step)?));
    }
    Some(Stored::Sequence(
        sequence.with_track(sequence.track.with_list(List(list))),
    ))
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(bound = "")]
pub(super) enum OnTarget<T: Target<Value: Tweenable + Data> + Data> {
    Move(Tween<Property<T, AnyCurve, AnyWay<T::Value>>>),
    Wobble(Tween<Wobble<T>>),
}

impl<T: Target<Value: Tweenable + Data> + Data> OnTarget<T> {
    fn moves<E, B, L>(tween: &dyn Any, wrap: fn(Self) -> L) -> Option<Stored<L>>
    where
        E: Into<AnyCurve> + Copy + 'static,
        B: Way<T::Value>,
        L: Leaves,
    {
        recognise_shape(tween, &|tween: &Tween<Property<T, E, B>>| {
            let (&curve, way) = tween.track.parts();
            let track = tween.track.with_parts(curve.into(), way.to_any()?);
            Some(wrap(Self::Move(tween.with_track(track))))
        })
    }

    fn moves_by<B: Way<T::Value>, L: Leaves>(
        tween: &dyn Any,
        wrap: fn(Self) -> L,
    ) -> Option<Stored<L>> {
        let shapes = [
            Self::moves::<Ease, B, L>,
            Self::moves::<TunedEase, B, L>,
            Self::moves::<CubicBezier, B, L>,
            Self::moves::<Spring, B, L>,
        ];
        shapes.iter().find_map(|shape| shape(tween, wrap))
    }

    fn all_but_colors<L: Leaves>(tween: &dyn Any, wrap: fn(Self) -> L) -> Option<Stored<L>> {
        let wobble = |tween: &Tween<Wobble<T>>| Some(wrap(Self::Wobble(tween.clone())));
        Self::moves_by::<Builtin, L>(tween, wrap)
            .or_else(|| recognise_shape(tween, &wobble))
            .or_else(|| Self::moves_by::<Jump<T::Value>, L>(tween, wrap))
    }
}

impl<T: Target<World: 'static, Value: Tweenable + Data> + Data> Leaves for OnTarget<T> {
    type World = T::World;

    fn recognise(tween: &dyn Any) -> Option<Stored<Self>> {
        Self::all_but_colors(tween, identity)
            .or_else(|| Self::moves_by::<InSpace<3>, _>(tween, identity))
            .or_else(|| Self::moves_by::<InSpace<4>, _>(tween, identity))
    }

    fn animation(&self) -> &dyn Animation<T::World> {
        match self {
            Self::Move(tween) => tween,
            Self::Wobble(tween) => tween,
        }
    }

    fn animation_mut(&mut self) -> &mut dyn Animation<T::World> {
        match self {
            Self::Move(tween) => tween,
            Self::Wobble(tween) => tween,
        }
    }
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(bound = "", transparent)]
pub(super) struct OnPath<T: Data, S: Data>(Tween<Travel<T, AnyCurve, S>>)
where
    T: Target<Value: Point>,
    S: Steering<T>;

impl<T: Target<Value: Point> + Data, S: Steering<T> + Data> OnPath<T, S> {
    fn travels<E, L>(tween: &dyn Any, wrap: fn(Self) -> L) -> Option<Stored<L>>
    where
        E: Into<AnyCurve> + Copy + 'static,
        L: Leaves,
    {
        recognise_shape(tween, &|tween: &Tween<Travel<T, E, S>>| {
            let track = (tween.track.clone()).map(|curve, steering| (curve.into(), steering));
            Some(wrap(Self(tween.with_track(track))))
        })
    }

    fn all_but_colors<L: Leaves>(tween: &dyn Any, wrap: fn(Self) -> L) -> Option<Stored<L>> {
        Self::travels::<Ease, L>(tween, wrap)
            .or_else(|| Self::travels::<TunedEase, L>(tween, wrap))
            .or_else(|| Self::travels::<CubicBezier, L>(tween, wrap))
    }

    fn animation(&self) -> &dyn Animation<T::World> {
        &self.0
    }

    fn animation_mut(&mut self) -> &mut dyn Animation<T::World> {
        &mut self.0
    }
}

macro_rules! on_transform {
    ($($variant:ident($leaves:ty),)*) => {
        /// A positional format saves a variant by its index, so a new one goes last.
        #[derive(Serialize, Deserialize)]
        #[serde(bound = "")]
        pub(super) enum OnTransform<Id: TransformId<M> + Data, M: 'static> {
            $($variant($leaves),)*
        }

        impl<Id: TransformId<M> + Data, M> Clone for OnTransform<Id, M> {
            fn clone(&self) -> Self {
                match self {
                    $(Self::$variant(leaf) => Self::$variant(leaf.clone()),)*
                }
            }
        }

        impl<Id: TransformId<M, World: 'static> + Data, M> Leaves for OnTransform<Id, M> {
            type World = Id::World;

            fn recognise(tween: &dyn Any) -> Option<Stored<Self>> {
                None$(.or_else(|| <$leaves>::all_but_colors(tween, Self::$variant)))*
            }

            fn animation(&self) -> &dyn Animation<Id::World> {
                match self {
                    $(Self::$variant(leaf) => leaf.animation(),)*
                }
            }

            fn animation_mut(&mut self) -> &mut dyn Animation<Id::World> {
                match self {
                    $(Self::$variant(leaf) => leaf.animation_mut(),)*
                }
            }
        }
    };
}

on_transform! {
    Translation(OnTarget<Translation<Id, M>>),
    Rotation(OnTarget<Rotation<Id, M>>),
    Scale(OnTarget<Scale<Id, M>>),
    TranslationXy(OnTarget<Part<Translation<Id, M>, Plane>>),
    ScaleXy(OnTarget<Part<Scale<Id, M>, Plane>>),
    LookAt(OnTarget<LookAt<Rotation<Id, M>>>),
    Path(OnPath<Translation<Id, M>, ()>),
    FacingPath(OnPath<Translation<Id, M>, Forwards>),
    TranslationAxis(OnTarget<Part<Translation<Id, M>, Axis>>),
    ScaleAxis(OnTarget<Part<Scale<Id, M>, Axis>>),
}
