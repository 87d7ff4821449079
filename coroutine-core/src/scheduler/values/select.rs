//! The ways of saying which runs are meant.

use alloc::borrow::Cow;
use alloc::string::String;

use crate::{Handle, Mark};

/// A name or a tag.
pub(crate) type Label = Cow<'static, str>;

/// Whatever a run belongs to, such as an entity, as a number of the host's choosing.
#[doc(alias = "MonoBehaviour", alias = "GameObject")]
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Owner(pub u64);

/// Which runs a call applies to. A [`Handle`], a string, an [`Owner`] and a [`Mark`] each
/// convert to this.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Select<'a> {
    /// One run.
    Run(Handle),
    /// The runs that have this name or tag.
    Label(&'a str),
    /// The runs that belong to this owner.
    Owner(Owner),
    /// Every run, the calling one included.
    #[doc(alias = "StopAllCoroutines")]
    All,
    /// The runs whose instructions have this mark.
    Mark(Mark),
}

impl From<Handle> for Select<'_> {
    fn from(handle: Handle) -> Self {
        Self::Run(handle)
    }
}

impl<'a> From<&'a str> for Select<'a> {
    fn from(label: &'a str) -> Self {
        Self::Label(label)
    }
}

impl<'a> From<&'a String> for Select<'a> {
    fn from(label: &'a String) -> Self {
        Self::Label(label)
    }
}

impl From<Owner> for Select<'_> {
    fn from(owner: Owner) -> Self {
        Self::Owner(owner)
    }
}

impl From<Mark> for Select<'_> {
    fn from(mark: Mark) -> Self {
        Self::Mark(mark)
    }
}

/// What the methods that act on runs accept: anything that converts to a [`Select`].
///
/// A host adds an id from another crate, such as an engine's entity, by naming any type of its own
/// as `Marker` to satisfy the orphan rule: `impl IntoSelect<'_, MyPlugin> for Entity`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` does not select runs",
    note = "give a `Handle`, a name or tag, an `Owner`, a `Mark` or `Select::All`"
)]
pub trait IntoSelect<'a, Marker = ()> {
    /// The runs that this stands for.
    fn into_select(self) -> Select<'a>;
}

impl<'a, T: Into<Select<'a>>> IntoSelect<'a> for T {
    #[inline]
    fn into_select(self) -> Select<'a> {
        self.into()
    }
}

/// A [`Select`] that can be kept.
#[derive(Clone, Debug)]
pub(crate) enum OwnedSelect {
    Label(String),
    Other(Select<'static>),
}

impl From<Select<'_>> for OwnedSelect {
    fn from(runs: Select<'_>) -> Self {
        match runs {
            Select::Label(label) => Self::Label(label.into()),
            Select::Run(run) => Self::Other(Select::Run(run)),
            Select::Owner(owner) => Self::Other(Select::Owner(owner)),
            Select::Mark(mark) => Self::Other(Select::Mark(mark)),
            Select::All => Self::Other(Select::All),
        }
    }
}

impl OwnedSelect {
    pub(crate) fn get(&self) -> Select<'_> {
        match self {
            Self::Label(label) => Select::Label(label),
            Self::Other(runs) => *runs,
        }
    }
}
