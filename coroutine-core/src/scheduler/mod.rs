//! Runs coroutines frame by frame, as Unity does. The host owns the world and the clock.
//!
//! [`Scheduler`] is what the host drives, and [`Frame`] is what coroutines see.

// Code that few programs call, such as the tracker's, is `#[inline]` so that only those compile it.
//
// Each of these imports only from those before it.
mod values;

mod tables;

mod engine;

mod api;

mod instructions;

mod host;

pub use api::builder::RunBuilder;
#[doc(hidden)]
pub use api::plugin as __plugin;
pub use api::signals::{Inbox, Next, Signal, signal, signal_to};
pub use api::task::{Outcome, Task};
pub use engine::body::Startable;
pub use engine::state::Frame;
pub use host::catalog::UnknownName;
#[cfg(feature = "std")]
pub use host::remote::{Remote, RemoteSelect};
pub use host::scheduler::Scheduler;
pub use instructions::combinators::{
    All, All3, All4, All5, AllMany, Race, Race3, Race4, Race5, RaceMany, Timeout, Winner, Winner3,
    Winner4, Winner5, all, all_many, all3, all4, all5, race, race_many, race3, race4, race5,
    timeout,
};
pub use instructions::custom::{FromFn, KeepWaiting, WaitFor, Waiting, from_fn, wait_for};
pub use instructions::reusable::{Execution, Reusable};
pub use values::event::{Ending, Event};
pub use values::output::Output;
pub use values::panic::Panic;
pub use values::run_info::{RunInfo, Visit, WaitingFor};
pub use values::select::{IntoSelect, Owner, Select};
#[cfg(feature = "std")]
pub use values::ticket::Ticket;
pub use values::time::{Phase, Time};

#[allow(unused_imports, reason = "the layers that use these are optional")]
pub(crate) use values::panic::{complain, panic_text};

#[cfg(feature = "tween")]
pub(crate) use {
    engine::dense::FastStep,
    host::tracker::Summary,
    tables::tweens::{AnyTweenIndex, RunCommands},
};

/// All that snapshots and saves see of a scheduler.
pub(crate) mod description {
    pub(crate) use super::engine::state::{Ask, Inspector};
    pub(crate) use super::host::description::{
        AnyCallback, AnyInstruction, Description, Obstacle, Refusal, Shown,
    };
    pub(crate) use super::values::copying::search;
    pub(crate) use super::values::value::ValueLabel;
    #[cfg(feature = "serde")]
    pub(crate) use super::{
        host::description::{Branch, Details, Inbox, Run, Scope, Vacancy},
        tables::extras::Links,
        values::beat::Beat,
        values::branch_state::BranchState,
        values::clock::{Clock, Reading},
        values::copying::{Found, in_search, search_on},
        values::due::Due,
        values::inbox::InboxId,
        values::position::{BranchId, Position, TRUNK},
        values::select::Label,
        values::value::{AnyValue, ScopeState, Unread, Value},
    };
}
