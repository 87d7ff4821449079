//! A scheduler as plain data. Snapshots and saves see no more of it than this.
//!
//! Queues, timers, marks and lists of waiters are left out, since they follow from the rest.

use alloc::boxed::Box;
use alloc::rc::Rc;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::any::Any;

use super::scheduler::Scheduler;
use crate::Handle;
use crate::scheduler::engine::body::{Startable, boxed, describe};
use crate::scheduler::engine::state::{Body, BoxedBody, Callback, Core, Inspector, NO_SLOT};
use crate::scheduler::tables::extras::{Extra, Links};
use crate::scheduler::tables::slot::{Flags, Storage};
use crate::scheduler::values::beat::Beat;
use crate::scheduler::values::clock::Clock;
use crate::scheduler::values::copying::Found;
use crate::scheduler::values::due::{Due, PackedDue};
use crate::scheduler::values::event::{Ending, Event};
use crate::scheduler::values::inbox::InboxId;
use crate::scheduler::values::panic::Site;
use crate::scheduler::values::position::{BranchId, Position, TRUNK};
use crate::scheduler::values::select::Owner;
#[cfg(feature = "std")]
use crate::scheduler::values::ticket::Tickets;
use crate::scheduler::values::value::{AnyValue, ValueLabel};

/// Each slot from 0 up occurs once, in `free` or in `runs`.
pub(crate) struct Description {
    pub(crate) clock: Clock,
    /// In the order in which they will be used.
    pub(crate) free: Vec<Vacancy>,
    pub(crate) runs: Vec<Run>,
    pub(crate) inboxes: Vec<Inbox>,
    /// How many inboxes runs have opened.
    pub(crate) inboxes_opened: u64,
    /// Those that stand for runs of this scheduler's past. They mean nothing in a file.
    #[cfg(feature = "std")]
    pub(super) tickets: Tickets,
}

impl Description {
    pub(crate) fn new(clock: Clock, free: Vec<Vacancy>, runs: Vec<Run>) -> Self {
        Self {
            clock,
            free,
            runs,
            inboxes: Vec::new(),
            inboxes_opened: 0,
            #[cfg(feature = "std")]
            tickets: Tickets::default(),
        }
    }
}

#[cfg(feature = "serde")]
impl Description {
    /// Takes out the inboxes whose holders write their values, for those to find them.
    pub(crate) fn hand_out_carried(&mut self) -> Found {
        let carried = self.inboxes.extract_if(.., |it| it.carried_as.is_some());
        Found::offering(carried.map(|inbox| (inbox.id, inbox.unread)).collect())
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
    pub(crate) held: bool,
    /// How the run that it last waited for ended.
    pub(crate) awaited: Option<Ending>,
    /// How its slot's last run ended.
    pub(crate) previous: Option<Ending>,
    pub(crate) details: Option<Box<Details>>,
}

impl Run {
    pub(crate) fn has_task(&self) -> bool {
        self.details
            .as_ref()
            .is_some_and(|details| details.has_task)
    }
}

/// What only some runs have. Its callbacks are its handlers, and then its clean-ups.
#[derive(Default)]
pub(crate) struct Details {
    pub(crate) links: Links,
    /// The waits behind [`Due::Several`].
    pub(crate) dues: Vec<Due>,
    /// What each of its handlers is for.
    pub(crate) handlers: Vec<Event>,
    /// How many clean-ups its scopes have in all.
    pub(crate) cleanups: usize,
    pub(crate) scopes: Vec<Scope>,
    /// The depth of the innermost scope of its trunk.
    pub(crate) innermost: i32,
    pub(crate) branches: Vec<Branch>,
    /// The text of an `Err` that a child of its combinator has ended with.
    pub(crate) error: Option<String>,
    pub(crate) has_task: bool,
}

impl Details {
    #[inline]
    pub(crate) fn boxed_unless_empty(self) -> Option<Box<Self>> {
        let is_empty = self.links.is_empty()
            && self.dues.is_empty()
            && self.handlers.is_empty()
            && self.scopes.is_empty()
            && self.branches.is_empty()
            && self.error.is_none()
            && !self.has_task;
        (!is_empty).then(|| Box::new(self))
    }
}

pub(crate) struct Scope {
    pub(crate) position: Position,
    pub(crate) children: Vec<Handle>,
    /// Places among the clean-ups of the run.
    pub(crate) cleanups: Vec<usize>,
    pub(crate) states: Vec<AnyValue>,
    pub(crate) beat: Beat,
}

pub(crate) struct Branch {
    pub(crate) id: BranchId,
    /// The scope that it hangs from.
    pub(crate) parent: Position,
    pub(crate) innermost: i32,
}

pub(crate) struct Inbox {
    pub(crate) id: InboxId,
    pub(crate) run: Option<Handle>,
    pub(crate) aim: Option<Owner>,
    pub(crate) takes_one: bool,
    pub(crate) carried_as: Option<&'static str>,
    pub(crate) site: Site,
    pub(crate) unread: AnyValue,
}

impl Inbox {
    /// One that has no run is part of a copy only if a run there holds it. Otherwise it is the host's.
    pub(crate) fn is_part_of_copy(&self, found: &Found) -> bool {
        self.run.is_some() || found.lease(self.id).is_some()
    }
}

/// An instruction of any type, which is not on a scheduler.
pub(crate) struct AnyInstruction<W>(pub(super) BoxedBody<W>);

impl<W> AnyInstruction<W> {
    pub(crate) fn new(instruction: impl Startable<W>) -> Self {
        Self(boxed(instruction))
    }

    pub(crate) fn as_any(&self) -> &dyn Any {
        self.0.as_any()
    }
}

/// An instruction or a value that is to be copied or saved.
pub(crate) struct Shown<'a, W> {
    pub(crate) any: &'a dyn Any,
    body: Option<&'a dyn Body<W>>,
}

impl<'a, W> Shown<'a, W> {
    fn of(body: &'a dyn Body<W>) -> Self {
        let (any, body) = (body.as_any(), Some(body));
        Self { any, body }
    }

    /// Reaches an instruction whose type the registry cannot know.
    pub(crate) fn ask(&self, request: &mut dyn Any) {
        self.body.inspect(|body| body.provide(request));
    }
}

impl<'a, W> From<&'a dyn Any> for Shown<'a, W> {
    fn from(any: &'a dyn Any) -> Self {
        Self { any, body: None }
    }
}

/// One of a run's handlers or clean-ups, which is not on a scheduler.
pub(crate) type AnyCallback<W, I = AnyInstruction<W>> = Callback<W, I>;

/// Why a run cannot be described.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Obstacle<E> {
    /// It has the handlers of a `Reusable`.
    Reusable,
    /// A plugin keeps something for it that cannot be copied, and says so in these words.
    Cache(String),
    /// Something that is not being copied holds its task.
    TaskOutside,
    /// Its task could not read a copy of it.
    TaskOfInstruction,
    /// It holds a value that the caller did not accept.
    #[cfg_attr(
        not(feature = "serde"),
        expect(dead_code, reason = "a snapshot takes any")
    )]
    Value(ValueLabel),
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
        mut accept: impl FnMut(Shown<'_, W>) -> Result<(), E>,
        mut accept_callback: impl FnMut(AnyCallback<W, Shown<'_, W>>) -> Result<(), E>,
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
                let handlers = show_callbacks(extra, &mut accept_callback).map_err(refuse)?;
                details = core.details(index, extra, handlers);
            }
            accept(Shown::of(body)).map_err(|why| refuse(Obstacle::Instruction(why)))?;
            runs.push(core.describe_run(index, details));
            Ok(())
        })
        .map_err(|refusal: Box<_>| *refusal)?;
        free.reverse();
        core.list_vacancies(&mut free);
        Ok(Description {
            inboxes: core.describe_inboxes(),
            inboxes_opened: core.inboxes.opened,
            #[cfg(feature = "std")]
            tickets: core.services.tickets.valid(),
            ..Description::new(core.clock, free, runs)
        })
    }

    /// What is shown each start, which is made if there is none yet.
    pub(crate) fn inspector(&self, make: impl FnOnce() -> Rc<dyn Inspector>) -> &dyn Any {
        &**self.core.services.on_start.get_or_init(make)
    }

    /// Checks that the tasks of the described runs are held just by what has been found.
    pub(crate) fn check_tasks<E>(
        &self,
        description: &Description,
        found: &Found,
    ) -> Result<(), Refusal<E>> {
        for run in description.runs.iter().filter(|run| run.has_task()) {
            let Some(task) = self.core.task(run.handle.index) else {
                continue;
            };
            if found.holders_of_task(run.handle) < Rc::strong_count(&task) - 1 {
                return Err(self.refuse(run.handle, Obstacle::TaskOutside));
            }
            if !task.can_follow_a_copy() {
                return Err(self.refuse(run.handle, Obstacle::TaskOfInstruction));
            }
        }
        Ok(())
    }

    pub(crate) fn refuse<E>(&self, run: Handle, obstacle: Obstacle<E>) -> Refusal<E> {
        self.core.with_body(run.index, |body| {
            let body = body.expect("nothing runs while the scheduler is borrowed");
            *self.core.refusal(run.index, body, obstacle)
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
        mut read: impl FnMut(Shown<'_, W>) -> Result<(), E>,
    ) -> Result<(), E> {
        let extra = self.core.extras.get(run.handle.index);
        extra
            .into_iter()
            .flat_map(cleanups)
            .try_for_each(|cleanup| match cleanup {
                Callback::Start(Some(body)) => read(Shown::of(&**body)),
                _ => Ok(()),
            })
    }
}

fn cleanups<W>(extra: &Extra<Callback<W>>) -> impl Iterator<Item = &Callback<W>> {
    extra.scopes.iter().flat_map(|(_, scope)| &scope.cleanups)
}

/// Returns what each handler is for.
#[inline(never)]
fn show_callbacks<W, E>(
    extra: &Extra<Callback<W>>,
    accept: &mut impl FnMut(AnyCallback<W, Shown<'_, W>>) -> Result<(), E>,
) -> Result<Vec<Event>, Obstacle<E>> {
    if extra.inherited.is_some() {
        return Err(Obstacle::Reusable);
    }
    let mut scopes = extra.scopes.iter();
    if let Some(why) = scopes.find_map(|(_, scope)| scope.cache.as_ref()?.obstacle()) {
        return Err(Obstacle::Cache(why.into()));
    }
    let mut show = |callback: &Callback<W>| match callback {
        Callback::Closure(closure) => accept(AnyCallback::Closure(closure.clone()))
            .map_err(|why| Obstacle::Callback(None, why)),
        Callback::Start(Some(body)) => accept(AnyCallback::Start(Shown::of(&**body)))
            .map_err(|why| Obstacle::Callback(Some(describe(&**body)), why)),
        Callback::Start(None) => unreachable!("a clean-up leaves its scope before it starts"),
    };
    let mut events = Vec::new();
    if let Some(handlers) = &extra.callbacks {
        handlers.try_visit(|event, handler| {
            events.push(event);
            show(handler)
        })?;
    }
    cleanups(extra).try_for_each(show)?;
    Ok(events)
}

impl<W> Core<W> {
    /// It is boxed so that a success fits in a register.
    #[cold]
    fn refusal<E>(&self, index: u32, body: &dyn Body<W>, obstacle: Obstacle<E>) -> Box<Refusal<E>> {
        let name = self.extras.name(index).map(|name| &**name);
        Box::new(Refusal {
            handle: self.handle(index),
            name: name.unwrap_or_else(|| describe(body)).to_string(),
            site: self.record(index).site,
            obstacle,
        })
    }

    #[inline(never)]
    fn details(
        &self,
        index: u32,
        extra: &Extra<Callback<W>>,
        handlers: Vec<Event>,
    ) -> Option<Box<Details>> {
        let (mut scopes, mut cleanups) = (Vec::new(), 0);
        for (position, scope) in extra.scopes.iter() {
            let children = scope.children.iter().copied();
            scopes.push(Scope {
                position,
                children: children
                    .filter(|&child| self.find(child).is_some())
                    .collect(),
                cleanups: (cleanups..cleanups + scope.cleanups.len()).collect(),
                states: scope.states.clone(),
                beat: scope.beat,
            });
            cleanups += scope.cleanups.len();
        }
        let branch = |(id, parent)| Branch {
            id,
            parent,
            innermost: extra.scopes.innermost(id),
        };
        let details = Details {
            links: extra.links.clone(),
            dues: match self.due(index) {
                Due::Several => self.plain_dues(index),
                _ => Vec::new(),
            },
            handlers,
            cleanups,
            scopes,
            innermost: extra.scopes.innermost(TRUNK),
            branches: extra.scopes.branches().map(branch).collect(),
            error: extra.error.clone(),
            has_task: self.task(index).is_some(),
        };
        details.boxed_unless_empty()
    }

    #[inline(always)]
    fn describe_run(&self, index: u32, details: Option<Box<Details>>) -> Run {
        let record = self.record(index);
        let due = match record.storage {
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
            held: record.flags.any(Flags::HELD),
            awaited: record.flags.awaited(),
            previous: record.flags.previous(),
            details,
        }
    }

    /// Adds the free slots, and then those that have run out of generations.
    fn list_vacancies(&self, free: &mut Vec<Vacancy>) {
        let link = |index| (index != NO_SLOT).then_some(index);
        let list =
            |first| core::iter::successors(link(first), move |&i| link(self.record(i).order));
        let usable = self.first_free.into_iter().flat_map(list);
        let retired = (0..self.slots.len() as u32).filter(|&i| self.record(i).is_retired());
        free.extend(usable.chain(retired).map(|index| Vacancy {
            next: self.handle(index),
            previous: self.record(index).flags.previous(),
        }));
    }

    fn describe_inboxes(&self) -> Vec<Inbox> {
        let is_transient = |index| self.record(index).flags.any(Flags::TRANSIENT);
        let queues = self.inboxes.iter();
        let kept = queues.filter(|(_, it)| !it.is_abandoned() && !it.run.is_some_and(is_transient));
        let described = kept.map(|(id, queue)| Inbox {
            id,
            run: queue.run.map(|index| self.handle(index)),
            aim: queue.aim,
            takes_one: queue.takes_one,
            carried_as: queue.carried_as,
            site: queue.site,
            unread: queue.unread.clone(),
        });
        described.collect()
    }
}
