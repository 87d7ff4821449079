//! Reading a save. Nothing here touches a scheduler until all of the save has been accepted.

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::ToString;
use alloc::vec::Vec;
use core::cell::Cell;
use core::fmt;
use core::panic::Location;

use serde::Deserializer;
use serde::de::value::SeqDeserializer;
use serde::de::{DeserializeSeed, Error, SeqAccess, Visitor};

use super::format::{CHECKSUM, Header, Run};
use super::state::Reader;
use super::value::{self, Contents};
use super::{FORMAT_VERSION, LoadError, Registry, Save, check, older};
use crate::Scheduler;
use crate::private::encoding::{Decoder, Dialect, MAX_NESTING, Tree, checksum};
use crate::private::notice_restart;
use crate::scheduler::description::{
    AnyCallback, AnyInstruction, AnyValue, Description, Found, Label, in_search, search,
};

/// A save that has been read and checked, for [`Scheduler::load`]. Made by [`Registry::read`].
#[must_use = "reading a save changes nothing until it is given to `Scheduler::load`"]
pub struct Loaded<W = ()> {
    pub(super) description: Description,
    pub(super) instructions: Instructions<W>,
    /// The tasks and inboxes in the instructions.
    pub(super) found: Found,
}

/// What goes with a description, in its order.
pub(super) struct Instructions<W> {
    pub(super) of_runs: Vec<AnyInstruction<W>>,
    pub(super) cleanups: Vec<AnyInstruction<W>>,
}

/// A save of any format, before it is checked.
pub struct Unchecked<W> {
    pub(super) header: Header,
    pub(super) runs: Vec<Run>,
    pub(super) instructions: Instructions<W>,
    pub(super) values: Vec<AnyValue>,
}

/// What [`Registry::read`] takes: a [`Save`], a reference to one, or any [`Deserializer`] that holds one.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is neither a `Save` nor a `Deserializer`",
    note = "deserialize a `Save` from it first"
)]
pub trait SaveSource<'de> {
    #[doc(hidden)]
    fn read_with<W>(self, registry: &Registry<W>) -> Result<Unchecked<W>, LoadError>;
}

impl SaveSource<'_> for &Save {
    fn read_with<W>(self, registry: &Registry<W>) -> Result<Unchecked<W>, LoadError> {
        match &self.0 {
            Contents::Current(trees) => registry.open(trees),
            Contents::Older(version, trees) => keeping_refusal(|refusal| {
                let mut parts = trees.each_ref().map(Tree::decoder);
                older::read(
                    *version,
                    &mut SeqDeserializer::new(parts.iter_mut()),
                    registry,
                    refusal,
                )
            }),
        }
    }
}

impl SaveSource<'_> for Save {
    fn read_with<W>(self, registry: &Registry<W>) -> Result<Unchecked<W>, LoadError> {
        (&self).read_with(registry)
    }
}

impl<'de, D: Deserializer<'de>> SaveSource<'de> for D {
    fn read_with<W>(self, registry: &Registry<W>) -> Result<Unchecked<W>, LoadError> {
        keeping_refusal(|refusal| self.deserialize_tuple(value::PARTS, Whole(registry, refusal)))
    }
}

/// Kept beside a format's own error, since some formats drop the text of a custom one.
#[derive(Default)]
pub(super) struct Refusal(Cell<Option<LoadError>>);

impl Refusal {
    pub(super) fn keep<E: Error>(&self, refusal: LoadError) -> E {
        let error = E::custom(&refusal);
        self.0.set(Some(refusal));
        error
    }
}

fn keeping_refusal<T, E: Error>(
    read: impl FnOnce(&Refusal) -> Result<T, E>,
) -> Result<T, LoadError> {
    let refusal = Refusal::default();
    read(&refusal).map_err(|error| {
        refusal
            .0
            .take()
            .unwrap_or_else(|| LoadError::corrupt(error))
    })
}

struct Whole<'a, W>(&'a Registry<W>, &'a Refusal);

impl<'de, W> Visitor<'de> for Whole<'_, W> {
    type Value = Unchecked<W>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(value::EXPECTED)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut parts: A) -> Result<Unchecked<W>, A::Error> {
        let Self(registry, refusal) = self;
        match value::version(parts.next_element()?).map_err(|it| refusal.keep(it))? {
            FORMAT_VERSION => {
                let read = Save::from_parts(&mut parts)?.read_with(registry);
                read.map_err(|it| refusal.keep(it))
            }
            older => older::read(older, &mut parts, registry, refusal),
        }
    }
}

impl<W> Registry<W> {
    /// Reads and checks a [`Save`], or a deserializer that holds one. No scheduler is touched, so the host
    /// can read its world too before it commits to either.
    ///
    /// # Errors
    ///
    /// If the save is damaged or too new, or holds a coroutine that is unknown or no longer fits.
    pub fn read<'de>(&self, save: impl SaveSource<'de>) -> Result<Loaded<W>, LoadError> {
        let (read, found) = search(|| save.read_with(self));
        let Unchecked {
            header,
            runs,
            instructions,
            values,
        } = read?;
        Ok(Loaded {
            description: check::describe(header, runs, values).map_err(LoadError::corrupt)?,
            instructions,
            found,
        })
    }

    fn open(&self, trees: &[Tree; 3]) -> Result<Unchecked<W>, LoadError> {
        let actual = checksum(trees, CHECKSUM).ok_or_else(|| {
            LoadError::corrupt(format_args!(
                "it is malformed, or nested more than {MAX_NESTING} levels deep"
            ))
        })?;
        let [header, all_runs, all_values] = trees.each_ref().map(Tree::decoder);
        let header: Header = header.value().map_err(LoadError::corrupt)?;
        if (header.checksum.as_ref()).is_some_and(|stated| *stated != format!("{actual:016x}")) {
            return Err(LoadError::corrupt(
                "it does not match its checksum; if it was edited on purpose, delete `checksum` from it",
            ));
        }
        in_search(|found| {
            (found.inboxes_opened, found.is_current_format) = (header.inboxes_opened, true);
        });
        let (mut runs, mut values) = (Vec::new(), Vec::new());
        let (mut of_runs, mut cleanups) = (Vec::new(), Vec::new());
        each(all_runs, |run| {
            let [run, state, own_cleanups] = tuple(run, "a run, its state and its clean-ups")?;
            // It leaves out fields, so it is never worth trying as a list.
            let mut run: Run = run
                .in_dialect(Dialect::Text)
                .value()
                .map_err(LoadError::corrupt)?;
            let instruction;
            (instruction, run.restarts) =
                notice_restart(|| read_state(&self.readers, &run.coroutine, state));
            of_runs.push(instruction?);
            run.cleanups = read_named(own_cleanups, &self.readers, &mut cleanups)?;
            runs.push(run);
            Ok(())
        })?;
        read_named(all_values, &self.value_readers, &mut values)?;
        let instructions = Instructions { of_runs, cleanups };
        Ok(Unchecked {
            header,
            runs,
            instructions,
            values,
        })
    }
}

#[inline]
fn each<'a>(
    list: Decoder<'a>,
    mut read: impl FnMut(Decoder<'a>) -> Result<(), LoadError>,
) -> Result<(), LoadError> {
    let mut items = list.list().map_err(LoadError::corrupt)?;
    while let Some(item) = items.part().map_err(LoadError::corrupt)? {
        read(item)?;
    }
    Ok(())
}

#[inline]
fn tuple<'a, const N: usize>(list: Decoder<'a>, what: &str) -> Result<[Decoder<'a>; N], LoadError> {
    let (mut parts, mut count) = ([list; N], 0);
    each(list, |part| {
        parts[count.min(N - 1)] = part;
        count += 1;
        Ok(())
    })?;
    (count == N)
        .then_some(parts)
        .ok_or_else(|| LoadError::corrupt(format_args!("expected {what}")))
}

/// Adds clean-up instructions or values to a list, and counts them.
#[inline]
fn read_named<R>(
    list: Decoder<'_>,
    readers: &BTreeMap<Label, Reader<R>>,
    all: &mut Vec<R>,
) -> Result<usize, LoadError> {
    let before = all.len();
    each(list, |named| {
        let [name, state] = tuple(named, "a name and a state")?;
        all.push(read_state(
            readers,
            name.value().map_err(LoadError::corrupt)?,
            state,
        )?);
        Ok(())
    })?;
    Ok(all.len() - before)
}

fn read_state<R>(
    readers: &BTreeMap<Label, Reader<R>>,
    name: &str,
    state: Decoder<'_>,
) -> Result<R, LoadError> {
    let read = reader(readers, name)?.read(state);
    read.map_err(|reason| LoadError::State {
        name: name.into(),
        reason,
    })
}

pub(super) fn reader<'a, R>(
    readers: &'a BTreeMap<Label, Reader<R>>,
    name: &str,
) -> Result<&'a Reader<R>, LoadError> {
    readers.get(name).ok_or_else(|| LoadError::UnknownName {
        name: name.into(),
        known: readers.keys().map(ToString::to_string).collect(),
    })
}

impl<'de, W> DeserializeSeed<'de> for &Registry<W> {
    type Value = Loaded<W>;

    fn deserialize<D: Deserializer<'de>>(self, save: D) -> Result<Loaded<W>, D::Error> {
        self.read(save).map_err(D::Error::custom)
    }
}

impl<W> Scheduler<W> {
    /// Carries on from a save. Handles that were saved with it are valid here.
    ///
    /// The present runs end as they do in a [`restore`](Self::restore).
    #[track_caller]
    pub fn load(&mut self, mut loaded: Loaded<W>) {
        let site = Location::caller();
        for run in &mut loaded.description.runs {
            run.site = site;
        }
        for inbox in &mut loaded.description.inboxes {
            inbox.site = site;
        }
        let Instructions { of_runs, cleanups } = loaded.instructions;
        let cleanups = cleanups.into_iter().map(AnyCallback::Start);
        self.rebuild(
            &loaded.description,
            of_runs.into_iter(),
            cleanups,
            Some(loaded.found),
        );
    }
}

impl<W> fmt::Debug for Loaded<W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut loaded = f.debug_struct("Loaded");
        loaded.field("frame", &self.description.clock.frame);
        loaded.field("runs", &self.description.runs.len()).finish()
    }
}
