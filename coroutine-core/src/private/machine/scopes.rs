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
//! The state holds nothing for this: the context knows a scope by how deep it lies.

use core::marker::PhantomData;
use core::ops::Deref;

use super::{Hook, Parent, Viewer, start_child};
use crate::{Instruction, Step};

/// What a context does around the children of a coroutine.
///
/// None of these steps the child, so that recursion takes no more stack for them in a debug build.
pub trait Scopes<Cx: ?Sized>: Copy {
    /// What is needed to leave a child.
    type Outer: Copy;

    /// A child is about to start.
    #[inline]
    fn begin(_: &mut Cx) {}

    fn enter(cx: &mut Cx) -> Self::Outer;

    /// A hook of the child has returned.
    #[inline]
    fn leave(_: Self::Outer, _: &mut Cx) {}

    /// The child has yielded.
    #[inline]
    fn suspend(_: Self::Outer, _: &mut Cx) {}

    /// The child has returned. Calls its `on_done`, and gives its name if it needs an [`end`](Self::end).
    #[inline]
    fn finish(
        _: Self::Outer,
        child: &mut impl Instruction<Cx>,
        cx: &mut Cx,
    ) -> Option<&'static str> {
        child.on_done(cx);
        None
    }

    /// The child of this name has ended with this output, and has been dropped.
    #[inline]
    fn end<R>(_: &R, _: &'static str, _: &mut Cx) {}
}

/// The [`Scopes`] of a context that has none.
#[derive(Clone, Copy)]
pub struct NoScopes;

impl<Cx: ?Sized> Scopes<Cx> for NoScopes {
    type Outer = ();

    #[inline]
    fn enter(_: &mut Cx) {}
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

/// The output of a child, and its name if its scope has something to end.
pub type Returned<R> = (R, Option<&'static str>);

#[inline]
pub fn start_scope<Cx: ?Sized, I: Instruction<Cx>, N: Scopes<Cx>>(
    child: I,
    cx: &mut Cx,
    _: N,
) -> I {
    if !child.__kind().is_scope() {
        return start_child(child, cx);
    }
    N::begin(cx);
    let outer = N::enter(cx);
    let child = start_child(child, cx);
    N::leave(outer, cx);
    child
}

#[inline]
pub fn step_scope<Cx: ?Sized, I: Instruction<Cx>, N: Scopes<Cx>>(
    child: &mut I,
    cx: &mut Cx,
    _: N,
) -> Step<I::Yield, Returned<I::Output>> {
    let outer = child.__kind().is_scope().then(|| N::enter(cx));
    let step = child.step(cx);
    after_step::<_, _, N>(step, outer, child, cx)
}

#[inline]
fn after_step<Cx: ?Sized, I: Instruction<Cx>, N: Scopes<Cx>>(
    step: Step<I::Yield, I::Output>,
    outer: Option<N::Outer>,
    child: &mut I,
    cx: &mut Cx,
) -> Step<I::Yield, Returned<I::Output>> {
    match (step, outer) {
        (Step::Yielded(value), _) => {
            if let Some(outer) = outer {
                N::suspend(outer, cx);
            }
            Step::Yielded(value)
        }
        (Step::Done(output), Some(outer)) => Step::Done((output, N::finish(outer, child, cx))),
        (Step::Done(output), None) => Step::Done((output, NoScopes::finish((), child, cx))),
    }
}

#[inline]
pub fn end_scope<Cx: ?Sized, R, N: Scopes<Cx>>(returned: Returned<R>, cx: &mut Cx, _: N) -> R {
    let (output, name) = returned;
    if let Some(name) = name {
        N::end(&output, name, cx);
    }
    output
}

/// Passes a hook on to the child of the current state, inside its scope.
pub fn forward<Cx: ?Sized, S: Parent<Cx>, N: Scopes<Cx>>(
    state: &mut S,
    hook: Hook,
    cx: &mut Cx,
    _: N,
) {
    let mut is_scope = false;
    state.show_child(IsScope(&mut is_scope));
    let outer = is_scope.then(|| N::enter(cx));
    state.forward(hook, cx);
    if let Some(outer) = outer {
        N::leave(outer, cx);
    }
}

struct IsScope<'a>(&'a mut bool);

impl<Cx: ?Sized> Viewer<Cx> for IsScope<'_> {
    fn view(self, child: &impl Instruction<Cx>) {
        *self.0 = child.__kind().is_scope();
    }
}
