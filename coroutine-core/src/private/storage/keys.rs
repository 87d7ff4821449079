//! Remembers the index or the key by which an element was found, so that it can be found again.
//!
//! A key is given as a reference, and what that points to may change. So it is kept as an owned value.

use crate::private::{No, Type, Yes, never};

/// For an index, or a reference to a key.
pub mod owned_key {
    #[cfg(feature = "alloc")]
    use alloc::borrow::{Borrow, ToOwned};

    use crate::private::Type;

    #[cfg(feature = "alloc")]
    pub trait Borrowed<Q: ToOwned + ?Sized> {
        #[inline]
        fn remember(&self, key: &&Q) -> Q::Owned {
            Q::to_owned(key)
        }

        #[inline]
        fn recall<'a>(&self, key: &'a Q::Owned) -> &'a Q {
            key.borrow()
        }
    }
    #[cfg(feature = "alloc")]
    impl<Q: ToOwned + ?Sized> Borrowed<Q> for &&Type<&Q> {}

    pub trait Copied<T: Copy> {
        #[inline]
        fn remember(&self, index: &T) -> T {
            *index
        }

        #[inline]
        fn recall(&self, index: &T) -> T {
            *index
        }
    }
    impl<T: Copy> Copied<T> for &Type<T> {}

    pub use super::Other;
}

/// For a key that is given by value.
pub mod cloned_key {
    pub use super::Other;
    use crate::private::Type;

    pub trait Cloned<T: Clone> {
        #[inline]
        fn remember(&self, key: &T) -> T {
            key.clone()
        }

        #[inline]
        fn recall(&self, key: &T) -> T {
            key.clone()
        }
    }
    impl<T: Clone> Cloned<T> for &Type<T> {}
}

pub trait Other<T> {
    fn remember(&self, _: &T) {}

    fn recall(&self, (): &()) -> T {
        never()
    }
}
impl<T> Other<T> for Type<T> {}

/// Takes the value out of an entry that was filled before. The inherent methods are those of the standard maps.
pub struct Occupied<E>(pub E);

pub trait NoEntry: Sized {
    fn __value<T>(self) -> T {
        never()
    }
}

impl<E> NoEntry for Occupied<E> {}

macro_rules! entries {
    ($($feature:literal $($module:ident)::+ [$($bound:tt)*];)*) => {$(
        #[cfg(feature = $feature)]
        impl<'a, K: $($bound)*, V> Occupied<$($module)::+::Entry<'a, K, V>> {
            #[inline]
            pub fn __value(self) -> &'a mut V {
                match self.0 {
                    $($module)::+::Entry::Occupied(entry) => entry.into_mut(),
                    $($module)::+::Entry::Vacant(_) => super::lost_borrow(),
                }
            }
        }
    )*};
}

entries! {
    "alloc" alloc::collections::btree_map [Ord];
    "std" std::collections::hash_map [Sized];
}

#[doc(hidden)]
#[macro_export]
macro_rules! __occupied {
    ($entry:expr) => {{
        use $crate::__private::NoEntry as _;
        $crate::__private::Occupied($entry).__value()
    }};
}

classes! {
    is_key { #[cfg(feature = "alloc")] [Q: alloc::borrow::ToOwned + ?Sized] &Type<&Q>; }
}

/// Calls one of the methods in [`owned_key`] or [`cloned_key`].
#[doc(hidden)]
#[macro_export]
macro_rules! __key {
    ($module:ident, $type:expr, $method:ident, $argument:expr) => {{
        use $crate::__private::$module::*;
        (&&&$crate::__type_of!($type)).$method($argument)
    }};
}
pub use {__key as key, __occupied as occupied};
