//! A place for one local, beside the enum or in it.

use core::marker::PhantomData;
use core::mem;

use super::{Choice, Keep, Level, Need};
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

    /// Takes all that it holds, into a slot with another choice.
    pub fn moved<D>(&mut self) -> Slot<T, D> {
        Slot(self.0.take(), PhantomData)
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
    /// What a save has of the value.
    type Stored;

    /// Whether a finished local in it is saved.
    const KEEPS: bool;
    const HAS_ROOM: bool;
    const NEED: Need;
    const IS_STORED: bool;

    fn value(&self) -> Option<&Self::Value>;
    fn set(&mut self, value: Self::Value);
    fn stored(&self) -> Option<&Self::Stored>;
    fn restore(&mut self, stored: Self::Stored);
}

impl<T, C: Choice> Cell for Slot<T, C> {
    type Value = T;
    type Stored = <C::Level as Level>::Stored<T>;

    const KEEPS: bool = C::KEEPS;
    const HAS_ROOM: bool = true;
    const NEED: Need = <C::Level>::NEED;
    const IS_STORED: bool = <C::Level>::IS_STORED;

    fn value(&self) -> Option<&T> {
        self.0.as_ref()
    }

    fn set(&mut self, value: T) {
        self.0 = Some(value);
    }

    fn stored(&self) -> Option<&Self::Stored> {
        self.0.as_ref().and_then(<C::Level>::stored)
    }

    fn restore(&mut self, stored: Self::Stored) {
        self.0 = <C::Level>::restored(stored);
    }
}

impl Cell for Skipped {
    type Value = ();
    type Stored = ();

    const KEEPS: bool = false;
    const HAS_ROOM: bool = false;
    const NEED: Need = Need::Freed;
    const IS_STORED: bool = false;

    fn value(&self) -> Option<&()> {
        None
    }

    fn set(&mut self, (): ()) {}

    fn stored(&self) -> Option<&()> {
        None
    }

    fn restore(&mut self, (): ()) {}
}

pub fn contents<C: Cell>(_: &C) -> Type<C::Value> {
    Type::NEW
}

pub fn stored<C: Cell>(_: &C) -> Type<C::Stored> {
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
