//! Follows the pointers in a receiver as the look-up of its method did.
//!
//! A coercion would not do. It makes a `&dyn Trait` of a `&Box<dyn Trait>` by taking the box for the object.

use core::ops::{Deref, DerefMut};

use super::{ByMut, ByRef};
use crate::private::{Type, never};

/// A reference `R` on its way to the parameter `L`.
pub struct LookUp<R, L>(Option<R>, Type<L>);

impl<L> Type<L> {
    #[inline]
    pub fn look_up<R>(self, reference: R) -> LookUp<R, L> {
        LookUp(Some(reference), self)
    }
}

impl<R, L> LookUp<R, L> {
    #[inline]
    pub fn found(self) -> R {
        self.0.unwrap_or_else(|| never())
    }
}

impl<T: ?Sized> LookUp<&T, ByRef<T>> {
    #[inline]
    pub fn __towards_self(self) -> Self {
        self
    }
}

impl<T: ?Sized> LookUp<&mut T, ByMut<T>> {
    #[inline]
    pub fn __towards_self(self) -> Self {
        self
    }
}

/// Comes second, for what is not yet the type of `self`.
pub trait FollowPointer {
    type Next;

    fn __towards_self(self) -> Self::Next;
}

impl<'a, P: Deref + ?Sized, T: ?Sized> FollowPointer for LookUp<&'a P, ByRef<T>> {
    type Next = LookUp<&'a P::Target, ByRef<T>>;

    #[inline]
    fn __towards_self(self) -> Self::Next {
        LookUp(self.0.map(Deref::deref), self.1)
    }
}

impl<'a, P: DerefMut + ?Sized, T: ?Sized> FollowPointer for LookUp<&'a mut P, ByMut<T>> {
    type Next = LookUp<&'a mut P::Target, ByMut<T>>;

    #[inline]
    fn __towards_self(self) -> Self::Next {
        LookUp(self.0.map(DerefMut::deref_mut), self.1)
    }
}

/// Comes last: for an array, and for a parameter that is not lent in this way.
pub trait StayAtValue {
    fn __towards_self(&mut self) -> Self;
}

impl<R, L> StayAtValue for LookUp<R, L> {
    #[inline]
    fn __towards_self(&mut self) -> Self {
        Self(self.0.take(), self.1)
    }
}
