//! Why a scheduler could not be saved, or a save loaded.

#[cfg(feature = "serde")]
use alloc::string::String;
use core::fmt;
use core::panic::Location;

use crate::Handle;
use crate::scheduler::description::{Obstacle, Refusal, ValueLabel};

/// A run that is not transient cannot be copied or saved.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SaveError(pub(super) Refusal<Cause>);

/// What is wrong with an instruction.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Cause {
    NotForSnapshots,
    /// A clone of this type in it shares something that can change.
    Shares(&'static str),
    #[cfg(feature = "serde")]
    NotForSaves,
    #[cfg(feature = "serde")]
    Unwritable(String),
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Shares(ty) => return write!(
                f,
                "holds a `{ty}`, whose clone shares what can change, so a replay would see the abandoned frames; \
                 keep the value in the world, or pass it as a signal with `cx.emit`"
            ),
            Self::NotForSnapshots => "is not registered for snapshots",
            #[cfg(feature = "serde")]
            Self::NotForSaves => "is not registered for saves",
            #[cfg(feature = "serde")]
            Self::Unwritable(reason) => reason,
        })
    }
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
        let (name, site) = (&self.0.name, self.0.site);
        write!(f, "cannot save `{name}`, started at {site}: ")?;
        match &self.0.obstacle {
            #[cfg(feature = "serde")]
            Obstacle::Instruction(cause @ Cause::Unwritable(_)) => return cause.fmt(f),
            Obstacle::Instruction(cause @ Cause::Shares(_)) => write!(f, "it {cause}"),
            Obstacle::Callback(Some(cleanup), cause @ Cause::Shares(_)) => {
                write!(f, "its clean-up `{cleanup}` {cause}")
            }
            Obstacle::Instruction(cause) => {
                write!(f, "its type {cause}; register it")
            }
            Obstacle::Callback(Some(cleanup), cause) => write!(
                f,
                "its clean-up `{cleanup}` {cause}; register that"
            ),
            Obstacle::Cache(why) => f.write_str(why),
            Obstacle::Reusable => f.write_str("it is a `Reusable`; start the instruction itself"),
            Obstacle::Callback(None, _) => f.write_str(
                "only a snapshot can hold the closure of its handler or `finally`; \
                 use `finally_start`",
            ),
            Obstacle::TaskOutside => f.write_str(
                "its `Task` is held outside the runs that are copied; keep that in a coroutine's local",
            ),
            Obstacle::TaskOfInstruction => f.write_str(
                "a `Task` can read only the copy of a coroutine that yields waits; run it inside one",
            ),
            Obstacle::Value(ValueLabel::Signal(name)) => write!(
                f,
                "the signal `{name}` is not registered; register it with `add_signal`"
            ),
            Obstacle::Value(ValueLabel::ScopeState(name)) => write!(
                f,
                "the scope state `{name}` is not registered; register it with `add_scope_state`"
            ),
        }?;
        f.write_str(", or start it as `transient`")
    }
}

impl core::error::Error for SaveError {}

/// A save cannot be loaded.
#[cfg(feature = "serde")]
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LoadError {
    /// The input is cut short, is not a save, does not match its checksum, or describes a scheduler that cannot exist.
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
    /// It holds a coroutine, a signal or a scope state that the registry does not.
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
        /// Which id is unknown, or where one may be hidden.
        reason: String,
    },
}

#[cfg(feature = "serde")]
impl LoadError {
    #[cold]
    pub(super) fn corrupt(reason: impl fmt::Display) -> Self {
        let reason = alloc::format!("{reason}");
        Self::Corrupt { reason }
    }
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
