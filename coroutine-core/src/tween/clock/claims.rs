//! The newest move wins.
//!
//! A move claims its values as it begins to write them, and holds them until it ends. So does a sequence,
//! for each value that one of its steps has begun on. What a newer move takes is lost to all of the older
//! one, later steps and loops included, until that is told to play again.

use alloc::vec::Vec;
use core::any::TypeId;
use core::iter;

use super::builder::Tween;
use super::callbacks::Callbacks;
use super::plan::Plan;
use super::run::{TweenEnd, is_fixed_step};
use super::timeline::{
    Leaf, LoopState, Motion, Phase, Role, Search, Timeline, Track, VELOCITY_INTERVAL,
};
use crate::tween::index::context::Context;
use crate::tween::index::losses::{Loss, Losses};
use crate::tween::index::{Command, Registration, Side};
use crate::tween::targets::place::Place;
use crate::{Frame, Mark};

/// Adds the places of a move, less what has been taken from it.
fn add_held_places<W: 'static>(
    track: &dyn Track<World = W>,
    losses: &Losses,
    world: &mut W,
    places: &mut Vec<Place>,
) {
    track.visit_places(world, &mut |place, all| {
        losses.kept(all.clone(), |some| {
            places.push(place.components(some.start - all.start..some.end - all.start, all.len()));
        });
    });
}

fn sorted(mut places: Vec<Place>) -> Vec<Place> {
    places.sort_unstable();
    places.dedup();
    places.shrink_to_fit();
    places
}

/// What a tween with no steps does, in a sequence or not.
impl<K: Track, C: Callbacks<K::World>> Tween<K, C> {
    /// Comes before a move reads its start value.
    pub(super) fn claim(&mut self, motion: Motion, cx: &mut Context<'_, '_, K::World>) {
        self.plan
            .iter_mut()
            .for_each(|plan| plan.losses.regain(Loss::Covered));
        self.tell_sequence(Loss::Covered, cx);
        if !motion.is_again {
            let mut places = Vec::new();
            add_held_places(
                &self.track,
                &self.plan().losses,
                cx.frame.world,
                &mut places,
            );
            if places.iter().any(Place::is_unknown) {
                cx.report_unknown(self.track.label());
            }
            cx.claim(&places, |cx, conflicts| {
                self.track.read_velocity(conflicts, cx)
            });
        }
    }

    pub(super) fn tell_sequence(&self, loss: Loss, cx: &mut Context<'_, '_, K::World>) {
        if let (Some(step_claims), Some(Role::Moves)) = (&mut cx.step_claims, self.track.role()) {
            (self.track).visit_places(cx.frame.world, &mut |place, _| {
                step_claims.push((place, loss))
            });
        }
    }
}

/// What a tween that is no step of another does.
impl<K: Track, C: Callbacks<K::World>> Tween<K, C> {
    fn is_moving(&self) -> bool {
        let plan = self.plan();
        let is_under_way = self.is_in_runs() || (self.phase == Phase::Complete && plan.is_backward);
        is_under_way && plan.ending.is_none() && self.contents().moves
    }

    fn loop_state(&self) -> LoopState {
        LoopState::new(!self.plan().is_backward)
    }

    fn each_leaf(
        &mut self,
        search: Search,
        world: &mut K::World,
        visit: &mut dyn FnMut(Leaf<'_, K::World>),
    ) {
        self.visit_leaves(search, self.loop_state(), world, &mut |leaf| {
            visit(leaf);
            false
        });
    }

    /// The places of its values, in order.
    fn places(&mut self, search: Search, world: &mut K::World) -> Vec<Place> {
        let mut places = Vec::with_capacity(1);
        self.each_leaf(search, world, &mut |leaf| {
            leaf.visit_places(|place| places.push(place))
        });
        sorted(places)
    }

    /// The same for those that it has claimed and not lost.
    fn held_places(&mut self, search: Search, world: &mut K::World) -> Vec<Place> {
        let mut places = Vec::new();
        self.each_leaf(search, world, &mut |leaf| {
            if leaf.has_begun && leaf.track.role() == Some(Role::Moves) {
                add_held_places(
                    leaf.track,
                    &Plan::of(leaf.plan.as_deref()).losses,
                    leaf.world,
                    &mut places,
                );
            }
        });
        sorted(places)
    }

    /// Whether one of its values is there now.
    pub(super) fn is_on(&mut self, place: Place, world: &mut K::World) -> bool {
        self.visit_leaves(Search::On(place), self.loop_state(), world, &mut |leaf| {
            let mut is_on = false;
            leaf.visit_places(|own| is_on |= own.overlaps(&place));
            is_on
        })
    }

    /// Enters it in the index, unless it is there.
    pub(super) fn register(&mut self, cx: &mut Frame<'_, K::World>) {
        if cx.has_no_commands(self.registration.0)
            || cx.tween_index().get(self.registration.0).is_some()
        {
            return;
        }
        let is_run = cx.handle().is_some_and(|run| cx.has_mark(run, Mark::TWEEN));
        let id = cx.add_tween(TypeId::of::<Self>(), is_run, self.contents().offsets);
        self.registration = Registration(id);
        if is_run && self.track.has_fast_path() {
            cx.allow_arrays::<Self>();
        }
        #[cfg(feature = "serde")]
        self.draw(crate::tween::index::OffsetAction::RemoveSaved, cx.world);
        // One that is about to begin is indexed once, not twice.
        let is_due = !self.is_ticking && self.plan().delay == 0 && self.contents().moves;
        let places = self.places(Search::All, cx.world);
        cx.tween_index()
            .set_places(id, is_due || self.is_moving(), Some(places));
    }

    /// Brings its entry up to date, if its values seem to have moved in memory.
    pub(super) fn check_places(&mut self, cx: &mut Frame<'_, K::World>) {
        let sample = self.places(Search::Sample, cx.world);
        if sample.is_empty() || !cx.tween_index().has_places(self.registration.0, &sample) {
            self.locate(cx);
        }
    }

    fn locate(&mut self, cx: &mut Frame<'_, K::World>) {
        let places = self.places(Search::All, cx.world);
        cx.tween_index()
            .set_places(self.registration.0, self.is_moving(), Some(places));
    }

    /// Brings the index up to date after it has moved. Values that lie elsewhere in memory than they did
    /// may have hidden it from a newer move, or an older one from it.
    pub(super) fn update_entry(&mut self, cx: &mut Context<'_, '_, K::World>) {
        if cx.has_moved {
            self.locate(cx.frame);
            if self.is_moving() {
                let places = self.held_places(Search::All, cx.frame.world);
                let newer = cx.reassert(&places);
                cx.command(&newer, iter::once(Command::Reassert));
            }
        } else if cx.frame.tween_index().holds(cx.id) != self.is_moving() {
            cx.frame
                .tween_index()
                .set_places(cx.id, self.is_moving(), None);
        }
    }

    pub(super) fn reassert(&mut self, cx: &mut Context<'_, '_, K::World>) {
        let places = self.held_places(Search::All, cx.frame.world);
        cx.reassert(&places);
    }

    /// Forgets that it has lost anything.
    pub(super) fn regain(&mut self, world: &mut K::World) {
        self.each_leaf(Search::All, world, &mut |leaf| {
            if let Some(plan) = leaf.plan {
                plan.losses.regain(Loss::Taken);
            }
        });
        self.plan.iter_mut().for_each(|plan| plan.ending = None);
    }

    /// Makes it the newest move on the values that it has begun on.
    pub(super) fn reclaim(&mut self, cx: &mut Context<'_, '_, K::World>) {
        self.regain(cx.frame.world);
        cx.frame.tween_index().renew(cx.id);
        self.reassert(cx);
    }

    pub(super) fn give_up(&mut self, place: Place, world: &mut K::World) {
        if !self.is_moving() {
            return;
        }
        // To lose a value twice does a lone move no harm, and spares a batch a look at each of its own.
        let held = match self.track.has_steps() {
            true => self.held_places(Search::On(place), world),
            false => self.places(Search::All, world),
        };
        let mut is_cut_off = false;
        for taken in held.iter().filter_map(|own| own.shared_with(&place)) {
            self.each_leaf(Search::On(taken), world, &mut |mut leaf| {
                is_cut_off |= leaf.lose(Loss::Taken, taken) && leaf.is_unfinished;
            });
        }
        let has_work = &mut |leaf: Leaf<'_, K::World>| {
            leaf.is_unfinished && leaf.track.role().is_some() && !leaf.losses().is_all_taken()
        };
        if is_cut_off && !self.visit_leaves(Search::Again, self.loop_state(), world, has_work) {
            self.plan_mut().ending = Some(TweenEnd::Replaced);
        }
    }

    /// Writes the value at `place` as of the frame in progress, or just beside that, within the current run.
    pub(super) fn peek(&mut self, side: Side, place: Place, cx: &mut Frame<'_, K::World>) {
        let plan = self.plan();
        let Some(run) = cx
            .handle()
            .filter(|&run| !cx.is_paused(run) && !plan.is_paused)
        else {
            return;
        };
        let own_time = |nanos| (nanos as f64 * plan.speed.factor()) as u64;
        let owed = match cx.is_yet_to_step(run) && plan.is_fixed == is_fixed_step(cx) {
            true => own_time(self.delta(cx)),
            false => 0,
        };
        let (half, end) = (own_time(VELOCITY_INTERVAL / 2), self.run_end());
        let go = |from: u64, time, on: bool| match on != plan.is_backward {
            true => from.saturating_add(time),
            false => from.saturating_sub(time),
        };
        let now = go(self.position(), owed, true);
        let middle = now
            .min(end.saturating_sub(half))
            .max(self.run_start().saturating_add(half.saturating_add(1)));
        let at = match side {
            Side::Now => now,
            _ => go(middle, half, side == Side::After),
        };
        let motion = Motion {
            is_peek: true,
            ..self.motion(true)
        };
        let cx = &mut Context::new(cx, self.registration.0, false);
        cx.peeked = Some(place);
        // If a target is gone, the tween's next step finds that out as well.
        _ = self.show(at, motion, cx);
    }
}
