//! The trait that every machine implements.
//!
//! Its documented methods are all that an instruction written by hand needs, also one that wraps another.
//! The hidden ones have defaults that are right for both, and that the library's own instructions refine.

#[cfg(feature = "alloc")]
use alloc::{boxed::Box, vec::Vec};

use core::any::Any;
use core::fmt;

use crate::Mark;
use crate::inspect::Location;

/// What one call of [`Instruction::step`] came to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Step<Y, R> {
    /// The machine ended with this output, and must not be stepped again.
    Done(R),
    /// The machine suspended and handed this value to its driver.
    Yielded(Y),
}

/// Work that advances one step at a time, borrowing a context `Cx` for each step.
///
/// The `coroutine` attribute implements this for a function; it can be written by hand as well.
///
/// ```
/// use coroutine_core::{Instruction, Step};
///
/// struct Countdown(u32);
///
/// impl Instruction for Countdown {
///     type Yield = u32;
///     type Output = &'static str;
///
///     fn step(&mut self, _: &mut ()) -> Step<u32, &'static str> {
///         if self.0 == 0 {
///             return Step::Done("lift-off");
///         }
///         self.0 -= 1;
///         Step::Yielded(self.0 + 1)
///     }
/// }
///
/// let mut countdown = Countdown(1);
/// assert_eq!(countdown.step(&mut ()), Step::Yielded(1));
/// assert_eq!(countdown.step(&mut ()), Step::Done("lift-off"));
/// ```
///
/// The five hooks are called by whatever drives the instruction: a scheduler, or the coroutine
/// that runs it with `yield_from!`. `step` itself calls none of its own.
///
/// # Wrapping another instruction
///
/// Pass these methods on to the instruction that is running inside. Then its hooks are called, its tweens
/// can be controlled and drawn, and its states and errors are reported.
///
/// ```
/// use std::fmt;
/// use coroutine_core::{Instruction, Step, inspect::Location};
///
/// /// Counts the steps of another instruction.
/// struct Counted<I> { inner: I, steps: u32 }
///
/// impl<Cx, I: Instruction<Cx>> Instruction<Cx> for Counted<I> {
///     type Yield = I::Yield;
///     type Output = I::Output;
///
///     fn step(&mut self, cx: &mut Cx) -> Step<I::Yield, I::Output> {
///         self.steps += 1;
///         self.inner.step(cx)
///     }
///
///     fn on_started(&mut self, cx: &mut Cx) { self.inner.on_started(cx) }
///     fn on_paused(&mut self, cx: &mut Cx) { self.inner.on_paused(cx) }
///     fn on_resumed(&mut self, cx: &mut Cx) { self.inner.on_resumed(cx) }
///     fn on_terminated(&mut self, cx: &mut Cx) { self.inner.on_terminated(cx) }
///     fn on_done(&mut self, cx: &mut Cx) { self.inner.on_done(cx) }
///     fn relay(&mut self, cx: &mut Cx) { self.inner.relay(cx) }
///     fn inspect(&self, visit: &mut dyn FnMut(Location)) { self.inner.inspect(visit) }
///
///     fn describe_error(&self, output: &I::Output, text: &mut dyn fmt::Write) -> fmt::Result {
///         self.inner.describe_error(output, text)
///     }
/// }
/// ```
#[doc(alias = "IEnumerator", alias = "YieldInstruction")]
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an instruction that runs under the context `{Cx}`",
    note = "a coroutine can run children that have the same `#[context]` as itself, or none"
)]
pub trait Instruction<Cx: ?Sized = ()> {
    /// What the instruction hands to its driver when it suspends.
    type Yield;
    /// What the instruction ends with.
    type Output;

    /// Runs up to the next suspension point, or to the end.
    ///
    /// # Panics
    ///
    /// May panic if called after it returned [`Step::Done`], or after it panicked. Generated
    /// machines always do.
    #[doc(alias = "MoveNext")]
    fn step(&mut self, cx: &mut Cx) -> Step<Self::Yield, Self::Output>;

    /// Called before the first step.
    fn on_started(&mut self, _cx: &mut Cx) {}

    /// Called when the run is paused.
    fn on_paused(&mut self, _cx: &mut Cx) {}

    /// Called when a pause ends.
    fn on_resumed(&mut self, _cx: &mut Cx) {}

    /// Called when the run is ended early, before the instruction is dropped.
    fn on_terminated(&mut self, _cx: &mut Cx) {}

    /// Called after the step that returned [`Step::Done`].
    fn on_done(&mut self, _cx: &mut Cx) {}

    /// For a wrapper: calls `relay` on each instruction that is running inside it, and does nothing else.
    ///
    /// This is how a scheduler reaches the tweens in a run, to control them and to draw their punches.
    fn relay(&mut self, _cx: &mut Cx) {}

    /// Reports where this instruction stands, then where each child that it is running stands.
    ///
    /// Only coroutines have locations, so a wrapper just passes the call on. A scheduler may call this
    /// around each step, to see whether the run has moved on, so it should do nothing else.
    fn inspect(&self, _visit: &mut dyn FnMut(Location)) {}

    /// For an instruction whose output is a `Result`: writes the text of an `Err`, for a scheduler to report.
    ///
    /// A coroutine writes its error's `Display`, or else its `Debug`. An `Err` is reported whether
    /// or not this writes anything.
    ///
    /// # Errors
    ///
    /// If `text` does not take it.
    fn describe_error(&self, _output: &Self::Output, _text: &mut dyn fmt::Write) -> fmt::Result {
        Ok(())
    }

    /// For a library: reports the marks by which a run of this instruction can be selected.
    ///
    /// A scheduler asks when the run starts, and again when it is restored or loaded, so the answer
    /// should not change. It asks only the instruction that was started: a `Box` passes the call on,
    /// but a combinator and a coroutine do not.
    fn visit_marks(&self, _visit: &mut dyn FnMut(Mark)) {}

    /// For a library: takes a message that was sent to the run. Like [`visit_marks`](Self::visit_marks), this
    /// reaches only the instruction that was started.
    ///
    /// A `Some` counts as a step, which ends the run or gives it a new wait. With `None` the run
    /// waits as before.
    fn step_for_message(
        &mut self,
        _message: &mut dyn Any,
        _cx: &mut Cx,
    ) -> Option<Step<Self::Yield, Self::Output>> {
        None
    }

    /// A number that changes when what [`inspect`](Self::inspect) reports does.
    ///
    /// A scheduler asks twice a step, and a visitor is slow once it has passed a trait object.
    #[doc(hidden)]
    #[inline(always)]
    fn __digest(&self) -> usize {
        let mut digest = 0;
        self.inspect(&mut |location| digest = mix(digest, location.index));
        digest
    }

    /// A step. Unless it is by hand, the driver has counted the scopes that are [open](Self::__depth) in it.
    #[doc(hidden)]
    #[inline]
    fn __step(&mut self, cx: &mut Cx, _is_by_hand: bool) -> Step<Self::Yield, Self::Output> {
        self.step(cx)
    }

    /// How many scopes are open in it, one inside the other, which [`__step`](Self::__step) goes through.
    #[doc(hidden)]
    #[inline(always)]
    fn __depth(&self) -> i32 {
        0
    }

    /// How its drivers have to treat it.
    #[doc(hidden)]
    #[inline(always)]
    fn __kind(&self) -> Kind {
        Kind::Custom
    }

    /// Shows `visit` the outermost machines in it that derive `Debug`.
    #[doc(hidden)]
    fn __show_locals(&self, _visit: &mut dyn FnMut(Location, &dyn fmt::Debug)) {}

    /// Fills in a request of the scheduler or a registry, if it knows that type of request.
    #[doc(hidden)]
    fn __provide(&self, _request: &mut dyn Any) {}

    /// Shows `visit` an `Option` that holds the output, if this is a generated machine.
    ///
    /// Only the machine's own impl can tell that its output borrows nothing if it does not itself.
    #[doc(hidden)]
    fn show_output(&self, _output: Self::Output, _visit: &mut dyn FnMut(&mut dyn Any))
    where
        Self: 'static,
    {
    }
}

/// The sorts of instruction that a driver tells apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A generated machine.
    Coroutine,
    /// One wait.
    Wait,
    /// It runs others side by side, and ends with their outputs.
    Combinator,
    /// Any other.
    Custom,
}

impl Kind {
    /// Waits and combinators begin nothing themselves, so they stay in the scope that wrote them.
    #[inline(always)]
    pub fn is_scope(self) -> bool {
        matches!(self, Self::Coroutine | Self::Custom)
    }
}

/// Adds the position of a state to a digest.
#[inline(always)]
pub(crate) fn mix(digest: usize, state: usize) -> usize {
    digest.wrapping_mul(0x3d4d_51cb).wrapping_add(state + 1)
}

/// Conveniences for every [`Instruction`].
pub trait InstructionExt<Cx: ?Sized>: Instruction<Cx> {
    /// The current state of the outermost generated machine, or `None` if there is none.
    fn location(&self) -> Option<Location> {
        let mut outermost = None;
        self.inspect(&mut |location| {
            outermost.get_or_insert(location);
        });
        outermost
    }

    /// The current state of this machine and of its `yield_from!` children, outermost first.
    #[cfg(feature = "alloc")]
    fn locations(&self) -> Vec<Location> {
        let mut locations = Vec::new();
        self.inspect(&mut |location| locations.push(location));
        locations
    }
}

impl<Cx: ?Sized, I: Instruction<Cx> + ?Sized> InstructionExt<Cx> for I {}

/// Writes the methods of [`Instruction`] for a wrapper, given the wrapped place and its context.
macro_rules! forward_instruction {
    (|$this:ident, $cx:tt| $inner:expr, $context:expr) => {
        $crate::instruction::forward_instruction!(|$this, $cx| $inner, $context, $inner.__kind());
    };
    (|$this:ident, $cx:tt| $inner:expr, $context:expr, $kind:expr) => {
        $crate::instruction::forward_instruction!(@steps |$this, $cx| $inner, $context);
        $crate::instruction::forward_instruction!(@others |$this, $cx| $inner, $context, $kind);
    };
    (@steps |$this:ident, $cx:tt| $inner:expr, $context:expr) => {
        #[inline]
        fn step(&mut self, cx: &mut Cx) -> $crate::Step<Self::Yield, Self::Output> {
            self.__step(cx, true)
        }

        #[inline]
        fn __step(&mut self, $cx: &mut Cx, is_by_hand: bool) -> $crate::Step<Self::Yield, Self::Output> {
            let $this = self;
            $inner.__step($context, is_by_hand)
        }
    };
    (@others |$this:ident, $cx:tt| $inner:expr, $context:expr, $kind:expr) => {
        #[inline(always)]
        fn __kind(&self) -> $crate::instruction::Kind {
            #[allow(unused_variables, reason = "some wrappers know their kind")]
            let $this = self;
            $kind
        }

        fn describe_error(
            &self,
            output: &Self::Output,
            text: &mut dyn core::fmt::Write,
        ) -> core::fmt::Result {
            let $this = self;
            $inner.describe_error(output, text)
        }

        fn __show_locals(
            &self,
            visit: &mut dyn FnMut($crate::inspect::Location, &dyn core::fmt::Debug),
        ) {
            let $this = self;
            $inner.__show_locals(visit);
        }

        #[inline]
        fn __depth(&self) -> i32 {
            let $this = self;
            $inner.__depth()
        }

        $crate::instruction::forward_instruction!(@hooks |$this, $cx| $inner, $context,
            on_started on_paused on_resumed on_terminated on_done relay);

        fn visit_marks(&self, visit: &mut dyn FnMut($crate::Mark)) {
            let $this = self;
            $inner.visit_marks(visit);
        }

        fn step_for_message(
            &mut self,
            message: &mut dyn core::any::Any,
            $cx: &mut Cx,
        ) -> Option<$crate::Step<Self::Yield, Self::Output>> {
            let $this = self;
            $inner.step_for_message(message, $context)
        }

        fn __provide(&self, request: &mut dyn core::any::Any) {
            let $this = self;
            $inner.__provide(request);
        }

        #[inline]
        fn inspect(&self, visit: &mut dyn FnMut($crate::inspect::Location)) {
            let $this = self;
            $inner.inspect(visit);
        }

        fn show_output(&self, output: Self::Output, visit: &mut dyn FnMut(&mut dyn core::any::Any))
        where
            Self: 'static,
        {
            let $this = self;
            $inner.show_output(output, visit);
        }

        #[inline]
        fn __digest(&self) -> usize {
            let $this = self;
            $inner.__digest()
        }
    };
    (@hooks |$this:ident, $cx:tt| $inner:expr, $context:expr, $($hook:ident)*) => {$(
        #[inline]
        fn $hook(&mut self, $cx: &mut Cx) {
            let $this = self;
            $inner.$hook($context);
        }
    )*};
}
pub(crate) use forward_instruction;

impl<Cx: ?Sized, I: Instruction<Cx> + ?Sized> Instruction<Cx> for &mut I {
    type Yield = I::Yield;
    type Output = I::Output;

    forward_instruction!(|this, cx| **this, cx);
}

#[cfg(feature = "alloc")]
impl<Cx: ?Sized, I: Instruction<Cx> + ?Sized> Instruction<Cx> for Box<I> {
    type Yield = I::Yield;
    type Output = I::Output;

    forward_instruction!(|this, cx| **this, cx);
}
