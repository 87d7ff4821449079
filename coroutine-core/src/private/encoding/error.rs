//! Why a value cannot go into a tree, or come out of one.

use alloc::boxed::Box;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt::{self, Display, Formatter};

use super::MAX_NESTING;

/// It is one word, which keeps every `Result` of the encoding in registers.
#[derive(Debug)]
pub(crate) struct Error(Box<Details>);

#[derive(Debug)]
struct Details {
    reason: String,
    /// If the error is to say where it is: the locals and fields that lead there, innermost first.
    path: Option<Vec<String>>,
}

impl Error {
    #[cold]
    pub(crate) fn new(reason: impl Display) -> Self {
        let (reason, path) = (reason.to_string(), None);
        Self(Box::new(Details { reason, path }))
    }

    /// One that learns the way to the value as it passes out through the encoder.
    #[cold]
    pub(crate) fn placed(reason: impl Display) -> Self {
        let mut error = Self::new(reason);
        error.0.path = Some(Vec::new());
        error
    }

    #[cold]
    pub(super) fn under(mut self, key: &str) -> Self {
        // The key of a state says nothing that the user has not been told, nor does a local's mark.
        if let Some(path) = self.0.path.as_mut().filter(|_| !key.contains("::")) {
            path.extend(key.split(['#', '~']).next().map(Into::into));
        }
        self
    }

    #[cold]
    pub(super) fn damaged() -> Self {
        Self::new("a saved value is damaged")
    }

    #[cold]
    pub(crate) fn too_deep() -> Self {
        Self::new(format_args!(
            "it is nested more than {MAX_NESTING} levels deep, which is the limit of a save"
        ))
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if let Some((innermost, outer)) = self.0.path.as_ref().and_then(|it| it.split_first()) {
            f.write_str("in `")?;
            outer.iter().rev().try_for_each(|key| write!(f, "{key}."))?;
            write!(f, "{innermost}`: ")?;
        }
        f.write_str(&self.0.reason)
    }
}

impl core::error::Error for Error {}

impl serde::ser::Error for Error {
    fn custom<T: Display>(reason: T) -> Self {
        Self::new(reason)
    }
}

impl serde::de::Error for Error {
    fn custom<T: Display>(reason: T) -> Self {
        Self::new(reason)
    }
}
