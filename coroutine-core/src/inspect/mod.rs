//! Looking inside a machine: where it stands now, and what states it has.
//!
//! All of this is constant data, so it costs a step nothing.

pub(crate) mod diagram;
mod transitions;

use core::fmt;
use core::ops::Range;

/// The state that one generated machine is in.
///
/// Displays as `guard::Looking at src/ai.rs:14`.
#[derive(Clone, Copy)]
#[cfg_attr(
    not(feature = "scheduler"),
    expect(dead_code, reason = "the tracker reads the branches")
)]
pub struct Location {
    pub(crate) layout: &'static Layout,
    pub(crate) index: usize,
    /// How many children of combinators it is inside.
    pub(crate) branches: u32,
    /// Of how many of those, from the innermost out, it is the first location.
    pub(crate) first_of: u32,
}

impl Location {
    /// The location as a combinator reports it for a child.
    #[cfg(feature = "scheduler")]
    #[inline]
    pub(crate) fn in_branch(mut self, is_first: bool) -> Self {
        self.branches += 1;
        self.first_of += u32::from(is_first);
        self
    }

    /// The name of the coroutine's function.
    #[must_use]
    pub fn coroutine(self) -> &'static str {
        self.layout.name
    }

    /// The name of the state: `Start`, `Done`, `Panicked`, or that of a suspension point.
    #[must_use]
    pub fn state(self) -> &'static str {
        self.layout.states[self.index].name
    }

    /// The source file of the coroutine.
    #[must_use]
    pub fn file(self) -> &'static str {
        self.layout.file
    }

    /// The source line of the state; see [`State::line`].
    #[must_use]
    pub fn line(self) -> u32 {
        self.layout.states[self.index].line
    }

    /// All states of the coroutine.
    #[must_use]
    pub fn layout(self) -> &'static Layout {
        self.layout
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (coroutine, state) = (self.coroutine(), self.state());
        write!(f, "{coroutine}::{state} at {}:{}", self.file(), self.line())
    }
}

impl fmt::Debug for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// The states of a coroutine and the transitions between them.
#[derive(Debug)]
pub struct Layout {
    pub(crate) name: &'static str,
    pub(crate) file: &'static str,
    pub(crate) states: &'static [State],
}

impl Layout {
    /// The name of the coroutine's function.
    #[must_use]
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// The source file of the coroutine.
    #[must_use]
    pub fn file(&self) -> &'static str {
        self.file
    }

    /// `Start`, each suspension point in source order, `Done`, and `Panicked`.
    #[must_use]
    pub fn states(&self) -> &'static [State] {
        self.states
    }
}

/// One state of a [`Layout`].
#[derive(Debug)]
pub struct State {
    pub(crate) name: &'static str,
    pub(crate) line: u32,
    pub(crate) locals: &'static [&'static str],
    pub(crate) held: &'static [&'static str],
    pub(crate) child: Option<&'static str>,
    /// Runs of successors, so that a long body whose states can all be skipped stays small.
    pub(crate) next: &'static [Range<usize>],
    /// A line for each successor. Empty if there is only one successor, or too many to label.
    pub(crate) conditions: &'static str,
    /// Whether a step without an answer evaluates its yield again.
    pub(crate) asks_again: bool,
}

impl State {
    /// The name given with `state = Name`, or else a generated one such as `Yield2`.
    #[must_use]
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// The line of the suspension point. For `Start` it is that of the function's name, and for
    /// `Done` and `Panicked` that of the closing brace.
    #[must_use]
    pub fn line(&self) -> u32 {
        self.line
    }

    /// The locals that the state saves because later code uses them, in order of declaration.
    #[must_use]
    pub fn locals(&self) -> &'static [&'static str] {
        self.locals
    }

    /// The locals that nothing uses again. Each is saved only if its type may have a destructor.
    #[must_use]
    pub fn held(&self) -> &'static [&'static str] {
        self.held
    }
}
