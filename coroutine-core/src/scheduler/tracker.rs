//! A list of the live runs, for a debug overlay or a log.

use alloc::string::{String, ToString};
use alloc::vec;
use alloc::vec::Vec;
use core::fmt;
use core::time::Duration;

use super::body::{Body, describe};
use super::due::Due;
use super::slot::{Flags, Record, Storage};
use super::state::Core;
use super::{Frame, Owner, Scheduler};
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
    /// The end of a frame.
    EndOfFrame,
    /// This much more scaled time.
    Seconds(Duration),
    /// This much more unscaled time.
    Realtime(Duration),
    /// The end of another run.
    Run(Handle),
    /// Nothing that will come.
    Forever,
}

impl fmt::Display for WaitingFor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Update => write!(f, "the next update"),
            Self::FixedUpdate => write!(f, "a fixed step"),
            Self::EndOfFrame => write!(f, "the end of the frame"),
            Self::Seconds(left) => write!(f, "{left:?} more"),
            Self::Realtime(left) => write!(f, "{left:?} more of real time"),
            Self::Run(run) => write!(f, "{run}"),
            Self::Forever => write!(f, "ever"),
        }
    }
}

/// What the tracker knows about one live run. Displays as one line.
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
    /// The run that it pauses and ends with.
    pub parent: Option<Handle>,
    /// Where it was started, or else where the save that holds it was loaded.
    pub started_at: &'static core::panic::Location<'static>,
    /// The state and source line of its coroutine, then those of its `yield_from!` children,
    /// depth first. The branches of a combinator follow one another.
    pub locations: Vec<Location>,
    /// Whether it is paused.
    pub paused: bool,
    /// What its next step waits for, whichever comes first; nothing while it is running. A
    /// combinator lists the waits of its branches, less those that cannot be the first.
    pub waiting_for: Vec<WaitingFor>,
    /// The unscaled time since its last step, in whole milliseconds. Wraps after 49 days.
    pub waited: Duration,
    /// Whether it waits only for runs that in turn wait only for runs, so that none can go on.
    pub deadlocked: bool,
}

impl fmt::Display for RunInfo {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.handle, self.name)?;
        for tag in &self.tags {
            write!(f, " [{tag}]")?;
        }
        if let Some(Owner(id)) = self.owner {
            write!(f, ", owner {id}")?;
        }
        if let Some(parent) = self.parent {
            write!(f, ", child of {parent}")?;
        }
        write!(f, ", started at {}", self.started_at)?;
        for (depth, location) in self.locations.iter().enumerate() {
            write!(f, "{}{location}", if depth == 0 { ", in " } else { " > " })?;
        }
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
        if self.deadlocked {
            write!(f, ", DEADLOCKED")?;
        }
        Ok(())
    }
}

impl<W> Scheduler<W> {
    /// Describes every live run, in start order.
    #[doc(alias = "tracker")]
    #[must_use]
    pub fn runs(&self) -> Vec<RunInfo> {
        self.core.track()
    }
}

impl<W> Frame<'_, W> {
    /// Describes every live run, in start order.
    #[must_use]
    pub fn runs(&self) -> Vec<RunInfo> {
        self.core.track()
    }
}

impl<W> Core<W> {
    fn track(&self) -> Vec<RunInfo> {
        let runs = self.in_order().into_iter();
        let mut runs: Vec<RunInfo> = runs
            .map(|index| self.with_body(index, |body| self.run_info(index, body)))
            .collect();

        // A run can go on if it waits for anything but a run, or for a run that can go on.
        let mut waiters = vec![Vec::new(); self.slots.len()];
        let mut free = Vec::new();
        for (position, run) in runs.iter().enumerate() {
            let mut only_runs = !run.waiting_for.is_empty();
            for wait in &run.waiting_for {
                match wait {
                    WaitingFor::Run(target) if self.is_pending(*target) => {
                        waiters[target.index as usize].push(position);
                    }
                    _ => only_runs = false,
                }
            }
            if !only_runs {
                free.push(position);
            }
        }
        while let Some(position) = free.pop() {
            runs[position].deadlocked = false;
            free.append(&mut waiters[runs[position].handle.index as usize]);
        }
        runs
    }

    fn run_info(&self, index: u32, body: Option<&dyn Body<W>>) -> RunInfo {
        let record = self.record(index);
        let links = self.extras.get(index).map(|extra| extra.links().clone());
        let links = links.unwrap_or_default();
        let name = links.name.as_deref().or_else(|| body.map(describe));
        let mut locations = Vec::new();
        let mut waiting_for = Vec::new();
        if let Some(body) = body {
            body.inspect(&mut |location| locations.push(location));
            waiting_for = match self.due(index) {
                Due::Several => self
                    .dues(index)
                    .iter()
                    .map(|&due| self.explain(index, due))
                    .collect(),
                due => vec![self.explain(index, due)],
            };
        }
        let waited = match record.place {
            Storage::Awake => 0,
            _ => Record::now(&self.clock).wrapping_sub(record.since),
        };
        RunInfo {
            handle: self.handle(index),
            name: name.unwrap_or_default().to_string(),
            tags: links.tags.iter().map(ToString::to_string).collect(),
            owner: links.owner,
            parent: links.parent,
            started_at: record.site,
            locations,
            paused: record.flags.any(Flags::WANTS_PAUSE),
            waiting_for,
            waited: Duration::from_millis(waited.into()),
            deadlocked: true,
        }
    }

    fn explain(&self, index: u32, due: Due) -> WaitingFor {
        let is_frozen = self.record(index).flags.any(Flags::PAUSED);
        match if is_frozen {
            due
        } else {
            due.frozen(&self.clock)
        } {
            Due::Update(_) | Due::Now => WaitingFor::Update,
            Due::Fixed(_) => WaitingFor::FixedUpdate,
            Due::EndOfFrame(_) => WaitingFor::EndOfFrame,
            Due::Scaled(left) => WaitingFor::Seconds(Duration::from_nanos(left)),
            Due::Real(left) => WaitingFor::Realtime(Duration::from_nanos(left)),
            Due::Run(run) => WaitingFor::Run(run),
            Due::Never | Due::Idle | Due::Several => WaitingFor::Forever,
        }
    }
}
