//! Waiting for Bevy to see a component or a resource as changed.

use std::any::type_name;
use std::fmt;
use std::marker::PhantomData;

use bevy_ecs::change_detection::{ComponentTicks, Tick};
use bevy_ecs::prelude::*;
use coroutine_core::scheduler::__plugin as plugin;
use coroutine_core::{Frame, Instruction, Step, Wait};

use super::entity::Despawned;
use crate::host::Host;

/// An instruction that ends when the entity's `C` is next changed or inserted, or with [`Despawned`] if the
/// entity goes first.
///
/// It looks once in each update. Changes during a pause, or before a load, do not count.
#[doc(alias = "Changed")]
pub fn wait_for_change<C: Component>(entity: Entity) -> WaitForChange<C> {
    WaitForChange(entity, Since::default())
}

/// Like [`wait_for_change`], for a resource.
#[doc(alias = "resource_changed")]
pub fn wait_for_resource_change<R: Resource>() -> WaitForResourceChange<R> {
    WaitForResourceChange(Since::default())
}

/// The instruction that [`wait_for_change`] makes.
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(bound = "")
)]
#[must_use = "an instruction does nothing until it is started or given to `yield_from!`"]
pub struct WaitForChange<C>(Entity, Since<C>);

/// The instruction that [`wait_for_resource_change`] makes.
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(bound = "")
)]
#[must_use = "an instruction does nothing until it is started or given to `yield_from!`"]
pub struct WaitForResourceChange<R>(Since<R>);

/// When a wait last looked at a `T`.
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(bound = "")
)]
struct Since<T> {
    has_begun: bool,
    /// A tick means nothing to another world.
    #[cfg_attr(feature = "serde", serde(skip))]
    tick: Option<Tick>,
    #[cfg_attr(feature = "serde", serde(skip))]
    of: PhantomData<fn() -> T>,
}

impl<T> Default for Since<T> {
    fn default() -> Self {
        Self {
            has_begun: false,
            tick: None,
            of: PhantomData,
        }
    }
}

impl<T> Since<T> {
    fn look(&mut self, ticks: Option<ComponentTicks>, cx: &mut Frame<'_, World>) -> bool {
        let host = plugin::plugin::<Host, _>(cx);
        let restored_at =
            host.and_then(|it| it.memory.borrow_mut().of(cx.handle(), cx.world).restored_at);
        let now = cx.world.increment_change_tick();
        let mut limits = self.tick.replace(now).into_iter().chain(restored_at);
        std::mem::replace(&mut self.has_begun, true)
            && ticks.is_some_and(|ticks| limits.all(|limit| ticks.is_changed(limit, now)))
    }
}

impl<C: Component> Instruction<Frame<'_, World>> for WaitForChange<C> {
    type Yield = Wait;
    type Output = Result<(), Despawned>;

    fn step(&mut self, cx: &mut Frame<'_, World>) -> Step<Wait, Self::Output> {
        let entity = cx.world.get_entity(self.0).ok();
        let has_changed = (self.1).look(entity.and_then(|it| it.get_change_ticks::<C>()), cx);
        match Despawned::check(cx.world, self.0) {
            Ok(()) if !has_changed => Step::Yielded(Wait::NextFrame),
            outcome => Step::Done(outcome),
        }
    }

    fn on_resumed(&mut self, cx: &mut Frame<'_, World>) {
        self.1.look(None, cx);
    }
}

impl<R: Resource> Instruction<Frame<'_, World>> for WaitForResourceChange<R> {
    type Yield = Wait;
    type Output = ();

    fn step(&mut self, cx: &mut Frame<'_, World>) -> Step<Wait, ()> {
        match self.0.look(cx.world.get_resource_change_ticks::<R>(), cx) {
            true => Step::Done(()),
            false => Step::Yielded(Wait::NextFrame),
        }
    }

    fn on_resumed(&mut self, cx: &mut Frame<'_, World>) {
        self.0.look(None, cx);
    }
}

// Deriving these would ask the same of the component.
impl<C> Clone for WaitForChange<C> {
    fn clone(&self) -> Self {
        Self(self.0, Since { ..self.1 })
    }
}

impl<R> Clone for WaitForResourceChange<R> {
    fn clone(&self) -> Self {
        Self(Since { ..self.0 })
    }
}

impl<C> fmt::Debug for WaitForChange<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "WaitForChange<{}>({})", type_name::<C>(), self.0)
    }
}

impl<R> fmt::Debug for WaitForResourceChange<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "WaitForResourceChange<{}>", type_name::<R>())
    }
}
