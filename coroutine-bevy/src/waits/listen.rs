//! Waiting for one message or event.

use std::fmt;

use bevy_ecs::prelude::*;
use coroutine_core::{Frame, Instruction, Step, Wait};

use super::inbox::Inbox;
use super::source::{Source, Triggered, TriggeredOn, Written};

/// An instruction that ends with a copy of the first `M` that is written after the wait begins.
///
/// It sleeps until then, goes on in an update, and takes nothing from other readers. Messages that are written
/// while the run is paused do not count. A loop that must see every message keeps an [`Inbox`].
///
/// The run panics if the app has not added the message type.
pub fn wait_for_message<M: Message + Clone>() -> WaitForMessage<M> {
    Listen::to(Written::default())
}

/// An instruction that ends with a copy of the first event that an observer of `On<E>` would see
/// after the wait begins. Otherwise it is like [`wait_for_message`].
///
/// `E` is an event, or a pattern such as `Add<Stunned>`.
#[doc(alias = "observe", alias = "wait_for_trigger")]
pub fn wait_for_event<E: EventPattern<Event: Clone>>() -> Listen<Triggered<E>> {
    Listen::to(Triggered::default())
}

/// Like [`wait_for_event`], for the events that target an entity or bubble up to it.
///
/// It ends with [`Despawned`](crate::Despawned) if the entity goes first.
pub fn wait_for_event_on<E>(entity: Entity) -> Listen<TriggeredOn<E>>
where
    E: EventPattern<Event: EntityEvent + Clone>,
{
    Listen::to(TriggeredOn::new(entity))
}

/// The instruction that [`wait_for_message`] makes.
pub type WaitForMessage<M, F = ()> = Listen<Written<M>, F>;

/// The instruction that waits for a message or an event.
#[must_use = "an instruction does nothing until it is started or given to `yield_from!`"]
pub struct Listen<S: Source, F = ()> {
    source: S,
    filter: F,
    /// `None` before the start and during a pause.
    inbox: Option<Inbox<S>>,
    /// News from before a pause or a save.
    kept: Option<Kept<S::Item>>,
}

#[derive(Clone)]
struct Kept<T> {
    item: T,
    is_accepted: bool,
}

/// Which messages or events end a [`Listen`]: `()` accepts all, and a closure those it is true of.
pub trait MessageFilter<M> {
    /// Whether it accepts every one, so that only the first need be copied.
    const ACCEPTS_ALL: bool = false;

    /// Whether this message ends the wait.
    fn accepts(&mut self, message: &M) -> bool;
}

impl<M> MessageFilter<M> for () {
    const ACCEPTS_ALL: bool = true;

    fn accepts(&mut self, _: &M) -> bool {
        true
    }
}

impl<M, F: FnMut(&M) -> bool> MessageFilter<M> for F {
    fn accepts(&mut self, message: &M) -> bool {
        self(message)
    }
}

impl<S: Source> Listen<S> {
    fn to(source: S) -> Self {
        Self {
            source,
            filter: (),
            inbox: None,
            kept: None,
        }
    }

    /// Passes over the messages or events of which `filter` is false.
    pub fn matching<F: FnMut(&S::Item) -> bool>(self, filter: F) -> Listen<S, F> {
        Listen {
            source: self.source,
            filter,
            inbox: self.inbox,
            kept: self.kept,
        }
    }
}

impl<S: Source, F: MessageFilter<S::Item>> Listen<S, F> {
    fn find(&mut self, cx: &mut Frame<'_, World>) -> Option<S::Item> {
        let open = || Inbox::open_for(self.source, F::ACCEPTS_ALL, cx);
        let inbox = self.inbox.get_or_insert_with(open);
        let kept = self.kept.take();
        let kept = kept.filter(|kept| kept.is_accepted || self.filter.accepts(&kept.item));
        kept.map(|kept| kept.item).or_else(|| {
            let mut news = std::iter::from_fn(|| inbox.pop(cx));
            news.find(|new| self.filter.accepts(new))
        })
    }
}

impl<S, F> Instruction<Frame<'_, World>> for Listen<S, F>
where
    S: Source,
    F: MessageFilter<S::Item>,
{
    type Yield = Wait;
    type Output = S::Output;

    fn step(&mut self, cx: &mut Frame<'_, World>) -> Step<Wait, S::Output> {
        let found = self.find(cx);
        let inbox = self.inbox.take().expect("looking has opened it");
        let step = inbox.conclude(found, cx.world);
        self.inbox = matches!(step, Step::Yielded(_)).then_some(inbox);
        step
    }

    fn on_started(&mut self, _: &mut Frame<'_, World>) {
        (self.inbox, self.kept) = (None, None);
    }

    fn on_paused(&mut self, cx: &mut Frame<'_, World>) {
        let is_accepted = true;
        self.kept = self.find(cx).map(|item| Kept { item, is_accepted });
        self.inbox
            .take()
            .into_iter()
            .for_each(|inbox| inbox.close(cx));
    }

    fn on_resumed(&mut self, cx: &mut Frame<'_, World>) {
        self.inbox = Some(Inbox::open_for(self.source, F::ACCEPTS_ALL, cx));
    }
}

impl<S: Source, F: Clone> Clone for Listen<S, F> {
    fn clone(&self) -> Self {
        Self {
            source: self.source,
            filter: self.filter.clone(),
            inbox: self.inbox.clone(),
            kept: self.kept.clone(),
        }
    }
}

impl<S: Source, F> fmt::Debug for Listen<S, F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}<{:?}>", S::WAIT, self.source)
    }
}

#[cfg(feature = "serde")]
mod saving {
    use coroutine_core::scheduler::__plugin::is_reading_current_format;
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use super::{Inbox, Kept, Listen, Source, TriggeredOn};
    use crate::older;

    /// A source that holds data is written beside this.
    #[derive(Serialize, Deserialize)]
    #[serde(rename = "WaitForMessage", remote = "Self")]
    struct Saved<F, T> {
        filter: F,
        found: Option<T>,
        /// That of its inbox, in a scheduler's save.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        number: Option<u64>,
    }

    impl<F: Serialize, T: Serialize> Serialize for Saved<F, T> {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            Self::serialize(self, serializer)
        }
    }

    impl<'de, F: Deserialize<'de>, T: Deserialize<'de>> Deserialize<'de> for Saved<F, T> {
        fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
            if is_reading_current_format() {
                return Self::deserialize(deserializer);
            }
            let older::WaitForMessage { filter, found } = Deserialize::deserialize(deserializer)?;
            Ok(Self {
                filter,
                found,
                number: None,
            })
        }
    }

    impl<S: Source, F> Listen<S, F> {
        fn saved<R>(&self, write: impl FnOnce(Saved<&F, &S::Item>) -> R) -> R {
            let (number, unread) = self
                .inbox
                .as_ref()
                .and_then(Inbox::saved)
                .unwrap_or_default();
            let kept = self.kept.as_ref().map(|kept| &kept.item);
            let (filter, found) = (&self.filter, kept.or(unread.first()));
            let number = number.filter(|_| kept.is_none());
            write(Saved {
                filter,
                found,
                number,
            })
        }
    }

    impl<S: Source, F> Listen<S, F> {
        fn loaded(source: S, mut saved: Saved<F, S::Item>) -> Self {
            // A wait on that inbox goes on only if it has a value.
            let unread = Vec::from_iter(saved.found.take_if(|_| saved.number.is_some()));
            let is_accepted = false;
            // An older save does not say whether it was listening.
            let is_listening = saved.number.is_some() || !is_reading_current_format();
            Self {
                source,
                filter: saved.filter,
                inbox: is_listening.then(|| Inbox::loaded(source, saved.number, unread)),
                kept: saved.found.map(|item| Kept { item, is_accepted }),
            }
        }
    }

    impl<S: Source<Item: Serialize> + Default, F: Serialize> Serialize for Listen<S, F> {
        fn serialize<T: Serializer>(&self, serializer: T) -> Result<T::Ok, T::Error> {
            self.saved(|saved| saved.serialize(serializer))
        }
    }

    impl<E, F: Serialize> Serialize for Listen<TriggeredOn<E>, F>
    where
        TriggeredOn<E>: Source<Item: Serialize>,
    {
        fn serialize<T: Serializer>(&self, serializer: T) -> Result<T::Ok, T::Error> {
            self.saved(|saved| (self.source, saved).serialize(serializer))
        }
    }

    impl<'de, S, F: Deserialize<'de>> Deserialize<'de> for Listen<S, F>
    where
        S: Source<Item: Deserialize<'de>> + Default,
    {
        fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
            let saved = Deserialize::deserialize(deserializer)?;
            Ok(Self::loaded(S::default(), saved))
        }
    }

    impl<'de, E, F: Deserialize<'de>> Deserialize<'de> for Listen<TriggeredOn<E>, F>
    where
        TriggeredOn<E>: Source<Item: Deserialize<'de>>,
    {
        fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
            let (source, saved) = Deserialize::deserialize(deserializer)?;
            Ok(Self::loaded(source, saved))
        }
    }
}
