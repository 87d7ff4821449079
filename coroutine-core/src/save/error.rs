//! Why a scheduler could not be saved, or a save loaded.

#[cfg(feature = "serde")]
use alloc::string::String;
use core::fmt;
use core::panic::Location;

use crate::Handle;
use crate::scheduler::description::{Obstacle, Refusal};

/// A run that is not transient cannot be copied or saved.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SaveError(pub(super) Refusal<Unregistered>);

/// What the type of an instruction is not registered for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Unregistered {
    Snapshots,
    #[cfg(feature = "serde")]
    Saves,
}

impl SaveError {
    /// The run.
    #[must_use]
    pub fn handle(&self) -> Handle {
        self.0.handle
    }

    /// Its name, or else that of its coroutine or type.
    #[must_use]
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// Where it was started.
    #[must_use]
    pub fn started_at(&self) -> &'static Location<'static> {
        self.0.site
    }
}

impl fmt::Display for SaveError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let why = match self.0.obstacle {
            Obstacle::Instruction(Unregistered::Snapshots) => {
                "its type is not registered for snapshots; register it"
            }
            #[cfg(feature = "serde")]
            Obstacle::Instruction(Unregistered::Saves) => {
                "its type is not registered for saves; register it"
            }
            Obstacle::Handler => {
                "it has a handler or a `finally`; do that work in a run that waits for this one"
            }
            Obstacle::Task => "a `Task` is reading it; pass its result through the world",
        };
        let (name, site) = (&self.0.name, self.0.site);
        write!(
            f,
            "cannot save `{name}`, started at {site}: {why}, or start it as `transient`"
        )
    }
}

impl core::error::Error for SaveError {}

/// A save cannot be loaded.
#[cfg(feature = "serde")]
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LoadError {
    /// The input is cut short, is not a save, or describes a scheduler that cannot exist.
    #[non_exhaustive]
    Corrupt {
        /// What is wrong with it.
        reason: String,
    },
    /// It was written in a later format than this release knows.
    #[non_exhaustive]
    NewerFormat {
        /// The version in the save.
        version: u32,
    },
    /// It holds a coroutine that the registry does not.
    #[non_exhaustive]
    UnknownName {
        /// The name in the save.
        name: String,
        /// The names that the registry can load, sorted.
        known: alloc::vec::Vec<String>,
    },
    /// A coroutine refused its saved state: its body has been edited, or the state is damaged.
    #[non_exhaustive]
    State {
        /// The name that the coroutine is registered under.
        name: String,
        /// Why it refused.
        reason: String,
    },
    /// [`Loaded::map_ids`](super::Loaded::map_ids) could not give a run its new ids.
    #[non_exhaustive]
    Ids {
        /// The name that the coroutine is registered under.
        name: String,
        /// Which id is unknown.
        reason: String,
    },
}

#[cfg(feature = "serde")]
impl fmt::Display for LoadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Corrupt { reason } => write!(f, "the save is truncated or corrupt: {reason}"),
            Self::NewerFormat { version } => write!(
                f,
                "the save is in format {version}, and this release reads formats up to {}",
                super::FORMAT_VERSION
            ),
            Self::UnknownName { name, known } => write!(
                f,
                "the save holds a coroutine `{name}`, which is not among the registered {known:?}"
            ),
            Self::Ids { name, reason } => write!(f, "cannot map the ids of `{name}`: {reason}"),
            Self::State { name, reason } => {
                write!(f, "cannot load the coroutine `{name}`: {reason}")
            }
        }
    }
}

#[cfg(feature = "serde")]
impl core::error::Error for LoadError {}
