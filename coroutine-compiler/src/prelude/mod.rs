//! The standard prelude, with an `Iterator`, a `FromIterator` and an `Extend` that are cheap to compile.
//!
//! Every user builds this crate, without optimisation. Each use of a standard adaptor brings a dozen generic
//! functions with it, for an optimiser to fold away, and with them the crate takes about a sixth longer to build.
//! The methods here have the same names and meanings, and each is one plain loop.
//!
//! A method that is missing can be added to the list of those that go to the standard one.

mod adaptors;

use ::std::iter::{self, Iterator as Standard};
use ::std::rc::Rc;

pub use ::{proc_macro2, quote, std, syn};
pub use ::std::prelude::rust_2024::*;
use proc_macro2::{TokenStream, TokenTree};
use syn::punctuated::Punctuated;

use self::adaptors::{Chain, Enumerate, Filter, FilterMap, FlatMap, Map, Zip};

/// Methods that are too rare to be worth a version of their own.
macro_rules! standard {
    ($($name:ident [$($generics:tt)*] ($($argument:ident: $type:ty),*) -> $output:ty $(where [$($bounds:tt)*])?;)*) => {$(
        fn $name<$($generics)*>(self, $($argument: $type),*) -> $output $(where $($bounds)*)? {
            Standard::$name(self, $($argument),*)
        }
    )*};
}

pub trait Iterator: Standard + Sized {
    fn next(&mut self) -> Option<Self::Item> {
        Standard::next(self)
    }

    fn map<T, F: FnMut(Self::Item) -> T>(self, map: F) -> Map<Self, F> {
        Map(self, map)
    }

    fn filter<F: FnMut(&Self::Item) -> bool>(self, test: F) -> Filter<Self, F> {
        Filter(self, test)
    }

    fn filter_map<T, F: FnMut(Self::Item) -> Option<T>>(self, map: F) -> FilterMap<Self, F> {
        FilterMap(self, map)
    }

    fn flat_map<T: IntoIterator, F: FnMut(Self::Item) -> T>(
        self,
        map: F,
    ) -> FlatMap<Self, F, T::IntoIter> {
        FlatMap(self, map, None)
    }

    fn flatten<T: IntoIterator>(self) -> FlatMap<Self, fn(T) -> T, T::IntoIter>
    where
        Self: Standard<Item = T>,
    {
        FlatMap(self, std::convert::identity, None)
    }

    fn cloned<'a, T: Clone + 'a>(self) -> Map<Self, fn(&'a T) -> T>
    where
        Self: Standard<Item = &'a T>,
    {
        Map(self, T::clone)
    }

    fn copied<'a, T: Copy + 'a>(self) -> Map<Self, fn(&'a T) -> T>
    where
        Self: Standard<Item = &'a T>,
    {
        Map(self, T::clone)
    }

    fn chain<T: IntoIterator<Item = Self::Item>>(self, rest: T) -> Chain<Self, T::IntoIter> {
        Chain(Some(self), rest.into_iter())
    }

    fn zip<T: IntoIterator>(self, other: T) -> Zip<Self, T::IntoIter> {
        Zip(self, other.into_iter())
    }

    fn enumerate(self) -> Enumerate<Self> {
        Enumerate(self, 0)
    }

    fn collect<C: FromIterator<Self::Item>>(mut self) -> C {
        let mut items = Vec::new();
        while let Some(item) = Standard::next(&mut self) {
            items.push(item);
        }
        C::from_vec(items)
    }

    fn for_each(mut self, mut visit: impl FnMut(Self::Item)) {
        while let Some(item) = Standard::next(&mut self) {
            visit(item);
        }
    }

    fn fold<T>(mut self, mut all: T, mut add: impl FnMut(T, Self::Item) -> T) -> T {
        while let Some(item) = Standard::next(&mut self) {
            all = add(all, item);
        }
        all
    }

    fn count(mut self) -> usize {
        let mut count = 0;
        while Standard::next(&mut self).is_some() {
            count += 1;
        }
        count
    }

    fn any(&mut self, mut test: impl FnMut(Self::Item) -> bool) -> bool {
        while let Some(item) = Standard::next(self) {
            if test(item) {
                return true;
            }
        }
        false
    }

    fn all(&mut self, mut test: impl FnMut(Self::Item) -> bool) -> bool {
        while let Some(item) = Standard::next(self) {
            if !test(item) {
                return false;
            }
        }
        true
    }

    fn find(&mut self, mut test: impl FnMut(&Self::Item) -> bool) -> Option<Self::Item> {
        while let Some(item) = Standard::next(self) {
            if test(&item) {
                return Some(item);
            }
        }
        None
    }

    fn find_map<T>(&mut self, mut map: impl FnMut(Self::Item) -> Option<T>) -> Option<T> {
        while let Some(item) = Standard::next(self) {
            if let Some(found) = map(item) {
                return Some(found);
            }
        }
        None
    }

    fn position(&mut self, mut test: impl FnMut(Self::Item) -> bool) -> Option<usize> {
        let mut position = 0;
        while !test(Standard::next(self)?) {
            position += 1;
        }
        Some(position)
    }

    fn rposition(&mut self, mut test: impl FnMut(Self::Item) -> bool) -> Option<usize>
    where
        Self: DoubleEndedIterator + ExactSizeIterator,
    {
        while !test(self.next_back()?) {}
        Some(self.len())
    }

    fn nth(&mut self, position: usize) -> Option<Self::Item> {
        for _ in 0..position {
            Standard::next(self)?;
        }
        Standard::next(self)
    }

    fn by_ref(&mut self) -> &mut Self {
        self
    }

    standard! {
        last[]() -> Option<Self::Item>;
        max[]() -> Option<Self::Item> where [Self::Item: Ord];
        min[]() -> Option<Self::Item> where [Self::Item: Ord];
        peekable[]() -> iter::Peekable<Self>;
        rev[]() -> iter::Rev<Self> where [Self: DoubleEndedIterator];
        skip[](count: usize) -> iter::Skip<Self>;
        sum[T: iter::Sum<Self::Item>]() -> T;
        take[](count: usize) -> iter::Take<Self>;
        take_while[F: FnMut(&Self::Item) -> bool](test: F) -> iter::TakeWhile<Self, F>;
        skip_while[F: FnMut(&Self::Item) -> bool](test: F) -> iter::SkipWhile<Self, F>;
        map_while[T, F: FnMut(Self::Item) -> Option<T>](map: F) -> iter::MapWhile<Self, F>;
        reduce[F: FnMut(Self::Item, Self::Item) -> Self::Item](add: F) -> Option<Self::Item>;

        eq[T: IntoIterator](other: T) -> bool where [Self::Item: PartialEq<T::Item>];
    }

    fn partition(
        mut self,
        mut test: impl FnMut(&Self::Item) -> bool,
    ) -> (Vec<Self::Item>, Vec<Self::Item>) {
        let (mut passed, mut failed) = (Vec::new(), Vec::new());
        while let Some(item) = Standard::next(&mut self) {
            if test(&item) {
                &mut passed
            } else {
                &mut failed
            }
            .push(item);
        }
        (passed, failed)
    }
}

impl<I: Standard> Iterator for I {}

pub trait FromIterator<T>: Sized {
    fn from_vec(items: Vec<T>) -> Self;

    fn from_iter(items: impl IntoIterator<Item = T>) -> Self {
        Iterator::collect(items.into_iter())
    }
}

impl<T> FromIterator<T> for Vec<T> {
    fn from_vec(items: Self) -> Self {
        items
    }
}

pub trait Extend<T> {
    fn push_item(&mut self, item: T);

    fn extend(&mut self, items: impl IntoIterator<Item = T>) {
        for item in items {
            self.push_item(item);
        }
    }
}

impl<T> Extend<T> for Vec<T> {
    fn push_item(&mut self, item: T) {
        self.push(item);
    }
}

impl<T: Copy> Extend<&T> for Vec<T> {
    fn push_item(&mut self, item: &T) {
        self.push(*item);
    }
}

impl<T> FromIterator<T> for Rc<[T]> {
    fn from_vec(items: Vec<T>) -> Self {
        items.into()
    }
}

/// Other collections use their standard impls, each compiled for one type of iterator.
macro_rules! collections {
    ($([$($generics:tt)*] $collection:ty: $item:ty;)*) => {$(
        impl<$($generics)*> FromIterator<$item> for $collection {
            fn from_vec(items: Vec<$item>) -> Self {
                iter::FromIterator::from_iter(items)
            }
        }

        impl<$($generics)*> Extend<$item> for $collection {
            fn push_item(&mut self, item: $item) {
                iter::Extend::extend(self, iter::once(item));
            }
        }
    )*};
}

collections! {
    [] String: char;
    [] String: String;
    ['a] String: &'a str;
    [] TokenStream: TokenStream;
    [] TokenStream: TokenTree;
    [T, P: Default] Punctuated<T, P>: T;
}
