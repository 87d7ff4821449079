//! A scheduler does not know the types of its runs, so a registry keeps the functions that copy, write and
//! read each one. They are found by type when saving, and by name when loading.

#[cfg(feature = "serde")]
use alloc::boxed::Box;
use alloc::collections::BTreeMap;
use alloc::rc::Rc;
use alloc::vec::Vec;
use core::any::{Any, TypeId, type_name};
use core::cell::OnceCell;
use core::fmt;

use super::expect::{StandsIn, Summary};
#[cfg(feature = "serde")]
use super::state::{self, Reader, Writer};
use crate::private::shown_sharing;
use crate::scheduler::Startable;
use crate::scheduler::description::{AnyInstruction, Ask, Shown};
#[cfg(feature = "serde")]
use crate::scheduler::description::{AnyValue, Label, ScopeState, Unread, Value};

/// A function that returns an instruction, such as a coroutine's own.
///
/// A coroutine's type has no name, so this is how a [`Registry`] learns it. The function is never
/// called.
pub trait Constructor<Arguments> {
    /// The instruction's type.
    type Instruction;
}

macro_rules! constructors {
    ($($first:ident $($rest:ident)*)?) => {
        impl<Function, Made, $($first, $($rest),*)?> Constructor<($($first, $($rest,)*)?)> for Function
        where
            Function: FnOnce($($first, $($rest),*)?) -> Made,
        {
            type Instruction = Made;
        }

        $(constructors!($($rest)*);)?
    };
}

constructors!(A B C D E F G H I J K L);

pub(super) type Copier<W> = fn(&dyn Any) -> AnyInstruction<W>;

type StandIn<W> = fn(Ask<'_>) -> Option<AnyInstruction<W>>;

/// The types of instruction that snapshots and saves can hold.
///
/// Register each type that is given to `start` or `finally_start`. Those that run inside it, through `yield_from!` or
/// a combinator, are part of it.
pub struct Registry<W = ()> {
    pub(super) stand_ins: Vec<(StandIn<W>, StandsIn)>,
    /// What schedulers have been told of it. Any change empties this.
    pub(super) summary: OnceCell<Rc<Summary>>,
    pub(super) copiers: BTreeMap<TypeId, Copier<W>>,
    /// Those of them whose names show what a clone would share, each with that part of its name.
    pub(super) sharing: BTreeMap<TypeId, &'static str>,
    #[cfg(feature = "serde")]
    pub(super) writers: BTreeMap<TypeId, (Label, Writer)>,
    #[cfg(feature = "serde")]
    pub(super) readers: BTreeMap<Label, Reader<AnyInstruction<W>>>,
    /// For signals and scope states. Their writers are with the others.
    #[cfg(feature = "serde")]
    pub(super) value_readers: BTreeMap<Label, Reader<AnyValue>>,
}

pub(super) fn downcast<I: Any>(instruction: &dyn Any) -> &I {
    let instruction = instruction.downcast_ref();
    instruction.expect("the registry is keyed by type")
}

impl<W> Registry<W> {
    /// A registry with nothing in it.
    #[must_use]
    pub const fn new() -> Self {
        Self {
            stand_ins: Vec::new(),
            summary: OnceCell::new(),
            copiers: BTreeMap::new(),
            sharing: BTreeMap::new(),
            #[cfg(feature = "serde")]
            writers: BTreeMap::new(),
            #[cfg(feature = "serde")]
            readers: BTreeMap::new(),
            #[cfg(feature = "serde")]
            value_readers: BTreeMap::new(),
        }
    }

    /// Registers what `constructor` returns for snapshots.
    pub fn add_clone<Arguments, I>(
        &mut self,
        _constructor: impl Constructor<Arguments, Instruction = I>,
    ) -> &mut Self
    where
        I: Startable<W> + Clone,
    {
        let copier: Copier<W> =
            |instruction| AnyInstruction::new(downcast::<I>(instruction).clone());
        // The type of an instruction can name that of the world, which the host copies.
        let world = type_name::<W>();
        let shown = shown_sharing(type_name::<I>(), |shared| !world.contains(shared));
        self.sharing.extend(shown.map(|ty| (TypeId::of::<I>(), ty)));
        self.copiers.insert(TypeId::of::<I>(), copier);
        self.summary.take();
        self
    }

    /// Lets one registered type stand in for many. `convert` is given each instruction whose own
    /// type is not registered, and may return one that a snapshot or save holds in its place.
    #[cfg(all(feature = "serde", feature = "tween"))]
    pub(crate) fn add_stand_in(&mut self, convert: StandIn<W>) -> &mut Self
    where
        W: 'static,
    {
        let stands_in = move |ask: Ask<'_>| Some(convert(ask)?.as_any().type_id());
        self.stand_ins.push((convert, Rc::new(stands_in)));
        self.summary.take();
        self
    }

    #[cold]
    pub(super) fn stand_in(&self, instruction: &Shown<'_, W>) -> Option<AnyInstruction<W>> {
        self.stand_ins
            .iter()
            .find_map(|(convert, _)| convert(&|request| instruction.ask(request)))
    }
}

#[cfg(feature = "serde")]
impl<W> Registry<W> {
    /// Registers what `constructor` returns for saves, which know it by `name`.
    ///
    /// A type can have several names. It is loaded under each, and saved under the first.
    ///
    /// # Panics
    ///
    /// If the name is taken.
    #[track_caller]
    pub fn add_serde<Arguments, I>(
        &mut self,
        name: impl Into<Label>,
        _constructor: impl Constructor<Arguments, Instruction = I>,
    ) -> &mut Self
    where
        I: Startable<W> + serde::Serialize + serde::de::DeserializeOwned,
    {
        let name = name.into();
        self.add_migration(name.clone(), |instruction: I| instruction);
        self.writers
            .entry(TypeId::of::<I>())
            .or_insert((name, state::write::<I>));
        self.summary.take();
        self
    }

    /// Does both [`add_clone`](Self::add_clone) and [`add_serde`](Self::add_serde).
    ///
    /// # Panics
    ///
    /// If the name is taken.
    #[track_caller]
    pub fn add<Arguments, I>(
        &mut self,
        name: impl Into<Label>,
        constructor: impl Constructor<Arguments, Instruction = I>,
    ) -> &mut Self
    where
        I: Startable<W> + Clone + serde::Serialize + serde::de::DeserializeOwned,
    {
        self.add_serde(name, constructor)
            .add_clone(|unused: I| unused)
    }

    /// Lets saves hold the waiters for the [signal](crate::signal) `T` and its unread values, under
    /// `name`. A snapshot needs only the `Clone` that every signal has.
    ///
    /// # Panics
    ///
    /// If another signal or a scope state has the name.
    #[track_caller]
    pub fn add_signal<T>(&mut self, name: impl Into<Label>) -> &mut Self
    where
        T: Clone + serde::Serialize + serde::de::DeserializeOwned + 'static,
    {
        self.add_value::<Unread<T>>(name.into())
    }

    /// Lets saves hold the [scope state](crate::Frame::scope_state) `T`, under `name`.
    ///
    /// # Panics
    ///
    /// If a signal or another scope state has the name.
    #[track_caller]
    pub fn add_scope_state<T>(&mut self, name: impl Into<Label>) -> &mut Self
    where
        T: Clone + serde::Serialize + serde::de::DeserializeOwned + 'static,
    {
        self.add_value::<ScopeState<T>>(name.into())
    }

    #[track_caller]
    fn add_value<V>(&mut self, name: Label) -> &mut Self
    where
        V: Value + serde::Serialize + serde::de::DeserializeOwned,
    {
        let is_free = !self.value_readers.contains_key(&name);
        assert!(is_free, "the name `{name}` is registered already");
        let reader = Reader::new(|value: V| Box::new(value) as AnyValue);
        self.value_readers.insert(name.clone(), reader);
        let writer = (name, state::write::<V> as Writer);
        self.writers.entry(TypeId::of::<V>()).or_insert(writer);
        self
    }

    /// Loads what older saves hold under `name` as an `Old`, and has `convert` make the
    /// instruction that carries on from there.
    ///
    /// # Panics
    ///
    /// If the name is taken.
    #[track_caller]
    pub fn add_migration<Old, I>(
        &mut self,
        name: impl Into<Label>,
        convert: impl Fn(Old) -> I + 'static,
    ) -> &mut Self
    where
        Old: serde::de::DeserializeOwned,
        I: Startable<W>,
    {
        let name = name.into();
        let is_free = !self.readers.contains_key(&name);
        assert!(is_free, "the name `{name}` is registered already");
        let reader = Reader::new(move |old| AnyInstruction::new(convert(old)));
        self.readers.insert(name, reader);
        self
    }
}

impl<W> Default for Registry<W> {
    fn default() -> Self {
        Self::new()
    }
}

impl<W> fmt::Debug for Registry<W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut registry = f.debug_struct("Registry");
        #[cfg(feature = "serde")]
        registry.field("names", &self.readers.keys());
        registry.finish_non_exhaustive()
    }
}
