//! Where control can go from one place in the body, and past which tests.
//!
//! Every list here has a small limit, which is what keeps the work linear in a long body. What does
//! not fit becomes a [`Step::Gap`].

use std::rc::Rc;

use super::{BranchId, TestId};
use crate::ids::{PointId, TargetId};
use crate::prelude::*;

/// A state with more successors than this gets no conditions.
pub const MAX_GOALS: usize = 32;
const MAX_ALTERNATIVES: usize = 2;
const MAX_STEPS: usize = 6;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Goal {
    /// Stands for the paths from the head of a loop, until those are known.
    Head(TargetId),
    /// The same for what follows a loop or a labelled block.
    After(TargetId),
    /// In a chart, stands for the paths from a test.
    Branch(BranchId),
    State(PointId),
    Done,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Step {
    Test(TestId),
    /// Any number of tests that are left out.
    Gap,
}

/// In the order of evaluation.
pub type Path = Vec<Step>;

/// The paths to each goal, sorted by goal. `None` if there are too many goals.
#[derive(Clone, PartialEq)]
pub struct Paths(Option<Rc<Table>>);

#[derive(Clone, Default, PartialEq)]
struct Table(Vec<(Goal, Vec<Path>)>);

impl Table {
    fn find(&self, goal: Goal) -> Result<usize, usize> {
        self.0.binary_search_by_key(&goal, |(goal, _)| *goal)
    }

    fn get(&self, goal: Goal) -> &[Path] {
        self.find(goal).map_or(&[], |at| &self.0[at].1)
    }

    /// Adds `first` followed by each of `rests`.
    fn add(&mut self, goal: Goal, first: &[Step], rests: &[Path]) {
        let at = self.find(goal).unwrap_or_else(|at| {
            self.0.insert(at, (goal, Vec::new()));
            at
        });
        let paths = &mut self.0[at].1;
        for rest in rests {
            let path = joined(first, rest);
            if !paths.contains(&path) {
                paths.push(path);
            }
        }
        let has_gap = |path: &Path| path.contains(&Step::Gap);
        if paths.len() > MAX_ALTERNATIVES || (paths.len() > 1 && paths.iter().any(has_gap)) {
            *paths = vec![shared(paths)];
        }
    }

    fn finish(self, max_goals: usize) -> Paths {
        Paths((self.0.len() <= max_goals).then(|| Rc::new(self)))
    }
}

impl Paths {
    /// As after a panic, which is no transition.
    pub fn nowhere() -> Self {
        Table::default().finish(MAX_GOALS)
    }

    pub fn straight_to(goal: Goal) -> Self {
        Table(vec![(goal, vec![Path::new()])]).finish(MAX_GOALS)
    }

    pub fn is_nowhere(&self) -> bool {
        self.0.as_ref().is_some_and(|table| table.0.is_empty())
    }

    pub fn is_known(&self) -> bool {
        self.0.is_some()
    }

    pub fn goals(&self) -> impl Iterator<Item = Goal> {
        (self.0.iter()).flat_map(|table| table.0.iter().map(|(goal, _)| *goal))
    }

    pub fn to(&self, goal: Goal) -> &[Path] {
        self.0.as_ref().map_or(&[], |table| table.get(goal))
    }

    /// The paths from a branch. `tests` gives the steps into each outcome, and is called only if the
    /// outcome makes a difference.
    pub fn fork(outcomes: &[Self], max_goals: usize, tests: &mut dyn FnMut() -> Vec<Path>) -> Self {
        let mut live = Vec::new();
        for (index, outcome) in outcomes.iter().enumerate() {
            match &outcome.0 {
                None => return Self(None),
                Some(table) if table.0.is_empty() => {}
                Some(table) => live.push((index, table)),
            }
        }
        let Some(&(_, first)) = live.first() else {
            return Self::nowhere();
        };
        if (live.iter()).all(|(_, table)| Rc::ptr_eq(table, first) || *table == first) {
            return Self(Some(first.clone()));
        }
        let mut unaffected = Table::clone(first);
        unaffected
            .0
            .retain(|(goal, paths)| live.iter().all(|(_, table)| table.get(*goal) == paths));
        let (tests, mut all) = (tests(), unaffected.clone());
        for (index, table) in live {
            for (goal, paths) in &table.0 {
                if unaffected.find(*goal).is_err() {
                    all.add(*goal, &tests[index], paths);
                }
            }
            if all.0.len() > max_goals {
                break;
            }
        }
        all.finish(max_goals)
    }

    /// The first goal that only stands for other paths.
    pub fn placeholder(&self) -> Option<Goal> {
        let (goal, _) = self.0.as_ref()?.0.first()?;
        matches!(goal, Goal::Head(_) | Goal::After(_)).then_some(*goal)
    }

    /// Continues the paths to `goal` with those that start there.
    pub fn through(self, goal: Goal, onward: &Self) -> Self {
        let Some((table, at)) = self.entry(goal) else {
            return self;
        };
        let Some(onward) = &onward.0 else {
            return Self(None);
        };
        // Tests that can only lead to one place decide nothing.
        if table.0.len() == 1 {
            return Self(Some(onward.clone()));
        }
        let mut table = table.clone();
        for first in table.0.remove(at).1 {
            for (goal, rests) in &onward.0 {
                table.add(*goal, &first, rests);
            }
        }
        table.finish(MAX_GOALS)
    }

    /// Keeps the paths of a loop's last iteration: those that do not come round to its head.
    pub fn leaving(self, target: TargetId) -> Self {
        let Some((table, at)) = self.entry(Goal::Head(target)) else {
            return self;
        };
        let mut table = table.clone();
        table.0.remove(at);
        // A test that they all begin with only told them from the paths that are gone.
        while let Some(&step @ Step::Test(_)) = table.0.first().and_then(|(_, it)| it[0].first()) {
            let mut paths = table.0.iter().flat_map(|(_, paths)| paths);
            if !paths.all(|path| path.first() == Some(&step)) {
                break;
            }
            for path in table.0.iter_mut().flat_map(|(_, paths)| paths) {
                path.remove(0);
            }
        }
        match table.0[..] {
            [(only, _)] => Self::straight_to(only),
            _ => table.finish(MAX_GOALS),
        }
    }

    fn entry(&self, goal: Goal) -> Option<(&Table, usize)> {
        let table = self.0.as_deref()?;
        Some((table, table.find(goal).ok()?))
    }
}

/// If it gets too long the end is kept, which says most about the goal.
fn joined(first: &[Step], rest: &[Step]) -> Path {
    let has_two_gaps = matches!((first, rest), ([.., Step::Gap], [Step::Gap, ..]));
    let mut path = first.to_vec();
    path.extend_from_slice(&rest[usize::from(has_two_gaps)..]);
    match path.len() > MAX_STEPS {
        true => joined(&[Step::Gap], &path[path.len() + 1 - MAX_STEPS..]),
        false => path,
    }
}

/// One path that holds for all of these: the steps that they all begin and end with, round a gap.
pub fn shared(paths: &[Path]) -> Path {
    let [first, _, ..] = paths else {
        return paths.concat();
    };
    let shortest = paths.iter().map(Vec::len).min().unwrap_or(0);
    let starts = |&index: &usize| paths.iter().all(|path| path[index] == first[index]);
    let start = (0..shortest).take_while(starts).count();
    let from_end = |path: &Path, index: usize| path[path.len() - 1 - index];
    let ends =
        |&index: &usize| (paths.iter()).all(|it| from_end(it, index) == from_end(first, index));
    let end = (0..shortest - start).take_while(ends).count();
    joined(
        &joined(&first[..start], &[Step::Gap]),
        &first[first.len() - end..],
    )
}
