//! The saved form of one machine: a map with a single entry, from its state to its locals by name.
//!
//! ```text
//! { "guard::Looking": { "laps": 2, "id": 0 } }
//! ```
//!
//! A cell is written as its bare value, and left out when it is empty. Beside a child stands [`SCOPES`].
//! These can follow the name of the state:
//!
//! | Part | Says |
//! | --- | --- |
//! | `#` and a [place](super::place) | where the yield of an unnamed state stands |
//! | `?` and a hash | which question it has asked |
//! | `&` and a hash, any number of times | which borrows it has made that could have failed |
//! | `!` | that it is about to evaluate its yield again |
//! | [`VERSION`] | that the machine is in no tree, and so begins one for its locals |

use super::Stable;
use crate::inspect::Layout;
use crate::private::States;

pub(super) const VERSION: &str = "@3";

/// The key for how many scopes are open in the child, if any. A restart must end those, and no longer knows its type.
pub(super) const SCOPES: &str = "#scopes";

pub trait Keyed: States {
    const KEYS: &'static Keys;
}

/// How the states of one coroutine are named in a save. It is no generic, so that it is compiled once.
pub struct Keys {
    pub layout: &'static Layout,
    /// The key of each state.
    pub states: &'static [&'static str],
    /// The function's names in older saves.
    pub aliases: &'static [&'static str],
    /// For each state before `Done`.
    pub stable: &'static [Stable],
    /// The hash of each line of the body.
    pub lines: &'static str,
    /// The hashes that formats 2 and 1 have of the whole function.
    pub fingerprints: [&'static str; 2],
    /// For the first so many states, what `older::Renamed` holds.
    pub older: &'static [&'static str],
}

/// What is wrong with a name.
pub struct Reason(pub &'static str);

/// The state that a key leads to.
#[derive(Clone, Copy, Default)]
pub(super) struct Match {
    pub state: usize,
    /// Whether the locals have their labels for keys, as in an unnamed state of format 1 or 2.
    pub has_labels: bool,
    /// A bit for each of the state's borrows that the save has not made. The last stands for all the rest.
    pub unmade: u64,
}

/// What follows the function in a key.
struct Parts<'a> {
    /// With the place, if there is one.
    name: &'a str,
    question: Option<&'a str>,
    borrows: &'a str,
    restarts: bool,
}

impl<'a> Parts<'a> {
    fn of(key: &'a str) -> Option<(&'a str, Self)> {
        let (function, state) = key.split_once("::")?;
        let (state, restarts) = state
            .strip_suffix('!')
            .map_or((state, false), |it| (it, true));
        let (state, borrows) = state.split_once('&').unwrap_or((state, ""));
        let (name, question) =
            (state.split_once('?')).map_or((state, None), |(name, it)| (name, Some(it)));
        Some((
            function,
            Self {
                name,
                question,
                borrows,
                restarts,
            },
        ))
    }

    /// An alias with a question takes that for the present one.
    fn is_asked_by(&self, alias: &str) -> bool {
        alias.split_once('?') == self.question.map(|question| (self.name, question))
            && self.question.is_some()
    }
}

impl Keys {
    #[inline]
    pub(super) fn stable(&self, state: usize) -> &'static Stable {
        self.stable.get(state).unwrap_or(&Stable::PLAIN)
    }

    #[inline]
    pub(super) fn find(&self, key: &str, is_older: bool) -> Result<Match, Reason> {
        match self.states.iter().position(|own| *own == key) {
            Some(state) => Ok(Match {
                state,
                ..Match::default()
            }),
            None => self.find_after_edit(key, is_older),
        }
    }

    fn find_after_edit(&self, key: &str, is_older: bool) -> Result<Match, Reason> {
        let (function, saved) = Parts::of(key).ok_or(Reason("is not the name of a state"))?;
        if function != self.layout.name && !self.aliases.contains(&function) {
            return Err(Reason("is a state of another coroutine"));
        }
        let (mut state, has_labels) = self.state_named(&saved)?;
        let stable = self.stable(state);
        let question = Parts::of(self.states[state]).and_then(|(_, own)| own.question);
        // Formats 1 and 2 say nothing of questions and borrows.
        let is_unknown = is_older && saved.question.is_none();
        let is_same = is_unknown
            || question.is_none_or(|it| saved.question == Some(it))
            || stable.aliases.iter().any(|alias| saved.is_asked_by(alias));
        match stable.restart {
            _ if is_same && !saved.restarts => {}
            Some(again) => state = again,
            None if saved.restarts => {
                return Err(Reason(
                    "was about to be restarted, and its yield no longer can be",
                ));
            }
            None => return Err(Reason(CHANGED_QUESTION)),
        }
        let is_made = |hash| is_older || saved.borrows.split('&').any(|it| it == hash);
        let borrows = self.stable(state).borrows().enumerate();
        let unmade = borrows.filter(|(_, (_, hash))| !is_made(*hash));
        let unmade = unmade.fold(0, |bits, (at, _)| bits | 1 << at.min(63));
        Ok(Match {
            state,
            has_labels,
            unmade,
        })
    }

    /// The second result is that for [`Match::has_labels`].
    fn state_named(&self, saved: &Parts<'_>) -> Result<(usize, bool), Reason> {
        let named = |name| {
            self.layout
                .states
                .iter()
                .position(|state| state.name == name)
        };
        let is_given = |&state: &usize| !self.states[state].contains(['#', '!']);
        let has_alias = |it: &Stable| {
            it.aliases
                .iter()
                .any(|&alias| alias == saved.name || saved.is_asked_by(alias))
        };
        if let Some(state) =
            (named(saved.name).filter(is_given)).or_else(|| self.stable.iter().position(has_alias))
        {
            return Ok((state, false));
        }
        let found = match saved.name.split_once('#') {
            None => return Err(Reason(GONE)),
            Some((_, place)) if place.contains('.') => {
                self.state_at(place).ok_or(Reason(UNSURE))?
            }
            Some((name, fingerprint)) if self.fingerprints.contains(&fingerprint) => {
                let state = named(name).filter(|state| !is_given(state));
                return state.map(|state| (state, true)).ok_or(Reason(GONE));
            }
            Some(_) => return Err(Reason(OLDER_AND_EDITED)),
        };
        Ok((found, false))
    }
}

const GONE: &str = "is not one of its states";

const UNSURE: &str =
    "has no sure place in the edited body; give its yield this key, after the `::`, as an alias";

const OLDER_AND_EDITED: &str = "was saved by an earlier release, before the body was edited; \
    give its yield this key, after the `::`, as an alias";

const CHANGED_QUESTION: &str = "waits for the answer to a question that has changed; \
    put `#[saved(restart)]` on its yield to ask the new one";
