//! One type that stands for every shape of tween on a target, in snapshots and saves.
//!
//! A shape is recognised by its type, and copied into a [`Stored`] that plays the same. Only that
//! is compiled with the code for playing and saving, so a shape that a program lacks costs little.

mod leaves;
mod shapes;

use alloc::borrow::Cow;
use alloc::vec::Vec;
use core::any::Any;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::clock::builder::Tween;
use super::clock::callbacks::BoxedCallbacks;
use super::clock::run::{Animation, TweenEnd};
use super::clock::timeline::Timeline;
use super::curve::{CubicBezier, Ease, TunedEase};
use super::sequence::builder::{Gap, Sequence};
use super::sequence::eased::Eased;
use super::sequence::step_list::{BoxedSteps, StepList};
use super::sequence::steps::Steps;
use super::targets::Target;
use super::transform::TransformId;
use super::value::tweenable::Tweenable;
use crate::save::{Constructor, Registry};
use crate::{Frame, Instruction, Mark, Step, Wait};
use leaves::{Leaves, OnTarget, OnTransform};
use shapes::AnyCurve;

/// What can be copied and saved.
pub trait Data: Clone + Serialize + DeserializeOwned + 'static {}

impl<T: Clone + Serialize + DeserializeOwned + 'static> Data for T {}

impl<W: 'static> Registry<W> {
    /// Registers the tweens on one type of [`Target`] for snapshots and saves, whatever their
    /// curves and settings: moves, springs, jumps, colours, punches and shakes.
    ///
    /// It covers a [`Sequence::new`], [`chain`](Sequence::chain) or [`stagger`](Sequence::stagger)
    /// of those too. A sequence that is [typed](Sequence::typed) or mixes types of target, a path
    /// and a batch are registered as any instruction is. A tween with a closure cannot be saved.
    ///
    /// `constructor` returns the target, as the name of a tuple struct does. It is never called.
    ///
    /// ```
    /// # use coroutine_core::{Registry, prelude::*, tween::Target};
    /// #[derive(Clone, serde::Serialize, serde::Deserialize)]
    /// struct Volume(usize);
    /// # impl Target for Volume {
    /// #     type World = [f32; 2];
    /// #     type Value = f32;
    /// #     fn get(&self, mixer: &mut [f32; 2]) -> Option<f32> { mixer.get(self.0).copied() }
    /// #     fn set(&self, mixer: &mut [f32; 2], to: f32) -> Option<()> {
    /// #         mixer.get_mut(self.0).map(|volume| *volume = to)
    /// #     }
    /// # }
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
    pub fn add_tweens<Arguments, T>(
        &mut self,
        name: impl Into<Cow<'static, str>>,
        _constructor: impl Constructor<Arguments, Instruction = T>,
    ) -> &mut Self
    where
        T: Target<World = W, Value: Tweenable + Data> + Data,
    {
        self.add_stored::<OnTarget<T>>(name.into())
    }

    /// Does what [`add_tweens`](Self::add_tweens) does, for all that the `do_` methods of one type
    /// of id make, paths included, and for single axes of its translation and scale.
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
        self.add_stored::<OnTransform<Id, Marker>>(name.into())
    }

    #[track_caller]
    fn add_stored<L: Leaves<World = W>>(&mut self, name: Cow<'static, str>) -> &mut Self {
        self.add(name, |stored: Stored<L>| stored)
            .add_stand_in(Stored::<L>::of)
    }
}

#[derive(Serialize, Deserialize)]
#[serde(bound = "")]
enum Stored<L: Leaves> {
    Tween(L),
    Interval(Tween<Gap<L::World>>),
    Sequence(Tween<Steps<L::World, List<L>>>),
    Eased(Tween<Eased<L::World, List<L>, AnyCurve>>),
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(bound = "", transparent)]
struct List<L: Leaves>(Vec<Stored<L>>);

impl<L: Leaves> Clone for Stored<L> {
    fn clone(&self) -> Self {
        match self {
            Self::Tween(leaf) => Self::Tween(leaf.clone()),
            Self::Interval(tween) => Self::Interval(tween.clone()),
            Self::Sequence(tween) => Self::Sequence(tween.clone()),
            Self::Eased(tween) => Self::Eased(tween.clone()),
        }
    }
}

impl<L: Leaves> Stored<L> {
    fn of(tween: &dyn Any) -> Option<Self> {
        if let Some(sequence) = tween.downcast_ref::<Sequence<L::World>>() {
            let steps = Self::boxed(&sequence.track)?;
            return sequence.without_callbacks(steps).map(Self::Sequence);
        }
        L::recognise(tween)
            .or_else(|| tween.downcast_ref().cloned().map(Self::Interval))
            .or_else(|| Self::eased::<Ease>(tween))
            .or_else(|| Self::eased::<TunedEase>(tween))
            .or_else(|| Self::eased::<CubicBezier>(tween))
    }

    fn boxed(steps: &Steps<L::World, BoxedSteps<L::World>>) -> Option<Steps<L::World, List<L>>> {
        let list = steps.list().each_as_any().map(Self::of);
        Some(steps.with_list(List(list.collect::<Option<_>>()?)))
    }

    fn eased<E: Into<AnyCurve> + Copy + 'static>(tween: &dyn Any) -> Option<Self> {
        type Boxed<W, E> = Tween<Eased<W, BoxedSteps<W>, E>, BoxedCallbacks<W>>;
        let tween = tween.downcast_ref::<Boxed<L::World, E>>()?;
        let (steps, &curve) = tween.track.parts();
        let track = tween.track.with_parts(Self::boxed(steps)?, curve.into());
        tween.without_callbacks(track).map(Self::Eased)
    }

    fn animation(&self) -> &dyn Animation<L::World> {
        match self {
            Self::Tween(leaf) => leaf.animation(),
            Self::Interval(tween) => tween,
            Self::Sequence(tween) => tween,
            Self::Eased(tween) => tween,
        }
    }

    fn animation_mut(&mut self) -> &mut dyn Animation<L::World> {
        match self {
            Self::Tween(leaf) => leaf.animation_mut(),
            Self::Interval(tween) => tween,
            Self::Sequence(tween) => tween,
            Self::Eased(tween) => tween,
        }
    }
}

impl<L: Leaves> StepList<L::World> for List<L> {
    fn count(&self) -> usize {
        self.0.len()
    }

    fn step(&self, index: usize) -> &dyn Timeline<L::World> {
        self.0[index].animation()
    }

    fn step_mut(&mut self, index: usize) -> &mut dyn Timeline<L::World> {
        self.0[index].animation_mut()
    }
}

impl<'a, W: 'static, L: Leaves<World = W>> Instruction<Frame<'a, W>> for Stored<L> {
    type Yield = Wait;
    type Output = TweenEnd;

    fn step(&mut self, cx: &mut Frame<'a, W>) -> Step<Wait, TweenEnd> {
        self.animation_mut().step(cx)
    }

    fn visit_marks(&self, visit: &mut dyn FnMut(Mark)) {
        Instruction::<Frame<'a, W>>::visit_marks(self.animation(), visit);
    }

    fn step_for_message(
        &mut self,
        message: &mut dyn Any,
        cx: &mut Frame<'a, W>,
    ) -> Option<Step<Wait, TweenEnd>> {
        self.animation_mut().step_for_message(message, cx)
    }

    fn on_started(&mut self, cx: &mut Frame<'a, W>) {
        self.animation_mut().on_started(cx);
    }

    fn on_terminated(&mut self, cx: &mut Frame<'a, W>) {
        self.animation_mut().on_terminated(cx);
    }

    fn on_done(&mut self, cx: &mut Frame<'a, W>) {
        self.animation_mut().on_done(cx);
    }
}
