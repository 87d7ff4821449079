//! Saving the tracks of sequences. The times of their steps are worked out again.

use alloc::vec::Vec;

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::eased::Eased;
use super::layout::Anchor;
use super::step_list::StepList;
use super::steps::Steps;
use crate::tween::clock::timeline::{Nanos, Track};
use crate::tween::curve::Curve;

fn corrupt<E: Error>(flaw: impl core::fmt::Display) -> E {
    E::custom(format_args!("corrupt sequence: {flaw}"))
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
            places: self.layout.anchors(),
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
            return Err(corrupt(format_args!(
                "it has {steps} steps but places for {places}"
            )));
        }
        let mut track = Self::new(saved.steps, saved.places);
        if saved.position > track.length() {
            return Err(corrupt("its position is past its end"));
        }
        track.position = saved.position;
        Ok(track)
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Eased")]
struct SavedEased<S, E> {
    steps: S,
    curve: E,
    stretch: usize,
    position: Nanos,
}

impl<W, L: Serialize, E: Serialize> Serialize for Eased<W, L, E> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let saved = SavedEased {
            steps: &self.steps,
            curve: &self.curve,
            stretch: self.stretch,
            position: self.position,
        };
        saved.serialize(serializer)
    }
}

impl<'de, W, L, E> Deserialize<'de> for Eased<W, L, E>
where
    L: StepList<W> + Deserialize<'de>,
    E: Curve + Deserialize<'de>,
{
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let saved = SavedEased::<Steps<W, L>, E>::deserialize(deserializer)?;
        Self::check(&saved.steps).map_err(corrupt::<D::Error>)?;
        let mut track = Self::new(saved.steps, saved.curve);
        if saved.stretch >= track.stretches() {
            return Err(corrupt("it is past the end of its curve"));
        }
        (track.stretch, track.position) = (saved.stretch, saved.position);
        Ok(track)
    }
}
