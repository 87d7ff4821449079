//! The traits that every machine has.
//!
//! Generated code implements only [`States`]. The public wrappers see the machine through [`Generated`], and the
//! other traits are bounds that carry facts out of its opaque type.

use core::marker::PhantomData;

use crate::inspect::Layout;
use crate::private::No;

/// Implemented by every generated enum.
pub trait States: Sized {
    const LAYOUT: &'static Layout;
    /// The position of `Done`, which only `Panicked` follows.
    const DONE: usize = Self::LAYOUT.states.len() - 2;

    /// `Done` or `Panicked`. Storing a constant would copy the whole enum, where this writes its tag.
    fn ended(is_done: bool) -> Self;
    /// The position of the current state in [`Self::LAYOUT`].
    fn index(&self) -> usize;

    /// Whether it is at a `yield_from!`. The child's tag doubles as the enum's, so this is one comparison
    /// where [`Self::index`] is several, and it is asked first.
    #[inline(always)]
    fn has_child(&self) -> bool {
        false
    }
}

/// What the public wrappers need to know of the opaque type inside them.
pub trait Generated {
    /// Fails to build if the output is a `Result` that the machine's public type does not show.
    #[inline(always)]
    fn hides_no_error()
    where
        Self: Sized,
    {
    }

    fn is_done(&self) -> bool;
    fn is_at_start(&self) -> bool;
    /// The position of the current state in the layout.
    fn position(&self) -> usize;
    fn layout(&self) -> &'static Layout;
}

/// The methods of [`Generated`], for a type that holds a machine.
macro_rules! forward_generated {
    (|$this:ident| $inner:expr) => {
        $crate::private::forward_generated!(@each |$this| $inner,
            is_done bool, is_at_start bool, position usize, layout &'static $crate::inspect::Layout);
    };
    (@each |$this:ident| $inner:expr, $($method:ident $result:ty),*) => {$(
        #[inline]
        fn $method(&self) -> $result {
            let $this = self;
            $inner.$method()
        }
    )*};
}
pub(in crate::private) use forward_generated;

impl<S: States> Generated for S {
    #[inline]
    fn is_done(&self) -> bool {
        self.index() == S::DONE
    }

    #[inline]
    fn is_at_start(&self) -> bool {
        !self.has_child() && self.index() == 0
    }

    fn position(&self) -> usize {
        self.index()
    }

    fn layout(&self) -> &'static Layout {
        S::LAYOUT
    }
}

/// A bound on the opaque type, whose only job is to tell `boxed` what to erase it to.
pub trait Machine<K = Erasure>: Generated {}

/// A bound on the opaque type, which says that it keeps the arguments that have these lifetimes.
pub trait Borrows<Lifetimes> {}

impl<M: ?Sized, Lifetimes> Borrows<Lifetimes> for M {}

/// The context of a coroutine, and whether it derives `Clone`, `Debug` and `Send`.
pub struct Erasure<Cx: ?Sized = NoContext, C = No, D = No, S = No>(PhantomData<(C, D, S, Cx)>);

/// A context type as a function of its lifetimes, which generic code cannot otherwise range over.
pub trait Context<'a, 'b, 'c, 'd> {
    type Is: ?Sized;
}

/// A [`Context`] for all lifetimes.
pub trait Contexts: for<'a, 'b, 'c, 'd> Context<'a, 'b, 'c, 'd> {}

impl<X: ?Sized + for<'a, 'b, 'c, 'd> Context<'a, 'b, 'c, 'd>> Contexts for X {}

pub struct NoContext;

impl Context<'_, '_, '_, '_> for NoContext {
    type Is = ();
}
