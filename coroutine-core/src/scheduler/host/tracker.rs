//! The tracker describes each live run, for a debug overlay or a log. It works that out when asked.

use alloc::boxed::Box;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use alloc::{format, vec};
use core::time::Duration;

use super::scheduler::Scheduler;
use crate::scheduler::engine::body::describe;
use crate::scheduler::engine::state::{Body, Core, Frame};
use crate::scheduler::tables::inboxes::Queue;
use crate::scheduler::tables::slot::Flags;
use crate::scheduler::values::due::Due;
use crate::scheduler::values::run_info::{RunInfo, WaitingFor, depths};
use crate::scheduler::values::select::Owner;
use crate::scheduler::values::value::ValueLabel;

/// Asks an instruction for a few words to go by, in place of the path of its type.
pub(crate) struct Summary(pub(crate) Option<String>);

impl<W> Scheduler<W> {
    /// Describes every live run, in start order.
    #[doc(alias = "tracker")]
    #[must_use]
    pub fn runs(&self) -> Vec<RunInfo> {
        self.core.track(None)
    }

    /// Like [`runs`](Self::runs), with the world for the [names of owners](Self::set_owner_names).
    #[must_use]
    pub fn runs_in(&self, world: &W) -> Vec<RunInfo> {
        self.core.track(Some(world))
    }

    /// Has the tracker keep the last `states` states of each run, from its next step on. It keeps none
    /// unless set, since this makes every step slower.
    ///
    /// ```
    /// use coroutine_core::prelude::*;
    ///
    /// #[co::coroutine]
    /// fn door() {
    ///     yield_!((), state = Opening);
    ///     yield_!(Wait::Forever, state = Open);
    /// }
    ///
    /// let mut scheduler = Scheduler::new();
    /// scheduler.keep_history(8);
    /// scheduler.start(&mut (), door());
    /// scheduler.tick(&mut (), std::time::Duration::from_millis(16));
    /// let history = &scheduler.runs()[0].history;
    /// let states = history.iter().map(|visit| (visit.frame, visit.locations[0].state()));
    /// assert!(states.eq([(0, "Opening"), (1, "Open")]));
    /// ```
    pub fn keep_history(&mut self, states: usize) {
        self.core.services.history_length = states;
        self.core.history.clear();
    }

    /// Tells the tracker what to call owners. One that gets no name shows as its number.
    ///
    /// `name` gets the world from [`Frame::runs`], and none from [`runs`](Self::runs).
    ///
    /// ```
    /// use coroutine_core::{Owner, prelude::*, wait_for};
    ///
    /// let (mut scheduler, mut names) = (Scheduler::<Vec<&str>>::new(), vec!["guard"]);
    /// scheduler.set_owner_names(|Owner(id), names| Some(names?.get(id as usize)?.to_string()));
    /// let mut cx = scheduler.frame(&mut names);
    /// cx.prepare(wait_for(Wait::Forever)).owner(Owner(0)).start();
    /// assert!(cx.runs()[0].to_string().contains("owner guard"));
    /// ```
    pub fn set_owner_names(
        &mut self,
        name: impl Fn(Owner, Option<&W>) -> Option<String> + 'static,
    ) {
        self.core.services.owner_names = Some(Box::new(name));
    }
}

impl<W> Frame<'_, W> {
    /// Describes every live run, in start order.
    #[must_use]
    pub fn runs(&self) -> Vec<RunInfo> {
        self.core.track(Some(self.world))
    }
}

impl<W> Core<W> {
    fn track(&self, world: Option<&W>) -> Vec<RunInfo> {
        let runs = self.in_order().into_iter();
        let mut runs: Vec<RunInfo> = runs
            .map(|index| self.with_body(index, |body| self.run_info(index, body)))
            .collect();
        let is_scaled = |wait| {
            matches!(wait, WaitingFor::Seconds(left) if !left.is_zero())
                || wait == WaitingFor::FixedUpdate
        };
        let free = self.reach(&runs, |_| true);
        let can_wake = self.reach(&runs, |wait| wait != WaitingFor::Forever);
        let needs_no_time = self.reach(&runs, |wait| {
            wait != WaitingFor::Forever && !is_scaled(wait)
        });
        for (nth, run) in runs.iter_mut().enumerate() {
            run.deadlocked = !free[nth];
            run.clock_stopped = self.is_clock_stopped() && can_wake[nth] && !needs_no_time[nth];
            if let (Some(owner), Some(name)) = (run.owner, &self.services.owner_names) {
                run.owner_name = name(owner, world);
            }
        }
        runs
    }

    fn is_clock_stopped(&self) -> bool {
        if self.services.scales_time {
            self.clock.delta == 0 && self.clock.real_delta > 0
        } else {
            self.clock.scale == 0
        }
    }

    /// For each run, whether it is running, has a wait that passes the test, or waits for such a
    /// run.
    fn reach(&self, runs: &[RunInfo], test: impl Fn(WaitingFor) -> bool) -> Vec<bool> {
        let (mut waiters, mut found) = (vec![Vec::new(); self.slots.len()], Vec::new());
        for (nth, run) in runs.iter().enumerate() {
            let mut passes = run.waiting_for.is_empty();
            for &wait in &run.waiting_for {
                match wait {
                    WaitingFor::Run(target) if self.is_pending(Due::Run(target)) => {
                        waiters[target.index as usize].push(nth);
                    }
                    _ => passes |= test(wait),
                }
            }
            found.extend(passes.then_some(nth));
        }
        let mut reached = vec![false; runs.len()];
        while let Some(nth) = found.pop() {
            reached[nth] = true;
            found.append(&mut waiters[runs[nth].handle.index as usize]);
        }
        reached
    }

    fn run_info(&self, index: u32, body: Option<&dyn Body<W>>) -> RunInfo {
        let record = self.record(index);
        let links = self.extras.get(index).map(|extra| extra.links.clone());
        let links = links.unwrap_or_default();
        let mut summary = Summary(None);
        body.inspect(|body| body.provide(&mut summary));
        let name = (links.name.as_deref().or(summary.0.as_deref())).or_else(|| body.map(describe));
        let mut locations = Vec::new();
        let (mut waiting_for, mut locals) = (Vec::new(), Vec::new());
        if let Some(body) = body {
            body.inspect(&mut |location| locations.push(location));
            body.show_locals(&mut |location, shown| locals.push((location, format!("{shown:?}"))));
            let dues = match self.due(index) {
                Due::Several => self.plain_dues(index),
                due => vec![due],
            };
            waiting_for.extend(dues.into_iter().map(|due| self.explain(index, due)));
        }
        RunInfo {
            handle: self.handle(index),
            name: name.unwrap_or_default().to_string(),
            tags: links.tags.iter().map(ToString::to_string).collect(),
            owner: links.owner,
            owner_name: None,
            parent: links.parent,
            started_at: record.site,
            depths: depths(&locations),
            locations,
            locals,
            history: self
                .history
                .get(index as usize)
                .into_iter()
                .flatten()
                .cloned()
                .collect(),
            paused: record.flags.any(Flags::WANTS_PAUSE),
            waiting_for,
            waited: Duration::from_millis(self.waited_ms(index).into()),
            deadlocked: false,
            clock_stopped: false,
        }
    }

    fn explain(&self, index: u32, due: Due) -> WaitingFor {
        let is_frozen = self.record(index).flags.any(Flags::PAUSED);
        let left = if is_frozen {
            due
        } else {
            due.frozen(&self.clock)
        };
        match left {
            Due::Update(_) | Due::Now => WaitingFor::Update,
            Due::Fixed(_) => WaitingFor::FixedUpdate,
            Due::Late(_) => WaitingFor::LateUpdate,
            Due::EndOfFrame(_) => WaitingFor::EndOfFrame,
            Due::Scaled(left) => WaitingFor::Seconds(Duration::from_nanos(left)),
            Due::Real(left) => WaitingFor::Realtime(Duration::from_nanos(left)),
            Due::Run(run) => WaitingFor::Run(run),
            Due::Signal(id) => match self.inboxes.get(id).map(Queue::label) {
                Some(ValueLabel::Signal(name)) => WaitingFor::Signal(name),
                _ => WaitingFor::Update,
            },
            Due::Never | Due::Idle | Due::Several | Due::WaitSet(_) => WaitingFor::Forever,
        }
    }
}
