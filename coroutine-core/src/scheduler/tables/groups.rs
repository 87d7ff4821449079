//! The runs that share a label, an owner or a parent are a group, which is found and counted without a
//! look at the others.

use alloc::collections::BTreeMap;
use core::borrow::Borrow;

/// The slots that belong to each key. One that joins twice has to leave twice.
pub(crate) struct Groups<K>(BTreeMap<K, Members>);

enum Members {
    /// Most groups stay this small, and so allocate nothing of their own.
    One(u32),
    /// How often each slot has joined.
    Many(BTreeMap<u32, usize>),
}

impl Members {
    #[inline]
    fn iter(&self) -> impl Iterator<Item = u32> {
        let (one, many) = match self {
            Self::One(index) => (Some(index), None),
            Self::Many(many) => (None, Some(many.keys())),
        };
        one.into_iter().chain(many.into_iter().flatten()).copied()
    }
}

impl<K> Default for Groups<K> {
    fn default() -> Self {
        Self(BTreeMap::new())
    }
}

impl<K: Ord + Clone> Groups<K> {
    pub(crate) fn join(&mut self, key: &K, index: u32) {
        let Some(members) = self.0.get_mut(key) else {
            self.0.insert(key.clone(), Members::One(index));
            return;
        };
        if let Members::One(first) = *members {
            let mut many = BTreeMap::new();
            many.insert(first, 1);
            *members = Members::Many(many);
        }
        if let Members::Many(many) = members {
            *many.entry(index).or_default() += 1;
        }
    }

    pub(crate) fn leave(&mut self, key: &K, index: u32) {
        if let Some(Members::Many(many)) = self.0.get_mut(key) {
            if let Some(times @ 2..) = many.remove(&index) {
                many.insert(index, times - 1);
            }
            if !many.is_empty() {
                return;
            }
        }
        self.0.remove(key);
    }

    pub(crate) fn get<Q: Ord + ?Sized>(&self, key: &Q) -> Group<'_>
    where
        K: Borrow<Q>,
    {
        Group(self.0.get(key))
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (&K, Group<'_>)> {
        (self.0.iter()).map(|(key, members)| (key, Group(Some(members))))
    }

    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

/// The members for one key.
#[derive(Clone, Copy)]
pub(crate) struct Group<'a>(Option<&'a Members>);

impl Group<'_> {
    #[inline]
    pub(crate) fn iter(self) -> impl Iterator<Item = u32> {
        self.0.into_iter().flat_map(Members::iter)
    }

    #[inline]
    pub(crate) fn len(self) -> usize {
        match self.0 {
            Some(Members::Many(many)) => many.len(),
            one => usize::from(one.is_some()),
        }
    }

    #[inline]
    pub(crate) fn contains(self, index: u32) -> bool {
        match self.0 {
            Some(Members::Many(many)) => many.contains_key(&index),
            _ => self.iter().eq([index]),
        }
    }
}
