//! A [`Reusable`] lends its instruction to one run at a time, and keeps it and its handlers when that
//! ends.

use alloc::boxed::Box;
use alloc::rc::Rc;
use core::any::{Any, type_name};
use core::cell::{Cell, RefCell};
use core::fmt;

use crate::inspect::Location;
use crate::scheduler::api::builder::RunBuilder;
use crate::scheduler::engine::body::{Sink, Startable, call_hook, step_root};
use crate::scheduler::engine::state::{Body, Callback, Frame, Notice, Stepped};
use crate::scheduler::tables::callbacks::Callbacks;
use crate::scheduler::values::event::Event;
use crate::scheduler::values::panic::Site;
use crate::{Handle, Instruction, Step, Wait};

/// Keeps an instruction and its handlers, so that it can be executed again with new parameters.
///
/// Clones share the one instruction. Its `on_started` is the place to reset its progress; a
/// generated coroutine is replaced by a new one in [`execute_with`](Self::execute_with).
pub struct Reusable<I, W = ()>(Rc<Shared<I, W>>);

struct Shared<I, W> {
    instruction: RefCell<I>,
    run: Cell<Option<Handle>>,
    /// A run holds on to the list, so that a reset from inside it still lets its end be heard.
    handlers: RefCell<Callbacks<Callback<W>>>,
}

impl<I: Startable<W>, W: 'static> Reusable<I, W> {
    /// Keeps an instruction, without starting it.
    pub fn new(instruction: I) -> Self {
        Self(Rc::new(Shared {
            instruction: RefCell::new(instruction),
            run: Cell::new(None),
            handlers: RefCell::default(),
        }))
    }

    /// Adds a handler for this and all later runs.
    pub fn on(&self, event: Event, handler: impl FnMut(&mut Frame<'_, W>) + 'static) -> &Self {
        // A callback has to be `Clone` for snapshots, though those refuse a `Reusable`.
        let handler = Rc::new(RefCell::new(handler));
        let callback = Callback::handler(move |cx| handler.borrow_mut()(cx));
        self.0.handlers.borrow().add(event, callback);
        self
    }

    /// Starts a run. If there is one already, logs a warning and returns its handle.
    #[track_caller]
    pub fn execute(&self, cx: &mut Frame<'_, W>) -> Handle {
        self.execute_with(cx, |_| {})
    }

    /// Like [`execute`](Self::execute), but first has `set` give the instruction its parameters.
    /// If there is a run already, `set` is not called.
    #[track_caller]
    pub fn execute_with(&self, cx: &mut Frame<'_, W>, set: impl FnOnce(&mut I)) -> Handle {
        let site = core::panic::Location::caller();
        self.refuse(site).unwrap_or_else(|| {
            set(&mut self.0.instruction.borrow_mut());
            self.start(cx, site, None)
        })
    }

    /// An instruction for `yield_from!` or a combinator, which executes this one as a child run
    /// and waits for it. If there is a run already, it logs a warning and waits for that.
    #[track_caller]
    pub fn wait(&self) -> Execution<I, W> {
        Execution {
            reusable: self.clone(),
            site: core::panic::Location::caller(),
            waiting: false,
            child: None,
        }
    }

    /// Terminates the run, if there is one, and then forgets all handlers.
    pub fn reset(&self, cx: &mut Frame<'_, W>) {
        self.0.handlers.take();
        if let Some(run) = self.handle() {
            cx.terminate(run);
        }
    }

    /// The run, for pausing, resuming or ending it. `None` if there is none.
    #[must_use]
    pub fn handle(&self) -> Option<Handle> {
        self.0.run.get()
    }

    /// Whether there is a run, paused or not.
    #[must_use]
    pub fn is_executing(&self) -> bool {
        self.handle().is_some()
    }

    /// Reads or changes the instruction.
    ///
    /// # Panics
    ///
    /// If called from inside the instruction's own step or hook, which has it borrowed.
    #[track_caller]
    pub fn with<T>(&self, access: impl FnOnce(&mut I) -> T) -> T {
        let instruction = self.0.instruction.try_borrow_mut();
        access(&mut instruction.expect("a `Reusable` cannot be read during its own step or hook"))
    }

    fn refuse(&self, site: Site) -> Option<Handle> {
        let (run, name) = (self.handle()?, type_name::<I>());
        log::warn!("`{name}` is already executing as {run}, so {site} does not restart it");
        Some(run)
    }

    fn start(&self, cx: &mut Frame<'_, W>, site: Site, parent: Option<Handle>) -> Handle {
        let (lent, handlers) = (
            Lent(Rc::clone(&self.0), None),
            self.0.handlers.borrow().clone(),
        );
        let mut run = RunBuilder::new(cx, lent, site).inherit(handlers);
        if let Some(parent) = parent {
            run = run.parent(parent);
        }
        run.launch(|lent| Box::new(lent))
    }
}

impl<I, W> Clone for Reusable<I, W> {
    fn clone(&self) -> Self {
        Self(Rc::clone(&self.0))
    }
}

impl<I, W> fmt::Debug for Reusable<I, W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut reusable = f.debug_struct("Reusable");
        reusable
            .field("run", &self.0.run.get())
            .finish_non_exhaustive()
    }
}

/// What the scheduler holds during one run of a [`Reusable`], and that run's handle.
struct Lent<I, W>(Rc<Shared<I, W>>, Option<Handle>);

impl<I, W> Lent<I, W> {
    fn release(&self) {
        if self.0.run.get() == self.1 {
            self.0.run.set(None);
        }
    }
}

impl<I: Startable<W>, W: 'static> Body<W> for Lent<I, W> {
    fn step(&mut self, cx: &mut Frame<'_, W>) -> Stepped {
        let instruction = &mut *self.0.instruction.borrow_mut();
        let step = step_root(instruction, cx);
        ().take(instruction, step, cx)
    }

    fn notify(&mut self, cx: &mut Frame<'_, W>, notice: Notice) {
        match notice {
            // Before the handlers, so that they can execute it again.
            Notice::Ended => return self.release(),
            Notice::Event(Event::Panicked) => return,
            Notice::Event(Event::Started) => {
                self.1 = cx.handle();
                self.0.run.set(self.1);
            }
            _ => {}
        }
        call_hook(&mut *self.0.instruction.borrow_mut(), cx, notice);
    }

    fn inspect(&self, visit: &mut dyn FnMut(Location)) {
        if let Ok(instruction) = self.0.instruction.try_borrow() {
            Instruction::<Frame<'_, W>>::inspect(&*instruction, visit);
        }
    }

    fn show_locals(&self, visit: &mut dyn FnMut(Location, &dyn fmt::Debug)) {
        if let Ok(instruction) = self.0.instruction.try_borrow() {
            Instruction::<Frame<'_, W>>::__show_locals(&*instruction, visit);
        }
    }

    fn type_name(&self) -> &'static str {
        type_name::<I>()
    }

    fn as_any(&self) -> &dyn Any {
        self
    }

    fn as_any_mut(&mut self) -> &mut dyn Any {
        self
    }
}

impl<I, W> Drop for Lent<I, W> {
    // In a restore, and in the scheduler's own drop, a run has no outcome.
    fn drop(&mut self) {
        self.release();
    }
}

/// The instruction that [`Reusable::wait`] makes.
#[must_use = "an instruction does nothing until it is started or given to `yield_from!`"]
pub struct Execution<I, W> {
    reusable: Reusable<I, W>,
    site: Site,
    waiting: bool,
    child: Option<Handle>,
}

impl<'a, I: Startable<W>, W: 'static> Instruction<Frame<'a, W>> for Execution<I, W> {
    type Yield = Wait;
    type Output = ();

    fn step(&mut self, cx: &mut Frame<'a, W>) -> Step<Wait, ()> {
        if core::mem::replace(&mut self.waiting, true) {
            return Step::Done(());
        }
        let run = self.reusable.refuse(self.site).unwrap_or_else(|| {
            let parent = cx.handle();
            *self
                .child
                .insert(self.reusable.start(cx, self.site, parent))
        });
        if cx.is_executing(run) {
            Step::Yielded(Wait::Run(run))
        } else {
            Step::Done(())
        }
    }

    // A hand-written driver can terminate this while the run around it goes on.
    fn on_terminated(&mut self, cx: &mut Frame<'a, W>) {
        if let Some(child) = self.child {
            cx.terminate(child);
        }
    }
}
