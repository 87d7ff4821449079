//! Takes the scheduler out of the world, so that coroutines can borrow all of the world.

use std::panic::resume_unwind;

use bevy_ecs::prelude::*;
use coroutine_core::scheduler::__plugin as plugin;
use coroutine_core::{Frame, Scheduler};

use crate::host::Host;

/// The scheduler and its world together, for exclusive systems and tests.
pub trait SchedulerScope {
    /// Takes the scheduler out of the world for the length of a call, as `resource_scope` does.
    ///
    /// Its inboxes have all messages that have been written so far, so this is the place for a snapshot.
    /// Messages and events from inside the call reach it afterwards, even past a restore.
    ///
    /// # Panics
    ///
    /// If the app has no [`CoroutinePlugin`](crate::CoroutinePlugin), or if the scheduler is out
    /// already, as it is inside a coroutine.
    fn scheduler_scope<R>(
        &mut self,
        work: impl FnOnce(&mut Scheduler<World>, &mut World) -> R,
    ) -> R;
}

impl SchedulerScope for World {
    #[track_caller]
    fn scheduler_scope<R>(
        &mut self,
        work: impl FnOnce(&mut Scheduler<World>, &mut World) -> R,
    ) -> R {
        lend(self, |_, scheduler, world| work(scheduler, world))
    }
}

#[track_caller]
pub(crate) fn lend<R>(
    world: &mut World,
    work: impl FnOnce(&Host, &mut Scheduler<World>, &mut World) -> R,
) -> R {
    let host = Host::of(world);
    world.flush();
    let scheduler = world
        .remove_non_send()
        .expect("the scheduler is in use; inside a coroutine, reach it through `cx` or `Commands`");
    let mut loan = Loan(world, Some(scheduler));
    let scheduler = loan.1.as_mut().expect("it was put there");
    // Any system can have changed either side before the loan, and the work can during it.
    let agree = |scheduler: &mut Scheduler<World>, world: &mut World| {
        let cx = &mut scheduler.frame(world);
        plugin::catch_up(cx);
        host.feeds.pump(cx);
        host.pace.agree(scheduler, world);
    };
    agree(scheduler, loan.0);
    let result = work(&host, scheduler, loan.0);
    agree(scheduler, loan.0);
    drop(loan);
    host.failures.report(world);
    if let Some(payload) = host.unwinding.take() {
        resume_unwind(payload);
    }
    result
}

/// Does the work now, or else before the scheduler does anything more.
pub(crate) fn submit(world: &mut World, work: impl FnOnce(&Host, &mut Frame<'_, World>) + 'static) {
    if world.contains_non_send::<Scheduler<World>>() {
        lend(world, |host, scheduler, world| {
            work(host, &mut scheduler.frame(world));
        });
    } else {
        Host::of(world).backlog.borrow_mut().push(Box::new(work));
    }
}

/// Puts the scheduler back even after a panic, which an app may survive.
struct Loan<'w>(&'w mut World, Option<Scheduler<World>>);

impl Drop for Loan<'_> {
    fn drop(&mut self) {
        if let Some(scheduler) = self.1.take() {
            self.0.insert_non_send(scheduler);
        }
    }
}
