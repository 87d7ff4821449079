//! If the host asks for it, each step that takes a run to a new state is noted for the tracker.

use alloc::collections::VecDeque;
use alloc::vec::Vec;

use super::state::{Body, Core};
use crate::inspect::Location;
use crate::scheduler::values::run_info::Visit;

impl<W> Core<W> {
    /// Adds where a run stands after a step, if that is somewhere new and the host wants to know.
    #[inline]
    pub(super) fn note_history(&mut self, index: u32, body: &dyn Body<W>) {
        if self.services.history_length > 0 {
            self.add_visit(index, body);
        }
    }

    #[cold]
    fn add_visit(&mut self, index: u32, body: &dyn Body<W>) {
        let mut locations = Vec::new();
        body.inspect(&mut |location| locations.push(location));
        let state = |at: &Location| (at.file(), at.line(), at.coroutine(), at.state());
        let slots = self.slots.len();
        self.history.resize_with(slots, VecDeque::new);
        let visits = &mut self.history[index as usize];
        let last = visits.back().map_or(&[][..], |last| &last.locations);
        if !last.iter().map(state).eq(locations.iter().map(state)) {
            let frame = self.clock.frame;
            visits.push_back(Visit { frame, locations });
            visits.drain(..visits.len().saturating_sub(self.services.history_length));
        }
    }
}
