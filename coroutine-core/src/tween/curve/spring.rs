//! A damped spring, solved in closed form.
//!
//! Time is counted in radians of the undamped swing, so that `x'' + 2ζx' + x = 0`, where ζ is the
//! damping. Every motion is the sum of two: one let go from rest, and one kicked from the end value.

use core::f64::consts::TAU;

use libm::{exp, log, sincos, sqrt};

/// The share of the way that is left when a spring counts as settled.
const SETTLED: f64 = 1e-4;

/// The curve that [`Tween::spring`](crate::Tween::spring) gives a tween: from rest until it has
/// settled.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(try_from = "Bounce", into = "Bounce")
)]
pub struct Spring {
    bounce: f32,
    /// How many radians it takes to settle.
    span: f64,
}

/// All that a spring follows from.
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Bounce(pub f32);

impl TryFrom<Bounce> for Spring {
    type Error = &'static str;

    fn try_from(Bounce(bounce): Bounce) -> Result<Self, Self::Error> {
        if !(-1.0 < bounce && bounce < 1.0) {
            return Err("a spring's bounce must be above -1 and below 1");
        }
        let (damping, swing) = damping_and_swing(bounce);
        let decay = damping - if damping > 1.0 { swing } else { 0.0 };
        // Both motions together stay within exp(-decay * span) * reach. The reach grows so slowly
        // with the span that a few rounds find it.
        let mut span = 0.0_f64;
        for _ in 0..8 {
            let reach = 1.0 + (1.0 + damping) * span.min(swing.recip());
            span = log(reach / SETTLED) / decay;
        }
        Ok(Self { bounce, span })
    }
}

impl From<Spring> for Bounce {
    fn from(spring: Spring) -> Self {
        Self(spring.bounce)
    }
}

fn damping_and_swing(bounce: f32) -> (f64, f64) {
    let damping = match f64::from(bounce) {
        bounce @ 0.0.. => 1.0 - bounce,
        drag => (1.0 + drag).recip(),
    };
    (damping, sqrt((1.0 - damping * damping).abs()))
}

/// A spring at one moment.
pub(crate) struct Response {
    /// The share of the way that it has gone, if it was let go from rest.
    pub gone: f32,
    /// How far a velocity of one has carried it. This is also how fast `gone` grows.
    pub carried: f32,
    /// How much of that velocity is left.
    pub kept: f32,
}

impl Spring {
    /// How many times its duration it takes to settle.
    pub(crate) fn periods(&self) -> f64 {
        self.span / TAU
    }

    /// How long one radian takes, in a run of this length.
    pub(crate) fn radian(&self, length: u64) -> f64 {
        length as f64 / self.span
    }

    pub(crate) fn response(&self, t: f32) -> Response {
        let (damping, swing) = damping_and_swing(self.bounce);
        let angle = f64::from(t) * self.span;
        let (even, odd) = if swing == 0.0 {
            (exp(-angle), exp(-angle) * angle)
        } else if damping < 1.0 {
            let ((sin, cos), decay) = (sincos(swing * angle), exp(-damping * angle));
            (decay * cos, decay * sin / swing)
        } else {
            let [slow, fast] = [swing, -swing].map(|swing| exp((swing - damping) * angle) / 2.0);
            (slow + fast, (slow - fast) / swing)
        };
        Response {
            gone: (1.0 - even - damping * odd) as f32,
            carried: odd as f32,
            kept: (even - damping * odd) as f32,
        }
    }
}
