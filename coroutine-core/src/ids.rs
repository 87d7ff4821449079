//! Replaces the ids in saved values, for worlds that give out new ones on loading.
//!
//! A value is encoded as for a save, and each part of a mapped type is swapped on the way. A part that may
//! hide such an id is an error, so that none is silently left as it was.

use alloc::boxed::Box;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::any::{Any, type_name};
use core::fmt::{self, Debug, Display, Formatter};

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::private::encoding::{Dialect, Encoder, Error, Part, Substitute, Tree};

/// The new id for each old one, by type.
///
/// A function gives `None` for an id that it does not know, which is an error. For a fallback, have it
/// give that in its place. [`apply`](Self::apply) maps one value, and `Loaded::map_ids` a whole save.
///
/// ```
/// use coroutine_core::{IdMap, prelude::*};
/// use serde::{Deserialize, Serialize};
///
/// #[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
/// struct Unit(u32);
///
/// #[co::coroutine(yields = Unit, derive(Serialize, Deserialize))]
/// fn roll_call(squad: Vec<Unit>) {
///     for unit in squad {
///         yield_!(unit, state = Calling);
///     }
/// }
///
/// let mut ids = IdMap::new().ids(|Unit(old)| (old < 3).then_some(Unit(old + 100)));
/// assert!(ids.apply(&roll_call(vec![Unit(1), Unit(2)]))?.eq([Unit(101), Unit(102)]));
/// assert!(ids.apply(&roll_call(vec![Unit(3)])).is_err());
/// # Ok::<(), coroutine_core::IdError>(())
/// ```
///
/// An id is mapped wherever serde shows its type: as a local, a field, an element or a key, and in an option, a
/// variant or any standard wrapper. `#[serde(transparent)]`, `untagged`, `flatten`, `with` and a hand-written
/// `Serialize` can hide it. So each value that does not say what it is gets tried as an id too, and if the
/// function would change it, that is an error. Then map the type that the error names, if only to itself.
#[derive(Default)]
pub struct IdMap<'a> {
    /// By the name of their type.
    maps: Vec<(&'static str, Box<dyn Map + 'a>)>,
}

impl<'a> IdMap<'a> {
    /// A map that changes nothing.
    #[must_use]
    pub fn new() -> Self {
        Self::default()
    }

    /// Maps the values of the type `Id`.
    ///
    /// # Panics
    ///
    /// If that type is mapped already.
    #[must_use]
    #[track_caller]
    pub fn ids<Id>(mut self, map: impl FnMut(Id) -> Option<Id> + 'a) -> Self
    where
        Id: Any + Debug + Serialize + DeserializeOwned,
    {
        let name = type_name::<Id>();
        assert!(!self.has(name), "`{name}` is mapped already");
        (self.maps).push((name, Box::new(Typed(map, core::marker::PhantomData))));
        self
    }

    pub(crate) fn has(&self, ty: &str) -> bool {
        self.maps.iter().any(|(name, _)| *name == ty)
    }

    #[cfg(feature = "scheduler")]
    pub(crate) fn is_empty(&self) -> bool {
        self.maps.is_empty()
    }

    /// A copy of the value, such as a machine, with new ids. It is made through serde, as a save is.
    ///
    /// # Errors
    ///
    /// If the value holds an id that is not known, or may hide one.
    pub fn apply<T: Serialize + DeserializeOwned>(&mut self, value: &T) -> Result<T, IdError> {
        let mut encoder = Encoder::substituting(self);
        let copy = (encoder.value(value)).and_then(|()| encoder.finish().decoder().value());
        copy.map_err(|error| IdError(error.to_string()))
    }
}

/// The function for one type of id.
trait Map {
    fn map(&mut self, id: Part<'_>) -> Result<Tree, Error>;

    /// Whether the part is written as one of these ids would be, and one that must not stay as it is.
    fn may_be_in(&mut self, part: Part<'_>) -> bool;
}

struct Typed<Id, F>(F, core::marker::PhantomData<fn(Id)>);

impl<Id: Debug + Serialize + DeserializeOwned, F: FnMut(Id) -> Option<Id>> Map for Typed<Id, F> {
    fn map(&mut self, Part { value, .. }: Part<'_>) -> Result<Tree, Error> {
        match (self.0)(value.value()?) {
            Some(id) => Tree::of(&id),
            None => {
                let old: Id = value.value()?;
                Err(Error::new(format_args!("there is no new id for {old:?}")))
            }
        }
    }

    fn may_be_in(&mut self, part: Part<'_>) -> bool {
        let written = |id: &Id| {
            let mut encoder = Encoder::default();
            encoder.value(id).ok().map(|()| encoder)
        };
        let id = part.value.in_dialect(Dialect::Flattened).value().ok();
        let Some((old, id)) = id.and_then(|id| Some((written(&id)?, id))) else {
            return false;
        };
        let is_alike = match part.name {
            Some(_) => part.name == old.part().name,
            None => part.is_like(&old.part()),
        };
        is_alike
            && match (self.0)(id) {
                Some(new) => written(&new).is_none_or(|new| !new.part().is(&old.part())),
                // With the id's own name it is an id that is not known. Without, it is just a number.
                None => part.name.is_some(),
            }
    }
}

/// The name of a type, and then those of the types that it wraps and is written as.
pub(crate) fn unwrapped(ty: &str) -> impl Iterator<Item = &str> {
    const WRAPPERS: [&str; 11] = [
        "Arc",
        "Box",
        "Cell",
        "Cow",
        "Mutex",
        "Rc",
        "RefCell",
        "Reverse",
        "RwLock",
        "Saturating",
        "Wrapping",
    ];
    core::iter::successors(Some(ty), |ty| {
        if let Some(referent) = ty.strip_prefix('&') {
            return Some(referent.strip_prefix("mut ").unwrap_or(referent));
        }
        let (path, content) = ty.strip_suffix('>')?.split_once('<')?;
        let is_wrapper = is_standard(path) && WRAPPERS.contains(&last_segment(path));
        is_wrapper.then(|| content.strip_prefix("'_, ").unwrap_or(content))
    })
}

fn last_segment(path: &str) -> &str {
    path.rsplit_once("::").map_or(path, |(_, last)| last)
}

/// Whether the type is of the language or its library, which hide nothing.
fn is_standard(ty: &str) -> bool {
    ty.starts_with(['(', '['])
        || ty
            .split_once("::")
            .is_none_or(|(root, _)| ["alloc", "core", "std"].contains(&root))
}

impl Substitute for IdMap<'_> {
    fn substitute(&mut self, outer: &'static str, part: Part<'_>) -> Result<Option<Tree>, Error> {
        let mut ty = outer;
        for inner in unwrapped(outer) {
            if let Some((_, map)) = self.maps.iter_mut().find(|(name, _)| *name == inner) {
                return map.map(part).map(Some);
            }
            ty = inner;
        }
        let path = ty.split_once('<').map_or(ty, |(path, _)| path);
        let is_ours = path == ty && ty.starts_with("coroutine_core::");
        if is_ours || is_standard(path) || part.name == Some(last_segment(path)) {
            return Ok(None);
        }
        let mut maps = self.maps.iter_mut();
        let Some(id) = maps.find_map(|(name, map)| map.may_be_in(part).then_some(name)) else {
            return Ok(None);
        };
        // What serde's derive makes has no name that the user could map.
        Err(
            match ty.starts_with("serde") || ty.contains("__SerializeWith") {
                true => Error::placed(format_args!(
                    "serde may hide a `{id}` there; let it write the id as a field of its own type"
                )),
                false => Error::placed(format_args!(
                    "a `{ty}` may hide a `{id}`; map that type too, to itself if it holds none"
                )),
            },
        )
    }
}

impl Debug for IdMap<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let mut map = f.debug_struct("IdMap");
        map.field("types", &self.maps.len()).finish()
    }
}

/// An [`IdMap`] does not know an id in a value, or cannot reach one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct IdError(String);

impl Display for IdError {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl core::error::Error for IdError {}
