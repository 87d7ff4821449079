//! Looking inside a machine: where it stands now, and what states it has.
//!
//! All of this is constant data, so it costs a step nothing.

pub(crate) mod diagram;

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

    /// Each pair of states `(from, to)` that control can pass between without another in between.
    ///
    /// Panics are left out, since any step can end in one.
    pub fn transitions(&self) -> impl Iterator<Item = (&'static State, &'static State)> + use<> {
        let states = self.states;
        states
            .iter()
            .flat_map(move |from| from.successors().map(move |to| (from, &states[to])))
    }

    /// Each of the [`transitions`](Self::transitions) with the label that the diagrams give it, or
    /// with `None` if it is unconditional.
    ///
    /// A label lists the tests that lead from one state to the other, in the order in which they
    /// run. Of a loop that turns without suspending it shows the last turn, and `…` marks what is
    /// left out. It is text for people, whose wording may change between releases.
    ///
    /// ```
    /// use coroutine_core::prelude::*;
    ///
    /// #[co::coroutine(yields = u32)]
    /// fn countdown(mut n: u32) {
    ///     while n > 0 {
    ///         yield_!(n, state = Counting);
    ///         n -= 1;
    ///     }
    /// }
    ///
    /// let (from, to, label) = countdown(3).layout().conditions().next().unwrap();
    /// assert_eq!((from.name(), to.name(), label), ("Start", "Counting", Some("n > 0")));
    /// ```
    pub fn conditions(
        &self,
    ) -> impl Iterator<Item = (&'static State, &'static State, Option<&'static str>)> + use<> {
        let states = self.states;
        states.iter().flat_map(move |from| {
            from.labelled()
                .map(move |(to, label)| (from, &states[to], label))
        })
    }

    /// The layout as the text of a Mermaid state diagram.
    #[must_use]
    pub fn mermaid(&self) -> impl fmt::Display + '_ {
        diagram::Mermaid(self)
    }

    /// The layout as the text of a Graphviz DOT graph.
    #[must_use]
    pub fn dot(&self) -> impl fmt::Display + '_ {
        diagram::Dot(self)
    }
}

#[doc(hidden)]
impl diagram::Graph for Layout {
    type Name = &'static str;

    fn name(&self) -> &str {
        self.name
    }

    fn nodes(&self) -> impl ExactSizeIterator<Item = diagram::Node<'_, &'static str>> {
        let before_panicked = &self.states[..self.states.len() - 1];
        before_panicked.iter().map(|state| diagram::Node {
            name: state.name,
            line: state.line,
            locals: state.locals,
            held: state.held,
        })
    }

    fn edges(&self) -> impl Iterator<Item = (usize, usize, Option<&str>)> {
        let states = self.states.iter().enumerate();
        states.flat_map(|(from, state)| state.labelled().map(move |(to, label)| (from, to, label)))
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

    fn successors(&self) -> impl Iterator<Item = usize> + use<> {
        self.next.iter().cloned().flatten()
    }

    fn labelled(&self) -> impl Iterator<Item = (usize, Option<&'static str>)> + use<> {
        let unknown = self.successors().nth(1).map(|_| "…");
        let has_labels = !self.conditions.is_empty();
        let mut labels = self.conditions.split('\n').filter(move |_| has_labels);
        self.successors().map(move |to| {
            let label = labels.next().or(unknown);
            (to, label.filter(|label| !label.is_empty()))
        })
    }
}
