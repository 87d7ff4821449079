//! `Debug` for a machine.

use core::fmt::{self, Debug, DebugStruct, Formatter};

use super::{Form, Names};
use crate::private::{Cell, Inferred, States};

/// `V` is the type of the machine's slots.
pub trait Show<V>: States {
    fn show(&self, slots: &V, locals: &mut ShowLocals<'_, '_>);
}

pub struct ShowLocals<'a, 'b>(Names, DebugStruct<'a, 'b>);

impl ShowLocals<'_, '_> {
    pub fn value(&mut self, value: &dyn Debug, form: Form) {
        self.1.field(self.0.next(form), value);
    }

    pub fn cell<C: Cell<Shown: Debug>>(&mut self, cell: &C, form: Form) {
        let name = self.0.next(form);
        if let Some(value) = cell.shown().filter(|_| form.counts::<C>()) {
            self.1.field(name, value);
        }
    }
}

pub fn show<S: Show<V>, V>(state: &S, slots: &V, f: &mut Formatter<'_>) -> fmt::Result {
    let current = &S::LAYOUT.states[state.index()];
    let mut locals = ShowLocals(Names::of(current), f.debug_struct(current.name));
    state.show(slots, &mut locals);
    locals.1.finish()
}

impl<S: Show<V>, V, F, R, L> Debug for Inferred<S, V, F, R, L> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        show(&self.state, &self.slots, f)
    }
}
