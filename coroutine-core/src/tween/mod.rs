//! Tweens: instructions that move a value to an end value over time.
//!
//! ```
//! use std::time::Duration;
//! use coroutine_core::{Ease, prelude::*};
//!
//! struct Game { x: f32 }
//!
//! let (mut game, mut scheduler) = (Game { x: 0.0 }, Scheduler::new());
//! let tween = Tween::to(|game: &mut Game| Some(&mut game.x), 10.0, Duration::from_secs(1));
//! scheduler.start(&mut game, tween.ease(Ease::OutQuad));
//! scheduler.tick(&mut game, Duration::from_millis(500));
//! assert_eq!(game.x, 7.5);
//! ```
//!
//! A [`Tween`] is a *track*, which is what one run does, inside a clock that delays and repeats it.
//! The tracks are [`Property`], [`Setter`], [`Wobble`] and, for a [`Sequence`], [`Steps`].

mod bezier;
mod builder;
mod callbacks;
mod control;
mod ease;
mod glide;
mod plan;
mod playback;
mod property;
mod quat;
mod run;
#[cfg(feature = "serde")]
mod save;
mod sequence;
mod setter;
mod step_list;
mod steps;
mod target;
mod timeline;
mod transform;
mod value;
mod wobble;

pub use glam;

pub use bezier::CubicBezier;
pub use builder::Tween;
pub use control::Tweens;
pub use ease::{Curve, Ease};
pub use property::Property;
pub use run::{Animation, TweenEnd};
pub use sequence::{Gap, Sequence};
pub use setter::Setter;
pub use steps::Steps;
pub use target::{Field, Target};
pub use transform::{
    IntoRotation, Rotation, Scale, Transform, TransformId, TransformMut, Translation,
};
pub use value::Tweenable;
pub use wobble::Wobble;
