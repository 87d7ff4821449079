//! A save is a version and three encoded trees. It can be read and written without a registry, which only
//! turning it into runs needs.

use core::fmt::{self, Formatter};

use serde::de::{Error as _, SeqAccess, Visitor};
use serde::ser::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{FORMAT_VERSION, LoadError, older};
use crate::private::encoding::Tree;

/// A saved scheduler, for any serde format. Made by [`Scheduler::save`](crate::Scheduler::save), and read by
/// [`Registry::read`](super::Registry::read).
///
/// It is plain data, so it can stand in the struct that you save:
///
/// ```
/// use coroutine_core::{Registry, Scheduler, save::Save};
///
/// #[derive(serde::Serialize, serde::Deserialize)]
/// struct File {
///     gold: u32,
///     scripts: Save,
/// }
///
/// let (mut scheduler, registry) = (Scheduler::<u32>::new(), Registry::new());
/// let scripts = scheduler.save(&registry)?;
/// let text = serde_json::to_string(&File { gold: 5, scripts })?;
///
/// let file: File = serde_json::from_str(&text)?;
/// scheduler.load(registry.read(&file.scripts)?);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// A save of format 1 or 2 can be read as one too, but not written again. Give those to `Registry::read`
/// as a deserializer if they are in RON, or of format 1 and in a format such as postcard.
#[derive(Clone)]
pub struct Save(pub(super) Contents);

#[derive(Clone)]
pub(super) enum Contents {
    /// The header, the runs and the values.
    Current([Tree; 3]),
    Older(u32, [Tree; 2]),
}

impl Serialize for Save {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        match &self.0 {
            Contents::Current([header, runs, values]) => {
                (FORMAT_VERSION, header, runs, values).serialize(to)
            }
            Contents::Older(version, _) => Err(S::Error::custom(format_args!(
                "a save of format {version} cannot be written again; load it, and save the scheduler"
            ))),
        }
    }
}

impl<'de> Deserialize<'de> for Save {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        struct Parts {
            is_text: bool,
        }

        impl<'de> Visitor<'de> for Parts {
            type Value = Save;

            fn expecting(&self, f: &mut Formatter<'_>) -> fmt::Result {
                f.write_str(EXPECTED)
            }

            fn visit_seq<A: SeqAccess<'de>>(self, mut parts: A) -> Result<Save, A::Error> {
                match version(parts.next_element()?).map_err(A::Error::custom)? {
                    FORMAT_VERSION => Save::from_parts(&mut parts),
                    older => {
                        let trees = older::capture(older, self.is_text, &mut parts)?;
                        Ok(Save(Contents::Older(older, trees)))
                    }
                }
            }
        }

        let is_text = from.is_human_readable();
        from.deserialize_tuple(PARTS, Parts { is_text })
    }
}

pub(super) const PARTS: usize = 4;
pub(super) const EXPECTED: &str = "a saved scheduler: a version, a header and a list of runs";

/// The version that a save begins with, if this release can read it.
pub(super) fn version(first: Option<u32>) -> Result<u32, LoadError> {
    match first {
        None => Err(LoadError::corrupt("the version is missing")),
        Some(0) => Err(LoadError::corrupt("there is no format 0")),
        Some(version @ ..=FORMAT_VERSION) => Ok(version),
        Some(version) => Err(LoadError::NewerFormat { version }),
    }
}

impl Save {
    /// Reads what follows the present version.
    pub(super) fn from_parts<'de, A: SeqAccess<'de>>(parts: &mut A) -> Result<Self, A::Error> {
        let mut next = |what| {
            let missing = || A::Error::custom(format_args!("the {what} is missing"));
            parts.next_element()?.ok_or_else(missing)
        };
        let trees = [
            next("header")?,
            next("list of runs")?,
            next("list of values")?,
        ];
        Ok(Self(Contents::Current(trees)))
    }
}

impl fmt::Debug for Save {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let version = match self.0 {
            Contents::Current(_) => FORMAT_VERSION,
            Contents::Older(version, _) => version,
        };
        (f.debug_struct("Save").field("format", &version)).finish_non_exhaustive()
    }
}
