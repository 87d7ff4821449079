//! An inbox of the scheduler's, which Bevy's messages or events fill.
//!
//! It writes its own values into a save, so the game need not register their types.

use std::any::type_name;
use std::collections::VecDeque;
use std::fmt;

use bevy_ecs::prelude::*;
use coroutine_core::scheduler::__plugin::{self as plugin, CarriedInbox};
use coroutine_core::{Frame, Instruction, Step, Wait};

use super::feed::{Heard, Listener};
use super::source::{Source, Triggered, TriggeredOn, Written};
use crate::as_owner;
use crate::host::Host;

/// Copies of every message or event since it was made, for a loop that must miss none.
///
/// It fills also while its coroutine sleeps or is paused, and what is unread is part of a save.
/// Its clones read from the one queue. [`Inboxes`] makes one.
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
///     let achievements = cx.messages::<Achieved>();
///     loop {
///         let Achieved(name) = yield_from!(achievements.next());
///         println!("{name}!");
///         yield_!(Wait::seconds(3));
///     }
/// }
/// ```
#[must_use = "an inbox closes when it is dropped"]
pub struct Inbox<S: Source> {
    source: S,
    queue: Queue<S>,
}

#[derive(Clone)]
enum Queue<S: Source> {
    Open(CarriedInbox<Heard<S>>),
    /// It was read without a scheduler, and opens once these have been taken.
    #[cfg_attr(not(feature = "serde"), expect(dead_code, reason = "nothing is read"))]
    Unopened(VecDeque<Heard<S>>),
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
        Inbox::open(Written::default(), self)
    }

    fn events<E: EventPattern<Event: Clone>>(&mut self) -> Inbox<Triggered<E>> {
        Inbox::open(Triggered::default(), self)
    }

    fn events_on<E>(&mut self, entity: Entity) -> Inbox<TriggeredOn<E>>
    where
        E: EventPattern<Event: EntityEvent + Clone>,
    {
        Inbox::open(TriggeredOn::new(entity), self)
    }
}

#[track_caller]
fn host(cx: &Frame<'_, World>) -> std::rc::Rc<Host> {
    plugin::plugin(cx).expect("only the scheduler of `CoroutinePlugin` hears messages and events")
}

impl<S: Source> Inbox<S> {
    fn open(source: S, cx: &mut Frame<'_, World>) -> Self {
        Self::open_for(source, false, cx)
    }

    pub(super) fn open_for(source: S, just_one: bool, cx: &mut Frame<'_, World>) -> Self {
        S::require(cx.world);
        let host = host(cx);
        // What has happened so far is for those that were listening.
        plugin::catch_up(cx);
        host.feeds.pump(cx);
        let aim = source.entity().map(as_owner);
        let queue = CarriedInbox::open(cx, aim, type_name::<S::Item>(), just_one);
        Listener::new(source, &queue).connect(&host, cx.world);
        let queue = Queue::Open(queue);
        Self { source, queue }
    }

    /// An instruction that sleeps until there is a message or an event, and ends with the oldest. For the events
    /// of one entity it ends with a `Result`, as [`wait_for_event_on`](crate::wait_for_event_on) does.
    pub fn next(&self) -> Next<S> {
        Next(self.clone())
    }

    /// Takes the oldest unread message or event, or returns `None` if there is none for now.
    pub fn pop(&mut self, cx: &mut Frame<'_, World>) -> Option<S::Item> {
        self.take(cx).or_else(|| {
            plugin::catch_up(cx);
            host(cx).feeds.pump(cx);
            self.take(cx)
        })
    }

    fn take(&mut self, cx: &mut Frame<'_, World>) -> Option<S::Item> {
        match &mut self.queue {
            Queue::Open(queue) => std::iter::from_fn(|| queue.try_next(cx)).find_map(|it| it.0),
            Queue::Unopened(unread) if !unread.is_empty() => unread.pop_front()?.0,
            Queue::Unopened(_) => {
                *self = Self::open(self.source, cx);
                None
            }
        }
    }

    pub(super) fn close(self, cx: &mut Frame<'_, World>) {
        if let Queue::Open(queue) = self.queue {
            queue.close(cx);
        }
    }

    /// The step of a wait that has found this.
    pub(super) fn conclude(&self, found: Option<S::Item>, world: &World) -> Step<Wait, S::Output> {
        match (self.source.conclude(found, world), &self.queue) {
            (Some(output), _) => Step::Done(output),
            (None, Queue::Open(queue)) => queue.wait(),
            (None, Queue::Unopened(_)) => Step::Yielded(Wait::NextFrame),
        }
    }

    /// One that is being copied or read, and listens if a restore or a load brings it to run.
    fn copied(source: S, queue: Queue<S>) -> Self {
        if let Queue::Open(queue) = &queue {
            plugin::leave_note(Listener::new(source, queue));
        }
        Self { source, queue }
    }
}

impl<S: Source> Clone for Inbox<S> {
    fn clone(&self) -> Self {
        Self::copied(self.source, self.queue.clone())
    }
}

impl<S: Source> fmt::Debug for Inbox<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Inbox<{:?}>", self.source)
    }
}

/// The instruction that [`Inbox::next`] makes.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(
    feature = "serde",
    serde(bound(
        serialize = "Inbox<S>: serde::Serialize",
        deserialize = "Inbox<S>: serde::Deserialize<'de>"
    ))
)]
#[must_use = "an instruction does nothing until it is started or given to `yield_from!`"]
pub struct Next<S: Source>(Inbox<S>);

impl<S: Source> Instruction<Frame<'_, World>> for Next<S> {
    type Yield = Wait;
    type Output = S::Output;

    fn step(&mut self, cx: &mut Frame<'_, World>) -> Step<Wait, S::Output> {
        let found = self.0.pop(cx);
        self.0.conclude(found, cx.world)
    }
}

#[cfg(feature = "serde")]
mod saving {
    use coroutine_core::scheduler::__plugin::is_reading_current_format;
    use serde::ser::Error;
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use super::{CarriedInbox, Heard, Inbox, Queue, Source, as_owner, type_name};
    use crate::older;

    #[derive(Serialize, Deserialize)]
    #[serde(rename = "Inbox")]
    struct Saved<S, T> {
        source: S,
        unread: Vec<T>,
        /// Its clones have the same.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        number: Option<u64>,
    }

    impl<S: Source> Inbox<S> {
        /// Its number and its values. An open one has them only while its scheduler is being saved.
        pub(in crate::waits) fn saved(&self) -> Option<(Option<u64>, Vec<S::Item>)> {
            let (number, unread) = match &self.queue {
                Queue::Open(queue) => (Some(queue.number()), queue.unread()?),
                Queue::Unopened(unread) => (None, unread.clone()),
            };
            Some((
                number,
                unread.into_iter().filter_map(|heard| heard.0).collect(),
            ))
        }

        pub(in crate::waits) fn loaded(
            source: S,
            number: Option<u64>,
            unread: Vec<S::Item>,
        ) -> Self {
            let unread = unread.into_iter().map(Some).map(Heard).collect();
            let aim = source.entity().map(as_owner);
            let queue = CarriedInbox::load(number, aim, type_name::<S::Item>(), unread);
            Self::copied(source, queue.map_or_else(Queue::Unopened, Queue::Open))
        }
    }

    impl<S: Source<Item: Serialize> + Serialize> Serialize for Inbox<S> {
        fn serialize<T: Serializer>(&self, serializer: T) -> Result<T::Ok, T::Error> {
            let apart = || T::Error::custom("an inbox can be saved only with its scheduler");
            let (source, (number, unread)) = (self.source, self.saved().ok_or_else(apart)?);
            Saved {
                source,
                unread,
                number,
            }
            .serialize(serializer)
        }
    }

    impl<'de, S: Source<Item: Deserialize<'de>> + Deserialize<'de>> Deserialize<'de> for Inbox<S> {
        fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
            if !is_reading_current_format() {
                let older::Inbox { source, unread } = Deserialize::deserialize(deserializer)?;
                return Ok(Self::loaded(source, None, unread));
            }
            let saved = Saved::deserialize(deserializer)?;
            Ok(Self::loaded(saved.source, saved.number, saved.unread))
        }
    }
}
