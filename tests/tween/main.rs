//! Tweens and sequences.

mod batch;
mod control;
mod coroutines;
mod crowds;
mod cuts;
mod ease;
mod faults;
#[cfg(feature = "serde")]
mod golden;
mod interruption;
mod loops;
mod newest;
mod offsets;
#[cfg(feature = "serde")]
mod registration;
mod retargeting;
#[cfg(feature = "serde")]
mod save;
mod sequence;
mod stage;
mod transform;
mod value;
mod ways;
mod wrappers;
