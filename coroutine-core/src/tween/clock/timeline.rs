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

use alloc::vec::Vec;
use core::ops::BitOr;

use super::plan::Speed;
use crate::tween::targets::place::Place;
use crate::{Frame, Mark};

pub type Nanos = u64;

/// The length of what never ends, and of what is not yet measured. Sums saturate to it.
pub const FOREVER: Nanos = Nanos::MAX;

/// The share of a run that has passed at `at`. A run of no length is at the end it is heading for.
#[inline]
pub fn share(at: Nanos, length: Nanos, motion: Motion) -> f32 {
    if at < length {
        // Multiplies by the inverse because a glide does, and the two must agree.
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

/// How a cursor is moving.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Motion {
    pub forward: bool,
    /// Whether callbacks fire. Seeking is not live.
    pub live: bool,
}

impl Motion {
    pub fn live(forward: bool) -> Self {
        let live = true;
        Self { forward, live }
    }

    pub fn quiet(forward: bool) -> Self {
        let live = false;
        Self { forward, live }
    }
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

/// How a track treats its value.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Role {
    /// It overwrites it.
    Moves,
    /// It adds an offset to whatever is there, as a [`Layer`].
    Adds,
}

/// What there is anywhere in a timeline, so that a frame need not look for it.
#[derive(Clone, Copy, Default)]
pub struct Contents {
    /// Anything that needs the frame as it plays.
    pub callbacks: bool,
    pub updates: bool,
    pub layers: bool,
}

impl BitOr for Contents {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self {
            callbacks: self.callbacks | other.callbacks,
            updates: self.updates | other.updates,
            layers: self.layers | other.layers,
        }
    }
}

/// The identities of all that a timeline moves.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Owners {
    #[default]
    Nobody,
    One(Mark),
    /// Several, or a target that has none.
    Anyone,
}

impl Owners {
    pub fn sole(self) -> Option<Mark> {
        match self {
            Self::One(identity) => Some(identity),
            Self::Nobody | Self::Anyone => None,
        }
    }
}

impl BitOr for Owners {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        match (self, other) {
            (Self::Nobody, only) | (only, Self::Nobody) => only,
            _ if self == other => self,
            _ => Self::Anyone,
        }
    }
}

/// What is special about a timeline's next event.
#[derive(Clone, Copy, Default)]
pub struct Upcoming {
    /// [`Timeline::fire_next`] has something to do.
    pub is_heard: bool,
    /// It reads or overwrites a value that the timeline was not yet moving.
    pub takes_a_value: bool,
}

/// What is taken to have changed a value under a layer.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Writer {
    /// It replaced the value, offset and all.
    Move,
    /// It kept the offset.
    Layer,
    /// The program itself. A change that is smaller than the offset is taken to have kept it.
    Unknown,
}

/// An offset that lies on top of a value. Showing it only chooses the offset.
pub trait Layer<W> {
    /// Takes the offset off the components that are as they were left. Returns whether there were any.
    fn lift(&mut self, world: &mut W) -> bool;

    /// Writes what was beneath the offset whatever the value is now, and keeps that value. Returns
    /// whether there was an offset.
    fn force_lift(&mut self, world: &mut W) -> bool;

    /// After a forced lift, writes the kept value again, less the offset if it still had that.
    fn give_back(&mut self, writer: Writer, world: &mut W);

    /// Puts the offset on, unless it is on. A hidden layer is one that others cannot have lifted.
    fn lay(&mut self, is_hidden: bool, world: &mut W) -> Progress;

    /// What [`Self::lay`] was last told.
    fn was_hidden(&self) -> bool;
}

/// A whole tween, delay and loops included, with its type erased. Times count from its start.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a tween or sequence on the world `{W}`",
    note = "a value that is not `Tweenable` needs `.lerp(|start, end, t| ..)`"
)]
pub trait Timeline<W> {
    fn length(&self) -> Nanos;

    /// Unlike a length of [`FOREVER`], this is false of what merely has not been measured yet.
    fn is_endless(&self) -> bool;

    fn contents(&self) -> Contents;

    fn current_phase(&self) -> Phase;

    fn next_event(&mut self, motion: Motion) -> Option<Nanos>;

    /// Writes the values for `at`, which must not be past the next event.
    fn show(&mut self, at: Nanos, motion: Motion, world: &mut W) -> Progress;

    /// Describes the next event. This and the next two need its moment to have been shown.
    fn upcoming(&mut self, motion: Motion) -> Upcoming;

    fn fire_next(&mut self, motion: Motion, cx: &mut Frame<'_, W>);

    fn cross(&mut self, motion: Motion, world: &mut W) -> Progress;

    /// Of one that is back at its start: undoes the jumps with which it began.
    fn undo_jumps(&mut self, world: &mut W) -> Progress;

    /// Readies it to be a step of a sequence.
    fn become_step(&mut self);

    /// Divides every length by `speed`, so that a sequence needs only one clock.
    fn hasten(&mut self, speed: Speed);

    fn fire_update(&mut self, cx: &mut Frame<'_, W>);

    fn fire_kill(&mut self, cx: &mut Frame<'_, W>);

    /// Zero if the values that it is playing on are as it left them at `at`, with no layer of its
    /// own on them. Otherwise a number that changes as they do.
    fn disturbance(&mut self, at: Nanos, world: &mut W) -> f32;

    /// The layers that are playing, from the bottom up or from the top down.
    fn visit_layers(&mut self, upwards: bool, visit: &mut dyn FnMut(&mut dyn Layer<W>));

    fn owners(&self) -> Owners;

    fn visit_identities(&self, visit: &mut dyn FnMut(Role, Option<Mark>));

    /// Adds the places of its values: all, or those that it has yet to finish with in one role.
    fn gather_places(&self, unfinished: Option<Role>, world: &mut W, places: &mut Vec<Place>);
}

/// What one run of a tween does. The methods match those of [`Timeline`], but times count from the
/// start of the run. The defaults suit a track that has neither a target nor steps.
#[diagnostic::on_unimplemented(
    message = "this tween does not know how to move its value",
    note = "a value that is not `Tweenable` needs `.lerp(|start, end, t| ..)`"
)]
pub trait Track {
    type World;

    const HAS_STEPS: bool = false;

    const ROLE: Option<Role> = None;

    fn length(&self) -> Nanos;

    fn hasten(&mut self, speed: Speed);

    /// `laps` is the number of earlier runs that an incremental loop builds on.
    fn show(&mut self, at: Nanos, laps: u64, motion: Motion, world: &mut Self::World) -> Progress;

    /// Whether [`Self::show_inside`] can stand in for [`Self::show`].
    fn can_glide(&self) -> bool {
        false
    }

    /// What [`Self::show`] does with no laps, given a share strictly between 0 and 1.
    fn show_inside(&mut self, _t: f32, _world: &mut Self::World) -> Progress {
        Ok(())
    }

    fn is_endless(&self) -> bool {
        self.length() == FOREVER
    }

    // For a track with a target.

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

    fn undo_jumps(&mut self, _world: &mut Self::World) -> Progress {
        Ok(())
    }

    /// Given the share of the run that was last shown.
    fn disturbance(&self, _t: f32, _laps: u64, _world: &mut Self::World) -> f32 {
        0.0
    }

    /// Whether there is no disturbance, during a glide.
    fn is_undisturbed_inside(&self, t: f32, world: &mut Self::World) -> bool {
        self.disturbance(t, 0, world) == 0.0
    }

    fn as_layer(&mut self) -> Option<&mut dyn Layer<Self::World>> {
        None
    }

    fn identity(&self) -> Option<Mark> {
        None
    }

    fn gather_places(&self, _world: &mut Self::World, _places: &mut Vec<Place>) {}

    /// Takes a new end value. `heading` is the share of the run that was last shown and whether it
    /// is growing, or `None` before the first run.
    fn retarget(
        &mut self,
        _end: &dyn core::any::Any,
        _heading: Option<(f32, bool)>,
        _world: &mut Self::World,
    ) -> Result<Retargeted, Gone>
    where
        Self: 'static,
    {
        Ok(Retargeted::Refused(None))
    }

    // For a track with steps.

    fn contents(&self) -> Contents {
        Contents::default()
    }

    fn owners_of_steps(&self) -> Owners {
        Owners::Nobody
    }

    fn next_event(&mut self, _motion: Motion) -> Option<Nanos> {
        None
    }

    /// The step whose event is next, and how that step is moving.
    fn next_step(&mut self, _motion: Motion) -> Option<(&mut dyn Timeline<Self::World>, Motion)> {
        None
    }

    fn cross(&mut self, _motion: Motion, _world: &mut Self::World) -> Progress {
        Ok(())
    }

    /// The steps that are playing, each with its own time, in order or in reverse.
    fn visit_playing(&mut self, _in_order: bool, _visit: &mut VisitPlaying<'_, Self::World>) {}

    fn visit_steps(&self, _visit: &mut dyn FnMut(&dyn Timeline<Self::World>)) {}

    fn fire_kill(&mut self, _cx: &mut Frame<'_, Self::World>) {}
}

pub type VisitPlaying<'v, W> = dyn FnMut(&mut dyn Timeline<W>, Nanos) + 'v;

pub enum Retargeted {
    /// The track now leads from the present value to the new end.
    Changed,
    /// It had that end already.
    Unchanged,
    /// It takes no end value, or only one of the named type.
    Refused(Option<&'static str>),
}
