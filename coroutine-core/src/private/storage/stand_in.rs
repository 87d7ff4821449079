//! Lets `for item in &mut iterator` go on after a yield, where the iterator is a local.
//!
//! The loop takes its items from the local itself, and saves a [`StandIn`] where its own iterator would be.

use core::fmt::{self, Debug, Formatter};
use core::marker::PhantomData;

use crate::private::{No, Type, Yes, never};

/// The type of a local, and the head of a loop. An inherent `__stand_in` swaps a borrow of an iterator.
pub struct LoopOver<L, H>(pub Type<L>, pub H);

pub trait KeepIterating<H> {
    fn __stand_in(self) -> H;
}

impl<L, H> KeepIterating<H> for LoopOver<L, H> {
    #[inline]
    fn __stand_in(self) -> H {
        self.1
    }
}

impl<I: Iterator> LoopOver<I, &mut I> {
    #[inline]
    pub fn __stand_in(self) -> StandIn<I::Item> {
        StandIn(PhantomData)
    }
}

/// The next item of a `&mut` to the local. It has the same type if the local is no iterator.
#[inline]
pub fn first_item<I: IntoIterator>(local: I) -> Option<I::Item> {
    local.into_iter().next()
}

/// Borrows nothing, and is never asked for an item.
pub struct StandIn<T>(PhantomData<fn() -> T>);

impl<T> Iterator for StandIn<T> {
    type Item = T;

    fn next(&mut self) -> Option<T> {
        never()
    }
}

classes! {
    is_stand_in { [T] &Type<StandIn<T>>; }
}

impl<T> crate::NoDrop for StandIn<T> {}

impl<T> Clone for StandIn<T> {
    fn clone(&self) -> Self {
        Self(PhantomData)
    }
}

impl<T> Debug for StandIn<T> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str("..")
    }
}

#[cfg(feature = "serde")]
impl<T> serde::Serialize for StandIn<T> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_unit()
    }
}

#[cfg(feature = "serde")]
impl<'de, T> serde::Deserialize<'de> for StandIn<T> {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        <()>::deserialize(deserializer).map(|()| Self(PhantomData))
    }
}

#[doc(hidden)]
#[macro_export]
macro_rules! __stand_in {
    ($local:expr, $head:expr) => {{
        use $crate::__private::KeepIterating as _;
        $crate::__private::LoopOver($crate::__private::Type::of($local), $head).__stand_in()
    }};
}
pub use __stand_in as stand_in;
