//! Waiting for an entity to gain or lose a component, or to despawn.
//!
//! These test how things stand, so a save or a pause cannot make them miss their moment.

use std::any::type_name;
use std::fmt;
use std::marker::PhantomData;

use bevy_ecs::prelude::*;
use coroutine_core::{Frame, Instruction, Step, Wait};

use crate::entity::Presence;

/// The entity that a wait was about has despawned, so the wait could never end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Despawned(pub Entity);

impl Despawned {
    pub(crate) fn check(world: &World, entity: Entity) -> Result<(), Self> {
        let exists = Presence::of(entity, world) != Presence::Gone;
        exists.then_some(()).ok_or(Self(entity))
    }
}

impl fmt::Display for Despawned {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the entity {} despawned during a wait on it", self.0)
    }
}

impl std::error::Error for Despawned {}

/// An instruction that ends when the entity has a `C`: at once if it has one already.
///
/// It looks once in each update. To catch a component that comes and goes between two looks, use
/// [`wait_for_event_on::<Add<C>>`](crate::wait_for_event_on).
#[doc(alias = "wait_for_added")]
pub fn wait_for_component<C: Component>(entity: Entity) -> WaitForComponent<C> {
    WaitForComponent(entity, PhantomData)
}

/// An instruction that ends when the entity has no `C`, also because it has despawned.
///
/// It looks at once, and then once in each update.
#[doc(alias = "wait_for_removed")]
pub fn wait_for_removal<C: Component>(entity: Entity) -> WaitForRemoval<C> {
    WaitForRemoval(entity, PhantomData)
}

/// An instruction that ends when the entity has despawned: at once if it has already.
pub fn wait_for_despawn(entity: Entity) -> WaitForDespawn {
    WaitForDespawn(entity)
}

macro_rules! wait_about_a_component {
    ($($wait:ident $function:ident;)*) => {$(
        #[doc = concat!("The instruction that [`", stringify!($function), "`] makes.")]
        #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
        #[must_use = "an instruction does nothing until it is started or given to `yield_from!`"]
        pub struct $wait<C>(
            Entity,
            #[cfg_attr(feature = "serde", serde(skip))] PhantomData<fn() -> C>,
        );

        impl<C> Clone for $wait<C> {
            fn clone(&self) -> Self {
                Self(self.0, PhantomData)
            }
        }

        impl<C> fmt::Debug for $wait<C> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, "{}<{}>({})", stringify!($wait), type_name::<C>(), self.0)
            }
        }
    )*};
}

wait_about_a_component! {
    WaitForComponent wait_for_component;
    WaitForRemoval wait_for_removal;
}

/// The instruction that [`wait_for_despawn`] makes.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[must_use = "an instruction does nothing until it is started or given to `yield_from!`"]
pub struct WaitForDespawn(Entity);

impl<C: Component> Instruction<Frame<'_, World>> for WaitForComponent<C> {
    type Yield = Wait;
    type Output = Result<(), Despawned>;

    fn step(&mut self, cx: &mut Frame<'_, World>) -> Step<Wait, Self::Output> {
        match Despawned::check(cx.world, self.0) {
            Ok(()) if cx.world.get::<C>(self.0).is_none() => Step::Yielded(Wait::NextFrame),
            outcome => Step::Done(outcome),
        }
    }
}

impl<C: Component> Instruction<Frame<'_, World>> for WaitForRemoval<C> {
    type Yield = Wait;
    type Output = ();

    fn step(&mut self, cx: &mut Frame<'_, World>) -> Step<Wait, ()> {
        let is_queued = Presence::of(self.0, cx.world) == Presence::Queued;
        match is_queued || cx.world.get::<C>(self.0).is_some() {
            true => Step::Yielded(Wait::NextFrame),
            false => Step::Done(()),
        }
    }
}

impl Instruction<Frame<'_, World>> for WaitForDespawn {
    type Yield = Wait;
    type Output = ();

    fn step(&mut self, cx: &mut Frame<'_, World>) -> Step<Wait, ()> {
        match Despawned::check(cx.world, self.0) {
            Ok(()) => Step::Yielded(Wait::NextFrame),
            Err(_) => Step::Done(()),
        }
    }
}
