//! Builds a [`Layout`] in a constant, since its fields are private.

use core::ops::Range;

use crate::inspect::{Layout, State};

pub const fn layout(name: &'static str, file: &'static str, states: &'static [State]) -> Layout {
    Layout { name, file, states }
}

pub const fn state(name: &'static str, line: u32) -> StateBuilder {
    StateBuilder(end(name, line))
}

/// `Done` or `Panicked`.
pub const fn end(name: &'static str, line: u32) -> State {
    State {
        name,
        line,
        locals: &[],
        held: &[],
        child: None,
        next: &[],
        conditions: "",
        asks_again: false,
    }
}

#[must_use]
pub struct StateBuilder(State);

impl StateBuilder {
    pub const fn uses(self, locals: &'static [&'static str]) -> Self {
        Self(State { locals, ..self.0 })
    }

    pub const fn holds(self, held: &'static [&'static str]) -> Self {
        Self(State { held, ..self.0 })
    }

    pub const fn runs(self, child: &'static str) -> Self {
        Self(State {
            child: Some(child),
            ..self.0
        })
    }

    pub const fn asks_again(self) -> Self {
        Self(State {
            asks_again: true,
            ..self.0
        })
    }

    /// One line for each of the states in [`Self::then`].
    pub const fn when(self, conditions: &'static str) -> Self {
        Self(State {
            conditions,
            ..self.0
        })
    }

    /// Ends with the positions of the states that a step can end in.
    pub const fn then(self, next: &'static [Range<usize>]) -> State {
        State { next, ..self.0 }
    }
}

/// A part of a list of names that several states share.
pub const fn part(names: &'static [&'static str], range: Range<usize>) -> &'static [&'static str] {
    names.split_at(range.end).0.split_at(range.start).1
}
