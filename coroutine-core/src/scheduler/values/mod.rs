//! Plain values: times, waits, events, selections and reports.

pub(super) mod any_task;
pub(super) mod beat;
pub(super) mod branch_state;
pub(super) mod clock;
pub(super) mod copying;
pub(super) mod due;
pub(super) mod event;
pub(super) mod growth;
pub(super) mod inbox;
pub(super) mod output;
pub(super) mod panic;
pub(super) mod position;
pub(super) mod run_info;
pub(super) mod select;
#[cfg(feature = "std")]
pub(super) mod ticket;
pub(super) mod time;
pub(super) mod value;
