//! A field of a component or a resource as the target of a tween.

use std::any::{TypeId, type_name};
use std::fmt;
use std::marker::PhantomData;
use std::rc::Rc;

use bevy_ecs::component::Mutable;
use bevy_ecs::prelude::*;
use coroutine_core::Mark;
use coroutine_core::tween::{Place, Target};

use crate::entity::{as_owner, owner_name};
use crate::errors::hand_over;
use crate::host::Host;
use crate::waits::entity::Despawned;

/// Names a field of a component or a resource. Unlike a closure it is data, so it can be saved.
///
/// ```
/// # use bevy_ecs::prelude::*;
/// use coroutine_bevy::prelude::*;
///
/// #[derive(Component)]
/// struct Lamp { brightness: f32 }
///
/// #[derive(Clone)]
/// struct Brightness;
///
/// impl Lens for Brightness {
///     type Of = Lamp;
///     type Value = f32;
///
///     fn field<'a>(&self, lamp: &'a mut Lamp) -> &'a mut f32 {
///         &mut lamp.brightness
///     }
/// }
///
/// # let lamp = Entity::PLACEHOLDER;
/// let dim = Tween::target(Brightness.of(lamp), 0.0, 1);
/// ```
pub trait Lens: Sized {
    /// The component or resource.
    type Of: Component<Mutability = Mutable>;
    /// The type of the field.
    type Value: Clone;

    /// The field.
    fn field<'a>(&self, whole: &'a mut Self::Of) -> &'a mut Self::Value;

    /// The target that is this field of an entity's component.
    fn of(self, entity: Entity) -> ComponentField<Self> {
        ComponentField { entity, lens: self }
    }

    /// The target that is this field of the resource.
    fn of_resource(self) -> ResourceField<Self>
    where
        Self::Of: Resource,
    {
        ResourceField(self)
    }
}

/// The [`Target`] that [`Lens::of`] makes.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct ComponentField<L> {
    entity: Entity,
    lens: L,
}

/// The [`Target`] that [`Lens::of_resource`] makes.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct ResourceField<L>(L);

/// Reaches a value without Bevy seeing a change, which only writing it should cause.
pub(super) fn peek<T, R>(value: Option<Mut<'_, T>>, read: impl FnOnce(&mut T) -> R) -> Option<R> {
    Some(read(value?.bypass_change_detection()))
}

/// Reports that a tween begins on something that is missing, unless its entity has despawned.
pub(super) fn expect(is_there: bool, entity: Option<Entity>, what: &str, world: &World) {
    if is_there || entity.is_some_and(|entity| Despawned::check(world, entity).is_err()) {
        return;
    }
    let holder = entity.and_then(|entity| owner_name(as_owner(entity), Some(world)));
    let holder = holder.unwrap_or_else(|| "the world".into());
    let error = BevyError::error(format!(
        "a tween has nothing to move, since {holder} has no `{what}`"
    ));
    match world.get_non_send::<Rc<Host>>() {
        Some(host) => host.failures.note("tween".into(), error),
        None => hand_over(world, "tween".into(), error),
    }
}

impl<L: Lens> Target for ComponentField<L> {
    type World = World;
    type Value = L::Value;

    fn get(&self, world: &mut World) -> Option<L::Value> {
        peek(world.get_mut(self.entity), |it| self.lens.field(it).clone())
    }

    #[inline]
    fn set(&self, world: &mut World, value: L::Value) -> Option<()> {
        *self
            .lens
            .field(world.get_mut::<L::Of>(self.entity)?.into_inner()) = value;
        Some(())
    }

    // Its identity finds it wherever Bevy moves it.
    #[inline]
    fn set_and_locate(&self, world: &mut World, value: Self::Value) -> Option<usize> {
        self.set(world, value).map(|()| 0)
    }

    fn identity(&self) -> Option<Mark> {
        Some(Mark::of(&self.entity))
    }

    fn place(&self, world: &mut World) -> Option<Place> {
        peek(world.get_mut(self.entity), |it| {
            Place::of(self.lens.field(it))
        })
    }

    fn expect(&self, world: &mut World) {
        let is_there = self.place(world).is_some();
        expect(is_there, Some(self.entity), type_name::<L::Of>(), world);
    }
}

impl<L: Lens<Of: Resource>> Target for ResourceField<L> {
    type World = World;
    type Value = L::Value;

    fn get(&self, world: &mut World) -> Option<L::Value> {
        peek(world.get_resource_mut(), |it| self.0.field(it).clone())
    }

    #[inline]
    fn set(&self, world: &mut World, value: L::Value) -> Option<()> {
        *self
            .0
            .field(world.get_resource_mut::<L::Of>()?.into_inner()) = value;
        Some(())
    }

    // Its identity finds it wherever Bevy moves it.
    #[inline]
    fn set_and_locate(&self, world: &mut World, value: Self::Value) -> Option<usize> {
        self.set(world, value).map(|()| 0)
    }

    fn identity(&self) -> Option<Mark> {
        Some(Mark::of(&TypeId::of::<L::Of>()))
    }

    fn place(&self, world: &mut World) -> Option<Place> {
        peek(world.get_resource_mut(), |it| Place::of(self.0.field(it)))
    }

    fn expect(&self, world: &mut World) {
        expect(
            self.place(world).is_some(),
            None,
            type_name::<L::Of>(),
            world,
        );
    }
}

/// A [`Lens`] that is a closure.
pub struct FnLens<C, V, F>(F, PhantomData<fn(&mut C) -> V>);

impl<C, V, F> FnLens<C, V, F> {
    pub(super) fn new(field: F) -> Self {
        Self(field, PhantomData)
    }
}

impl<C, V: Clone, F: Fn(&mut C) -> &mut V> Lens for FnLens<C, V, F>
where
    C: Component<Mutability = Mutable>,
{
    type Of = C;
    type Value = V;

    #[inline]
    fn field<'a>(&self, whole: &'a mut C) -> &'a mut V {
        (self.0)(whole)
    }
}

impl<C, V, F: Clone> Clone for FnLens<C, V, F> {
    fn clone(&self) -> Self {
        Self::new(self.0.clone())
    }
}

impl<C, V, F> fmt::Debug for FnLens<C, V, F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "FnLens<{}>", type_name::<C>())
    }
}
