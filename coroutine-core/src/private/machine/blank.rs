//! Values that stand in for the output when a step yields.

#[cfg(feature = "alloc")]
use alloc::{borrow::Cow, boxed::Box, collections, string::String, vec::Vec};
#[cfg(feature = "alloc")]
use core::error::Error;
use core::{cmp::Ordering, fmt, ops::ControlFlow, task::Poll, time::Duration};

/// A type with a value that costs nothing to make or to forget.
///
/// `Default` would not do: it can run the user's code, which the same body in plain Rust does not.
pub trait Blank<M = ()> {
    fn blank() -> Self;
}

/// Chooses the `Err` of a `Result`.
pub struct AsError;

impl<T, E: Blank> Blank<AsError> for Result<T, E> {
    #[inline]
    fn blank() -> Self {
        Err(E::blank())
    }
}

macro_rules! blank {
    ($([$($generics:tt)*] $type:ty = $value:expr;)*) => {$(
        impl<$($generics)*> Blank for $type {
            #[inline]
            fn blank() -> Self {
                $value
            }
        }
    )*};
    ($($type:ty),*) => {
        blank!($([] $type = Self::default();)*);
    };
}

blank!(
    u8, u16, u32, u64, u128, usize, i8, i16, i32, i64, i128, isize
);
blank!(f32, f64, bool, char, &str, Duration, fmt::Error);

blank! {
    [] () = {};
    [] Ordering = Self::Equal;
    [T] &[T] = &[];
    [T] &mut [T] = &mut [];
    [T] Option<T> = None;
    [T] Poll<T> = Self::Pending;
    [T: Blank, E] Result<T, E> = Ok(T::blank());
    [B, C: Blank] ControlFlow<B, C> = Self::Continue(C::blank());
    [T: Blank, const N: usize] [T; N] = core::array::from_fn(|_| T::blank());
    [A: Blank, B: Blank] (A, B) = (A::blank(), B::blank());
    [A: Blank, B: Blank, C: Blank] (A, B, C) = (A::blank(), B::blank(), C::blank());
    [A: Blank, B: Blank, C: Blank, D: Blank] (A, B, C, D) = (A::blank(), B::blank(), C::blank(), D::blank());
}

#[cfg(feature = "alloc")]
blank! {
    [] String = Self::new();
    [] Cow<'_, str> = Self::Borrowed("");
    [T] Vec<T> = Self::new();
    [T] collections::VecDeque<T> = Self::new();
    [T] collections::BTreeSet<T> = Self::new();
    [K, V] collections::BTreeMap<K, V> = Self::new();
    [] Box<dyn Error + '_> = Box::new(fmt::Error);
    [] Box<dyn Error + Send + Sync + '_> = Box::new(fmt::Error);
}

#[cfg(feature = "std")]
blank! {
    [] std::io::Error = std::io::ErrorKind::Other.into();
}
