//! Blending colours.
//!
//! The colour crates take their powers and roots from the platform whenever any crate asks for
//! `std`, and so would not give the same bits everywhere.

use core::any::Any;
use core::array;

use glam::{Vec3, Vec4};
use libm::{cbrtf, powf};

use super::blend::Blend;
use super::cast;
use super::tweenable::Tweenable;

/// Where a [colour tween](crate::Tween::color) takes the straight way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum ColorSpace {
    /// The numbers as they are stored. Between two bright colours it passes a darker one.
    Srgb,
    /// Amounts of light, which mix as two lamps do.
    LinearRgb,
    /// Björn Ottosson's perceptual space, in which equal steps look equal.
    Oklab,
}

// Oklab is a linear map of the cube roots of these three cone responses. A straight line there is
// straight here too, so that last map is not needed.
const TO_CONES: [Vec3; 3] = [
    Vec3::new(0.412_221_46, 0.536_332_55, 0.051_445_995),
    Vec3::new(0.211_903_5, 0.680_699_5, 0.107_396_96),
    Vec3::new(0.088_302_46, 0.281_718_85, 0.629_978_7),
];
const FROM_CONES: [Vec3; 3] = [
    Vec3::new(4.076_741_7, -3.307_711_6, 0.230_969_94),
    Vec3::new(-1.268_438, 2.609_757_4, -0.341_319_38),
    Vec3::new(-0.004_196_086_4, -0.703_418_6, 1.707_614_7),
];

fn times(rows: [Vec3; 3], vector: Vec3) -> Vec3 {
    rows.map(|row| row.dot(vector)).into()
}

fn to_light(stored: f32) -> f32 {
    match stored {
        ..=0.04045 => stored / 12.92,
        _ => powf((stored + 0.055) / 1.055, 2.4),
    }
}

fn from_light(light: f32) -> f32 {
    match light {
        ..=0.003_130_8 => light * 12.92,
        _ => 1.055 * powf(light, 1.0 / 2.4) - 0.055,
    }
}

impl ColorSpace {
    fn enter(self, srgb: Vec3) -> Vec3 {
        match self {
            Self::Srgb => srgb,
            Self::LinearRgb => srgb.map(to_light),
            Self::Oklab => times(TO_CONES, srgb.map(to_light)).map(cbrtf),
        }
    }

    fn leave(self, point: Vec3) -> Vec3 {
        match self {
            Self::Srgb => point,
            Self::LinearRgb => point.map(from_light),
            Self::Oklab => times(FROM_CONES, point * point * point).map(from_light),
        }
    }

    /// Each end counts for as much as can be seen of it, as if alpha were premultiplied.
    pub(crate) fn mix(self, start: Vec4, end: Vec4, t: f32) -> Vec4 {
        let alpha = start.w.lerp(&end.w, t);
        let share = match alpha > 0.0 && start.w != end.w {
            true => t * end.w / alpha,
            false => t,
        };
        let [from, to] = [start, end].map(|color| self.enter(color.truncate()));
        let rgb = self.leave(Tweenable::lerp(&from, &to, share));
        // Only a colour that was brighter than white at one end may be so on the way.
        let brightest = start.truncate().max(end.truncate()).max_element().max(1.0);
        (rgb.map(|channel| within(channel, brightest))).extend(within(alpha, 1.0))
    }
}

/// Not `f32::clamp`, which panics on a NaN limit, nor `max`, whose zero has a sign that varies.
fn within(value: f32, top: f32) -> f32 {
    match value {
        ..=0.0 => 0.0,
        _ if value > top => top,
        _ => value,
    }
}

/// Takes a colour apart and puts it together, for code that cannot ask for the bounds.
pub struct ColorAccess<V> {
    pub split: fn(&V) -> Vec4,
    pub join: fn(Vec4) -> V,
}

impl<V> Clone for ColorAccess<V> {
    fn clone(&self) -> Self {
        Self { ..*self }
    }
}

impl<V: Clone> ColorAccess<V> {
    fn of<const N: usize>() -> Self
    where
        V: Into<[f32; N]> + From<[f32; N]>,
    {
        Self {
            split: |color| {
                let given: [f32; N] = color.clone().into();
                Vec4::from_array(array::from_fn(|i| given.get(i).copied().unwrap_or(1.0)))
            },
            join: |channels| array::from_fn(|i| channels[i]).into(),
        }
    }

    /// No bound says whether a [`Tweenable`] is a colour, so those that can be are tried in turn.
    pub(crate) fn known() -> Option<Self>
    where
        V: Any,
    {
        cast(&ColorAccess::<[f32; 3]>::of::<3>())
            .or_else(|| cast(&ColorAccess::<[f32; 4]>::of::<4>()))
            .or_else(|| cast(&ColorAccess::<Vec3>::of::<3>()))
            .or_else(|| cast(&ColorAccess::<Vec4>::of::<4>()))
    }
}

/// The [`Blend`] of a [colour](crate::Tween::color) with `N` channels, which is three or four.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Channels<const N: usize>;

impl<V: Clone + Into<[f32; N]> + From<[f32; N]>, const N: usize> Blend<V> for Channels<N> {
    fn blend(&self, start: &V, end: &V, t: f32) -> V {
        let ColorAccess { split, join } = ColorAccess::of();
        join(ColorSpace::Srgb.mix(split(start), split(end), t))
    }

    fn distance(&self, start: &V, end: &V) -> Option<f32> {
        let split = ColorAccess::of().split;
        Some(Tweenable::distance(&split(start), &split(end)))
    }

    fn components(&self) -> usize {
        N
    }

    fn copy_component(&self, color: &mut V, from: &V, index: usize) {
        let (mut channels, from): ([f32; N], [f32; N]) =
            (color.clone().into(), from.clone().into());
        channels[index] = from[index];
        *color = channels.into();
    }

    fn color_access(&self) -> Option<ColorAccess<V>> {
        Some(ColorAccess::of())
    }
}
