//! Turns Bevy's messages and events into the scheduler's signals, if somebody listens.
//!
//! Each source has one feed, however many wait. It is *pumped* whenever the scheduler has the world, and at the
//! end of each pass. The events of one entity are aimed at it, so they cost nothing for the others.

use std::any::TypeId;
use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::mem;
use std::rc::Rc;

use bevy_ecs::message::MessageCursor;
use bevy_ecs::prelude::*;
use bevy_platform::cell::SyncCell;
use coroutine_core::Frame;
use coroutine_core::scheduler::__plugin::{self as plugin, CarriedInbox, LeaseWatch};

use super::source::Source;
use crate::as_owner;
use crate::host::Host;
use crate::scope::submit;

/// The signal for a source. It is empty to say that the entity has despawned.
#[derive(Clone)]
pub(super) struct Heard<S: Source>(pub(super) Option<S::Item>);

fn emit<S: Source>(cx: &mut Frame<'_, World>, entity: Option<Entity>, item: Option<S::Item>) {
    plugin::emit(cx, entity.map(as_owner), Heard::<S>(item));
}

/// The inboxes of a source, by the entity that they are about. An observer cannot ask the scheduler.
#[derive(Resource)]
struct Listeners<S: Source> {
    inboxes: HashMap<Option<Entity>, Vec<LeaseWatch>>,
    /// How many more can be added before the closed ones are looked for.
    room: usize,
    /// The events since the last pump. Emitted by commands, they would come after what other observers queue.
    events: SyncCell<Vec<(Option<Entity>, S::Item)>>,
}

impl<S: Source> Default for Listeners<S> {
    fn default() -> Self {
        Self {
            inboxes: HashMap::new(),
            room: 0,
            events: SyncCell::new(Vec::new()),
        }
    }
}

impl<S: Source> Listeners<S> {
    fn add(&mut self, entity: Option<Entity>, inbox: LeaseWatch) {
        self.room = self.room.checked_sub(1).unwrap_or_else(|| {
            self.inboxes.retain(|_, inboxes| {
                inboxes.retain(LeaseWatch::is_held);
                !inboxes.is_empty()
            });
            self.inboxes.shrink_to_fit();
            self.inboxes.values().map(Vec::len).sum::<usize>() + 8
        });
        self.inboxes.entry(entity).or_default().push(inbox);
    }

    fn has_any(&mut self, entity: Option<Entity>) -> bool {
        self.inboxes.get_mut(&entity).is_some_and(|inboxes| {
            while inboxes.pop_if(|inbox| !inbox.is_held()).is_some() {}
            !inboxes.is_empty()
        })
    }
}

/// An inbox that is to be filled.
pub(crate) struct Listener {
    entity: Option<Entity>,
    inbox: LeaseWatch,
    connect: fn(Self, &Host, &mut World),
}

impl Listener {
    pub(super) fn new<S: Source>(source: S, inbox: &CarriedInbox<Heard<S>>) -> Self {
        let connect = |Self { entity, inbox, .. }, host: &Host, world: &mut World| {
            (world.get_resource_or_init::<Listeners<S>>()).add(entity, inbox);
            (host.feeds.of::<S>().connect)(world);
            entity.inspect(|&entity| host.owners.watch(entity, world));
        };
        Self {
            entity: source.entity(),
            inbox: inbox.watch(),
            connect,
        }
    }

    pub(crate) fn connect(self, host: &Host, world: &mut World) {
        (self.connect)(self, host, world);
    }
}

type Pump = dyn Fn(&mut Frame<'_, World>);

/// What turns one source into signals.
pub struct Feed {
    /// Has it hear what happens from now on, unless it does.
    connect: Box<dyn Fn(&mut World)>,
    /// Emits what it has not yet.
    pump: Box<Pump>,
    despawned: fn(Entity, &mut Frame<'_, World>),
}

pub(super) fn of_messages<S: Source<Item: Message>>() -> Feed {
    let cursor = Rc::new(RefCell::new(None::<MessageCursor<S::Item>>));
    let unset = Rc::clone(&cursor);
    let connect = move |world: &mut World| {
        let mut cursor = unset.borrow_mut();
        if cursor.is_none() {
            *cursor = world.get_resource().map(Messages::get_cursor_current);
        }
    };
    let pump = move |cx: &mut Frame<'_, World>| {
        let Some(messages) = cx.world.get_resource::<Messages<S::Item>>() else {
            return;
        };
        let mut cursor = cursor.borrow_mut();
        let cursor = cursor.get_or_insert_default();
        let mut unread = cursor.clone();
        cursor.clear(messages);
        if !unread.is_empty(messages) && cx.world.resource_mut::<Listeners<S>>().has_any(None) {
            let news = Vec::from_iter(unread.read(cx.world.resource()).cloned());
            (news.into_iter()).for_each(|message| emit::<S>(cx, None, Some(message)));
        }
    };
    Feed {
        connect: Box::new(connect),
        pump: Box::new(pump),
        despawned: |_, _| (),
    }
}

pub(super) fn of_events<S, E>(target: fn(&E::Event) -> Option<Entity>) -> Feed
where
    S: Source<Item = E::Event>,
    E: EventPattern<Event: Clone>,
{
    let relay = move |on: On<E>, mut listeners: ResMut<Listeners<S>>, mut commands: Commands| {
        let entity = target(on.event());
        if listeners.has_any(entity) {
            listeners.events.get().push((entity, on.event().clone()));
            if listeners.events.get().len() == 1 {
                commands.queue(|world: &mut World| submit(world, |host, cx| host.feeds.pump(cx)));
            }
        }
    };
    let observer = Rc::new(Cell::new(Entity::PLACEHOLDER));
    let connect = move |world: &mut World| {
        if world.get::<Observer>(observer.get()).is_none() {
            observer.set(world.add_observer(relay).id());
        }
    };
    let reconnect = connect.clone();
    let pump = move |cx: &mut Frame<'_, World>| {
        // A game that clears its world may have despawned the observer.
        reconnect(cx.world);
        for (entity, event) in mem::take(cx.world.resource_mut::<Listeners<S>>().events.get()) {
            emit::<S>(cx, entity, Some(event));
        }
    };
    Feed {
        connect: Box::new(connect),
        pump: Box::new(pump),
        despawned: |entity, cx| {
            if (cx.world.resource_mut::<Listeners<S>>()).has_any(Some(entity)) {
                emit::<S>(cx, Some(entity), None);
            }
        },
    }
}

/// In the order in which they were first needed.
#[derive(Default)]
pub(crate) struct Feeds(RefCell<Vec<(TypeId, Rc<Feed>)>>);

impl Feeds {
    fn of<S: Source>(&self) -> Rc<Feed> {
        let mut feeds = self.0.borrow_mut();
        let found = feeds.iter().position(|(id, _)| *id == TypeId::of::<S>());
        let found = found.unwrap_or_else(|| {
            feeds.push((TypeId::of::<S>(), Rc::new(S::feed())));
            feeds.len() - 1
        });
        Rc::clone(&feeds[found].1)
    }

    pub(crate) fn pump(&self, cx: &mut Frame<'_, World>) {
        let feeds = self.0.borrow();
        feeds.iter().for_each(|(_, feed)| (feed.pump)(cx));
    }

    pub(crate) fn despawned(&self, entity: Entity, cx: &mut Frame<'_, World>) {
        self.pump(cx);
        (self.0.borrow().iter()).for_each(|(_, feed)| (feed.despawned)(entity, cx));
    }
}
