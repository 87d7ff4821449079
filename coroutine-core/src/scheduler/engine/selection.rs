//! A selection is looked up in an index, and its runs are always given in start order.

use alloc::vec::Vec;

use super::state::Core;
use crate::Handle;
use crate::scheduler::tables::groups::Group;
use crate::scheduler::values::select::Select;

impl<W> Core<W> {
    /// `None` for the selections that need no index.
    fn group(&self, runs: Select<'_>) -> Option<Group<'_>> {
        match runs {
            Select::Label(label) => Some(self.extras.labelled(label)),
            Select::Owner(owner) => Some(self.extras.owned_by(owner)),
            Select::Mark(mark) => Some(self.marks.index().get(&mark)),
            Select::Run(_) | Select::All => None,
        }
    }

    /// In start order.
    pub(crate) fn select(&self, runs: Select<'_>) -> Vec<Handle> {
        match (runs, self.group(runs)) {
            (_, Some(group)) => self.sorted(group.iter()),
            (Select::Run(run), _) => self.find(run).map(|_| run).into_iter().collect(),
            _ => self
                .in_order()
                .into_iter()
                .map(|index| self.handle(index))
                .collect(),
        }
    }

    /// How many runs a selection other than a handle has.
    pub(super) fn count(&self, runs: Select<'_>) -> usize {
        self.group(runs).map_or(self.live, Group::len)
    }

    /// Whether a selection other than a handle has this run.
    pub(super) fn selects(&self, runs: Select<'_>, run: Handle) -> bool {
        self.find(run).is_some()
            && self
                .group(runs)
                .is_none_or(|group| group.contains(run.index))
    }

    /// The handles of live runs, in start order.
    pub(super) fn sorted(&self, indices: impl Iterator<Item = u32>) -> Vec<Handle> {
        let mut runs: Vec<Handle> = indices.map(|index| self.handle(index)).collect();
        runs.sort_unstable_by_key(|run| self.key(run.index));
        runs
    }

    /// The live descendants of a run, by generation and then in start order. Each is
    /// shown to `visit`, which says whether it and its own descendants count.
    pub(crate) fn descendants(
        &mut self,
        ancestor: Handle,
        mut visit: impl FnMut(&mut Self, Handle) -> bool,
    ) -> Vec<Handle> {
        let (mut found, mut visited) = (Vec::new(), 0);
        let mut next = Some(ancestor);
        while let Some(parent) = next {
            let children = self.sorted(self.extras.children(parent).iter());
            found.extend(children.into_iter().filter(|&child| visit(self, child)));
            (next, visited) = (found.get(visited).copied(), visited + 1);
        }
        found
    }
}
