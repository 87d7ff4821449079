//! A machine that is lent references, and those references beside it.

use core::fmt::{self, Debug, Formatter};
use core::marker::PhantomData;

use super::{Keeps, Loan};
use crate::Instruction;

use crate::instruction::{Kind, forward_instruction};
use crate::private::{Generated, Machine, Type, forward_generated};

/// The context of such a machine. A hook comes without the references.
pub struct WithLoan<'l, L: Loan + 'l, Cx: ?Sized> {
    refs: Option<L::Refs<'l>>,
    pub(in crate::private) cx: &'l mut Cx,
}

impl<'l, L: Loan, Cx: ?Sized> WithLoan<'l, L, Cx> {
    #[inline]
    pub fn parts(&mut self) -> (L::Refs<'l>, &mut Cx) {
        let Some(refs) = self.refs.take() else {
            crate::private::never()
        };
        (refs, self.cx)
    }
}

/// The machine `M` of a function with the parameters `L`, and the references `K` that it has kept.
///
/// `NAME` is a hash of the function's name. By it a parent knows that the arguments which it sees are those
/// of this function, and not of one that hands them on in some other order.
pub struct Lending<L, K, M, const NAME: u64> {
    pub(super) kept: K,
    pub(in crate::private) machine: M,
    loan: PhantomData<fn(L) -> L>,
}

#[inline]
pub fn lending<L, K, M, const NAME: u64>(kept: K, machine: M) -> Lending<L, K, M, NAME> {
    Lending {
        kept,
        machine,
        loan: PhantomData,
    }
}

impl<L, K, M, const NAME: u64> Lending<L, K, M, NAME> {
    #[cfg(feature = "alloc")]
    pub(in crate::private) fn map<N>(self, wrap: impl FnOnce(M) -> N) -> Lending<L, K, N, NAME> {
        lending(self.kept, wrap(self.machine))
    }
}

impl<Cx: ?Sized, L: Loan, K: Keeps<L>, M, Y, R, const NAME: u64> Instruction<Cx>
    for Lending<L, K, M, NAME>
where
    M: for<'l> Instruction<WithLoan<'l, L, Cx>, Yield = Y, Output = R>,
{
    type Yield = Y;
    type Output = R;

    forward_instruction!(@steps |this, cx| this.machine, &mut WithLoan { refs: Some(this.kept.lend(L::none())), cx });
    forward_instruction!(@others |this, cx| this.machine, &mut WithLoan { refs: None, cx }, Kind::Coroutine);
}

/// A machine that stays in its parent's state while it is stepped.
pub struct InPlace<'s, M>(pub(super) &'s mut M);

impl<Cx: ?Sized, M: Instruction<Cx>> Instruction<Cx> for InPlace<'_, M> {
    type Yield = M::Yield;
    type Output = M::Output;

    forward_instruction!(|this, cx| this.0, cx);
}

macro_rules! generated {
    ($([$($generics:tt)*] $wrapper:ty, $field:tt;)*) => {$(
        impl<$($generics)*> Generated for $wrapper {
            #[inline(always)]
            fn hides_no_error() {
                M::hides_no_error();
            }

            forward_generated!(|this| this.$field);
        }
    )*};
}

generated! {
    [L, K, M: Generated, const NAME: u64] Lending<L, K, M, NAME>, machine;
    [M: Generated] InPlace<'_, M>, 0;
}

/// Boxes the machine as `E` does, and leaves the references outside the box.
pub struct Beside<E: ?Sized>(Type<E>);

impl<L, K, M: Machine<E>, E, const NAME: u64> Machine<Beside<E>> for Lending<L, K, M, NAME> {}

#[cfg(feature = "alloc")]
impl<'a, L, K, M, E: crate::private::Erase<'a, M>, const NAME: u64>
    crate::private::Erase<'a, Lending<L, K, M, NAME>> for Beside<E>
{
    type Boxed = Lending<L, K, E::Boxed, NAME>;

    fn erase(lending: Lending<L, K, M, NAME>) -> Self::Boxed {
        lending.map(E::erase)
    }
}

impl<L, K: Clone, M: Clone, const NAME: u64> Clone for Lending<L, K, M, NAME> {
    fn clone(&self) -> Self {
        lending(self.kept.clone(), self.machine.clone())
    }
}

impl<L, K, M: Debug, const NAME: u64> Debug for Lending<L, K, M, NAME> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.machine.fmt(f)
    }
}

#[cfg(feature = "serde")]
impl<L, K, M: serde::Serialize, const NAME: u64> serde::Serialize for Lending<L, K, M, NAME> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.machine.serialize(serializer)
    }
}

#[cfg(feature = "serde")]
impl<'de, L, K: super::Empty, M: serde::Deserialize<'de>, const NAME: u64> serde::Deserialize<'de>
    for Lending<L, K, M, NAME>
{
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        M::deserialize(deserializer).map(|machine| lending(K::EMPTY, machine))
    }
}
