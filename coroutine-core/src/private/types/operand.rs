//! Keeps Rust's order of evaluation for a place that is named before a yield and used after it.
//!
//! Whether such a place is read before the yield, or only borrowed, depends on its type.

use core::convert::Infallible;

use core::ops::Deref;

use super::{No, Type, Yes};

/// The value that a `Copy` place had before the yield.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Before<T>(T);

/// Stands for any other place, which is borrowed after the yield.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct After;

impl<T> Deref for Before<T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        &self.0
    }
}

/// A place is reached through a closure, so that it is evaluated only if it is wanted.
pub trait Snapshot<T: ?Sized> {
    fn read<'a>(&'a self, place: impl FnOnce() -> &'a T) -> &'a T;
}

impl<T> Snapshot<T> for Before<T> {
    #[inline]
    fn read<'a>(&'a self, _: impl FnOnce() -> &'a T) -> &'a T {
        &self.0
    }
}

impl<T: ?Sized> Snapshot<T> for After {
    #[inline]
    fn read<'a>(&'a self, place: impl FnOnce() -> &'a T) -> &'a T {
        place()
    }
}

pub struct Operand<T: ?Sized, F>(Type<T>, F);

#[inline]
pub fn operand<'a, T: ?Sized + 'a, F: Fn() -> &'a T>(place: F) -> Operand<T, F> {
    Operand(Type::NEW, place)
}

pub trait ReadBefore<T> {
    fn snapshot(&self) -> Before<T>;
}

impl<'a, T: Copy + 'a, F: Fn() -> &'a T> ReadBefore<T> for &Operand<T, F> {
    #[inline]
    fn snapshot(&self) -> Before<T> {
        Before(*(self.1)())
    }
}

pub trait ReadAfter {
    #[inline]
    fn snapshot(&self) -> After {
        After
    }
}

impl<T: ?Sized, F> ReadAfter for Operand<T, F> {}

#[doc(hidden)]
#[macro_export]
macro_rules! __snapshot {
    ($reference:expr) => {{
        #[allow(unused_imports)]
        use $crate::__private::{ReadAfter as _, ReadBefore as _};
        (&&$crate::__private::operand(|| $reference)).snapshot()
    }};
}

pub use __snapshot as snapshot;

question! {
    /// Does a method of the primitives, called on this type, get to one?
    is_number:
    IsPrimitive => Yes { [T: Primitive] &&&Type<T>; }
    IsPointer => Yes { [T: Deref<Target: Primitive>] &&Type<T>; }
    IsTwoPointers => Yes { [T: Deref<Target: Deref<Target: Primitive>>] &Type<T>; }
    Otherwise => No { [T: ?Sized] Type<T>; }
}

/// Reads the primitive that `is_number` has found. Any other place stays as it is, so that the call on
/// it, which then never runs, has the types of the real one.
pub mod number {
    use super::{Before, Deref, Primitive};

    pub struct Place<'a, T: ?Sized>(pub &'a T);

    macro_rules! ways {
        ($($name:ident [$($bound:tt)*] $on:ty => $read:ty, |$place:ident| $body:expr;)*) => {$(
            pub trait $name {
                type Read;

                fn number(&self) -> Self::Read;
            }

            impl<'a, T: $($bound)*> $name for $on {
                type Read = $read;

                #[inline]
                fn number(&self) -> $read {
                    let $place = self.0;
                    $body
                }
            }
        )*};
    }

    ways! {
        Itself [Primitive] &&&Place<'a, T> => Before<T>, |place| Before(*place);
        Behind [Deref<Target: Primitive>] &&Place<'a, T> => Before<T::Target>, |place| Before(**place);
        BehindTwo [Deref<Target: Deref<Target: Primitive>>] &Place<'a, T>
            => Before<<T::Target as Deref>::Target>, |place| Before(***place);
        Otherwise [?Sized] Place<'a, T> => &'a T, |place| place;
    }
}

#[doc(hidden)]
#[macro_export]
macro_rules! __read_number {
    ($place:expr) => {{
        #[allow(unused_imports)]
        use $crate::__private::number::{Behind as _, BehindTwo as _, Itself as _, Otherwise as _};
        (&&&&$crate::__private::number::Place(&$place)).number()
    }};
}

pub use __read_number as read_number;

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
    ($reference:expr $(, unless $question:ident)?) => {
        $crate::__types_only! {
            let ty = $crate::__private::Type::of($reference);
            let is_copy = $crate::__ask!(is_copy, ty);
            $(let is_copy = $crate::__private::and(is_copy, $crate::__private::not($crate::__ask!($question, ty)));)?
            $crate::__private::borrowed(is_copy);
        }
    };
}

pub use __require_borrowed as require_borrowed;

#[diagnostic::on_unimplemented(
    message = "the place on the left would stay borrowed while the right side is suspended",
    label = "`{Self}` is not a primitive, so Rust evaluates this first",
    note = "bind the right side with a `let` before the assignment"
)]
pub trait Primitive: Copy {}

macro_rules! primitive {
    ($($type:ty)*) => {$(impl Primitive for $type {})*};
}

primitive!(bool char f32 f64 i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize);

#[inline]
pub fn primitive<T: Primitive>(place: &mut T) -> &mut T {
    place
}

/// Makes it a type error if an expression that the macro took to diverge does not.
#[inline]
pub fn diverge(never: Infallible) -> ! {
    match never {}
}
