//! A save is input, and may be damaged. All that the scheduler takes for granted of its own state is checked
//! here, before any of it is loaded.

use alloc::borrow::Cow;
use alloc::format;
use alloc::string::String;
use alloc::vec;
use alloc::vec::Vec;

use super::format::{Header, MAX_FORGOTTEN, Run};
use crate::Handle;
use crate::scheduler::description::{AnyValue, Clock, Description, Due};

/// The description that a save holds, or what is impossible about it.
///
/// Only the count of forgotten slots sizes anything, and that has a limit.
pub(super) fn describe(
    header: Header,
    runs: Vec<Run>,
    values: Vec<AnyValue>,
) -> Result<Description, String> {
    let mut states = runs
        .iter()
        .flat_map(|run| &run.scopes)
        .map(|scope| scope.states);
    if states.try_fold(header.inboxes.len(), usize::checked_add) != Some(values.len()) {
        return Err("its values are not those of its inboxes and scopes".into());
    }
    let mut values = values.into_iter();
    check_clock(&header.clock)?;
    let is_listed = check_slots(&header, &runs)?;
    let slots = is_listed.len();
    let unlisted = (0..slots as u32).filter(|&index| !is_listed[index as usize]);
    let mut description = header.into_description(unlisted, &mut values);

    let mut earlier = vec![None; slots];
    description.runs.reserve_exact(runs.len());
    for (order, mut run) in (1..).zip(runs) {
        if run.restarts {
            run.waits = vec![Due::Update(description.clock.next_update())];
        }
        let (name, handle) = (&run.coroutine, run.handle);
        let parent = check_run(&run, &description.clock, &earlier);
        let parent = parent.map_err(|reason| format!("`{name}` ({handle}) {reason}"))?;
        let paused_with_parent = parent.is_some_and(|parent| parent.is_paused);
        let is_paused = run.paused || paused_with_parent;
        earlier[handle.index as usize] = Some(Earlier { handle, is_paused });
        let run = run.into_description(order, paused_with_parent, &mut values);
        description.runs.push(run);
    }
    check_inboxes(&description, &earlier)?;
    Ok(description)
}

fn check_inboxes(description: &Description, runs: &[Option<Earlier>]) -> Result<(), &'static str> {
    let inboxes = &description.inboxes;
    let is_saved =
        |run: Handle| matches!(runs.get(run.index as usize), Some(Some(it)) if it.handle == run);
    let mut of_runs = inboxes.iter().filter(|inbox| !inbox.id.is_hosts());
    if !inboxes.is_sorted_by(|a, b| a.id < b.id) {
        Err("its inboxes are out of order")
    } else if of_runs.any(|inbox| inbox.id.count_after() > description.inboxes_opened) {
        Err("it has an inbox that was never opened")
    } else if !inboxes.iter().filter_map(|inbox| inbox.run).all(is_saved) {
        Err("it has an inbox whose run is missing")
    } else {
        Ok(())
    }
}

/// A run that comes before the one being checked.
#[derive(Clone, Copy)]
struct Earlier {
    handle: Handle,
    is_paused: bool,
}

fn check_clock(clock: &Clock) -> Result<(), &'static str> {
    if clock.fixed_delta == 0 {
        Err("its fixed step is zero")
    } else if clock.scale > Clock::MAX_SCALE {
        Err("its time scale is too large")
    } else if clock.frame.max(clock.fixed_steps) > Clock::MAX_COUNT {
        Err("it counts more frames than can have passed")
    } else {
        Ok(())
    }
}

/// Says for each slot whether the save lists it.
fn check_slots(header: &Header, runs: &[Run]) -> Result<Vec<bool>, String> {
    let forgotten = header.forgotten.map(|rest| rest.count as usize);
    let slots = (forgotten.into_iter()).fold(header.free.len() + runs.len(), usize::saturating_add);
    if slots >= (u32::MAX / 2) as usize || forgotten.iter().any(|&it| it > MAX_FORGOTTEN as usize) {
        return Err("it has too many slots".into());
    }
    let mut listed = vec![false; slots];
    let free = header.free.iter().map(|vacancy| vacancy.next);
    for handle in free.chain(runs.iter().map(|run| run.handle)) {
        match listed.get_mut(handle.index as usize) {
            None => return Err(format!("{handle} is outside its {slots} slots")),
            Some(true) => return Err(format!("the slot of {handle} is listed twice")),
            Some(listed) => *listed = true,
        }
    }
    Ok(listed)
}

/// Returns the run's parent. That has to come earlier, which rules out a cycle of parents.
fn check_run(
    run: &Run,
    clock: &Clock,
    earlier: &[Option<Earlier>],
) -> Result<Option<Earlier>, Cow<'static, str>> {
    if run.handle.generation == u32::MAX {
        return Err("has a generation that is never used".into());
    }
    if run.waits.is_empty() {
        return Err("has no wait".into());
    }
    let is_possible = |due| match due {
        Due::Run(run) => (run.index as usize) < earlier.len(),
        Due::Several | Due::Now => false,
        Due::Idle => run.waits.len() == 1,
        _ => due.within_reach(clock) == due,
    };
    if let Some(due) = run.waits.iter().find(|&&due| !is_possible(due)) {
        return Err(format!("has the impossible wait {due:?}").into());
    }
    if !run.branches.is_sorted_by(|a, b| a.id < b.id) {
        return Err("has branches that are out of order".into());
    }
    if (run.branches.last()).is_some_and(|last| last.id.get() > Clock::MAX_COUNT) {
        return Err("has more branches than can have begun".into());
    }
    let mut claimed = run.scopes.iter().flat_map(|scope| &scope.cleanups);
    if claimed.any(|&position| position >= run.cleanups) {
        return Err("has a scope with a clean-up that is missing".into());
    }
    let Some(parent) = run.parent else {
        return Ok(None);
    };
    match earlier.get(parent.index as usize) {
        Some(&Some(found)) if found.handle == parent => Ok(Some(found)),
        _ => Err(format!("has the parent {parent}, which is not an earlier run").into()),
    }
}
