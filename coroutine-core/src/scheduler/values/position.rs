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
    /// How many `yield_from!` children lie between it and the start of its branch.
    pub(crate) depth: u32,
}

impl Position {
    pub(crate) const ROOT: Self = Self::top_of(TRUNK);
    /// The depth of a beat from a save that does not say whose it is. The next to ask takes it.
    pub(crate) const ANY_DEPTH: u32 = u32::MAX;

    pub(crate) const fn top_of(branch: BranchId) -> Self {
        Self { branch, depth: 0 }
    }
}

/// The scope whose code is being called.
#[derive(Clone, Copy)]
pub(crate) struct Cursor {
    /// `None` in a branch that has not needed a number yet.
    pub(crate) branch: Option<BranchId>,
    pub(crate) levels: Levels,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
#[repr(align(8))]
pub struct Levels {
    pub(crate) depth: u32,
    /// The depth of the deepest child that has yielded in this step.
    pub(crate) yielder: u32,
}

impl Levels {
    /// Whether a child has yielded, and yet code outside it goes on. Somebody then steps machines side
    /// by side by hand, and depth cannot tell their children apart, so those after it get no scope.
    #[inline(always)]
    pub(crate) fn is_shared(self) -> bool {
        self.yielder > self.depth
    }
}

impl Cursor {
    pub(crate) const ROOT: Self = Self::at(Position::ROOT);

    #[inline]
    pub(crate) const fn at(Position { branch, depth }: Position) -> Self {
        Self {
            branch: Some(branch),
            levels: Levels { depth, yielder: 0 },
        }
    }
}
