//! Runs the child of a `yield_from!`, with the hooks that a driver owes it.

use super::States;
use crate::inspect::Location;
use crate::{Instruction, Step};

/// Reaches the `yield_from!` child of the current state.
pub trait Parent<Cx: ?Sized> {
    fn forward(&mut self, _hook: Hook, _cx: &mut Cx) {}
    fn show_child(&self, _viewer: impl Viewer<Cx>) {}

    #[inline]
    fn inspect_child(&self, visit: &mut dyn FnMut(Location)) {
        self.show_child(visit);
    }
}

/// Reads a child, whatever its type.
pub trait Viewer<Cx: ?Sized> {
    fn view(self, child: &impl Instruction<Cx>);
}

impl<Cx: ?Sized> Viewer<Cx> for &mut (dyn FnMut(Location) + '_) {
    #[inline]
    fn view(self, child: &impl Instruction<Cx>) {
        child.inspect(self);
    }
}

struct Digest<'a>(&'a mut usize);

impl<Cx: ?Sized> Viewer<Cx> for Digest<'_> {
    #[inline(always)]
    fn view(self, child: &impl Instruction<Cx>) {
        *self.0 = child.__digest();
    }
}

/// The hooks that reach a child in the middle of its run.
#[derive(Clone, Copy)]
pub enum Hook {
    Paused,
    Resumed,
    Terminated,
    Relay,
}

impl Hook {
    #[inline]
    pub fn call<Cx: ?Sized>(self, child: &mut impl Instruction<Cx>, cx: &mut Cx) {
        match self {
            Self::Paused => child.on_paused(cx),
            Self::Resumed => child.on_resumed(cx),
            Self::Terminated => child.on_terminated(cx),
            Self::Relay => child.relay(cx),
        }
    }
}

#[inline]
pub fn start_child<Cx: ?Sized, I: Instruction<Cx>>(mut child: I, cx: &mut Cx) -> I {
    child.on_started(cx);
    child
}

#[inline]
pub fn step_child<Cx: ?Sized, I: Instruction<Cx>>(
    child: &mut I,
    cx: &mut Cx,
) -> Step<I::Yield, I::Output> {
    match child.step(cx) {
        Step::Yielded(value) => Step::Yielded(value),
        Step::Done(output) => {
            child.on_done(cx);
            Step::Done(output)
        }
    }
}

/// Stands for a `yield_from!` in a preview.
pub fn output_of<Cx: ?Sized, Y, I: Instruction<Cx, Yield = Y>>(_: I) -> I::Output {
    crate::private::never()
}

#[inline]
pub fn inspect<Cx: ?Sized, S: States + Parent<Cx>>(state: &S, visit: &mut dyn FnMut(Location)) {
    visit(super::location(state));
    state.inspect_child(visit);
}

#[inline(always)]
pub fn digest<Cx: ?Sized, S: States + Parent<Cx>>(state: &S) -> usize {
    let mut of_child = 0;
    state.show_child(Digest(&mut of_child));
    crate::instruction::mix(of_child, state.index())
}

/// The methods of `Instruction` that are the same for every generated enum.
#[doc(hidden)]
#[macro_export]
macro_rules! __hooks {
    ($(#[$inline:meta])* @all $context:ty as $inner:ty, |$this:ident, $cx:tt| $state:expr, $argument:expr, $step:expr, $has_scopes:expr, $scopes:expr, $locals:expr) => {
        $crate::__hooks!(@each $context, |$this, $cx| $state, $argument,
            on_paused Paused, on_resumed Resumed, on_terminated Terminated, relay Relay);

        #[cfg_attr(not(debug_assertions), inline(always))]
        fn step(&mut self, cx: &mut $context) -> $crate::Step<Self::Yield, Self::Output> {
            self.__step(cx, true)
        }

        $(#[$inline])*
        fn __step(
            &mut self,
            $cx: &mut $context,
            is_by_hand: $crate::__private::bool,
        ) -> $crate::Step<Self::Yield, Self::Output> {
            let $this = self;
            // A constant spares a debug build the two functions.
            if $has_scopes && is_by_hand {
                $crate::__private::count_in(&$state, $argument, $scopes);
            }
            let step = $step;
            if $has_scopes && is_by_hand {
                $crate::__private::count_out(&$state, $argument, $scopes);
            }
            step
        }

        #[inline]
        fn __depth(&self) -> ::core::primitive::i32 {
            let $this = self;
            $crate::__private::depth::<$inner, _, _>(&$state, $scopes)
        }

        #[inline]
        fn inspect(&self, visit: &mut dyn $crate::__private::FnMut($crate::inspect::Location)) {
            let $this = self;
            $crate::__private::inspect::<$inner, _>(&$state, visit);
        }

        fn show_output(
            &self,
            output: Self::Output,
            visit: &mut dyn $crate::__private::FnMut(&mut dyn $crate::__private::Any),
        ) where
            Self: 'static,
        {
            visit(&mut $crate::__private::Some(output));
        }

        fn __show_locals(
            &self,
            visit: &mut dyn $crate::__private::FnMut($crate::inspect::Location, &dyn $crate::__private::Debug),
        ) {
            let $this = self;
            $crate::__private::show_locals::<$inner, _>(&$state, $locals, visit);
        }

        #[inline]
        fn __kind(&self) -> $crate::__private::Kind {
            $crate::__private::Kind::Coroutine
        }

        #[inline]
        fn __digest(&self) -> $crate::__private::usize {
            let $this = self;
            $crate::__private::digest::<$inner, _>(&$state)
        }
    };
    (@each $context:ty, |$this:ident, $cx:tt| $state:expr, $argument:expr, $($method:ident $hook:ident),*) => {$(
        fn $method(&mut self, $cx: &mut $context) {
            let $this = self;
            $crate::__private::Parent::forward(&mut $state, $crate::__private::Hook::$hook, $argument);
        }
    )*};
    // For a named enum, whose types are all known here.
    ($context:ty as $inner:ty, |$this:ident, $cx:tt| $state:expr, $argument:expr, $step:expr) => {
        $crate::__hooks!(#[inline] @all $context as $inner, |$this, $cx| $state, $argument, $step, true,
            $crate::__private::ScopesOf::<$inner>::NEW.find(),
            $crate::__private::report_on($this).locals());

        fn describe_error(
            &self,
            output: &Self::Output,
            text: &mut dyn $crate::__private::Write,
        ) -> $crate::__private::FmtResult {
            $crate::__private::report_on(output).describe_error(text)
        }
    };
}
pub use __hooks as hooks;
