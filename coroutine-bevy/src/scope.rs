//! Takes the scheduler out of the world, so that coroutines can borrow all of the world.

use std::collections::VecDeque;

use bevy_ecs::prelude::*;
use bevy_platform::cell::SyncCell;
use coroutine_core::{Frame, Scheduler};

use crate::clock::Rates;
use crate::errors::Failures;
use crate::params::ParamStates;
use crate::waits::inbox::open_loaded_inboxes;

type Work = Box<dyn FnOnce(&mut Frame<'_, World>) + Send>;

/// Commands that were applied while the scheduler was out, as an observer's are when a coroutine
/// triggers it.
#[derive(Default, Resource)]
pub(crate) struct Backlog(VecDeque<SyncCell<Work>>);

const NO_PLUGIN: &str = "this world has no scheduler; add `CoroutinePlugin` to the app";

/// The scheduler and its world together, for exclusive systems and tests.
pub trait SchedulerScope {
    /// Takes the scheduler out of the world for the length of a call, as `resource_scope` does.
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
        assert!(self.contains_resource::<Backlog>(), "{NO_PLUGIN}");
        let scheduler = self.remove_non_send().expect(
            "the scheduler is in use; inside a coroutine, reach it through `cx` or `Commands`",
        );
        let mut loan = Loan {
            world: self,
            scheduler: Some(scheduler),
        };
        let result = loan.lend(work);
        loan.world.flush();
        while let Some(work) = loan.world.resource_mut::<Backlog>().0.pop_front() {
            loan.lend(|scheduler, world| SyncCell::to_inner(work)(&mut scheduler.frame(world)));
            loan.world.flush();
        }
        drop(loan);
        Failures::report(self);
        result
    }
}

/// Does the work now, or as soon as the scheduler is free.
pub(crate) fn submit(world: &mut World, work: impl FnOnce(&mut Frame<'_, World>) + Send + 'static) {
    if world.contains_non_send::<Scheduler<World>>() {
        world.scheduler_scope(|scheduler, world| work(&mut scheduler.frame(world)));
    } else {
        let mut backlog = world.get_resource_mut::<Backlog>().expect(NO_PLUGIN);
        backlog.0.push_back(SyncCell::new(Box::new(work)));
    }
}

/// Puts the scheduler back even after a panic, which an app may survive.
struct Loan<'w> {
    world: &'w mut World,
    scheduler: Option<Scheduler<World>>,
}

impl Loan<'_> {
    fn lend<R>(&mut self, work: impl FnOnce(&mut Scheduler<World>, &mut World) -> R) -> R {
        let scheduler = self.scheduler.as_mut().expect("only `drop` takes it");
        LastSeen::catch_up(scheduler, self.world);
        let result = work(scheduler, self.world);
        LastSeen::catch_up(scheduler, self.world);
        result
    }
}

impl Drop for Loan<'_> {
    fn drop(&mut self) {
        if let Some(scheduler) = self.scheduler.take() {
            self.world.insert_non_send(scheduler);
        }
    }
}

/// The scheduler as it was when the world last followed it. Any system can change it in between.
#[derive(Clone, Copy, Resource)]
pub(crate) struct LastSeen {
    rates: Rates,
    restores: u64,
}

impl LastSeen {
    pub(crate) fn of(scheduler: &Scheduler<World>) -> Self {
        let (rates, restores) = (Rates::of(scheduler), scheduler.restores());
        Self { rates, restores }
    }

    fn catch_up(scheduler: &mut Scheduler<World>, world: &mut World) {
        let (seen, restores) = (*world.resource::<Self>(), scheduler.restores());
        let is_restored = restores != seen.restores;
        if is_restored {
            // Its handles now stand for other runs.
            world.remove_resource::<ParamStates>();
            open_loaded_inboxes(world);
        }
        let rates = Rates::agree((!is_restored).then_some(seen.rates), scheduler, world);
        *world.resource_mut::<Self>() = Self { rates, restores };
    }
}
