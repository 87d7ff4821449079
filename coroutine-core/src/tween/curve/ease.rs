//! Robert Penner's easings.

use core::f32::consts::{FRAC_PI_2, TAU};

use libm::{cosf, exp2f, sqrtf};

use super::pinned;

/// Robert Penner's easings. Only the `Back` and `Elastic` ones leave the range from 0 to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
#[repr(u8)]
pub enum Ease {
    /// Constant speed.
    #[default]
    Linear = LINEAR | IN,
    /// Speeds up along a quarter of a sine wave.
    InSine = SINE | IN,
    /// Slows down along a quarter of a sine wave.
    OutSine = SINE | OUT,
    /// Speeds up, then slows down, along a quarter of a sine wave.
    InOutSine = SINE | IN_OUT,
    /// Speeds up along `t²`.
    InQuad = QUAD | IN,
    /// Slows down along `t²`.
    OutQuad = QUAD | OUT,
    /// Speeds up, then slows down, along `t²`.
    InOutQuad = QUAD | IN_OUT,
    /// Speeds up along `t³`.
    InCubic = CUBIC | IN,
    /// Slows down along `t³`.
    OutCubic = CUBIC | OUT,
    /// Speeds up, then slows down, along `t³`.
    InOutCubic = CUBIC | IN_OUT,
    /// Speeds up along `t⁴`.
    InQuart = QUART | IN,
    /// Slows down along `t⁴`.
    OutQuart = QUART | OUT,
    /// Speeds up, then slows down, along `t⁴`.
    InOutQuart = QUART | IN_OUT,
    /// Speeds up along `t⁵`.
    InQuint = QUINT | IN,
    /// Slows down along `t⁵`.
    OutQuint = QUINT | OUT,
    /// Speeds up, then slows down, along `t⁵`.
    InOutQuint = QUINT | IN_OUT,
    /// Speeds up along an exponential.
    InExpo = EXPO | IN,
    /// Slows down along an exponential.
    OutExpo = EXPO | OUT,
    /// Speeds up, then slows down, along an exponential.
    InOutExpo = EXPO | IN_OUT,
    /// Speeds up along a quarter of a circle.
    InCirc = CIRC | IN,
    /// Slows down along a quarter of a circle.
    OutCirc = CIRC | OUT,
    /// Speeds up, then slows down, along a quarter of a circle.
    InOutCirc = CIRC | IN_OUT,
    /// Pulls back past the start, then sets off.
    InBack = BACK | IN,
    /// Overshoots the end, then settles.
    OutBack = BACK | OUT,
    /// Pulls back past the start, and overshoots the end.
    InOutBack = BACK | IN_OUT,
    /// Swings ever wider around the start.
    InElastic = ELASTIC | IN,
    /// Swings around the end like a spring.
    OutElastic = ELASTIC | OUT,
    /// Swings around the start, then around the end.
    InOutElastic = ELASTIC | IN_OUT,
    /// Bounces ever higher off the start.
    InBounce = BOUNCE | IN,
    /// Bounces on the end like a ball.
    OutBounce = BOUNCE | OUT,
    /// Bounces off the start, then on the end.
    InOutBounce = BOUNCE | IN_OUT,
}

// An easing's low two bits are its direction, and the rest its family.
const IN: u8 = 1;
const OUT: u8 = 2;
const IN_OUT: u8 = IN | OUT;
const LINEAR: u8 = 1 << 2;
const QUAD: u8 = 2 << 2;
const CUBIC: u8 = 3 << 2;
const QUART: u8 = 4 << 2;
const QUINT: u8 = 5 << 2;
const SINE: u8 = 6 << 2;
const EXPO: u8 = 7 << 2;
const CIRC: u8 = 8 << 2;
const BACK: u8 = 9 << 2;
const ELASTIC: u8 = 10 << 2;
const BOUNCE: u8 = 11 << 2;

/// Makes the `Back` easings overshoot by a tenth.
const OVERSHOOT: f32 = 1.70158;
/// The length of one swing of the `Elastic` easings.
const PERIOD: f32 = 0.3;

impl Ease {
    /// Every easing: `Linear`, then `In`, `Out` and `InOut` of each family.
    pub const ALL: &[Self] = &[
        Self::Linear,
        Self::InSine,
        Self::OutSine,
        Self::InOutSine,
        Self::InQuad,
        Self::OutQuad,
        Self::InOutQuad,
        Self::InCubic,
        Self::OutCubic,
        Self::InOutCubic,
        Self::InQuart,
        Self::OutQuart,
        Self::InOutQuart,
        Self::InQuint,
        Self::OutQuint,
        Self::InOutQuint,
        Self::InExpo,
        Self::OutExpo,
        Self::InOutExpo,
        Self::InCirc,
        Self::OutCirc,
        Self::InOutCirc,
        Self::InBack,
        Self::OutBack,
        Self::InOutBack,
        Self::InElastic,
        Self::OutElastic,
        Self::InOutElastic,
        Self::InBounce,
        Self::OutBounce,
        Self::InOutBounce,
    ];

    /// The easing at `t`: exactly 0 up to 0, and exactly 1 from 1 on.
    ///
    /// ```
    /// assert_eq!(coroutine_core::Ease::InQuad.at(0.5), 0.25);
    /// ```
    #[inline]
    #[must_use]
    pub fn at(self, t: f32) -> f32 {
        pinned(&|t| self.inside(t), t)
    }

    #[inline(always)]
    pub(crate) fn inside(self, t: f32) -> f32 {
        self.directed(t, |t| self.ease_in(t))
    }

    /// Whether [`Self::inside`] makes no call.
    #[inline(always)]
    pub(crate) fn is_cheap(self) -> bool {
        (self as u8) < QUINT
    }

    /// Gives each polynomial a loop of its own, in which the easing is a constant.
    pub(super) fn inside_each(self, shares: &mut [f32]) {
        macro_rules! loops {
            ($($ease:ident)*) => {
                match self {
                    $(Self::$ease => shares.iter_mut().for_each(|t| *t = Self::$ease.inside(*t)),)*
                    _ => shares.iter_mut().for_each(|t| *t = self.inside(*t)),
                }
            };
        }
        loops!(Linear InQuad OutQuad InOutQuad InCubic OutCubic InOutCubic InQuart OutQuart InOutQuart);
    }

    /// Turns a family's `In` curve in this easing's direction. It tests a few bits in place of a
    /// `match`, whose jump is hard to predict when easings are mixed.
    #[inline(always)]
    pub(super) fn directed(self, t: f32, ease_in: impl Fn(f32) -> f32) -> f32 {
        let bits = self as u8;
        if bits & OUT == 0 {
            ease_in(t)
        } else if bits & IN == 0 {
            1.0 - ease_in(1.0 - t)
        } else if t < 0.5 {
            ease_in(2.0 * t) / 2.0
        } else {
            1.0 - ease_in(2.0 - 2.0 * t) / 2.0
        }
    }

    /// Penner widens two families, to make up for their being squeezed into half the time.
    fn widened(self, value: f32, factor: f32) -> f32 {
        let is_in_out = self as u8 & IN_OUT == IN_OUT;
        value * if is_in_out { factor } else { 1.0 }
    }

    /// The family's `In` curve, which the other two are made from.
    #[inline(always)]
    fn ease_in(self, t: f32) -> f32 {
        let (bits, square) = (self as u8, t * t);
        if bits < CUBIC {
            if bits < QUAD { t } else { square }
        } else if bits < QUINT {
            square * if bits < QUART { t } else { square }
        } else {
            self.other_ease_in(t)
        }
    }

    /// Out of the way, so that the cheap curves do not save registers for its calls.
    #[cold]
    #[inline(never)]
    fn other_ease_in(self, t: f32) -> f32 {
        match self as u8 & !IN_OUT {
            QUINT => (t * t) * (t * t) * t,
            SINE => 1.0 - cosf(t * FRAC_PI_2).max(0.0),
            EXPO => expo(t),
            CIRC => 1.0 - sqrtf(1.0 - t * t),
            BACK => back(self, t, OVERSHOOT),
            ELASTIC => elastic(t, self.widened(PERIOD, 1.5), 0.0),
            _ => bounce(t),
        }
    }
}

fn expo(t: f32) -> f32 {
    exp2f(10.0 * (t - 1.0))
}

pub(super) fn back(ease: Ease, t: f32, overshoot: f32) -> f32 {
    t * t * (t + ease.widened(overshoot, 1.525) * (t - 1.0))
}

pub(super) fn elastic(t: f32, period: f32, shift: f32) -> f32 {
    expo(t) * cosf((t - 1.0) * TAU / period - shift)
}

/// A ball dropped from 1, run backwards: arcs that each are twice as long as the last, and so
/// four times as high. In elevenths of the run they span 1, 2 and 4, and the half arc 4 more.
fn bounce(t: f32) -> f32 {
    let elevenths = t * 11.0;
    let (peak, half_span) = match elevenths {
        ..1.0 => (0.5, 0.5),
        ..3.0 => (2.0, 1.0),
        ..7.0 => (5.0, 2.0),
        _ => (11.0, 4.0),
    };
    let from_peak: f32 = elevenths - peak;
    (half_span * half_span - from_peak * from_peak) / 16.0
}
