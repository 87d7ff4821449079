//! Boxes the machine of a recursive call without erasing its type.
//!
//! A trait object needs one lifetime that all of the machine outlives, and a function with a type
//! parameter, or with two borrowed arguments, has no name for such a lifetime. The machine's own type
//! cannot appear in its state either, but "what `F` returns for the arguments `A`" can.
//!
//! rustc's next trait solver (`-Znext-solver`) finds a cycle in that, so the compiler keeps to a trait
//! object wherever the signature shows that one will do.

use alloc::boxed::Box;
use core::fmt::{self, Debug, Formatter};
use core::marker::PhantomData;

use super::{
    Context, Contexts, Erasure, Generated, Hook, Machine, MaybeClone, MaybeDebug, forward_generated,
};
use crate::inspect::Location;
use crate::private::{Lending, Yes};
use crate::{Coroutine, Generator, Instruction, Step, TwoWayCoroutine, TwoWayGenerator};

/// The types that a coroutine function returns.
pub trait Wrapper {
    type Machine;
}

/// A function that takes the tuple `A`.
pub trait Takes<A> {
    type Result;
}

/// One that is a coroutine.
pub trait Makes<A> {
    type Machine;
}

impl<A, F: Takes<A, Result: Wrapper>> Makes<A> for F {
    type Machine = <F::Result as Wrapper>::Machine;
}

macro_rules! arities {
    ($($argument:ident)*) => {
        impl<F: FnOnce($($argument),*) -> W, W, $($argument),*> Takes<($($argument,)*)> for F {
            type Result = W;
        }

        arities!(@fewer $($argument)*);
    };
    (@fewer) => {};
    (@fewer $first:ident $($others:ident)*) => { arities!($($others)*); };
}

arities!(A1 A2 A3 A4 A5 A6 A7 A8 A9 A10 A11 A12);

/// The arguments of a function that is lent references, as a function of their lifetime.
pub trait Arguments<'l> {
    type Is;
}

/// Stands for the function `F` with the [`Arguments`] `A` at any lifetime, since its machine is the same for all.
pub struct ForAny<A: ?Sized, F>(PhantomData<fn(&A, F)>);

/// A wrapper round a [`Lending`].
pub trait Lends {
    type Machine;
}

impl<A: ?Sized + for<'l> Arguments<'l>, F, M> Makes<Lent> for ForAny<A, F>
where
    F: for<'l> Takes<<A as Arguments<'l>>::Is, Result: Lends<Machine = M>>,
{
    type Machine = M;
}

/// What [`ForAny`] takes in place of arguments.
pub struct Lent;

/// The result `W` of a call of `F`.
pub struct Called<A, F, W>(W, PhantomData<(A, F)>);

#[inline]
pub fn called<A, F: Takes<A>, W>(_: F, result: W) -> Called<A, F, W> {
    Called(result, PhantomData)
}

/// The same for a function that is lent references.
pub struct CalledLending<A: ?Sized, F, W>(W, PhantomData<ForAny<A, F>>);

#[inline]
pub fn called_lending<A: ?Sized, F, W>(_: F, result: W) -> CalledLending<A, F, W> {
    CalledLending(result, PhantomData)
}

/// Hands on a result that is no wrapper, which has a `boxed` of its own.
pub trait NotRecursive<W> {
    fn recursive(self) -> W;
}

impl<A, F, W> NotRecursive<W> for Called<A, F, W> {
    #[inline]
    fn recursive(self) -> W {
        self.0
    }
}

macro_rules! wrappers {
    ($($wrapper:ident)*) => {$(
        impl<M> Wrapper for $wrapper<M> {
            type Machine = M;
        }

        impl<A, F, M> Called<A, F, $wrapper<M>> {
            /// Method lookup prefers this to [`NotRecursive`].
            #[inline]
            pub fn recursive(self) -> Self {
                self
            }

            pub fn boxed<'x, X: ?Sized + Contexts, Y, R, C, D, S>(self) -> $wrapper<Recursive<A, F, X, Y, R, C, D>>
            where
                F: Makes<A, Machine = M>,
                M: Machine<Erasure<X, C, D, S>>,
                M: Instruction<Cx<'x, 'x, 'x, 'x, X>, Yield = Y, Output = R>,
                Table<C, D>: Methods<M, X, Y, R> + 'static,
            {
                $wrapper(Recursive::new(self.0.0, Box::new(Table::<C, D>(PhantomData))))
            }
        }

        impl<L, K, M, const NAME: u64> Lends for $wrapper<Lending<L, K, M, NAME>> {
            type Machine = M;
        }

        impl<A: ?Sized, F, L, K, M, const NAME: u64> CalledLending<A, F, $wrapper<Lending<L, K, M, NAME>>> {
            #[allow(clippy::type_complexity)] // Nothing names it.
            pub fn boxed<'x, X: ?Sized + Contexts, Y, R, C, D, S>(
                self,
            ) -> $wrapper<Lending<L, K, Recursive<Lent, ForAny<A, F>, X, Y, R, C, D>, NAME>>
            where
                ForAny<A, F>: Makes<Lent, Machine = M>,
                M: Machine<Erasure<X, C, D, S>>,
                M: Instruction<Cx<'x, 'x, 'x, 'x, X>, Yield = Y, Output = R>,
                Table<C, D>: Methods<M, X, Y, R> + 'static,
            {
                let methods = Box::new(Table::<C, D>(PhantomData));
                $wrapper(self.0.0.map(|machine| Recursive::new(machine, methods)))
            }
        }
    )*};
}

wrappers!(Generator Coroutine TwoWayGenerator TwoWayCoroutine);

/// A boxed machine with the context `X`, which is `Clone` if `C` is [`Yes`] and `Debug` if `D` is.
pub struct Recursive<A, F: Makes<A>, X: ?Sized + Contexts, Y, R, C, D> {
    machine: Box<F::Machine>,
    /// Bounds on the machine would make the proof that it is an `Instruction` depend on itself. The
    /// table has no size, so this box allocates nothing.
    methods: BoxedMethods<F::Machine, X, Y, R>,
    derives: PhantomData<fn() -> (C, D)>,
}

impl<A, F: Makes<A>, X: ?Sized + Contexts, Y, R, C, D> Recursive<A, F, X, Y, R, C, D> {
    fn new(machine: F::Machine, methods: BoxedMethods<F::Machine, X, Y, R>) -> Self {
        Self {
            machine: Box::new(machine),
            methods,
            derives: PhantomData,
        }
    }
}

/// The traits of a machine `M`, as an object that does not hold it and so need not outlive it.
pub trait Methods<M, X: ?Sized + Contexts, Y, R>: Send {
    fn step<'a, 'b, 'c, 'd>(
        &self,
        machine: &mut M,
        cx: &mut Cx<'a, 'b, 'c, 'd, X>,
        is_by_hand: bool,
    ) -> Step<Y, R>;
    fn depth(&self, machine: &M) -> i32;
    fn hook<'a, 'b, 'c, 'd>(&self, machine: &mut M, hook: Hook, cx: &mut Cx<'a, 'b, 'c, 'd, X>);
    fn inspect(&self, machine: &M, visit: &mut dyn FnMut(Location));
    fn digest(&self, machine: &M) -> usize;
    fn generated<'m>(&self, machine: &'m M) -> &'m dyn Generated;
    fn clone_both(&self, machine: &M) -> (Box<M>, BoxedMethods<M, X, Y, R>);
    fn fmt(&self, machine: &M, f: &mut Formatter<'_>) -> fmt::Result;
}

type BoxedMethods<M, X, Y, R> = Box<dyn Methods<M, X, Y, R>>;
type Cx<'a, 'b, 'c, 'd, X> = <X as Context<'a, 'b, 'c, 'd>>::Is;

pub struct Table<C, D>(PhantomData<(C, D)>);

impl<M, X: ?Sized + Contexts, Y, R, C: MaybeClone<M>, D: MaybeDebug<M>> Methods<M, X, Y, R>
    for Table<C, D>
where
    M: Generated + for<'a, 'b, 'c, 'd> Instruction<Cx<'a, 'b, 'c, 'd, X>, Yield = Y, Output = R>,
{
    fn step<'a, 'b, 'c, 'd>(
        &self,
        machine: &mut M,
        cx: &mut Cx<'a, 'b, 'c, 'd, X>,
        is_by_hand: bool,
    ) -> Step<Y, R> {
        machine.__step(cx, is_by_hand)
    }

    fn depth(&self, machine: &M) -> i32 {
        machine.__depth()
    }

    fn hook<'a, 'b, 'c, 'd>(&self, machine: &mut M, hook: Hook, cx: &mut Cx<'a, 'b, 'c, 'd, X>) {
        hook.call(machine, cx);
    }

    fn inspect(&self, machine: &M, visit: &mut dyn FnMut(Location)) {
        machine.inspect(visit);
    }

    fn digest(&self, machine: &M) -> usize {
        machine.__digest()
    }

    fn generated<'m>(&self, machine: &'m M) -> &'m dyn Generated {
        machine
    }

    fn clone_both(&self, machine: &M) -> (Box<M>, BoxedMethods<M, X, Y, R>) {
        (Box::new(C::clone(machine)), Box::new(Self(PhantomData)))
    }

    fn fmt(&self, machine: &M, f: &mut Formatter<'_>) -> fmt::Result {
        D::fmt(machine, f)
    }
}

/// A generated machine does nothing in `on_started` and `on_done`.
impl<'a, 'b, 'c, 'd, A, F: Makes<A>, X: ?Sized + Contexts, Y, R, C, D>
    Instruction<Cx<'a, 'b, 'c, 'd, X>> for Recursive<A, F, X, Y, R, C, D>
{
    type Yield = Y;
    type Output = R;

    #[inline]
    fn step(&mut self, cx: &mut Cx<'a, 'b, 'c, 'd, X>) -> Step<Y, R> {
        self.__step(cx, true)
    }

    #[inline]
    fn __step(&mut self, cx: &mut Cx<'a, 'b, 'c, 'd, X>, is_by_hand: bool) -> Step<Y, R> {
        self.methods.step(&mut self.machine, cx, is_by_hand)
    }

    fn __depth(&self) -> i32 {
        self.methods.depth(&self.machine)
    }

    fn on_paused(&mut self, cx: &mut Cx<'a, 'b, 'c, 'd, X>) {
        self.methods.hook(&mut self.machine, Hook::Paused, cx);
    }

    fn on_resumed(&mut self, cx: &mut Cx<'a, 'b, 'c, 'd, X>) {
        self.methods.hook(&mut self.machine, Hook::Resumed, cx);
    }

    fn on_terminated(&mut self, cx: &mut Cx<'a, 'b, 'c, 'd, X>) {
        self.methods.hook(&mut self.machine, Hook::Terminated, cx);
    }

    fn relay(&mut self, cx: &mut Cx<'a, 'b, 'c, 'd, X>) {
        self.methods.hook(&mut self.machine, Hook::Relay, cx);
    }

    fn inspect(&self, visit: &mut dyn FnMut(Location)) {
        self.methods.inspect(&self.machine, visit);
    }

    #[inline]
    fn __digest(&self) -> usize {
        self.methods.digest(&self.machine)
    }
}

impl<A, F: Makes<A>, X: ?Sized + Contexts, Y, R, C, D> Generated
    for Recursive<A, F, X, Y, R, C, D>
{
    forward_generated!(|this| this.methods.generated(&this.machine));
}

impl<A, F: Makes<A>, X: ?Sized + Contexts, Y, R, D> Clone for Recursive<A, F, X, Y, R, Yes, D> {
    fn clone(&self) -> Self {
        let (machine, methods) = self.methods.clone_both(&self.machine);
        Self {
            machine,
            methods,
            derives: PhantomData,
        }
    }
}

impl<A, F: Makes<A>, X: ?Sized + Contexts, Y, R, C> Debug for Recursive<A, F, X, Y, R, C, Yes> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.methods.fmt(&self.machine, f)
    }
}
