//! Lets `for item in &mut iterator` go on after a yield, where the iterator is a local.
//!
//! The loop takes its items from the local itself, and saves a [`Lent`] where its own iterator would be.

use core::fmt::{self, Debug, Formatter};
use core::marker::PhantomData;

use crate::private::never;

/// The head of a loop. An inherent `__lend` swaps a borrowed iterator.
pub struct Lending<H>(pub H);

pub trait KeepLending<H> {
    fn __lend(self) -> H;
}

impl<H> KeepLending<H> for Lending<H> {
    #[inline]
    fn __lend(self) -> H {
        self.0
    }
}

impl<I: Iterator> Lending<&mut I> {
    #[inline]
    pub fn __lend(self) -> Lent<I::Item> {
        Lent(PhantomData)
    }
}

/// Borrows nothing, and is never asked for an item.
pub struct Lent<T>(PhantomData<fn() -> T>);

impl<T> Iterator for Lent<T> {
    type Item = T;

    fn next(&mut self) -> Option<T> {
        never()
    }
}

impl<T> crate::NoDrop for Lent<T> {}

impl<T> Clone for Lent<T> {
    fn clone(&self) -> Self {
        Self(PhantomData)
    }
}

impl<T> Debug for Lent<T> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str("..")
    }
}

#[cfg(feature = "serde")]
impl<T> serde::Serialize for Lent<T> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_unit()
    }
}

#[cfg(feature = "serde")]
impl<'de, T> serde::Deserialize<'de> for Lent<T> {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        <()>::deserialize(deserializer).map(|()| Self(PhantomData))
    }
}

#[doc(hidden)]
#[macro_export]
macro_rules! __lend {
    ($head:expr) => {{
        #[allow(unused_imports)]
        use $crate::__private::KeepLending as _;
        $crate::__private::Lending($head).__lend()
    }};
}
pub use __lend as lend;
