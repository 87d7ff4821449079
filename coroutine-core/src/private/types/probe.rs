//! Answers questions about a type that the macro cannot see.
//!
//! Each question is a method that several traits define, on [`Type`] behind different numbers of
//! references. Method lookup takes the one with the most references whose bounds hold.

use core::cell::{Ref, RefMut};

use super::{Inert, No, Type, Yes};
use crate::NoDrop;

macro_rules! question {
    ($(#[$doc:meta])* $module:ident: $($name:ident $(<$marker:ident>)? => $answer:ident $impls:tt)*) => {
        $(#[$doc])*
        pub mod $module {$(
            pub trait $name $(<$marker>)? {
                #[inline]
                fn answer(&self) -> super::$answer {
                    super::$answer
                }
            }
        )*}
        $(question!(@impls $module::$name $(<$marker>)?, $impls);)*
    };
    (@impls $trait:path, { $($(#[$cfg:meta])* [$($generics:tt)*] $type:ty;)* }) => {
        $($(#[$cfg])* impl<$($generics)*> $trait for $type {})*
    };
}

question! {
    /// Must a finished local of this type be kept for its destructor?
    may_drop:
    IsCopy => No { [T: Copy] &&Type<T>; }
    IsNoDrop<M> => Inert { [M, T: NoDrop<M>] &Type<T>; }
    Otherwise => Yes { [T] Type<T>; }
}

question! {
    /// May a method take a receiver of this type by copy?
    is_copy:
    IsCopy => Yes { [T: Copy] &Type<T>; }
    Otherwise => No { [T: ?Sized] Type<T>; }
}

question! {
    /// Does using a place of this type as a value move out of it?
    is_moved:
    IsCopy => No { [T: Copy] &&Type<T>; }
    IsReborrowed => No { [T: ?Sized] &Type<&mut T>; }
    Otherwise => Yes { [T: ?Sized] Type<T>; }
}

question! {
    /// Does a method named like `into_inner` consume a receiver of this type? Not if the call goes
    /// through a pointer that cannot be moved out of.
    is_consumed:
    IsCopy => No { [T: Copy] &&Type<T>; }
    IsPointer => No {
        [T: ?Sized] &Type<&mut T>;
        [T: ?Sized] &Type<Ref<'_, T>>;
        [T: ?Sized] &Type<RefMut<'_, T>>;
        #[cfg(feature = "alloc")] [T: ?Sized] &Type<alloc::rc::Rc<T>>;
        #[cfg(feature = "std")] [T: ?Sized] &Type<std::sync::Arc<T>>;
        #[cfg(feature = "std")] [T: ?Sized] &Type<std::sync::MutexGuard<'_, T>>;
        #[cfg(feature = "std")] [T: ?Sized] &Type<std::sync::RwLockReadGuard<'_, T>>;
        #[cfg(feature = "std")] [T: ?Sized] &Type<std::sync::RwLockWriteGuard<'_, T>>;
    }
    IsSlice => No { [T] &Type<[T]>; [] &Type<str>; }
    Otherwise => Yes { [T: ?Sized] Type<T>; }
}

question! {
    /// Does a method of `Iterator` that takes `self` consume a receiver of this type?
    is_iterator:
    IsReborrowed => No { [T: ?Sized] &&Type<&mut T>; }
    IsIterator => Yes { [T: Iterator] &Type<T>; }
    Otherwise => No { [T: ?Sized] Type<T>; }
}

question! {
    /// Is this one of the standard containers whose adaptors, such as `map`, take `self`?
    is_container:
    IsCopy => No { [T: Copy] &&Type<T>; }
    IsContainer => Yes {
        [T] &Type<Option<T>>;
        [T, E] &Type<Result<T, E>>;
        [T, const N: usize] &Type<[T; N]>;
        [T] &Type<core::ops::Bound<T>>;
        [T] &Type<core::task::Poll<T>>;
    }
    Otherwise => No { [T: ?Sized] Type<T>; }
}

/// A type whose methods take `self` if they have one of the names that the compiler lists for this.
pub trait Builder {}

#[cfg(feature = "alloc")]
impl<K, V> Builder for alloc::collections::btree_map::Entry<'_, K, V> {}
#[cfg(feature = "alloc")]
impl<K, V> Builder for alloc::collections::btree_map::VacantEntry<'_, K, V> {}
#[cfg(feature = "std")]
impl<K, V> Builder for std::collections::hash_map::Entry<'_, K, V> {}
#[cfg(feature = "std")]
impl<K, V> Builder for std::collections::hash_map::VacantEntry<'_, K, V> {}
#[cfg(feature = "std")]
impl<T> Builder for std::thread::JoinHandle<T> {}

question! {
    /// Does a method such as `or_insert`, `join` or `ease` consume a receiver of this type?
    is_builder:
    IsBuilder => Yes { [T: Builder] &Type<T>; }
    Otherwise => No { [T: ?Sized] Type<T>; }
}

/// Asks one of the questions above: `ask!(may_drop, type)`.
#[doc(hidden)]
#[macro_export]
macro_rules! __ask {
    ($question:ident, $type:expr) => {{
        #[allow(unused_imports)]
        use $crate::__private::$question::*;
        (&&&$type).answer()
    }};
}
pub use __ask as ask;
