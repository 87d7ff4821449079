//! The adaptors of [`super::Iterator`]. They only step: none has a size hint or a fold of its own.

use ::std::prelude::rust_2024::*;

#[derive(Clone)]
pub struct Map<I, F>(pub(super) I, pub(super) F);

#[derive(Clone)]
pub struct Filter<I, F>(pub(super) I, pub(super) F);

#[derive(Clone)]
pub struct FilterMap<I, F>(pub(super) I, pub(super) F);

/// Implements both directions from one body, in which `$next` steps the inner iterator.
macro_rules! double_ended {
    ($([$($generics:tt)*] $adaptor:ty => $item:ty, |$this:ident, $next:ident| $body:expr;)*) => {$(
        impl<I: Iterator, $($generics)*> Iterator for $adaptor {
            type Item = $item;

            fn next(&mut self) -> Option<$item> {
                let ($this, $next) = (self, I::next);
                $body
            }
        }

        impl<I: DoubleEndedIterator, $($generics)*> DoubleEndedIterator for $adaptor {
            fn next_back(&mut self) -> Option<$item> {
                let ($this, $next) = (self, I::next_back);
                $body
            }
        }
    )*};
}

// `?` would be two more functions for each type of item.
double_ended! {
    [T, F: FnMut(I::Item) -> T] Map<I, F> => T, |this, next| match next(&mut this.0) {
        Some(item) => Some(this.1(item)),
        None => None,
    };
    [F: FnMut(&I::Item) -> bool] Filter<I, F> => I::Item, |this, next| loop {
        match next(&mut this.0) {
            Some(item) if !this.1(&item) => {}
            found => return found,
        }
    };
    [T, F: FnMut(I::Item) -> Option<T>] FilterMap<I, F> => T, |this, next| {
        while let Some(item) = next(&mut this.0) {
            if let Some(found) = this.1(item) {
                return Some(found);
            }
        }
        None
    };
}

/// The last field has what is left of the current item.
#[derive(Clone)]
pub struct FlatMap<I, F, J>(pub(super) I, pub(super) F, pub(super) Option<J>);

impl<I: Iterator, T: IntoIterator, F: FnMut(I::Item) -> T> Iterator for FlatMap<I, F, T::IntoIter> {
    type Item = T::Item;

    fn next(&mut self) -> Option<T::Item> {
        loop {
            if let Some(inner) = &mut self.2
                && let Some(item) = inner.next()
            {
                return Some(item);
            }
            match self.0.next() {
                Some(outer) => self.2 = Some(self.1(outer).into_iter()),
                None => return None,
            }
        }
    }
}

/// The first is dropped once it has ended.
#[derive(Clone)]
pub struct Chain<A, B>(pub(super) Option<A>, pub(super) B);

impl<A: Iterator, B: Iterator<Item = A::Item>> Iterator for Chain<A, B> {
    type Item = A::Item;

    fn next(&mut self) -> Option<A::Item> {
        if let Some(first) = &mut self.0 {
            match first.next() {
                None => self.0 = None,
                item => return item,
            }
        }
        self.1.next()
    }
}

#[derive(Clone)]
pub struct Zip<A, B>(pub(super) A, pub(super) B);

impl<A: Iterator, B: Iterator> Iterator for Zip<A, B> {
    type Item = (A::Item, B::Item);

    fn next(&mut self) -> Option<Self::Item> {
        if let Some(first) = self.0.next()
            && let Some(second) = self.1.next()
        {
            return Some((first, second));
        }
        None
    }
}

impl<A, B> DoubleEndedIterator for Zip<A, B>
where
    A: DoubleEndedIterator + ExactSizeIterator,
    B: DoubleEndedIterator + ExactSizeIterator,
{
    fn next_back(&mut self) -> Option<Self::Item> {
        let (first, second) = (self.0.len(), self.1.len());
        let first_item = self.0.nth_back(first.saturating_sub(second))?;
        Some((first_item, self.1.nth_back(second.saturating_sub(first))?))
    }
}

/// The second field is the number of the next item.
#[derive(Clone)]
pub struct Enumerate<I>(pub(super) I, pub(super) usize);

impl<I: Iterator> Iterator for Enumerate<I> {
    type Item = (usize, I::Item);

    fn next(&mut self) -> Option<Self::Item> {
        let item = self.0.next()?;
        self.1 += 1;
        Some((self.1 - 1, item))
    }
}

impl<I: DoubleEndedIterator + ExactSizeIterator> DoubleEndedIterator for Enumerate<I> {
    fn next_back(&mut self) -> Option<Self::Item> {
        let item = self.0.next_back()?;
        Some((self.1 + self.0.len(), item))
    }
}
