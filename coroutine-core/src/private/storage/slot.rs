//! A place for one local, beside the enum or in it.
//!
//! A slot is full only while its local is in scope and has a value, so dropping a machine drops just those locals.

use core::marker::PhantomData;
use core::mem;

use super::{Choice, Keep, Need, SavePolicy};
use crate::private::{No, Type, Yes, never};

/// Holds a local, or nothing. `C` tells whether it counts as saved once nothing uses it any more.
///
/// `H` tells whether it has `Clone`, `Debug` and serde's traits. A copy that needs one that it lacks is empty,
/// which generated code checks with [`LeftOut`](super::LeftOut).
pub struct Slot<T, C = Keep, H = (Yes, Yes, Yes)>(Option<T>, PhantomData<fn() -> (C, H)>);

pub const ALL_TRAITS: (Yes, Yes, Yes) = (Yes, Yes, Yes);

/// Lets a value through to a trait, or does not.
pub trait Gate {
    type Passed<T>;

    const IS_OPEN: bool;

    fn pass<T>(value: &T) -> Option<&Self::Passed<T>>;
    fn back<T>(value: Self::Passed<T>) -> Option<T>;
}

impl Gate for Yes {
    type Passed<T> = T;

    const IS_OPEN: bool = true;

    #[inline]
    fn pass<T>(value: &T) -> Option<&T> {
        Some(value)
    }

    #[inline]
    fn back<T>(value: T) -> Option<T> {
        Some(value)
    }
}

impl Gate for No {
    type Passed<T> = ();

    const IS_OPEN: bool = false;

    fn pass<T>(_: &T) -> Option<&()> {
        None
    }

    fn back<T>((): ()) -> Option<T> {
        None
    }
}

impl<T, C, H> Slot<T, C, H> {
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

impl<T, C, H> Default for Slot<T, C, H> {
    #[inline]
    fn default() -> Self {
        Self(None, PhantomData)
    }
}

impl<T, C, G: Gate<Passed<T>: Clone>, D, S> Clone for Slot<T, C, (G, D, S)> {
    fn clone(&self) -> Self {
        let copy = self.0.as_ref().and_then(G::pass).cloned();
        Self(copy.and_then(G::back), PhantomData)
    }
}

/// Stands for a finished local that is not kept. It does not mention the local's type, so that its
/// lifetimes do not become the machine's.
#[derive(Clone, Default)]
pub struct Skipped;

/// A [`Slot`] or [`Skipped`], as `Debug` and saving see them.
pub trait Cell: Default {
    type Value;
    /// What `Debug` sees of the value.
    type Shown;
    /// What a save has of it.
    type Stored;

    /// Whether a finished local in it is saved.
    const KEEPS: bool;
    const HAS_ROOM: bool;
    const NEED: Need;
    const IS_STORED: bool;

    fn value(&self) -> Option<&Self::Value>;
    fn set(&mut self, value: Self::Value);
    fn take_value(&mut self) -> Option<Self::Value>;
    fn shown(&self) -> Option<&Self::Shown>;
    fn stored(&self) -> Option<&Self::Stored>;
    fn restore(&mut self, stored: Self::Stored);
}

impl<T, C: Choice, G, D: Gate, S: Gate> Cell for Slot<T, C, (G, D, S)> {
    type Value = T;
    type Shown = D::Passed<T>;
    type Stored = S::Passed<<C::SavePolicy as SavePolicy>::Stored<T>>;

    const KEEPS: bool = C::KEEPS;
    const HAS_ROOM: bool = true;
    const NEED: Need = if S::IS_OPEN {
        <C::SavePolicy>::NEED
    } else {
        Need::Freed
    };
    const IS_STORED: bool = S::IS_OPEN && <C::SavePolicy>::IS_STORED;

    fn value(&self) -> Option<&T> {
        self.0.as_ref()
    }

    fn set(&mut self, value: T) {
        self.0 = Some(value);
    }

    fn take_value(&mut self) -> Option<T> {
        self.0.take()
    }

    fn shown(&self) -> Option<&Self::Shown> {
        self.0.as_ref().and_then(D::pass)
    }

    fn stored(&self) -> Option<&Self::Stored> {
        self.0
            .as_ref()
            .and_then(<C::SavePolicy>::stored)
            .and_then(S::pass)
    }

    fn restore(&mut self, stored: Self::Stored) {
        self.0 = S::back(stored).and_then(<C::SavePolicy>::restored);
    }
}

impl Cell for Skipped {
    type Value = ();
    type Shown = ();
    type Stored = ();

    const KEEPS: bool = false;
    const HAS_ROOM: bool = false;
    const NEED: Need = Need::Freed;
    const IS_STORED: bool = false;

    fn value(&self) -> Option<&()> {
        None
    }

    fn set(&mut self, (): ()) {}

    fn take_value(&mut self) -> Option<()> {
        None
    }

    fn shown(&self) -> Option<&()> {
        None
    }

    fn stored(&self) -> Option<&()> {
        None
    }

    fn restore(&mut self, (): ()) {}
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
