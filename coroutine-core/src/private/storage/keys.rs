//! Remembers the index or the key by which an element was found, so that it can be found again.
//!
//! A key is given as a reference, and what that points to may change. So it is kept as an owned value.

/// The methods of a [`Type`](crate::private::Type) of argument.
pub mod key {
    #[cfg(feature = "alloc")]
    use alloc::borrow::{Borrow, ToOwned};

    use crate::private::{Type, never};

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

    pub trait Other<T> {
        fn remember(&self, _: &T) {}

        fn recall(&self, (): &()) -> T {
            never()
        }
    }
    impl<T> Other<T> for Type<T> {}
}

use crate::private::{No, Type, Yes};

classes! {
    is_key { #[cfg(feature = "alloc")] [Q: alloc::borrow::ToOwned + ?Sized] &Type<&Q>; }
}

/// Calls one of the methods in [`key`].
#[doc(hidden)]
#[macro_export]
macro_rules! __key {
    ($type:expr, $method:ident, $argument:expr) => {{
        use $crate::__private::key::*;
        (&&&$crate::__type_of!($type)).$method($argument)
    }};
}
pub use __key as key;
