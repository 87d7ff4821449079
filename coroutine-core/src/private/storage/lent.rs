//! Lets `for item in &mut iterator` go on after a yield, where the iterator is a local.
//!
//! The loop takes its items from the local itself, and saves a [`Lent`] where its own iterator would be.

use core::fmt::{self, Debug, Formatter};
use core::marker::PhantomData;

use crate::private::{No, Type, Yes, never};

/// The type of a local, and the head of a loop. An inherent `__lend` swaps a borrow of an iterator.
pub struct Lending<L, H>(pub Type<L>, pub H);

pub trait KeepLending<H> {
    fn __lend(self) -> H;
}

impl<L, H> KeepLending<H> for Lending<L, H> {
    #[inline]
    fn __lend(self) -> H {
        self.1
    }
}

impl<I: Iterator> Lending<I, &mut I> {
    #[inline]
    pub fn __lend(self) -> Lent<I::Item> {
        Lent(PhantomData)
    }
}

/// The next item of a `&mut` to the local. It has the same type if the local is no iterator.
#[inline]
pub fn first_item<I: IntoIterator>(local: I) -> Option<I::Item> {
    local.into_iter().next()
}

/// Borrows nothing, and is never asked for an item.
pub struct Lent<T>(PhantomData<fn() -> T>);

impl<T> Iterator for Lent<T> {
    type Item = T;

    fn next(&mut self) -> Option<T> {
        never()
    }
}

classes! {
    is_lent { [T] &Type<Lent<T>>; }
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
    ($local:expr, $head:expr) => {{
        use $crate::__private::KeepLending as _;
        $crate::__private::Lending($crate::__private::Type::of($local), $head).__lend()
    }};
}
pub use __lend as lend;
