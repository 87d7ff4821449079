//! Gives the runs of a save the ids of the world that has been loaded beside it.

use alloc::string::ToString;
use core::any::Any;

use super::read::Instructions;
use super::{LoadError, Loaded, Registry};
use crate::IdMap;
use crate::private::packed::Encoder;
use crate::scheduler::description::AnyInstruction;

impl<W> Loaded<W> {
    /// Replaces the ids in every run: in its locals, its children, its clean-ups and the targets of its
    /// tweens. An [`Owner`](crate::Owner) is an id like any other, so map that type for the owners
    /// of runs.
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
    /// [`LoadError::Ids`], if a run holds an id that is not known, or if a migration has made it of a type
    /// that is not registered for saves.
    pub fn map_ids(
        mut self,
        registry: &Registry<W>,
        ids: &mut IdMap<'_>,
    ) -> Result<Self, LoadError> {
        let Instructions { of_runs, cleanups } = &mut self.instructions;
        for cleanup in cleanups {
            map(cleanup, registry, ids)?;
        }
        for (run, instruction) in self.description.runs.iter_mut().zip(of_runs) {
            let name = map(instruction, registry, ids)?;
            if let Some(owner) = run.details.as_mut().and_then(|it| it.links.owner.as_mut()) {
                *owner = (ids.apply(owner)).map_err(|reason| refusal(name, reason))?;
            }
        }
        Ok(self)
    }
}

/// Returns the name that the instruction is registered under.
fn map<'r, W>(
    instruction: &mut AnyInstruction<W>,
    registry: &'r Registry<W>,
    ids: &mut IdMap<'_>,
) -> Result<&'r str, LoadError> {
    let state = instruction.as_any();
    let Some((name, writer)) = registry.writers.get(&Any::type_id(state)) else {
        let reason = "its type is not registered for saves; register it";
        return Err(refusal("the result of a migration", reason));
    };
    let mut encoder = Encoder::substituting(ids);
    (writer.pack)(state, &mut encoder).map_err(|reason| refusal(name, reason))?;
    let mapped = registry.readers[name].unpack(encoder.decoder());
    *instruction = mapped.map_err(|reason| refusal(name, reason))?;
    Ok(name)
}

fn refusal(name: &str, reason: impl ToString) -> LoadError {
    let (name, reason) = (name.into(), reason.to_string());
    LoadError::Ids { name, reason }
}
