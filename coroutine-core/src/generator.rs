//! A coroutine function returns its machine inside one of these wrappers, which give it methods and
//! forward its traits. Those that take answers are declared in `answer`.

use core::fmt;
use core::iter::FusedIterator;

use crate::inspect::{Layout, Location};
use crate::instruction::forward_instruction;
use crate::private::{Ends, Generated, is_iterable_without_results};
#[cfg(feature = "alloc")]
use crate::private::{Erase, Machine};
use crate::{Instruction, InstructionExt, Step, TwoWayCoroutine, TwoWayGenerator};

/// A coroutine that has no context.
///
/// It is a fused [`Iterator`] over what it yields, and an [`Instruction`] under every context.
/// Iterating it drops its output, so one that returns a `Result`, and has `FAILS`, is iterated only through
/// [`GeneratorExt`](crate::GeneratorExt).
///
/// ```
/// use coroutine_core::prelude::*;
///
/// #[co::coroutine(yields = u32)]
/// fn squares(count: u32) -> &'static str {
///     for n in 1..=count {
///         yield_!(n * n);
///     }
///     "no more"
/// }
///
/// assert_eq!(squares(3).collect::<Vec<_>>(), [1, 4, 9]);
/// assert_eq!(squares(0).step(&mut ()), Step::Done("no more"));
/// ```
///
/// That holds for a `Result` under an alias too:
///
/// ```compile_fail,E0080
/// # use coroutine_core::prelude::*;
/// type Checked = Result<(), String>;
///
/// #[co::coroutine(yields = u32)]
/// fn checked() -> Checked {
///     yield_!(1);
///     Err("lost".into())
/// }
///
/// for _ in checked() {}
/// ```
#[derive(Clone)]
#[must_use = "a coroutine runs none of its body until it is stepped, iterated or started"]
#[doc(alias = "IEnumerable")]
pub struct Generator<M, const FAILS: bool = false>(pub(crate) M);

impl<M: Instruction, const FAILS: bool> Generator<M, FAILS> {
    /// The current state; see [`InstructionExt::location`].
    pub fn location(&self) -> Option<Location> {
        self.0.location()
    }

    /// The current state and those of its children; see [`InstructionExt::locations`].
    #[cfg(feature = "alloc")]
    pub fn locations(&self) -> alloc::vec::Vec<Location> {
        self.0.locations()
    }
}

impl<Cx: ?Sized, M: Instruction, const FAILS: bool> Instruction<Cx> for Generator<M, FAILS> {
    type Yield = M::Yield;
    type Output = M::Output;

    forward_instruction!(|this, _| this.0, &mut ());
}

/// The body of `next`. A function would be compiled once more for every coroutine of a debug build.
macro_rules! next {
    ($machine:expr) => {{
        if $machine.is_done() {
            crate::private::cold();
            return None;
        }
        match $machine.__step(&mut (), true) {
            Step::Yielded(value) => Some(value),
            Step::Done(_) => None,
        }
    }};
}

impl<M: Instruction + Generated, const FAILS: bool> Iterator for Generator<M, FAILS>
where
    &'static Ends<FAILS>: is_iterable_without_results,
{
    type Item = M::Yield;

    #[inline]
    fn next(&mut self) -> Option<M::Yield> {
        M::hides_no_error();
        next!(self.0)
    }
}

impl<M: Instruction + Generated, const FAILS: bool> FusedIterator for Generator<M, FAILS> where
    &'static Ends<FAILS>: is_iterable_without_results
{
}

/// `Iterator::next` for any generated machine without a context.
#[inline]
pub fn next<M: Instruction + Generated>(machine: &mut M) -> Option<M::Yield> {
    next!(machine)
}

/// A coroutine that borrows a context on every step.
///
/// ```
/// use coroutine_core::prelude::*;
///
/// #[co::coroutine(yields = ())]
/// fn greet(#[context] lines: &mut Vec<String>, name: &'static str) {
///     lines.push("hello".to_owned());
///     yield_!();
///     lines.push(name.to_owned());
/// }
///
/// let mut lines = Vec::new();
/// let mut machine = greet("world");
/// while machine.step(&mut lines) == Step::Yielded(()) {}
/// assert_eq!(lines, ["hello", "world"]);
/// ```
#[derive(Clone)]
#[must_use = "a coroutine runs none of its body until it is stepped or started"]
pub struct Coroutine<M>(pub(crate) M);

impl<Cx: ?Sized, M: Instruction<Cx>> Instruction<Cx> for Coroutine<M> {
    type Yield = M::Yield;
    type Output = M::Output;

    forward_instruction!(|this, cx| this.0, cx);
}

macro_rules! shared {
    ($($wrapper:ident $(<$fails:ident>)?),*) => {$(
        impl<M: Generated $(, const $fails: bool)?> $wrapper<M $(, $fails)?> {
            /// The states of this coroutine and the transitions between them.
            pub fn layout(&self) -> &'static Layout {
                self.0.layout()
            }

            /// Moves the machine to the heap and erases its type, so that a coroutine can run
            /// itself with `yield_from!`.
            ///
            /// The result is `Clone`, `Debug` and `Send` as far as the coroutine derives them.
            #[cfg(feature = "alloc")]
            pub fn boxed<'a, K: Erase<'a, M>>(self) -> $wrapper<K::Boxed $(, $fails)?>
            where
                M: Machine<K>,
            {
                M::hides_no_error();
                $wrapper(K::erase(self.0))
            }
        }

        #[cfg(feature = "serde")]
        impl<M: serde::de::DeserializeOwned $(, const $fails: bool)?> $wrapper<M $(, $fails)?> {
            /// Replaces this machine by a saved one of the same coroutine, whose type has no name.
            ///
            /// # Errors
            ///
            /// If the save is damaged, or is of another coroutine or of a state that no longer
            /// exists. This machine is then left as it was.
            pub fn load<'de, D: serde::Deserializer<'de>>(&mut self, save: D) -> Result<(), D::Error> {
                self.0 = M::deserialize(save)?;
                Ok(())
            }
        }

        #[cfg(feature = "serde")]
        impl<M: serde::Serialize $(, const $fails: bool)?> serde::Serialize for $wrapper<M $(, $fails)?> {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                self.0.serialize(serializer)
            }
        }

        #[cfg(feature = "serde")]
        impl<'de, M: serde::Deserialize<'de> $(, const $fails: bool)?> serde::Deserialize<'de> for $wrapper<M $(, $fails)?> {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                M::deserialize(deserializer).map(Self)
            }
        }

        impl<M: fmt::Debug $(, const $fails: bool)?> fmt::Debug for $wrapper<M $(, $fails)?> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.0.fmt(f)
            }
        }
    )*};
}

shared!(
    Generator<FAILS>,
    Coroutine,
    TwoWayGenerator,
    TwoWayCoroutine
);
