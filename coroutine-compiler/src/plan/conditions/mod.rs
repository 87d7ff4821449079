//! Labels each transition with the tests that lead to it.
//!
//! ```text
//! for x in xs { if x > 3 { yield_!(); } }
//!
//! Start -> Yield1   next x in xs, x > 3
//! Start -> Done     no more x in xs
//! ```
//!
//! This reads the body before lowering, while it is still what the user wrote. So a label has no
//! generated name in it, and does not depend on where the body is cut.

#[cfg(feature = "chart")]
mod chart;
mod dead;
mod paths;
#[cfg(test)]
mod tests;
mod text;
mod tokens;
mod walk;

#[cfg(feature = "chart")]
pub use self::chart::{Chart, Way};
use self::paths::{Goal, Path, Paths, Step};
use super::{GAP, Machine, Variant};
use crate::ids::{IdVec, PointId, TargetId};
use crate::prelude::*;
use crate::resolve::Resolved;
use crate::split::Entry;

ids! {
    /// One outcome of a branch, as a label shows it.
    TestId
    /// A place where the ways of a chart part.
    BranchId
}

/// A label of more characters than this loses its first tests.
const MAX_LABEL: usize = 80;

/// The paths from each place at which a step can begin.
pub struct Conditions {
    tests: IdVec<TestId, String>,
    start: Paths,
    resumed: IdVec<PointId, Paths>,
    heads: IdVec<TargetId, Paths>,
    afters: IdVec<TargetId, Paths>,
    branches: IdVec<BranchId, Paths>,
    /// Whether a yield follows a statement that never finishes.
    is_dead: IdVec<PointId, bool>,
    /// Whether a loop has a macro that could leave it by a path that is not known.
    may_hide_breaks: bool,
}

impl Conditions {
    pub fn of(resolved: &Resolved) -> Self {
        walk::body(&resolved.body, &resolved.tables, false)
    }

    /// Removes the transitions that no step can take, and labels those of each state that has several.
    pub fn label<'a>(&self, mut machine: Machine<'a>) -> Machine<'a> {
        let variants = &mut machine.variants;
        // Nothing leads to `Start`, so its goal is never read.
        let goal = |variant: &Variant| match variant.entry {
            Entry::Resume(point) => Goal::State(point),
            _ => Goal::Done,
        };
        let states = variants.iter().filter(|variant| variant.entry.is_state());
        let goals: Vec<_> = states.map(goal).chain([Goal::Done]).collect();
        let (mut has_dead_code, has_dead_yields) = (false, self.is_dead.values().contains(&true));
        for variant in &mut *variants {
            let paths = match variant.entry {
                Entry::Start => &self.start,
                Entry::Resume(point) => &self.resumed[point],
                Entry::Join | Entry::Head(_) => continue,
            };
            if has_dead_yields {
                let is_dead =
                    |to: usize| matches!(goals[to], Goal::State(point) if self.is_dead[point]);
                has_dead_code |= dead::remove_successors(variant, &is_dead);
            }
            let count: usize = variant.successors.iter().map(ExactSizeIterator::len).sum();
            if !(2..=paths::MAX_GOALS).contains(&count) {
                continue;
            }
            let paths = self.completed(paths.clone());
            if !paths.is_known() {
                continue;
            }
            let running = variant.child().map(|_| goal(variant));
            if !self.may_hide_breaks {
                let is_dead =
                    |to: usize| paths.to(goals[to]).is_empty() && running != Some(goals[to]);
                has_dead_code |= dead::remove_successors(variant, &is_dead);
            }
            let successors = variant.successors.iter().cloned().flatten();
            let successors: Vec<_> = successors.map(|to| goals[to]).collect();
            if successors.len() > 1 {
                variant.conditions = self.labels(&paths, &successors, running);
            }
        }
        if has_dead_code {
            dead::isolate_unreached(variants);
        }
        machine
    }

    /// Follows the paths out of the loops and labelled blocks that they begin in.
    fn completed(&self, mut paths: Paths) -> Paths {
        while let Some(goal) = paths.placeholder() {
            let onward = match goal {
                Goal::Head(target) => &self.heads[target],
                Goal::After(target) => &self.afters[target],
                Goal::Branch(_) | Goal::State(_) | Goal::Done => break,
            };
            paths = paths.through(goal, onward);
        }
        paths
    }

    /// `running` is the state itself, if it runs a child.
    fn labels(&self, paths: &Paths, successors: &[Goal], running: Option<Goal>) -> Vec<String> {
        let lead = running.map(|_| "child done");
        let label = |&goal: &Goal| match (paths.to(goal), running == Some(goal)) {
            ([], true) => "child running".to_owned(),
            (paths, true) => format!("child running; or {}", self.text(lead, paths)),
            // Only a jump that a macro hides can lead there.
            ([], false) => GAP.to_owned(),
            (paths, false) => self.text(lead, paths),
        };
        let mut labels: Vec<_> = successors.iter().map(label).collect();
        // A label that says nothing can point to the others, if they leave nothing out.
        let is_vague = |&at: &usize| labels[at].is_empty() || labels[at].contains(GAP);
        if let [only] = (0..labels.len()).filter(is_vague).collect::<Vec<_>>()[..]
            && labels[only] == GAP
            && !paths.to(successors[only]).is_empty()
        {
            "otherwise".clone_into(&mut labels[only]);
        }
        labels
    }

    fn text(&self, lead: Option<&str>, paths: &[Path]) -> String {
        let written = |path: &[Step]| {
            let steps = path.iter().map(|step| match step {
                Step::Test(test) => &self.tests[*test],
                Step::Gap => GAP,
            });
            lead.into_iter().chain(steps).collect::<Vec<_>>().join(", ")
        };
        let fits = |label: &str| label.chars().count() <= MAX_LABEL;
        if let [first, second] = paths {
            let (first, second) = match second.len() < first.len() {
                true => (second, first),
                false => (first, second),
            };
            let both = format!("{}; or {}", written(first), written(second));
            if fits(&both) && !first.is_empty() {
                return both;
            }
        }
        let mut path = paths::shared(paths);
        loop {
            let label = written(&path);
            match path[..] {
                _ if fits(&label) => return label,
                [Step::Test(_), _, ..] => path[0] = Step::Gap,
                [Step::Gap, _, _, ..] => drop(path.remove(1)),
                _ => return label,
            }
            path.dedup();
        }
    }
}
