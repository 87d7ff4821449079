//! A combinator of any number of children looks, in a step, only at those that may be due. A wide one
//! keeps the others in a wait set.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::any::Any;
use core::{fmt, mem};

use super::branch::{Branch, Pace};
use crate::inspect::Location;
use crate::scheduler::engine::state::{Core, Frame};
use crate::scheduler::tables::wait_sets::{Item, WaitSetId, WaitSets};
use crate::scheduler::values::due::Due;
use crate::scheduler::values::event::Event;
use crate::scheduler::values::time::Phase;
use crate::{Instruction, Step};

/// Up to this many branches, looking at all of them is faster than a wait set, and allocates nothing.
const NARROW: usize = 32;

#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(transparent))]
pub(super) struct Many<I, R = ()> {
    pub(super) branches: Vec<Branch<I, R>>,
    /// It follows from the branches, so a copy works it out again.
    #[cfg_attr(feature = "serde", serde(skip))]
    lookup: Option<Box<Lookup>>,
}

/// Where the running branches of a wide combinator are.
struct Lookup {
    /// Has those that wait only for times, runs and signals.
    set: WaitSetId,
    /// The positions of the others, which every step looks at, in order.
    busy: Vec<usize>,
    /// An empty list, kept for its buffer.
    buffer: Vec<usize>,
    running: usize,
    /// The eras that the wait set's deadlines count from, or `None` once a hook has moved those.
    eras: Option<[u64; 2]>,
}

impl<I, R> Many<I, R> {
    pub(super) fn new(children: impl IntoIterator<Item = I>) -> Self {
        let branches = children.into_iter().map(Branch::new).collect();
        Self {
            branches,
            lookup: None,
        }
    }

    /// Polls the branches in order until `poll` is done, and returns its output with the
    /// position. Otherwise their waits have been registered.
    pub(super) fn poll<'a, W, T>(
        &mut self,
        cx: &mut Frame<'a, W>,
        mut poll: impl FnMut(&mut Branch<I, R>, &mut Frame<'a, W>) -> Step<Pace, T>,
    ) -> Option<(usize, T)> {
        let mut poll = |branch: &mut Branch<I, R>, cx: &mut Frame<'a, W>| match poll(branch, cx) {
            Step::Yielded(_) => {
                branch.register(cx.core);
                None
            }
            Step::Done(output) => Some(output),
        };
        let Some(mut lookup) = self.take_lookup(cx.core) else {
            let mut branches = self.branches.iter_mut().enumerate();
            return branches.find_map(|(position, branch)| Some((position, poll(branch, cx)?)));
        };
        let (id, registered) = (lookup.set, cx.core.registered.len());
        cx.core.wake_timers(id);
        let mut busy = mem::replace(&mut lookup.busy, mem::take(&mut lookup.buffer));
        let (mut rest, mut from) = (busy.iter().copied().peekable(), 0);
        loop {
            // A step can end a run that a later branch waits for, so this is asked each time.
            let before = rest.peek().copied().unwrap_or(self.branches.len());
            let woken = cx.core.wait_sets().take_woken(id, from..before);
            let Some(position) = woken.or_else(|| rest.next()) else {
                break;
            };
            from = position + 1;
            let (branch, height) = (&mut self.branches[position], cx.core.registered.len());
            if let Some(found) = poll(branch, cx) {
                cx.core.wait_sets().close(id);
                return Some((position, found));
            }
            if !branch.is_running() {
                lookup.running -= 1;
            } else if !cx.core.move_to_set(id, position, height) {
                lookup.busy.push(position);
            }
        }
        if lookup.running == 0 {
            cx.core.wait_sets().close(id);
            return None;
        }
        cx.core.register_set(id, registered);
        busy.clear();
        lookup.buffer = busy;
        self.lookup = Some(lookup);
        None
    }

    /// Whether no branch is running, just after a [`poll`](Self::poll).
    pub(super) fn has_ended(&self) -> bool {
        self.lookup.is_none() && !self.branches.iter().any(Branch::is_running)
    }

    /// `None` if the crowd is narrow, or is being stepped outside any run.
    fn take_lookup<W>(&mut self, core: &mut Core<W>) -> Option<Box<Lookup>> {
        let eras = Some([core.clock.scaled.era, core.clock.real.era]);
        let index = core.running();
        if let Some(lookup) = self.lookup.take() {
            let id = lookup.set;
            if lookup.eras == eras
                && index == Some(id.index)
                && core.wait_sets().get_mut(id).is_some()
            {
                return Some(lookup);
            }
            core.wait_sets().close(id);
        }
        let index = index.filter(|_| self.branches.len() > NARROW)?;
        core.services.wait_sets_opened += 1;
        let set = WaitSetId {
            index,
            serial: core.services.wait_sets_opened,
        };
        core.wait_sets().open(set);
        let positions = 0..self.branches.len();
        let busy: Vec<_> = positions
            .filter(|&at| self.branches[at].is_running())
            .collect();
        Some(Box::new(Lookup {
            set,
            running: busy.len(),
            busy,
            buffer: Vec::new(),
            eras,
        }))
    }

    pub(super) fn hook<'a, W>(&mut self, cx: &mut Frame<'a, W>, event: Event)
    where
        I: Instruction<Frame<'a, W>>,
    {
        if let Some(lookup) = &mut self.lookup {
            lookup.eras = None;
            // A paused run still has to hear of the runs that end.
            if event == Event::Terminated {
                cx.core.wait_sets().close(lookup.set);
            }
        }
        for branch in &mut self.branches {
            branch.hook(cx, event);
        }
    }

    pub(super) fn relay<'a, W>(&mut self, cx: &mut Frame<'a, W>)
    where
        I: Instruction<Frame<'a, W>>,
    {
        self.branches.iter_mut().for_each(|branch| branch.relay(cx));
    }

    pub(super) fn show_locals<Cx>(&self, visit: &mut dyn FnMut(Location, &dyn fmt::Debug))
    where
        I: Instruction<Cx>,
    {
        for branch in &self.branches {
            branch.show_locals(visit);
        }
    }

    pub(super) fn inspect<Cx>(&self, visit: &mut dyn FnMut(Location))
    where
        I: Instruction<Cx>,
    {
        for branch in &self.branches {
            branch.inspect(visit);
        }
    }
}

impl<I: Clone, R: Clone> Clone for Many<I, R> {
    fn clone(&self) -> Self {
        let branches = self.branches.clone();
        Self {
            branches,
            lookup: None,
        }
    }
}

impl<I: fmt::Debug, R: fmt::Debug> fmt::Debug for Many<I, R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.branches.fmt(f)
    }
}

impl<W> Core<W> {
    fn wait_sets(&mut self) -> &mut WaitSets {
        let sets = (self.wait_sets).get_or_insert_with(|| Box::new(WaitSets::default()));
        (&mut **sets as &mut dyn Any)
            .downcast_mut()
            .expect("it has one type")
    }

    fn wake_timers(&mut self, id: WaitSetId) {
        let (clock, phase) = (self.clock, self.pass.phase);
        let (Some(Phase::Update), Some(set)) = (phase, self.wait_sets().get_mut(id)) else {
            return;
        };
        let has_come = |due: &Due| due.holds(&clock, Phase::Update);
        while let Some(due) = set.deadlines().into_iter().flatten().find(has_come)
            && let Some(item) = Item::new(due)
        {
            set.wake(item);
        }
    }

    /// Moves the waits from this height of the stack up to a wait set, if it can hold them all.
    fn move_to_set(&mut self, id: WaitSetId, child: usize, height: usize) -> bool {
        let can_be_held = |&due: &Due| match due {
            Due::Run(_) | Due::Signal(_) => self.is_pending(due),
            _ => matches!(due, Due::Scaled(_) | Due::Real(_) | Due::Never),
        };
        let waits = &self.registered[height..];
        let are_moved = !waits.is_empty() && waits.iter().all(can_be_held);
        while are_moved && self.registered.len() > height {
            if let Some(item) = self.registered.pop().and_then(Item::new) {
                self.wait_sets().insert(id, child, item);
            }
        }
        are_moved
    }

    /// Registers as few waits as stand for a wait set. `height` is that of the stack before the step.
    fn register_set(&mut self, id: WaitSetId, height: usize) {
        if let Some(set) = self.wait_sets().get_mut(id) {
            let [scaled, real] = set.deadlines();
            let others = (!set.has_only_deadlines()).then_some(Due::WaitSet(id.serial));
            self.registered
                .extend([scaled, real, others].into_iter().flatten());
        }
        if self.registered.len() == height {
            self.registered.push(Due::Never);
        }
    }
}
