//! Where control can go from one place in the body, and past which tests.
//!
//! Every list here has a small limit, which is what keeps the work linear in a long body. What does
//! not fit becomes a [`Step::Gap`].

use std::rc::Rc;

use crate::ids::{BranchId, PointId, TargetId, TestId};
use crate::prelude::*;

/// A state with more successors than this gets no conditions.
pub const MAX_GOALS: usize = 32;
const MAX_ALTERNATIVES: usize = 2;
const MAX_STEPS: usize = 6;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Goal {
    /// Stands for the routes from the head of a loop, until those are known.
    Head(TargetId),
    /// The same for what follows a loop or a labelled block.
    After(TargetId),
    /// In a chart, stands for the routes from a test.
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
pub type Route = Vec<Step>;

/// The routes to each goal, sorted by goal. `None` if there are too many goals.
#[derive(Clone, PartialEq)]
pub struct Routes(Option<Rc<Table>>);

#[derive(Clone, Default, PartialEq)]
struct Table(Vec<(Goal, Vec<Route>)>);

impl Table {
    fn find(&self, goal: Goal) -> Result<usize, usize> {
        self.0.binary_search_by_key(&goal, |(goal, _)| *goal)
    }

    fn get(&self, goal: Goal) -> &[Route] {
        self.find(goal).map_or(&[], |at| &self.0[at].1)
    }

    /// Adds `first` followed by each of `rests`.
    fn add(&mut self, goal: Goal, first: &[Step], rests: &[Route]) {
        let at = self.find(goal).unwrap_or_else(|at| {
            self.0.insert(at, (goal, Vec::new()));
            at
        });
        let routes = &mut self.0[at].1;
        for rest in rests {
            let route = joined(first, rest);
            if !routes.contains(&route) {
                routes.push(route);
            }
        }
        let has_gap = |route: &Route| route.contains(&Step::Gap);
        if routes.len() > MAX_ALTERNATIVES || (routes.len() > 1 && routes.iter().any(has_gap)) {
            *routes = vec![shared(routes)];
        }
    }

    fn finish(self, max_goals: usize) -> Routes {
        Routes((self.0.len() <= max_goals).then(|| Rc::new(self)))
    }
}

impl Routes {
    /// As after a panic, which is no transition.
    pub fn nowhere() -> Self {
        Table::default().finish(MAX_GOALS)
    }

    pub fn straight_to(goal: Goal) -> Self {
        Table(vec![(goal, vec![Route::new()])]).finish(MAX_GOALS)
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

    pub fn to(&self, goal: Goal) -> &[Route] {
        self.0.as_ref().map_or(&[], |table| table.get(goal))
    }

    /// The routes from a branch. `tests` gives the steps into each outcome, and is called only if the
    /// outcome makes a difference.
    pub fn fork(
        outcomes: &[Self],
        max_goals: usize,
        tests: &mut dyn FnMut() -> Vec<Route>,
    ) -> Self {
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
            .retain(|(goal, routes)| live.iter().all(|(_, table)| table.get(*goal) == routes));
        let (tests, mut all) = (tests(), unaffected.clone());
        for (index, table) in live {
            for (goal, routes) in &table.0 {
                if unaffected.find(*goal).is_err() {
                    all.add(*goal, &tests[index], routes);
                }
            }
            if all.0.len() > max_goals {
                break;
            }
        }
        all.finish(max_goals)
    }

    /// The first goal that only stands for other routes.
    pub fn placeholder(&self) -> Option<Goal> {
        let (goal, _) = self.0.as_ref()?.0.first()?;
        matches!(goal, Goal::Head(_) | Goal::After(_)).then_some(*goal)
    }

    /// Continues the routes to `goal` with those that start there.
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

    /// Keeps the routes of a loop's last turn: those that do not come round to its head.
    pub fn leaving(self, target: TargetId) -> Self {
        let Some((table, at)) = self.entry(Goal::Head(target)) else {
            return self;
        };
        let mut table = table.clone();
        table.0.remove(at);
        // A test that they all begin with only told them from the routes that are gone.
        while let Some(&step @ Step::Test(_)) = table.0.first().and_then(|(_, it)| it[0].first()) {
            let mut routes = table.0.iter().flat_map(|(_, routes)| routes);
            if !routes.all(|route| route.first() == Some(&step)) {
                break;
            }
            for route in table.0.iter_mut().flat_map(|(_, routes)| routes) {
                route.remove(0);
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
fn joined(first: &[Step], rest: &[Step]) -> Route {
    let has_two_gaps = matches!((first, rest), ([.., Step::Gap], [Step::Gap, ..]));
    let mut route = first.to_vec();
    route.extend_from_slice(&rest[usize::from(has_two_gaps)..]);
    match route.len() > MAX_STEPS {
        true => joined(&[Step::Gap], &route[route.len() + 1 - MAX_STEPS..]),
        false => route,
    }
}

/// One route that holds for all of these: the steps that they all begin and end with, round a gap.
pub fn shared(routes: &[Route]) -> Route {
    let [first, _, ..] = routes else {
        return routes.concat();
    };
    let shortest = routes.iter().map(Vec::len).min().unwrap_or(0);
    let starts = |&index: &usize| routes.iter().all(|route| route[index] == first[index]);
    let start = (0..shortest).take_while(starts).count();
    let from_end = |route: &Route, index: usize| route[route.len() - 1 - index];
    let ends =
        |&index: &usize| (routes.iter()).all(|it| from_end(it, index) == from_end(first, index));
    let end = (0..shortest - start).take_while(ends).count();
    joined(
        &joined(&first[..start], &[Step::Gap]),
        &first[first.len() - end..],
    )
}
