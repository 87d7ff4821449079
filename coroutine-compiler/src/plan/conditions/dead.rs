//! Takes code that cannot run out of the transitions. A piece keeps such code, since rustc has to check it.

use crate::plan::Variant;
use crate::prelude::*;

/// Returns whether there were any.
pub fn remove_successors(variant: &mut Variant, is_dead: &dyn Fn(usize) -> bool) -> bool {
    let mut has_removed = false;
    for to in std::mem::take(&mut variant.successors)
        .into_iter()
        .flatten()
    {
        match variant.successors.last_mut() {
            _ if is_dead(to) => has_removed = true,
            Some(run) if run.end == to => run.end += 1,
            _ => variant.successors.push(to..to + 1),
        }
    }
    has_removed
}

/// Removes the transitions from each state that `Start` does not lead to.
pub fn isolate_unreached(variants: &mut [Variant]) {
    let states = variants.iter_mut().filter(|it| it.entry.is_state());
    let mut unreached: Vec<_> = states.map(Some).collect();
    let mut pending = vec![0];
    while let Some(position) = pending.pop() {
        if let Some(state) = unreached.get_mut(position).and_then(Option::take) {
            pending.extend(state.successors.iter().cloned().flatten());
        }
    }
    for state in unreached.into_iter().flatten() {
        state.successors.clear();
        state.conditions.clear();
    }
}
