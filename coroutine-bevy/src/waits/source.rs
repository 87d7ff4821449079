//! What can be listened to: messages, and the events of observers.
//!
//! Events are copied into messages by one observer for each type, so that both are read by a
//! cursor, which a clone of a coroutine can share.

use std::any::type_name;
use std::fmt;
use std::marker::PhantomData;

use bevy_ecs::message::MessageRegistry;
use bevy_ecs::prelude::*;

use super::entity::Despawned;

/// A kind of thing that happens, and that an inbox or a wait can hear of.
pub trait Source: Copy + fmt::Debug + Send + 'static {
    /// The message that carries the news.
    type Carrier: Message;
    /// The news.
    type Item: Send + 'static;
    /// What a wait for one item ends with.
    type Output;
    /// What `Debug` calls such a wait.
    const WAIT: &'static str = "WaitForEvent";

    /// Has the world write the carriers from now on.
    fn connect(_: &mut World) {}

    /// The news in a message, if it is for this source.
    fn pick<'m>(&self, carrier: &'m Self::Carrier) -> Option<&'m Self::Item>;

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

impl<M: Message> Source for Written<M> {
    type Carrier = M;
    type Item = M;
    type Output = M;
    const WAIT: &'static str = "WaitForMessage";

    fn pick<'m>(&self, message: &'m M) -> Option<&'m M> {
        Some(message)
    }

    fn conclude(&self, found: Option<M>, _: &World) -> Option<M> {
        found
    }
}

/// A copy of an event.
#[derive(Message)]
pub struct Relayed<E: EventPattern>(E::Event);

/// The observer that writes `Relayed<E>`.
#[derive(Resource)]
struct Relay<E: EventPattern>(Entity, PhantomData<E>);

impl<E: EventPattern<Event: Clone>> Source for Triggered<E> {
    type Carrier = Relayed<E>;
    type Item = E::Event;
    type Output = E::Event;

    fn connect(world: &mut World) {
        // A game that clears its world for a load may have despawned the observer.
        let relay = world.get_resource::<Relay<E>>();
        if relay.is_some_and(|relay| world.get::<Observer>(relay.0).is_some()) {
            return;
        }
        if !world.contains_resource::<Messages<Relayed<E>>>() {
            MessageRegistry::register_message::<Relayed<E>>(world);
        }
        let relay = |on: On<E>, mut copies: MessageWriter<Relayed<E>>| {
            copies.write(Relayed(on.event().clone()));
        };
        let observer = world.add_observer(relay).id();
        world.insert_resource(Relay::<E>(observer, PhantomData));
    }

    fn pick<'m>(&self, copy: &'m Relayed<E>) -> Option<&'m E::Event> {
        Some(&copy.0)
    }

    fn conclude(&self, found: Option<E::Event>, _: &World) -> Option<E::Event> {
        found
    }
}

impl<E: EventPattern<Event: EntityEvent + Clone>> Source for TriggeredOn<E> {
    type Carrier = Relayed<E>;
    type Item = E::Event;
    type Output = Result<E::Event, Despawned>;

    fn connect(world: &mut World) {
        Triggered::<E>::connect(world);
    }

    // An event that bubbles reaches a global observer once for each entity on its way.
    fn pick<'m>(&self, copy: &'m Relayed<E>) -> Option<&'m E::Event> {
        Some(&copy.0).filter(|event| event.event_target() == self.0)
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
