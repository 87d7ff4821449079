//! A map, a set and a sort, all on a sorted `Vec`.
//!
//! Every user compiles this crate. The standard ones are large, and are compiled anew for each type of key
//! and value: with them the crate takes an eighth longer to build. These are fast enough for the size of a function body.

use std::borrow::Borrow;
use std::cmp::Ordering;
use std::ops::Index;

use crate::prelude::*;

/// Distinct values, in ascending order.
#[derive(Clone, PartialEq)]
pub struct Set<K>(Vec<K>);

impl<K> Default for Set<K> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<K: Ord> Set<K> {
    /// Where the key is, or else where it belongs.
    fn search<Q: Ord + ?Sized>(&self, key: &Q) -> Result<usize, usize>
    where
        K: Borrow<Q>,
    {
        let keys = self.0.as_slice();
        let (mut low, mut high) = (0, keys.len());
        while low < high {
            let middle = low + (high - low) / 2;
            match keys[middle].borrow().cmp(key) {
                Ordering::Less => low = middle + 1,
                Ordering::Equal => return Ok(middle),
                Ordering::Greater => high = middle,
            }
        }
        Err(low)
    }

    pub fn contains<Q: Ord + ?Sized>(&self, key: &Q) -> bool
    where
        K: Borrow<Q>,
    {
        self.search(key).is_ok()
    }

    /// Returns whether it is new.
    pub fn insert(&mut self, key: K) -> bool {
        let Err(at) = self.search(&key) else {
            return false;
        };
        self.0.insert(at, key);
        true
    }

    /// Returns whether it was there.
    pub fn remove(&mut self, key: &K) -> bool {
        let Ok(at) = self.search(key) else {
            return false;
        };
        self.0.remove(at);
        true
    }

    pub fn values(&self) -> &[K] {
        &self.0
    }

    pub fn into_vec(self) -> Vec<K> {
        self.0
    }
}

impl<K: Ord> Extend<K> for Set<K> {
    fn push_item(&mut self, key: K) {
        self.insert(key);
    }
}

impl<K: Ord> FromIterator<K> for Set<K> {
    fn from_vec(keys: Vec<K>) -> Self {
        let mut set = Self::default();
        set.extend(keys);
        set
    }
}

/// A value for each key, in ascending order of the keys.
#[derive(Clone)]
pub struct Map<K, V> {
    keys: Set<K>,
    values: Vec<V>,
}

impl<K, V> Default for Map<K, V> {
    fn default() -> Self {
        Self {
            keys: Set::default(),
            values: Vec::new(),
        }
    }
}

impl<K: Ord, V> Map<K, V> {
    pub fn get<Q: Ord + ?Sized>(&self, key: &Q) -> Option<&V>
    where
        K: Borrow<Q>,
    {
        Some(&self.values[self.keys.search(key).ok()?])
    }

    pub fn get_mut<Q: Ord + ?Sized>(&mut self, key: &Q) -> Option<&mut V>
    where
        K: Borrow<Q>,
    {
        Some(&mut self.values[self.keys.search(key).ok()?])
    }

    pub fn contains_key(&self, key: &K) -> bool {
        self.keys.contains(key)
    }

    /// Returns the value that it replaces.
    pub fn insert(&mut self, key: K, value: V) -> Option<V> {
        match self.keys.search(&key) {
            Ok(at) => Some(std::mem::replace(&mut self.values[at], value)),
            Err(at) => {
                self.keys.0.insert(at, key);
                self.values.insert(at, value);
                None
            }
        }
    }

    /// The value of the key, which is `value` if it had none.
    pub fn get_or_insert(&mut self, key: K, value: V) -> &mut V {
        let (Ok(at) | Err(at)) = self.keys.search(&key);
        if self.keys.insert(key) {
            self.values.insert(at, value);
        }
        &mut self.values[at]
    }

    pub fn get_or_default(&mut self, key: K) -> &mut V
    where
        V: Default,
    {
        self.get_or_insert(key, V::default())
    }

    pub fn remove(&mut self, key: &K) -> Option<V> {
        let at = self.keys.search(key).ok()?;
        self.keys.0.remove(at);
        Some(self.values.remove(at))
    }

    pub fn keys(&self) -> std::slice::Iter<'_, K> {
        self.keys.0.iter()
    }

    pub fn values(&self) -> std::slice::Iter<'_, V> {
        self.values.iter()
    }

    pub fn iter(&self) -> impl Iterator<Item = (&K, &V)> + Clone {
        self.keys.0.iter().zip(&self.values)
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = (&K, &mut V)> {
        self.keys.0.iter().zip(&mut self.values)
    }

    pub fn into_values(self) -> Vec<V> {
        self.values
    }
}

impl<K: Ord + Borrow<Q>, Q: Ord + ?Sized, V> Index<&Q> for Map<K, V> {
    type Output = V;

    fn index(&self, key: &Q) -> &V {
        self.get(key).expect("the key is in the map")
    }
}

impl<K: Ord, V> Extend<(K, V)> for Map<K, V> {
    fn push_item(&mut self, (key, value): (K, V)) {
        self.insert(key, value);
    }
}

/// Sorts the items, and removes those that are repeated.
pub fn sort_distinct<T: Ord>(items: &mut Vec<T>) {
    *items = Set::from_vec(std::mem::take(items)).0;
}

/// Items with the same key keep their order.
pub fn sort_by_key<T, K: Ord>(items: &mut Vec<T>, key: impl Fn(&T) -> K) {
    let mut sorted = Map::default();
    for (position, item) in std::mem::take(items).into_iter().enumerate() {
        sorted.insert((key(&item), position), item);
    }
    *items = sorted.values;
}
