//! Saving a [`Property`]. Every shape has one layout, so a tween can be given another and keep its saves.

use alloc::boxed::Box;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Extras, Pace, Pending, Property};
use crate::tween::curve::{Curve, Ease};
use crate::tween::older::{self, LayoutTag};
use crate::tween::targets::Target;

#[derive(Serialize)]
#[serde(rename = "Property")]
struct Saved<'p, T, V, S> {
    target: &'p T,
    start: &'p V,
    end: &'p V,
    #[serde(skip_serializing_if = "LayoutTag::is_needless")]
    mark: LayoutTag,
    state: S,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct State<B, X> {
    pace: Pace,
    pending: Pending,
    ease: Ease,
    blend: B,
    extras: Option<X>,
}

impl<T: Target, E, B> Property<T, E, B> {
    pub(crate) fn from_state(
        target: T,
        [start, end]: [T::Value; 2],
        state: State<B, Box<Extras<T::Value, E>>>,
    ) -> Self {
        Self {
            target,
            start,
            end,
            pace: state.pace,
            pending: state.pending,
            ease: state.ease,
            blend: state.blend,
            extras: state.extras,
        }
    }
}

impl<T, E: Serialize + 'static, B: Serialize> Serialize for Property<T, E, B>
where
    T: Target<Value: Serialize> + Serialize,
{
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let saved = Saved {
            target: &self.target,
            start: &self.start,
            end: &self.end,
            mark: LayoutTag::new::<E>(&serializer),
            state: State {
                pace: self.pace,
                pending: self.pending,
                ease: self.ease,
                blend: &self.blend,
                extras: self.extras.as_ref(),
            },
        };
        saved.serialize(serializer)
    }
}

impl<'de, T, E, B> Deserialize<'de> for Property<T, E, B>
where
    T: Target<Value: Deserialize<'de> + 'static> + Deserialize<'de>,
    E: Curve + Deserialize<'de> + 'static,
    B: Deserialize<'de> + 'static,
{
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        older::property::read(deserializer)
    }
}
