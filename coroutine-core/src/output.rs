//! Iteration that does not lose what a coroutine ends with.

use core::iter::FusedIterator;

use crate::{Instruction, InstructionExt, Step};

/// Ways to iterate a coroutine that has no context, and still see its output.
pub trait GeneratorExt: Instruction + Sized {
    /// For a coroutine that returns `Result<(), E>`: each yielded value as `Ok`, and then its error if it
    /// ends with one.
    ///
    /// ```
    /// use coroutine_core::prelude::*;
    ///
    /// #[co::coroutine(yields = u32)]
    /// fn numbers(text: &str) -> Result<(), std::num::ParseIntError> {
    ///     for word in text.split(' ') {
    ///         yield_!(word.parse()?);
    ///     }
    ///     Ok(())
    /// }
    ///
    /// assert_eq!(numbers("1 2").results().collect::<Result<Vec<_>, _>>(), Ok(vec![1, 2]));
    /// assert!(numbers("1 x").results().collect::<Result<Vec<_>, _>>().is_err());
    /// ```
    fn results<E>(self) -> Results<Self>
    where
        Self: Instruction<Output = Result<(), E>>,
    {
        Results(unless_done(self))
    }

    /// The yielded values, by an iterator that keeps the output for afterwards.
    ///
    /// ```
    /// use coroutine_core::prelude::*;
    ///
    /// #[co::coroutine(yields = char)]
    /// fn spell(word: &str) -> usize {
    ///     for letter in word.chars() {
    ///         yield_!(letter);
    ///     }
    ///     word.len()
    /// }
    ///
    /// let mut letters = spell("hi").keep_output();
    /// for letter in &mut letters {
    ///     println!("{letter}");
    /// }
    /// assert_eq!(letters.into_output(), Some(2));
    /// ```
    fn keep_output(self) -> KeepOutput<Self, Self::Output> {
        KeepOutput {
            machine: unless_done(self),
            output: None,
        }
    }
}

impl<M: Instruction> GeneratorExt for M {}

/// Like a generator, these iterators are empty for a machine that has finished.
fn unless_done<M: Instruction>(machine: M) -> Option<M> {
    let is_done = machine
        .location()
        .is_some_and(|at| at.index + 2 == at.layout.states.len());
    (!is_done).then_some(machine)
}

/// Steps a machine if there is one, and drops it at its end.
#[inline]
fn step<M: Instruction>(machine: &mut Option<M>) -> Option<Step<M::Yield, M::Output>> {
    let step = machine.as_mut()?.step(&mut ());
    if let Step::Done(_) = step {
        *machine = None;
    }
    Some(step)
}

/// The iterator of [`GeneratorExt::results`].
#[derive(Clone, Debug)]
#[must_use = "an iterator does nothing until it is consumed"]
pub struct Results<M>(Option<M>);

impl<E, M: Instruction<Output = Result<(), E>>> Iterator for Results<M> {
    type Item = Result<M::Yield, E>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        match step(&mut self.0)? {
            Step::Yielded(value) => Some(Ok(value)),
            Step::Done(output) => output.err().map(Err),
        }
    }
}

impl<E, M: Instruction<Output = Result<(), E>>> FusedIterator for Results<M> {}

/// The iterator of [`GeneratorExt::keep_output`], for a machine `M` with the output `R`.
#[derive(Clone, Debug)]
#[must_use = "an iterator does nothing until it is consumed"]
pub struct KeepOutput<M, R> {
    machine: Option<M>,
    output: Option<R>,
}

impl<M, R> KeepOutput<M, R> {
    /// What the coroutine ended with, or `None` if this iterator has not seen it end.
    pub fn output(&self) -> Option<&R> {
        self.output.as_ref()
    }

    /// The same, by value.
    pub fn into_output(self) -> Option<R> {
        self.output
    }
}

impl<M: Instruction> Iterator for KeepOutput<M, M::Output> {
    type Item = M::Yield;

    #[inline]
    fn next(&mut self) -> Option<M::Yield> {
        match step(&mut self.machine)? {
            Step::Yielded(value) => Some(value),
            Step::Done(output) => {
                self.output = Some(output);
                None
            }
        }
    }
}

impl<M: Instruction> FusedIterator for KeepOutput<M, M::Output> {}
