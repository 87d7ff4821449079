//! While a tween moves, its clock, track and steps all share one [`Context`]: the frame, and the
//! outermost tween's entry in the index. They claim values through it, so a step claims in the name of
//! its sequence.

use alloc::vec::Vec;
use core::mem;

use super::losses::Loss;
use super::{Command, Id, Query, Side};
use crate::Frame;
use crate::tween::targets::place::Place;

/// A step of a sequence has begun to move a place, or has gone back to before that.
pub(crate) type StepClaim = (Place, Loss);

pub struct Context<'s, 'a, W> {
    pub(crate) frame: &'s mut Frame<'a, W>,
    /// The tween that is no step of another.
    pub(crate) id: Id,
    /// Whether one of its values was written at another address than the last time.
    pub(crate) has_moved: bool,
    /// For the sequences around a step to read. A lone tween has none.
    pub(crate) step_claims: Option<Vec<StepClaim>>,
    /// In a peek, the one place that need be written.
    pub(crate) peeked: Option<Place>,
}

/// The older moves on what a move is about to claim.
pub struct Conflicts<'p> {
    tweens: Vec<Id>,
    places: &'p [Place],
}

impl<'s, 'a, W> Context<'s, 'a, W> {
    pub(crate) fn new(frame: &'s mut Frame<'a, W>, id: Id, has_steps: bool) -> Self {
        let step_claims = has_steps.then(|| mem::take(&mut frame.tween_index().step_claims));
        Self {
            frame,
            id,
            has_moved: false,
            step_claims,
            peeked: None,
        }
    }

    #[inline]
    pub(crate) fn step_claims(&self) -> &[StepClaim] {
        self.step_claims.as_deref().unwrap_or_default()
    }

    #[inline]
    pub(crate) fn forget_step_claims(&mut self, from: usize) {
        self.step_claims
            .iter_mut()
            .for_each(|all| all.truncate(from));
    }

    /// Takes `places` from the moves that have them. Before those let go, `inspect` can have them peek.
    pub(crate) fn claim(
        &mut self,
        places: &[Place],
        inspect: impl FnOnce(&mut Self, &Conflicts<'_>) -> bool,
    ) {
        let index = self.frame.tween_index();
        index.renew(self.id);
        index.set_places(self.id, true, None);
        self.has_moved |= !index.has_places(self.id, places);
        let tweens = self.frame.tweens_on(places, Some(self.id));
        if tweens.is_empty() {
            return;
        }
        let conflicts = Conflicts { tweens, places };
        let has_peeked = inspect(self, &conflicts);
        for &id in &conflicts.tweens {
            // One whose turn in this frame is still to come would else stand still for it.
            let run = self.frame.tween_index().get(id).and_then(|entry| entry.run);
            if has_peeked || run.is_some_and(|run| self.frame.is_yet_to_step(run)) {
                self.peek_one(id, places, Side::Now);
            }
        }
        self.evict(&conflicts.tweens, places);
    }

    pub(crate) fn peek(&mut self, conflicts: &Conflicts<'_>, side: Side) {
        for &id in &conflicts.tweens {
            self.peek_one(id, conflicts.places, side);
        }
    }

    fn peek_one(&mut self, id: Id, places: &[Place], side: Side) {
        for &place in places {
            self.frame.ask(id, Query::Peek(side, place));
        }
    }

    /// Takes `places` from the older moves that have them, and returns the newer ones that do.
    pub(crate) fn reassert(&mut self, places: &[Place]) -> Vec<Id> {
        let conflicts = self.frame.tweens_on(places, Some(self.id));
        let mut age = |id| {
            let (age, run) = (self.frame.tween_index().get(id))
                .map_or((0, None), |entry| (entry.age, entry.run));
            (age, run.map(|run| self.frame.start_order(run)))
        };
        let own = age(self.id);
        let (older, newer): (Vec<_>, _) = conflicts.into_iter().partition(|&id| age(id) <= own);
        self.evict(&older, places);
        newer
    }

    fn evict(&mut self, conflicts: &[Id], places: &[Place]) {
        self.command(
            conflicts,
            places.iter().map(|&place| Command::GiveUp(place)),
        );
    }

    pub(crate) fn command(
        &mut self,
        tweens: &[Id],
        commands: impl Iterator<Item = Command> + Clone,
    ) {
        for &id in tweens {
            commands
                .clone()
                .for_each(|command| self.frame.push_command(id, command));
        }
        for run in self.frame.runs_of(tweens) {
            self.frame.deliver_commands(run);
        }
    }

    pub(crate) fn report_unknown(&mut self, target: &'static str) {
        let error = format_args!(
            "the target `{target}` has neither an `identity` nor a `place`, so its tweens cannot be \
             found, and two on one value will fight; give it one, or declare it with `target!`"
        );
        self.frame.tween_index().complain_once(target, error);
    }

    pub(crate) fn end_offset(&mut self) {
        const UNSEEN: &str = "a punch or shake has ended unseen, since `Scheduler::present` has never \
                              been called; draw the world inside `scheduler.present(&mut world, |world| ..)`";
        let index = self.frame.tween_index();
        if !index.has_presented {
            index.complain_once(UNSEEN, format_args!("{UNSEEN}"));
        }
    }
}

impl<W> Drop for Context<'_, '_, W> {
    fn drop(&mut self) {
        if let Some(mut step_claims) = self.step_claims.take() {
            step_claims.clear();
            self.frame.tween_index().step_claims = step_claims;
        }
    }
}
