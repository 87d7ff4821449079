//! The tween itself, and the settings that every kind of tween has.

use alloc::boxed::Box;
use core::fmt;
use core::time::Duration;

use super::callbacks::{Attach, Event};
use super::glide::Glide;
use super::plan::{ENDLESS, Looping, Plan, Speed};
use super::timeline::{Nanos, Track};
use crate::{Frame, Seconds};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) enum Phase {
    /// Before the first run.
    Waiting,
    Playing,
    /// `on_loop` has fired, and the next run or the completion has yet to follow. A callback can
    /// pause or kill the tween here.
    RunEnded,
    Complete,
}

/// An instruction that animates the world. Start it, `yield_from!` it, or put it in a
/// [`Sequence`](super::Sequence).
///
/// | Made by | Moves | `Clone`, `Send` | Can be saved |
/// | --- | --- | --- | --- |
/// | [`Tween::to`] | the value that a closure finds | no | no |
/// | [`Tween::with`] | whatever a closure sets | no | no |
/// | [`Tween::target`], [`do_translate`](super::TransformId::do_translate) and its kin | the value that plain data names | if its parts are | unless it is given a closure |
///
/// `K` is the track, which is what one run does, and `C` holds the callbacks. A function can
/// return any tween as an [`impl Animation<W>`](super::Animation).
#[derive(Clone)]
#[must_use = "a tween does nothing until it is started or run with `yield_from!`"]
#[doc(alias = "Tweener", alias = "DOTween")]
pub struct Tween<K, C = ()> {
    pub(super) track: K,
    pub(super) callbacks: C,
    /// `None` stands for the default, and saves most tweens a fetch from memory in every frame.
    pub(super) plan: Option<Box<Plan>>,
    /// The time since the start, delay included. During a glide it is the moment at which the
    /// glide's clock is zero. In a sequence it is unused.
    pub(super) position: Nanos,
    pub(super) glide: Glide,
    pub(super) phase: Phase,
    /// False before the first step, which adds no time.
    pub(super) is_ticking: bool,
}

impl<K, C> crate::private::Builder for Tween<K, C> {}

impl<K, C> Tween<K, C> {
    pub(super) fn from_track(track: K) -> Self
    where
        C: Default,
    {
        Self {
            track,
            callbacks: C::default(),
            plan: None,
            position: 0,
            glide: Glide::NONE,
            phase: Phase::Waiting,
            is_ticking: false,
        }
    }

    pub(super) fn rebuild<L, D>(self, change: impl FnOnce(K, C) -> (L, D)) -> Tween<L, D> {
        let position = self.elapsed();
        let (track, callbacks) = change(self.track, self.callbacks);
        Tween {
            track,
            callbacks,
            plan: self.plan,
            position,
            glide: Glide::NONE,
            phase: self.phase,
            is_ticking: self.is_ticking,
        }
    }

    pub(super) fn map_track<L>(self, change: impl FnOnce(K) -> L) -> Tween<L, C> {
        self.rebuild(|track, callbacks| (change(track), callbacks))
    }

    pub(super) fn on<F>(self, event: Event, callback: F) -> Tween<K, C::Out>
    where
        C: Attach<F>,
    {
        self.rebuild(|track, callbacks| (track, callbacks.attach(event, callback)))
    }

    #[inline]
    pub(super) fn plan(&self) -> &Plan {
        self.plan.as_deref().unwrap_or(&Plan::DEFAULT)
    }

    /// The time since the start, whether or not the tween is gliding.
    pub(super) fn elapsed(&self) -> Nanos {
        self.position.saturating_add_signed(self.glide.clock())
    }

    pub(super) fn stop_gliding(&mut self) {
        (self.position, self.glide) = (self.elapsed(), Glide::NONE);
    }

    pub(super) fn plan_mut(&mut self) -> &mut Plan {
        self.stop_gliding();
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
        match Speed::new(factor) {
            Ok(speed) => self.plan_mut().speed = speed,
            Err(error) => panic!("{error}"),
        }
        self
    }

    /// Ignores the scheduler's time scale, as a pause menu must. The steps of a sequence follow
    /// the sequence's setting.
    #[doc(alias = "SetUpdate", alias = "realtime")]
    pub fn unscaled(mut self) -> Self {
        self.plan_mut().unscaled = true;
        self
    }

    /// With `false`, a tween that completes wakes its waiters but stays on the scheduler until it
    /// is killed, so that it can be [restarted](super::Tweens::restart).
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

    /// Calls `callback` at the end of each run, the last included.
    #[doc(alias = "OnStepComplete")]
    pub fn on_loop<F>(self, callback: F) -> Tween<K, C::Out>
    where
        F: FnMut(&mut Frame<'_, K::World>),
        C: Attach<F>,
    {
        self.on(Event::Loop, callback)
    }

    /// Calls `callback` after the last run. It is not called if the tween is killed first, or if
    /// its target is gone.
    #[doc(alias = "OnComplete")]
    pub fn on_complete<F>(self, callback: F) -> Tween<K, C::Out>
    where
        F: FnMut(&mut Frame<'_, K::World>),
        C: Attach<F>,
    {
        self.on(Event::Complete, callback)
    }

    /// Calls `callback` once when the tween ends: killed, auto-killed after it completes, or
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
            .field("position", &Duration::from_nanos(self.elapsed()))
            .field("run", &self.plan().run)
            .finish_non_exhaustive()
    }
}
