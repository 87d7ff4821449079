//! What a [`Frame`] offers for starting runs, and for reading and amending them.

use core::any::Any;
use core::fmt;
use core::panic::Location;

use super::builder::RunBuilder;
use super::task::Task;
use crate::scheduler::engine::body::{Startable, boxed};
use crate::scheduler::engine::state::{Core, Frame};
use crate::scheduler::tables::slot::{Flags, Storage};
use crate::scheduler::values::clock::Clock;
use crate::scheduler::values::event::Ending;
use crate::scheduler::values::panic::complain;
use crate::scheduler::values::select::{Label, Owner};
#[cfg(feature = "std")]
use crate::scheduler::values::ticket::Ticket;
use crate::wait::as_written;
use crate::{Handle, Instruction, IntoWait, Mark, Seconds};

impl<'a, W> Frame<'a, W> {
    /// Starts an instruction, and runs it to its first yield before returning.
    ///
    /// # Panics
    ///
    /// If starts are nested more than 128 deep. Once the runs that stem from one start have hit that
    /// limit eight times, all their starts panic.
    #[doc(alias = "StartCoroutine")]
    #[track_caller]
    pub fn start(&mut self, instruction: impl Startable<W>) -> Handle {
        self.launch(boxed(instruction), Location::caller(), Flags::NONE, None)
    }

    /// Like [`start`](Self::start), but the new run pauses and resumes with the calling one, and ends
    /// with the calling scope: that run, or the child of a `yield_from!` or a combinator in it.
    ///
    /// Called by the host, it starts a run with no parent.
    #[track_caller]
    pub fn start_child(&mut self, instruction: impl Startable<W>) -> Handle {
        match self.handle() {
            Some(parent) => self.prepare(instruction).parent(parent).start(),
            None => self.start(instruction),
        }
    }

    /// Like [`start`](Self::start), but returns a view of what the run yields and how it ends.
    #[track_caller]
    pub fn start_task<I, Y, R>(&mut self, instruction: I) -> Task<Y, R>
    where
        I: for<'b> Instruction<Frame<'b, W>, Yield = Y, Output = R> + 'static,
        Y: IntoWait + Clone + 'static,
        R: 'static,
    {
        self.prepare(instruction).task()
    }

    /// Prepares a start with a name, an owner, handlers or a typed result.
    #[track_caller]
    pub fn prepare<I: Startable<W>>(&mut self, instruction: I) -> RunBuilder<'_, 'a, W, I> {
        RunBuilder::new(self, instruction, Location::caller())
    }

    /// The run whose body, hook or handler is being called, or `None` in the host's code.
    #[inline]
    #[must_use]
    pub fn handle(&self) -> Option<Handle> {
        self.core.running().map(|index| self.core.handle(index))
    }

    /// Whether a run has not ended. A paused run is still executing.
    #[inline]
    #[must_use]
    pub fn is_executing(&self, run: Handle) -> bool {
        self.core.find(run).is_some()
    }

    /// Whether a run is paused, by itself or with its parent, or will be when it yields.
    #[inline]
    #[must_use]
    pub fn is_paused(&self, run: Handle) -> bool {
        self.core.has(run, Flags::WANTS_PAUSE)
    }

    /// Whether a run that is running has been asked to end, and will when it yields.
    #[inline]
    #[must_use]
    pub fn is_terminating(&self, run: Handle) -> bool {
        self.core.has(run, Flags::TERMINATE)
    }

    /// Whether a run has not ended, and last yielded [`Wait::Idle`](crate::Wait::Idle).
    #[must_use]
    pub fn is_idle(&self, run: Handle) -> bool {
        self.core.is_idle(run)
    }

    /// Whether a run has not ended, and its instruction has this mark.
    #[must_use]
    pub fn has_mark(&self, run: Handle, mark: Mark) -> bool {
        self.is_executing(run) && self.core.marks.of(run.index).any(|has| has == mark)
    }

    /// How the run that the calling one last waited for ended. A run that
    /// [`finally_start`](Self::finally_start) has started begins with the ending that it follows.
    ///
    /// `None` if it has waited for none, or if that run had ended so long before the wait began
    /// that the scheduler had forgotten. A [`Task`](crate::Task) never forgets.
    #[must_use]
    pub fn awaited(&self) -> Option<Ending> {
        self.core.record(self.core.running()?).flags.awaited()
    }

    /// Sets how fast scaled time passes, from the next frame on. 0 stops it.
    ///
    /// A scale that is negative, NaN or above a million is refused: an error is logged, the old
    /// scale stays, and the result is `false`.
    #[doc(alias = "timeScale")]
    pub fn set_time_scale(&mut self, scale: impl Into<f64>) -> bool {
        let mut scale: f64 = scale.into();
        if scale.is_nan() || scale < 0.0 || scale.nanos() > Clock::MAX_SCALE {
            complain(format_args!(
                "the time scale must be from 0 to a million, not {scale}; it stays at {}",
                self.time.scale
            ));
            return false;
        }
        if f64::from(scale as f32) == scale {
            scale = as_written(scale as f32);
        }
        self.core.clock.scale = scale.nanos();
        self.time.scale = scale as f32;
        true
    }

    /// A run's name, if it has one and has not ended.
    #[must_use]
    pub fn name(&self, run: Handle) -> Option<&str> {
        self.core.find(run)?;
        Some(self.core.extras.name(run.index)?)
    }

    /// A run's owner, if it has one and has not ended.
    #[must_use]
    pub fn owner(&self, run: Handle) -> Option<Owner> {
        self.core.find(run)?;
        self.core.extras.owner(run.index)
    }

    /// Names or renames a run. Returns `false` if it has ended.
    pub fn set_name(&mut self, run: Handle, name: impl Into<Label>) -> bool {
        self.amend(run, |core| core.extras.set_name(run.index, name.into()))
    }

    /// Adds a tag to a run. Returns `false` if it has ended.
    pub fn add_tag(&mut self, run: Handle, tag: impl Into<Label>) -> bool {
        self.amend(run, |core| core.extras.add_tag(run.index, tag.into()))
    }

    /// Takes a tag off a run. Returns `false` if it has ended.
    pub fn remove_tag(&mut self, run: Handle, tag: &str) -> bool {
        self.amend(run, |core| core.extras.remove_tag(run.index, tag))
    }

    /// Gives a run an owner, or another one. Returns `false` if it has ended.
    pub fn set_owner(&mut self, run: Handle, owner: Owner) -> bool {
        let is_executing = self.amend(run, |core| {
            core.extras.set_owner(run.index, Some(owner));
            // The loop over a dense array checks no owners.
            #[cfg(feature = "tween")]
            if core.services.owner_check.is_some() && core.element(run.index).is_some() {
                match core.take(run.index) {
                    Some(body) => core.park(run.index, body),
                    None => core.pass.has_requests = true,
                }
            }
        });
        if is_executing {
            self.tell_plugin(|plugin, cx| plugin.linked(cx, run));
        }
        is_executing
    }

    /// Makes a new ticket stand for a run. Returns `false` if it has been bound before.
    #[cfg(feature = "std")]
    pub fn bind_ticket(&mut self, ticket: &Ticket, run: Handle) -> bool {
        self.core.services.tickets.bind(ticket, run)
    }

    fn amend(&mut self, run: Handle, change: impl FnOnce(&mut Core<W>)) -> bool {
        let is_executing = self.is_executing(run);
        if is_executing {
            change(self.core);
            self.core.group_calls.note_change(run);
        }
        is_executing
    }

    /// The instruction of a run, unless the run has ended, is running, or has another type.
    pub fn instruction_mut<I: Any>(&mut self, run: Handle) -> Option<&mut I> {
        self.core.find(run)?;
        // Only a body that is in its slot can be borrowed.
        if self.core.record(run.index).storage == Storage::Awake {
            let body = self.core.take(run.index)?;
            self.core.park(run.index, body);
        }
        let body = self.core.slots[run.index as usize].body.as_mut()?;
        body.as_any_mut().downcast_mut()
    }
}

impl<W> fmt::Debug for Frame<'_, W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut frame = f.debug_struct("Frame");
        frame
            .field("time", &self.time)
            .field("handle", &self.handle());
        frame.finish_non_exhaustive()
    }
}
