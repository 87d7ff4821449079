//! Lets a loop go on after a yield where its iterator cannot jump back to where it was: over a map, over the
//! parts of a string, or with `cloned`.
//!
//! Such a loop keeps no iterator. For each iteration it describes its head anew, as a [`Seek`], and asks that for
//! one item. A [`Cursor`] remembers where the last one was found.

mod adaptors;
mod collections;
mod substrings;

pub use self::{adaptors::*, collections::*, substrings::*};
use crate::private::{Keep, Position, Skip, Type, lost_borrow, never};

/// The items of a loop, of which one can be had.
pub trait Seek<'a> {
    type Item;
    /// What makes it quick to find an item near the last.
    type Hint: Default;

    fn at(self, index: usize, hint: &'a mut Self::Hint) -> Option<Self::Item>;
}

/// How many items there are, for a loop that starts from the end.
pub trait Count {
    fn count(&self) -> usize;
}

#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Cursor<H> {
    taken: usize,
    at: H,
}

/// For the other way of the loop, which never runs.
impl<H> Position for Cursor<H> {
    fn taken(&self) -> usize {
        never()
    }

    fn advance(&mut self, _: &impl Iterator) {
        never()
    }
}

/// Implemented by the token of a route. On its second way the position `P` is a plain count.
pub trait Seeks<'a, S, Item, P> {
    fn next(self, head: S, position: &'a mut P) -> Option<Item>;

    fn current(self, head: S, position: &'a mut P) -> Option<Item>;
}

impl<'a, S: Seek<'a, Hint = H>, H> Seeks<'a, S, S::Item, Cursor<H>> for Keep {
    #[inline]
    fn next(self, head: S, cursor: &'a mut Cursor<H>) -> Option<S::Item> {
        cursor.taken += 1;
        self.current(head, cursor)
    }

    #[inline]
    fn current(self, head: S, cursor: &'a mut Cursor<H>) -> Option<S::Item> {
        let Some(index) = cursor.taken.checked_sub(1) else {
            lost_borrow()
        };
        head.at(index, &mut cursor.at)
    }
}

impl<'a, S, Item, const CLAIMS_NO_DROP: bool> Seeks<'a, S, Item, usize> for Skip<CLAIMS_NO_DROP> {
    fn next(self, _: S, _: &'a mut usize) -> Option<Item> {
        never()
    }

    fn current(self, _: S, _: &'a mut usize) -> Option<Item> {
        never()
    }
}

/// Gives an item the type that it has from the loop's own iterator.
#[inline(always)]
pub fn item_of<I: Iterator>(_: Type<I>, item: Option<I::Item>) -> Option<I::Item> {
    item
}

/// Borrows a receiver as a method call does.
pub trait Receiver {
    #[inline(always)]
    fn __shared(&self) -> &Self {
        self
    }

    #[inline(always)]
    fn __unique(&mut self) -> &mut Self {
        self
    }
}

impl<T: ?Sized> Receiver for T {}
