//! Keeps Rust's order of evaluation for a place that is named before a yield and used after it.
//!
//! Whether such a place is read before the yield, or only borrowed, depends on its type. Both ways are
//! written, so each of these has a type also where it never runs.

use core::convert::Infallible;

/// What is taken from a place before the yield, and how that stands for the place afterwards.
pub mod early {
    use crate::private::{Type, never};

    pub trait BehindUnique<T: Copy> {
        #[inline]
        fn copy(&self, place: &&mut T) -> T {
            **place
        }

        #[inline]
        fn receiver<'a>(&self, early: &'a mut Option<T>) -> &'a mut T {
            early.as_mut().unwrap_or_else(|| never())
        }

        fn place<'a, 'b>(&self, _: &'a T) -> &'a &'b mut T {
            never()
        }
    }

    impl<T: Copy> BehindUnique<T> for &&&Type<&mut T> {}

    pub trait Copied<T: Copy> {
        #[inline]
        fn copy(&self, place: &T) -> T {
            *place
        }
    }

    impl<T: Copy> Copied<T> for &&Type<T> {}

    pub trait Whole<T> {
        fn copy(&self, _: &T) -> T {
            never()
        }

        #[inline]
        fn receiver(&self, early: &mut Option<T>) -> T {
            early.take().unwrap_or_else(|| never())
        }

        #[inline]
        fn place<'a>(&self, early: &'a T) -> &'a T {
            early
        }
    }

    impl<T> Whole<T> for &Type<T> {}

    pub trait Unsized<T: ?Sized> {
        fn copy(&self, _: &T) {}

        fn receiver<'a>(&self, _: &mut Option<()>) -> &'a mut T {
            never()
        }

        fn place<'a>(&self, (): &()) -> &'a T {
            never()
        }
    }

    impl<T: ?Sized> Unsized<T> for Type<T> {}
}

/// Calls one of the methods in [`early`], for a place of the type `$type`.
#[doc(hidden)]
#[macro_export]
macro_rules! __early {
    ($type:expr, $method:ident, $argument:expr) => {
        match ($crate::__type_of!($type), $argument) {
            (ty, argument) => {
                use $crate::__private::early::*;
                (&&&&ty).$method(argument)
            }
        }
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __copy_early {
    ($place:expr) => {
        $crate::__early!($crate::__private::Type::of(&$place), copy, &$place)
    };
}

pub use {__copy_early as copy_early, __early as early};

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
