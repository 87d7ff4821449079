//! Runs the child of a `yield_from!` as a scope of its own, under a context that has scopes.
//!
//! ```text
//! let scopes = ScopesOf::<Cx>::NEW.find();
//! let child = start_scope(child(), cx, scopes);
//! ..
//! let output = match step_scope(child, cx, scopes) { Yielded(value) => return .., Done(output) => output };
//! take(state);
//! let output = end_scope(output, cx, scopes);
//! ```
//!
//! The state holds nothing for this, and a step through a child does nothing. Code runs only in the
//! innermost child, so the context knows whose it is by counting the children that start and end.
//!
//! A machine that is stepped by hand is the exception: its driver goes on while it has children open.
//! So `step` counts those in and out again, and a parent or a scheduler asks `__step` not to.

use core::marker::PhantomData;
use core::ops::Deref;

use super::{Parent, Viewer, start_child};
use crate::{Instruction, Step};

/// What a context does around the children of a coroutine.
pub trait Scopes<Cx: ?Sized>: Copy {
    /// Whether there are any.
    const EXIST: bool = true;

    /// A child is about to start, with this many scopes open in it already.
    #[inline]
    fn begin(_: i32, _: &mut Cx) {}

    /// The child has returned, and is owed its `on_done`.
    #[inline]
    fn finish(child: &mut impl Instruction<Cx>, cx: &mut Cx) {
        child.on_done(cx);
    }

    /// A child has ended with this output, and has been dropped.
    #[inline]
    fn end<R>(_: &R, _: &mut Cx) {}

    /// A machine with this many scopes open in it is about to be stepped by hand.
    #[inline]
    fn enter(_: i32, _: &mut Cx) {}

    /// That step has left it with this many.
    #[inline]
    fn leave(_: i32, _: &mut Cx) {}
}

/// [`Scopes`] that know their context, and so can count those in the state `S` where none is named.
#[cfg(feature = "serde")]
pub trait CountsScopes<S> {
    fn open_in(_: &S) -> i32 {
        0
    }
}

#[cfg(feature = "serde")]
impl<S> CountsScopes<S> for NoScopes {}

/// The [`Scopes`] of a context that has none.
#[derive(Clone, Copy)]
pub struct NoScopes;

impl<Cx: ?Sized> Scopes<Cx> for NoScopes {
    const EXIST: bool = false;
}

impl NoScopes {
    #[inline(always)]
    pub fn find(&self) -> Self {
        Self
    }
}

/// A context that has scopes gives this a `find` of its own. For the others, method lookup goes on
/// to that of [`NoScopes`].
pub struct ScopesOf<Cx: ?Sized>(PhantomData<fn(&Cx)>);

impl<Cx: ?Sized> ScopesOf<Cx> {
    pub const NEW: Self = Self(PhantomData);
}

impl<Cx: ?Sized> Deref for ScopesOf<Cx> {
    type Target = NoScopes;

    #[inline(always)]
    fn deref(&self) -> &NoScopes {
        &NoScopes
    }
}

#[inline]
pub fn start_scope<Cx: ?Sized, I: Instruction<Cx>, N: Scopes<Cx>>(
    child: I,
    cx: &mut Cx,
    _: N,
) -> I {
    if N::EXIST && child.__kind().is_scope() {
        N::begin(child.__depth(), cx);
    }
    start_child(child, cx)
}

#[inline]
pub fn step_scope<Cx: ?Sized, I: Instruction<Cx>, N: Scopes<Cx>>(
    child: &mut I,
    cx: &mut Cx,
    _: N,
) -> Step<I::Yield, I::Output> {
    // A parent that counts nothing steps its child as if by hand.
    match child.__step(cx, !N::EXIST) {
        Step::Yielded(value) => Step::Yielded(value),
        Step::Done(output) => {
            match child.__kind().is_scope() {
                true => N::finish(child, cx),
                false => child.on_done(cx),
            }
            Step::Done(output)
        }
    }
}

#[inline]
pub fn end_scope<Cx: ?Sized, R, N: Scopes<Cx>>(output: R, cx: &mut Cx, _: N) -> R {
    N::end(&output, cx);
    output
}

/// Comes before a step by hand, and [`count_out`] after it.
#[inline]
pub fn count_in<Cx: ?Sized, S: Parent<Cx>, N: Scopes<Cx>>(state: &S, cx: &mut Cx, scopes: N) {
    if N::EXIST {
        N::enter(depth(state, scopes), cx);
    }
}

#[inline]
pub fn count_out<Cx: ?Sized, S: Parent<Cx>, N: Scopes<Cx>>(state: &S, cx: &mut Cx, scopes: N) {
    if N::EXIST {
        N::leave(depth(state, scopes), cx);
    }
}

/// How many scopes are open in a machine.
#[inline]
pub fn depth<Cx: ?Sized, S: Parent<Cx>, N: Scopes<Cx>>(state: &S, _: N) -> i32 {
    let mut depth = 0;
    if N::EXIST {
        state.show_child(Depth(&mut depth));
    }
    depth
}

struct Depth<'a>(&'a mut i32);

impl<Cx: ?Sized> Viewer<Cx> for Depth<'_> {
    #[inline]
    fn view(self, child: &impl Instruction<Cx>) {
        *self.0 = i32::from(child.__kind().is_scope()) + child.__depth();
    }
}
