//! Entering and ending scopes. A run, a `yield_from!` child and a combinator's child are each one.
//!
//! A scope ends in this order: the runs that it began with `start_child`, its hook, its destructor and
//! its clean-ups. Scopes that end together take each of these in turn, the innermost first.

use alloc::vec::Vec;
use core::any::type_name;
use core::marker::PhantomData;
use core::mem;

use super::body::name_of;
use super::state::{Callback, Core, Frame, Notice};
use crate::private::{self, ScopesOf};
use crate::scheduler::tables::scopes::{Scope, Scopes};
use crate::scheduler::values::event::Ending;
use crate::scheduler::values::growth::push_pruning;
use crate::scheduler::values::output::is_err;
use crate::scheduler::values::panic::{catch, rethrow};
use crate::scheduler::values::position::{BranchId, Cursor, Moves, Position, TRUNK};
use crate::{Handle, Instruction};

/// The scopes of a coroutine whose context is a [`Frame`].
pub struct FrameScopes<W>(PhantomData<fn() -> W>);

impl<W> Clone for FrameScopes<W> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<W> Copy for FrameScopes<W> {}

impl<W> ScopesOf<Frame<'_, W>> {
    #[doc(hidden)]
    #[inline(always)]
    pub fn find(&self) -> FrameScopes<W> {
        FrameScopes(PhantomData)
    }
}

#[cfg(feature = "serde")]
impl<W, S: for<'a> private::Parent<Frame<'a, W>>> private::CountsScopes<S> for FrameScopes<W> {
    #[inline]
    fn open_in(state: &S) -> i32 {
        private::depth::<Frame<'_, W>, _, _>(state, Self(PhantomData))
    }
}

/// `Found` is `W` but for its lifetimes, which a machine must leave open.
impl<'a, W, Found> private::Scopes<Frame<'a, W>> for FrameScopes<Found> {
    /// It only takes notes, so that a short step needs no stack frame for its sake.
    #[inline]
    fn begin(open: i32, cx: &mut Frame<'a, W>) {
        let moves = &mut cx.cursor.moves;
        moves.starter = moves.starter.min(moves.depth);
        moves.descend(1 + open);
    }

    #[inline]
    fn finish(child: &mut impl Instruction<Frame<'a, W>>, cx: &mut Frame<'a, W>) {
        // Only a child that a restart abandons ends with others open in it.
        cx.cursor.moves.depth = cx.cursor.moves.depth.wrapping_sub(child.__depth());
        if let Some(scope) = cx.own_scope_if_used() {
            cx.end_runs_within(scope);
        }
        child.on_done(cx);
        if cx.own_scope_if_used().is_some() {
            cx.core.finished_child = Some(name_of(child));
        }
        let moves = &mut cx.cursor.moves;
        if moves.depth <= moves.limit {
            // What was stepped by hand has ended with the child.
            moves.limit = i32::MAX;
        }
        moves.descend(-1);
    }

    #[inline]
    fn end<R>(output: &R, cx: &mut Frame<'a, W>) {
        if type_name::<R>() == type_name::<private::Restarted>() {
            cx.end_abandoned();
        } else if cx.core.finished_child.is_some() {
            cx.end_child(Ending::of(output));
        }
    }

    #[inline]
    fn enter(open: i32, cx: &mut Frame<'a, W>) {
        cx.cursor.moves.descend(open);
    }

    #[inline]
    fn leave(open: i32, cx: &mut Frame<'a, W>) {
        let moves = &mut cx.cursor.moves;
        moves.descend(-open);
        if open > 0 {
            moves.limit = moves.limit.min(moves.depth);
        }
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

impl<W> Core<W> {
    /// Those of the running run, if it has any.
    #[inline]
    fn open_scopes(&mut self) -> Option<&mut Scopes<Callback<W>>> {
        if self.extras.is_unused() {
            return None;
        }
        Some(&mut self.extras.get_mut(self.running()?)?.scopes)
    }
}

impl<W> Frame<'_, W> {
    /// The scopes of the running run, and the position of the calling one. `None` in the host's code.
    pub(in crate::scheduler) fn scopes(&mut self) -> Option<(&mut Scopes<Callback<W>>, Position)> {
        self.make_way();
        let scopes = &mut self.core.extras.entry(self.core.running()?).scopes;
        let branch = *(self.cursor.branch).get_or_insert_with(|| scopes.open_branch());
        let depth = self.cursor.moves.depth_from(scopes.innermost(branch));
        Some((scopes, Position { branch, depth }))
    }

    /// Sees to it that the children that have started in this step find no record in their place.
    ///
    /// A machine that is stepped by hand can be in the middle of a child when another starts at that
    /// depth. What the first has begun then goes to the scope around both, and does not end too soon.
    fn make_way(&mut self) {
        let starter = mem::replace(&mut self.cursor.moves.starter, i32::MAX);
        if starter != i32::MAX
            && let (Some(branch), Some(scopes)) = (self.cursor.branch, self.core.open_scopes())
        {
            let depth = scopes.innermost(branch).wrapping_add(starter);
            scopes.absorb(Position { branch, depth });
        }
    }

    /// Ends a step in which children have started or ended.
    #[cold]
    #[inline(never)]
    pub(super) fn settle_moves(&mut self) {
        self.make_way();
        let Moves { depth, .. } = mem::replace(&mut self.cursor.moves, Moves::NONE);
        if let (Some(branch), Some(scopes)) = (self.cursor.branch, self.core.open_scopes()) {
            scopes.set_innermost(branch, scopes.innermost(branch).wrapping_add(depth));
        }
    }

    /// Makes a run that is a child of the running one end with the calling scope.
    pub(super) fn claim(&mut self, child: Handle) {
        let Some((scopes, here)) = self.scopes() else {
            return;
        };
        let mut children = mem::take(&mut scopes.entry(here).children);
        push_pruning(&mut children, child, |children| {
            children.retain(|&child| self.core.find(child).is_some());
        });
        if let Some((scopes, here)) = self.scopes() {
            scopes.entry(here).children = children;
        }
    }

    /// Where the calling child is, if it has a scope of its own, and there is a record there or inside it.
    #[inline]
    fn own_scope_if_used(&mut self) -> Option<Position> {
        let Cursor { branch, moves } = self.cursor;
        if branch.is_none() || moves.depth > moves.limit || self.core.open_scopes()?.is_empty() {
            return None;
        }
        let (scopes, here) = self.scopes()?;
        scopes.has_any_within(here).then_some(here)
    }

    /// Calls into the child of a combinator, which gets a number in `id` once it needs one.
    #[inline(always)]
    pub(in crate::scheduler) fn in_branch<T>(
        &mut self,
        id: &mut Option<BranchId>,
        call: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let outer = mem::replace(&mut self.cursor, Cursor::innermost(*id));
        self.cursor.moves.remainder = outer.moves.remainder;
        let result = catch(|| call(self));
        if let Some(branch) = mem::replace(&mut self.cursor, outer).branch
            && (id.is_none() || result.is_err())
        {
            self.leave_branch(branch, id, result.is_err());
        }
        result.unwrap_or_else(|payload| rethrow(payload))
    }

    #[cold]
    fn leave_branch(&mut self, branch: BranchId, id: &mut Option<BranchId>, has_panicked: bool) {
        if id.replace(branch).is_none()
            && let Some((scopes, here)) = self.scopes()
        {
            scopes.link(branch, here);
        }
        if has_panicked && let Some(scopes) = self.core.open_scopes() {
            scopes.note_panic(branch);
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

    /// Ends the `yield_from!` child that the calling scope has just dropped.
    #[cold]
    fn end_child(&mut self, ending: Ending) {
        if let Some(kind) = self.core.finished_child.take()
            && let Some((_, Position { branch, depth })) = self.scopes()
        {
            let depth = depth.wrapping_add(1);
            self.end_scopes(Position { branch, depth }, depth, ending, kind);
        }
    }

    /// Ends what a child that a restart has abandoned had begun, also if that was a combinator.
    #[cold]
    fn end_abandoned(&mut self) {
        self.end_child(Ending::Terminated);
        let Some((scopes, here)) = self.scopes() else {
            return;
        };
        let own = scopes.branches().filter(|&(_, parent)| parent == here);
        for (id, _) in own.collect::<Vec<_>>() {
            self.end_runs_within(Position::around(id));
            self.end_branch(id, Ending::Terminated, "restart");
        }
    }

    /// Ends the scopes from `top` inwards, whose instructions have been dropped. The ending is that of
    /// those up to the depth `own`; others were left open. `kind` names them in the report of a panic.
    fn end_scopes(&mut self, top: Position, own: i32, ending: Ending, kind: &'static str) {
        let Some(index) = self.core.running() else {
            return;
        };
        let outer = self.cursor;
        let mut end_one = |cx: &mut Self, at: Position| {
            let scopes = &cx.core.extras.entry(index).scopes;
            let is_in_the_panic = ending == Ending::Panicked
                && (at.branch == top.branch || scopes.has_panicked(at.branch));
            let is_own = at.branch == top.branch && at.depth <= own;
            let ending = match is_own || is_in_the_panic {
                true => ending,
                false => Ending::Terminated,
            };
            cx.clean_up_scope(index, at, ending, kind);
        };
        // A clean-up may begin more.
        while self.for_each_within(top, &mut end_one) {}
        self.cursor = outer;
    }

    fn clean_up_scope(&mut self, index: u32, at: Position, ending: Ending, kind: &'static str) {
        loop {
            let innermost = self.core.extras.entry(index).scopes.innermost(at.branch);
            self.cursor = Cursor::innermost(Some(at.branch));
            match at.depth {
                Position::OUTERMOST => self.cursor.moves.limit = at.depth,
                depth => self.cursor.moves.depth = depth.wrapping_sub(innermost),
            }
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
        let Some(Scope { states, cache, .. }) = scope else {
            return;
        };
        for state in states {
            self.guard(index, kind, |_| drop(state));
        }
        self.guard(index, kind, |_| drop(cache));
    }

    /// Ends the scopes of a branch, or of the trunk, whose instruction has been dropped.
    #[cold]
    pub(in crate::scheduler) fn end_branch(
        &mut self,
        id: BranchId,
        ending: Ending,
        kind: &'static str,
    ) {
        let own = self.core.open_scopes().map_or(0, |all| all.innermost(id));
        self.end_scopes(Position::around(id), own, ending, kind);
        if let Some(scopes) = self.core.open_scopes() {
            scopes.close_branch(id);
        }
    }

    /// Ends all scopes of the running run.
    pub(super) fn end_all_scopes(&mut self, ending: Ending, kind: &'static str) {
        while self.core.open_scopes().is_some_and(|all| !all.is_empty()) {
            self.end_branch(TRUNK, ending, kind);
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
