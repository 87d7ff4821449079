//! The plugin in a real, headless `App`.

#[cfg(feature = "asset")]
mod assets;
mod borrows;
mod changes;
mod clocks;
mod commands;
mod entities;
mod errors;
mod events;
mod fields;
#[cfg(all(feature = "serde", feature = "state", feature = "ui"))]
mod golden;
#[cfg(all(feature = "serde", feature = "state"))]
mod interruptions;
#[cfg(feature = "ui")]
mod looks;
#[cfg(feature = "serde")]
mod observers;
mod order;
mod params;
#[cfg(all(feature = "asset", feature = "state", feature = "ui"))]
mod prelude;
mod restoring;
mod rollback;
#[cfg(feature = "reflect")]
mod run_list;
#[cfg(feature = "serde")]
mod saving;
mod scripts;
#[cfg(feature = "state")]
mod states;
mod support;
mod tweens;
mod waits;
