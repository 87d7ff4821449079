//! The plugin in a real, headless `App`.

#[cfg(feature = "asset")]
mod assets;
mod borrows;
mod clocks;
mod commands;
mod entities;
mod errors;
mod events;
mod fields;
#[cfg(feature = "ui")]
mod looks;
mod params;
#[cfg(all(feature = "asset", feature = "state", feature = "ui"))]
mod prelude;
mod restoring;
#[cfg(feature = "serde")]
mod saving;
#[cfg(feature = "state")]
mod states;
mod support;
mod tweens;
mod waits;
