//! The transitions of a [`Layout`], and its diagrams.
//!
//! Following the tests of a body costs every build time, so the attribute does it only with the feature `labels`.

use core::fmt;

use super::{Layout, State, diagram};

impl Layout {
    /// Each pair of states `(from, to)` that control can pass between without another in between.
    ///
    /// Panics are left out, since any step can end in one. With the feature `labels`, so is unreachable code.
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
    #[cfg(feature = "labels")]
    pub fn conditions(
        &self,
    ) -> impl Iterator<Item = (&'static State, &'static State, Option<&'static str>)> + use<> {
        let states = self.states;
        states.iter().flat_map(move |from| {
            from.labelled()
                .map(move |(to, label)| (from, &states[to], label))
        })
    }

    /// The layout as the text of a Mermaid state diagram. Without the feature `labels`, each branch says `…`.
    #[must_use]
    pub fn mermaid(&self) -> impl fmt::Display + '_ {
        diagram::Mermaid(self)
    }

    /// The layout as the text of a Graphviz DOT graph, with the same labels.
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

impl State {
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
