//! Runs coroutines frame by frame, as Unity does. The host owns the world and the clock.
//!
//! [`Scheduler`] is what the host drives, and [`Frame`] is what coroutines see.

// Each of these imports only from those before it.
mod values;

mod tables;

mod engine;

mod api;

mod instructions;

mod host;

pub use api::builder::RunBuilder;
pub use api::task::{Outcome, Task};
pub use engine::body::Startable;
pub use engine::state::Frame;
pub use host::catalog::UnknownName;
#[cfg(feature = "std")]
pub use host::remote::{Remote, RemoteSelect};
pub use host::scheduler::Scheduler;
pub use instructions::combinators::{
    All, AllMany, Race, RaceMany, Timeout, Winner, all, all_many, race, race_many, timeout,
};
pub use instructions::custom::{FromFn, KeepWaiting, WaitFor, Waiting, from_fn, wait_for};
pub use instructions::reusable::{Execution, Reusable};
pub use tables::lineage::MAX_DEPTH;
pub use values::event::{Ending, Event};
pub use values::output::Output;
pub use values::panic::Panic;
pub use values::run_info::{RunInfo, WaitingFor};
pub use values::select::{IntoSelect, Owner, Select};
#[cfg(feature = "std")]
pub use values::ticket::Ticket;
pub use values::time::{Phase, Time};

#[allow(unused_imports, reason = "the layers that use these are optional")]
pub(crate) use values::panic::{complain, panic_text};

/// All that snapshots and saves see of a scheduler.
pub(crate) mod description {
    pub(crate) use super::host::description::{
        AnyCallback, AnyInstruction, Description, Obstacle, Refusal,
    };
    #[cfg(feature = "serde")]
    pub(crate) use super::{
        host::description::{Details, Run, Vacancy},
        tables::callbacks::Topic,
        tables::extras::{Claim, Links},
        values::beat::Beat,
        values::clock::{Clock, Reading},
        values::due::Due,
        values::select::Label,
        values::turn::{ScopeId, Turn},
    };
}
