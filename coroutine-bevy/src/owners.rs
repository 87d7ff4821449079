//! A run ends when its entity despawns, and rests while that is disabled or a state pauses the game.
//!
//! Nothing is looked up in a frame. An entity that matters gets a component, whose hook tells of its despawn,
//! and two observers tell when it is disabled and enabled. A rest is a hold of the scheduler's, which the
//! game's own pauses neither see nor undo.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeSet, HashSet};

use bevy_ecs::entity_disabling::{DefaultQueryFilters, Disabled};
use bevy_ecs::lifecycle::HookContext;
use bevy_ecs::prelude::*;
use bevy_ecs::world::DeferredWorld;
use coroutine_core::scheduler::__plugin as plugin;
use coroutine_core::{Frame, Handle, Select};

use crate::entity::{Presence, as_entity};
use crate::host::Host;
use crate::scope::submit;
use crate::waits::feed::Feeds;

/// The tag of runs that `pause_coroutines_in` leaves alone, with their children.
pub const KEEP_PLAYING: &str = "keep playing";

/// The entity has had a run, or a wait for its events. It is sparse so that no other component moves for it.
#[derive(Component)]
#[component(storage = "SparseSet", on_remove = look_again)]
struct Watched;

fn look(entity: Entity) -> impl FnOnce(&Host, &mut Frame<'_, World>) {
    move |host, cx| host.owners.look_at(entity, &host.feeds, cx)
}

/// The work is left at once, so that it comes before that of any command which the despawn sets off.
fn look_again(mut world: DeferredWorld<'_>, HookContext { entity, .. }: HookContext) {
    let work = Box::new(look(entity));
    Host::of(&world).backlog.borrow_mut().push(work);
    (world.commands()).queue(|world: &mut World| submit(world, |_, _| ()));
}

/// An observer comes before a removal, and its commands after it.
fn queue_look(world: &mut DeferredWorld<'_>, entity: Entity) {
    if world.get::<Watched>(entity).is_some() {
        (world.commands()).queue(move |world: &mut World| submit(world, look(entity)));
    }
}

#[derive(Default)]
pub(crate) struct Owners {
    /// The entities that could not be given the component, and are looked at before each pass.
    absent: RefCell<BTreeSet<Entity>>,
    /// The observers, and how many disabling components they are for.
    observers: Cell<Option<([Entity; 2], usize)>>,
    /// While a state pauses the game, the runs that it has stopped.
    paused: RefCell<Option<HashSet<Handle>>>,
    /// The first frame of which no snapshot can have those runs playing.
    paused_from: Cell<u64>,
    /// Whether restored runs whose owners are gone go on without them.
    pub(crate) keeps_orphans: Cell<bool>,
}

impl Owners {
    /// Has [`look_at`](Self::look_at) called when the entity despawns, or soon if it has.
    pub(crate) fn watch(&self, entity: Entity, world: &mut World) {
        match world.get_entity_mut(entity) {
            Ok(entity) if entity.contains::<Watched>() => {}
            Ok(mut entity) => drop(entity.insert(Watched)),
            Err(_) => drop(self.absent.borrow_mut().insert(entity)),
        }
    }

    fn look_at(&self, entity: Entity, feeds: &Feeds, cx: &mut Frame<'_, World>) {
        if Presence::of(entity, cx.world) == Presence::Gone {
            feeds.despawned(entity, cx);
            cx.terminate(entity);
        } else {
            self.watch(entity, cx.world);
            self.settle_families(cx.select(entity), cx);
        }
    }

    /// A run has got an owner or a parent.
    pub(crate) fn link(&self, cx: &mut Frame<'_, World>, run: Handle) {
        if let Some(owner) = cx.owner(run) {
            let is_there = |&entity: &Entity| Presence::of(entity, cx.world) != Presence::Gone;
            let Some(entity) = as_entity(owner).filter(is_there) else {
                cx.terminate(run);
                return;
            };
            self.watch(entity, cx.world);
            self.observe(cx);
        }
        self.settle_families(vec![run], cx);
    }

    pub(crate) fn poll(&self, feeds: &Feeds, cx: &mut Frame<'_, World>) {
        for entity in self.absent.take() {
            self.look_at(entity, feeds, cx);
        }
        if self.observers.get().is_some() {
            self.observe(cx);
        }
    }

    /// The runs of an entity that is missing rest until the next pass, since the world may be restored next.
    pub(crate) fn restore(&self, cx: &mut Frame<'_, World>, runs: Vec<Handle>, is_load: bool) {
        for &run in &runs {
            let Some(entity) = cx.owner(run).and_then(as_entity) else {
                continue;
            };
            if self.keeps_orphans.get() && Presence::of(entity, cx.world) == Presence::Gone {
                plugin::disown(cx, run);
            } else {
                self.watch(entity, cx.world);
                self.observe(cx);
            }
        }
        let is_paused = self.is_paused_for_state();
        if is_paused
            && !is_load
            && let Some(held) = self.held_by_snapshot(&runs, cx)
        {
            self.paused.replace(Some(held));
            runs.into_iter().for_each(|run| self.settle(run, cx));
        } else {
            self.pause_for_state(is_paused, cx);
        }
    }

    /// A snapshot from within a pause knows which runs play in it. `None` for one from before.
    fn held_by_snapshot(&self, runs: &[Handle], cx: &Frame<'_, World>) -> Option<HashSet<Handle>> {
        let held = runs.iter().copied().filter(|&run| plugin::is_held(cx, run));
        let held = HashSet::from_iter(held);
        let is_from_pause = cx.time.frame() >= self.paused_from.get()
            || held.iter().any(|&run| has_enabled_owners(run, cx));
        is_from_pause.then_some(held)
    }

    pub(crate) fn is_paused_for_state(&self) -> bool {
        self.paused.borrow().is_some()
    }

    /// Stops the runs that there are now, or lets all go.
    pub(crate) fn pause_for_state(&self, is_paused: bool, cx: &mut Frame<'_, World>) {
        let runs = cx.select(Select::All);
        self.paused_from
            .set(cx.time.frame() + u64::from(!runs.is_empty()));
        self.paused.replace(is_paused.then(|| {
            let exempt = plugin::with_descendants(cx, cx.select(KEEP_PLAYING));
            let exempt = HashSet::<_>::from_iter(exempt);
            (runs.iter().copied().filter(|run| !exempt.contains(run))).collect()
        }));
        runs.into_iter().for_each(|run| self.settle(run, cx));
    }

    fn settle_families(&self, runs: Vec<Handle>, cx: &mut Frame<'_, World>) {
        for run in plugin::with_descendants(cx, runs) {
            self.settle(run, cx);
        }
    }

    fn settle(&self, run: Handle, cx: &mut Frame<'_, World>) {
        let is_paused = (self.paused.borrow().as_ref()).is_some_and(|runs| runs.contains(&run));
        plugin::hold(cx, run, is_paused || !has_enabled_owners(run, cx));
    }

    /// Sees to it that there are observers. A game that clears its world may have despawned them.
    fn observe(&self, cx: &mut Frame<'_, World>) {
        let kinds = disabling(cx.world).count();
        let is_alive = |&observer: &Entity| cx.world.get::<Observer>(observer).is_some();
        let old = self.observers.get();
        if old.is_some_and(|(pair, count)| count == kinds && pair.iter().all(is_alive)) {
            return;
        }
        let pair = [
            Observer::new(|on: On<Add<Disabled>>, mut world: DeferredWorld| {
                queue_look(&mut world, on.entity);
            }),
            Observer::new(|on: On<Remove<Disabled>>, mut world: DeferredWorld| {
                queue_look(&mut world, on.entity);
            }),
        ];
        let pair = pair.map(|observer| {
            let observer = observer.with_components(disabling(cx.world));
            cx.world.spawn(observer).id()
        });
        self.observers.set(Some((pair, kinds)));
        if let Some((pair, _)) = old {
            (pair.into_iter()).for_each(|observer| _ = cx.world.try_despawn(observer));
            (cx.select(Select::All).into_iter()).for_each(|run| self.settle(run, cx));
        }
    }
}

/// `Disabled`, and the game's own components of that sort.
fn disabling(world: &World) -> impl Iterator<Item = bevy_ecs::component::ComponentId> {
    let filters = world.get_resource::<DefaultQueryFilters>();
    filters.into_iter().flat_map(|it| it.disabling_ids())
}

fn has_enabled_owners(run: Handle, cx: &Frame<'_, World>) -> bool {
    plugin::owners(cx, run).filter_map(as_entity).all(|entity| {
        let entity = cx.world.get_entity(entity);
        entity.is_ok_and(|entity| !disabling(cx.world).any(|id| entity.contains_id(id)))
    })
}
