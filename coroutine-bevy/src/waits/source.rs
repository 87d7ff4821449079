//! What can be listened to: messages, and the events of observers.

use std::any::type_name;
use std::fmt;
use std::marker::PhantomData;

use bevy_ecs::prelude::*;

use super::entity::Despawned;
use super::feed::{self, Feed};

/// A kind of thing that happens, and that an inbox or a wait can hear of.
pub trait Source: Copy + fmt::Debug + Send + Sync + 'static {
    /// The news.
    type Item: Clone + Send + 'static;
    /// What a wait for one item ends with.
    type Output;
    /// What `Debug` calls such a wait.
    const WAIT: &'static str = "WaitForEvent";

    /// The entity that it is about, if it is about one.
    fn entity(&self) -> Option<Entity> {
        None
    }

    /// Panics if the app has no such thing.
    fn require(_: &World) {}

    /// What turns it into signals.
    fn feed() -> Feed;

    /// How a wait that has found this ends, if it does.
    fn conclude(&self, found: Option<Self::Item>, world: &World) -> Option<Self::Output>;
}

/// The messages of type `M`.
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Written<M>(PhantomData<fn() -> M>);

/// The events that an observer of `On<E>` sees.
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Triggered<E>(PhantomData<fn() -> E>);

/// The events that an observer of `On<E>` sees on one entity.
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct TriggeredOn<E>(
    Entity,
    #[cfg_attr(feature = "serde", serde(skip))] PhantomData<fn() -> E>,
);

impl<E> TriggeredOn<E> {
    pub(crate) fn new(entity: Entity) -> Self {
        Self(entity, PhantomData)
    }
}

impl<M: Message + Clone> Source for Written<M> {
    type Item = M;
    type Output = M;
    const WAIT: &'static str = "WaitForMessage";

    fn require(world: &World) {
        assert!(
            world.contains_resource::<Messages<M>>(),
            "there are no messages to wait for; call `app.add_message::<{}>()`",
            type_name::<M>()
        );
    }

    fn feed() -> Feed {
        feed::of_messages::<Self>()
    }

    fn conclude(&self, found: Option<M>, _: &World) -> Option<M> {
        found
    }
}

impl<E: EventPattern<Event: Clone>> Source for Triggered<E> {
    type Item = E::Event;
    type Output = E::Event;

    fn feed() -> Feed {
        feed::of_events::<Self, E>(|_| None)
    }

    fn conclude(&self, found: Option<E::Event>, _: &World) -> Option<E::Event> {
        found
    }
}

impl<E: EventPattern<Event: EntityEvent + Clone>> Source for TriggeredOn<E> {
    type Item = E::Event;
    type Output = Result<E::Event, Despawned>;

    fn entity(&self) -> Option<Entity> {
        Some(self.0)
    }

    // An event that bubbles reaches a global observer once for each entity on its way.
    fn feed() -> Feed {
        feed::of_events::<Self, E>(|event| Some(event.event_target()))
    }

    fn conclude(&self, found: Option<E::Event>, world: &World) -> Option<Self::Output> {
        let despawn = || Despawned::check(world, self.0).err().map(Err);
        found.map(Ok).or_else(despawn)
    }
}

/// Deriving these would ask the same of the message or event.
macro_rules! plain_data {
    ($($source:ident $(, $entity:tt)?;)*) => {$(
        impl<T> Clone for $source<T> {
            fn clone(&self) -> Self {
                *self
            }
        }

        impl<T> Copy for $source<T> {}

        impl<T> fmt::Debug for $source<T> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, "{}", type_name::<T>())?;
                $(write!(f, " on {}", self.$entity)?;)?
                Ok(())
            }
        }
    )*};
}

plain_data! {
    Written;
    Triggered;
    TriggeredOn, 0;
}

impl<M> Default for Written<M> {
    fn default() -> Self {
        Self(PhantomData)
    }
}

impl<E> Default for Triggered<E> {
    fn default() -> Self {
        Self(PhantomData)
    }
}
