//! Tweens: instructions that move a value to an end value over time.
//!
//! ```
//! use std::time::Duration;
//! use coroutine_core::{Ease, prelude::*};
//!
//! struct Game { x: f32 }
//!
//! let (mut game, mut scheduler) = (Game { x: 0.0 }, Scheduler::new());
//! let tween = Tween::field(|game: &mut Game| Some(&mut game.x), 10.0, Duration::from_secs(1));
//! scheduler.start(&mut game, tween.ease(Ease::OutQuad));
//! scheduler.tick(&mut game, Duration::from_millis(500));
//! assert_eq!(game.x, 7.5);
//! ```
//!
//! A [`Tween`] is a *track*, which is what one run does, inside a clock that delays and repeats it.
//! The tracks are [`Property`], [`Setter`], [`Travel`], [`Batch`] and, for a [`Sequence`], [`Steps`].

// Each of these imports only from those before it.
mod curve;
mod value;

mod targets;

mod index;

mod clock;

mod sequence;
mod track;

mod transform;

mod control;
mod present;
#[cfg(feature = "serde")]
mod registry;

// The tracks call this, to be loaded.
#[cfg(feature = "serde")]
pub mod older;

pub use glam;

pub use clock::builder::Tween;
pub use clock::run::{Animation, TweenEnd};
pub use control::Tweens;
pub use curve::{Adapt, CubicBezier, Curve, Ease, Easing, IntoCurve, Spring, TunedEase};
pub use sequence::builder::{Gap, Sequence};
pub use sequence::steps::Steps;
pub use targets::parts::{Part, TargetExt};
pub use targets::place::Place;
pub use targets::{Field, SliceTarget, Target};
pub use track::batch::Batch;
pub use track::property::Property;
pub use track::setter::Setter;
pub use track::travel::Travel;
pub use transform::parts::{LookAt, Rotation, Scale, Translation};
pub use transform::{IntoRotation, Transform, TransformId, TransformMut};
pub use value::blend::Blend;
pub use value::color::{Channels, ColorSpace};
pub use value::facing::Facing;
pub use value::path::{Path, PathError};
pub use value::tweenable::Tweenable;

/// A setting that has passed its check. One that has not is the caller's mistake.
#[track_caller]
fn accept<T>(checked: Result<T, impl core::fmt::Display>) -> T {
    match checked {
        Ok(setting) => setting,
        Err(error) => panic!("{error}"),
    }
}
