//! The ids by which the stages refer to parts of a body, and tables indexed by them.

use std::marker::PhantomData;
use std::ops::{Index, IndexMut};

use crate::prelude::*;

/// A position in an [`IdVec`].
pub trait Id: Copy {
    fn new(index: usize) -> Self;
    fn index(self) -> usize;
}

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub struct $name(pub usize);

        impl $crate::ids::Id for $name {
            #[inline(always)]
            fn new(index: usize) -> Self {
                Self(index)
            }

            #[inline(always)]
            fn index(self) -> usize {
                self.0
            }
        }
    )*};
}

ids! {
    /// A parameter, a binding, or a value that lowering has named.
    LocalId
    /// One mention of a local.
    UseId
    /// A call of a function or a method.
    CallId
    /// A block, or the bindings of a branch.
    ScopeId
    /// A loop or a labelled block: what a jump goes to.
    TargetId
    /// A `yield_!` or one of its kin.
    PointId
    /// A `co::block!`.
    BlockId
    /// The end of a path, just before it may meet others. Generated code can be put there.
    EdgeId
    /// Where a piece may begin: a suspension point, a join point or the head of a loop. Cuts are
    /// numbered in the order of evaluation.
    CutId
    /// A node of the flow graph.
    NodeId
    /// A link in the chain of what is in scope.
    DeclarationId
    /// A use that moves or not, depending on a type.
    MoveId
    /// A choice between two ways of writing some code, which the types make.
    RouteId
    /// The answer to a question that is asked once and used often.
    AnswerId
    /// Slots that are dropped together.
    GroupId
}

/// Hands out ids that index no table.
pub struct Counter<I>(usize, PhantomData<I>);

impl<I: Id> Counter<I> {
    pub fn next(&mut self) -> I {
        self.0 += 1;
        I::new(self.0 - 1)
    }

    /// A table with `value` for each id handed out.
    pub fn table<T: Clone>(&self, value: T) -> IdVec<I, T> {
        IdVec(vec![value; self.0], PhantomData)
    }
}

impl<I> Default for Counter<I> {
    fn default() -> Self {
        Self(0, PhantomData)
    }
}

/// A `Vec` that only one kind of id can index.
#[derive(Clone)]
pub struct IdVec<I, T>(Vec<T>, PhantomData<I>);

impl<I: Id, T> IdVec<I, T> {
    pub fn push(&mut self, value: T) -> I {
        self.0.push(value);
        I::new(self.0.len() - 1)
    }

    /// The id that the next `push` returns.
    pub fn next_id(&self) -> I {
        I::new(self.0.len())
    }

    pub fn ids(&self) -> impl DoubleEndedIterator<Item = I> + use<I, T> {
        (0..self.0.len()).map(I::new)
    }

    pub fn values(&self) -> &[T] {
        &self.0
    }

    /// A table with `value` for each id of this one.
    pub fn table<U: Clone>(&self, value: U) -> IdVec<I, U> {
        IdVec(vec![value; self.0.len()], PhantomData)
    }
}

impl<I, T> Default for IdVec<I, T> {
    fn default() -> Self {
        Self(Vec::new(), PhantomData)
    }
}

// Users build this crate without optimisation, where only `inline(always)` spares a call.
impl<I: Id, T> Index<I> for IdVec<I, T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, id: I) -> &T {
        &self.0.as_slice()[id.index()]
    }
}

impl<I: Id, T> IndexMut<I> for IdVec<I, T> {
    #[inline(always)]
    fn index_mut(&mut self, id: I) -> &mut T {
        &mut self.0.as_mut_slice()[id.index()]
    }
}
