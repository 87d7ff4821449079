//! Making punches and shakes add up, with one another and with moves.
//!
//! Each is a [`Layer`](super::timeline::Layer): an offset on whatever value it finds. The layers on
//! one value form a stack. Before a tween touches a value it has the layers above it lifted off,
//! and afterwards it has them laid on again:
//!
//! ```text
//! rest + punch + shake   lift    rest   write    rest'   lay    rest' + punch + shake
//! ```
//!
//! Nobody keeps that stack, and no target needs an identity. A tween knows that it is covered when
//! its value is not as it left it, and a layer knows that it is on top when its value is. Lifting
//! puts back the very bits that were there, so no rounding error is ever left.
//!
//! Offsets that cancel, as whole numbers often do, let a layer lift from beneath them. They are
//! then left as a *cycle*, in which each lies on what another left. That is harmless: lifting until
//! nothing can be lifted still ends at the bare value. A layer that finds itself in one lifts by
//! force, has the rest of the cycle follow, and gives the value back.
//!
//! A layer inside a coroutine cannot be asked to lift. It goes beneath those that can, and takes
//! its offset off by subtraction if it is covered by another like it. A move overwrites it, so it
//! asks whether there is one.

use alloc::rc::{Rc, Weak};
use alloc::vec::Vec;
use core::cell::Cell;
use core::mem;
use core::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::builder::Tween;
use super::callbacks::Callbacks;
use super::search::{self, Group};
use super::timeline::{Gone, Owners, Progress, Timeline, Track, Writer};
use crate::{Frame, Handle};

/// How many layers there are in the process. It decides no result: while there are none, tweens
/// only save themselves a look at their values.
static COUNT: AtomicUsize = AtomicUsize::new(0);

#[inline]
pub(super) fn exist() -> bool {
    COUNT.load(Relaxed) != 0
}

/// Counts the layer that holds it.
pub(crate) struct Presence(());

impl Default for Presence {
    fn default() -> Self {
        #[cfg(target_has_atomic = "ptr")]
        COUNT.fetch_add(1, Relaxed);
        // A machine that cannot count safely remembers only that there has been one.
        #[cfg(not(target_has_atomic = "ptr"))]
        COUNT.store(1, Relaxed);
        Self(())
    }
}

impl Clone for Presence {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl Drop for Presence {
    fn drop(&mut self) {
        #[cfg(target_has_atomic = "ptr")]
        COUNT.fetch_sub(1, Relaxed);
    }
}

/// What one tween asks of the layers of another.
pub(super) enum Request {
    /// Lift those that are on top, and say whether there were any. A run that is busy gets this
    /// only when the asker has stopped listening, and then does nothing.
    Lift(Weak<Cell<bool>>),
    Lay,
}

impl Request {
    pub(super) fn grant<W>(&self, tween: &mut impl Timeline<W>, world: &mut W) {
        match self {
            Self::Lift(reply) => {
                if let Some(reply) = reply.upgrade() {
                    reply.set(lift_own(tween, world));
                }
            }
            // If a target is gone, the tween's next step finds that out as well.
            Self::Lay => _ = lay_own(tween, false, world),
        }
    }
}

fn lift_own<W>(tween: &mut impl Timeline<W>, world: &mut W) -> bool {
    let mut has_lifted = false;
    loop {
        let mut has_lifted_more = false;
        tween.visit_layers(false, &mut |layer| has_lifted_more |= layer.lift(world));
        if !has_lifted_more {
            return has_lifted;
        }
        has_lifted = true;
    }
}

fn lay_own<W>(tween: &mut impl Timeline<W>, is_hidden: bool, world: &mut W) -> Progress {
    let mut is_gone = false;
    tween.visit_layers(true, &mut |layer| {
        is_gone |= layer.lay(is_hidden, world).is_err()
    });
    if is_gone { Err(Gone) } else { Ok(()) }
}

/// Takes the layers of a tween that has been cut short off its values.
pub(super) fn remove<K: Track, C: Callbacks<K::World>>(
    tween: &mut Tween<K, C>,
    cx: &mut Frame<'_, K::World>,
) {
    if tween.contents().layers {
        let mut lifted = Lifted::default();
        lifted.lift(tween, cx);
        lifted.lay_others(cx);
    }
}

#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
enum Extent {
    #[default]
    Nothing,
    /// The tween's own layers, and those that cover the values that it is playing on.
    Covers,
    Everything,
}

/// The layers that one tween has lifted, and must lay again.
#[derive(Default)]
pub(super) struct Lifted {
    extent: Extent,
    is_hidden: bool,
    runs: Vec<Handle>,
    reply: Option<Rc<Cell<bool>>>,
}

impl Lifted {
    /// Bares the values that `tween` is playing on.
    #[inline]
    pub(super) fn lift<K: Track, C: Callbacks<K::World>>(
        &mut self,
        tween: &mut Tween<K, C>,
        cx: &mut Frame<'_, K::World>,
    ) {
        if self.extent < Extent::Covers && exist() {
            self.lift_to(Extent::Covers, tween, cx);
        }
    }

    /// Bares every value, for a tween that cannot tell whether the next one is covered.
    #[inline]
    pub(super) fn lift_all<K: Track, C: Callbacks<K::World>>(
        &mut self,
        tween: &mut Tween<K, C>,
        cx: &mut Frame<'_, K::World>,
    ) {
        if self.extent < Extent::Everything && exist() {
            self.lift_to(Extent::Everything, tween, cx);
        }
    }

    /// Makes the tween's layers the lowest. During its callbacks they cannot be lifted, and must
    /// not keep others from being.
    pub(super) fn go_beneath<K: Track, C: Callbacks<K::World>>(
        &mut self,
        tween: &mut Tween<K, C>,
        cx: &mut Frame<'_, K::World>,
    ) {
        if tween.contents().layers {
            self.lift_all(tween, cx);
        }
    }

    #[inline(never)]
    fn lift_to<K: Track, C: Callbacks<K::World>>(
        &mut self,
        extent: Extent,
        tween: &mut Tween<K, C>,
        cx: &mut Frame<'_, K::World>,
    ) {
        // Layers that cannot be asked to lift must lie beneath those that can.
        let is_hidden = tween.contents().layers && is_hidden(tween, cx);
        self.is_hidden = is_hidden;
        let extent = if is_hidden {
            Extent::Everything
        } else {
            extent
        };
        self.extent = extent;
        let covers = self.unstack(extent, tween, cx);
        let was_covered = !covers.is_empty();
        if was_covered {
            tween.plan_mut().covers = Some(covers.into());
        }
        // What is still laid has had its value changed behind its back, or is part of a cycle.
        loop {
            let mut is_stuck = false;
            tween.visit_layers(false, &mut |layer| {
                is_stuck = is_stuck || layer.force_lift(cx.world);
            });
            if !is_stuck {
                return;
            }
            let writer = if !is_hidden {
                let before = self.runs.len();
                let has_own = lift_own(tween, cx.world);
                self.unstack(Extent::Everything, tween, cx);
                let is_alone = !was_covered && !has_own && self.runs.len() == before;
                if is_alone {
                    Writer::Unknown
                } else {
                    Writer::Move
                }
            } else if search::is_moved_by_another(tween, cx) {
                Writer::Move
            } else {
                Writer::Layer
            };
            tween.visit_layers(false, &mut |layer| layer.give_back(writer, cx.world));
            lift_own(tween, cx.world);
        }
    }

    /// Lifts layers until none can be, or until `extent` is reached. Returns the runs whose layers
    /// were on the tween's values.
    fn unstack<K: Track, C: Callbacks<K::World>>(
        &mut self,
        extent: Extent,
        tween: &mut Tween<K, C>,
        cx: &mut Frame<'_, K::World>,
    ) -> Vec<Handle> {
        let at = tween.position();
        let settle = |tween: &mut Tween<K, C>, world: &mut K::World| {
            lift_own(tween, world);
            tween.disturbance(at, world)
        };
        let is_enough = |disturbance: f32| extent == Extent::Covers && disturbance == 0.0;
        let (mut disturbance, mut covers) = (settle(tween, cx.world), Vec::new());
        if is_enough(disturbance) {
            return covers;
        }
        let known = tween.plan().covers.as_deref();
        let (mut runs, mut is_everyone) = (known.cloned().unwrap_or_default(), false);
        loop {
            let before = self.runs.len();
            // A layer that was started later is most often higher.
            for &run in runs.iter().rev() {
                if self.ask(run, cx) {
                    let now = settle(tween, cx.world);
                    if mem::replace(&mut disturbance, now) != now {
                        covers.insert(0, run);
                    }
                    if is_enough(now) {
                        return covers;
                    }
                }
            }
            match (self.runs.len() > before, is_everyone) {
                (true, _) => {}
                (false, true) => return covers,
                (false, false) => (runs, is_everyone) = (with_layers(tween, cx), true),
            }
        }
    }

    fn ask<W>(&mut self, run: Handle, cx: &mut Frame<'_, W>) -> bool {
        let reply = self.reply.get_or_insert_default();
        if Some(run) != cx.handle() {
            cx.send(run, Request::Lift(Rc::downgrade(reply)));
        }
        let has_lifted = reply.take();
        self.runs.extend(has_lifted.then_some(run));
        has_lifted
    }

    #[inline]
    pub(super) fn lay<W>(
        &mut self,
        tween: &mut impl Timeline<W>,
        cx: &mut Frame<'_, W>,
    ) -> Progress {
        if mem::take(&mut self.extent) == Extent::Nothing {
            return Ok(());
        }
        let progress = lay_own(tween, self.is_hidden, cx.world);
        self.lay_others(cx);
        progress
    }

    fn lay_others<W>(&mut self, cx: &mut Frame<'_, W>) {
        self.reply = None;
        while let Some(run) = self.runs.pop() {
            cx.send(run, Request::Lay);
        }
    }
}

/// Whether a tween with layers is inside another instruction, where no request reaches it.
fn is_hidden<W>(tween: &mut impl Timeline<W>, cx: &Frame<'_, W>) -> bool {
    if cx.handle().is_none_or(|run| cx.is_executing(run)) {
        return !search::is_in_own_run(cx);
    }
    // A run that has ended has lost its marks.
    let mut was_hidden = false;
    tween.visit_layers(false, &mut |layer| was_hidden |= layer.was_hidden());
    was_hidden
}

/// The runs whose layers may be on a tween's values.
fn with_layers<W>(tween: &impl Timeline<W>, cx: &Frame<'_, W>) -> Vec<Handle> {
    match tween.owners() {
        Owners::Nobody => Vec::new(),
        Owners::Anyone => cx.select(Group::Layers.mark()),
        Owners::One(identity) => [Some(identity), None]
            .into_iter()
            .flat_map(|identity| cx.select(Group::LayersOn(identity).mark()))
            .collect(),
    }
}
