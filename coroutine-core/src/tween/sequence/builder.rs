//! A sequence is built by adding steps, each with an anchor that says when it starts.
//!
//! Adding a step changes the sequence's type, unless it has been boxed.

use alloc::boxed::Box;
use alloc::string::String;
use alloc::vec::Vec;
use core::iter;
use core::marker::PhantomData;
use core::time::Duration;

use super::eased_time::EasedTime;
use super::layout::Anchor;
use super::schedule::Schedule;
use super::step_list::{BoxedSteps, IntoBoxes, Push, StepList};
use super::steps::Steps;
use crate::tween::accept;
use crate::tween::clock::builder::Tween;
use crate::tween::clock::callbacks::{Also, BoxedCallbacks, Callbacks, Event};
use crate::tween::clock::plan::Speed;
use crate::tween::clock::timeline::{Moment, Nanos, Timeline, Track, Written};
use crate::tween::curve::{Curve, IntoCurve};
use crate::tween::index::context::Context;
use crate::{Frame, Seconds};

/// Tweens, intervals and callbacks on one timeline.
///
/// A sequence is a [`Tween`], so it is delayed, repeated, controlled and nested like any other.
///
/// ```
/// use std::time::Duration;
/// use coroutine_core::prelude::*;
///
/// #[derive(Default)]
/// struct Panel { x: f32, alpha: f32, open: bool }
///
/// let second = Duration::from_secs(1);
/// let slide_in = Sequence::new()
///     .then(Tween::field(|panel: &mut Panel| Some(&mut panel.x), 200.0, second))
///     .join(Tween::field(|panel: &mut Panel| Some(&mut panel.alpha), 1.0, second / 2))
///     .call(|cx| cx.world.open = true);
///
/// let (mut panel, mut scheduler) = (Panel::default(), Scheduler::new());
/// scheduler.start(&mut panel, slide_in);
/// scheduler.tick(&mut panel, second);
/// assert_eq!((panel.x, panel.alpha, panel.open), (200.0, 1.0, true));
/// ```
///
/// A sequence learns its world from its first tween. If a `call` comes before that, name the world,
/// as in `Sequence::<Panel>::new().call(|cx| ..)`; otherwise rustc stops with E0282.
///
/// As a type, this is a sequence that has been [boxed](Tween::boxed).
pub type Sequence<W> = Tween<Steps<W, BoxedSteps<W>>, BoxedCallbacks<W>>;

/// A step that calls `F`.
type Call<W, F> = Tween<Gap<W>, Also<(), F>>;

/// The track of a sequence's interval, which does nothing for a while.
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Gap<W> {
    length: Nanos,
    #[cfg_attr(feature = "serde", serde(skip))]
    world: PhantomData<fn(&mut W)>,
}

impl<W> Gap<W> {
    fn tween(length: impl Seconds) -> Tween<Self> {
        let (length, world) = (length.nanos(), PhantomData);
        Tween::from_track(Self { length, world })
    }
}

impl<W> Clone for Gap<W> {
    fn clone(&self) -> Self {
        Self { ..*self }
    }
}

impl<W: 'static> Track for Gap<W> {
    type World = W;

    fn summary(&self) -> String {
        "an interval".into()
    }

    fn length(&self) -> Nanos {
        self.length
    }

    fn scale_time(&mut self, speed: Speed) {
        self.length = speed.time_for(self.length);
    }

    fn show(&mut self, _: Moment<'_>, _: &mut Context<'_, '_, W>) -> Written {
        Ok(0)
    }
}

impl<W: 'static> Default for Sequence<W> {
    fn default() -> Self {
        Self::new().boxed()
    }
}

/// Ways to begin a [`Sequence`].
impl<W: 'static> Sequence<W> {
    /// An empty sequence. It keeps each step in its type, so it is `Clone` and `Send`, and can be saved,
    /// whenever all its steps are and can. To add steps in a loop, [box](Tween::boxed) it.
    pub fn new() -> Tween<Steps<W, ()>> {
        Tween::from_track(Schedule::new((), []).into())
    }

    /// A sequence that begins with any number of tweens of one type, one
    /// after another.
    pub fn chain<S: Timeline<W>>(steps: impl IntoIterator<Item = S>) -> Tween<Steps<W, Vec<S>>> {
        Self::listed(steps, iter::repeat(Anchor::Then))
    }

    /// A sequence that begins with any number of tweens of one type, each
    /// starting `gap` after the one before it started.
    ///
    /// ```
    /// # use std::time::Duration;
    /// # use coroutine_core::prelude::*;
    /// let rise = |row: usize| Tween::field(move |rows: &mut [f32; 3]| rows.get_mut(row), 4.0, 1);
    /// let (mut rows, mut scheduler) = ([0.0; 3], Scheduler::new());
    /// scheduler.start(&mut rows, Sequence::stagger(0.25, (0..3).map(rise)));
    /// scheduler.tick(&mut rows, Duration::from_millis(500));
    /// assert_eq!(rows, [2.0, 1.0, 0.0]);
    /// ```
    pub fn stagger<S: Timeline<W>>(
        gap: impl Seconds,
        steps: impl IntoIterator<Item = S>,
    ) -> Tween<Steps<W, Vec<S>>> {
        let gap = gap.nanos();
        Self::listed(
            steps,
            (0..).map(|index| Anchor::At(gap.saturating_mul(index))),
        )
    }

    fn listed<S: Timeline<W>>(
        steps: impl IntoIterator<Item = S>,
        anchors: impl Iterator<Item = Anchor>,
    ) -> Tween<Steps<W, Vec<S>>> {
        let mut steps: Vec<S> = steps.into_iter().collect();
        steps.iter_mut().for_each(S::become_step);
        let anchors = anchors.take(steps.len());
        Tween::from_track(Schedule::new(steps, anchors).into())
    }
}

/// The steps of a [`Sequence`].
impl<W: 'static, L: StepList<W>, E, C> Tween<Steps<W, L, E>, C> {
    #[track_caller]
    fn place<S: Timeline<W>>(self, place: Anchor, step: S) -> Tween<Steps<W, L::Out, E>, C>
    where
        L: Push<S>,
    {
        let tween = self.map_track(|steps| steps.map(|schedule| schedule.push(place, step)));
        accept(tween.track.check());
        tween
    }

    /// Boxes its steps and callbacks. From then on its type stays the same as it grows, but it is not
    /// `Clone`, `Send` or `Serialize`.
    ///
    /// ```
    /// # use coroutine_core::prelude::*;
    /// let mut steps: Sequence<[f32; 3]> = Sequence::new().boxed();
    /// for row in 0..3 {
    ///     steps = steps.then(Tween::field(move |rows: &mut [f32; 3]| rows.get_mut(row), 1.0, 1));
    /// }
    /// ```
    pub fn boxed(self) -> Tween<Steps<W, BoxedSteps<W>, E>, BoxedCallbacks<W>>
    where
        L: IntoBoxes<W>,
        C: Callbacks<W>,
    {
        self.rebuild(|steps, callbacks| {
            let steps = steps.map(|schedule| schedule.map(L::into_boxes));
            (steps, BoxedCallbacks(alloc::vec![Box::new(callbacks)]))
        })
    }

    /// Plays `step` when everything added so far has ended: never, after an endless step.
    #[doc(alias = "Append", alias = "Chain")]
    pub fn then<S: Timeline<W>>(self, step: S) -> Tween<Steps<W, L::Out, E>, C>
    where
        L: Push<S>,
    {
        self.place(Anchor::Then, step)
    }

    /// Starts `step` together with the last one added by [`then`](Self::then),
    /// [`interval`](Self::interval) or [`call`](Self::call).
    #[doc(alias = "Group")]
    pub fn join<S: Timeline<W>>(self, step: S) -> Tween<Steps<W, L::Out, E>, C>
    where
        L: Push<S>,
    {
        self.place(Anchor::Join, step)
    }

    /// Starts `step` this long into each run of the sequence.
    pub fn insert<S: Timeline<W>>(self, at: impl Seconds, step: S) -> Tween<Steps<W, L::Out, E>, C>
    where
        L: Push<S>,
    {
        self.place(Anchor::At(at.nanos()), step)
    }

    /// Plays `step` first, and everything added so far that much later.
    ///
    /// To prepend an interval or a call, prepend a sequence that holds it.
    #[doc(alias = "PrependInterval", alias = "PrependCallback")]
    pub fn prepend<S: Timeline<W>>(self, step: S) -> Tween<Steps<W, L::Out, E>, C>
    where
        L: Push<S>,
    {
        self.place(Anchor::Before, step)
    }

    /// Has the time of each run follow `curve`, on top of the steps' own easings.
    ///
    /// The curve is cut off at 0 and 1. Where it falls, as a bounce does, the steps play backwards.
    /// Each callback fires only the first time in a run that it is passed.
    ///
    /// # Panics
    ///
    /// If a step is endless or goes `at_speed`, so that the sequence's length is not known.
    #[track_caller]
    pub fn ease<F: Curve>(self, curve: impl IntoCurve<F>) -> Tween<Steps<W, L, F>, C> {
        let eased = Some(Box::new(EasedTime::new(curve.into_curve())));
        let tween = self.map_track(|Steps { schedule, .. }| Steps { schedule, eased });
        accept(tween.track.check());
        tween
    }

    /// Adds a stretch of time in which nothing happens.
    #[doc(alias = "AppendInterval")]
    pub fn interval(self, length: impl Seconds) -> Tween<Steps<W, L::Out, E>, C>
    where
        L: Push<Tween<Gap<W>>>,
    {
        self.then(Gap::tween(length))
    }

    /// Calls `callback` when everything added so far has ended. It is called once in each run,
    /// also in the backward runs of a yoyo.
    #[doc(alias = "AppendCallback")]
    pub fn call<F>(self, callback: F) -> Tween<Steps<W, L::Out, E>, C>
    where
        F: FnMut(&mut Frame<'_, W>) + 'static,
        L: Push<Call<W, F>>,
    {
        self.then(Gap::tween(Duration::ZERO).on(Event::Cue, callback))
    }

    /// Calls `callback` this long into each run of the sequence.
    #[doc(alias = "InsertCallback")]
    pub fn call_at<F>(self, at: impl Seconds, callback: F) -> Tween<Steps<W, L::Out, E>, C>
    where
        F: FnMut(&mut Frame<'_, W>) + 'static,
        L: Push<Call<W, F>>,
    {
        self.insert(at, Gap::tween(Duration::ZERO).on(Event::Cue, callback))
    }
}
