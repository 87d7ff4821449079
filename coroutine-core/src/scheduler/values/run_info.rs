//! What the tracker says about a run.

use alloc::string::String;
use alloc::vec;
use alloc::vec::Vec;
use core::fmt;
use core::time::Duration;

use super::select::Owner;
use crate::Handle;
use crate::inspect::Location;

/// One thing that a run waits for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum WaitingFor {
    /// An update.
    Update,
    /// A fixed step.
    FixedUpdate,
    /// A late update.
    LateUpdate,
    /// The end of a frame.
    EndOfFrame,
    /// This much more scaled time.
    Seconds(Duration),
    /// This much more unscaled time.
    Realtime(Duration),
    /// The end of another run.
    Run(Handle),
    /// A signal of the type with this name.
    Signal(&'static str),
    /// Nothing that will come.
    Forever,
}

impl fmt::Display for WaitingFor {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Update => write!(f, "the next update"),
            Self::FixedUpdate => write!(f, "a fixed step"),
            Self::LateUpdate => write!(f, "a late update"),
            Self::EndOfFrame => write!(f, "the end of the frame"),
            Self::Seconds(left) => write!(f, "{left:?} more"),
            Self::Realtime(left) => write!(f, "{left:?} more of real time"),
            Self::Run(run) => write!(f, "{run}"),
            Self::Signal(name) => write!(f, "a `{name}`"),
            Self::Forever => write!(f, "ever"),
        }
    }
}

/// A state that a run has come to; see [`keep_history`](crate::Scheduler::keep_history).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Visit {
    /// The frame in which it came there.
    pub frame: u64,
    /// Where it and its children stood, as in [`RunInfo::locations`].
    pub locations: Vec<Location>,
}

/// What the tracker knows about one live run.
///
/// Displays as one line. With `{:#}`, its locals and its history follow on lines of their own.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct RunInfo {
    /// The run's handle.
    pub handle: Handle,
    /// Its name, or else that of its coroutine or type. Empty if it has none and is running.
    pub name: String,
    /// Its tags.
    pub tags: Vec<String>,
    /// Its owner.
    pub owner: Option<Owner>,
    /// What the host [calls](crate::Scheduler::set_owner_names) that owner.
    pub owner_name: Option<String>,
    /// The run that it pauses and ends with.
    pub parent: Option<Handle>,
    /// Where it was started, or else where the save that holds it was loaded.
    pub started_at: &'static core::panic::Location<'static>,
    /// The state and source line of its coroutine, then those of its `yield_from!` children,
    /// depth first. The branches of a combinator follow one another.
    pub locations: Vec<Location>,
    /// For each of the locations, how many of the others it is inside. The branches of a combinator
    /// have the same depth.
    pub depths: Vec<usize>,
    /// The `Debug` text of the outermost coroutines in it that derive `Debug`, each after its location.
    /// That has the locals, and a child is one of those.
    pub locals: Vec<(Location, String)>,
    /// Its last few states, oldest first, if the scheduler [keeps them](crate::Scheduler::keep_history).
    pub history: Vec<Visit>,
    /// Whether it is paused.
    pub paused: bool,
    /// What its next step waits for, whichever comes first; nothing while it is running. A
    /// combinator lists the waits of its branches, less those that cannot be the first.
    pub waiting_for: Vec<WaitingFor>,
    /// The unscaled time since it last went to sleep or came to another state. Steps that only
    /// poll, as those of `wait_until!` do, leave it counting. It is in whole milliseconds, and wraps
    /// after 49 days.
    pub waited: Duration,
    /// Whether it waits only for runs that in turn wait only for runs, so that none can go on.
    pub deadlocked: bool,
    /// Whether it cannot go on until scaled time does, for its own waits or those of the runs that
    /// it waits for.
    pub clock_stopped: bool,
}

impl fmt::Display for RunInfo {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.fmt_line(f)?;
        if !f.alternate() {
            return Ok(());
        }
        for (location, locals) in &self.locals {
            write!(f, "\n  {}::{locals}", location.coroutine())?;
        }
        for Visit { frame, locations } in &self.history {
            write!(f, "\n  frame {frame}")?;
            fmt_tree(locations, &depths(locations), f)?;
        }
        Ok(())
    }
}

impl RunInfo {
    #[inline]
    fn fmt_line(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.handle, self.name)?;
        for tag in &self.tags {
            write!(f, " [{tag}]")?;
        }
        match (&self.owner_name, self.owner) {
            (Some(name), _) => write!(f, ", owner {name}")?,
            (None, Some(Owner(id))) => write!(f, ", owner {id}")?,
            (None, None) => {}
        }
        if let Some(parent) = self.parent {
            write!(f, ", child of {parent}")?;
        }
        write!(f, ", started at {}", self.started_at)?;
        fmt_tree(&self.locations, &self.depths, f)?;
        if self.waiting_for.is_empty() {
            return write!(f, ", running");
        }
        write!(f, ", has waited {:?} and waits", self.waited)?;
        for (nth, wait) in self.waiting_for.iter().enumerate() {
            write!(f, "{} for {wait}", if nth == 0 { "" } else { " or" })?;
        }
        if self.paused {
            write!(f, ", paused")?;
        }
        if self.clock_stopped {
            write!(f, ", but the clock is stopped")?;
        }
        if self.deadlocked {
            write!(f, ", DEADLOCKED")?;
        }
        Ok(())
    }
}

/// Writes locations as a tree: `parent > (first > grandchild | second)`.
#[inline]
fn fmt_tree(locations: &[Location], depths: &[usize], f: &mut fmt::Formatter<'_>) -> fmt::Result {
    // For each location, whether a later one has the same parent.
    let (mut has_sibling, mut later) = (vec![false; depths.len()], Vec::new());
    for (has_sibling, depth) in has_sibling.iter_mut().zip(depths).rev() {
        while later.pop_if(|later| *later > depth).is_some() {}
        *has_sibling = later.last() == Some(&depth);
        later.push(depth);
    }
    // The depths at which a bracket is open.
    let mut open = Vec::new();
    let nodes = locations.iter().zip(depths).zip(has_sibling);
    for (nth, ((location, depth), has_sibling)) in nodes.enumerate() {
        while open.pop_if(|open| *open > depth).is_some() {
            f.write_str(")")?;
        }
        if open.last() == Some(&depth) {
            f.write_str(" | ")?;
        } else {
            f.write_str(if nth == 0 { ", in " } else { " > " })?;
            if has_sibling {
                open.push(depth);
                f.write_str("(")?;
            }
        }
        write!(f, "{location}")?;
    }
    open.iter().try_for_each(|_| f.write_str(")"))
}

/// The depth in the tree of each location, from what the combinators have noted in it.
#[inline]
pub(crate) fn depths(locations: &[Location]) -> Vec<usize> {
    // For each combinator around the last location, the depth at which its children begin.
    let (mut combinators, mut below) = (Vec::new(), 0);
    let depth = |location: &Location| {
        let continued = (location.branches - location.first_of) as usize;
        let beside = combinators.get(continued).filter(|_| location.first_of > 0);
        let depth = beside.copied().unwrap_or(below);
        combinators.truncate(continued);
        combinators.resize(location.branches as usize, depth);
        below = depth + 1;
        depth
    };
    locations.iter().map(depth).collect()
}
