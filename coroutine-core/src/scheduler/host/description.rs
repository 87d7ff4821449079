//! A scheduler as plain data, and the way back. Snapshots and saves see no more of it than this.
//!
//! Queues, timers, marks and lists of waiters are left out, since they follow from the rest.

use alloc::boxed::Box;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::any::Any;

use super::scheduler::Scheduler;
use crate::Handle;
use crate::scheduler::engine::body::{Startable, describe};
use crate::scheduler::engine::state::{Body, BoxedBody, Callback, CloneableClosure, Core, NO_SLOT};
use crate::scheduler::tables::callbacks::{CallbackId, Topic};
use crate::scheduler::tables::extras::{Claim, Extra, Links};
use crate::scheduler::tables::slot::{Flags, Record, Slot, Storage};
use crate::scheduler::values::beat::Beat;
use crate::scheduler::values::clock::Clock;
use crate::scheduler::values::due::{Due, PackedDue};
use crate::scheduler::values::event::Ending;
use crate::scheduler::values::panic::Site;
#[cfg(feature = "std")]
use crate::scheduler::values::ticket::Tickets;
use crate::scheduler::values::turn::ScopeId;

/// Each slot from 0 up occurs once, in `free` or in `runs`.
pub(crate) struct Description {
    pub(crate) clock: Clock,
    /// In the order in which they will be used.
    pub(crate) free: Vec<Vacancy>,
    pub(crate) runs: Vec<Run>,
    /// Those that stand for runs of this scheduler's past. They mean nothing in a file.
    #[cfg(feature = "std")]
    tickets: Tickets,
}

impl Description {
    pub(crate) fn new(clock: Clock, free: Vec<Vacancy>, runs: Vec<Run>) -> Self {
        Self {
            clock,
            free,
            runs,
            #[cfg(feature = "std")]
            tickets: Tickets::default(),
        }
    }
}

/// A slot that holds no run.
#[derive(Clone, Copy)]
pub(crate) struct Vacancy {
    /// The handle of its next run. A slot that has reached the last generation has none.
    pub(crate) next: Handle,
    /// How its last run ended.
    pub(crate) previous: Option<Ending>,
}

/// A run, apart from its instruction.
pub(crate) struct Run {
    pub(crate) handle: Handle,
    /// Higher for a later start, and above 0.
    pub(crate) order: u32,
    pub(crate) site: Site,
    pub(crate) due: PackedDue,
    pub(crate) waited_ms: u32,
    pub(crate) paused: bool,
    pub(crate) paused_with_parent: bool,
    /// How the run that it last waited for ended.
    pub(crate) awaited: Option<Ending>,
    /// How its slot's last run ended.
    pub(crate) previous: Option<Ending>,
    pub(crate) details: Option<Box<Details>>,
}

/// What only some runs have.
#[derive(Clone, Default)]
pub(crate) struct Details {
    pub(crate) links: Links,
    /// The waits behind [`Due::Several`].
    pub(crate) dues: Vec<Due>,
    pub(crate) beat: Beat,
    /// What each of its handlers and clean-ups is for.
    pub(crate) callbacks: Vec<Topic>,
    /// What each child of a race has registered. A `finally` goes by its position in `callbacks`.
    pub(crate) scopes: Vec<(ScopeId, Vec<Claim<usize>>)>,
}

impl Details {
    #[inline]
    pub(crate) fn boxed_unless_empty(self) -> Option<Box<Self>> {
        let is_empty = self.links.is_empty()
            && self.dues.is_empty()
            && self.beat == Beat(None)
            && self.callbacks.is_empty()
            && self.scopes.is_empty();
        (!is_empty).then(|| Box::new(self))
    }
}

/// An instruction of any type, which is not on a scheduler.
pub(crate) struct AnyInstruction<W>(BoxedBody<W>);

impl<W> AnyInstruction<W> {
    pub(crate) fn new(instruction: impl Startable<W>) -> Self {
        Self(Box::new(instruction))
    }

    pub(crate) fn as_any(&self) -> &dyn Any {
        self.0.as_any()
    }
}

/// A handler or a `finally` that can be cloned, which is not on a scheduler.
pub(crate) struct AnyClosure<W>(Box<dyn CloneableClosure<W>>);

impl<W> Clone for AnyClosure<W> {
    fn clone(&self) -> Self {
        Self(self.0.clone_box())
    }
}

/// What goes with one of a run's [`callbacks`](Details::callbacks).
pub(crate) enum AnyCallback<W, I = AnyInstruction<W>> {
    Closure(AnyClosure<W>),
    /// An instruction to start as a clean-up.
    Start(I),
}

/// Why a run cannot be described.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Obstacle<E> {
    Handler,
    Task,
    /// The caller did not accept its instruction.
    Instruction(E),
    /// The caller did not accept a closure, or the clean-up instruction of this name.
    Callback(Option<&'static str>, E),
}

/// A run that cannot be described.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Refusal<E> {
    pub(crate) handle: Handle,
    pub(crate) name: String,
    pub(crate) site: Site,
    pub(crate) obstacle: Obstacle<E>,
}

impl<W> Scheduler<W> {
    /// Shows the instruction of each run to `accept`, and its callbacks to `accept_callback`, in the
    /// order of the description. Transient runs are described as having been terminated.
    pub(crate) fn describe<E>(
        &self,
        mut accept: impl FnMut(&dyn Any) -> Result<(), E>,
        mut accept_callback: impl FnMut(AnyCallback<W, &dyn Any>) -> Result<(), E>,
    ) -> Result<Description, Refusal<E>> {
        let core = &self.core;
        let (mut free, mut runs) = (Vec::new(), Vec::with_capacity(core.live));
        core.try_for_each_body(|index, body| {
            if core.record(index).flags.any(Flags::TRANSIENT) {
                let mut next = core.handle(index);
                next.generation += 1;
                let previous = Some(Ending::Terminated);
                free.push(Vacancy { next, previous });
                return Ok(());
            }
            let refuse = |obstacle| core.refusal(index, body, obstacle);
            let mut details = None;
            if let Some(extra) = core.extras.get(index) {
                show_callbacks(extra, &mut accept_callback).map_err(refuse)?;
                details = core.details(index, extra);
            }
            let instruction = body.unobserved().ok_or_else(|| refuse(Obstacle::Task))?;
            accept(instruction).map_err(|why| refuse(Obstacle::Instruction(why)))?;
            runs.push(core.describe_run(index, details));
            Ok(())
        })
        .map_err(|refusal: Box<_>| *refusal)?;
        free.reverse();
        core.list_vacancies(&mut free);
        Ok(Description {
            #[cfg(feature = "std")]
            tickets: core.services.tickets.valid(),
            ..Description::new(core.clock, free, runs)
        })
    }

    /// Shows `read` the instruction of a described run.
    #[cfg(feature = "serde")]
    pub(crate) fn with_instruction<T>(&self, run: &Run, read: impl FnOnce(&dyn Any) -> T) -> T {
        self.core.with_body(run.handle.index, |body| {
            let body = body.expect("nothing runs while the scheduler is borrowed");
            read(body.as_any())
        })
    }

    /// Shows `read` each instruction that a described run will start as a clean-up.
    #[cfg(feature = "serde")]
    pub(crate) fn try_for_each_cleanup<E>(
        &self,
        run: &Run,
        mut read: impl FnMut(&dyn Any) -> Result<(), E>,
    ) -> Result<(), E> {
        let extra = self.core.extras.get(run.handle.index);
        let Some(callbacks) = extra.and_then(|extra| extra.callbacks.as_ref()) else {
            return Ok(());
        };
        callbacks.try_visit(|_, callback| match callback {
            Callback::Start(Some(body)) => read(body.as_any()),
            _ => Ok(()),
        })
    }

    /// Replaces the clock and all runs, given what goes with the description's runs and callbacks.
    pub(crate) fn rebuild(
        &mut self,
        description: &Description,
        instructions: impl Iterator<Item = AnyInstruction<W>>,
        mut callbacks: impl Iterator<Item = AnyCallback<W>>,
    ) {
        let Description {
            clock, free, runs, ..
        } = description;
        let mut core = Core::new();
        (core.clock, core.millis, core.live) = (*clock, clock.millis(), runs.len());
        let record = Record::new(core::panic::Location::caller());
        let vacant = || Slot { body: None, record };
        core.slots.resize_with(free.len() + runs.len(), vacant);
        for Vacancy { next, previous } in free.iter().rev() {
            let record = &mut core.slots[next.index as usize].record;
            record.generation = next.generation;
            record.flags.set_previous(*previous);
            record.free(next.index, &mut core.first_free);
        }
        for run in runs {
            core.rebuild_run(run);
            if let Some(details) = &run.details {
                core.rebuild_details(run.handle.index, Details::clone(details), &mut callbacks);
            }
        }
        // A wait for a run can be registered only once that run is there.
        for (run, AnyInstruction(body)) in runs.iter().zip(instructions) {
            core.note_marks(run.handle.index, &*body);
            core.park(run.handle.index, body);
        }
        core::mem::swap(&mut core.services, &mut self.core.services);
        core.services.restores += 1;
        #[cfg(feature = "std")]
        core.services.tickets.go_back_to(&description.tickets);
        self.core = core;
    }
}

#[inline(never)]
fn show_callbacks<W, E>(
    extra: &Extra<Callback<W>>,
    accept: &mut impl FnMut(AnyCallback<W, &dyn Any>) -> Result<(), E>,
) -> Result<(), Obstacle<E>> {
    if extra.inherited.is_some() {
        return Err(Obstacle::Handler);
    }
    let Some(callbacks) = &extra.callbacks else {
        return Ok(());
    };
    callbacks.try_visit(|_, callback| match callback {
        Callback::Cloneable(closure) => {
            accept(AnyCallback::Closure(AnyClosure(closure.clone_box())))
                .map_err(|why| Obstacle::Callback(None, why))
        }
        Callback::Start(Some(body)) => accept(AnyCallback::Start(body.as_any()))
            .map_err(|why| Obstacle::Callback(Some(describe(&**body)), why)),
        Callback::Closure(_) | Callback::Start(None) => Err(Obstacle::Handler),
    })
}

impl<W> Core<W> {
    /// It is boxed so that a success fits in a register.
    #[cold]
    fn refusal<E>(&self, index: u32, body: &dyn Body<W>, obstacle: Obstacle<E>) -> Box<Refusal<E>> {
        let extra = self.extras.get(index);
        let name = extra.and_then(|extra| extra.links().name.as_deref());
        Box::new(Refusal {
            handle: self.handle(index),
            name: name.unwrap_or_else(|| describe(body)).to_string(),
            site: self.record(index).site,
            obstacle,
        })
    }

    #[inline(never)]
    fn details(&self, index: u32, extra: &Extra<Callback<W>>) -> Option<Box<Details>> {
        let ids = extra.callbacks.as_ref().map_or(Vec::new(), |own| own.ids());
        let if_open = |claim: &Claim| match *claim {
            Claim::Child(child) => self.find(child).map(|_| Claim::Child(child)),
            Claim::Finally(id) => ids.binary_search(&id).ok().map(Claim::Finally),
        };
        let scopes = extra.scopes.iter();
        let scopes = scopes.map(|(&id, claims)| (id, claims.iter().filter_map(if_open).collect()));
        let details = Details {
            links: extra.links().clone(),
            dues: match self.due(index) {
                Due::Several => self.plain_dues(index),
                _ => Vec::new(),
            },
            beat: extra.beat,
            callbacks: ids.iter().map(|id| id.topic()).collect(),
            scopes: scopes.collect(),
        };
        details.boxed_unless_empty()
    }

    #[inline(always)]
    fn describe_run(&self, index: u32, details: Option<Box<Details>>) -> Run {
        let record = self.record(index);
        let due = match record.place {
            Storage::Awake => self.due(index).into(),
            _ => record.due,
        };
        Run {
            handle: self.handle(index),
            order: record.order,
            site: record.site,
            due,
            waited_ms: self.waited_ms(index),
            paused: record.flags.any(Flags::OWN_PAUSE),
            paused_with_parent: record.flags.any(Flags::PARENT_PAUSE),
            awaited: record.flags.awaited(),
            previous: record.flags.previous(),
            details,
        }
    }

    /// Adds the free slots, and then those that have run out of generations.
    fn list_vacancies(&self, free: &mut Vec<Vacancy>) {
        let link = |index| (index != NO_SLOT).then_some(index);
        let usable = core::iter::successors(link(self.first_free), |&i| link(self.record(i).order));
        let retired = (0..self.slots.len() as u32).filter(|&i| self.record(i).is_retired());
        free.extend(usable.chain(retired).map(|index| Vacancy {
            next: self.handle(index),
            previous: self.record(index).flags.previous(),
        }));
    }

    #[inline(always)]
    fn rebuild_run(&mut self, run: &Run) {
        self.next_order = self.next_order.max(run.order + 1);
        let mut flags = Flags::NONE;
        flags.set(Flags::OWN_PAUSE, run.paused);
        flags.set(Flags::PARENT_PAUSE, run.paused_with_parent);
        flags.set(Flags::PAUSED, run.paused || run.paused_with_parent);
        flags.set_awaited(run.awaited);
        flags.set_previous(run.previous);
        *self.record_mut(run.handle.index) = Record {
            site: run.site,
            order: run.order,
            generation: run.handle.generation,
            since: self.millis.wrapping_sub(run.waited_ms),
            due: run.due,
            place: Storage::Slot,
            flags,
        };
    }

    #[inline(never)]
    fn rebuild_details(
        &mut self,
        index: u32,
        details: Details,
        callbacks: &mut impl Iterator<Item = AnyCallback<W>>,
    ) {
        self.extras.link(index, details.links);
        let extra = self.extras.entry(index);
        (extra.dues, extra.beat) = (details.dues, details.beat);
        let add = |(topic, callback)| {
            let callback = match callback {
                AnyCallback::Closure(AnyClosure(closure)) => Callback::Cloneable(closure),
                AnyCallback::Start(AnyInstruction(body)) => Callback::Start(Some(body)),
            };
            extra.callbacks.get_or_insert_default().add(topic, callback)
        };
        let ids: Vec<CallbackId> = details
            .callbacks
            .into_iter()
            .zip(callbacks)
            .map(add)
            .collect();
        for (id, claims) in details.scopes {
            let claims = claims.into_iter().map(|claim| match claim {
                Claim::Child(child) => Claim::Child(child),
                Claim::Finally(position) => Claim::Finally(ids[position]),
            });
            extra.scopes.insert(id, claims.collect());
        }
    }
}
