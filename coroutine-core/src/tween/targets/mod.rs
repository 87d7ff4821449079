//! A tween holds no borrow of the world. It holds a *target*, which finds the value again for each write.
//!
//! A target that finds nothing ends its tween.

mod declare;
pub(crate) mod parts;
pub(crate) mod place;

use core::any::type_name;
use core::fmt;
use core::marker::PhantomData;

use crate::Mark;
use place::Place;

/// Names one value in a world. A target that is plain data makes a tween that can be saved.
///
/// For a field, [`target!`](crate::target) writes all of this. By hand, it can be any getter and setter.
///
/// ```
/// use coroutine_core::{Mark, tween::Target};
///
/// struct Mixer { volumes: Vec<f32> }
///
/// #[derive(Clone, Hash)]
/// struct Volume(usize);
///
/// impl Target for Volume {
///     type World = Mixer;
///     type Value = f32;
///
///     fn get(&self, mixer: &mut Mixer) -> Option<f32> {
///         mixer.volumes.get(self.0).copied()
///     }
///
///     fn set(&self, mixer: &mut Mixer, volume: f32) -> Option<()> {
///         *mixer.volumes.get_mut(self.0)? = volume;
///         Some(())
///     }
///
///     fn identity(&self) -> Option<Mark> {
///         Some(Mark::of(self))
///     }
/// }
/// ```
pub trait Target {
    /// The scheduler's world.
    type World;
    /// The type of the value.
    type Value: Clone;

    /// Reads the value. `None` means that it is gone, and ends the tween.
    fn get(&self, world: &mut Self::World) -> Option<Self::Value>;

    /// Writes the value. `None` means that it is gone, and ends the tween.
    fn set(&self, world: &mut Self::World, value: Self::Value) -> Option<()>;

    /// What the value belongs to, such as `Some(Mark::of(&self.id))`. It must not change.
    ///
    /// A target needs an identity or a [`place`](Self::place). By those the tweens on its value are
    /// [found](crate::Frame::tweens_of), and an older move gives way to a newer one.
    fn identity(&self) -> Option<Mark> {
        None
    }

    /// Where the value lies, as `Some(Place::of(&value))`, or `None` if it is gone.
    ///
    /// This tells apart the values that have one identity, or none. Without it, all that has the
    /// same identity counts as one value.
    fn place(&self, _world: &mut Self::World) -> Option<Place> {
        Some(Place::WHOLE)
    }

    /// [`set`](Self::set), which also returns the address of its place, or zero if nobody need follow that.
    #[doc(hidden)]
    #[inline(always)]
    fn set_and_locate(&self, world: &mut Self::World, value: Self::Value) -> Option<usize> {
        self.set(world, value)?;
        Some(self.place(world).map_or(0, |place| place.address()))
    }

    /// A tween is about to begin on it. An engine can report here that the value is missing.
    #[doc(hidden)]
    #[inline(always)]
    fn expect(&self, _world: &mut Self::World) {}

    /// The end value, for a target that works it out from a point.
    #[doc(hidden)]
    fn aim(&self, _world: &mut Self::World) -> Option<Self::Value> {
        None
    }

    /// That point.
    #[doc(hidden)]
    fn point_mut(&mut self) -> Option<&mut glam::Vec3> {
        None
    }

    /// A word or two for it.
    #[doc(hidden)]
    fn label(&self) -> &'static str {
        short_name::<Self>()
    }
}

/// The name of a type, without its path and its parameters.
pub(crate) fn short_name<T: ?Sized>() -> &'static str {
    let path = type_name::<T>().split('<').next().unwrap_or_default();
    path.rsplit("::").next().unwrap_or_default()
}

pub(crate) fn place_of<T: Target>(target: &T, world: &mut T::World) -> Option<Place> {
    Some(target.place(world)?.owned_by(target.identity()))
}

/// Names a slice of values in a world, for a [batch](crate::Tween::batch). A [`Field`] that
/// returns a slice is one, and one that is plain data makes a batch that can be saved.
pub trait SliceTarget {
    /// The scheduler's world.
    type World;
    /// The type of each value.
    type Item: Clone;

    /// The values. `None` means that they are gone, and ends the tween.
    fn slice<'w>(&self, world: &'w mut Self::World) -> Option<&'w mut [Self::Item]>;
}

/// A [`Target`] that is a closure from the world to the value.
pub struct Field<W, V: ?Sized, F> {
    find: F,
    types: PhantomData<fn(&mut W) -> *const V>,
}

impl<W, V: ?Sized, F: Fn(&mut W) -> Option<&mut V>> Field<W, V, F> {
    /// The value that `find` returns.
    pub fn new(find: F) -> Self {
        let types = PhantomData;
        Self { find, types }
    }
}

impl<W, V: Clone, F: Fn(&mut W) -> Option<&mut V>> Target for Field<W, V, F> {
    type World = W;
    type Value = V;

    fn get(&self, world: &mut W) -> Option<V> {
        (self.find)(world).cloned()
    }

    #[inline]
    fn set(&self, world: &mut W, value: V) -> Option<()> {
        (self.find)(world).map(|place| *place = value)
    }

    fn place(&self, world: &mut W) -> Option<Place> {
        (self.find)(world).map(|value| Place::of(value))
    }

    #[inline(always)]
    fn set_and_locate(&self, world: &mut W, value: V) -> Option<usize> {
        (self.find)(world).map(|place| Place::write(place, value))
    }

    fn label(&self) -> &'static str {
        "a field"
    }
}

impl<W, V: Clone, F: Fn(&mut W) -> Option<&mut [V]>> SliceTarget for Field<W, [V], F> {
    type World = W;
    type Item = V;

    fn slice<'w>(&self, world: &'w mut W) -> Option<&'w mut [V]> {
        (self.find)(world)
    }
}

impl<W, V: ?Sized, F: Clone> Clone for Field<W, V, F> {
    fn clone(&self) -> Self {
        let (find, types) = (self.find.clone(), PhantomData);
        Self { find, types }
    }
}

impl<W, V: ?Sized, F> fmt::Debug for Field<W, V, F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Field").finish_non_exhaustive()
    }
}
