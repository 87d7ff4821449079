//! One registration for all that a target can do.
//!
//! A sequence has its steps in its type, so no registry can know every one. In a snapshot or a save, a tween
//! is therefore held as an [`AnyTween`]: one of the target's few types of tween, or a sequence of those.

use alloc::borrow::Cow;
use alloc::vec::Vec;
use core::any::Any;
use core::ops::{Deref, DerefMut};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::clock::builder::Tween;
use super::clock::run::{Animation, StandIn, TweenEnd};
use super::clock::timeline::{Outline, Timeline};
use super::curve::Easing;
use super::sequence::builder::Gap;
use super::sequence::step_list::StepList;
use super::sequence::steps::Steps;
use super::targets::parts::{Axis, Part, Plane};
use super::targets::{SliceTarget, Target};
use super::track::batch::Batch;
use super::track::property::Property;
use super::track::travel::{Steering, Travel};
use super::transform::TransformId;
use super::transform::parts::{Forwards, LookAt, Rotation, Scale, Translation};
use super::value::blend::Builtin;
use super::value::color::{Channels, ColorAccess};
use super::value::tweenable::Tweenable;
use crate::save::{Constructor, Registry};
use crate::scheduler::description::AnyInstruction;
use crate::{Frame, Instruction, Mark, Step, Wait};

/// What can be copied and saved.
pub trait Data: Clone + Serialize + DeserializeOwned + 'static {}

impl<T: Clone + Serialize + DeserializeOwned + 'static> Data for T {}

/// What [`Registry::add_tweens`] takes. `Kind` only tells the impls apart.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a target in the world `{W}` whose tweens can be saved",
    note = "it must be a `Target` or `SliceTarget` of `Tweenable` values, and both must be `Clone`, \
            `Serialize` and `Deserialize`"
)]
pub trait Savable<W, Kind> {
    #[track_caller]
    fn register(registry: &mut Registry<W>, name: Cow<'static, str>);
}

impl<T: Target<World: 'static, Value: Tweenable + Data> + Data> Savable<T::World, ()> for T {
    fn register(registry: &mut Registry<T::World>, name: Cow<'static, str>) {
        AnyTween::<OnTarget<T>>::register(registry, name);
    }
}

impl<T: SliceTarget<World: 'static, Item: Tweenable + Data> + Data> Savable<T::World, [(); 1]>
    for T
{
    fn register(registry: &mut Registry<T::World>, name: Cow<'static, str>) {
        AnyTween::<Tween<Batch<T>>>::register(registry, name);
    }
}

impl<W: 'static> Registry<W> {
    /// Registers the tweens on one type of [`Target`] for snapshots and saves, whatever their settings and
    /// whichever of the library's curves they have: moves, springs, jumps, colours, punches, shakes and
    /// paths, of the value or of its axes. For a [`SliceTarget`], it registers batches.
    ///
    /// It covers every [`Sequence`](crate::Sequence) of those too. One that mixes types of target is
    /// registered as any instruction is. A tween with a closure cannot be saved.
    ///
    /// `constructor` returns the target, as the name of a tuple struct does. It is never called.
    ///
    /// ```
    /// # use coroutine_core::{Registry, prelude::*, target};
    /// target!(Volume(channel: usize): f32 = |mixer: [f32; 2]| *mixer.get_mut(channel)?);
    ///
    /// let (mut mixer, mut scheduler, mut registry) = ([1.0; 2], Scheduler::new(), Registry::new());
    /// registry.add_tweens("volume", Volume);
    ///
    /// let fade = |channel| Tween::target(Volume(channel), 0.0, 1);
    /// scheduler.start(&mut mixer, fade(0).spring(0.2));
    /// scheduler.start(&mut mixer, Sequence::new().interval(2).then(fade(1)));
    /// assert!(scheduler.save(&registry).is_ok());
    /// ```
    ///
    /// # Panics
    ///
    /// If the name is taken.
    #[track_caller]
    pub fn add_tweens<Arguments, T: Savable<W, Kind>, Kind>(
        &mut self,
        name: impl Into<Cow<'static, str>>,
        _constructor: impl Constructor<Arguments, Instruction = T>,
    ) -> &mut Self {
        T::register(self, name.into());
        self
    }

    /// Does what [`add_tweens`](Self::add_tweens) does, for all that the `do_` methods of one type
    /// of id make, and for single axes of its translation and scale.
    ///
    /// # Panics
    ///
    /// If the name is taken.
    #[track_caller]
    pub fn add_transform_tweens<Arguments, Id, Marker: 'static>(
        &mut self,
        name: impl Into<Cow<'static, str>>,
        _constructor: impl Constructor<Arguments, Instruction = Id>,
    ) -> &mut Self
    where
        Id: TransformId<Marker, World = W> + Data,
    {
        AnyTween::<OnTransform<Id, Marker>>::register(self, name.into());
        self
    }
}

/// One of some types of tween that have no steps.
trait Leaves: Data {
    type World: 'static;

    fn copy(tween: &dyn Any) -> Option<Self>;

    fn animation(&self) -> &dyn Animation<Self::World>;

    fn animation_mut(&mut self) -> &mut dyn Animation<Self::World>;
}

macro_rules! leaf {
    ([$($generics:tt)*] $track:ty, $copy:expr) => {
        impl<$($generics)*> Leaves for Tween<$track> {
            type World = T::World;

            fn copy(tween: &dyn Any) -> Option<Self> {
                tween.downcast_ref().cloned().or_else(|| $copy(tween))
            }

            fn animation(&self) -> &dyn Animation<T::World> {
                self
            }

            fn animation_mut(&mut self) -> &mut dyn Animation<T::World> {
                self
            }
        }
    };
}

leaf!([T: SliceTarget<Item: Tweenable + Data> + Data] Batch<T>, |_| None);
leaf!([T: Target<Value: Tweenable + Data> + Data, S: Steering<T> + Data] Travel<T, Easing, S>, |_| None);
leaf!([T: Target<Value: Tweenable + Data> + Data] Property<T>, |tween| color::<T, 3>(tween).or(color::<T, 4>(tween)));

fn color<T: Target + Data, const N: usize>(tween: &dyn Any) -> Option<Tween<Property<T>>> {
    let tween = tween.downcast_ref::<Tween<Property<T, Easing, Channels<N>>>>();
    let tween = tween
        .filter(|_| ColorAccess::<T::Value>::known().is_some())?
        .clone();
    Some(tween.map_track(|track| track.map(Some, |_| Builtin)))
}

/// A positional format saves a variant by its index, so a new one goes last.
macro_rules! leaves {
    ($name:ident<$($parameter:ident),*> on $world:ty where [$($bounds:tt)*] {
        $($(#[$attribute:meta])* $variant:ident($leaves:ty),)*
    }) => {
        #[derive(Serialize, Deserialize)]
        #[serde(bound = "")]
        enum $name<$($parameter),*> where $($bounds)* {
            $($(#[$attribute])* $variant($leaves),)*
        }

        impl<$($parameter),*> Clone for $name<$($parameter),*> where $($bounds)* {
            fn clone(&self) -> Self {
                match self {
                    $(Self::$variant(leaf) => Self::$variant(leaf.clone()),)*
                }
            }
        }

        impl<$($parameter),*> Leaves for $name<$($parameter),*> where $($bounds)* {
            type World = $world;

            fn copy(tween: &dyn Any) -> Option<Self> {
                None$(.or_else(|| <$leaves>::copy(tween).map(Self::$variant)))*
            }

            fn animation(&self) -> &dyn Animation<$world> {
                match self {
                    $(Self::$variant(leaf) => leaf.animation(),)*
                }
            }

            fn animation_mut(&mut self) -> &mut dyn Animation<$world> {
                match self {
                    $(Self::$variant(leaf) => leaf.animation_mut(),)*
                }
            }
        }
    };
}

// The aliases are for format 2, which had a variant for each shape.
leaves!(OnTarget<T> on T::World where [T: Target<Value: Tweenable + Data> + Data] {
    #[serde(alias = "Wobble")]
    Move(Tween<Property<T>>),
    Axis(Tween<Property<Part<T, Axis>>>),
    Plane(Tween<Property<Part<T, Plane>>>),
    Path(Tween<Travel<T>>),
});

leaves!(Whole<T> on T::World where [T: Target<Value: Tweenable + Data> + Data] {
    #[serde(alias = "Wobble")]
    Move(Tween<Property<T>>),
});

leaves!(OnTransform<Id, M> on Id::World where [Id: TransformId<M> + Data, M: 'static] {
    Translation(Whole<Translation<Id, M>>),
    Rotation(Whole<Rotation<Id, M>>),
    Scale(Whole<Scale<Id, M>>),
    TranslationXy(Whole<Part<Translation<Id, M>, Plane>>),
    ScaleXy(Whole<Part<Scale<Id, M>, Plane>>),
    LookAt(Whole<LookAt<Rotation<Id, M>>>),
    Path(Tween<Travel<Translation<Id, M>>>),
    FacingPath(Tween<Travel<Translation<Id, M>, Easing, Forwards>>),
    TranslationAxis(Whole<Part<Translation<Id, M>, Axis>>),
    ScaleAxis(Whole<Part<Scale<Id, M>, Axis>>),
});

#[derive(Serialize, Deserialize)]
#[serde(bound = "", rename = "Covered")]
enum AnyTween<L: Leaves> {
    Tween(L),
    Interval(Tween<Gap<L::World>>),
    #[serde(alias = "Eased")]
    Sequence(Tween<Steps<L::World, List<L>>>),
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(bound = "", transparent)]
struct List<L: Leaves>(Vec<AnyTween<L>>);

impl<L: Leaves> Clone for AnyTween<L> {
    fn clone(&self) -> Self {
        match self {
            Self::Tween(leaf) => Self::Tween(leaf.clone()),
            Self::Interval(tween) => Self::Interval(tween.clone()),
            Self::Sequence(tween) => Self::Sequence(tween.clone()),
        }
    }
}

impl<L: Leaves> AnyTween<L> {
    #[track_caller]
    fn register(registry: &mut Registry<L::World>, name: Cow<'static, str>) {
        registry.add(name, |tween: Self| tween).add_stand_in(|ask| {
            let copy = |tween: &dyn Timeline<L::World>| Self::copy(tween).map(AnyInstruction::new);
            let mut request = StandIn { copy, made: None };
            ask(&mut request);
            request.made
        });
    }

    fn copy(tween: &dyn Timeline<L::World>) -> Option<Self> {
        let Some(Outline { frame, steps }) = tween.outline() else {
            let (leaf, any) = (L::copy(tween).map(Self::Tween), tween as &dyn Any);
            return leaf.or_else(|| any.downcast_ref().cloned().map(Self::Interval));
        };
        let steps = List(steps.into_iter().map(Self::copy).collect::<Option<_>>()?);
        let track = frame
            .track
            .downcast_ref::<Steps<L::World, ()>>()?
            .with_list(steps);
        Some(Self::Sequence(frame.with_track(track)))
    }
}

impl<L: Leaves> Deref for AnyTween<L> {
    type Target = dyn Animation<L::World>;

    fn deref(&self) -> &Self::Target {
        match self {
            Self::Tween(leaf) => leaf.animation(),
            Self::Interval(tween) => tween,
            Self::Sequence(tween) => tween,
        }
    }
}

impl<L: Leaves> DerefMut for AnyTween<L> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        match self {
            Self::Tween(leaf) => leaf.animation_mut(),
            Self::Interval(tween) => tween,
            Self::Sequence(tween) => tween,
        }
    }
}

impl<L: Leaves> StepList<L::World> for List<L> {
    fn count(&self) -> usize {
        self.0.len()
    }

    fn step(&self, index: usize) -> &dyn Timeline<L::World> {
        &*self.0[index]
    }

    fn step_mut(&mut self, index: usize) -> &mut dyn Timeline<L::World> {
        &mut *self.0[index]
    }
}

macro_rules! hooks {
    ($($hook:ident)*) => {$(
        fn $hook(&mut self, cx: &mut Frame<'a, L::World>) {
            (**self).$hook(cx);
        }
    )*};
}

impl<'a, L: Leaves> Instruction<Frame<'a, L::World>> for AnyTween<L> {
    type Yield = Wait;
    type Output = TweenEnd;

    hooks!(on_started on_terminated on_done relay);

    fn step(&mut self, cx: &mut Frame<'a, L::World>) -> Step<Wait, TweenEnd> {
        (**self).step(cx)
    }

    fn visit_marks(&self, visit: &mut dyn FnMut(Mark)) {
        (**self).visit_marks(visit);
    }

    fn step_for_message(
        &mut self,
        message: &mut dyn Any,
        cx: &mut Frame<'a, L::World>,
    ) -> Option<Step<Wait, TweenEnd>> {
        (**self).step_for_message(message, cx)
    }

    fn __provide(&self, request: &mut dyn Any) {
        (**self).__provide(request);
    }
}
