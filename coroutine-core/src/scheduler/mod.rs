//! Runs coroutines frame by frame, as Unity does. The host owns the world and the clock.
//!
//! [`Scheduler`] is what the host drives, and [`Frame`] is what coroutines see.

mod awake;
mod body;
mod branch;
mod builder;
mod catalog;
mod combinators;
mod control;
mod custom;
pub(crate) mod description;
mod due;
mod event;
mod extras;
mod frame;
mod lifecycle;
mod marks;
mod messages;
pub(crate) mod panic;
mod pass;
mod queues;
mod remote;
mod reusable;
mod slot;
mod state;
mod task;
mod time;
mod tracker;
mod waits;

use alloc::boxed::Box;
use core::fmt;
use core::time::Duration;

pub use body::Startable;
pub use builder::RunBuilder;
pub use catalog::UnknownName;
pub use combinators::{
    All, AllMany, Race, RaceMany, Timeout, Winner, all, all_many, race, race_many, timeout,
};
pub use control::{Owner, Select};
pub use custom::{FromFn, KeepWaiting, WaitFor, Waiting, from_fn, wait_for};
pub use event::{Ending, Event};
pub use frame::Frame;
pub use panic::Panic;
pub use remote::{Remote, RemoteSelect, Ticket};
pub use reusable::{Execution, Reusable};
pub use task::{Outcome, Task};
pub use time::{Phase, Time};
pub use tracker::{RunInfo, WaitingFor};

pub(crate) use panic::complain;

use crate::{Handle, Seconds};
use slot::Flags;
use state::Core;

/// How deep starts may nest: a coroutine that starts one before its first yield, and so on.
pub const MAX_DEPTH: u32 = 128;

/// Runs coroutines over a world `W`.
///
/// Call [`tick`](Self::tick) once a frame, or call its parts with your own work between them:
/// [`begin_frame`](Self::begin_frame), [`fixed_steps`](Self::fixed_steps),
/// [`update`](Self::update) and [`end_frame`](Self::end_frame).
///
/// Dropping a scheduler drops its coroutines, but calls no hook, handler or `finally`, since those
/// need the world. Terminate [`Select::All`] first if they matter.
pub struct Scheduler<W = ()> {
    core: Core<W>,
}

impl<W> Scheduler<W> {
    /// A scheduler at frame 0, with nothing to run.
    #[must_use]
    pub fn new() -> Self {
        Self { core: Core::new() }
    }

    /// The view that coroutines get, through which the host starts and controls them too.
    #[inline]
    pub fn frame<'a>(&'a mut self, world: &'a mut W) -> Frame<'a, W> {
        Frame {
            world,
            time: self.time(),
            core: &mut self.core,
        }
    }

    /// Starts an instruction, and runs it to its first yield before returning.
    #[doc(alias = "StartCoroutine")]
    #[track_caller]
    pub fn start(&mut self, world: &mut W, instruction: impl Startable<W>) -> Handle {
        self.frame(world).start(instruction)
    }

    /// Runs one whole frame that is `delta` long in real time.
    pub fn tick(&mut self, world: &mut W, delta: Duration) {
        self.begin_frame(delta);
        self.fixed_steps(world);
        self.update(world);
        self.end_frame(world);
    }

    /// Begins a frame that is `delta` long in real time. Steps nothing.
    pub fn begin_frame(&mut self, delta: Duration) {
        let clock = &mut self.core.clock;
        clock.begin_frame(clock.scaled(delta), delta.nanos());
    }

    /// Begins a frame for a host that scales time itself. The time scale is not applied.
    pub fn begin_scaled_frame(&mut self, scaled_delta: Duration, real_delta: Duration) {
        let clock = &mut self.core.clock;
        clock.begin_frame(scaled_delta.nanos(), real_delta.nanos());
    }

    /// Runs as many fixed steps as scaled time has paid for, up to the cap.
    pub fn fixed_steps(&mut self, world: &mut W) {
        for _ in 0..self.core.clock.take_fixed_steps() {
            self.fixed_step(world, self.fixed_delta());
        }
    }

    /// Runs one fixed step, for a host that drives them itself in place of
    /// [`fixed_steps`](Self::fixed_steps).
    #[doc(alias = "FixedUpdate")]
    pub fn fixed_step(&mut self, world: &mut W, delta: Duration) {
        self.frame(world).obey_remotes();
        self.core.clock.fixed_steps += 1;
        self.pass(world, Phase::FixedUpdate, delta.nanos());
    }

    /// Runs the frame's update. A second call in one frame logs an error and does nothing.
    pub fn update(&mut self, world: &mut W) {
        if self.core.clock.updated {
            return complain(format_args!("`update` needs a `begin_frame` before it"));
        }
        let mut frame = self.frame(world);
        frame.obey_remotes();
        frame.end_orphans();
        self.core.clock.updated = true;
        self.pass(world, Phase::Update, self.core.clock.delta);
    }

    /// Runs the end of the frame.
    pub fn end_frame(&mut self, world: &mut W) {
        self.frame(world).obey_remotes();
        self.core.clock.ended = true;
        self.pass(world, Phase::EndOfFrame, self.core.clock.delta);
    }

    fn pass(&mut self, world: &mut W, phase: Phase, delta: u64) {
        let mut frame = self.frame(world);
        frame.time = frame.core.clock.time(Some(phase), delta);
        frame.run_pass(phase);
    }

    /// The time of the frame that was begun last.
    #[inline]
    #[must_use]
    pub fn time(&self) -> Time {
        self.core.clock.time(None, self.core.clock.delta)
    }

    /// The length of a fixed step: 20 ms unless set.
    #[must_use]
    pub fn fixed_delta(&self) -> Duration {
        Duration::from_nanos(self.core.clock.fixed_delta)
    }

    /// Sets the length of a fixed step, in scaled time.
    ///
    /// # Panics
    ///
    /// If it is zero.
    #[doc(alias = "fixedDeltaTime")]
    #[track_caller]
    pub fn set_fixed_delta(&mut self, delta: Duration) {
        assert!(!delta.is_zero(), "a fixed step must be longer than zero");
        self.core.clock.fixed_delta = delta.nanos();
    }

    /// Caps the fixed steps of one frame: 64 unless set. Steps beyond the cap are never run.
    #[doc(alias = "maximumDeltaTime")]
    pub fn set_max_fixed_steps(&mut self, steps: u16) {
        self.core.clock.max_fixed_steps = steps;
    }

    /// Tells the scheduler how to see whether an owner still exists, so that runs end with it.
    ///
    /// The check is made before each step of an owned run, and for all owned runs before each
    /// update. A host that knows when an owner goes can save that cost, and terminate by
    /// [`Owner`] then.
    pub fn set_owner_check(&mut self, exists: impl Fn(&W, Owner) -> bool + 'static) {
        self.core.services.owner_check = Some(Box::new(exists));
    }

    /// Has `handler` called for every panic in a run, which is also logged. Replaces an earlier one.
    pub fn on_panic(&mut self, handler: impl FnMut(&mut Frame<'_, W>, &Panic) + 'static) {
        self.core.services.on_panic = Some(Box::new(handler));
    }

    /// How many runs have not ended, paused ones included.
    #[must_use]
    pub fn len(&self) -> usize {
        self.core.live
    }

    /// Whether every run has ended.
    #[must_use]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Whether a run has not ended. A paused run is still executing.
    #[must_use]
    pub fn is_executing(&self, run: Handle) -> bool {
        self.core.find(run).is_some()
    }

    /// Whether a run is paused, by itself or with its parent.
    #[must_use]
    pub fn is_paused(&self, run: Handle) -> bool {
        self.core.has(run, Flags::WANTS_PAUSE)
    }
}

impl<W> Default for Scheduler<W> {
    fn default() -> Self {
        Self::new()
    }
}

impl<W> fmt::Debug for Scheduler<W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut scheduler = f.debug_struct("Scheduler");
        scheduler
            .field("len", &self.len())
            .field("time", &self.time());
        scheduler.finish_non_exhaustive()
    }
}
