//! Questions about what dropping a value does.
//!
//! Stable Rust can tell whether a type implements `Drop`, but not whether its fields do. So only a `Copy` type, a
//! `NoDrop` one, or a standard one that is listed here counts as having no destructor that matters.

#[cfg(feature = "alloc")]
use alloc::{
    borrow::Cow,
    boxed::Box,
    collections::{BTreeMap, BTreeSet, BinaryHeap, LinkedList, VecDeque},
    rc::Rc,
    string::String,
    vec::{self, Vec},
};
use core::cell::{Ref, RefMut};
#[cfg(feature = "std")]
use std::collections::{HashMap, HashSet};

use super::{Bool, Inert, No, Type, Yes};
use crate::NoDrop;

question! {
    /// Must a finished local of this type be kept for its destructor?
    may_drop:
    IsCopy => No { [T: Copy] &&Type<T>; }
    IsNoDrop<M> => Inert { [M, T: NoDrop<M>] &Type<T>; }
    Otherwise => Yes { [T: ?Sized] Type<T>; }
}

/// A standard type whose drop does no more than free memory.
pub trait Harmless {
    /// Whether a reference is part of it.
    type Borrows: Bool;
}

type Either<A, B> = <A as Bool>::Or<B>;

macro_rules! harmless {
    ($($(#[$cfg:meta])* [$($generics:tt)*] $($type:ty),* => $borrows:ty;)*) => {$(
        harmless!(@each [$(#[$cfg])*] [$($generics)*] $borrows, $($type),*);
    )*};
    (@each $cfg:tt $generics:tt $borrows:ty, $($type:ty),*) => {$(
        harmless!(@one $cfg $generics $borrows, $type);
    )*};
    (@one [$(#[$cfg:meta])*] [$($generics:tt)*] $borrows:ty, $type:ty) => {
        $(#[$cfg])* impl<$($generics)*> Harmless for $type { type Borrows = $borrows; }
    };
}

harmless! {
    [] (), bool, char, f32, f64, i8, i16, i32, i64, i128, isize, u8, u16, u32, u64, u128, usize, str => No;
    [T: ?Sized] &T, &mut T => Yes;
    [T: Harmless] Option<T>, [T], (T,), core::cmp::Reverse<T>, core::ops::Range<T> => T::Borrows;
    [T: Harmless, const N: usize] [T; N] => T::Borrows;
    [A: Harmless, B: Harmless] (A, B), Result<A, B> => Either<A::Borrows, B::Borrows>;
    [A: Harmless, B: Harmless, C: Harmless] (A, B, C) => Either<A::Borrows, <(B, C) as Harmless>::Borrows>;
    [A: Harmless, B: Harmless, C: Harmless, D: Harmless] (A, B, C, D)
        => Either<A::Borrows, <(B, C, D) as Harmless>::Borrows>;
    #[cfg(feature = "alloc")] [] String => No;
    #[cfg(feature = "alloc")] [] Cow<'_, str> => Yes;
    #[cfg(feature = "alloc")] [T: Harmless + Clone] Cow<'_, [T]> => Yes;
    #[cfg(feature = "alloc")] [T: Harmless + ?Sized] Box<T> => T::Borrows;
    #[cfg(feature = "alloc")] [T: Harmless]
        Vec<T>, vec::IntoIter<T>, VecDeque<T>, BTreeSet<T>, BinaryHeap<T>, LinkedList<T> => T::Borrows;
    #[cfg(feature = "alloc")] [K: Harmless, V: Harmless] BTreeMap<K, V> => Either<K::Borrows, V::Borrows>;
    #[cfg(feature = "std")] [] std::path::PathBuf, std::ffi::OsString => No;
    #[cfg(feature = "std")] [T: Harmless] HashSet<T> => T::Borrows;
    #[cfg(feature = "std")] [K: Harmless, V: Harmless] HashMap<K, V> => Either<K::Borrows, V::Borrows>;
}

question! {
    /// Is it known that nothing can tell when a value of this type drops?
    is_harmless:
    IsHarmless => Yes { [T: Harmless + ?Sized] &Type<T>; }
    Otherwise => No { [T: ?Sized] Type<T>; }
}

/// Is this a [`Harmless`] type with a reference in it, such as `Vec<&str>`?
pub mod holds_borrows {
    use super::{Harmless, No, Type};

    pub trait IsHarmless<T: Harmless> {
        fn answer(&self) -> T::Borrows {
            crate::private::never()
        }
    }

    impl<T: Harmless> IsHarmless<T> for &Type<T> {}

    pub trait Otherwise {
        fn answer(&self) -> No {
            No
        }
    }

    impl<T> Otherwise for Type<T> {}
}

question! {
    /// Is this a list of `Copy` values of some other type, which may have references in them?
    holds_copies:
    IsHarmless => No { [T: Harmless] &&Type<T>; }
    IsList => Yes {
        #[cfg(feature = "alloc")] [T: Copy] &Type<Vec<T>>;
        #[cfg(feature = "alloc")] [T: Copy] &Type<VecDeque<T>>;
    }
    Otherwise => No { [T] Type<T>; }
}

conversion! {
    /// What a standard container holds.
    content:
    [T] Option<T> => T;
    [T, E] Result<T, E> => T;
    [T] [T] => T;
    [T, const N: usize] [T; N] => T;
    #[cfg(feature = "alloc")] [T: ?Sized] Box<T> => T;
    #[cfg(feature = "alloc")] [T: ?Sized] Rc<T> => T;
    #[cfg(feature = "alloc")] [T] Vec<T> => T;
    #[cfg(feature = "alloc")] [T] vec::IntoIter<T> => T;
    #[cfg(feature = "alloc")] [T] VecDeque<T> => T;
    #[cfg(feature = "alloc")] [T] LinkedList<T> => T;
    #[cfg(feature = "alloc")] [K, V] BTreeMap<K, V> => V;
    #[cfg(feature = "std")] [K, V, S] HashMap<K, V, S> => V;
    #[cfg(feature = "std")] [T: ?Sized] std::sync::Arc<T> => T;
}

conversion! {
    /// What is dropped with a standard container, if that does no more than free memory itself.
    elements:
    #[cfg(feature = "alloc")] [T: ?Sized] Box<T> => T;
    #[cfg(feature = "alloc")] [T] Vec<T> => T;
    #[cfg(feature = "alloc")] [T] VecDeque<T> => T;
    #[cfg(feature = "alloc")] [T] LinkedList<T> => T;
    #[cfg(feature = "alloc")] [T] BinaryHeap<T> => T;
    #[cfg(feature = "alloc")] [T] BTreeSet<T> => T;
    #[cfg(feature = "alloc")] [K, V] BTreeMap<K, V> => (K, V);
    #[cfg(feature = "std")] [T] HashSet<T> => T;
    #[cfg(feature = "std")] [K, V] HashMap<K, V> => (K, V);
    #[cfg(feature = "serde")] [T, const N: usize] crate::private::Elements<T, N> => T;
    [T] Option<T> => T;
    [T] [T] => T;
    [T, const N: usize] [T; N] => T;
}

conversion! {
    /// The items that are left in a standard iterator, as a slice.
    unconsumed:
    [T, const N: usize] core::array::IntoIter<T, N> => [T];
    #[cfg(feature = "alloc")] [T] vec::IntoIter<T> => [T];
}

conversion! {
    /// A pair without a first part that is [`Harmless`], as the key of a map mostly is.
    past_key:
    [K: Harmless, V] (K, V) => V;
}

conversion! {
    /// `()` for a type that is [`Harmless`].
    harm:
    [T: Harmless + ?Sized] T => ();
}

#[allow(drop_bounds)] // The question is just that: whether the type itself implements `Drop`.
mod own_destructor {
    use super::{Harmless, No, Ref, RefMut, Type, Yes};

    question! {
        /// Is this a guard, or another type with a destructor of its own?
        is_observable:
        IsHarmless => No { [T: Harmless + ?Sized] &&&Type<T>; }
        IsBorrowGuard => Yes { [T: ?Sized] &&Type<Ref<'_, T>>; [T: ?Sized] &&Type<RefMut<'_, T>>; }
        IsDrop => Yes { [T: Drop + ?Sized] &Type<T>; }
        Otherwise => No { [T: ?Sized] Type<T>; }
    }

    classes! {
        has_destructor { [T: Drop + ?Sized] &Type<T>; }
    }
}

pub use self::own_destructor::{has_destructor, is_observable};

classes! {
    can_clone { [T: Clone] &Type<T>; }
    can_debug { [T: core::fmt::Debug] &Type<T>; }
    can_send { [T: Send] &Type<T>; }
    can_serialize { #[cfg(feature = "serde")] [T: serde::Serialize] &Type<T>; }
    can_deserialize { #[cfg(feature = "serde")] [T: serde::de::DeserializeOwned] &Type<T>; }
}

macro_rules! elements {
    ($($module:ident: $($tuple:tt => $element:ty),*;)*) => {$(
        elements!(@one $module $($tuple $element;)*);
    )*};
    (@one $module:ident $(($($all:ident),*) $element:ty;)*) => {conversion! {
        /// That element of a tuple, or `()` if it is shorter. Any other type stands for its own parts.
        $module: $([$($all),*] ($($all,)*) => $element;)*
    }};
}

elements! {
    element0: (A) => A, (A, B) => A, (A, B, C) => A, (A, B, C, D) => A;
    element1: (A) => (), (A, B) => B, (A, B, C) => B, (A, B, C, D) => B;
    element2: (A) => (), (A, B) => (), (A, B, C) => C, (A, B, C, D) => C;
    element3: (A) => (), (A, B) => (), (A, B, C) => (), (A, B, C, D) => D;
}
