//! Keeping messages and events until a coroutine reads them.
//!
//! Bevy drops a message after two frames, and a coroutine may sleep for longer. So the world holds a
//! weak reference to each inbox, and fills it once a frame and before a save.

use std::any::type_name;
use std::cell::RefCell;
use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::{fmt, mem};

use bevy_ecs::message::MessageCursor;
use bevy_ecs::prelude::*;
use bevy_ecs::world::WorldId;
use coroutine_core::Frame;

use super::source::{Source, Triggered, TriggeredOn, Written};

/// Copies of every message or event since it was made, for a loop that must miss none.
///
/// It fills also while its coroutine sleeps or is paused, and what is unread is part of a save.
/// [`Inboxes`] makes one.
///
/// ```
/// # use bevy_ecs::prelude::*;
/// use coroutine_bevy::prelude::*;
///
/// #[derive(Clone, Message)]
/// struct Achieved(String);
///
/// #[co::coroutine]
/// fn announce(#[context] cx: &mut Frame<'_, World>) {
///     let mut achievements = cx.messages::<Achieved>();
///     loop {
///         while let Some(Achieved(name)) = achievements.pop(cx) {
///             println!("{name}!");
///             yield_!(Wait::seconds(3));
///         }
///         yield_!();
///     }
/// }
/// ```
pub struct Inbox<S: Source>(Arc<Mutex<Contents<S>>>);

struct Contents<S: Source> {
    source: S,
    unread: VecDeque<S::Item>,
    /// A position means nothing to another process, so a loaded inbox has none.
    cursor: Option<MessageCursor<S::Carrier>>,
    /// The world that holds a reference to it.
    filled_by: Option<WorldId>,
}

/// What a coroutine's `cx` gains for making an [`Inbox`].
pub trait Inboxes {
    /// The messages of type `M` from now on.
    ///
    /// # Panics
    ///
    /// If the app has not added the message type.
    #[doc(alias = "MessageReader", alias = "EventReader")]
    fn messages<M: Message + Clone>(&mut self) -> Inbox<Written<M>>;

    /// The events that an observer of `On<E>` would see from now on.
    fn events<E: EventPattern<Event: Clone>>(&mut self) -> Inbox<Triggered<E>>;

    /// The events that an observer of `On<E>` on this entity would see from now on.
    fn events_on<E>(&mut self, entity: Entity) -> Inbox<TriggeredOn<E>>
    where
        E: EventPattern<Event: EntityEvent + Clone>;
}

impl Inboxes for Frame<'_, World> {
    fn messages<M: Message + Clone>(&mut self) -> Inbox<Written<M>> {
        Inbox::open(Written::default(), self.world)
    }

    fn events<E: EventPattern<Event: Clone>>(&mut self) -> Inbox<Triggered<E>> {
        Inbox::open(Triggered::default(), self.world)
    }

    fn events_on<E>(&mut self, entity: Entity) -> Inbox<TriggeredOn<E>>
    where
        E: EventPattern<Event: EntityEvent + Clone>,
    {
        Inbox::open(TriggeredOn::new(entity), self.world)
    }
}

impl<S: Source> Inbox<S> {
    fn new(source: S, unread: VecDeque<S::Item>) -> Self {
        Self(Arc::new(Mutex::new(Contents {
            source,
            unread,
            cursor: None,
            filled_by: None,
        })))
    }

    fn contents(&self) -> MutexGuard<'_, Contents<S>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Shows `read` the oldest unread item.
    #[cfg(feature = "serde")]
    pub(crate) fn peek<R>(&self, read: impl FnOnce(Option<&S::Item>) -> R) -> R {
        read(self.contents().unread.front())
    }
}

impl<S: Source<Item: Clone>> Inbox<S> {
    pub(crate) fn open(source: S, world: &mut World) -> Self {
        let inbox = Self::new(source, VecDeque::new());
        inbox.catch_up(world);
        inbox
    }

    /// An inbox that begins to fill when the save that it is read from has been loaded.
    #[cfg(feature = "serde")]
    pub(crate) fn loaded(source: S, unread: VecDeque<S::Item>) -> Self {
        let inbox = Self::new(source, unread);
        LOADED.with_borrow_mut(|loaded| remember(loaded, Arc::downgrade(&inbox.0) as _));
        inbox
    }

    /// Takes the oldest unread message or event, or returns `None` if there is none for now.
    pub fn pop(&mut self, cx: &mut Frame<'_, World>) -> Option<S::Item> {
        let oldest = self.contents().unread.pop_front();
        oldest.or_else(|| {
            self.catch_up(cx.world);
            self.contents().unread.pop_front()
        })
    }

    fn catch_up(&self, world: &mut World) {
        if self.contents().filled_by != Some(world.id()) {
            Arc::clone(&self.0).join(world);
        }
        let message = type_name::<S::Carrier>();
        assert!(
            self.0.fill(world),
            "there are no messages to wait for; call `app.add_message::<{message}>()`"
        );
    }
}

/// An inbox with its type erased.
trait Fill: Send + Sync {
    /// Has the world fill it from now on.
    fn join(self: Arc<Self>, world: &mut World);
    /// Returns `false` if the world has no such messages.
    fn fill(&self, world: &World) -> bool;
}

impl<S: Source<Item: Clone>> Fill for Mutex<Contents<S>> {
    fn join(self: Arc<Self>, world: &mut World) {
        S::connect(world);
        let mut contents = self.lock().unwrap_or_else(PoisonError::into_inner);
        if contents.filled_by.replace(world.id()) != Some(world.id()) {
            let mut open = world.get_resource_or_init::<OpenInboxes>();
            remember(&mut open.0, Arc::downgrade(&self) as _);
        }
    }

    fn fill(&self, world: &World) -> bool {
        let Some(messages) = world.get_resource::<Messages<S::Carrier>>() else {
            return false;
        };
        let mut contents = self.lock().unwrap_or_else(PoisonError::into_inner);
        let Contents {
            source,
            unread,
            cursor,
            ..
        } = &mut *contents;
        let cursor = cursor.get_or_insert_with(|| messages.get_cursor_current());
        let news = cursor.read(messages).filter_map(|new| source.pick(new));
        unread.extend(news.cloned());
        true
    }
}

#[derive(Default, Resource)]
struct OpenInboxes(Vec<Weak<dyn Fill>>);

thread_local! {
    /// Deserializing has no world at hand. A scheduler's runs are read on the thread that loads
    /// them, since they are not `Send`.
    static LOADED: RefCell<Vec<Weak<dyn Fill>>> = const { RefCell::new(Vec::new()) };
}

fn remember(inboxes: &mut Vec<Weak<dyn Fill>>, inbox: Weak<dyn Fill>) {
    if inboxes.len() == inboxes.capacity() {
        inboxes.retain(|inbox| inbox.strong_count() > 0);
        inboxes.reserve(inboxes.len());
    }
    inboxes.push(inbox);
}

/// Copies the new messages and events into every inbox.
pub(crate) fn fill_inboxes(world: &mut World) {
    let Some(mut open) = world.get_resource_mut::<OpenInboxes>() else {
        return;
    };
    let mut open = mem::take(&mut open.0);
    open.retain(|inbox| inbox.upgrade().map(|inbox| inbox.fill(world)).is_some());
    world.resource_mut::<OpenInboxes>().0 = open;
}

/// Has the inboxes of a save that was just loaded listen from now, not from their next step.
pub(crate) fn open_loaded_inboxes(world: &mut World) {
    for inbox in LOADED.take().iter().filter_map(Weak::upgrade) {
        Arc::clone(&inbox).join(world);
        inbox.fill(world);
    }
}

/// The copy catches up when it is next read, with what Bevy still has by then.
impl<S: Source<Item: Clone>> Clone for Inbox<S> {
    fn clone(&self) -> Self {
        let original = self.contents();
        let copy = Self::new(original.source, original.unread.clone());
        copy.contents().cursor.clone_from(&original.cursor);
        copy
    }
}

impl<S: Source> fmt::Debug for Inbox<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Contents { source, unread, .. } = &*self.contents();
        write!(f, "Inbox<{source:?}> with {} unread", unread.len())
    }
}

#[cfg(feature = "serde")]
mod saving {
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use super::{Inbox, Source};

    #[derive(Serialize, Deserialize)]
    #[serde(rename = "Inbox")]
    struct Saved<S, U> {
        source: S,
        unread: U,
    }

    impl<S: Source<Item: Serialize> + Serialize> Serialize for Inbox<S> {
        fn serialize<T: Serializer>(&self, serializer: T) -> Result<T::Ok, T::Error> {
            let contents = self.contents();
            let (source, unread) = (contents.source, &contents.unread);
            Saved { source, unread }.serialize(serializer)
        }
    }

    impl<'de, S> Deserialize<'de> for Inbox<S>
    where
        S: Source<Item: Clone + Deserialize<'de>> + Deserialize<'de>,
    {
        fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
            let Saved { source, unread } = Saved::deserialize(deserializer)?;
            Ok(Self::loaded(source, unread))
        }
    }
}
