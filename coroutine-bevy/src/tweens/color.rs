//! The way between two of Bevy's colours.

use bevy_color::color_difference::EuclideanDistance;
use bevy_color::{Alpha, Color, Mix};
use coroutine_core::tween::Blend;

use super::value::Mixing;

impl Blend<Color> for Mixing {
    fn blend(&self, start: &Color, end: &Color, t: f32) -> Color {
        // Bevy mixes in the space of the first colour, and the end is the one that the caller chose.
        let mixed = end.mix(start, 1.0 - t);
        mixed.with_alpha(mixed.alpha().clamp(0.0, 1.0))
    }

    fn distance(&self, start: &Color, end: &Color) -> Option<f32> {
        Some(start.distance(end) + (start.alpha() - end.alpha()).abs())
    }
}
