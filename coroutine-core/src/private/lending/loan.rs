//! The parameters of a function as a list, such as `(ByMut<u32>, (NotLent, ()))` for
//! `(#[lent] total: &mut u32, points: u32)`.

use core::marker::PhantomData;

use crate::private::{Choice, Keep, No, Route, Skip, Type, Yes, never};

/// A `&T` that is lent.
pub struct ByRef<T: ?Sized>(Type<T>);

/// A `&mut T` that is lent.
pub struct ByMut<T: ?Sized>(Type<T>);

/// Any other parameter. It also stands for all those of an instruction that is lent nothing.
pub struct NotLent(PhantomData<()>);

/// Stands where a child has no reference of its own.
#[derive(Clone, Copy)]
pub struct Gone;

/// One parameter, or a list of them.
pub trait Loan {
    /// The references.
    type Refs<'a>
    where
        Self: 'a;
    /// Those that a parent has made again.
    type Again<'a>
    where
        Self: 'a;
    type First: Loan;
    type Rest: Loan;
    type IsUnique: Choice;

    fn none<'a>() -> Self::Again<'a>
    where
        Self: 'a;
}

/// The references that a child has kept.
pub trait Keeps<L: Loan> {
    /// All references: those that are given, and its own for the rest.
    fn lend<'s>(&'s mut self, again: L::Again<'s>) -> L::Refs<'s>
    where
        L: 's;
}

/// A list that has no reference left, and so can be loaded.
pub trait Empty {
    const EMPTY: Self;
}

impl Empty for Gone {
    const EMPTY: Self = Self;
}

impl Empty for () {
    const EMPTY: Self = ();
}

impl<A: Empty, B: Empty> Empty for (A, B) {
    const EMPTY: Self = (A::EMPTY, B::EMPTY);
}

macro_rules! parameters {
    ($([$($generics:tt)*] $loan:ty, $reference:ty, $is_unique:ty;)*) => {$(
        impl<$($generics)*> Loan for $loan {
            type Refs<'a> = $reference where Self: 'a;
            type Again<'a> = Option<$reference> where Self: 'a;
            type First = NotLent;
            type Rest = NotLent;
            type IsUnique = $is_unique;

            #[inline]
            fn none<'a>() -> Self::Again<'a> where Self: 'a {
                None
            }
        }
    )*};
}

parameters! {
    [T: ?Sized] ByRef<T>, &'a T, Skip<false>;
    [T: ?Sized] ByMut<T>, &'a mut T, Keep;
    [] NotLent, Gone, Skip<false>;
    [] (), (), Skip<false>;
}

impl<A: Loan, B: Loan> Loan for (A, B) {
    type Refs<'a>
        = (A::Refs<'a>, B::Refs<'a>)
    where
        Self: 'a;
    type Again<'a>
        = (A::Again<'a>, B::Again<'a>)
    where
        Self: 'a;
    type First = A;
    type Rest = B;
    type IsUnique = Skip<false>;

    #[inline]
    fn none<'a>() -> Self::Again<'a>
    where
        Self: 'a,
    {
        (A::none(), B::none())
    }
}

macro_rules! keeps {
    ($([$($generics:tt)*] $kept:ty as $loan:ty, |$this:pat_param, $again:pat_param| $refs:expr;)*) => {$(
        impl<$($generics)*> Keeps<$loan> for $kept {
            #[inline]
            fn lend<'s>(
                &'s mut self,
                $again: <$loan as Loan>::Again<'s>,
            ) -> <$loan as Loan>::Refs<'s>
            where
                $loan: 's,
            {
                let $this = self;
                $refs
            }
        }
    )*};
}

keeps! {
    [T: ?Sized] &T as ByRef<T>, |kept, _| kept;
    [T: ?Sized] &mut T as ByMut<T>, |kept, _| kept;
    [T: ?Sized] Gone as ByRef<T>, |_, again| again.unwrap_or_else(|| never());
    [T: ?Sized] Gone as ByMut<T>, |_, again| again.unwrap_or_else(|| never());
    [] Gone as NotLent, |_, _| Gone;
    [] () as (), |(), _| ();
    [A: Loan, B: Loan, KA: Keeps<A>, KB: Keeps<B>] (KA, KB) as (A, B),
        |(first, rest), again| (first.lend(again.0), rest.lend(again.1));
}

/// What a parent asks of a parameter while it makes the reference again.
impl<L: Loan> Type<L> {
    #[inline]
    pub fn first(self) -> Type<L::First> {
        Type::NEW
    }

    #[inline]
    pub fn rest(self) -> Type<L::Rest> {
        Type::NEW
    }

    #[inline]
    pub fn none<'a>(self) -> L::Again<'a> {
        L::none()
    }

    #[inline]
    pub fn is_unique(self) -> Route<L::IsUnique> {
        Route::NEW
    }
}

// Each of these is a place where rustc coerces, as it did at the call.
impl<T: ?Sized> Type<ByRef<T>> {
    #[inline]
    pub fn argument(self, reference: &T) -> Option<&T> {
        Some(reference)
    }

    #[inline]
    pub fn shared_receiver(self, reference: &T) -> Option<&T> {
        Some(reference)
    }
}

impl<T: ?Sized> Type<ByMut<T>> {
    #[inline]
    pub fn argument(self, reference: &mut T) -> Option<&mut T> {
        Some(reference)
    }

    #[inline]
    pub fn unique_receiver(self, reference: &mut T) -> Option<&mut T> {
        Some(reference)
    }
}

/// Gives those calls a type where they never run.
pub trait OtherParameter<L: Loan>: Sized {
    fn argument<'a>(self, _: impl Sized) -> L::Again<'a> {
        never()
    }

    fn shared_receiver<'a>(self, _: impl Sized) -> L::Again<'a> {
        never()
    }

    fn unique_receiver<'a>(self, _: impl Sized) -> L::Again<'a> {
        never()
    }
}

impl<L: Loan> OtherParameter<L> for Type<L> {}

classes! {
    is_reference_parameter { [T: ?Sized] &Type<ByRef<T>>; [T: ?Sized] &Type<ByMut<T>>; }
}

conversion! {
    /// What a lent reference refers to.
    lent:
    [T: ?Sized] ByRef<T> => T;
    [T: ?Sized] ByMut<T> => T;
}
