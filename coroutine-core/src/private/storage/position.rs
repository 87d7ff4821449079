//! Lets a loop over one of the machine's own locals go on after a yield.
//!
//! Its iterator points into the machine, so it cannot be saved. Its position is, and on resuming the
//! iterator is made anew and jumps there.

use core::fmt::{self, Debug, Formatter};
use core::str::{CharIndices, Chars};

use crate::NoDrop;

/// How far a loop has come.
pub trait Position {
    fn taken(&self) -> usize;

    /// Counts the item that `iter` has just given.
    fn advance(&mut self, iter: &impl Iterator);
}

impl Position for usize {
    #[inline]
    fn taken(&self) -> usize {
        *self
    }

    #[inline]
    fn advance(&mut self, _: &impl Iterator) {
        *self = self.wrapping_add(1);
    }
}

/// In a string: the characters taken, and the bytes left.
impl Position for (usize, usize) {
    #[inline]
    fn taken(&self) -> usize {
        self.0
    }

    #[inline]
    fn advance(&mut self, iter: &impl Iterator) {
        *self = (self.0.wrapping_add(1), iter.size_hint().1.unwrap_or(0));
    }
}

/// The iterator as it was at this position, and the item that it had given last.
#[inline]
pub fn resume<I: Iterator>(mut iter: I, position: &impl Position) -> (I, Option<I::Item>) {
    let item = position
        .taken()
        .checked_sub(1)
        .and_then(|last| iter.nth(last));
    (iter, item)
}

/// A constant that is evaluated again is the same only if Rust has promoted it.
#[inline(always)]
pub fn forever<T: ?Sized>(constant: &'static T) -> &'static T {
    constant
}

/// Keeps a borrow alive up to here, so that rustc refuses what would conflict with it.
#[inline]
pub fn still_borrowed<T: ?Sized>(_: &T) {}

/// Only a damaged save gets here.
#[cold]
pub fn lost_borrow() -> ! {
    panic!(
        "a borrow cannot be made again; the coroutine was loaded from a save whose locals disagree"
    )
}

/// Takes the next item, and on the route that saves a position, counts it.
#[doc(hidden)]
#[macro_export]
macro_rules! __next {
    ($route:ident, $iter:expr, $position:expr) => {{
        let item = $crate::__private::Iterator::next($iter);
        $crate::__either!(
            $route,
            $crate::__private::Position::advance(&mut $position, $iter),
            ()
        );
        item
    }};
}

/// `chars()`, or with `INDEXED` `char_indices()`, whose first `nth` can go straight to a known byte.
#[derive(Clone)]
pub struct Letters<'a, const INDEXED: bool> {
    rest: Chars<'a>,
    offset: usize,
    /// How many bytes that `nth` leaves.
    left: Option<usize>,
}

impl<const INDEXED: bool> NoDrop for Letters<'_, INDEXED> {}

impl<const INDEXED: bool> Debug for Letters<'_, INDEXED> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.rest.fmt(f)
    }
}

impl<const INDEXED: bool> Letters<'_, INDEXED> {
    #[inline]
    fn front(&mut self) -> Option<(usize, char)> {
        let (offset, letter) = (self.offset, self.rest.next()?);
        (self.offset, self.left) = (offset + letter.len_utf8(), None);
        Some((offset, letter))
    }

    #[inline]
    fn back(&mut self) -> Option<(usize, char)> {
        let letter = self.rest.next_back()?;
        self.left = None;
        Some((self.offset + self.rest.as_str().len(), letter))
    }

    #[inline]
    fn skip_front(&mut self, count: usize) -> Option<(usize, char)> {
        let (Some(left), text) = (self.left.take(), self.rest.as_str()) else {
            return (0..=count).try_fold((0, '\0'), |_, _| self.front());
        };
        let Some((taken, rest)) = text
            .len()
            .checked_sub(left)
            .and_then(|at| text.split_at_checked(at))
        else {
            lost_borrow()
        };
        (self.rest, self.offset) = (rest.chars(), taken.len());
        taken.char_indices().next_back()
    }

    #[inline]
    fn skip_back(&mut self, count: usize) -> Option<(usize, char)> {
        let Some(left) = self.left.take() else {
            return (0..=count).try_fold((0, '\0'), |_, _| self.back());
        };
        let Some((rest, taken)) = self.rest.as_str().split_at_checked(left) else {
            lost_borrow()
        };
        self.rest = rest.chars();
        Some((left, taken.chars().next()?))
    }
}

/// The start of a loop's head, and its position. An inherent `__letters` swaps a standard iterator.
pub struct Start<I>(pub I, pub (usize, usize));

pub trait KeepStart<I> {
    fn __letters(self) -> I;
}

impl<I> KeepStart<I> for Start<I> {
    #[inline]
    fn __letters(self) -> I {
        self.0
    }
}

macro_rules! letters {
    ($($standard:ident $indexed:literal => $item:ty, $pick:expr;)*) => {$(
        impl<'a> Start<$standard<'a>> {
            #[inline]
            pub fn __letters(self) -> Letters<'a, $indexed> {
                let Self(standard, (taken, left)) = self;
                Letters { rest: standard.as_str().chars(), offset: 0, left: (taken > 0).then_some(left) }
            }
        }

        impl Iterator for Letters<'_, $indexed> {
            type Item = $item;

            #[inline]
            fn next(&mut self) -> Option<$item> {
                self.front().map($pick)
            }

            #[inline]
            fn nth(&mut self, count: usize) -> Option<$item> {
                self.skip_front(count).map($pick)
            }

            /// The upper bound is the bytes left, which is how a position learns them.
            #[inline]
            fn size_hint(&self) -> (usize, Option<usize>) {
                (0, Some(self.rest.as_str().len()))
            }
        }

        impl DoubleEndedIterator for Letters<'_, $indexed> {
            #[inline]
            fn next_back(&mut self) -> Option<$item> {
                self.back().map($pick)
            }

            #[inline]
            fn nth_back(&mut self, count: usize) -> Option<$item> {
                self.skip_back(count).map($pick)
            }
        }
    )*};
}

letters! {
    Chars false => char, |(_, letter)| letter;
    CharIndices true => (usize, char), |pair| pair;
}

#[doc(hidden)]
#[macro_export]
macro_rules! __letters {
    ($iter:expr, $position:expr) => {{
        use $crate::__private::KeepStart as _;
        $crate::__private::Start($iter, $position).__letters()
    }};
}

pub use {__letters as letters, __next as advance};
