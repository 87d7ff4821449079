//! Format 1, which is only read. Nothing here may change.

use alloc::vec::Vec;
use core::time::Duration;

use serde::Deserialize;

use super::v2;
use crate::private::encoding::older::Packing;
use crate::save::format::Vacancy;
use crate::scheduler::description::{self as plain, Due, Label, Reading};
use crate::{Ending, Handle, Owner};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Header {
    clock: Clock,
    free: Vec<Vacancy>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Clock {
    frame: u64,
    updated: bool,
    ended: bool,
    delta: u64,
    real_delta: u64,
    elapsed: u64,
    real_elapsed: u64,
    scale: u64,
    fixed_delta: u64,
    max_fixed_steps: u16,
    fixed_steps: u64,
    unstepped: u64,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Run {
    coroutine: Label,
    handle: Handle,
    waits: Vec<Due>,
    waited_ms: u32,
    paused: bool,
    name: Option<Label>,
    tags: Vec<Label>,
    owner: Option<Owner>,
    parent: Option<Handle>,
    awaited: Option<Ending>,
    previous: Option<Ending>,
    /// An instruction now reports its own marks.
    #[serde(rename = "tween")]
    _tween: bool,
    /// Whether it is idle.
    settled: bool,
}

impl From<Header> for v2::Header {
    fn from(Header { clock, free }: Header) -> Self {
        let first_era = |now| Reading { era: 0, now };
        // Exact unless the length of a step was changed on the way.
        let fixed_elapsed = clock.fixed_steps.saturating_mul(clock.fixed_delta);
        let clock = plain::Clock {
            frame: clock.frame,
            updated: clock.updated,
            late: false,
            ended: clock.ended,
            delta: clock.delta,
            real_delta: clock.real_delta,
            scaled: first_era(clock.elapsed),
            real: first_era(clock.real_elapsed),
            scale: clock.scale,
            fixed_delta: clock.fixed_delta,
            max_fixed_steps: clock.max_fixed_steps,
            fixed_steps: clock.fixed_steps,
            fixed_elapsed: Duration::from_nanos(fixed_elapsed),
            unstepped: clock.unstepped,
        };
        Self { clock, free }
    }
}

impl From<Run> for v2::Run {
    fn from(mut run: Run) -> Self {
        if run.settled && run.waits == [Due::Never] {
            run.waits[0] = Due::Idle;
        }
        Self {
            coroutine: run.coroutine,
            handle: run.handle,
            waits: run.waits,
            waited_ms: run.waited_ms,
            paused: run.paused,
            name: run.name,
            tags: run.tags,
            owner: run.owner,
            parent: run.parent,
            awaited: run.awaited,
            previous: run.previous,
            beat: None,
            scopes: Vec::new(),
            packing: Packing::Plain,
        }
    }
}
