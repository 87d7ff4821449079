//! Answers questions about a type that the macro cannot see.
//!
//! Each question is a method that several traits define, on [`Ask`] behind different numbers of
//! references. Method lookup takes the one with the most references whose bounds hold.

use core::cell::{Ref, RefMut};

use super::{Inert, No, Type, Yes};
use crate::NoDrop;

pub struct Ask<T: ?Sized>(pub Type<T>);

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
    IsCopy => No { [T: Copy] &&Ask<T>; }
    IsNoDrop<M> => Inert { [M, T: NoDrop<M>] &Ask<T>; }
    Otherwise => Yes { [T] Ask<T>; }
}

question! {
    /// May a method take a receiver of this type by copy?
    is_copy:
    IsCopy => Yes { [T: Copy] &Ask<T>; }
    Otherwise => No { [T: ?Sized] Ask<T>; }
}

question! {
    /// Does using a place of this type as a value move out of it?
    is_moved:
    IsCopy => No { [T: Copy] &&Ask<T>; }
    IsReborrowed => No { [T: ?Sized] &Ask<&mut T>; }
    Otherwise => Yes { [T: ?Sized] Ask<T>; }
}

question! {
    /// Does a method named like `into_inner` consume a receiver of this type? Not if the call goes
    /// through a pointer that cannot be moved out of.
    is_consumed:
    IsCopy => No { [T: Copy] &&Ask<T>; }
    IsPointer => No {
        [T: ?Sized] &Ask<&mut T>;
        [T: ?Sized] &Ask<Ref<'_, T>>;
        [T: ?Sized] &Ask<RefMut<'_, T>>;
        #[cfg(feature = "alloc")] [T: ?Sized] &Ask<alloc::rc::Rc<T>>;
        #[cfg(feature = "std")] [T: ?Sized] &Ask<std::sync::Arc<T>>;
        #[cfg(feature = "std")] [T: ?Sized] &Ask<std::sync::MutexGuard<'_, T>>;
        #[cfg(feature = "std")] [T: ?Sized] &Ask<std::sync::RwLockReadGuard<'_, T>>;
        #[cfg(feature = "std")] [T: ?Sized] &Ask<std::sync::RwLockWriteGuard<'_, T>>;
    }
    IsSlice => No { [T] &Ask<[T]>; [] &Ask<str>; }
    Otherwise => Yes { [T: ?Sized] Ask<T>; }
}

question! {
    /// Does a method of `Iterator` that takes `self` consume a receiver of this type?
    is_iterator:
    IsReborrowed => No { [T: ?Sized] &&Ask<&mut T>; }
    IsIterator => Yes { [T: Iterator] &Ask<T>; }
    Otherwise => No { [T: ?Sized] Ask<T>; }
}

question! {
    /// Is this one of the standard containers whose adaptors, such as `map`, take `self`?
    is_container:
    IsCopy => No { [T: Copy] &&Ask<T>; }
    IsContainer => Yes {
        [T] &Ask<Option<T>>;
        [T, E] &Ask<Result<T, E>>;
        [T, const N: usize] &Ask<[T; N]>;
        [T] &Ask<core::ops::Bound<T>>;
        [T] &Ask<core::task::Poll<T>>;
    }
    Otherwise => No { [T: ?Sized] Ask<T>; }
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
    IsBuilder => Yes { [T: Builder] &Ask<T>; }
    Otherwise => No { [T: ?Sized] Ask<T>; }
}

/// Asks one of the questions above: `ask!(may_drop, type)`.
#[doc(hidden)]
#[macro_export]
macro_rules! __ask {
    ($question:ident, $type:expr) => {{
        #[allow(unused_imports)]
        use $crate::__private::$question::*;
        (&&&$crate::__private::Ask($type)).answer()
    }};
}
pub use __ask as ask;
