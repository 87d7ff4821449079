//! The scheduler's state, the view of it that runs get, and what it asks of a run.
//!
//! These are defined in terms of each other, which is why they share a file.
//!
//! Whoever calls into a body takes it out of its place first. So a body that is missing is
//! running, further up the stack, and a request to its run is left in its flags until it returns.

use alloc::boxed::Box;
use alloc::collections::{BTreeMap, VecDeque};
use alloc::rc::Rc;
use alloc::string::String;
use alloc::vec::Vec;
use core::any::Any;
use core::cell::{OnceCell, RefCell};
use core::fmt::Debug;

#[cfg(feature = "tween")]
use super::dense::Dense;
use super::plugin::{Plugin, Restored};
use super::start::Setup;
use crate::inspect::Location;
use crate::scheduler::tables::awake::Awake;
use crate::scheduler::tables::extras::Extras;
use crate::scheduler::tables::group_calls::GroupCalls;
use crate::scheduler::tables::inboxes::Inboxes;
use crate::scheduler::tables::mail::Mail;
use crate::scheduler::tables::marks::Marks;
use crate::scheduler::tables::nesting::Nesting;
use crate::scheduler::tables::pass::Pass;
use crate::scheduler::tables::queues::Queues;
use crate::scheduler::tables::slot::Slot;
#[cfg(feature = "tween")]
use crate::scheduler::tables::tweens::TweenTable;
use crate::scheduler::tables::wait_sets::AnyWaitSets;
use crate::scheduler::values::any_task::Unclaimed;
use crate::scheduler::values::clock::Clock;
use crate::scheduler::values::due::Due;
use crate::scheduler::values::event::{Ending, Event};
use crate::scheduler::values::output::Output;
use crate::scheduler::values::panic::{Panic, Site, catch, complain};
use crate::scheduler::values::position::{Cursor, Position};
use crate::scheduler::values::run_info::Visit;
use crate::scheduler::values::select::{Label, Owner};
#[cfg(feature = "std")]
use crate::scheduler::values::ticket::Tickets;
use crate::scheduler::values::time::Time;
use crate::{Handle, Mark, Wait};

/// The world, the time and the scheduler, as coroutines, hooks and handlers see them.
///
/// The host gets the same view from [`Scheduler::frame`](crate::Scheduler::frame). Every method
/// may be called from anywhere, also on the calling run itself.
pub struct Frame<'a, W = ()> {
    /// The host's world.
    pub world: &'a mut W,
    /// The time of this frame and phase.
    pub time: Time,
    pub(in crate::scheduler) core: &'a mut Core<W>,
    /// It is here, where no write to the world can reach it, so that short steps can keep it in a register.
    pub(in crate::scheduler) cursor: Cursor,
}

/// An instruction with its type erased.
pub(crate) trait Body<W> {
    fn step(&mut self, cx: &mut Frame<'_, W>) -> Stepped;
    fn step_for_message(&mut self, _: &mut dyn Any, _: &mut Frame<'_, W>) -> Option<Stepped> {
        None
    }
    fn notify(&mut self, cx: &mut Frame<'_, W>, notice: Notice);
    fn visit_marks(&self, _: &mut dyn FnMut(Mark)) {}
    fn inspect(&self, visit: &mut dyn FnMut(Location));
    fn show_locals(&self, visit: &mut dyn FnMut(Location, &dyn Debug));
    fn provide(&self, _: &mut dyn Any) {}
    /// Reads its state, just to have that fetched from memory.
    fn prefetch(&self) {}
    fn type_name(&self) -> &'static str;
    /// The instruction.
    fn as_any(&self) -> &dyn Any;
    fn as_any_mut(&mut self) -> &mut dyn Any;
    /// The type of the body, if its instruction is a tween.
    #[cfg(feature = "tween")]
    fn tween_type(&self) -> Option<core::any::TypeId> {
        None
    }
    #[cfg(feature = "tween")]
    fn into_tween(self: Box<Self>) -> Option<Box<dyn Any>> {
        None
    }
}

pub(crate) type BoxedBody<W> = Box<dyn Body<W>>;

/// What a step came to, in one register.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Stepped {
    NextFrame,
    /// Some other wait, which is in [`Core::yielded`].
    Wait,
    Done,
    Failed,
}

/// All that the scheduler ever tells a body or a callback.
#[derive(Clone, Copy)]
pub(crate) enum Notice {
    /// For the hook, and then the handlers.
    Event(Event),
    /// For the body, after its last hook.
    Ended,
    /// For the tweens in the body.
    #[cfg(feature = "tween")]
    Relay,
    /// For a `finally`.
    Cleanup(Ending),
}

/// A handler or a clean-up.
pub(crate) enum Callback<W, I = Option<BoxedBody<W>>> {
    /// Snapshots can hold this, but saves cannot.
    Closure(Box<dyn CloneableClosure<W>>),
    /// An instruction to start as a clean-up, which saves can hold too. Starting it takes it.
    Start(I),
}

pub(crate) trait CloneableClosure<W>: FnMut(&mut Frame<'_, W>, Notice) {
    fn clone_box(&self) -> Box<dyn CloneableClosure<W>>;
}

impl<W, F: FnMut(&mut Frame<'_, W>, Notice) + Clone + 'static> CloneableClosure<W> for F {
    fn clone_box(&self) -> Box<dyn CloneableClosure<W>> {
        Box::new(self.clone())
    }
}

impl<W> Clone for Box<dyn CloneableClosure<W>> {
    fn clone(&self) -> Self {
        (**self).clone_box()
    }
}

pub(crate) type OnPanic<W> = RefCell<dyn FnMut(&mut Frame<'_, W>, &Panic)>;
type Constructor<W> = dyn Fn() -> BoxedBody<W>;
pub(crate) type OwnerCheck<W> = dyn Fn(&W, Owner) -> bool;
pub(crate) type OnOutput<W> = dyn Fn(&mut W, Output<'_>);
pub(crate) type OwnerNames<W> = dyn Fn(Owner, Option<&W>) -> Option<String>;
#[cfg(feature = "std")]
pub(crate) type Commands<W> = std::sync::Mutex<Vec<Box<dyn FnOnce(&mut Frame<'_, W>) + Send>>>;

/// What belongs to the host. Restoring a snapshot keeps it.
pub(crate) struct Services<W> {
    pub(crate) owner_check: Option<Box<OwnerCheck<W>>>,
    pub(crate) plugin: Option<Rc<dyn Plugin<W>>>,
    /// What the plugin is to be told of the last restore, once there is a world.
    pub(crate) restored: Option<Restored>,
    pub(crate) owner_names: Option<Box<OwnerNames<W>>>,
    pub(crate) on_panic: Option<Rc<OnPanic<W>>>,
    pub(crate) on_output: Option<Box<OnOutput<W>>>,
    /// Is shown each lasting run that is started.
    pub(crate) on_start: OnceCell<Rc<dyn Inspector>>,
    /// What can be started by name.
    pub(crate) catalog: BTreeMap<Label, Box<Constructor<W>>>,
    /// Whether the last frame came with a scaled length, so that the time scale meant nothing.
    pub(crate) scales_time: bool,
    /// So that no number comes twice, even for a combinator that outlives a restore.
    pub(crate) wait_sets_opened: u64,
    pub(crate) inboxes_opened: u64,
    /// No transient run from before the last restore has this generation or a later one.
    pub(crate) transient_generation: u32,
    /// The transient runs that a restore has ended, whose clean-ups wait for a world.
    pub(crate) pending_cleanups: Vec<(Site, Setup<W>)>,
    pub(crate) unclaimed: Rc<Unclaimed>,
    /// How many states of each run the tracker keeps.
    pub(crate) history_length: usize,
    #[cfg(feature = "tween")]
    pub(crate) tweens: TweenTable,
    #[cfg(feature = "std")]
    pub(crate) commands: Option<alloc::sync::Arc<Commands<W>>>,
    #[cfg(feature = "std")]
    pub(crate) tickets: Tickets,
}

pub(crate) trait Inspector: Any {
    fn inspect(
        &self,
        instruction: &dyn Any,
        ask: Ask<'_>,
        name: &dyn Fn() -> &'static str,
        site: Site,
    );
}

/// The end of the list of free slots, and the caller that is no run.
pub(crate) const NO_SLOT: u32 = u32::MAX;

pub(crate) struct Core<W> {
    pub(crate) clock: Clock,
    /// [`Clock::millis`], which is worked out once a frame.
    pub(crate) millis: u32,
    pub(crate) slots: Vec<Slot<dyn Body<W>>>,
    /// Among the slots for lasting runs, and among those for transient ones.
    pub(crate) first_free: [u32; 2],
    pub(crate) live: usize,
    pub(crate) next_order: u32,
    pub(crate) awake: Rc<Awake<dyn Body<W>>>,
    /// Awake runs that are not in that list.
    #[cfg(feature = "tween")]
    pub(crate) dense: Dense<W>,
    pub(crate) queues: Queues,
    pub(crate) extras: Extras<Callback<W>>,
    /// `None` until a wide combinator needs one.
    pub(crate) wait_sets: Option<Box<dyn AnyWaitSets>>,
    pub(crate) inboxes: Inboxes,
    /// The last states of each run, by slot.
    pub(crate) history: Vec<VecDeque<Visit>>,
    pub(crate) marks: Marks,
    pub(crate) mail: Mail,
    pub(crate) pass: Pass,
    /// The slot of the innermost running run, unless that is the awake list's `last_stepped`.
    pub(crate) caller: Option<u32>,
    /// How many starts and requests are in progress, one inside the other.
    pub(crate) depth: u32,
    /// Runs whose requests came too deep in the stack to be carried out there.
    pub(crate) deferred: Vec<Handle>,
    pub(crate) nesting: Nesting,
    pub(crate) group_calls: GroupCalls,
    /// The wait behind [`Stepped::Wait`].
    pub(crate) yielded: Wait,
    /// A stack of the waits that combinators have registered for [`Wait::Several`].
    pub(crate) registered: Vec<Due>,
    /// Whether the running run's instruction is a combinator.
    pub(crate) is_combining: bool,
    /// The name of a `yield_from!` child that is being dropped, if its scope has something to end.
    pub(crate) finished_child: Option<&'static str>,
    /// The part of the frame that the last instruction to end has left, for its combinator to pass on.
    pub(crate) last_remainder: u64,
    /// An empty list, kept for its buffer.
    pub(crate) positions: Vec<Position>,
    pub(crate) services: Services<W>,
}

impl<W> Core<W> {
    pub(crate) fn new() -> Self {
        Self {
            clock: Clock::new(),
            millis: 0,
            slots: Vec::new(),
            first_free: [NO_SLOT; 2],
            live: 0,
            next_order: 1,
            awake: Awake::new(),
            #[cfg(feature = "tween")]
            dense: Dense::default(),
            queues: Queues::default(),
            extras: Extras::new(),
            wait_sets: None,
            inboxes: Inboxes::default(),
            history: Vec::new(),
            marks: Marks::default(),
            mail: Mail::default(),
            pass: Pass::default(),
            caller: None,
            depth: 0,
            deferred: Vec::new(),
            nesting: Nesting::default(),
            group_calls: GroupCalls::default(),
            yielded: Wait::NextFrame,
            registered: Vec::new(),
            is_combining: false,
            finished_child: None,
            last_remainder: 0,
            positions: Vec::new(),
            services: Services {
                owner_check: None,
                plugin: None,
                restored: None,
                owner_names: None,
                on_panic: None,
                on_output: None,
                on_start: OnceCell::new(),
                catalog: BTreeMap::new(),
                scales_time: false,
                wait_sets_opened: 0,
                inboxes_opened: 0,
                transient_generation: Handle::TRANSIENT.start,
                pending_cleanups: Vec::new(),
                unclaimed: Rc::default(),
                history_length: 0,
                #[cfg(feature = "tween")]
                tweens: TweenTable::default(),
                #[cfg(feature = "std")]
                commands: None,
                #[cfg(feature = "std")]
                tickets: Tickets::default(),
            },
        }
    }

    /// Whether a remote has queued something.
    pub(crate) fn has_commands(&self) -> bool {
        #[cfg(feature = "std")]
        if let Some(commands) = &self.services.commands {
            return !commands.lock().is_ok_and(|queued| queued.is_empty());
        }
        false
    }
}

impl<W> Drop for Core<W> {
    /// Drops each body on its own, since two destructors that panic in one `Vec` would abort.
    fn drop(&mut self) {
        #[cfg(feature = "tween")]
        self.dissolve_arrays(|_| true, 0);
        let awake = self
            .awake
            .entries
            .iter()
            .map(|entry| (entry.key, entry.body.take()));
        let others = (0..).zip(self.slots.drain(..));
        let others = others.map(|(index, slot)| (slot.record.key(index), slot.body));
        let places = awake.chain(others);
        let mut bodies: Vec<_> = places.filter(|(_, body)| body.is_some()).collect();
        bodies.sort_unstable_by_key(|&(key, _)| key);
        for (_, body) in bodies {
            if catch(|| drop(body)).is_err() {
                complain(format_args!("a coroutine panicked as it was dropped"));
            }
        }
    }
}

/// Hands a request to an instruction, which reaches one whose type a registry cannot know.
pub(crate) type Ask<'a> = &'a dyn Fn(&mut dyn Any);
