//! Lets `cargo coroutine lock` see all that a registry has.

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::ToString;
use core::any::Any;
use core::mem::{self, ManuallyDrop};

use super::Registry;
use super::state::{Reader, Source};
use crate::lock::Subject;
use crate::private::encoding::Encoder;
use crate::scheduler::description::{AnyInstruction, Label};

impl<W> Registry<W> {
    /// Adds the registered names and their types to what `cargo coroutine lock` records and checks, which
    /// is otherwise the coroutines alone. It does nothing unless that command has started the program.
    ///
    /// ```
    /// # fn registry() -> coroutine_core::Registry { coroutine_core::Registry::new() }
    /// // The command runs the tests that have this in their name.
    /// #[test]
    /// fn coroutine_lock() {
    ///     registry().lock();
    /// }
    /// ```
    #[allow(clippy::test_attr_in_doctest)] // The attribute is what the example shows.
    pub fn lock(&self) {
        self.lock_each("run", &self.readers, AnyInstruction::as_any);
        self.lock_each("value", &self.value_readers, |value| value.as_any());
    }

    fn lock_each<R>(
        &self,
        kind: &str,
        readers: &BTreeMap<Label, Reader<R>>,
        as_any: fn(&R) -> &dyn Any,
    ) {
        for (name, reader) in readers {
            let writer = self.writers.values().find(|(written, _)| written == name);
            let copy = |from: &mut dyn erased_serde::Deserializer<'_>| {
                let (state, mut to) = (
                    ManuallyDrop::new((reader.0)(Source::Older(from))?),
                    Encoder::default(),
                );
                let state = as_any(&state);
                let (_, write) =
                    (self.writers.get(&state.type_id())).ok_or("it is not registered for saves")?;
                write(state, &mut to).map_err(|error| error.to_string())?;
                Ok(to.finish())
            };
            let subject = Subject {
                path: format!("the registered {kind} {name:?}"),
                site: None,
                copy: writer.map(|_| &copy as _),
                load: &|save| reader.read(save).map(mem::forget),
            };
            subject.answer();
        }
    }
}
