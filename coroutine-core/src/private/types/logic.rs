//! Types as values, and decisions as types.
//!
//! A [`Type`] is a value of no size that stands for a type. [`Yes`] and [`No`] are types too, so that generated
//! code can combine answers with calls that rustc checks and never runs.

use core::marker::PhantomData;

/// Stands for the type `T`, which generated code cannot name.
pub struct Type<T: ?Sized>(PhantomData<fn(&T) -> &T>);

impl<T: ?Sized> Clone for Type<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T: ?Sized> Copy for Type<T> {}

impl<T: ?Sized> Type<T> {
    pub const NEW: Self = Self(PhantomData);

    #[inline]
    pub fn of(_: &T) -> Self {
        Self::NEW
    }

    #[inline]
    pub fn at(_: *const T) -> Self {
        Self::NEW
    }

    /// Makes inference treat `T` and the type of this value as one.
    #[inline]
    pub fn is(self, _: &T) {}

    /// The same for another type.
    pub fn equals(self, _: Self) {}

    /// A reference to take apart in code that never runs.
    pub fn borrowed<'a>(self) -> &'a mut T {
        never()
    }
}

impl<T> Type<T> {
    /// A value to take apart in code that never runs.
    pub fn value(self) -> T {
        unreachable!()
    }

    /// Gives a value this type, or learns the type from it.
    #[inline(always)]
    pub fn like(self, value: T) -> T {
        value
    }
}

impl<A, B> Type<(A, B)> {
    /// The same as [`Self::is`], for a pair.
    #[inline]
    pub fn are(&self, _: &A, _: &B) {}
}

/// Holds the field types of a large enum. A bound on it leads to one on `T` that is the same at every
/// mention of the enum, and so is kept once, where a bound on `T` itself would be kept for each.
#[derive(Clone)]
pub struct Shared<T>(PhantomData<T>);

/// Code that the type checker sees, but the borrow checker does not and the program never runs.
#[doc(hidden)]
#[macro_export]
macro_rules! __types_only {
    ($($code:tt)*) => {
        if false {
            // Inside a `match`, no lint takes this for the end of the code.
            match () { () => $crate::__private::void() };
            $($code)*
        }
    };
}
pub use __types_only as types_only;

/// The value of a branch that is never taken. The borrow checker knows that, and no lint does.
#[doc(hidden)]
#[macro_export]
macro_rules! __absent {
    () => {{
        match () {
            () => $crate::__private::void(),
        };
        $crate::__private::any()
    }};
}
pub use __absent as absent;

/// Counts as a use of a variable that has no value yet.
#[doc(hidden)]
#[macro_export]
macro_rules! __touch {
    ($variable:ident, $borrow:expr) => {
        if false {
            $variable = $crate::__private::any();
            _ = $borrow;
            $crate::__private::never()
        }
    };
}
pub use __touch as touch;

/// A [`Type`] that the borrow checker does not tie to the one given.
#[doc(hidden)]
#[macro_export]
macro_rules! __type_of {
    ($type:expr) => {
        (if false {
            match () {
                () => $crate::__private::void(),
            };
            $type
        } else {
            $crate::__private::Type::NEW
        })
    };
}
pub use __type_of as type_of;

/// A copy of code that follows a yield, from which rustc learns types in the order of the source.
#[doc(hidden)]
#[macro_export]
macro_rules! __preview {
    ($($code:tt)*) => {
        $crate::__types_only! {
            // Lints see the original, with all that follows it.
            #[allow(redundant_semicolons, unused_assignments, unused_must_use, unused_mut, unused_variables)]
            { $($code)* }
        }
    };
}
pub use __preview;

pub fn never() -> ! {
    unreachable!()
}

/// The borrow checker knows that this cannot return, and the type checker does not.
pub fn void() -> core::convert::Infallible {
    never()
}

/// A value for code that never runs.
pub fn any<T>() -> T {
    never()
}

#[derive(Clone, Copy)]
pub struct Yes;

#[derive(Clone, Copy)]
pub struct No;

pub trait Bool: Copy {
    type Or<B: Bool>: Bool;
    type Select<A: Copy, B: Copy>: Copy;

    fn select<A: Copy, B: Copy>(self, yes: A, no: B) -> Self::Select<A, B>;
}

impl Bool for Yes {
    type Or<B: Bool> = Self;
    type Select<A: Copy, B: Copy> = A;

    fn select<A: Copy, B: Copy>(self, yes: A, _: B) -> A {
        yes
    }
}

impl Bool for No {
    type Or<B: Bool> = B;
    type Select<A: Copy, B: Copy> = B;

    fn select<A: Copy, B: Copy>(self, _: A, no: B) -> B {
        no
    }
}

/// [`No`], on the claim that a type has no destructor. Whoever acts on it checks the claim.
#[derive(Clone, Copy)]
pub struct Inert;

impl Bool for Inert {
    type Or<B: Bool> = B;
    type Select<A: Copy, B: Copy> = B;

    fn select<A: Copy, B: Copy>(self, _: A, no: B) -> B {
        no
    }
}

pub fn not<A: Bool>(a: A) -> A::Select<No, Yes> {
    a.select(No, Yes)
}

pub fn and<A: Bool, B: Copy>(a: A, b: B) -> A::Select<B, No> {
    a.select(b, No)
}

pub fn or<A: Bool, B: Copy>(a: A, b: B) -> A::Select<Yes, B> {
    a.select(Yes, b)
}

pub fn select<C: Bool, A: Copy, B: Copy>(condition: C, yes: A, no: B) -> C::Select<A, B> {
    condition.select(yes, no)
}
