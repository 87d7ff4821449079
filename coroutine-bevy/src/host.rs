//! What the scheduler calls back, and where work waits while the scheduler is out of the world.

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;

use bevy_ecs::prelude::*;
use coroutine_core::scheduler::__plugin::{self as plugin, Plugin, Restored};
use coroutine_core::scheduler::Panic;
use coroutine_core::{Frame, Handle, Select};

use crate::clock::Pace;
use crate::errors::Failures;
use crate::memory::Memory;
use crate::owners::Owners;
use crate::waits::feed::{Feeds, Listener};

pub(crate) const NO_PLUGIN: &str = "this world has no scheduler; add `CoroutinePlugin` to the app";

pub(crate) type Work = Box<dyn FnOnce(&Host, &mut Frame<'_, World>)>;

/// The world and the scheduler both hold it, since either may be borrowed when the other needs it.
#[derive(Default)]
pub(crate) struct Host {
    pub(crate) backlog: RefCell<Vec<Work>>,
    /// A panic of Bevy's error handler or of a command. It goes on once the scheduler is back in the world.
    pub(crate) unwinding: Cell<Option<Box<dyn Any + Send>>>,
    pub(crate) failures: Failures,
    pub(crate) memory: RefCell<Memory>,
    pub(crate) owners: Owners,
    pub(crate) feeds: Feeds,
    pub(crate) pace: Pace,
}

impl Host {
    #[track_caller]
    pub(crate) fn of(world: &World) -> Rc<Self> {
        Rc::clone(world.get_non_send().expect(NO_PLUGIN))
    }

    /// Keeps a panic from unwinding through the scheduler.
    #[inline]
    fn guard(&self, call: impl FnOnce()) {
        if let Err(payload) = catch_unwind(AssertUnwindSafe(call)) {
            self.unwinding.set(self.unwinding.take().or(Some(payload)));
        }
    }
}

impl Plugin<World> for Host {
    /// Each run detects changes as a system of its own would.
    fn step(&self, run: Handle, world: &mut World, step: &mut dyn FnMut(&mut World)) -> bool {
        let last_step = self.memory.borrow_mut().of(Some(run), world).last_step;
        world.last_change_tick_scope(last_step, step);
        self.memory.borrow_mut().of(Some(run), world).last_step = world.increment_change_tick();
        self.has_work(world)
    }

    #[inline]
    fn has_work(&self, world: &mut World) -> bool {
        self.guard(|| world.flush());
        !self.backlog.borrow().is_empty()
    }

    /// What one piece of work sets off comes before the next piece, as with Bevy's commands.
    fn work(&self, cx: &mut Frame<'_, World>) {
        for work in self.backlog.take() {
            self.guard(|| work(self, cx));
            plugin::catch_up(cx);
        }
    }

    fn poll(&self, cx: &mut Frame<'_, World>) {
        self.guard(|| {
            self.owners.poll(&self.feeds, cx);
            self.feeds.pump(cx);
        });
    }

    fn linked(&self, cx: &mut Frame<'_, World>, run: Handle) {
        self.guard(|| self.owners.link(cx, run));
    }

    fn abandon(&self) {
        drop(self.backlog.take());
    }

    fn restored(&self, cx: &mut Frame<'_, World>, restored: Restored) {
        let runs = cx.select(Select::All);
        self.memory.borrow_mut().restore(&runs, cx.world);
        self.pace.note_restore(restored.is_load);
        self.guard(|| {
            let notes = restored.notes.into_iter();
            for listener in notes.filter_map(|note| note.downcast::<Listener>().ok()) {
                listener.connect(self, cx.world);
            }
            #[cfg(feature = "serde")]
            if restored.is_load {
                crate::older::take_over_pauses(cx);
            }
            self.owners.restore(cx, runs, restored.is_load);
        });
    }

    fn failed(&self, fault: &Panic) {
        self.failures.note_fault(fault);
    }
}
