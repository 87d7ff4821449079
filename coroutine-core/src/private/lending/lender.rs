//! What a parent does with a child whose arguments may be lent.
//!
//! ```text
//! let child = Lender::<NAME, _>(add(&mut total, 2)).split(loan, (route, ()));
//! ..
//! step(&mut Lender::<NAME, _>(child).with((loan.first().argument(&mut total), loan.rest().none())))
//! ```
//!
//! The inherent methods apply if the child is lent anything, and [`LendsNothing`] is the rest.

use super::{Gone, InPlace, Keeps, Lending, Loan, NotLent, lending};
use crate::private::{Adapted, Keep, No, Route, Skip, Type, Yes};
use crate::{Coroutine, Generator, TwoWayCoroutine, TwoWayGenerator};

/// A route for each argument. On its first way the parent makes the reference again, so the child drops it.
pub trait Splits<K> {
    type Kept;

    fn keep(references: K) -> Self::Kept;
}

impl<K> Splits<K> for Route<Keep> {
    type Kept = Gone;

    #[inline]
    fn keep(_: K) -> Gone {
        Gone
    }
}

impl<K, const CLAIMS_NO_DROP: bool> Splits<K> for Route<Skip<CLAIMS_NO_DROP>> {
    type Kept = K;

    #[inline]
    fn keep(reference: K) -> K {
        reference
    }
}

impl Splits<()> for () {
    type Kept = ();

    #[inline]
    fn keep((): ()) {}
}

impl<KA, KB, A: Splits<KA>, B: Splits<KB>> Splits<(KA, KB)> for (A, B) {
    type Kept = (A::Kept, B::Kept);

    #[inline]
    fn keep((first, rest): (KA, KB)) -> Self::Kept {
        (A::keep(first), B::keep(rest))
    }
}

/// The route of an argument that is never made again.
pub const KEPT: Route<Skip<false>> = Route::NEW;

/// The route of one that a saved child cannot keep in any case.
pub const DROPPED: Route<Keep> = Route::NEW;

/// A child that is lent references by the function of this name.
pub trait Borrower<const NAME: u64> {
    type Loan: Loan;
    type Kept;
    type Keeping<K>;
    type Stepped<'s>
    where
        Self: 's;

    fn keeping<K>(self, keep: impl FnOnce(Self::Kept) -> K) -> Self::Keeping<K>;

    fn stepped<'s>(&'s mut self, again: <Self::Loan as Loan>::Again<'s>) -> Self::Stepped<'s>;
}

impl<L: Loan, K: Keeps<L>, M, const NAME: u64> Borrower<NAME> for Lending<L, K, M, NAME> {
    type Loan = L;
    type Kept = K;
    type Keeping<Other> = Lending<L, Other, M, NAME>;
    type Stepped<'s>
        = Lending<L, L::Refs<'s>, InPlace<'s, M>, NAME>
    where
        Self: 's;

    #[inline]
    fn keeping<Other>(self, keep: impl FnOnce(K) -> Other) -> Self::Keeping<Other> {
        lending(keep(self.kept), self.machine)
    }

    #[inline]
    fn stepped<'s>(&'s mut self, again: L::Again<'s>) -> Self::Stepped<'s> {
        lending(self.kept.lend(again), InPlace(&mut self.machine))
    }
}

macro_rules! wrappers {
    ($([$($generics:tt)*] $wrapper:ident $(<$other:ident>)?, $wrap:expr;)*) => {$(
        impl<B: Borrower<NAME>, const NAME: u64, $($generics)*> Borrower<NAME> for $wrapper<B $(, $other)?> {
            type Loan = B::Loan;
            type Kept = B::Kept;
            type Keeping<K> = $wrapper<B::Keeping<K> $(, $other)?>;
            type Stepped<'s> = $wrapper<B::Stepped<'s> $(, $other)?> where Self: 's;

            #[inline]
            fn keeping<K>(self, keep: impl FnOnce(B::Kept) -> K) -> Self::Keeping<K> {
                $wrap(self.0.keeping(keep))
            }

            #[inline]
            fn stepped<'s>(&'s mut self, again: <B::Loan as Loan>::Again<'s>) -> Self::Stepped<'s> {
                $wrap(self.0.stepped(again))
            }
        }
    )*};
}

wrappers! {
    [const FAILS: bool] Generator<FAILS>, Generator;
    [] Coroutine, Coroutine;
    [] TwoWayGenerator, TwoWayGenerator;
    [] TwoWayCoroutine, TwoWayCoroutine;
    [Kind] Adapted<Kind>, Adapted::new;
}

/// A child, and the hash of the name that the parent called it by.
pub struct Lender<const NAME: u64, C>(pub C);

impl<const NAME: u64, C: Borrower<NAME>> Lender<NAME, C> {
    #[inline]
    pub fn split<S: Splits<C::Kept>>(self, _: Type<C::Loan>, _: S) -> C::Keeping<S::Kept> {
        self.0.keeping(S::keep)
    }
}

impl<'s, const NAME: u64, C: Borrower<NAME>> Lender<NAME, &'s mut C> {
    #[inline]
    pub fn with(self, again: <C::Loan as Loan>::Again<'s>) -> C::Stepped<'s> {
        self.0.stepped(again)
    }
}

pub trait LendsNothing<C> {
    fn split(self, _: Type<NotLent>, _: impl Sized) -> C;

    fn with(self, _: impl Sized) -> C;
}

impl<const NAME: u64, C> LendsNothing<C> for Lender<NAME, C> {
    #[inline]
    fn split(self, _: Type<NotLent>, _: impl Sized) -> C {
        self.0
    }

    #[inline]
    fn with(self, _: impl Sized) -> C {
        self.0
    }
}

/// An instruction that holds the children which it is made from, and steps them without their parent.
pub trait Combinator {}

classes! {
    is_lending {
        [L, K, M, const NAME: u64, const FAILS: bool] &Type<Generator<Lending<L, K, M, NAME>, FAILS>>;
        [L, K, M, const NAME: u64] &Type<Coroutine<Lending<L, K, M, NAME>>>;
    }
    is_combinator { [T: Combinator] &Type<T>; [T: Combinator, K] &Type<Adapted<T, K>>; }
}
