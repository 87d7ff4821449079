//! A field of an asset as the target of a tween.

use std::any::type_name;
use std::fmt;
use std::marker::PhantomData;

use bevy_asset::{Asset, AssetId, Assets};
use bevy_ecs::prelude::*;
use coroutine_core::tween::{Place, Target};
use coroutine_core::{Mark, Seconds};

use super::lens::{expect, peek};
use super::value::FieldValue;

/// A tween of a field of an asset, such as a material's colour. All that use the asset show it.
///
/// It ends with `TweenEnd::TargetGone` if the asset goes, and cannot be saved.
///
/// ```
/// # use {bevy_asset::prelude::*, bevy_ecs::prelude::*, bevy_reflect::TypePath};
/// # use coroutine_bevy::prelude::*;
/// #[derive(Asset, TypePath)]
/// struct Paint { gloss: f32 }
///
/// fn dull(commands: &mut Commands, paint: &Handle<Paint>) {
///     commands.start_coroutine(do_asset(paint, |paint: &mut Paint| &mut paint.gloss, 0.0, 2));
/// }
/// ```
#[doc(alias = "do_material")]
pub fn do_asset<A, V, F, Kind>(
    asset: impl Into<AssetId<A>>,
    field: F,
    end: V,
    duration: impl Seconds,
) -> V::Tween<AssetField<A, V, F>>
where
    A: Asset,
    V: FieldValue<Kind>,
    F: Fn(&mut A) -> &mut V,
{
    V::tween(AssetField(asset.into(), field, PhantomData), end, duration)
}

/// The [`Target`] of [`do_asset`].
pub struct AssetField<A: Asset, V, F>(AssetId<A>, F, PhantomData<fn() -> V>);

impl<A: Asset, V, F: Fn(&mut A) -> &mut V> AssetField<A, V, F> {
    fn look<R>(&self, world: &mut World, read: impl FnOnce(&V) -> R) -> Option<R> {
        peek(world.get_resource_mut::<Assets<A>>(), |assets| {
            Some(read((self.1)(assets.get_mut_untracked(self.0)?)))
        })?
    }
}

impl<A: Asset, V: Clone, F: Fn(&mut A) -> &mut V> Target for AssetField<A, V, F> {
    type World = World;
    type Value = V;

    fn get(&self, world: &mut World) -> Option<V> {
        self.look(world, V::clone)
    }

    fn set(&self, world: &mut World, value: V) -> Option<()> {
        let mut assets = world.get_resource_mut::<Assets<A>>()?;
        *(self.1)(&mut *assets.get_mut(self.0)?) = value;
        Some(())
    }

    // Its identity finds it wherever Bevy moves it.
    fn set_and_locate(&self, world: &mut World, value: V) -> Option<usize> {
        self.set(world, value).map(|()| 0)
    }

    fn identity(&self) -> Option<Mark> {
        Some(Mark::of(&self.0))
    }

    fn place(&self, world: &mut World) -> Option<Place> {
        self.look(world, Place::of)
    }

    fn expect(&self, world: &mut World) {
        expect(self.place(world).is_some(), None, type_name::<A>(), world);
    }
}

impl<A: Asset, V, F: Clone> Clone for AssetField<A, V, F> {
    fn clone(&self) -> Self {
        Self(self.0, self.1.clone(), PhantomData)
    }
}

impl<A: Asset, V, F> fmt::Debug for AssetField<A, V, F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("AssetField").field(&self.0).finish()
    }
}
