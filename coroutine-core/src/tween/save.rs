//! Saving tweens, and checking them as they load.
//!
//! What can be worked out, such as the times of a sequence's steps, is not saved. The checks here
//! refuse states that no tween can reach. Playback does not lean on them for safety: its sums
//! saturate, and every event moves some phase one way.

use alloc::boxed::Box;
use alloc::vec::Vec;

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::builder::{Phase, Tween};
use super::glide::Glide;
use super::plan::Plan;
use super::step_list::StepList;
use super::steps::{Anchor, Steps};
use super::timeline::{FOREVER, Nanos, Track};

#[diagnostic::on_unimplemented(
    message = "a tween that holds a closure cannot be saved",
    note = "use `Tween::target` or `Sequence::typed`, and put what a callback would do after a \
            `yield_from!` of the tween"
)]
pub trait NoClosures: Default {}

impl NoClosures for () {}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Tween")]
struct SavedTween<K, P> {
    track: K,
    plan: P,
    position: Nanos,
    phase: Phase,
    is_ticking: bool,
}

impl<K: Serialize, C: NoClosures> Serialize for Tween<K, C> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let saved = SavedTween {
            track: &self.track,
            plan: &self.plan,
            position: self.elapsed(),
            phase: self.phase,
            is_ticking: self.is_ticking,
        };
        saved.serialize(serializer)
    }
}

impl<'de, K: Track + Deserialize<'de>, C: NoClosures> Deserialize<'de> for Tween<K, C> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let saved = SavedTween::<K, Option<Box<Plan>>>::deserialize(deserializer)?;
        let tween = Self {
            track: saved.track,
            callbacks: C::default(),
            plan: saved.plan,
            position: saved.position,
            glide: Glide::NONE,
            phase: saved.phase,
            is_ticking: saved.is_ticking,
        };
        match tween.flaw() {
            Some(flaw) => Err(D::Error::custom(format_args!("corrupt tween: {flaw}"))),
            None => Ok(tween),
        }
    }
}

impl<K: Track, C> Tween<K, C> {
    fn flaw(&self) -> Option<&'static str> {
        let plan = self.plan();
        let has_played = self.phase != Phase::Waiting && plan.runs > 0;
        let fits_phase = match self.phase {
            Phase::Waiting => plan.run == 0,
            Phase::Playing | Phase::RunEnded => plan.runs > 0,
            Phase::Complete => plan.is_last_run(),
        };
        let run_start = plan.start_of(plan.run, self.track.length());
        if plan.run >= plan.runs.max(1) {
            Some("it is past its last run")
        } else if !fits_phase {
            Some("its phase does not fit its run")
        } else if has_played && !self.track.has_begun() {
            Some("it is playing without a start value")
        } else if has_played && run_start == FOREVER {
            Some("it is in a run that never starts")
        } else if self.position > plan.start_of(plan.runs, self.track.length()) {
            Some("its position is past its end")
        } else {
            None
        }
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Steps")]
struct SavedSteps<L> {
    steps: L,
    places: Vec<Anchor>,
    position: Nanos,
}

impl<W, L: Serialize> Serialize for Steps<W, L> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let saved = SavedSteps {
            steps: &self.steps,
            places: self.layout.slots.iter().map(|slot| slot.place).collect(),
            position: self.position,
        };
        saved.serialize(serializer)
    }
}

impl<'de, W, L: StepList<W> + Deserialize<'de>> Deserialize<'de> for Steps<W, L> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let saved = SavedSteps::<L>::deserialize(deserializer)?;
        let (steps, places) = (saved.steps.count(), saved.places.len());
        if steps != places {
            return Err(D::Error::custom(format_args!(
                "corrupt sequence: it has {steps} steps but places for {places}"
            )));
        }
        let mut track = Self::new(saved.steps, saved.places);
        if saved.position > track.length() {
            return Err(D::Error::custom(
                "corrupt sequence: its position is past its end",
            ));
        }
        track.position = saved.position;
        Ok(track)
    }
}
