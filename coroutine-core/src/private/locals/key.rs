//! The saved form of one machine: a map with a single entry, from its state to its locals by name.
//!
//! ```text
//! { "guard::Looking": { "laps": 2, "id": 0 } }
//! { "guard::Yield1#85a1c0de5e7f3b21": { .. } }
//! ```
//!
//! A cell is written as its bare value, and left out when it is empty. A machine that is in no tree begins
//! one for its locals, and says so with [`VERSION`] after its state.

use super::Stable;
use crate::inspect::Layout;
use crate::private::States;

pub(super) const VERSION: &str = "@3";

pub trait Keyed: States {
    const KEYS: &'static Keys;
}

/// How the states of one coroutine are named in a save. It is no generic, so that it is compiled once.
pub struct Keys {
    pub layout: &'static Layout,
    /// The key of each state, with the `*` that it has if its locals are packed.
    pub states: &'static [&'static str],
    /// The function's names in older saves.
    pub aliases: &'static [&'static str],
    /// A hash of the function's tokens, and the one that format 1 has.
    pub fingerprints: [&'static str; 2],
    /// For each state before `Done`, whether its name still means the same after an edit.
    pub stable: &'static [Option<Stable<'static>>],
    /// For the first so many states, what `older::Renamed` holds.
    pub older: &'static [&'static str],
}

/// What is wrong with a name.
pub struct Reason(pub &'static str);

impl Keys {
    pub(super) fn stable(&self, state: usize) -> Option<&'static Stable<'static>> {
        (self.stable.get(state)).map_or(Some(&Stable::PLAIN), Option::as_ref)
    }

    #[inline]
    pub(super) fn key(&self, state: usize) -> &'static str {
        let key = self.states[state];
        &key[..key.len() - 1]
    }

    pub(super) fn state(&self, key: &str) -> Result<usize, Reason> {
        let mut states = 0..self.states.len();
        match states.find(|&state| self.key(state) == key) {
            Some(state) => Ok(state),
            None => self.older_state(key),
        }
    }

    fn older_state(&self, key: &str) -> Result<usize, Reason> {
        let (function, state) = key
            .split_once("::")
            .ok_or(Reason("is not the name of a state"))?;
        if function != self.layout.name && !self.aliases.contains(&function) {
            return Err(Reason("is a state of another coroutine"));
        }
        let states = self.layout.states;
        let named = |name| states.iter().position(|state| state.name == name);
        let has_alias = |it: &Option<Stable<'_>>| it.is_some_and(|it| it.aliases.contains(&state));
        let found = named(state).filter(|&index| self.stable(index).is_some());
        if let Some(index) = found.or_else(|| self.stable.iter().position(has_alias)) {
            return Ok(index);
        }
        match state.split_once('#') {
            Some((_, fingerprint)) if !self.fingerprints.contains(&fingerprint) => Err(Reason(
                "was saved before the body was edited; only a state named with `state =` survives that",
            )),
            unnamed => unnamed
                .and_then(|(name, _)| named(name))
                .filter(|&index| self.stable(index).is_none())
                .ok_or(Reason("is not one of its states")),
        }
    }
}
