//! Erases the type of a machine, and keeps the traits that it derives.

pub use alloc::{boxed::Box, vec::Vec};
use core::fmt::{self, Debug, Formatter};
use core::marker::PhantomData;

use super::{Context, Contexts, Erasure, Generated, forward_generated};
use crate::Instruction;

use crate::instruction::{Kind, forward_instruction};
use crate::private::{No, Yes};

pub trait Erase<'a, M> {
    type Boxed;

    fn erase(machine: M) -> Self::Boxed;
}

/// A trait object `T`, which is `Clone` if `C` is [`Yes`] and `Debug` if `D` is.
///
/// It carries the function that clones it, because rustc does not match an impl for the object type
/// against that type once its context is known.
pub struct Boxed<T: ?Sized, C, D>(Box<T>, fn(&T) -> Box<T>, PhantomData<(C, D)>);

impl<T: ?Sized, D> Clone for Boxed<T, Yes, D> {
    fn clone(&self) -> Self {
        Self((self.1)(&self.0), self.1, PhantomData)
    }
}

impl<T: Debug + ?Sized, C> Debug for Boxed<T, C, Yes> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// What goes into the box: a machine, with the same two markers.
pub struct Marked<M, C, D>(M, PhantomData<(C, D)>);

impl<M, C, D: MaybeDebug<M>> Debug for Marked<M, C, D> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        D::fmt(&self.0, f)
    }
}

pub trait MaybeClone<M>: Send + 'static {
    fn clone(_: &M) -> M {
        unreachable!("`Boxed` is `Clone` only with the marker `Yes`")
    }
}

impl<M> MaybeClone<M> for No {}

impl<M: Clone> MaybeClone<M> for Yes {
    fn clone(machine: &M) -> M {
        machine.clone()
    }
}

pub trait MaybeDebug<M>: Send + 'static {
    fn fmt(_: &M, _: &mut Formatter<'_>) -> fmt::Result {
        unreachable!("`Boxed` is `Debug` only with the marker `Yes`")
    }
}

impl<M> MaybeDebug<M> for No {}

impl<M: Debug> MaybeDebug<M> for Yes {
    fn fmt(machine: &M, f: &mut Formatter<'_>) -> fmt::Result {
        machine.fmt(f)
    }
}

/// An auto trait cannot be a parameter, so there is one object trait with `Send` and one without.
macro_rules! object {
    ($object:ident, $marker:ident $(, $send:ident)?) => {
        pub trait $object<'x, X: ?Sized + Contexts, Y, R>:
            for<'a, 'b, 'c, 'd> Instruction<<X as Context<'a, 'b, 'c, 'd>>::Is, Yield = Y, Output = R>
            + Debug + Generated $(+ $send)?
        {
            fn clone_boxed(&self) -> Box<dyn $object<'x, X, Y, R> + 'x>;
        }

        impl<'x, X: ?Sized + Contexts, Y, R, M, C, D> $object<'x, X, Y, R> for Marked<M, C, D>
        where
            M: for<'a, 'b, 'c, 'd> Instruction<<X as Context<'a, 'b, 'c, 'd>>::Is, Yield = Y, Output = R>,
            M: Generated $(+ $send)? + 'x,
            C: MaybeClone<M>,
            D: MaybeDebug<M>,
        {
            fn clone_boxed(&self) -> Box<dyn $object<'x, X, Y, R> + 'x> {
                Box::new(Self(C::clone(&self.0), PhantomData))
            }
        }

        impl<'x, X: ?Sized + Contexts, Y, R, M, C, D> Erase<'x, M> for Erasure<X, C, D, $marker>
        where
            M: Instruction<<X as Context<'x, 'x, 'x, 'x>>::Is, Yield = Y, Output = R>,
            Marked<M, C, D>: $object<'x, X, Y, R> + 'x,
        {
            type Boxed = Boxed<dyn $object<'x, X, Y, R> + 'x, C, D>;

            fn erase(machine: M) -> Self::Boxed {
                Boxed(Box::new(Marked::<M, C, D>(machine, PhantomData)), |object| object.clone_boxed(), PhantomData)
            }
        }
    };
}

object!(LocalObject, No);
object!(SendObject, Yes, Send);

macro_rules! forward {
    ($($wrapper:ident<T $(: ?$sized:ident)?>),*) => {$(
        impl<Cx: ?Sized, T: Instruction<Cx> $(+ ?$sized)?, C, D> Instruction<Cx> for $wrapper<T, C, D> {
            type Yield = T::Yield;
            type Output = T::Output;

            forward_instruction!(|this, cx| this.0, cx, Kind::Coroutine);
        }

        impl<T: Generated $(+ ?$sized)?, C, D> Generated for $wrapper<T, C, D> {
            forward_generated!(|this| this.0);
        }
    )*};
}

forward!(Boxed<T: ?Sized>, Marked<T>);
