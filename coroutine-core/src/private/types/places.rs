//! Questions about the way from a local to a place: whether following it again runs only standard
//! code, and whether it leaves the machine.

#[cfg(feature = "alloc")]
use alloc::{
    borrow::{Cow, ToOwned},
    boxed::Box,
    collections::{BTreeMap, BTreeSet, BinaryHeap, LinkedList, VecDeque},
    rc::Rc,
    string::String,
    vec::Vec,
};
use core::cell::{Ref, RefMut};
use core::ops::Deref;
#[cfg(feature = "std")]
use std::sync::{Arc, MutexGuard, RwLockReadGuard, RwLockWriteGuard};

#[cfg(feature = "std")]
use std::collections::{HashMap, HashSet};

#[cfg(feature = "alloc")]
use super::Harmless;
use super::{Bool, No, Type, Yes};
use crate::private::Adapted;

/// A standard pointer. Dereferencing it has no effect, and always gives the same value.
pub trait Pointer: Deref {}

/// A slice or a deque, or a standard type that leads to one.
pub trait Sequence {
    type IsSlice: Bool;
}

/// The same for `str`.
pub trait Text {
    fn text(&self) -> &str;
}

/// A shared reference, or a standard pointer to one. What lies behind it is no part of the machine.
pub trait LeadsOut {}

macro_rules! pointers {
    ($($(#[$cfg:meta])* [$($bound:tt)*] $type:ty;)*) => {$(
        $(#[$cfg])* impl<T: ?Sized $($bound)*> Pointer for $type {}
        $(#[$cfg])* impl<T: ?Sized + LeadsOut $($bound)*> LeadsOut for $type {}
        $(#[$cfg])* impl<T: ?Sized + Sequence $($bound)*> Sequence for $type { type IsSlice = T::IsSlice; }
    )*};
}

pointers! {
    [] &mut T;
    [] Ref<'_, T>;
    [] RefMut<'_, T>;
    #[cfg(feature = "alloc")] [] Box<T>;
    #[cfg(feature = "alloc")] [] Rc<T>;
    #[cfg(feature = "alloc")] [+ ToOwned] Cow<'_, T>;
    #[cfg(feature = "std")] [] Arc<T>;
    #[cfg(feature = "std")] [] MutexGuard<'_, T>;
    #[cfg(feature = "std")] [] RwLockReadGuard<'_, T>;
    #[cfg(feature = "std")] [] RwLockWriteGuard<'_, T>;
}

impl<T: ?Sized> Pointer for &T {}
impl<T: ?Sized> LeadsOut for &T {}
impl<T: ?Sized + Sequence> Sequence for &T {
    type IsSlice = T::IsSlice;
}

impl<T> Sequence for [T] {
    type IsSlice = Yes;
}
impl<T, const N: usize> Sequence for [T; N] {
    type IsSlice = Yes;
}
#[cfg(feature = "alloc")]
impl<T> Sequence for Vec<T> {
    type IsSlice = Yes;
}
#[cfg(feature = "alloc")]
impl<T> Sequence for VecDeque<T> {
    type IsSlice = No;
}
impl<P: Pointer<Target: Text>> Text for P {
    #[inline]
    fn text(&self) -> &str {
        (**self).text()
    }
}

impl Text for str {
    #[inline]
    fn text(&self) -> &str {
        self
    }
}

#[cfg(feature = "alloc")]
impl Text for String {
    #[inline]
    fn text(&self) -> &str {
        self
    }
}

conversion! {
    /// What a standard pointer points to.
    pointee:
    [T: Pointer] T => T::Target;
}

conversion! {
    /// What a reference refers to.
    referent:
    [T: ?Sized] &T => T;
    [T: ?Sized] &mut T => T;
}

conversion! {
    /// What a `&mut` refers to.
    behind_unique:
    [T: ?Sized] &mut T => T;
}

conversion! {
    /// What a box holds, which the borrow checker sees as a part of it.
    pointer:
    #[cfg(feature = "alloc")] [T: ?Sized] Box<T> => T;
}

classes! {
    is_sequence { [T: Sequence + ?Sized] &Type<T>; }
    is_slice { [T: Sequence<IsSlice = Yes> + ?Sized] &Type<T>; }
    is_deque { [T: Sequence<IsSlice = No> + ?Sized] &Type<T>; }
    is_option { [T] &Type<Option<T>>; }
    is_result { [T, E] &Type<Result<T, E>>; }
    is_box { #[cfg(feature = "alloc")] [T: ?Sized] &Type<Box<T>>; }
    is_guard {
        [T: ?Sized] &Type<Ref<'_, T>>;
        [T: ?Sized] &Type<RefMut<'_, T>>;
        #[cfg(feature = "std")] [T: ?Sized] &Type<MutexGuard<'_, T>>;
        #[cfg(feature = "std")] [T: ?Sized] &Type<RwLockReadGuard<'_, T>>;
        #[cfg(feature = "std")] [T: ?Sized] &Type<RwLockWriteGuard<'_, T>>;
    }
    is_text { [T: Text + ?Sized] &Type<T>; }
    is_pointer { [T: Pointer] &Type<T>; }

    leads_out { [T: LeadsOut] &Type<T>; }
    is_primitive { [T: super::Primitive] &Type<T>; }
    is_shared { [T: ?Sized] &Type<&T>; }
    is_machine {
        [M, const FAILS: bool] &Type<crate::Generator<M, FAILS>>;
        [M] &Type<crate::Coroutine<M>>;
        [M, K, const FAILS: bool] &Type<Adapted<crate::Generator<M, FAILS>, K>>;
        [M, K] &Type<Adapted<crate::Coroutine<M>, K>>;
        [M, K] &Type<Adapted<crate::TwoWayGenerator<M>, K>>;
        [M, K] &Type<Adapted<crate::TwoWayCoroutine<M>, K>>; }
    /// Is this a standard collection that has no positions?
    is_collection {
        #[cfg(feature = "alloc")] [K, V] &Type<BTreeMap<K, V>>;
        #[cfg(feature = "alloc")] [T] &Type<BTreeSet<T>>;
        #[cfg(feature = "alloc")] [T] &Type<BinaryHeap<T>>;
        #[cfg(feature = "alloc")] [T] &Type<LinkedList<T>>;
        #[cfg(feature = "std")] [K, V, S] &Type<HashMap<K, V, S>>;
        #[cfg(feature = "std")] [T, S] &Type<HashSet<T, S>>;
    }
    /// Is this a map that calls none of the user's code to find a key?
    is_plain_map {
        #[cfg(feature = "alloc")] [K: Harmless, V] &Type<BTreeMap<K, V>>;
        #[cfg(feature = "std")] [K: Harmless, V] &Type<HashMap<K, V>>;
    }
    is_lock {
        [T: ?Sized] &Type<core::cell::RefCell<T>>;
        #[cfg(feature = "std")] [T: ?Sized] &Type<std::sync::Mutex<T>>;
        #[cfg(feature = "std")] [T: ?Sized] &Type<std::sync::RwLock<T>>;
    }
    is_unique { [T: ?Sized] &Type<&mut T>; }
}

question! {
    /// Is there no `Deref` of the user's to go on with?
    is_plain:
    IsSequence => Yes { [T: Sequence + ?Sized] &&&Type<T>; }
    IsText => Yes { [T: Text + ?Sized] &&Type<T>; }
    IsDeref => No { [T: Deref + ?Sized] &Type<T>; }
    Otherwise => Yes { [T: ?Sized] Type<T>; }
}
