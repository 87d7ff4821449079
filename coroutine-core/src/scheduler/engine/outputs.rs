//! Where the output of a run goes: to its task, to the host, or if it is an `Err` that neither takes,
//! into a report.

use alloc::boxed::Box;
use alloc::format;
use alloc::rc::Rc;
use alloc::string::String;
use core::any::Any;

use super::body::name_of;
use super::state::{Core, Frame, Stepped};
use crate::Instruction;
use crate::scheduler::values::any_task::AnyTask;
use crate::scheduler::values::event::Ending;
use crate::scheduler::values::output::{Output, is_err};
use crate::scheduler::values::panic::Panic;
use crate::scheduler::values::position::TRUNK;

impl<W> Core<W> {
    /// The task of a run, if somebody still holds it.
    #[inline]
    pub(crate) fn task(&self, index: u32) -> Option<Rc<dyn AnyTask>> {
        self.extras.get(index)?.task.as_ref()?.0.upgrade()
    }
}

impl<W> Frame<'_, W> {
    /// Takes what the running run has returned. `show` shows it as an `Option`, if it can.
    #[inline]
    pub(in crate::scheduler) fn handle_output<I: Instruction<Self>>(
        &mut self,
        instruction: &I,
        output: I::Output,
        show: impl FnOnce(I::Output, &mut dyn FnMut(&mut dyn Any)),
    ) -> Stepped {
        if is_err(&output) {
            self.note_error(error_text(instruction, &output));
        }
        if self.core.extras.is_unused() && self.core.services.on_output.is_none() {
            return Stepped::Done;
        }
        let (name, mut stepped) = (name_of(instruction), None);
        show(output, &mut |value| stepped = Some(self.offer(name, value)));
        stepped.unwrap_or_else(|| self.offer(name, &mut ()))
    }

    /// Notes an `Err` from the child of a combinator, if it is bound for the output of the run.
    #[cold]
    pub(in crate::scheduler) fn note_error_of_branch<I: Instruction<Self>>(
        &mut self,
        child: &I,
        output: &I::Output,
    ) {
        if self.core.is_combining && self.cursor.branch == Some(TRUNK) {
            let (name, text) = (name_of(child), error_text(child, output));
            self.note_error(match text.is_empty() {
                true => format!("an `Err` in `{name}`"),
                false => format!("{text}, in `{name}`"),
            });
        }
    }

    #[cold]
    fn note_error(&mut self, text: String) {
        if let Some(index) = self.core.running() {
            let error = &mut self.core.extras.entry(index).error;
            match error {
                Some(earlier) => earlier.extend(["; ", &text]),
                None => *error = Some(text),
            }
        }
    }

    fn offer(&mut self, name: &'static str, value: &mut dyn Any) -> Stepped {
        let core = &mut *self.core;
        let Some(index) = core.running() else {
            return Stepped::Done;
        };
        let (extra, mut is_taken) = (core.extras.get(index), false);
        let has_failed = extra.is_some_and(|extra| extra.error.is_some());
        if let Some(task) = core.task(index) {
            task.keep(value);
        } else if let Some(handler) = &core.services.on_output {
            let output = Output {
                value,
                is_taken: &mut is_taken,
                name: core.extras.name(index).map_or(name, |given| given),
                site: core.record(index).site,
            };
            handler(self.world, output);
        }
        if !has_failed {
            return Stepped::Done;
        }
        if is_taken {
            core.extras.entry(index).error = None;
        }
        Stepped::Failed
    }

    /// Tells a run's task how it has ended, and reports an error that no task will give out.
    pub(super) fn end_task(
        &mut self,
        index: u32,
        name: &'static str,
        ending: Ending,
        mut fault: Option<Panic>,
    ) {
        let task = self.core.task(index);
        let extra = self.core.extras.entry(index);
        let (_link, error) = (extra.task.take(), extra.error.take());
        if let Some(text) = error {
            let error = self.fault(index, name, Box::new(text), true);
            match task {
                Some(_) if ending == Ending::Failed => fault = Some(error),
                _ => self.report_fault(&error),
            }
        }
        if let Some(task) = task {
            task.end(ending, fault);
        }
    }
}

#[cold]
fn error_text<Cx, I: Instruction<Cx>>(instruction: &I, output: &I::Output) -> String {
    let mut text = String::new();
    // A `Display` that fails still leaves an error to report.
    _ = instruction.describe_error(output, &mut text);
    text
}
