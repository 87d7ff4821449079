//! What the host drives.

use alloc::boxed::Box;
use alloc::rc::Rc;
use core::cell::RefCell;
use core::fmt;
use core::time::Duration;

#[cfg(feature = "std")]
use super::remote::Remote;
use crate::scheduler::engine::body::Startable;
use crate::scheduler::engine::plugin::Plugin;
use crate::scheduler::engine::state::{Core, Frame};
use crate::scheduler::tables::slot::Flags;
use crate::scheduler::values::output::Output;
use crate::scheduler::values::panic::{Panic, complain};
use crate::scheduler::values::position::Cursor;
use crate::scheduler::values::select::Owner;
use crate::scheduler::values::time::{Phase, Time};
use crate::{Handle, Seconds};

/// Runs coroutines over a world `W`.
///
/// Call [`tick`](Self::tick) once a frame, or call its parts with your own work between them:
/// [`begin_frame`](Self::begin_frame), [`fixed_steps`](Self::fixed_steps),
/// [`update`](Self::update), [`late_update`](Self::late_update) and [`end_frame`](Self::end_frame).
///
/// Dropping a scheduler drops its coroutines, but calls no hook, handler or `finally`, since those
/// need the world. Terminate [`Select::All`](crate::Select::All) first if they matter.
pub struct Scheduler<W = ()> {
    pub(in crate::scheduler) core: Core<W>,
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
        let mut frame = Frame {
            world,
            time: self.time(),
            core: &mut self.core,
            cursor: Cursor::TRUNK,
        };
        #[cfg(feature = "tween")]
        if frame.core.services.tweens.are_unknown {
            frame.register_tweens();
        }
        if !frame.core.services.pending_cleanups.is_empty() {
            frame.run_pending_cleanups();
        }
        if frame.core.services.restored.is_some() {
            frame.report_restore();
        }
        frame
    }

    /// Starts an instruction, and runs it to its first yield before returning.
    #[doc(alias = "StartCoroutine")]
    #[track_caller]
    pub fn start(&mut self, world: &mut W, instruction: impl Startable<W>) -> Handle {
        self.frame(world).start(instruction)
    }

    /// Runs one whole frame that is `delta` long in real time.
    pub fn tick(&mut self, world: &mut W, delta: Duration) {
        // What a restore has left to clean up belongs to the frame that was restored.
        self.frame(world);
        self.begin_frame(delta);
        self.fixed_steps(world);
        self.update(world);
        self.end_frame(world);
    }

    /// Begins a frame that is `delta` long in real time. Steps nothing.
    pub fn begin_frame(&mut self, delta: Duration) {
        self.core.services.scales_time = false;
        self.core
            .begin_frame(self.core.clock.apply_scale(delta), delta.nanos());
    }

    /// Begins a frame for a host that scales time itself. The time scale is not applied.
    pub fn begin_scaled_frame(&mut self, scaled_delta: Duration, real_delta: Duration) {
        self.core.services.scales_time = true;
        self.core
            .begin_frame(scaled_delta.nanos(), real_delta.nanos());
    }

    /// Runs as many fixed steps as scaled time has paid for, up to the cap.
    pub fn fixed_steps(&mut self, world: &mut W) {
        for left in (0..self.core.clock.take_fixed_steps()).rev() {
            self.fixed_step(world, self.fixed_delta());
            // At a high time scale there can be millions.
            if self.core.queues.phases[Phase::FixedUpdate.queue()].is_empty()
                && !self.core.has_commands()
            {
                return self.core.clock.skip_fixed_steps(left);
            }
        }
    }

    /// Runs one fixed step, for a host that drives them itself in place of
    /// [`fixed_steps`](Self::fixed_steps).
    #[doc(alias = "FixedUpdate")]
    pub fn fixed_step(&mut self, world: &mut W, delta: Duration) {
        #[cfg(feature = "std")]
        self.frame(world).run_remote_commands();
        self.core.clock.begin_fixed_step(delta);
        self.pass(world, Phase::FixedUpdate, delta.nanos());
    }

    /// Runs the frame's update. A second call in one frame logs an error and does nothing.
    pub fn update(&mut self, world: &mut W) {
        if self.core.clock.updated {
            return complain(format_args!("`update` needs a `begin_frame` before it"));
        }
        let mut frame = self.frame(world);
        #[cfg(feature = "std")]
        frame.run_remote_commands();
        frame.end_orphans();
        self.core.clock.updated = true;
        self.pass(world, Phase::Update, self.core.clock.delta);
    }

    /// Runs the frame's late update, unless it has had one.
    #[doc(alias = "LateUpdate")]
    pub fn late_update(&mut self, world: &mut W) {
        if !core::mem::replace(&mut self.core.clock.late, true) {
            self.pass(world, Phase::LateUpdate, self.core.clock.delta);
        }
    }

    /// Runs the end of the frame, and before it the late update if that has been left out.
    pub fn end_frame(&mut self, world: &mut W) {
        self.late_update(world);
        #[cfg(feature = "std")]
        self.frame(world).run_remote_commands();
        self.core.clock.ended = true;
        self.pass(world, Phase::EndOfFrame, self.core.clock.delta);
    }

    fn pass(&mut self, world: &mut W, phase: Phase, delta: u64) {
        let mut frame = self.frame(world);
        frame.time = Time::new(&frame.core.clock, Some(phase), delta);
        frame.run_pass(phase);
        for error in frame.core.services.unclaimed.errors.take() {
            frame.tell_host(&error);
        }
    }

    /// The time of the frame that was begun last.
    #[inline]
    #[must_use]
    pub fn time(&self) -> Time {
        Time::new(&self.core.clock, None, self.core.clock.delta)
    }

    /// Whether the frame that was begun last has had its [`update`](Self::update).
    ///
    /// After a restore or a load, this tells a host where in the frame to carry on.
    #[must_use]
    pub fn is_updated(&self) -> bool {
        self.core.clock.updated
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
    ///
    /// A time scale above 1 multiplies the cap, so only a frame that is long in real time loses any.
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
        #[cfg(feature = "tween")]
        self.core
            .dissolve_arrays(|_| true, self.core.clock.next_update());
    }

    /// Has `handler` called for every panic in a run, and every `Err` that a run returns and nobody
    /// takes. Both are also logged. Replaces an earlier one.
    pub fn on_panic(&mut self, handler: impl FnMut(&mut Frame<'_, W>, &Panic) + 'static) {
        self.core.services.on_panic = Some(Rc::new(RefCell::new(handler)));
    }

    /// Calls `handler` for each run that returns, unless a [`Task`](crate::Task) is held for it, so that
    /// a host can deal with outputs in its own way. Replaces an earlier one.
    ///
    /// The value can be taken if the run is a coroutine, or was started with a task.
    ///
    /// ```
    /// use coroutine_core::prelude::*;
    ///
    /// #[co::coroutine]
    /// fn open_door() -> Result<(), &'static str> {
    ///     Err("it is locked")
    /// }
    ///
    /// let (mut scheduler, mut log) = (Scheduler::<String>::new(), String::new());
    /// scheduler.on_output(|log, mut output| {
    ///     if let Some(Err::<(), &str>(error)) = output.take() {
    ///         *log = format!("{}: {error}", output.name());
    ///     }
    /// });
    /// scheduler.start(&mut log, open_door());
    /// assert_eq!(log, "open_door: it is locked");
    /// ```
    pub fn on_output(&mut self, handler: impl Fn(&mut W, Output<'_>) + 'static) {
        self.core.services.on_output = Some(Box::new(handler));
    }

    #[doc(hidden)]
    pub fn __set_plugin(&mut self, plugin: Rc<impl Plugin<W> + 'static>) {
        self.core.services.plugin = Some(plugin);
    }

    /// A way to control this scheduler from any thread.
    #[cfg(feature = "std")]
    pub fn remote(&mut self) -> Remote<W> {
        Remote::new(self.core.services.commands.get_or_insert_default())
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
