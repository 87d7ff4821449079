//! The way between two of Bevy's colours.

use bevy_color::color_difference::EuclideanDistance;
use bevy_color::{Alpha, Color, Mix};
use coroutine_core::tween::Blend;

use super::value::Mixing;

/// Alpha counts as the last, wherever it lies in memory.
pub(super) const CHANNELS: usize = 4;

impl Blend<Color> for Mixing {
    fn blend(&self, start: &Color, end: &Color, t: f32) -> Color {
        // Each end counts for as much as can be seen of it.
        let (from, to) = (start.alpha(), end.alpha());
        let alpha = from + (to - from) * t;
        let share = if alpha > 0.0 && from != to {
            t * to / alpha
        } else {
            t
        };
        // Bevy mixes in the space of the first colour, and the end is the one that the caller chose.
        end.mix(start, 1.0 - share)
            .with_alpha(alpha.clamp(0.0, 1.0))
    }

    fn components(&self) -> usize {
        CHANNELS
    }

    fn copy_component(&self, color: &mut Color, from: &Color, index: usize) {
        *color = match index + 1 {
            CHANNELS => color.with_alpha(from.alpha()),
            _ => from.with_alpha(color.alpha()),
        };
    }

    fn distance(&self, start: &Color, end: &Color) -> Option<f32> {
        Some(start.distance(end) + (start.alpha() - end.alpha()).abs())
    }
}
