//! Shows, saves and loads the locals of a state, the same however they are stored.
//!
//! Generated code hands them over in order of declaration. Their names come from the layout.

#[cfg(feature = "serde")]
mod key;
#[cfg(feature = "serde")]
mod load;
#[cfg(feature = "serde")]
mod loader;
#[cfg(feature = "serde")]
mod save;
mod show;
mod stable;

#[cfg(feature = "serde")]
pub use self::{key::Keyed, key::Keys, load::*, loader::*, save::*};
pub use self::{show::*, stable::*};
use super::Cell;
use crate::inspect::State;

/// Why a state saves something.
#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    Used,
    /// For a borrow that is made again, if the types allow that.
    Borrowed,
    /// For a method that is called on it. Unless that `is_late`, the receiver is saved under the name
    /// `early`, as format 1 has it for either kind of method.
    Receiver {
        early: &'static str,
        is_late: bool,
    },
    /// For its destructor, if it has one.
    Held,
    /// The same, if it has not been moved.
    Flag,
    /// The same, for a value that the user gave no name.
    Leftover,
    /// The same, for a local that format 1 moved into a temporary because of the name of a method.
    FormerTemporary,
    Child,
}

impl Form {
    /// Whether what is in a cell of this type counts as saved.
    fn counts<C: Cell>(self) -> bool {
        if self == Self::Used {
            C::HAS_ROOM
        } else {
            C::KEEPS
        }
    }

    /// Whether a save must have it, given the need for it once it is finished.
    #[cfg(feature = "serde")]
    fn need(self, finished: super::Need) -> super::Need {
        use super::Need;
        match (self, finished) {
            (Self::Flag | Self::Leftover | Self::FormerTemporary, Need::Required) => Need::Optional,
            (Self::Held | Self::Flag | Self::Leftover | Self::FormerTemporary, need) => need,
            (Self::Receiver { is_late: false, .. }, _) => Need::Optional,
            _ => Need::Required,
        }
    }
}

/// The names of a state's locals that have not been handed over yet.
#[derive(Clone)]
struct Names {
    used: &'static [&'static str],
    held: &'static [&'static str],
    child: Option<&'static str>,
}

impl Names {
    #[inline]
    fn of(state: &State) -> Self {
        Self {
            used: state.locals,
            held: state.held,
            child: state.child,
        }
    }

    #[inline]
    fn next(&mut self, form: Form) -> &'static str {
        let name = match form {
            Form::Used | Form::Borrowed | Form::Receiver { .. } => {
                self.used.split_off_first().copied()
            }
            Form::Held | Form::Flag | Form::Leftover | Form::FormerTemporary => {
                self.held.split_off_first().copied()
            }
            Form::Child => self.child,
        };
        name.unwrap_or_default()
    }
}
