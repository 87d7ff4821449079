//! A scheduler without its coroutines: what snapshots and saves have in common.
//!
//! Queues, timers and lists of waiters are left out, since parking each run builds them again.

use alloc::string::ToString;
use alloc::vec::Vec;
use core::any::Any;

use super::error::{Obstacle, SaveError};
use crate::Ending;
use crate::scheduler::body::{Body, BoxedBody, describe};
use crate::scheduler::due::Due;
use crate::scheduler::extras::Links;
use crate::scheduler::slot::{Flags, Record, Slot, Storage};
use crate::scheduler::state::Core;
use crate::scheduler::time::Clock;

pub(super) struct Outline {
    pub(super) clock: Clock,
    /// Each is in [`Storage::Slot`] or free.
    pub(super) records: Vec<Record>,
    pub(super) first_free: u32,
    pub(super) next_order: u32,
    /// Sorted by slot.
    pub(super) extras: Vec<(u32, Links, Vec<Due>)>,
}

impl Outline {
    /// Outlines a scheduler, and shows `keep` the slot and instruction of each run to be kept.
    pub(super) fn of<W>(
        core: &Core<W>,
        mut keep: impl FnMut(u32, &dyn Any) -> Result<(), Obstacle>,
    ) -> Result<Self, SaveError> {
        let mut outline = Self {
            clock: core.clock,
            records: core.slots.iter().map(|slot| slot.record).collect(),
            first_free: core.first_free,
            next_order: core.next_order,
            extras: Vec::new(),
        };
        core.try_for_each_body(|index, body| {
            let record = &mut outline.records[index as usize];
            if record.flags.any(Flags::TRANSIENT) {
                record.end(Ending::Terminated);
                record.free(index, &mut outline.first_free);
                return Ok(());
            }
            if record.place == Storage::Awake {
                record.leave_awake(Due::Update(core.clock.next_update()), &core.clock);
            }
            let kept = outline.keep_extra(core, index).and_then(|()| {
                let instruction = body.unobserved().ok_or(Obstacle::Task)?;
                keep(index, instruction)
            });
            kept.map_err(|obstacle| refusal(core, index, body, obstacle))
        })?;
        outline.extras.sort_unstable_by_key(|&(index, ..)| index);
        Ok(outline)
    }

    #[inline]
    fn keep_extra<W>(&mut self, core: &Core<W>, index: u32) -> Result<(), Obstacle> {
        let Some(extra) = core.extras.get(index) else {
            return Ok(());
        };
        if !extra.handlers.is_empty() {
            return Err(Obstacle::Handler);
        }
        let dues = match self.records[index as usize].due() {
            Due::Several => extra.dues.clone(),
            _ => Vec::new(),
        };
        if !dues.is_empty() || !extra.links().is_empty() {
            self.extras.push((index, extra.links().clone(), dues));
        }
        Ok(())
    }

    /// Replaces all of a scheduler's runs and its clock. There must be a body for each live record.
    pub(super) fn install<W>(&self, core: &mut Core<W>, bodies: Vec<(u32, BoxedBody<W>)>) {
        let mut new = Core::new();
        (new.clock, new.live) = (self.clock, bodies.len());
        (new.first_free, new.next_order) = (self.first_free, self.next_order);
        new.slots.extend(self.records.iter().map(|&record| {
            let mut slot = Slot { body: None, record };
            slot.record.flags.unqueue();
            slot
        }));
        for (index, links, dues) in &self.extras {
            new.extras.relink(*index, |empty| *empty = links.clone());
            new.extras.entry(*index).dues.clone_from(dues);
        }
        for (index, body) in bodies {
            new.park(index, body);
        }
        core::mem::swap(&mut new.services, &mut core.services);
        *core = new;
    }
}

#[cold]
fn refusal<W>(core: &Core<W>, index: u32, body: &dyn Body<W>, obstacle: Obstacle) -> SaveError {
    let extra = core.extras.get(index);
    let name = extra.and_then(|extra| extra.links().name.as_deref());
    SaveError {
        handle: core.handle(index),
        name: name.unwrap_or_else(|| describe(body)).to_string(),
        site: core.record(index).site,
        obstacle,
    }
}
