//! The vocabulary that tweens, their tracks and sequences share.
//!
//! A timeline is a cursor that moves either way through *events*: moments at which a start value
//! is read, a run ends, or a callback fires. Whatever drives one repeats these calls:
//!
//! ```text
//! while let Some(at) = next_event(), and at is not past the goal {
//!     show(at);     // write every value as of that moment
//!     fire_next();  // call what listens to the event
//!     cross();      // handle it, and write what that changes
//! }
//! show(goal);
//! ```
//!
//! Since every event sees the world as of its own moment, it does not matter where frames fall.
//!
//! These items are `pub` because public bounds mention them, but users cannot name them.

use alloc::boxed::Box;
use alloc::string::String;
use alloc::vec::Vec;
use core::any::Any;
use core::ops::{BitOr, Range};

use super::builder::Tween;
use super::plan::{Plan, Speed};
use crate::Frame;
use crate::tween::index::OffsetAction;
use crate::tween::index::context::{Conflicts, Context};
use crate::tween::index::losses::{Loss, Losses};
use crate::tween::targets::place::Place;

pub type Nanos = u64;

/// The length of what never ends, and of what is not yet measured. Sums saturate to it.
pub const FOREVER: Nanos = Nanos::MAX;

/// The time between the two moments at which a move is looked at, to find its velocity.
pub const VELOCITY_INTERVAL: Nanos = 4_000_000;

/// The share of a run that has passed at `at`. A run of no length is at the end it is heading for.
#[inline]
pub fn share(at: Nanos, length: Nanos, motion: Motion) -> f32 {
    if at < length {
        // Multiplies by the inverse because the fast path does, and the two must agree.
        (at as f64 * (length as f64).recip()) as f32
    } else if length > 0 || motion.forward {
        1.0
    } else {
        0.0
    }
}

/// A target is gone, so the whole tween must end.
pub struct Gone;

pub type Progress = Result<(), Gone>;

/// The address that was written to, or zero if a change of it need not be noticed.
pub type Written = Result<usize, Gone>;

/// How a cursor is moving.
#[derive(Clone, Copy, Default)]
pub struct Motion {
    pub forward: bool,
    /// Whether callbacks fire. Seeking is not live.
    pub live: bool,
    /// Whether frames take it backwards, whichever way a seek does.
    pub heads_back: bool,
    /// Whether a sequence around it is past its first run, and so has claimed its values.
    pub is_again: bool,
    /// Whether the moment is only shown, and not gone to.
    pub is_peek: bool,
}

impl Motion {
    pub fn quiet(forward: bool) -> Self {
        Self {
            forward,
            ..Self::default()
        }
    }
}

/// What a track is to show.
#[derive(Clone, Copy)]
pub struct Moment<'m> {
    /// The time from the start of the track.
    pub at: Nanos,
    pub motion: Motion,
    pub lap: Lap,
    pub losses: &'m Losses,
}

/// Which run a tween is in.
#[derive(Clone, Copy, Default)]
pub struct Lap {
    pub run: u64,
    /// Whether it builds on the earlier ones.
    pub is_incremental: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Phase {
    /// Before the first run.
    Waiting,
    Playing,
    /// `on_loop` has fired, and the next run or the completion has yet to follow. A callback can
    /// pause or kill the tween here.
    RunEnded,
    Complete,
}

/// How a track treats the world.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// It overwrites values, and claims them.
    Moves,
    /// It adds an offset while the world is drawn.
    Adds,
    /// It calls a setter.
    Sets,
}

/// What there is anywhere in a timeline, so that a frame need not look for it.
#[derive(Clone, Copy, Default)]
pub struct Contents {
    /// Anything that needs the frame as it plays.
    pub callbacks: bool,
    pub updates: bool,
    pub moves: bool,
    pub offsets: bool,
}

impl BitOr for Contents {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self {
            callbacks: self.callbacks | other.callbacks,
            updates: self.updates | other.updates,
            moves: self.moves | other.moves,
            offsets: self.offsets | other.offsets,
        }
    }
}

/// Where the sequences around a step are in their loops, and which way they take it.
#[derive(Clone, Copy)]
pub struct LoopState {
    pub has_repeated: bool,
    pub will_repeat: bool,
    pub forward: bool,
}

impl LoopState {
    pub fn new(forward: bool) -> Self {
        Self {
            has_repeated: false,
            will_repeat: false,
            forward,
        }
    }
}

/// Which leaves a visit has to reach. It may reach others too: a short sequence shows all of its own.
#[derive(Clone, Copy)]
pub enum Search {
    All,
    /// Those that were on this place at the last visit of all.
    On(Place),
    /// Enough of them to tell whether their values have moved in memory.
    Sample,
    /// All, in any order, for a visitor that is likely to find what it found the last time.
    Again,
}

/// It returns whether it has found what it looks for, which ends the visit.
pub type LeafVisitor<'v, W> = &'v mut dyn FnMut(Leaf<'_, W>) -> bool;

/// A tween that has no steps: a step of a sequence, or one by itself.
pub struct Leaf<'l, W> {
    pub(super) track: &'l dyn Track<World = W>,
    pub(super) plan: &'l mut Option<Box<Plan>>,
    pub(super) world: &'l mut W,
    pub has_begun: bool,
    pub is_playing: bool,
    pub is_unfinished: bool,
}

impl<W: 'static> Leaf<'_, W> {
    /// Shows where each of its values is now.
    pub fn visit_places(self, mut visit: impl FnMut(Place)) {
        (self.track).visit_places(self.world, &mut |place, _| visit(place));
    }

    pub fn losses(&self) -> &Losses {
        &Plan::of(self.plan.as_deref()).losses
    }

    /// If it is a move that is on `place`, notes that and returns true.
    pub fn lose(&mut self, loss: Loss, place: Place) -> bool {
        let (track, mut is_hit) = (self.track, false);
        if track.role() == Some(Role::Moves) {
            track.visit_places(self.world, &mut |own, components| {
                let some = own.components_under(&place, components.len());
                if !some.is_empty() {
                    let some = components.start + some.start..components.start + some.end;
                    let plan = self.plan.get_or_insert_with(|| Box::new(Plan::DEFAULT));
                    plan.losses.note(loss, some, track.components());
                    is_hit = true;
                }
            });
        }
        is_hit
    }
}

/// A sequence, taken apart so that it can be copied without its type being known.
#[cfg_attr(
    not(feature = "serde"),
    expect(dead_code, reason = "only a registry reads it")
)]
pub struct Outline<'o, W> {
    /// Its clock, around its track without the steps.
    pub(crate) frame: Tween<Box<dyn Any>>,
    pub(crate) steps: Vec<&'o dyn Timeline<W>>,
}

/// A whole tween, delay and loops included, with its type erased. Times count from its start.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a tween or sequence on the world `{W}`",
    note = "a value that is not `Tweenable` needs `.lerp(|start, end, t| ..)`"
)]
pub trait Timeline<W>: Any {
    fn length(&self) -> Nanos;

    /// Unlike a length of [`FOREVER`], this is false of what merely has not been measured yet.
    fn is_endless(&self) -> bool;

    fn contents(&self) -> Contents;

    fn current_phase(&self) -> Phase;

    fn next_event(&mut self, motion: Motion) -> Option<Nanos>;

    /// Writes the values for `at`, which must not be past the next event.
    fn show(&mut self, at: Nanos, motion: Motion, cx: &mut Context<'_, '_, W>) -> Progress;

    /// Calls what listens to the next event, and says if anything did. This and `cross` need the
    /// event's moment to have been shown.
    fn fire_next(&mut self, motion: Motion, cx: &mut Frame<'_, W>) -> bool;

    fn cross(&mut self, motion: Motion, cx: &mut Context<'_, '_, W>) -> Progress;

    /// Of one that is back at its start: undoes the jumps with which it began.
    fn undo_jumps(&mut self, world: &mut W) -> Progress;

    /// Readies it to be a step of a sequence.
    fn become_step(&mut self);

    /// Divides every length by `speed`, so that a sequence needs only one clock.
    fn scale_time(&mut self, speed: Speed);

    fn fire_update(&mut self, cx: &mut Frame<'_, W>);

    fn fire_kill(&mut self, cx: &mut Frame<'_, W>);

    /// Acts on the offsets that are playing.
    fn draw(&mut self, act: OffsetAction, world: &mut W);

    /// Returns whether the visitor has found what it looks for.
    fn visit_leaves(
        &mut self,
        search: Search,
        loops: LoopState,
        world: &mut W,
        visit: LeafVisitor<'_, W>,
    ) -> bool;

    /// `None` unless it is a sequence with no callback or curve of the user's.
    fn outline(&self) -> Option<Outline<'_, W>>;
}

/// What one run of a tween does. The methods match those of [`Timeline`], but times count from the
/// start of the run. The defaults suit a track that has neither a target nor steps.
#[diagnostic::on_unimplemented(
    message = "this tween does not know how to move its value",
    note = "a value that is not `Tweenable` needs `.lerp(|start, end, t| ..)`"
)]
pub trait Track: 'static {
    type World;

    /// A few words for the tracker.
    fn summary(&self) -> String;

    fn length(&self) -> Nanos;

    fn scale_time(&mut self, speed: Speed);

    fn show(&mut self, moment: Moment<'_>, cx: &mut Context<'_, '_, Self::World>) -> Written;

    /// Whether [`Self::show_inside`] can stand in for [`Self::show`].
    fn has_fast_path(&self) -> bool {
        false
    }

    /// What [`Self::show`] does with no laps or losses, given a share strictly between 0 and 1.
    fn show_inside(&mut self, _t: f32, _world: &mut Self::World) -> Written {
        Ok(0)
    }

    /// The same, if that takes no call. It returns what was written to.
    #[inline(always)]
    fn show_plainly(&mut self, _t: f32, _world: &mut Self::World) -> Option<usize> {
        None
    }

    fn is_endless(&self) -> bool {
        self.length() == FOREVER
    }

    // For a track with a target.

    fn role(&self) -> Option<Role> {
        None
    }

    /// What to call its target.
    fn label(&self) -> &'static str {
        ""
    }

    /// How many components its values have in all.
    fn components(&self) -> usize {
        0
    }

    /// Shows where each of its values is, and which of the components it has.
    fn visit_places(&self, _world: &mut Self::World, _visit: &mut dyn FnMut(Place, Range<usize>)) {}

    /// Looks at how the moves that it is about to replace are moving, and says whether it did.
    fn read_velocity(
        &mut self,
        _conflicts: &Conflicts<'_>,
        _stage: &mut Context<'_, '_, Self::World>,
    ) -> bool {
        false
    }

    /// Reads the start value. Called before every first run, but it reads only once.
    fn begin(&mut self, _world: &mut Self::World) -> Progress {
        Ok(())
    }

    /// Whether the track is fit to be shown: false of one that has yet to read its start value.
    fn has_begun(&self) -> bool {
        true
    }

    /// What is wrong with a track that was loaded.
    fn flaw(&self) -> Option<&'static str> {
        None
    }

    fn become_step(&mut self) {}

    fn undo_jumps(&mut self, _losses: &Losses, _world: &mut Self::World) -> Progress {
        Ok(())
    }

    fn draw(&mut self, _act: OffsetAction, _world: &mut Self::World) {}

    /// Takes a new end value. There is no `heading` before the first run.
    fn retarget(
        &mut self,
        _end: &dyn Any,
        _heading: Option<Heading>,
        _world: &mut Self::World,
    ) -> Result<Retargeted, Gone> {
        Ok(Retargeted::Refused(None))
    }

    // For a track with steps.

    #[inline(always)]
    fn has_steps(&self) -> bool {
        false
    }

    fn contents(&self) -> Contents {
        Contents::default()
    }

    fn next_event(&mut self, _motion: Motion) -> Option<Nanos> {
        None
    }

    fn fire_next(&mut self, _motion: Motion, _cx: &mut Frame<'_, Self::World>) -> bool {
        false
    }

    fn cross(&mut self, _motion: Motion, _stage: &mut Context<'_, '_, Self::World>) -> Progress {
        Ok(())
    }

    /// Its steps in order: all, or those that are playing.
    fn visit_steps(&mut self, _all: bool, _visit: &mut dyn FnMut(&mut dyn Timeline<Self::World>)) {}

    fn visit_leaves(
        &mut self,
        _search: Search,
        _loops: LoopState,
        _world: &mut Self::World,
        _visit: LeafVisitor<'_, Self::World>,
    ) -> bool {
        false
    }

    fn outline(&self) -> Option<Parts<'_, Self::World>> {
        None
    }
}

/// A track without its steps, and the steps.
pub type Parts<'p, W> = (Box<dyn Any>, Vec<&'p dyn Timeline<W>>);

/// Where a tween is when it is retargeted.
#[derive(Clone, Copy)]
pub struct Heading {
    /// The share of the track, and whether it is growing.
    pub t: f32,
    pub is_growing: bool,
    pub lap: Lap,
    /// Whether it has come to an end, and is being kept.
    pub is_over: bool,
    pub loops: bool,
    pub is_in_time: bool,
}

pub enum Retargeted {
    /// The track now leads from the present value to the new end.
    Restarted,
    /// It gets to the new end in what is left of the run.
    Bent,
    /// It had that end already.
    Unchanged,
    /// It takes no end value, or only one of the named type.
    Refused(Option<&'static str>),
}
