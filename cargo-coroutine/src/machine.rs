//! A machine as plain data. Its fields are those of `graph --format json`, so they must stay.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::ops::Range;

use coroutine_compiler::{Chart, Description, Reason};
use coroutine_core::__private::diagram::{Dot, Graph, Mermaid, Node};
use proc_macro2::{TokenStream, TokenTree};
use serde::Serialize;

use crate::Site;

/// The states of one coroutine.
#[derive(Debug, Serialize)]
pub struct Machine {
    /// The name of the function.
    pub name: String,
    /// As [`Site::path`].
    pub path: String,
    /// `Start`, each suspension point in source order, and `Done`.
    pub states: Vec<State>,
    /// The name that `name =` gives the enum.
    #[serde(skip)]
    pub enum_name: Option<String>,
    #[serde(skip)]
    pub(crate) chart: Option<Chart>,
}

/// One state of a [`Machine`].
#[derive(Debug, Serialize)]
pub struct State {
    /// The name given with `state = Name`, or else a generated one.
    pub name: String,
    /// The line of the yield, of the function's name, or of its closing brace.
    pub line: u32,
    /// The bytes of the same. A yield has its arguments.
    #[serde(skip)]
    pub range: Range<usize>,
    /// The locals that later code uses.
    pub locals: Vec<String>,
    /// The locals that are saved only if they have a destructor.
    pub held: Vec<String>,
    /// The field for the instruction that `yield_from!` runs.
    pub child: Option<String>,
    /// Where a step from here can end.
    pub next: Vec<Transition>,
}

/// A way from one [`State`] to another.
#[derive(Debug, Serialize)]
pub struct Transition {
    /// A position in [`Machine::states`].
    pub to: usize,
    /// The tests that lead there, if there are any.
    pub when: Option<String>,
}

impl Machine {
    pub(crate) fn new(site: &Site, description: &Description) -> Self {
        let mut calls = BTreeMap::new();
        find_macro_calls(site.function.clone(), &mut calls);
        let state = |state: &coroutine_compiler::State| {
            let saved = |is_wanted: fn(Reason) -> bool| {
                let wanted = state
                    .saved
                    .iter()
                    .filter(move |saved| is_wanted(saved.reason));
                wanted.map(|saved| saved.name.to_string())
            };
            let name = state.span.byte_range();
            State {
                name: state.name.clone(),
                line: u32::try_from(state.span.start().line).unwrap_or(u32::MAX),
                range: name.start..calls.get(&name.end).copied().unwrap_or(name.end),
                locals: saved(|reason| reason == Reason::Used).collect(),
                held: saved(|reason| !matches!(reason, Reason::Used | Reason::Child)).collect(),
                child: saved(|reason| reason == Reason::Child).next(),
                next: state
                    .conditions()
                    .map(|(to, when)| Transition {
                        to,
                        when: when.map(str::to_owned),
                    })
                    .collect(),
            }
        };
        Self {
            name: description.name.clone(),
            path: site.path.clone(),
            states: description.states.iter().map(state).collect(),
            enum_name: description.enum_name.clone(),
            chart: description.chart.clone(),
        }
    }

    /// Those of the blocks in a coroutine, and in those blocks, in source order.
    pub(crate) fn of_blocks(site: &Site, description: &Description) -> Vec<Self> {
        let with_inner = |block| {
            let mut machine = Self::new(site, block);
            machine.path = format!("{}, block on line {}", site.path, machine.states[0].line);
            [machine].into_iter().chain(Self::of_blocks(site, block))
        };
        description.blocks.iter().flat_map(with_inner).collect()
    }

    /// The states without `Done`, if the coroutine never ends.
    #[must_use]
    pub fn reached(&self) -> &[State] {
        &self.states[..self.drawn().count()]
    }

    /// What `Layout::mermaid` gives at run time.
    #[must_use]
    pub fn mermaid(&self) -> impl Display {
        Mermaid(self)
    }

    /// What `Layout::dot` gives at run time.
    #[must_use]
    pub fn dot(&self) -> impl Display {
        Dot(self)
    }
}

impl State {
    /// What it saves, in words.
    pub fn saves(&self) -> impl Iterator<Item = String> {
        let held = self
            .held
            .iter()
            .map(|name| format!("{name} (if it has a destructor)"));
        self.locals
            .iter()
            .cloned()
            .chain(held)
            .chain(self.child.clone())
    }
}

/// Maps the end of each macro's name to the end of its arguments.
fn find_macro_calls(tokens: TokenStream, calls: &mut BTreeMap<usize, usize>) {
    let tokens: Vec<_> = tokens.into_iter().collect();
    for (index, token) in tokens.iter().enumerate() {
        let TokenTree::Group(group) = token else {
            continue;
        };
        if let [.., TokenTree::Ident(name), TokenTree::Punct(bang)] = &tokens[..index]
            && bang.as_char() == '!'
        {
            calls.insert(name.span().byte_range().end, group.span().byte_range().end);
        }
        find_macro_calls(group.stream(), calls);
    }
}

impl Graph for Machine {
    type Name = String;

    fn name(&self) -> &str {
        &self.name
    }

    fn nodes(&self) -> impl ExactSizeIterator<Item = Node<'_, String>> {
        self.states.iter().map(|state| Node {
            name: &state.name,
            line: state.line,
            locals: &state.locals,
            held: &state.held,
        })
    }

    fn edges(&self) -> impl Iterator<Item = (usize, usize, Option<&str>)> {
        let states = self.states.iter().enumerate();
        states.flat_map(|(from, state)| {
            state
                .next
                .iter()
                .map(move |next| (from, next.to, next.when.as_deref()))
        })
    }
}
