//! Starting and controlling coroutines from ordinary systems.

use std::panic::Location;

use bevy_ecs::prelude::*;
use coroutine_core::scheduler::Startable;
use coroutine_core::{Frame, Select};

use crate::scope::submit;
use crate::{Runs, Ticket, as_owner};

/// Coroutine commands. They are applied in order with Bevy's own.
///
/// Applying one panics if the app has no [`CoroutinePlugin`](crate::CoroutinePlugin).
pub trait CoroutineCommands {
    /// Queues any work on the scheduler: a start with a name or handlers, the start of a coroutine
    /// that is not `Send`, or the control of tweens.
    fn with_coroutines(&mut self, work: impl FnOnce(&mut Frame<'_, World>) + Send + 'static);

    /// Starts an instruction. It runs to its first yield when the command is applied.
    #[doc(alias = "StartCoroutine")]
    #[track_caller]
    fn start_coroutine(&mut self, instruction: impl Startable<World> + Send) -> Ticket {
        start(self, None, instruction, Location::caller())
    }

    /// Like [`start_coroutine`](CoroutineEntityCommands::start_coroutine) on the entity, with a ticket.
    #[track_caller]
    fn start_on(&mut self, entity: Entity, instruction: impl Startable<World> + Send) -> Ticket {
        start(self, Some(entity), instruction, Location::caller())
    }

    /// Queues a [`Frame::pause`].
    fn pause_coroutines(&mut self, runs: impl Into<Runs>) {
        control(self, runs.into(), |cx, runs| cx.pause(runs));
    }

    /// Queues a [`Frame::resume`].
    fn resume_coroutines(&mut self, runs: impl Into<Runs>) {
        control(self, runs.into(), |cx, runs| cx.resume(runs));
    }

    /// Queues a [`Frame::terminate`].
    #[doc(alias = "StopCoroutine", alias = "StopAllCoroutines")]
    fn terminate_coroutines(&mut self, runs: impl Into<Runs>) {
        control(self, runs.into(), |cx, runs| cx.terminate(runs));
    }
}

impl CoroutineCommands for Commands<'_, '_> {
    fn with_coroutines(&mut self, work: impl FnOnce(&mut Frame<'_, World>) + Send + 'static) {
        self.queue(|world: &mut World| submit(world, |_, cx| work(cx)));
    }
}

/// What `EntityCommands` and `EntityWorldMut` gain.
pub trait CoroutineEntityCommands {
    /// Starts an instruction that is terminated when this entity despawns, and rests while it is disabled.
    ///
    /// If the entity is gone when the command is applied, none of the body runs. For a [`Ticket`], use
    /// [`start_on`](CoroutineCommands::start_on).
    #[doc(alias = "StartCoroutine")]
    fn start_coroutine(&mut self, instruction: impl Startable<World> + Send) -> &mut Self;
}

impl CoroutineEntityCommands for EntityCommands<'_> {
    #[track_caller]
    fn start_coroutine(&mut self, instruction: impl Startable<World> + Send) -> &mut Self {
        let entity = self.id();
        self.commands_mut().start_on(entity, instruction);
        self
    }
}

impl CoroutineEntityCommands for EntityWorldMut<'_> {
    #[track_caller]
    fn start_coroutine(&mut self, instruction: impl Startable<World> + Send) -> &mut Self {
        let (entity, site) = (self.id(), Location::caller());
        self.world_scope(|world| {
            start(&mut world.commands(), Some(entity), instruction, site);
            world.flush();
        });
        self
    }
}

fn start(
    commands: &mut (impl CoroutineCommands + ?Sized),
    entity: Option<Entity>,
    instruction: impl Startable<World> + Send,
    site: &'static Location<'static>,
) -> Ticket {
    let ticket = Ticket::default();
    let queued = ticket.clone();
    commands.with_coroutines(move |cx| {
        let mut run = cx.prepare(instruction).started_at(site);
        if let Some(entity) = entity {
            run = run.owner(as_owner(entity));
        }
        let run = run.start();
        cx.bind_ticket(&queued, run);
    });
    ticket
}

fn control(
    commands: &mut (impl CoroutineCommands + ?Sized),
    runs: Runs,
    action: fn(&mut Frame<'_, World>, Select<'_>) -> usize,
) {
    commands.with_coroutines(move |cx| {
        if let Some(runs) = runs.select() {
            action(cx, runs);
        }
    });
}
