//! Finding the tweens that are on a value.
//!
//! Each candidate is asked whether its places overlap those sought. Where targets have identities,
//! the scheduler's marks narrow the candidates to those with the same identity or with none.

use alloc::rc::Rc;
use alloc::vec::Vec;
use core::cell::Cell;

use super::timeline::{Phase, Role, Timeline};
use crate::scheduler::complain;
use crate::tween::targets::place::Place;
use crate::{Frame, Handle, Mark};

/// A set of runs that the scheduler keeps an index of.
#[derive(Clone, Copy, Hash)]
pub(crate) enum Group {
    Tweens,
    TweensOn(Option<Mark>),
    Layers,
    LayersOn(Option<Mark>),
}

impl Group {
    #[inline]
    pub(crate) fn mark(self) -> Mark {
        Mark::of(&self)
    }
}

#[inline]
pub(super) fn visit_marks<W>(tween: &impl Timeline<W>, visit: &mut dyn FnMut(Mark)) {
    visit(Group::Tweens.mark());
    if tween.contents().layers {
        visit(Group::Layers.mark());
    }
    // A sequence has the same target again and again. A repeat further apart does no harm.
    let mut last = None;
    tween.visit_identities(&mut |role, identity| {
        if last.replace((role, identity)) != Some((role, identity)) {
            visit(Group::TweensOn(identity).mark());
            if role == Role::Adds {
                visit(Group::LayersOn(identity).mark());
            }
        }
    });
}

/// Whether the tween that is playing was itself started, or else is inside a coroutine.
pub(super) fn is_in_own_run<W>(cx: &Frame<'_, W>) -> bool {
    (cx.handle()).is_some_and(|run| cx.has_mark(run, Group::Tweens.mark()))
}

/// What to do about a tween that is on one of the places.
#[derive(Clone, Copy)]
enum Purpose {
    Find,
    /// Find it if it is playing, and has yet to finish overwriting the value.
    FindMove,
    Kill {
        role: Role,
        even_waiting: bool,
    },
}

pub(super) struct Question {
    places: Rc<[Place]>,
    purpose: Purpose,
    is_found: Rc<Cell<bool>>,
}

impl Question {
    pub(super) fn answer<W>(&self, tween: &impl Timeline<W>, cx: &mut Frame<'_, W>) {
        let Some(run) = cx.handle() else { return };
        let role = match self.purpose {
            Purpose::Find => None,
            Purpose::FindMove if tween.current_phase() == Phase::Playing => Some(Role::Moves),
            Purpose::FindMove => return,
            Purpose::Kill { role, even_waiting } => match tween.current_phase() {
                Phase::Waiting if !even_waiting => return,
                _ if cx.is_idle(run) => return,
                _ => Some(role),
            },
        };
        let mut own = Vec::new();
        tween.gather_places(role, cx.world, &mut own);
        let is_sought = |own: &Place| self.places.iter().any(|place| place.overlaps(own));
        if own.iter().any(is_sought) {
            self.is_found.set(true);
            // It ends itself, so that this works also if it was busy when it was asked.
            if let Purpose::Kill { .. } = self.purpose {
                cx.terminate(run);
            }
        }
    }
}

/// The tweens that may be on a value with this identity, in start order.
fn candidates<W>(identity: Option<Mark>, cx: &Frame<'_, W>) -> Vec<Handle> {
    let is_all_known = || cx.select(Group::TweensOn(None).mark()).is_empty();
    if identity.is_some() && is_all_known() {
        return cx.select(Group::TweensOn(identity).mark());
    }
    let mut runs = cx.select(Group::Tweens.mark());
    if identity.is_some() {
        let marks = [identity, None].map(|identity| Group::TweensOn(identity).mark());
        runs.retain(|&run| marks.iter().any(|&mark| cx.has_mark(run, mark)));
    }
    runs
}

fn complain_of_unknown(places: &[Place]) {
    if places.iter().any(Place::is_unknown) {
        complain(format_args!(
            "the tweens on a value cannot be found, since its `Target` has neither an `identity` \
             nor a `place`"
        ));
    }
}

/// The tweens that are on any of `places`, in start order.
pub(crate) fn find<W>(
    identity: Option<Mark>,
    places: Vec<Place>,
    cx: &mut Frame<'_, W>,
) -> Vec<Handle> {
    complain_of_unknown(&places);
    ask(Purpose::Find, identity, places, cx)
}

/// Whether another run is overwriting a value that `tween` has a layer on.
pub(super) fn is_moved_by_another<W>(tween: &impl Timeline<W>, cx: &mut Frame<'_, W>) -> bool {
    let mut places = Vec::new();
    tween.gather_places(Some(Role::Adds), cx.world, &mut places);
    !ask(Purpose::FindMove, tween.owners().sole(), places, cx).is_empty()
}

fn ask<W>(
    purpose: Purpose,
    identity: Option<Mark>,
    places: Vec<Place>,
    cx: &mut Frame<'_, W>,
) -> Vec<Handle> {
    let (places, is_found) = (Rc::<[Place]>::from(places), Rc::new(Cell::new(false)));
    let mut runs = candidates(identity, cx);
    runs.retain(|&run| {
        let question = Question {
            places: places.clone(),
            purpose,
            is_found: is_found.clone(),
        };
        cx.send(run, question);
        is_found.take()
    });
    runs
}

/// Kills the other tweens that are on the values of one that is about to begin.
pub(super) fn take_over<W>(tween: &impl Timeline<W>, cx: &mut Frame<'_, W>) {
    let (own, is_found) = (cx.handle(), Rc::<Cell<bool>>::default());
    for role in [Role::Moves, Role::Adds] {
        let mut places = Vec::new();
        tween.gather_places(Some(role), cx.world, &mut places);
        complain_of_unknown(&places);
        if places.is_empty() {
            continue;
        }
        let (places, mut even_waiting) = (Rc::<[Place]>::from(places), true);
        for run in candidates(tween.owners().sole(), cx) {
            if Some(run) == own {
                even_waiting = false;
                continue;
            }
            let question = Question {
                places: places.clone(),
                purpose: Purpose::Kill { role, even_waiting },
                is_found: is_found.clone(),
            };
            cx.send(run, question);
        }
    }
}
