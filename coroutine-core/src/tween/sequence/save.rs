//! Saving the track of a sequence. The times of its steps are worked out again.

use alloc::boxed::Box;
use alloc::vec::Vec;

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::layout::Anchor;
use super::lineup::Lineup;
use super::step_list::StepList;
use super::steps::Steps;
use super::warp::Warp;
use crate::tween::clock::timeline::Nanos;
use crate::tween::curve::{Curve, Easing};
use crate::tween::older::{self, Mark};

#[derive(Serialize)]
#[serde(rename = "Steps")]
pub(crate) struct Saved<L, E> {
    #[serde(rename = "list")]
    pub(crate) steps: L,
    pub(crate) places: Vec<Anchor>,
    #[serde(skip_serializing_if = "Mark::is_needless")]
    pub(crate) mark: Mark,
    pub(crate) state: State<E>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct State<E> {
    pub(crate) position: Nanos,
    /// The curve, its stretch and the position before it is applied.
    pub(crate) warp: Option<(E, usize, Nanos)>,
}

impl<W, L: Serialize, E: Serialize> Serialize for Steps<W, L, E> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let warp = self
            .warp
            .as_ref()
            .map(|warp| (&warp.curve, warp.stretch, warp.position));
        let saved = Saved {
            steps: &self.lineup.steps,
            places: self.lineup.layout.anchors(),
            mark: Mark::new::<Easing>(&serializer),
            state: State {
                position: self.lineup.position,
                warp,
            },
        };
        saved.serialize(serializer)
    }
}

impl<'de, W: 'static, L, E> Deserialize<'de> for Steps<W, L, E>
where
    L: StepList<W> + Deserialize<'de>,
    E: Curve + Deserialize<'de> + 'static,
{
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let corrupt = |flaw: &dyn core::fmt::Display| {
            D::Error::custom(format_args!("corrupt sequence: {flaw}"))
        };
        let Saved::<L, E> {
            steps,
            places,
            state,
            ..
        } = older::sequence::read(deserializer)?;
        if steps.count() != places.len() {
            let (steps, places) = (steps.count(), places.len());
            return Err(corrupt(&format_args!(
                "it has {steps} steps but places for {places}"
            )));
        }
        let mut track = Self::from(Lineup::new(steps, places));
        if state.position > track.lineup.length() {
            return Err(corrupt(&"its position is past its end"));
        }
        track.lineup.position = state.position;
        if let Some((curve, stretch, position)) = state.warp {
            let warp = track.warp.insert(Box::new(Warp::new(curve)));
            if stretch >= warp.stretches() {
                return Err(corrupt(&"it is past the end of its curve"));
            }
            (warp.stretch, warp.position) = (stretch, position);
        }
        track.check().map_err(|flaw| corrupt(&flaw))?;
        Ok(track)
    }
}
