//! Naming runs in a command, which is written before it is applied.

use bevy_ecs::prelude::*;
use coroutine_core::scheduler::Ticket;
use coroutine_core::{Handle, Select};

use crate::as_owner;

/// Which runs a command applies to.
///
/// Made from a [`&Ticket`](Ticket), a [`Handle`], a name or tag, an [`Entity`] or a [`Select`].
#[derive(Clone, Debug)]
pub struct Runs(Choice);

#[derive(Clone, Debug)]
enum Choice {
    Ticket(Ticket),
    Label(String),
    Select(Select<'static>),
}

impl Runs {
    /// `None` for a ticket whose run has not started.
    pub(crate) fn select(&self) -> Option<Select<'_>> {
        match &self.0 {
            Choice::Ticket(ticket) => ticket.handle().map(Select::Run),
            Choice::Label(label) => Some(Select::Label(label)),
            Choice::Select(runs) => Some(*runs),
        }
    }
}

impl From<Select<'static>> for Runs {
    fn from(runs: Select<'static>) -> Self {
        Self(Choice::Select(runs))
    }
}

impl From<&Ticket> for Runs {
    fn from(ticket: &Ticket) -> Self {
        Self(Choice::Ticket(ticket.clone()))
    }
}

impl From<Handle> for Runs {
    fn from(handle: Handle) -> Self {
        Select::Run(handle).into()
    }
}

impl From<Entity> for Runs {
    fn from(entity: Entity) -> Self {
        Select::Owner(as_owner(entity)).into()
    }
}

impl From<&str> for Runs {
    fn from(label: &str) -> Self {
        label.to_owned().into()
    }
}

impl From<String> for Runs {
    fn from(label: String) -> Self {
        Self(Choice::Label(label))
    }
}
