//! The saved form of one machine: a map with a single entry, from its state to its locals by name.
//!
//! ```text
//! { "guard::Looking": { "laps": 2, "id": 0 } }
//! { "guard::Yield1#85a1c0de5e7f3b21": { .. } }
//! ```
//!
//! Maps with string keys read the same in every format, self-describing or not. A cell is written
//! as its bare value, and left out when it is empty.

use core::fmt::{self, Display, Formatter};

use serde::{Serialize, Serializer};

use crate::inspect::Layout;
use crate::private::States;

pub trait Keyed: States {
    /// A hash of the body's tokens.
    const FINGERPRINT: &'static str;
    /// For each state, whether its name still means the same after an edit.
    const IS_STABLE: &'static [bool];
}

/// How the states of one coroutine are named in a save. It is no generic, so that it is compiled once.
#[derive(Clone, Copy)]
pub struct Keys {
    pub layout: &'static Layout,
    fingerprint: &'static str,
    is_stable: &'static [bool],
}

/// The name of one state.
pub struct Key(pub Keys, pub usize);

/// What is wrong with a name.
pub struct Reason(pub &'static str);

impl Keys {
    pub fn of<S: Keyed>() -> Self {
        Self {
            layout: S::LAYOUT,
            fingerprint: S::FINGERPRINT,
            is_stable: S::IS_STABLE,
        }
    }

    pub fn state(self, key: &str) -> Result<usize, Reason> {
        let (coroutine, state) = key
            .split_once("::")
            .ok_or(Reason("is not the name of a state"))?;
        if coroutine != self.layout.name {
            return Err(Reason("is a state of another coroutine"));
        }
        let (name, fingerprint) = state
            .split_once('#')
            .map_or((state, None), |(name, hash)| (name, Some(hash)));
        if fingerprint.is_some_and(|saved| saved != self.fingerprint) {
            return Err(Reason(
                "was saved before the body was edited; only a state named with `state =` survives that",
            ));
        }
        let index = self
            .layout
            .states
            .iter()
            .position(|state| state.name == name);
        index
            .filter(|&index| self.is_stable[index] == fingerprint.is_none())
            .ok_or(Reason("is not one of its states"))
    }
}

impl Display for Key {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Self(
            Keys {
                layout,
                fingerprint,
                is_stable,
            },
            index,
        ) = *self;
        let fingerprint = if is_stable[index] {
            ["", ""]
        } else {
            ["#", fingerprint]
        };
        let name = [layout.name, "::", layout.states[index].name];
        name.iter()
            .chain(&fingerprint)
            .try_for_each(|part| f.write_str(part))
    }
}

impl Serialize for Key {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
