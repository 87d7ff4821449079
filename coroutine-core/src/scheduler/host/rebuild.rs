//! A restore or a load builds a new state from a description, and then swaps it in. Only what belongs
//! to the host is carried over.

use alloc::rc::Rc;
use alloc::vec::Vec;
use core::mem;

use super::description::{AnyCallback, AnyInstruction, Description, Details, Inbox, Run, Vacancy};
use super::scheduler::Scheduler;
use crate::scheduler::engine::plugin::Restored;
use crate::scheduler::engine::state::{Callback, Core};
use crate::scheduler::tables::inboxes::Queue;
use crate::scheduler::tables::slot::{Flags, Record, Slot, Storage};
use crate::scheduler::values::any_task::TaskLink;
use crate::scheduler::values::copying::{Found, search_on};
use crate::scheduler::values::inbox::Lease;
use crate::scheduler::values::position::TRUNK;

impl<W> Scheduler<W> {
    /// Replaces the clock and all runs, given what goes with the description's runs and callbacks.
    ///
    /// `loaded` has the tasks and inboxes that a load has made for those already.
    pub(crate) fn rebuild(
        &mut self,
        description: &Description,
        instructions: impl Iterator<Item = AnyInstruction<W>>,
        mut callbacks: impl Iterator<Item = AnyCallback<W>>,
        loaded: Option<Found>,
    ) {
        let Description {
            clock, free, runs, ..
        } = description;
        let mut core = Core::new();
        (core.clock, core.millis, core.live) = (*clock, clock.millis(), runs.len());
        core.clock.late |= clock.ended;
        let record = Record::new(core::panic::Location::caller());
        let vacant = || Slot { body: None, record };
        core.slots.resize_with(free.len() + runs.len(), vacant);
        for Vacancy { next, previous } in free.iter().rev() {
            let record = &mut core.slots[next.index as usize].record;
            record.generation = next.generation;
            record.flags.set_previous(*previous);
            record.free(next.index, &mut core.first_free);
        }
        let (is_load, mut found) = (loaded.is_some(), loaded.unwrap_or_default());
        core.inboxes.opened = description.inboxes_opened.max(found.inboxes_opened);
        for (id, inbox) in mem::take(&mut found.carried) {
            let queue = Queue {
                run: None,
                aim: inbox.aim,
                takes_one: false,
                carried_as: Some(inbox.name),
                lease: found.lease(id).map(Lease::watch),
                site: record.site,
                unread: inbox.unread,
                waiters: Vec::new(),
            };
            core.inboxes.insert(id, queue);
            let opened = match id.is_hosts() {
                true => &mut self.core.services.inboxes_opened,
                false => &mut core.inboxes.opened,
            };
            *opened = id.count_after().max(*opened);
        }
        let ((), mut found) = search_on(found, || {
            for run in runs {
                core.rebuild_run(run);
                if let Some(details) = &run.details {
                    core.rebuild_details(run.handle.index, details, &mut callbacks);
                }
            }
            for inbox in &description.inboxes {
                core.rebuild_inbox(inbox);
            }
            // A wait can be registered only once its run or inbox is there.
            for (run, AnyInstruction(body)) in runs.iter().zip(instructions) {
                core.note_marks(run.handle.index, &*body);
                core.park(run.handle.index, body);
            }
        });

        (self.core.services.plugin.iter()).for_each(|plugin| plugin.abandon());
        self.core.keep_pending_cleanups();
        mem::swap(&mut core.services, &mut self.core.services);
        let notes = mem::take(&mut found.notes);
        core.services.restored = Some(Restored { is_load, notes });
        #[cfg(feature = "tween")]
        core.services.tweens.forget();
        #[cfg(feature = "std")]
        core.services.tickets.go_back_to(&description.tickets);
        core.link_tasks(&found);
        core.link_inboxes(&description.inboxes, &found, &mut self.core);

        let unclaimed = Rc::clone(&core.services.unclaimed);
        unclaimed.is_muted.set(true);
        self.core = core;
        unclaimed.is_muted.set(false);
    }
}

impl<W> Core<W> {
    #[inline(always)]
    fn rebuild_run(&mut self, run: &Run) {
        self.next_order = self.next_order.max(run.order + 1);
        let mut flags = Flags::NONE;
        flags.set(Flags::OWN_PAUSE, run.paused);
        flags.set(Flags::PARENT_PAUSE, run.paused_with_parent);
        flags.set(Flags::HELD, run.held);
        flags.set(Flags::PAUSED, flags.any(Flags::WANTS_PAUSE));
        flags.set_awaited(run.awaited);
        flags.set_previous(run.previous);
        *self.record_mut(run.handle.index) = Record {
            site: run.site,
            order: run.order,
            generation: run.handle.generation,
            since: self.millis.wrapping_sub(run.waited_ms),
            due: run.due,
            storage: Storage::Slot,
            flags,
        };
    }

    #[inline(never)]
    fn rebuild_details(
        &mut self,
        index: u32,
        details: &Details,
        callbacks: &mut impl Iterator<Item = AnyCallback<W>>,
    ) {
        let mut callbacks = callbacks.map(|callback| match callback {
            AnyCallback::Closure(closure) => Callback::Closure(closure),
            AnyCallback::Start(AnyInstruction(body)) => Callback::Start(Some(body)),
        });
        self.extras.link(index, details.links.clone());
        let extra = self.extras.entry(index);
        (extra.dues, extra.error) = (details.dues.clone(), details.error.clone());
        for (&event, handler) in details.handlers.iter().zip(&mut callbacks) {
            extra.callbacks.get_or_insert_default().add(event, handler);
        }
        let mut cleanups: Vec<_> = callbacks.take(details.cleanups).map(Some).collect();
        for described in &details.scopes {
            let scope = extra.scopes.entry(described.position);
            let own = described.cleanups.iter();
            scope
                .cleanups
                .extend(own.filter_map(|&place| cleanups[place].take()));
            scope.children.extend(&described.children);
            scope.states.extend(described.states.iter().cloned());
            scope.beat = described.beat;
        }
        extra.scopes.set_innermost(TRUNK, details.innermost);
        for branch in &details.branches {
            extra.scopes.link(branch.id, branch.parent);
            extra.scopes.set_innermost(branch.id, branch.innermost);
        }
    }

    fn rebuild_inbox(&mut self, inbox: &Inbox) {
        let queue = Queue {
            run: inbox.run.map(|run| run.index),
            aim: inbox.aim,
            takes_one: inbox.takes_one,
            carried_as: inbox.carried_as,
            lease: None,
            site: inbox.site,
            unread: inbox.unread.clone(),
            waiters: Vec::new(),
        };
        self.inboxes.insert(inbox.id, queue);
        if inbox.takes_one && inbox.unread.has_unread() {
            self.inboxes.seal(inbox.id);
        }
    }

    fn link_tasks(&mut self, found: &Found) {
        for (run, task) in found.tasks() {
            task.report_to(&self.services.unclaimed);
            if task.has_ended() {
                continue;
            }
            match self.find(run) {
                Some(_) => self.extras.entry(run.index).task = Some(TaskLink(Rc::downgrade(task))),
                // It was transient.
                None => task.discard(),
            }
        }
    }

    /// Ties each inbox to those who hold it, and brings along the host's own from the `old` scheduler.
    fn link_inboxes(&mut self, inboxes: &[Inbox], found: &Found, old: &mut Self) {
        for inbox in inboxes {
            if !inbox.is_part_of_copy(found) {
                self.inboxes.remove(inbox.id);
            } else if let Some(queue) = self.inboxes.get_mut(inbox.id) {
                queue.lease = found.lease(inbox.id).map(Lease::watch);
            }
            if inbox.id.is_hosts() {
                let opened = &mut self.services.inboxes_opened;
                *opened = inbox.id.count_after().max(*opened);
            }
        }
        let hosts = old
            .inboxes
            .iter()
            .filter(|(id, it)| id.is_hosts() && it.lease.is_some());
        for id in hosts.map(|(id, _)| id).collect::<Vec<_>>() {
            if let (None, Some(queue)) = (self.inboxes.get(id), old.inboxes.remove(id)) {
                let (run, waiters) = (None, Vec::new());
                self.inboxes.insert(
                    id,
                    Queue {
                        run,
                        waiters,
                        ..queue
                    },
                );
            }
        }
    }
}
