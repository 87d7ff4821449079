//! A place for one local, beside the enum or in it.

use core::marker::PhantomData;
use core::mem;

use super::{Choice, Keep};
use crate::private::{Type, never};

/// Holds a local, or nothing. `C` tells whether it counts as saved once nothing uses it any more.
pub struct Slot<T, C = Keep>(Option<T>, PhantomData<fn() -> C>);

impl<T, C> Slot<T, C> {
    #[inline]
    pub fn new(value: T) -> Self {
        Self(Some(value), PhantomData)
    }

    /// The slot must hold nothing that needs dropping.
    #[inline]
    pub fn insert(&mut self, value: T) -> &mut T {
        mem::forget(self.0.replace(value));
        self.get_mut()
    }

    #[inline]
    pub fn get(&self) -> &T {
        let Some(value) = &self.0 else { never() };
        value
    }

    #[inline]
    pub fn get_mut(&mut self) -> &mut T {
        let Some(value) = &mut self.0 else { never() };
        value
    }

    #[inline]
    pub fn take(&mut self) -> T {
        let Some(value) = self.0.take() else { never() };
        value
    }
}

impl<T, C> Default for Slot<T, C> {
    #[inline]
    fn default() -> Self {
        Self(None, PhantomData)
    }
}

impl<T: Clone, C> Clone for Slot<T, C> {
    fn clone(&self) -> Self {
        Self(self.0.clone(), PhantomData)
    }
}

/// Stands for a finished local that is not kept. It does not mention the local's type, so that its
/// lifetimes do not become the machine's.
#[derive(Clone, Default)]
pub struct Skipped;

/// A [`Slot`] or [`Skipped`], as `Debug` and saving see them.
pub trait Cell: Default {
    type Value;

    /// Whether a finished local in it is saved.
    const KEEPS: bool;
    const HAS_ROOM: bool;

    fn value(&self) -> Option<&Self::Value>;
    fn set(&mut self, value: Self::Value);
}

impl<T, C: Choice> Cell for Slot<T, C> {
    type Value = T;

    const KEEPS: bool = C::KEEPS;
    const HAS_ROOM: bool = true;

    fn value(&self) -> Option<&T> {
        self.0.as_ref()
    }

    fn set(&mut self, value: T) {
        self.0 = Some(value);
    }
}

impl Cell for Skipped {
    type Value = ();

    const KEEPS: bool = false;
    const HAS_ROOM: bool = false;

    fn value(&self) -> Option<&()> {
        None
    }

    fn set(&mut self, (): ()) {}
}

pub fn contents<C: Cell>(_: &C) -> Type<C::Value> {
    Type::NEW
}

#[inline]
pub fn take_cell<C: Default>(cell: &mut C) -> C {
    mem::take(cell)
}

/// Empties some slots when it is dropped, as the end of their scope would drop their locals.
pub struct Scoped<'a, G: Default>(pub &'a mut G);

impl<G: Default> Scoped<'_, G> {
    /// Leaves the slots as they are, because the machine suspends inside their scope.
    #[inline]
    pub fn keep(self) {
        mem::forget(self);
    }
}

impl<G: Default> Drop for Scoped<'_, G> {
    #[inline]
    fn drop(&mut self) {
        *self.0 = G::default();
    }
}

pub fn has_room<C: Cell>(_: &C) -> bool {
    C::HAS_ROOM
}
