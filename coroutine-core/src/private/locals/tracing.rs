//! Tells the tracer of `cargo coroutine lock` which machine is asking, which serde has no way to pass on.

use core::cell::Cell;

use super::Keys;

std::thread_local! {
    static IS_ON: Cell<bool> = const { Cell::new(false) };
    static MACHINE: Cell<Option<&'static Keys>> = const { Cell::new(None) };
}

/// While this lives, what is in no tree comes from the tracer.
pub(crate) struct Tracing(());

impl Tracing {
    pub(crate) fn begin() -> Self {
        IS_ON.set(true);
        Self(())
    }
}

impl Drop for Tracing {
    fn drop(&mut self) {
        IS_ON.set(false);
        MACHINE.set(None);
    }
}

pub(super) fn is_on() -> bool {
    IS_ON.get()
}

/// Comes right before the machine asks for its map.
pub(super) fn announce(keys: &'static Keys) {
    MACHINE.set(Some(keys));
}

pub(crate) fn take_machine() -> Option<&'static Keys> {
    MACHINE.take()
}

impl Keys {
    /// The label and the key of each local of a state, and of its child.
    pub(crate) fn locals(
        &self,
        state: usize,
    ) -> impl Iterator<Item = (&'static str, &'static str)> + use<> {
        let (stable, state) = (self.stable(state), &self.layout.states[state]);
        let labels = state.locals.iter().chain(state.held).chain(&state.child);
        labels.map(|&label| (label, stable.key(label)))
    }

    /// The key of the state that a key of any format leads to.
    pub(crate) fn key_for(&self, key: &str) -> Option<&'static str> {
        Some(self.states[self.find(key, true).ok()?.state])
    }
}
