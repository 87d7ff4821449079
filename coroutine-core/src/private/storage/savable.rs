//! Swaps the head of a `for` loop for an iterator that can be saved, where the standard one cannot.

#[cfg(feature = "alloc")]
use alloc::{
    boxed::Box,
    collections::{BTreeMap, BTreeSet, BinaryHeap, LinkedList, VecDeque},
    collections::{binary_heap, btree_map, btree_set, linked_list, vec_deque},
    vec::{self, Vec},
};
use core::array;
use core::iter::Rev;
use core::ops::{Range, RangeFrom, RangeInclusive};
#[cfg(feature = "std")]
use std::collections::{HashMap, HashSet, hash_map, hash_set};

use super::adaptors::{Adaptable, Reversed};
#[cfg(feature = "alloc")]
use super::sources::Items;
use super::sources::{Descending, Elements, Inclusive};
#[cfg(feature = "alloc")]
use crate::private::Harmless;

/// The head of a loop, or what its adaptors start from. The inherent methods swap it where they apply, and
/// [`KeepHead`] is the rest.
pub struct Head<T>(pub T);

impl<T: Savable> Head<T> {
    #[inline]
    pub fn __savable(self) -> T::Iter {
        self.0.savable()
    }
}

impl<T: Savable + Iterator> Head<T> {
    #[inline]
    pub fn __adaptable(self) -> Adaptable<T::Iter> {
        Adaptable(self.0.savable())
    }
}

pub trait KeepHead<T> {
    fn __savable(self) -> T;
    fn __adaptable(self) -> T;
}

impl<T> KeepHead<T> for Head<T> {
    #[inline]
    fn __savable(self) -> T {
        self.0
    }

    #[inline]
    fn __adaptable(self) -> T {
        self.0
    }
}

#[diagnostic::on_unimplemented(
    message = "a loop over `{Self}` cannot be saved",
    note = "collect it into a `Vec` first"
)]
pub trait Savable {
    type Iter;

    fn savable(self) -> Self::Iter;
}

macro_rules! swap {
    ($([$($generics:tt)*] $head:ty $(where [$($bounds:tt)*])? => $iter:ty, $convert:expr;)*) => {$(
        impl<$($generics)*> Savable for $head $(where $($bounds)*)? {
            type Iter = $iter;

            #[inline]
            fn savable(self) -> $iter {
                ($convert)(self)
            }
        }
    )*};
}

swap! {
    [T] Range<T> => Self, |range| range;
    [T] RangeFrom<T> => Self, |range| range;
    [T] RangeInclusive<T> => Inclusive<T>, Inclusive::new;
    [T: Clone] Rev<Range<T>> where [Range<T>: DoubleEndedIterator<Item = T>]
        => Descending<T>, Descending::new;
    [T: Clone] Rev<RangeInclusive<T>> where [RangeInclusive<T>: DoubleEndedIterator<Item = T>]
        => Descending<T>, Descending::new;
    [T, const N: usize] [T; N] => Elements<T, N>, |array: Self| Elements::new(array.into_iter());
    [T, const N: usize] array::IntoIter<T, N> => Elements<T, N>, Elements::new;
    [T, const N: usize] Rev<array::IntoIter<T, N>>
        => Reversed<Elements<T, N>>, |items: Self| Reversed(Elements::new(items.rev()));
}

/// Collections and their iterators, whose items all move into a list at the start of the loop.
#[cfg(feature = "alloc")]
macro_rules! collected {
    ($($generics:tt $item:ty, $jumps:literal: $($head:ty),*; rev $reversible:ty;)*) => {$(
        swap! {
            $($generics $head => Items<$item, $jumps>, Items::new;)*
            $generics $reversible => Items<$item, $jumps>, Items::new;
            $generics Rev<$reversible>
                => Reversed<Items<$item, $jumps>>, |items: Self| Reversed(Items::new(items.rev()));
        }
    )*};
}

// `into_keys` and `into_values` drop the other half of each entry in its turn, which must not matter.
#[cfg(feature = "alloc")]
collected! {
    [T] T, true: Vec<T>, Box<[T]>; rev vec::IntoIter<T>;
    [T] T, true: VecDeque<T>; rev vec_deque::IntoIter<T>;
    [T] T, false: BinaryHeap<T>; rev binary_heap::IntoIter<T>;
    [T] T, false: LinkedList<T>; rev linked_list::IntoIter<T>;
    [T] T, false: BTreeSet<T>; rev btree_set::IntoIter<T>;
    [K, V] (K, V), false: BTreeMap<K, V>; rev btree_map::IntoIter<K, V>;
    [K, V: Harmless] K, false: ; rev btree_map::IntoKeys<K, V>;
    [K: Harmless, V] V, false: ; rev btree_map::IntoValues<K, V>;
}

#[cfg(feature = "std")]
swap! {
    [T, S] HashSet<T, S> => Items<T>, Items::new;
    [T] hash_set::IntoIter<T> => Items<T>, Items::new;
    [K, V, S] HashMap<K, V, S> => Items<(K, V)>, Items::new;
    [K, V] hash_map::IntoIter<K, V> => Items<(K, V)>, Items::new;
    [K, V: Harmless] hash_map::IntoKeys<K, V> => Items<K>, Items::new;
    [K: Harmless, V] hash_map::IntoValues<K, V> => Items<V>, Items::new;
}
