//! A task is saved among the locals of the run that holds it. A load ties it to the loaded run of its
//! handle.

use alloc::boxed::Box;
use alloc::rc::Rc;
use alloc::string::String;
use core::panic::Location;

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Outcome, Shared, Task};
use crate::Handle;
use crate::scheduler::values::copying::in_search;
use crate::scheduler::values::event::Ending;
use crate::scheduler::values::panic::Panic;

#[derive(Serialize, Deserialize)]
#[serde(rename = "Task", deny_unknown_fields)]
struct Saved<Y, R> {
    handle: Handle,
    latest: Option<Y>,
    ending: Option<Ending>,
    outcome: Option<SavedOutcome<R>>,
    error: Option<Fault>,
    discarded: bool,
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Outcome")]
enum SavedOutcome<R> {
    Done(R),
    Terminated,
    Panicked(Fault),
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Fault {
    name: String,
    message: String,
}

impl Fault {
    fn of(panic: &Panic) -> Self {
        let (name, message) = (panic.name().into(), panic.message().into());
        Self { name, message }
    }

    fn into_panic(self, handle: Handle, is_error: bool) -> Panic {
        Panic {
            handle,
            name: self.name.into(),
            site: Location::caller(),
            payload: Box::new(self.message),
            is_error,
        }
    }
}

impl<Y: Serialize, R: Serialize> Serialize for Task<Y, R> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self { handle, shared } = self;
        let (latest, outcome) = (shared.latest.borrow(), shared.outcome.borrow());
        in_search(|found| found.meet_task(self.own_handle()));
        let saved = Saved {
            handle: *handle,
            latest: latest.as_ref(),
            ending: shared.ending.get(),
            outcome: outcome.as_ref().map(|outcome| match outcome {
                Outcome::Done(output) => SavedOutcome::Done(output),
                Outcome::Terminated => SavedOutcome::Terminated,
                Outcome::Panicked(panic) => SavedOutcome::Panicked(Fault::of(panic)),
            }),
            error: shared.error.borrow().as_ref().map(Fault::of),
            discarded: shared.is_discarded.get(),
        };
        saved.serialize(serializer)
    }
}

impl<'de, Y, R> Deserialize<'de> for Task<Y, R>
where
    Y: Deserialize<'de> + 'static,
    R: Deserialize<'de> + 'static,
{
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let saved = Saved::<Y, R>::deserialize(deserializer)?;
        let (handle, shared) = (saved.handle, Shared::pending());
        shared.latest.replace(saved.latest);
        shared.ending.set(saved.ending);
        shared
            .outcome
            .replace(saved.outcome.map(|outcome| match outcome {
                SavedOutcome::Done(output) => Outcome::Done(output),
                SavedOutcome::Terminated => Outcome::Terminated,
                SavedOutcome::Panicked(fault) => Outcome::Panicked(fault.into_panic(handle, false)),
            }));
        shared
            .error
            .replace(saved.error.map(|fault| fault.into_panic(handle, true)));
        shared.is_discarded.set(saved.discarded);

        let mut shared = Some(shared);
        let linked = Self::in_copy(handle, saved.discarded, || {
            shared.take().expect("called once")
        });
        match (linked, shared) {
            (Some(task), _) => Ok(task),
            (_, Some(shared)) if saved.ending.is_some() => Ok(Self::new(handle, Rc::new(shared))),
            _ => Err(D::Error::custom(
                "a `Task` whose run has not ended can be loaded only as a local of a run in a scheduler's save",
            )),
        }
    }
}
