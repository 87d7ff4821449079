//! Gives the runs of a save the ids of the world that has been loaded beside it.

use alloc::collections::BTreeMap;
use alloc::string::ToString;
use core::any::{Any, type_name};
use core::mem::take;

use super::read::Instructions;
use super::state::Reader;
use super::{LoadError, Loaded, Registry};
use crate::ids::unwrapped;
use crate::private::encoding::{Encoder, Error, Part, Substitute, Tree};
use crate::scheduler::description::{Label, search_on};
use crate::{IdMap, Owner};

impl<W> Loaded<W> {
    /// Replaces the ids in every run: in its locals, its children, its clean-ups, its unread signals and
    /// the targets of its tweens. An [`Owner`] stands for an id, so if the save has one, map that type too.
    ///
    /// ```
    /// use coroutine_core::{IdMap, Owner, Registry, prelude::*};
    /// use serde::{Deserialize, Serialize};
    ///
    /// #[derive(Clone, Copy, Debug, Serialize, Deserialize)]
    /// struct Unit(u64);
    ///
    /// #[co::coroutine(derive(Serialize, Deserialize))]
    /// fn doom(#[context] cx: &mut Frame<'_, Vec<u64>>, unit: Unit) {
    ///     yield_!(Wait::NextFrame, state = Doomed);
    ///     cx.world.push(unit.0);
    /// }
    ///
    /// let (mut scheduler, mut fallen, mut registry) = (Scheduler::new(), Vec::new(), Registry::new());
    /// registry.add_serde("doom", doom);
    /// scheduler.frame(&mut fallen).prepare(doom(Unit(1))).owner(Owner(1)).start();
    /// let text = serde_json::to_string(&scheduler.save(&registry)?)?;
    ///
    /// let respawned = std::collections::HashMap::from([(1, 7)]);
    /// let mut ids = IdMap::new()
    ///     .ids(|Unit(old)| respawned.get(&old).copied().map(Unit))
    ///     .ids(|Owner(old)| respawned.get(&old).copied().map(Owner));
    /// let loaded = registry.read(&mut serde_json::Deserializer::from_str(&text))?;
    /// scheduler.load(loaded.map_ids(&registry, &mut ids)?);
    ///
    /// scheduler.tick(&mut fallen, std::time::Duration::from_millis(16));
    /// assert_eq!(fallen, [7]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`LoadError::Ids`], if a run holds an id that is not known or [may be hidden](IdMap), or an `Owner` that
    /// is not mapped, or if a migration has made it of a type
    /// that is not registered for saves.
    pub fn map_ids(
        mut self,
        registry: &Registry<W>,
        ids: &mut IdMap<'_>,
    ) -> Result<Self, LoadError> {
        let (mapped, found) = search_on(take(&mut self.found).again(), || {
            self.map_each(registry, ids)
        });
        mapped.map(|()| Self { found, ..self })
    }

    fn map_each(&mut self, registry: &Registry<W>, ids: &mut IdMap<'_>) -> Result<(), LoadError> {
        let Instructions { of_runs, cleanups } = &mut self.instructions;
        let (readers, value_readers) = (&registry.readers, &registry.value_readers);
        for cleanup in cleanups {
            (_, *cleanup) = map(cleanup.as_any(), registry, readers, ids)?;
        }
        for (run, instruction) in self.description.runs.iter_mut().zip(of_runs) {
            let name;
            (name, *instruction) = map(instruction.as_any(), registry, readers, ids)?;
            let Some(details) = &mut run.details else {
                continue;
            };
            map_owner(&mut details.links.owner, name, ids)?;
            for state in details
                .scopes
                .iter_mut()
                .flat_map(|scope| &mut scope.states)
            {
                (_, *state) = map(state.as_any(), registry, value_readers, ids)?;
            }
        }
        for inbox in &mut self.description.inboxes {
            let name;
            (name, inbox.unread) = map(inbox.unread.as_any(), registry, value_readers, ids)?;
            map_owner(&mut inbox.aim, name, ids)?;
        }
        Ok(())
    }
}

/// Returns the name that an instruction or a value is registered under, and its copy with new ids.
fn map<'r, W, R>(
    state: &dyn Any,
    registry: &'r Registry<W>,
    readers: &BTreeMap<Label, Reader<R>>,
    ids: &mut IdMap<'_>,
) -> Result<(&'r str, R), LoadError> {
    let Some((name, write)) = registry.writers.get(&Any::type_id(state)) else {
        let reason = "its type is not registered for saves; register it";
        return Err(refusal("the result of a migration", reason));
    };
    let mut ids = WithOwners(ids);
    let mut encoder = Encoder::substituting(&mut ids);
    write(state, &mut encoder).map_err(|reason| refusal(name, reason))?;
    let mapped = readers[name].read(encoder.finish().decoder());
    Ok((name, mapped.map_err(|reason| refusal(name, reason))?))
}

fn map_owner(owner: &mut Option<Owner>, name: &str, ids: &mut IdMap<'_>) -> Result<(), LoadError> {
    if let Some(owner) = owner {
        if forgets_owners(ids) {
            return Err(refusal(name, UNMAPPED_OWNER));
        }
        *owner = ids.apply(owner).map_err(|reason| refusal(name, reason))?;
    }
    Ok(())
}

const UNMAPPED_OWNER: &str = "it has an `Owner`, which would keep its old number; \
    map that type too, to itself if it is no id of your world";

fn forgets_owners(ids: &IdMap<'_>) -> bool {
    !ids.is_empty() && !ids.has(type_name::<Owner>())
}

/// Refuses an owner that the map has nothing for.
struct WithOwners<'a, 'b>(&'a mut IdMap<'b>);

impl Substitute for WithOwners<'_, '_> {
    fn substitute(&mut self, ty: &'static str, part: Part<'_>) -> Result<Option<Tree>, Error> {
        let new = self.0.substitute(ty, part)?;
        // By its name it is found behind a `transparent` too, but is told from the user's own `Owner`.
        let is_owner = || {
            let ty = unwrapped(ty).last().unwrap_or(ty);
            ty == type_name::<Owner>() || !ty.ends_with("::Owner")
        };
        if new.is_none() && part.name == Some("Owner") && is_owner() && forgets_owners(self.0) {
            return Err(Error::placed(UNMAPPED_OWNER));
        }
        Ok(new)
    }
}

fn refusal(name: &str, reason: impl ToString) -> LoadError {
    let (name, reason) = (name.into(), reason.to_string());
    LoadError::Ids { name, reason }
}
