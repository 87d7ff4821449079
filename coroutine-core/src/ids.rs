//! Replaces the ids in saved values, for worlds that give out new ones on loading.

use alloc::boxed::Box;
use alloc::rc::Rc;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::any::{Any, TypeId, type_name};
use core::cell::{Cell, RefCell};
use core::fmt::{self, Debug, Display, Formatter};

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::private::packed::{Decoder, Encoder, Error, Substitute};

type Swap<'a> = dyn FnMut(Decoder<'_>, &mut Encoder<'_>) -> Result<(), Error> + 'a;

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
/// An id is known by its type as serde hands it over: a local, a field, an element, a key, or the content
/// of an option, a variant or a standard pointer or cell. `#[serde(transparent)]`, `untagged`, `with` and a
/// hand-written `Serialize` can hide it. Then map the type that has those, too.
#[derive(Default)]
pub struct IdMap<'a> {
    swaps: Vec<Box<Swap<'a>>>,
    /// Each type that is written as an id is, and the position of its swap.
    types: Vec<(TypeId, usize)>,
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
    pub fn ids<Id>(mut self, mut map: impl FnMut(Id) -> Option<Id> + 'a) -> Self
    where
        Id: Any + Debug + Serialize + DeserializeOwned,
    {
        let name = type_name::<Id>();
        assert!(
            !self.swaps(TypeId::of::<Id>()),
            "`{name}` is mapped already"
        );
        let types = [
            forms::<Id>(),
            forms::<Box<Id>>(),
            forms::<Rc<Id>>(),
            #[cfg(target_has_atomic = "ptr")]
            forms::<alloc::sync::Arc<Id>>(),
            forms::<Cell<Id>>(),
            forms::<RefCell<Id>>(),
        ];
        let position = self.swaps.len();
        (self.types).extend(types.as_flattened().iter().map(|&ty| (ty, position)));
        self.swaps
            .push(Box::new(move |old, new| match map(old.value()?) {
                Some(id) => new.value(&id),
                None => {
                    let old: Id = old.value()?;
                    Err(Error::new(format_args!("there is no new id for {old:?}")))
                }
            }));
        self
    }

    /// A copy of the value, such as a machine, with new ids. It is made through serde, as a save is.
    ///
    /// # Errors
    ///
    /// If the value holds an id that is not known.
    pub fn apply<T: Serialize + DeserializeOwned>(&mut self, value: &T) -> Result<T, IdError> {
        let mut encoder = Encoder::substituting(self);
        let copy = encoder
            .value(value)
            .and_then(|()| encoder.decoder().value());
        copy.map_err(|error| IdError(error.to_string()))
    }
}

/// Collections hand over references to their elements.
fn forms<T: Any>() -> [TypeId; 3] {
    [TypeId::of::<T>(), TypeId::of::<&T>(), TypeId::of::<&&T>()]
}

impl Substitute for IdMap<'_> {
    fn swaps(&self, ty: TypeId) -> bool {
        self.types.iter().any(|&(known, _)| known == ty)
    }

    fn swap(&mut self, ty: TypeId, old: Decoder<'_>, new: &mut Encoder<'_>) -> Result<(), Error> {
        let position = self.types.iter().find(|&&(known, _)| known == ty);
        self.swaps[position.expect("it swaps this type").1](old, new)
    }
}

impl Debug for IdMap<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let mut map = f.debug_struct("IdMap");
        map.field("types", &self.swaps.len()).finish()
    }
}

/// An [`IdMap`] does not know an id in a value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct IdError(String);

impl Display for IdError {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl core::error::Error for IdError {}
