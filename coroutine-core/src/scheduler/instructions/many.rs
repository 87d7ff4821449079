//! Any number of branches, of which a step looks only at those that may be due.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::{fmt, mem};

use super::branch::{Branch, Pace};
use crate::inspect::Location;
use crate::scheduler::engine::state::{Core, Frame};
use crate::scheduler::tables::agendas::{AgendaId, Item};
use crate::scheduler::values::due::Due;
use crate::scheduler::values::event::Event;
use crate::scheduler::values::time::Phase;
use crate::{Instruction, Step};

/// Up to this many branches, looking at all of them is faster than an agenda, and allocates nothing.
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
    agenda: AgendaId,
    /// The positions of the others, which every step looks at, in order.
    busy: Vec<usize>,
    /// An empty list, kept for its buffer.
    spare: Vec<usize>,
    running: usize,
    /// The eras that the agenda's deadlines count from, or `None` once a hook has moved those.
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
        let (id, registered) = (lookup.agenda, cx.core.registered.len());
        cx.core.wake_timers(id);
        let mut busy = mem::replace(&mut lookup.busy, mem::take(&mut lookup.spare));
        let (mut rest, mut from) = (busy.iter().copied().peekable(), 0);
        loop {
            // A step can end a run that a later branch waits for, so this is asked each time.
            let before = rest.peek().copied().unwrap_or(self.branches.len());
            let woken = cx.core.agendas.take_woken(id, from..before);
            let Some(position) = woken.or_else(|| rest.next()) else {
                break;
            };
            from = position + 1;
            let (branch, height) = (&mut self.branches[position], cx.core.registered.len());
            if let Some(found) = poll(branch, cx) {
                cx.core.agendas.close(id);
                return Some((position, found));
            }
            if !branch.is_running() {
                lookup.running -= 1;
            } else if !cx.core.file_registered(id, position, height) {
                lookup.busy.push(position);
            }
        }
        if lookup.running == 0 {
            cx.core.agendas.close(id);
            return None;
        }
        cx.core.register_agenda(id, registered);
        busy.clear();
        lookup.spare = busy;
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
            let id = lookup.agenda;
            if lookup.eras == eras && index == Some(id.index) && core.agendas.get(id).is_some() {
                return Some(lookup);
            }
            core.agendas.close(id);
        }
        let index = index.filter(|_| self.branches.len() > NARROW)?;
        core.services.agendas_opened += 1;
        let agenda = AgendaId {
            index,
            serial: core.services.agendas_opened,
        };
        core.agendas.open(agenda);
        let positions = 0..self.branches.len();
        let busy: Vec<_> = positions
            .filter(|&at| self.branches[at].is_running())
            .collect();
        Some(Box::new(Lookup {
            agenda,
            running: busy.len(),
            busy,
            spare: Vec::new(),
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
                cx.core.agendas.close(lookup.agenda);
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
    fn wake_timers(&mut self, id: AgendaId) {
        let (Some(Phase::Update), Some(agenda)) = (self.pass.phase, self.agendas.get_mut(id))
        else {
            return;
        };
        let has_come = |due: &Due| due.holds(&self.clock, Phase::Update);
        while let Some(due) = agenda.deadlines().into_iter().flatten().find(has_come)
            && let Some(item) = Item::new(due)
        {
            agenda.wake_one(item);
        }
    }

    /// Moves the waits from this height of the stack up to an agenda, if it can hold them all.
    fn file_registered(&mut self, id: AgendaId, child: usize, height: usize) -> bool {
        let can_file = |&due: &Due| match due {
            Due::Run(_) | Due::Signal(_) => self.is_pending(due),
            _ => matches!(due, Due::Scaled(_) | Due::Real(_) | Due::Never),
        };
        let waits = &self.registered[height..];
        let is_filed = !waits.is_empty() && waits.iter().all(can_file);
        if is_filed {
            for item in self.registered.drain(height..).filter_map(Item::new) {
                self.agendas.file(id, child, item);
            }
        }
        is_filed
    }

    /// Registers as few waits as stand for an agenda. `height` is that of the stack before the step.
    fn register_agenda(&mut self, id: AgendaId, height: usize) {
        if let Some(agenda) = self.agendas.get(id) {
            self.registered
                .extend(agenda.deadlines().into_iter().flatten());
            if agenda.events().next().is_some() || !agenda.woken.is_empty() {
                self.registered.push(Due::Agenda(id.serial));
            }
        }
        if self.registered.len() == height {
            self.registered.push(Due::Never);
        }
    }
}
