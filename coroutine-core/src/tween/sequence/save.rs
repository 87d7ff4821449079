//! Saving the track of a sequence. The times of its steps are worked out again.

use alloc::boxed::Box;
use alloc::vec::Vec;

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::eased_time::EasedTime;
use super::layout::Anchor;
use super::schedule::Schedule;
use super::step_list::StepList;
use super::steps::Steps;
use crate::tween::clock::timeline::Nanos;
use crate::tween::curve::{Curve, Easing};
use crate::tween::older::{self, LayoutTag};

#[derive(Serialize)]
#[serde(rename = "Steps")]
pub(crate) struct Saved<L, E> {
    #[serde(rename = "list")]
    pub(crate) steps: L,
    pub(crate) places: Vec<Anchor>,
    #[serde(skip_serializing_if = "LayoutTag::is_needless")]
    pub(crate) mark: LayoutTag,
    pub(crate) state: State<E>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct State<E> {
    pub(crate) position: Nanos,
    /// The curve, its stretch and the position before it is applied.
    #[serde(rename = "warp")]
    pub(crate) eased: Option<(E, usize, Nanos)>,
}

impl<W, L: Serialize, E: Serialize> Serialize for Steps<W, L, E> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let eased = self
            .eased
            .as_ref()
            .map(|eased| (&eased.curve, eased.stretch, eased.position));
        let saved = Saved {
            steps: &self.schedule.steps,
            places: self.schedule.layout.anchors(),
            mark: LayoutTag::new::<Easing>(&serializer),
            state: State {
                position: self.schedule.position,
                eased,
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
        let mut track = Self::from(Schedule::new(steps, places));
        if state.position > track.schedule.length() {
            return Err(corrupt(&"its position is past its end"));
        }
        track.schedule.position = state.position;
        if let Some((curve, stretch, position)) = state.eased {
            let eased = track.eased.insert(Box::new(EasedTime::new(curve)));
            if stretch >= eased.stretches() {
                return Err(corrupt(&"it is past the end of its curve"));
            }
            (eased.stretch, eased.position) = (stretch, position);
        }
        track.check().map_err(|flaw| corrupt(&flaw))?;
        Ok(track)
    }
}
