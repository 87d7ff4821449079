//! The items of a standard collection, by index.
//!
//! A B-tree remembers its last key. A hash table has no order of its own that outlasts a save, so a loop
//! takes a copy of its keys at the start, and remembers those that are left.

#[cfg(feature = "alloc")]
use alloc::{
    collections::{BTreeMap, BTreeSet, VecDeque},
    vec::Vec,
};
use core::ops::DerefMut;
#[cfg(feature = "std")]
use std::{
    collections::{HashMap, HashSet},
    hash::{BuildHasher, Hash},
};

use super::{Count, Seek};
use crate::private::{No, Pointer, Type, Yes};

/// A `&` or a `&mut` to a collection.
#[allow(non_camel_case_types)] // As the adaptors are.
pub struct entries<R>(pub R);

pub trait Collection<'a> {
    type Item;
    type Hint: Default;

    fn count(&self) -> usize;

    fn at(&'a self, index: usize, hint: &'a mut Self::Hint) -> Option<Self::Item>;
}

pub trait CollectionMut<'a>: Collection<'a> {
    type ItemMut;

    fn at_mut(&'a mut self, index: usize, hint: &'a mut Self::Hint) -> Option<Self::ItemMut>;
}

impl<'a, C: Collection<'a> + ?Sized> Seek<'a> for entries<&'a C> {
    type Item = C::Item;
    type Hint = C::Hint;

    #[inline]
    fn at(self, index: usize, hint: &'a mut C::Hint) -> Option<C::Item> {
        self.0.at(index, hint)
    }
}

impl<'a, C: CollectionMut<'a> + ?Sized> Seek<'a> for entries<&'a mut C> {
    type Item = C::ItemMut;
    type Hint = C::Hint;

    #[inline]
    fn at(self, index: usize, hint: &'a mut C::Hint) -> Option<C::ItemMut> {
        self.0.at_mut(index, hint)
    }
}

impl<'a, C: Collection<'a> + ?Sized> Count for entries<&'a C> {
    #[inline]
    fn count(&self) -> usize {
        self.0.count()
    }
}

impl<'a, C: Collection<'a> + ?Sized> Count for entries<&'a mut C> {
    #[inline]
    fn count(&self) -> usize {
        self.0.count()
    }
}

impl<'a, P: Pointer<Target: Collection<'a>>> Collection<'a> for P {
    type Item = <P::Target as Collection<'a>>::Item;
    type Hint = <P::Target as Collection<'a>>::Hint;

    #[inline]
    fn count(&self) -> usize {
        (**self).count()
    }

    #[inline]
    fn at(&'a self, index: usize, hint: &'a mut Self::Hint) -> Option<Self::Item> {
        (**self).at(index, hint)
    }
}

impl<'a, P: Pointer<Target: CollectionMut<'a>> + DerefMut> CollectionMut<'a> for P {
    type ItemMut = <P::Target as CollectionMut<'a>>::ItemMut;

    #[inline]
    fn at_mut(&'a mut self, index: usize, hint: &'a mut Self::Hint) -> Option<Self::ItemMut> {
        (**self).at_mut(index, hint)
    }
}

macro_rules! collections {
    ($(
        $(#[$cfg:meta])* [$($generics:tt)*] $type:ty, $hint:ty, |$this:ident, $index:ident, $last:pat_param| $key:expr;
        |$found:ident| $item:ty = $get:expr $(, $item_mut:ty = $get_mut:expr)?;
    )*) => {$(
        $(#[$cfg])*
        impl<'a, $($generics)*> Collection<'a> for $type {
            type Item = $item;
            type Hint = $hint;

            #[inline]
            fn count(&self) -> usize {
                self.len()
            }

            #[inline]
            fn at(&'a self, $index: usize, $last: &'a mut $hint) -> Option<$item> {
                let $this = self;
                let $found = $key;
                $get
            }
        }

        $(#[$cfg])*
        collections!(@unique [$($generics)*] $type, $hint, |$this, $index, $last| $key; |$found| $($item_mut = $get_mut)?);
    )*};
    (@unique $generics:tt $type:ty, $hint:ty, |$this:ident, $index:ident, $last:pat_param| $key:expr; |$found:ident|) => {};
    (@unique [$($generics:tt)*] $type:ty, $hint:ty, |$this:ident, $index:ident, $last:pat_param| $key:expr; |$found:ident| $item:ty = $get:expr) => {
        impl<'a, $($generics)*> CollectionMut<'a> for $type {
            type ItemMut = $item;

            #[inline]
            fn at_mut(&'a mut self, $index: usize, $last: &'a mut $hint) -> Option<$item> {
                let $this = self;
                let $found = $key;
                $get
            }
        }
    };
}

// No hash map gives its own key together with a `&mut` to the value, so there the loop gets the copy.
collections! {
    [T: 'a] [T], (), |this, index, ()| index;
    |at| &'a T = this.get(at), &'a mut T = this.get_mut(at);
    [T: 'a, const N: usize] [T; N], (), |this, index, ()| index;
    |at| &'a T = this.get(at), &'a mut T = this.get_mut(at);
    #[cfg(feature = "alloc")] [T: 'a] Vec<T>, (), |this, index, ()| index;
    |at| &'a T = this.get(at), &'a mut T = this.get_mut(at);
    #[cfg(feature = "alloc")] [T: 'a] VecDeque<T>, (), |this, index, ()| index;
    |at| &'a T = this.get(at), &'a mut T = this.get_mut(at);

    #[cfg(feature = "alloc")] [K: Clone + Ord + 'a, V: 'a] BTreeMap<K, V>, LastKey<K>,
    |this, index, last| last.seek(index, this.len(), |bounds| this.range::<K, _>(bounds).map(|entry| entry.0))?;
    |key| (&'a K, &'a V) = found(this.get_key_value(key)), (&'a K, &'a mut V) = found(this.range_mut::<K, _>(key..=key).next());
    #[cfg(feature = "alloc")] [K: Clone + Ord + 'a] BTreeSet<K>, LastKey<K>,
    |this, index, last| last.seek(index, this.len(), |bounds| this.range::<K, _>(bounds))?;
    |key| &'a K = found(this.get(key));

    #[cfg(feature = "std")] [K: Clone + Eq + Hash + 'a, V: 'a, S: BuildHasher] HashMap<K, V, S>, KeysLeft<K>,
    |this, index, left| left.seek(index, this.keys())?;
    |key| (&'a K, &'a V) = found(this.get_key_value(key)), (&'a K, &'a mut V) = Some((key, found(this.get_mut(key))?));
    #[cfg(feature = "std")] [K: Clone + Eq + Hash + 'a, S: BuildHasher] HashSet<K, S>, KeysLeft<K>,
    |this, index, left| left.seek(index, this.iter())?;
    |key| &'a K = found(this.get(key));
}

/// A key that is gone must not pass for the end of the loop.
#[cfg(feature = "alloc")]
#[inline]
fn found<T>(entry: Option<T>) -> Option<T> {
    entry.or_else(|| crate::private::lost_borrow())
}

/// The key that was found last, and its index.
#[cfg(feature = "alloc")]
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct LastKey<K>(Option<(usize, K)>);

#[cfg(feature = "alloc")]
impl<K> Default for LastKey<K> {
    fn default() -> Self {
        Self(None)
    }
}

#[cfg(feature = "alloc")]
impl<K: Clone> LastKey<K> {
    fn seek<'m, I: DoubleEndedIterator<Item = &'m K>>(
        &mut self,
        index: usize,
        count: usize,
        range: impl FnOnce((core::ops::Bound<&K>, core::ops::Bound<&K>)) -> I,
    ) -> Option<&K>
    where
        K: 'm,
    {
        use core::ops::Bound::{Included, Unbounded};
        let after = count.checked_sub(index)?.checked_sub(1)?;
        let key = match &self.0 {
            Some((last, _)) if *last == index => None,
            Some((last, key)) if *last < index => {
                range((Included(key), Unbounded)).nth(index - last)
            }
            Some((last, key)) => range((Unbounded, Included(key))).nth_back(last - index),
            None if index <= after => range((Unbounded, Unbounded)).nth(index),
            None => range((Unbounded, Unbounded)).nth_back(after),
        };
        if let Some(key) = key {
            self.0 = Some((index, key.clone()));
        }
        found(self.0.as_ref().filter(|(last, _)| *last == index)).map(|(_, key)| key)
    }
}

/// The keys from this index on.
#[cfg(feature = "std")]
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct KeysLeft<K>(Option<(usize, VecDeque<K>)>);

#[cfg(feature = "std")]
impl<K> Default for KeysLeft<K> {
    fn default() -> Self {
        Self(None)
    }
}

#[cfg(feature = "std")]
impl<K: Clone> KeysLeft<K> {
    /// The index never goes back, since a hash table cannot be iterated in reverse.
    fn seek<'m>(&mut self, index: usize, all: impl Iterator<Item = &'m K>) -> Option<&K>
    where
        K: 'm,
    {
        let (first, keys) = self.0.get_or_insert_with(|| (0, all.cloned().collect()));
        keys.drain(..index.saturating_sub(*first).min(keys.len()));
        *first = index;
        keys.front()
    }
}

/// A standard map or set, or a standard pointer to one.
pub trait Keyed {}

impl<P: Pointer<Target: Keyed>> Keyed for P {}
#[cfg(feature = "alloc")]
impl<K: Clone + Ord, V> Keyed for BTreeMap<K, V> {}
#[cfg(feature = "alloc")]
impl<K: Clone + Ord> Keyed for BTreeSet<K> {}
#[cfg(feature = "std")]
impl<K: Clone + Eq + Hash, V, S: BuildHasher> Keyed for HashMap<K, V, S> {}
#[cfg(feature = "std")]
impl<K: Clone + Eq + Hash, S: BuildHasher> Keyed for HashSet<K, S> {}

classes! {
    is_map { [T: Keyed + ?Sized] &Type<T>; }
}
