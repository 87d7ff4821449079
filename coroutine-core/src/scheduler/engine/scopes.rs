//! Entering and ending scopes. A run, a `yield_from!` child and a combinator's child are each one.
//!
//! A scope ends in this order: the runs that it began with `start_child`, its hook, its destructor and
//! its clean-ups. Scopes that end together take each of these in turn, the innermost first.

use alloc::vec::Vec;
use core::mem;

use super::body::name_of;
use super::state::{Callback, Core, Frame, Notice};
use crate::private::{self, ScopesOf};
use crate::scheduler::tables::scopes::Scopes;
use crate::scheduler::values::event::Ending;
use crate::scheduler::values::growth::push_pruning;
use crate::scheduler::values::output::is_err;
use crate::scheduler::values::position::{BranchId, Cursor, Levels, Position};
use crate::{Handle, Instruction};

/// The scopes of a coroutine whose context is a [`Frame`].
#[derive(Clone, Copy)]
pub struct FrameScopes;

impl<W> ScopesOf<Frame<'_, W>> {
    #[doc(hidden)]
    #[inline(always)]
    pub fn find(&self) -> FrameScopes {
        FrameScopes
    }
}

impl<'a, W> private::Scopes<Frame<'a, W>> for FrameScopes {
    type Outer = Levels;

    #[inline]
    fn begin(cx: &mut Frame<'a, W>) {
        // A machine that is stepped by hand may be in the middle of a child.
        if cx.child_has_begun_anything() {
            cx.absorb_children();
        }
    }

    #[inline]
    fn enter(cx: &mut Frame<'a, W>) -> Levels {
        let outer = cx.cursor.levels;
        cx.cursor.levels.depth = outer.depth.wrapping_add(u32::from(!outer.is_shared()));
        outer
    }

    #[inline]
    fn leave(outer: Levels, cx: &mut Frame<'a, W>) {
        cx.cursor.levels = outer;
    }

    #[inline]
    fn suspend(outer: Levels, cx: &mut Frame<'a, W>) {
        let Levels { depth, yielder } = cx.cursor.levels;
        cx.cursor.levels = Levels {
            depth: outer.depth,
            yielder: yielder.max(depth),
        };
    }

    #[inline]
    fn finish(
        outer: Levels,
        child: &mut impl Instruction<Frame<'a, W>>,
        cx: &mut Frame<'a, W>,
    ) -> Option<&'static str> {
        Self::leave(outer, cx);
        if cx.child_has_begun_anything() {
            let child = cx.position_of_child();
            cx.end_runs_within(child);
        }
        Self::enter(cx);
        child.on_done(cx);
        Self::leave(outer, cx);
        cx.child_has_begun_anything().then(|| name_of(child))
    }

    #[inline]
    fn end<R>(output: &R, name: &'static str, cx: &mut Frame<'a, W>) {
        let child = cx.position_of_child();
        cx.end_scope(child, Ending::of(output), name);
    }
}

impl Ending {
    #[inline]
    pub(crate) fn of<R>(output: &R) -> Self {
        if is_err(output) {
            Self::Failed
        } else {
            Self::Done
        }
    }
}

/// A call into the child of a combinator. It leaves the branch also if the child panics.
struct InBranch<'c, 'a, W> {
    cx: &'c mut Frame<'a, W>,
    outer: Cursor,
    id: &'c mut Option<BranchId>,
    is_unwinding: bool,
}

impl<W> Drop for InBranch<'_, '_, W> {
    #[inline(always)]
    fn drop(&mut self) {
        let id = mem::replace(&mut self.cx.cursor, self.outer).branch;
        if let Some(id) = id
            && (self.id.is_none() || self.is_unwinding)
        {
            let is_new = self.id.replace(id).is_none();
            self.cx.leave_branch(id, is_new, self.is_unwinding);
        }
    }
}

impl<W> Core<W> {
    /// Those of the running run, if it has any.
    #[inline]
    fn open_scopes(&mut self) -> Option<&mut Scopes<Callback<W>>> {
        Some(&mut self.extras.get_mut(self.running()?)?.scopes)
    }
}

impl<W> Frame<'_, W> {
    /// The scopes of the running run, and the position of the calling one. `None` in the host's code.
    pub(in crate::scheduler) fn scopes(&mut self) -> Option<(&mut Scopes<Callback<W>>, Position)> {
        let scopes = &mut self.core.extras.entry(self.core.running()?).scopes;
        let branch = *(self.cursor.branch).get_or_insert_with(|| scopes.open_branch());
        let depth = self.cursor.levels.depth;
        Some((scopes, Position { branch, depth }))
    }

    /// Makes a run that is a child of the running one end with the calling scope.
    pub(super) fn claim(&mut self, child: Handle) {
        let is_root = self.cursor.branch == Cursor::ROOT.branch && self.cursor.levels.depth == 0;
        // A run finds its own children without a list.
        if !is_root && let Some((scopes, here)) = self.scopes() {
            let mut children = mem::take(&mut scopes.entry(here).children);
            push_pruning(&mut children, child, |children| {
                children.retain(|&child| self.core.find(child).is_some());
            });
            if let Some((scopes, here)) = self.scopes() {
                scopes.entry(here).children = children;
            }
        }
    }

    /// Whether there is a record for a `yield_from!` child of the calling scope, or inside one.
    #[inline]
    fn child_has_begun_anything(&mut self) -> bool {
        if self.core.extras.is_unused() || self.cursor.levels.is_shared() {
            return false;
        }
        let depth = self.cursor.levels.depth.wrapping_add(1);
        (self.cursor.branch.zip(self.core.open_scopes()))
            .is_some_and(|(branch, scopes)| scopes.has_any_within(Position { branch, depth }))
    }

    fn position_of_child(&self) -> Position {
        Position {
            branch: self
                .cursor
                .branch
                .expect("a branch with a record has a number"),
            depth: self.cursor.levels.depth.wrapping_add(1),
        }
    }

    #[cold]
    fn absorb_children(&mut self) {
        drop(self.scopes().map(|(scopes, here)| scopes.absorb(here)));
    }

    /// Calls into the child of a combinator, which gets a number in `id` once it needs one.
    #[inline(always)]
    pub(in crate::scheduler) fn in_branch<T>(
        &mut self,
        id: &mut Option<BranchId>,
        call: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let (branch, levels) = (*id, Levels::default());
        let mut inside = InBranch {
            outer: mem::replace(&mut self.cursor, Cursor { branch, levels }),
            cx: self,
            id,
            is_unwinding: true,
        };
        let result = call(inside.cx);
        inside.is_unwinding = false;
        result
    }

    #[cold]
    fn leave_branch(&mut self, id: BranchId, is_new: bool, has_panicked: bool) {
        if let Some((scopes, here)) = self.scopes() {
            if is_new {
                scopes.link(id, here);
            }
            if has_panicked {
                scopes.note_panic(id);
            }
        }
    }

    /// Calls `visit` for each record at a position and inside it, innermost first. Says if there was one.
    fn for_each_within(
        &mut self,
        top: Position,
        mut visit: impl FnMut(&mut Self, Position),
    ) -> bool {
        let mut list: Vec<_> = mem::take(&mut self.core.positions);
        if let Some(scopes) = self.core.open_scopes() {
            scopes.list_within(top, &mut list);
        }
        let has_any = !list.is_empty();
        list.drain(..).for_each(|at| visit(self, at));
        self.core.positions = list;
        has_any
    }

    /// Terminates the runs that a scope and those inside it have begun.
    #[cold]
    pub(in crate::scheduler) fn end_runs_within(&mut self, top: Position) {
        self.for_each_within(top, Self::end_runs_of);
    }

    /// Youngest first, as locals are dropped.
    fn end_runs_of(&mut self, at: Position) {
        while let Some(scopes) = self.core.open_scopes()
            && let Some(child) = scopes.get_mut(at).and_then(|scope| scope.children.pop())
        {
            self.end(child, false);
        }
    }

    /// Ends a scope whose instruction has been dropped, and any that are left inside it. `kind` names
    /// it in the report of a panic.
    #[cold]
    pub(super) fn end_scope(&mut self, top: Position, ending: Ending, kind: &'static str) {
        let Some(index) = self.core.running() else {
            return;
        };
        let outer = self.cursor;
        let mut end_one = |cx: &mut Self, at: Position| {
            let scopes = &cx.core.extras.entry(index).scopes;
            let is_in_the_panic = ending == Ending::Panicked
                && (at.branch == top.branch || scopes.has_panicked(at.branch));
            let own = match at == top || is_in_the_panic {
                true => ending,
                false => Ending::Terminated,
            };
            cx.clean_up_scope(index, at, own, kind);
        };
        // A clean-up may begin more.
        while self.for_each_within(top, &mut end_one) {}
        self.cursor = outer;
    }

    fn clean_up_scope(&mut self, index: u32, at: Position, ending: Ending, kind: &'static str) {
        loop {
            self.cursor = Cursor::at(at);
            self.end_runs_of(at);
            let scope = self.core.extras.entry(index).scopes.get_mut(at);
            let Some(mut cleanup) = scope.and_then(|scope| scope.cleanups.pop_front()) else {
                break;
            };
            self.guard(index, kind, move |cx| {
                cleanup.call(cx, Notice::Cleanup(ending))
            });
        }
        let scope = self.core.extras.entry(index).scopes.remove(at);
        for state in scope.into_iter().flat_map(|scope| scope.states) {
            self.guard(index, kind, |_| drop(state));
        }
    }

    /// Like [`end_scope`](Self::end_scope), for the child of a combinator.
    #[cold]
    pub(in crate::scheduler) fn end_branch(
        &mut self,
        id: BranchId,
        ending: Ending,
        kind: &'static str,
    ) {
        self.end_scope(Position::top_of(id), ending, kind);
        if let Some(scopes) = self.core.open_scopes() {
            scopes.close_branch(id);
        }
    }

    /// Ends all scopes of the running run.
    pub(super) fn end_all_scopes(&mut self, ending: Ending, kind: &'static str) {
        while self.core.open_scopes().is_some_and(|all| !all.is_empty()) {
            self.end_scope(Position::ROOT, ending, kind);
            // A combinator that was loaded by itself can have a branch that hangs from nothing.
            let loose = self
                .core
                .open_scopes()
                .and_then(|all| all.branches().next());
            if let Some((id, _)) = loose {
                self.end_branch(id, Ending::Terminated, kind);
            }
        }
    }
}
