//! Shows, saves and loads the locals of a state, the same however they are stored.
//!
//! Generated code hands them over in order of declaration. Their names come from the layout.

#[cfg(feature = "serde")]
mod holes;
#[cfg(feature = "serde")]
mod key;
#[cfg(feature = "serde")]
mod load;
#[cfg(feature = "serde")]
mod loader;
#[cfg(feature = "serde")]
mod older;
#[cfg(feature = "serde")]
mod place;
#[cfg(feature = "serde")]
mod read;
#[cfg(feature = "serde")]
mod restart;
#[cfg(feature = "serde")]
mod save;
mod show;
#[cfg(feature = "serde")]
mod stable;
#[cfg(all(feature = "serde", feature = "std"))]
pub(crate) mod tracing;
#[cfg(all(feature = "serde", not(feature = "alloc")))]
mod unbuffered;

#[cfg(all(feature = "serde", feature = "scheduler"))]
pub(crate) use self::restart::notice_restart;
pub use self::show::*;
#[cfg(feature = "serde")]
pub use self::{key::Keyed, key::Keys, load::*, loader::*, read::load, save::*, stable::*};
use super::Cell;
use crate::inspect::State;

/// Why a state saves something.
#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    Used,
    /// For a borrow that is made again, if the types allow that.
    Borrowed,
    /// An operand that was copied or moved out of its place before the yield, if the types call for that.
    Early,
    /// For its destructor, if it has one.
    Held,
    /// The same, if it has not been moved.
    Flag,
    /// The same, for a value that the user gave no name.
    Temporary,
    Child,
}

impl Form {
    /// Whether what is in a cell of this type counts as saved.
    fn counts<C: Cell>(self) -> bool {
        if matches!(self, Self::Used | Self::Early) {
            C::HAS_ROOM
        } else {
            C::KEEPS
        }
    }

    /// Whether a save must have what is in a cell of this type.
    #[cfg(feature = "serde")]
    fn need<C: Cell>(self) -> super::Need {
        use super::Need;
        match (self, C::NEED) {
            (Self::Flag | Self::Temporary, Need::Required) => Need::Optional,
            (Self::Held | Self::Flag | Self::Temporary, need) => need,
            (Self::Early, _) if !C::KEEPS => Need::Optional,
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
            Form::Used | Form::Borrowed | Form::Early => self.used.split_off_first().copied(),
            Form::Held | Form::Flag | Form::Temporary => self.held.split_off_first().copied(),
            Form::Child => self.child,
        };
        name.unwrap_or_default()
    }
}
