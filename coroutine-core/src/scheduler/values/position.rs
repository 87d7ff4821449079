//! Which scope of a run is meant.
//!
//! A coroutine runs one `yield_from!` child at a time, so depth tells its scopes apart, and its state
//! need hold nothing. Only a combinator's children lie side by side: each is a *branch*, with a number.

use core::num::NonZero;

/// Names one child of a combinator among those of its run.
pub(crate) type BranchId = NonZero<u64>;

/// Stands for the run itself.
pub(crate) const TRUNK: BranchId = BranchId::MAX;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Position {
    pub(crate) branch: BranchId,
    /// One more than that of its parent. Nobody counts before a branch has a record, so 0 can be any scope.
    pub(crate) depth: i32,
}

impl Position {
    /// The run's own scope, before its first step.
    pub(crate) const START: Self = Self {
        branch: TRUNK,
        depth: 0,
    };
    /// Lies around every scope of a branch, and so ends with the branch.
    pub(crate) const OUTERMOST: i32 = i32::MIN;

    pub(crate) const fn around(branch: BranchId) -> Self {
        let depth = Self::OUTERMOST;
        Self { branch, depth }
    }
}

/// The scope whose code is being called.
#[derive(Clone, Copy)]
pub(crate) struct Cursor {
    /// `None` in a branch that has not needed a number yet.
    pub(crate) branch: Option<BranchId>,
    pub(crate) moves: Moves,
}

impl Cursor {
    /// The innermost scope of the run, outside any combinator.
    pub(crate) const TRUNK: Self = Self::innermost(Some(TRUNK));

    #[inline]
    pub(crate) const fn innermost(branch: Option<BranchId>) -> Self {
        let moves = Moves::NONE;
        Self { branch, moves }
    }
}

/// How the step in progress has moved among the scopes of a branch. These depths count from the scope
/// that was innermost before it.
#[derive(Clone, Copy)]
pub(crate) struct Moves {
    pub(crate) count: u32,
    pub(crate) depth: i32,
    /// The least depth at which a machine has been stepped by hand and left with a child open.
    ///
    /// Depth cannot tell its children from others', so what comes after it stays in the scope there.
    pub(crate) limit: i32,
    /// The least depth at which a child has been started since the records were last looked at.
    pub(crate) starter: i32,
    /// What a tween that has ended leaves of the frame, for the next one in its branch. Less time is a lesser number.
    pub(crate) remainder: u64,
}

impl Moves {
    pub(crate) const NONE: Self = Self {
        count: 0,
        depth: 0,
        limit: i32::MAX,
        starter: i32::MAX,
        remainder: 0,
    };

    #[inline]
    pub(crate) fn descend(&mut self, levels: i32) {
        (self.count, self.depth) = (self.count.wrapping_add(1), self.depth.wrapping_add(levels));
    }

    #[inline]
    pub(crate) fn leave_remainder(&mut self, remainder: u64) {
        self.remainder = remainder;
        // The end of a step that has moved clears it.
        self.count = self.count.wrapping_add(u32::from(remainder != 0));
    }

    /// The depth of the calling scope, given that of the one that these count from.
    #[inline]
    pub(crate) fn depth_from(self, base: i32) -> i32 {
        match self.limit {
            Position::OUTERMOST => Position::OUTERMOST,
            limit => base.wrapping_add(self.depth.min(limit)),
        }
    }
}
