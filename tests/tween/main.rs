//! Tweens and sequences.

mod batch;
mod control;
mod coroutines;
mod cuts;
mod ease;
mod faults;
#[cfg(feature = "serde")]
mod golden;
mod interruption;
mod layers;
mod loops;
#[cfg(feature = "serde")]
mod registration;
#[cfg(feature = "serde")]
mod save;
mod sequence;
mod stage;
mod transform;
mod value;
mod ways;
