//! The tween itself, and the settings that every kind of tween has.
//!
//! A setting that most tweens leave alone is in a [`Plan`], which is allocated when the first is given.

use alloc::boxed::Box;
use core::fmt;
use core::time::Duration;

use super::callbacks::{Attach, Event};
use super::fast_path::RunTime;
use super::plan::{ENDLESS, Looping, Plan, Speed};
use super::timeline::{Nanos, Phase, Track};
use crate::tween::index::{Id, Registration};
use crate::{Frame, Seconds};

/// An instruction that animates the world. Start it, `yield_from!` it, or put it in a
/// [`Sequence`](crate::Sequence).
///
/// | Made by | Moves |
/// | --- | --- |
/// | [`Tween::field`] | the value that a closure finds |
/// | [`Tween::target`], [`do_translate`](crate::tween::TransformId::do_translate) and its kin | the value that plain data names |
/// | [`Tween::setter`] | whatever a closure sets |
/// | [`Tween::path`] | a point along a path |
/// | [`Tween::batch`] | every value of a slice |
///
/// A tween is `Clone` and `Send` if its parts are, and can be saved if they are data.
///
/// `K` is the track, which is what one run does, and `C` holds the callbacks. Every move, spring, jump,
/// punch and shake of a target `T` is a `Tween<Property<T>>`, whatever its settings and whichever of the
/// library's curves it has. A function can return any tween as an
/// [`impl Animation<W>`](crate::tween::Animation).
#[derive(Clone)]
#[must_use = "a tween does nothing until it is started or run with `yield_from!`"]
#[doc(alias = "Tweener", alias = "DOTween")]
pub struct Tween<K, C = ()> {
    pub(crate) track: K,
    pub(super) callbacks: C,
    /// `None` stands for the default, and saves most tweens a fetch from memory in every frame.
    pub(super) plan: Option<Box<Plan>>,
    /// The time since the start, delay included. In a sequence it is unused.
    pub(super) time: RunTime,
    pub(super) phase: Phase,
    /// False before the first step, which adds no time.
    pub(super) is_ticking: bool,
    /// Whether `on_kill` has fired.
    pub(super) has_ended: bool,
    pub(super) registration: Registration,
    /// What the track said of its last write.
    pub(super) address: usize,
}

impl<K, C> Tween<K, C> {
    pub(crate) fn from_track(track: K) -> Self
    where
        C: Default,
    {
        Self {
            track,
            callbacks: C::default(),
            plan: None,
            time: RunTime::halted_at(0),
            phase: Phase::Waiting,
            is_ticking: false,
            has_ended: false,
            registration: Registration(Id::NONE),
            address: 0,
        }
    }

    pub(crate) fn rebuild<L, D>(self, change: impl FnOnce(K, C) -> (L, D)) -> Tween<L, D> {
        let time = RunTime::halted_at(self.position());
        let (track, callbacks) = change(self.track, self.callbacks);
        Tween {
            track,
            callbacks,
            plan: self.plan,
            time,
            phase: self.phase,
            is_ticking: self.is_ticking,
            has_ended: self.has_ended,
            registration: self.registration,
            address: self.address,
        }
    }

    /// A copy of the clock, around another track and with no callbacks.
    pub(crate) fn with_track<L>(&self, track: L) -> Tween<L> {
        Tween {
            plan: self.plan.clone(),
            time: self.time,
            phase: self.phase,
            is_ticking: self.is_ticking,
            ..Tween::from_track(track)
        }
    }

    pub(crate) fn map_track<L>(self, change: impl FnOnce(K) -> L) -> Tween<L, C> {
        self.rebuild(|track, callbacks| (change(track), callbacks))
    }

    pub(crate) fn on<F>(self, event: Event, callback: F) -> Tween<K, C::Out>
    where
        C: Attach<F>,
    {
        self.rebuild(|track, callbacks| (track, callbacks.attach(event, callback)))
    }

    #[inline]
    pub(super) fn plan(&self) -> &Plan {
        Plan::of(self.plan.as_deref())
    }

    #[inline]
    pub(super) fn position(&self) -> Nanos {
        self.time.position(self.plan().fast_path_origin)
    }

    #[inline]
    pub(super) fn halt_at(&mut self, position: Nanos) {
        self.time = RunTime::halted_at(position);
    }

    pub(super) fn leave_fast_path(&mut self) {
        self.halt_at(self.position());
    }

    pub(crate) fn plan_mut(&mut self) -> &mut Plan {
        self.leave_fast_path();
        self.plan.get_or_insert_with(|| Box::new(Plan::DEFAULT))
    }

    /// Waits this long before the first run. The start value is read when the wait ends.
    #[doc(alias = "SetDelay")]
    pub fn delay(mut self, delay: impl Seconds) -> Self {
        self.plan_mut().delay = delay.nanos();
        self
    }

    /// Plays this many runs in all. With none, the tween completes without writing anything.
    #[doc(alias = "SetLoops")]
    pub fn repeat(mut self, runs: u32) -> Self {
        self.plan_mut().runs = runs.into();
        self
    }

    /// Repeats until the tween is killed.
    ///
    /// If a run takes no time that could never end a frame, so the tween logs an error and
    /// completes after one run.
    pub fn repeat_forever(mut self) -> Self {
        self.plan_mut().runs = ENDLESS;
        self
    }

    /// Plays every second run backwards. There and back is `.yoyo().repeat(2)`.
    pub fn yoyo(mut self) -> Self {
        self.plan_mut().looping = Looping::Yoyo;
        self
    }

    /// Plays `factor` times as fast, delay included.
    ///
    /// # Panics
    ///
    /// If `factor` is negative or not finite.
    #[track_caller]
    #[doc(alias = "timeScale")]
    pub fn speed(mut self, factor: f32) -> Self {
        self.plan_mut().speed = crate::tween::accept(Speed::new(factor));
        self
    }

    /// Ignores the scheduler's time scale, as a pause menu must. The steps of a sequence follow
    /// the sequence's setting.
    #[doc(alias = "SetUpdate", alias = "realtime")]
    pub fn unscaled(mut self) -> Self {
        (self.plan_mut().unscaled, self.plan_mut().is_fixed) = (true, false);
        self
    }

    /// Moves in the fixed steps and by their length, as physics does, and not in updates. The steps of a
    /// sequence follow the sequence's setting. Of this and [`unscaled`](Self::unscaled), the later counts.
    ///
    /// ```
    /// use coroutine_core::prelude::*;
    /// use std::time::Duration;
    ///
    /// let (mut scheduler, mut height) = (Scheduler::<f32>::new(), 0.0);
    /// scheduler.start(&mut height, Tween::field(|it: &mut f32| Some(it), 100.0, 0.1).fixed());
    /// scheduler.tick(&mut height, Duration::from_millis(50));
    /// assert_eq!(height, 40.0); // two steps of 20 ms
    /// ```
    #[doc(alias = "FixedUpdate")]
    pub fn fixed(mut self) -> Self {
        (self.plan_mut().unscaled, self.plan_mut().is_fixed) = (false, true);
        self
    }

    /// With `false`, a tween that completes or is replaced wakes its waiters but stays on the scheduler
    /// until it is killed, so that it can be [restarted](crate::tween::Tweens::restart).
    ///
    /// This applies to a tween that is started itself. Inside another instruction it just ends.
    #[doc(alias = "SetAutoKill")]
    pub fn auto_kill(mut self, auto_kill: bool) -> Self {
        self.plan_mut().auto_kill = auto_kill;
        self
    }
}

/// Callbacks. Any number can be added for each event, and they run in the order added.
impl<K: Track, C> Tween<K, C> {
    /// Calls `callback` when the delay ends, just before the start value is read.
    #[doc(alias = "OnStart")]
    pub fn on_start<F>(self, callback: F) -> Tween<K, C::Out>
    where
        F: FnMut(&mut Frame<'_, K::World>),
        C: Attach<F>,
    {
        self.on(Event::Start, callback)
    }

    /// Calls `callback` in each frame in which the tween plays, once its values are written. The
    /// last call comes just before `on_complete`. Seeking calls it too.
    #[doc(alias = "OnUpdate")]
    pub fn on_update<F>(self, callback: F) -> Tween<K, C::Out>
    where
        F: FnMut(&mut Frame<'_, K::World>),
        C: Attach<F>,
    {
        self.on(Event::Update, callback)
    }

    /// Calls `callback` at the end of each run, the last included.
    #[doc(alias = "OnStepComplete")]
    pub fn on_loop<F>(self, callback: F) -> Tween<K, C::Out>
    where
        F: FnMut(&mut Frame<'_, K::World>),
        C: Attach<F>,
    {
        self.on(Event::Loop, callback)
    }

    /// Calls `callback` after the last run. It is not called if the tween is killed or replaced
    /// first, or if its target is gone.
    #[doc(alias = "OnComplete")]
    pub fn on_complete<F>(self, callback: F) -> Tween<K, C::Out>
    where
        F: FnMut(&mut Frame<'_, K::World>),
        C: Attach<F>,
    {
        self.on(Event::Complete, callback)
    }

    /// Calls `callback` once when the tween ends: killed, auto-killed after it completes or is replaced, or
    /// because its target is gone. The steps of a sequence end with the sequence.
    #[doc(alias = "OnKill")]
    pub fn on_kill<F>(self, callback: F) -> Tween<K, C::Out>
    where
        F: FnMut(&mut Frame<'_, K::World>),
        C: Attach<F>,
    {
        self.on(Event::Kill, callback)
    }
}

impl<K, C> fmt::Debug for Tween<K, C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Tween")
            .field("phase", &self.phase)
            .field("position", &Duration::from_nanos(self.position()))
            .field("run", &self.plan().run)
            .finish_non_exhaustive()
    }
}
