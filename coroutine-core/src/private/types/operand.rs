//! Keeps Rust's order of evaluation for a place that is named before a yield and used after it.
//!
//! Whether such a place is read before the yield, or only borrowed, depends on its type.

use core::convert::Infallible;

use super::No;

/// The value that a `Copy` place had before the yield.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Before<T>(T);

/// Stands for any other place, which is borrowed after the yield.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct After;

pub trait Snapshot<T: ?Sized> {
    fn read<'a>(&'a self, place: &'a T) -> &'a T;
}

impl<T> Snapshot<T> for Before<T> {
    #[inline]
    fn read<'a>(&'a self, _: &'a T) -> &'a T {
        &self.0
    }
}

impl<T: ?Sized> Snapshot<T> for After {
    #[inline]
    fn read<'a>(&'a self, place: &'a T) -> &'a T {
        place
    }
}

pub struct Operand<'a, T: ?Sized>(pub &'a T);

pub trait ReadBefore<T> {
    fn snapshot(&self) -> Before<T>;
}

impl<T: Copy> ReadBefore<T> for &Operand<'_, T> {
    #[inline]
    fn snapshot(&self) -> Before<T> {
        Before(*self.0)
    }
}

pub trait ReadAfter {
    #[inline]
    fn snapshot(&self) -> After {
        After
    }
}

impl<T: ?Sized> ReadAfter for Operand<'_, T> {}

#[doc(hidden)]
#[macro_export]
macro_rules! __snapshot {
    ($reference:expr) => {{
        #[allow(unused_imports)]
        use $crate::__private::{ReadAfter as _, ReadBefore as _};
        (&&$crate::__private::Operand($reference)).snapshot()
    }};
}
pub use __snapshot as snapshot;

#[diagnostic::on_unimplemented(
    message = "this receiver may change while the arguments of its method are suspended",
    label = "cannot tell whether the method reads this before the yield or after",
    note = "bind the receiver, or the argument that yields, with a `let` before the call"
)]
pub trait Borrowed {}

impl Borrowed for No {}

#[inline]
pub fn borrowed(_: impl Borrowed) {}

#[doc(hidden)]
#[macro_export]
macro_rules! __require_borrowed {
    ($reference:expr) => {
        $crate::__private::borrowed($crate::__ask!(
            is_copy,
            $crate::__private::Type::of($reference)
        ))
    };
}
pub use __require_borrowed as require_borrowed;

#[diagnostic::on_unimplemented(
    message = "the place on the left would stay borrowed while the right side is suspended",
    label = "`{Self}` is not a primitive, so Rust evaluates this first",
    note = "bind the right side with a `let` before the assignment"
)]
pub trait Primitive {}

macro_rules! primitive {
    ($($type:ty)*) => {$(impl Primitive for $type {})*};
}

primitive!(bool f32 f64 i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize);

#[inline]
pub fn primitive<T: Primitive>(place: &mut T) -> &mut T {
    place
}

/// Makes it a type error if an expression that the macro took to diverge does not.
#[inline]
pub fn diverge(never: Infallible) -> ! {
    match never {}
}
