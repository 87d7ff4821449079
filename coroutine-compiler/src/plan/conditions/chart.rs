//! The body as a flow chart, which has each test once.
//!
//! A transition passes any number of tests, so `n` waits in a row have `n² / 2` transitions. A way of a
//! chart ends at the next test, so they have `3n` ways.

use super::paths::Goal;
use super::{Conditions, walk};
use crate::collections::Map;
use crate::plan::Variant;
use crate::prelude::*;
use crate::resolve::Resolved;
use crate::split::Entry;

/// The ways from each node. The states come first, from `Start` to `Done`. The other nodes are places that
/// a step passes.
#[derive(Clone, Debug)]
pub struct Chart(pub Vec<Vec<Way>>);

/// An arrow of a [`Chart`].
#[derive(Clone, Debug)]
pub struct Way {
    /// The position of a node.
    pub to: usize,
    /// The outcome of a test that leads there.
    pub when: Option<String>,
}

impl Conditions {
    pub fn for_chart(resolved: &Resolved) -> Self {
        walk::body(&resolved.body, &resolved.tables, true)
    }

    pub fn chart(&self, variants: &[Variant]) -> Option<Chart> {
        let states = variants.iter().filter(|variant| variant.entry.is_state());
        let point = |variant: &Variant| match variant.entry {
            Entry::Resume(point) => Some(Goal::State(point)),
            _ => None,
        };
        // Nothing leads to `Start`, so it is no goal.
        let mut nodes: Vec<_> = states.map(|it| (point(it), it.child().is_some())).collect();
        nodes.push((Some(Goal::Done), false));
        let mut positions = Map::default();
        for (position, (goal, _)) in nodes.iter().enumerate() {
            positions.insert(*goal, position);
        }
        let mut chart = Vec::new();
        while let Some(&(goal, has_child)) = nodes.get(chart.len()) {
            let paths = match goal {
                None => &self.start,
                Some(Goal::State(point)) => &self.resumed[point],
                Some(Goal::Head(target)) => &self.heads[target],
                Some(Goal::After(target)) => &self.afters[target],
                Some(Goal::Branch(branch)) => &self.branches[branch],
                Some(Goal::Done) => {
                    chart.push(Vec::new());
                    continue;
                }
            };
            if !paths.is_known() {
                return None;
            }
            let mut ways = Vec::new();
            if has_child {
                let when = Some("child running".to_owned());
                ways.push(Way {
                    to: chart.len(),
                    when,
                });
            }
            for goal in paths.goals() {
                let to = *positions.get_or_insert(Some(goal), nodes.len());
                nodes.extend((to == nodes.len()).then_some((Some(goal), false)));
                let label = self.text(has_child.then_some("child done"), paths.to(goal));
                let when = (!label.is_empty()).then_some(label);
                ways.push(Way { to, when });
            }
            chart.push(ways);
        }
        Some(Chart(chart))
    }
}
