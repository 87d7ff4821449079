//! Fills the hole that a move has left in a local, so that the rest of it can be saved.

#[cfg(feature = "alloc")]
use alloc::{
    borrow::Cow,
    boxed::Box,
    collections::{BTreeMap, BTreeSet, BinaryHeap, LinkedList, VecDeque},
    string::String,
    vec::Vec,
};

use super::{Keep, Skip};
use crate::private::{No, Type, Yes, never};

/// A type whose default is empty: making it and dropping it have no effect.
pub trait Vacant: Default {}

macro_rules! vacant {
    ($($(#[$cfg:meta])* [$($generics:tt)*] $type:ty;)*) => {$(
        $(#[$cfg])* impl<$($generics)*> Vacant for $type {}
    )*};
}

vacant! {
    [T] Option<T>;
    [A: Vacant, B: Vacant] (A, B);
    #[cfg(feature = "alloc")] [] String;
    #[cfg(feature = "alloc")] [] Box<str>;
    #[cfg(feature = "alloc")] [] Cow<'_, str>;
    #[cfg(feature = "alloc")] [T] Box<[T]>;
    #[cfg(feature = "alloc")] [T] Vec<T>;
    #[cfg(feature = "alloc")] [T] VecDeque<T>;
    #[cfg(feature = "alloc")] [T] LinkedList<T>;
    #[cfg(feature = "alloc")] [T: Ord] BinaryHeap<T>;
    #[cfg(feature = "alloc")] [T] BTreeSet<T>;
    #[cfg(feature = "alloc")] [K, V] BTreeMap<K, V>;
    #[cfg(feature = "std")] [] std::path::PathBuf;
    #[cfg(feature = "std")] [] std::ffi::OsString;
    #[cfg(feature = "std")] [T] std::collections::HashSet<T>;
    #[cfg(feature = "std")] [K, V] std::collections::HashMap<K, V>;
}

classes! {
    is_vacant { [T: Vacant] &Type<T>; }
}

/// Implemented by the token of a route. Only the way that is taken needs a [`Vacant`] type.
pub trait Fills<T> {
    fn vacant(self) -> T;
}

impl<T: Vacant> Fills<T> for Keep {
    #[inline]
    fn vacant(self) -> T {
        T::default()
    }
}

impl<T, const CLAIMS_NO_DROP: bool> Fills<T> for Skip<CLAIMS_NO_DROP> {
    fn vacant(self) -> T {
        never()
    }
}

#[doc(hidden)]
#[macro_export]
macro_rules! __refill {
    ($route:ident, $field:expr) => {
        if $route.keeps {
            $field = $crate::__private::Fills::vacant(($route.token)());
        } else {
            $route.otherwise();
        }
    };
}

pub use __refill as refill;

/// Takes a part from behind a `&mut`, where the type allows that.
pub mod taking {
    use super::{Type, Vacant};

    pub trait Copied<T: Copy> {
        #[inline]
        fn take(&self, part: &mut T) -> T {
            *part
        }
    }

    impl<T: Copy> Copied<T> for &&Type<&mut T> {}

    pub trait Emptied<T: Vacant> {
        #[inline]
        fn take(&self, part: &mut T) -> T {
            core::mem::take(part)
        }
    }

    impl<T: Vacant> Emptied<T> for &Type<&mut T> {}

    pub trait Otherwise<T> {
        #[inline]
        fn take(&self, part: T) -> T {
            part
        }
    }

    impl<T> Otherwise<T> for Type<T> {}
}

#[doc(hidden)]
#[macro_export]
macro_rules! __take_part {
    ($part:ident) => {{
        use $crate::__private::taking::*;
        (&&&$crate::__private::Type::of(&$part)).take($part)
    }};
}

/// Matches a place against a pattern that it is known to fit.
#[doc(hidden)]
#[macro_export]
macro_rules! __parts {
    ($place:expr, $pattern:pat => $parts:expr) => {
        match $place {
            $pattern => $parts,
            _ => $crate::__private::never(),
        }
    };
}

pub use {__parts as parts, __take_part as take_part};
