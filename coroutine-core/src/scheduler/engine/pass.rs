//! One pass: every run that is due in a phase takes one step, in start order.

use alloc::rc::Rc;

#[cfg(feature = "tween")]
use super::dense::key_at;
use super::state::{Body, Frame, Stepped};
use crate::scheduler::tables::awake::{Awake, Entry};
use crate::scheduler::tables::slot::{Flags, Key};
use crate::scheduler::values::due::Due;
use crate::scheduler::values::panic::catch;
use crate::scheduler::values::position::Cursor;
use crate::scheduler::values::time::Phase;

impl<W> Frame<'_, W> {
    pub(in crate::scheduler) fn run_pass(&mut self, phase: Phase) {
        self.core.collect_due(phase);
        self.core.pass.phase = Some(phase);
        let awake = Rc::clone(&self.core.awake);
        let entries = match phase {
            Phase::Update => &awake.entries[..],
            _ => &[],
        };
        let mut position = 0;
        #[cfg(feature = "tween")]
        let (arrays, mut element) = (Rc::clone(&self.core.dense.arrays), (0, 0));
        loop {
            self.catch_up();
            let limit = self.core.pass.peek();
            #[cfg(feature = "tween")]
            let limit = {
                let next = if phase == Phase::Update {
                    key_at(&arrays, element)
                } else {
                    Key::LAST
                };
                let entry = entries.get(position).map_or(Key::LAST, |entry| entry.key);
                if next < limit && next <= entry {
                    element = self.walk_array(&arrays, element, limit, entry);
                    continue;
                }
                limit.min(next)
            };
            if entries.get(position).is_some_and(|entry| entry.key < limit) {
                awake.limit.set(limit);
                position = self.walk_awake(&awake, position);
            } else if let Some(key) = self.core.pass.pop() {
                self.step_due(key, phase);
            } else {
                self.tell_plugin(|plugin, cx| plugin.poll(cx));
                if self.core.pass.peek() == Key::LAST {
                    break;
                }
            }
        }

        awake.last_stepped.set(Key::FIRST);
        let core = &mut *self.core;
        core.pass.phase = None;
        core.registered.clear();
        while let Some(index) = core.pass.ran.pop() {
            core.record_mut(index).flags.set(Flags::RAN, false);
        }
    }

    /// Steps awake runs from `position` on, until one needs more than that or the limit is
    /// reached. Returns where to go on from.
    fn walk_awake(&mut self, awake: &Awake<dyn Body<W>>, position: usize) -> usize {
        let entries = &awake.entries[position..];
        let mut walk: fn(_, &mut Self, _) -> _ = step_each::<W, false>;
        let services = &self.core.services;
        if services.owner_check.is_some()
            || services.plugin.is_some()
            || services.history_length > 0
        {
            let first = &entries[0];
            if first.with_body(|body| body.is_some()) && self.end_if_orphan(first.key.index()) {
                return position + 1;
            }
            walk = step_each::<W, true>;
        }

        self.core.pass.has_requests = false;
        let (position, outcome) = match catch(|| walk(awake, self, entries)) {
            Ok((left, stepped)) => (awake.entries.len() - left, Ok(stepped)),
            Err(payload) => {
                (self.core.caller, self.core.is_combining) = (None, false);
                self.cursor = Cursor::TRUNK;
                (awake.position(awake.last_stepped.get()) + 1, Err(payload))
            }
        };
        if matches!(outcome, Ok(Stepped::NextFrame)) && !self.core.pass.has_requests {
            return position;
        }
        let entry = &awake.entries[position - 1];
        if let Some(body) = entry.body.take() {
            let index = entry.key.index();
            self.core.leave_awake(index);
            self.enter(index, |cx| cx.after_step(index, body, outcome, 0));
        }
        position
    }

    fn step_due(&mut self, key: Key, phase: Phase) {
        let index = key.index();
        if self.core.key(index) != key || !self.core.is_due(index, phase) {
            return;
        }
        // Only the end of an awaited run gives a turn to a run whose own has passed.
        self.core.pass.by_waking = self.core.any_due(index, |due| due == Due::Now);
        let last = self.core.awake.last_stepped.get();
        if key < last && !self.core.pass.by_waking {
            return;
        }
        self.core.awake.last_stepped.set(last.max(key));
        if self.end_if_orphan(index) {
            return;
        }
        let Some(body) = self.core.take(index) else {
            return;
        };
        if self.core.record(index).due() == Due::Several {
            self.core.queues.abandon(Due::Several);
        }
        self.core.record_mut(index).set_due(Due::Never);
        self.enter(index, |cx| cx.step(index, body));
    }
}

/// The loop that a frame spends its time in. Steps runs until the limit, or one that does not yield
/// the next frame. Returns how many entries are left, and what the last step came to.
///
/// Any step may remove a later run's owner. If it `HAS_CHECKS`, it stops before such a run, keeps
/// the history, and lets a plugin wrap each step.
#[inline(never)]
fn step_each<W, const HAS_CHECKS: bool>(
    awake: &Awake<dyn Body<W>>,
    cx: &mut Frame<'_, W>,
    mut entries: &[Entry<dyn Body<W>>],
) -> (usize, Stepped) {
    let all = entries.len();
    while let [entry, rest @ ..] = entries
        && entry.key < awake.limit.get()
    {
        if HAS_CHECKS && entries.len() < all && cx.is_orphan(entry.key.index()) {
            break;
        }
        entries = rest;
        let mut lent = entry.lend();
        let Some(body) = &mut lent.1 else {
            continue;
        };
        awake.last_stepped.set(entry.key);
        let stepped = match HAS_CHECKS {
            true => cx.step_body(entry.key.index(), |cx| body.step(cx)),
            false => body.step(cx),
        };
        if HAS_CHECKS {
            cx.core.note_history(entry.key.index(), &**body);
        }
        if stepped != Stepped::NextFrame {
            return (entries.len(), stepped);
        }
    }
    (entries.len(), Stepped::NextFrame)
}
