//! Saving tweens, and checking them as they load.
//!
//! What can be worked out, such as the times of a sequence's steps, is not saved. The checks here
//! refuse states that no tween can reach. Playback does not lean on them for safety: its sums
//! saturate, and every event moves some phase one way.

use alloc::boxed::Box;

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::builder::Tween;
use super::fast_path::RunTime;
use super::plan::{Looping, Plan, Speed};
use super::run::TweenEnd;
use super::timeline::{FOREVER, Nanos, Phase, Track};
use crate::tween::index::losses::Losses;

#[diagnostic::on_unimplemented(
    message = "a tween that holds a closure cannot be saved",
    note = "use `Tween::target`, box no sequence, and put what a callback would do after a \
            `yield_from!` of the tween"
)]
pub trait NoClosures: Default {}

impl NoClosures for () {}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Tween")]
struct SavedTween<K> {
    track: K,
    plan: Option<SavedPlan>,
    position: Nanos,
    phase: Phase,
    is_ticking: bool,
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Plan")]
struct SavedPlan {
    delay: Nanos,
    runs: u64,
    run: u64,
    looping: SavedLooping,
    speed: Speed,
    carry: u32,
    unscaled: bool,
    auto_kill: bool,
}

/// A positional format leaves no room for a new field, but it does for a new variant.
#[derive(Serialize, Deserialize)]
#[serde(rename = "Looping")]
enum SavedLooping {
    Restart,
    Yoyo,
    Incremental,
    /// Only format 2 has this.
    With {
        looping: Looping,
        takes_over: bool,
        is_backward: bool,
    },
    More(More),
    Fixed(More),
}

#[derive(Serialize, Deserialize)]
struct More {
    looping: Looping,
    is_backward: bool,
    is_paused: bool,
    ending: Option<TweenEnd>,
    forgotten: u64,
    losses: Losses,
}

impl From<&Plan> for SavedPlan {
    fn from(plan: &Plan) -> Self {
        let is_disturbed = plan.is_backward || plan.is_paused || plan.ending.is_some();
        let has_more = is_disturbed || plan.forgotten > 0 || !plan.losses.is_none();
        let more = || More {
            looping: plan.looping,
            is_backward: plan.is_backward,
            is_paused: plan.is_paused,
            ending: plan.ending,
            forgotten: plan.forgotten,
            losses: plan.losses.clone(),
        };
        Self {
            delay: plan.delay,
            runs: plan.runs,
            run: plan.run,
            looping: match plan.looping {
                _ if plan.is_fixed => SavedLooping::Fixed(more()),
                _ if has_more => SavedLooping::More(more()),
                Looping::Restart => SavedLooping::Restart,
                Looping::Yoyo => SavedLooping::Yoyo,
                Looping::Incremental => SavedLooping::Incremental,
            },
            speed: plan.speed,
            carry: plan.carry,
            unscaled: plan.unscaled,
            auto_kill: plan.auto_kill,
        }
    }
}

impl From<SavedPlan> for Plan {
    fn from(saved: SavedPlan) -> Self {
        let mut plan = Self {
            delay: saved.delay,
            runs: saved.runs,
            run: saved.run,
            speed: saved.speed,
            carry: saved.carry,
            unscaled: saved.unscaled,
            is_fixed: matches!(saved.looping, SavedLooping::Fixed(_)),
            auto_kill: saved.auto_kill,
            ..Self::DEFAULT
        };
        (plan.looping, plan.is_backward) = match saved.looping {
            SavedLooping::Restart => (Looping::Restart, false),
            SavedLooping::Yoyo => (Looping::Yoyo, false),
            SavedLooping::Incremental => (Looping::Incremental, false),
            SavedLooping::With {
                looping,
                is_backward,
                ..
            } => (looping, is_backward),
            SavedLooping::More(more) | SavedLooping::Fixed(more) => {
                (plan.is_paused, plan.ending) = (more.is_paused, more.ending);
                (plan.forgotten, plan.losses) = (more.forgotten, more.losses);
                (more.looping, more.is_backward)
            }
        };
        plan
    }
}

impl<K: Serialize, C: NoClosures> Serialize for Tween<K, C> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let saved = SavedTween {
            track: &self.track,
            plan: self.plan.as_deref().map(SavedPlan::from),
            position: self.position(),
            phase: self.phase,
            is_ticking: self.is_ticking,
        };
        saved.serialize(serializer)
    }
}

impl<'de, K: Track + Deserialize<'de>, C: NoClosures> Deserialize<'de> for Tween<K, C> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let saved = SavedTween::<K>::deserialize(deserializer)?;
        let tween = Self {
            plan: saved.plan.map(|plan| Box::new(plan.into())),
            time: RunTime::halted_at(saved.position),
            phase: saved.phase,
            is_ticking: saved.is_ticking,
            ..Self::from_track(saved.track)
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
        if let Some(flaw) = self.track.flaw() {
            Some(flaw)
        } else if plan.run >= plan.runs.max(1) {
            Some("it is past its last run")
        } else if !fits_phase {
            Some("its phase does not fit its run")
        } else if has_played && !self.track.has_begun() {
            Some("it is playing without a start value")
        } else if has_played && run_start == FOREVER {
            Some("it is in a run that never starts")
        } else if self.position() > plan.start_of(plan.runs, self.track.length()) {
            Some("its position is past its end")
        } else {
            None
        }
    }
}
