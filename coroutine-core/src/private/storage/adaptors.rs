//! The standard adaptors of an iterator, in a form that can be saved. Those of `core` hide their fields.
//!
//! Each skips the same items at the same moments as the original, since a destructor can tell.

use serde::{Deserialize, Serialize};

use super::Savable;

/// An iterator that can be saved. Its own methods come before those of `Iterator`, and keep it so.
pub struct Adaptable<I>(pub(super) I);

impl<I: Iterator> Adaptable<I> {
    #[inline]
    pub fn enumerate(self) -> Adaptable<Enumerate<I>> {
        let iter = self.0;
        Adaptable(Enumerate { iter, count: 0 })
    }

    #[inline]
    pub fn zip<U: Savable>(self, other: U) -> Adaptable<Zip<I, U::Iter>> {
        Adaptable(Zip(self.0, other.savable()))
    }

    #[inline]
    #[track_caller]
    pub fn step_by(self, step: usize) -> Adaptable<StepBy<I>> {
        assert!(step != 0);
        Adaptable(StepBy {
            iter: self.0,
            gap: step - 1,
            has_begun: false,
        })
    }

    #[inline]
    pub fn skip(self, skips: usize) -> Adaptable<Skip<I>> {
        let iter = self.0;
        Adaptable(Skip { iter, skips })
    }

    #[inline]
    pub fn take(self, left: usize) -> Adaptable<Take<I>> {
        let iter = self.0;
        Adaptable(Take { iter, left })
    }

    #[inline]
    pub fn rev(self) -> Adaptable<Reversed<I>> {
        Adaptable(Reversed(self.0))
    }
}

impl<I: Iterator> Savable for Adaptable<I> {
    type Iter = I;

    #[inline]
    fn savable(self) -> I {
        self.0
    }
}

/// For where the other side of a `zip` is a standard adaptor.
impl<I: Iterator> IntoIterator for Adaptable<I> {
    type Item = I::Item;
    type IntoIter = I;

    #[inline]
    fn into_iter(self) -> I {
        self.0
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Enumerate<I> {
    iter: I,
    count: usize,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Zip<A, B>(A, B);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct StepBy<I> {
    iter: I,
    /// How many items lie between two that it gives.
    gap: usize,
    has_begun: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Skip<I> {
    iter: I,
    skips: usize,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Take<I> {
    iter: I,
    left: usize,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Reversed<I>(pub(super) I);

/// Writes the three traits from `nth`, `nth_back` and `len`. `next` is `nth(0)` where `jumps` is false.
macro_rules! adaptor {
    (
        $name:ident<$($inner:ident),*> $(: $bound:path)? => $item:ty, back if [$($back:tt)*];
        |$this:ident, $n:ident, $jumps:pat_param| $nth:expr; $nth_back:expr; $len:expr;
    ) => {
        impl<$($inner: Iterator),*> Iterator for $name<$($inner),*> $(where I: $bound)? {
            type Item = $item;

            #[inline]
            fn next(&mut self) -> Option<$item> {
                let ($this, $n, $jumps) = (self, 0_usize, false);
                $nth
            }

            #[inline]
            fn nth(&mut self, $n: usize) -> Option<$item> {
                let ($this, $jumps) = (self, true);
                $nth
            }
        }

        impl<$($inner: DoubleEndedIterator),*> DoubleEndedIterator for $name<$($inner),*> where $($back)* {
            #[inline]
            fn next_back(&mut self) -> Option<$item> {
                let ($this, $n, $jumps) = (self, 0_usize, false);
                $nth_back
            }

            #[inline]
            fn nth_back(&mut self, $n: usize) -> Option<$item> {
                let ($this, $jumps) = (self, true);
                $nth_back
            }
        }

        impl<$($inner: ExactSizeIterator),*> ExactSizeIterator for $name<$($inner),*> $(where I: $bound)? {
            #[inline]
            fn len(&self) -> usize {
                let $this = self;
                $len
            }
        }
    };
}

adaptor! {
    Reversed<I>: DoubleEndedIterator => I::Item, back if [];
    |this, n, jumps| back(&mut this.0, n, jumps); front(&mut this.0, n, jumps); this.0.len();
}

adaptor! {
    Enumerate<I> => (usize, I::Item), back if [I: ExactSizeIterator];
    |this, n, jumps| front(&mut this.iter, n, jumps).map(|item| {
        this.count = this.count.wrapping_add(n).wrapping_add(1);
        (this.count.wrapping_sub(1), item)
    });
    back(&mut this.iter, n, jumps).map(|item| (this.count.wrapping_add(this.iter.len()), item));
    this.iter.len();
}

adaptor! {
    Zip<A, B> => (A::Item, B::Item), back if [A: ExactSizeIterator, B: ExactSizeIterator];
    |this, n, _| one_by_one(n, || Some((this.0.next()?, this.1.next()?)));
    one_by_one(n, || {
        (this.1.len()..this.0.len()).for_each(|_| _ = this.0.next_back());
        (this.0.len()..this.1.len()).for_each(|_| _ = this.1.next_back());
        Some((this.0.next_back()?, this.1.next_back()?))
    });
    this.0.len().min(this.1.len());
}

adaptor! {
    StepBy<I> => I::Item, back if [I: ExactSizeIterator];
    |this, n, _| {
        let ahead = n.saturating_mul(this.step()).saturating_add(this.lead());
        this.has_begun = true;
        this.iter.nth(ahead)
    };
    {
        let trailing = this.iter.len().checked_sub(this.lead().saturating_add(1));
        let trailing = trailing.map_or(this.iter.len(), |after_next| after_next % this.step());
        this.iter.nth_back(n.saturating_mul(this.step()).saturating_add(trailing))
    };
    this.iter.len().saturating_sub(this.lead()).div_ceil(this.step());
}

impl<I> StepBy<I> {
    fn step(&self) -> usize {
        self.gap.saturating_add(1)
    }

    /// How many items come before the next one that it gives.
    fn lead(&self) -> usize {
        if self.has_begun { self.gap } else { 0 }
    }
}

adaptor! {
    Skip<I> => I::Item, back if [I: ExactSizeIterator];
    |this, n, jumps| front(&mut this.iter, n.saturating_add(core::mem::take(&mut this.skips)), jumps);
    {
        let last = this.len().checked_sub(1)?;
        back(&mut this.iter, n.min(last), jumps).filter(|_| n <= last)
    };
    this.iter.len().saturating_sub(this.skips);
}

adaptor! {
    Take<I> => I::Item, back if [I: ExactSizeIterator];
    |this, n, jumps| {
        let last = this.left.checked_sub(1)?;
        this.left = last.saturating_sub(n);
        front(&mut this.iter, n.min(last), jumps).filter(|_| n <= last)
    };
    {
        let (all, left) = (this.iter.len(), this.left);
        if n < left {
            this.left -= n + 1;
            return this.iter.nth_back(all.saturating_sub(left).saturating_add(n));
        }
        if jumps && all > 0 {
            this.iter.nth_back(all - 1);
        }
        None
    };
    this.iter.len().min(this.left);
}

#[inline]
fn front<I: Iterator>(iter: &mut I, n: usize, jumps: bool) -> Option<I::Item> {
    if jumps || n > 0 {
        iter.nth(n)
    } else {
        iter.next()
    }
}

#[inline]
fn back<I: DoubleEndedIterator>(iter: &mut I, n: usize, jumps: bool) -> Option<I::Item> {
    if jumps {
        iter.nth_back(n)
    } else {
        iter.next_back()
    }
}

/// `nth`, for an iterator that cannot jump.
#[inline]
pub(super) fn one_by_one<T>(n: usize, mut next: impl FnMut() -> Option<T>) -> Option<T> {
    (0..n).try_for_each(|_| next().map(drop))?;
    next()
}
