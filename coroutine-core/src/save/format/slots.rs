//! The slots that hold no run. A save lists those that will be used next, and only counts the rest.

use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use crate::scheduler::description as plain;
use crate::{Ending, Handle};

/// How many of each kind are listed, besides one for each run.
const LISTED: usize = 32;

/// How many slots a save can count without listing them, and so how much a small file can allocate.
pub(in crate::save) const MAX_FORGOTTEN: u32 = 1 << 22;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(in crate::save) struct Vacancy {
    pub next: Handle,
    previous: Option<Ending>,
}

/// Slots that are not listed. They come back with a generation that none of them had reached, so that
/// no stale handle ever names a run.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(in crate::save) struct Forgotten {
    pub count: u32,
    generation: u32,
}

/// The slots to list, and the others: those for lasting runs, and those for transient ones.
pub(super) fn summarise(free: &[plain::Vacancy], runs: usize) -> (Vec<Vacancy>, [Forgotten; 2]) {
    let (mut listed, mut met, mut forgotten) = (Vec::new(), [0; 2], [Forgotten::default(); 2]);
    for &plain::Vacancy { next, previous } in free {
        let kind = usize::from(Handle::TRANSIENT.contains(&next.generation));
        let rest = &mut forgotten[kind];
        met[kind] += 1;
        // A slot that has used up its generations would take the others with it.
        if met[kind] <= LISTED + runs || next.generation == u32::MAX || rest.count == MAX_FORGOTTEN
        {
            listed.push(Vacancy { next, previous });
        } else {
            (rest.count, rest.generation) = (rest.count + 1, rest.generation.max(next.generation));
        }
    }
    (listed, forgotten)
}

/// All of the free slots again. `unlisted` are the indices that neither a vacancy nor a run has.
pub(super) fn restore(
    listed: Vec<Vacancy>,
    forgotten: [Forgotten; 2],
    unlisted: impl Iterator<Item = u32>,
) -> Vec<plain::Vacancy> {
    let vacancy = |Vacancy { next, previous }| plain::Vacancy { next, previous };
    let generations = (forgotten.into_iter())
        .flat_map(|rest| core::iter::repeat_n(rest.generation, rest.count as usize));
    let others = unlisted
        .zip(generations)
        .map(|(index, generation)| Vacancy {
            next: Handle { index, generation },
            previous: None,
        });
    listed.into_iter().chain(others).map(vacancy).collect()
}
