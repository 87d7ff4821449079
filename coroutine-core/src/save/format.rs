//! The save format, and the checks that a save describes a scheduler that can exist.
//!
//! ```text
//! (version, header, [(run, state), ..])
//! ```
//!
//! These are tuples so that no format, and no tool that sorts keys, can put a part before the one
//! that says how to read it. The fields and variants here, and those of `Clock`, `Due`, `Wait`,
//! `Handle` and the combinators, are the format: changing them needs a new version.

use alloc::borrow::Cow;
use alloc::format;
use alloc::string::String;
use alloc::vec;
use alloc::vec::Vec;
use core::panic::Location;

use serde::{Deserialize, Serialize};

use super::outline::Outline;
use crate::scheduler::due::Due;
use crate::scheduler::extras::{Label, Links};
use crate::scheduler::slot::{Flags, Record, Storage};
use crate::scheduler::state::NO_SLOT;
use crate::scheduler::time::Clock;
use crate::{Ending, Handle, Owner};

/// The version of the format that [`Scheduler::save`](crate::Scheduler::save) writes.
pub const FORMAT_VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Header {
    clock: Clock,
    /// The slots that hold no run, in the order in which they will be used.
    free: Vec<Vacancy>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Vacancy {
    /// The handle of the slot's next run.
    next: Handle,
    /// How its last one ended.
    previous: Option<Ending>,
}

/// One run, apart from its instruction. A save lists them in start order.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Run {
    pub(super) coroutine: Label,
    pub(super) handle: Handle,
    /// It is stepped at the first of these.
    waits: Vec<Due>,
    waited_ms: u32,
    /// Whether it was paused itself. A pause that it has from its parent is not written.
    paused: bool,
    name: Option<Label>,
    tags: Vec<Label>,
    owner: Option<Owner>,
    parent: Option<Handle>,
    awaited: Option<Ending>,
    previous: Option<Ending>,
    tween: bool,
    settled: bool,
}

impl Header {
    pub(super) fn new(outline: &Outline) -> Self {
        let record = |index: u32| &outline.records[index as usize];
        let link = |index| (index != NO_SLOT).then_some(index);
        let usable = core::iter::successors(link(outline.first_free), |&i| link(record(i).order));
        let retired = (0..outline.records.len() as u32).filter(|&i| record(i).is_retired());
        let vacancy = |index| Vacancy {
            next: outline.handle(index),
            previous: record(index).flags.previous(),
        };
        Self {
            clock: outline.clock,
            free: usable.chain(retired).map(vacancy).collect(),
        }
    }
}

impl Run {
    pub(super) fn new(outline: &Outline, index: u32, coroutine: Label) -> Self {
        let record = &outline.records[index as usize];
        let (links, dues) = match outline.extras.binary_search_by_key(&index, |extra| extra.0) {
            Ok(found) => (
                outline.extras[found].1.clone(),
                &outline.extras[found].2[..],
            ),
            Err(_) => (Links::default(), &[][..]),
        };
        Self {
            coroutine,
            handle: outline.handle(index),
            waits: match record.due() {
                Due::Several => dues.to_vec(),
                due => vec![due],
            },
            waited_ms: Record::now(&outline.clock).wrapping_sub(record.since),
            paused: record.flags.any(Flags::OWN_PAUSE),
            name: links.name,
            tags: links.tags,
            owner: links.owner,
            parent: links.parent,
            awaited: record.flags.awaited(),
            previous: record.flags.previous(),
            tween: record.flags.any(Flags::TWEEN),
            settled: record.flags.any(Flags::SETTLED),
        }
    }
}

impl Outline {
    fn handle(&self, index: u32) -> Handle {
        let generation = self.records[index as usize].generation;
        Handle { index, generation }
    }

    /// Checks a save and builds its outline, or says what is impossible about it.
    ///
    /// Every slot is listed in the save, so nothing here is sized by a number read from it.
    pub(super) fn from_save(header: Header, runs: Vec<Run>) -> Result<Self, String> {
        header.clock.check()?;
        let slots = header.free.len() + runs.len();
        if slots >= (u32::MAX / 2) as usize {
            return Err("it has too many slots".into());
        }
        let mut outline = Self {
            clock: header.clock,
            records: vec![Record::new(Location::caller()); slots],
            first_free: NO_SLOT,
            next_order: 1,
            extras: Vec::new(),
        };

        let mut listed = vec![false; slots];
        let free = header.free.iter().map(|vacancy| vacancy.next);
        for handle in free.chain(runs.iter().map(|run| run.handle)) {
            match listed.get_mut(handle.index as usize) {
                None => return Err(format!("{handle} is outside its {slots} slots")),
                Some(true) => return Err(format!("the slot of {handle} is listed twice")),
                Some(listed) => *listed = true,
            }
            outline.records[handle.index as usize].generation = handle.generation;
        }
        for Vacancy { next, previous } in header.free.into_iter().rev() {
            let record = &mut outline.records[next.index as usize];
            record.flags.set_previous(previous);
            record.free(next.index, &mut outline.first_free);
        }
        for mut run in runs {
            let (name, handle) = (core::mem::take(&mut run.coroutine), run.handle);
            let added = outline.add(run);
            added.map_err(|reason| format!("`{name}` ({handle}) {reason}"))?;
        }
        outline.extras.sort_unstable_by_key(|&(index, ..)| index);
        Ok(outline)
    }

    fn add(&mut self, run: Run) -> Result<(), Cow<'static, str>> {
        let index = run.handle.index;
        if self.records[index as usize].is_retired() {
            return Err("has a generation that is never used".into());
        }
        if let Some(due) = run.waits.iter().find(|&&due| !self.can_wait(due)) {
            return Err(format!("has the impossible wait {due:?}").into());
        }
        let (due, dues) = match run.waits[..] {
            [] => return Err("has no wait".into()),
            [due] => (due, Vec::new()),
            _ => (Due::Several, run.waits),
        };
        // Only earlier runs are live so far, which rules out a cycle of parents.
        let parent = run.parent.map(|parent| {
            let record = self.records.get(parent.index as usize);
            let record = record.filter(|run| run.is_live() && run.generation == parent.generation);
            record.ok_or_else(|| format!("has the parent {parent}, which is not an earlier run"))
        });
        let parent = parent.transpose()?;
        let inherits_pause = parent.is_some_and(|parent| parent.flags.any(Flags::PAUSED));

        let record = &mut self.records[index as usize];
        (record.place, record.order) = (Storage::Slot, self.next_order);
        self.next_order += 1;
        record.since = Record::now(&self.clock).wrapping_sub(run.waited_ms);
        record.set_due(due);
        record.flags.set(Flags::OWN_PAUSE, run.paused);
        record.flags.set(Flags::PARENT_PAUSE, inherits_pause);
        record
            .flags
            .set(Flags::PAUSED, run.paused || inherits_pause);
        record.flags.set(Flags::TWEEN, run.tween);
        record.flags.set(Flags::SETTLED, run.settled);
        record.flags.set_awaited(run.awaited);
        record.flags.set_previous(run.previous);

        let links = Links {
            name: run.name,
            tags: run.tags,
            owner: run.owner,
            parent: run.parent,
        };
        if !links.is_empty() || !dues.is_empty() {
            self.extras.push((index, links, dues));
        }
        Ok(())
    }

    fn can_wait(&self, due: Due) -> bool {
        match due {
            Due::Run(run) => (run.index as usize) < self.records.len(),
            Due::Several | Due::Now => false,
            _ => due.within_reach(&self.clock) == due,
        }
    }
}

impl Clock {
    fn check(&self) -> Result<(), &'static str> {
        if self.fixed_delta == 0 {
            Err("its fixed step is zero")
        } else if self.scale > Self::MAX_SCALE {
            Err("its time scale is too large")
        } else if self.frame.max(self.fixed_steps) > u64::MAX / 2 {
            Err("it counts more frames than can have passed")
        } else {
            Ok(())
        }
    }
}
