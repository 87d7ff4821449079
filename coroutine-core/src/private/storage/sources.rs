//! Iterators over ranges, arrays and collections that can be saved.
//!
//! A save has the items that are left, and each drops at the moment when the standard iterator would drop it.

#[cfg(feature = "alloc")]
use alloc::{
    collections::VecDeque,
    vec::{self, Vec},
};
use core::fmt::{self, Formatter};
use core::marker::PhantomData;
use core::ops::{Range, RangeInclusive};

use serde::de::{SeqAccess, Visitor};
use serde::ser::SerializeSeq;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// serde saves a `RangeInclusive` as its bounds, so an exhausted one would come back with an item.
#[derive(Clone, Debug)]
pub struct Inclusive<T>(Option<RangeInclusive<T>>);

impl<T> Inclusive<T> {
    #[inline]
    pub(super) fn new(range: RangeInclusive<T>) -> Self {
        Self(Some(range))
    }
}

/// Writes the three traits of an iterator. `$inner` is a standard one, or returns early if there is none.
macro_rules! forward {
    (
        [$($generics:tt)*] $name:ty as $standard:ty, |$this:ident| $inner:expr, $len:expr;
        $next:ident $nth:ident, $next_back:ident |$n:ident| $nth_back:expr
    ) => {
        impl<$($generics)*> Iterator for $name
        where
            $standard: DoubleEndedIterator<Item = T>,
        {
            type Item = T;

            #[inline]
            fn next(&mut self) -> Option<T> {
                let $this = self;
                $inner.$next()
            }

            #[inline]
            fn nth(&mut self, n: usize) -> Option<T> {
                let $this = self;
                $inner.$nth(n)
            }
        }

        impl<$($generics)*> DoubleEndedIterator for $name
        where
            $standard: DoubleEndedIterator<Item = T>,
        {
            #[inline]
            fn next_back(&mut self) -> Option<T> {
                let $this = self;
                $inner.$next_back()
            }

            #[inline]
            fn nth_back(&mut self, $n: usize) -> Option<T> {
                let $this = self;
                $nth_back
            }
        }

        impl<$($generics)*> ExactSizeIterator for $name
        where
            $standard: DoubleEndedIterator<Item = T> + ExactSizeIterator,
        {
            #[inline]
            fn len(&self) -> usize {
                let $this = self;
                $len
            }
        }
    };
}

forward! {
    [T] Inclusive<T> as RangeInclusive<T>, |this| this.0.as_mut()?,
    this.0.as_ref().map_or(0, ExactSizeIterator::len);
    next nth, next_back |n| this.0.as_mut()?.nth_back(n)
}

impl<T: Serialize + PartialOrd> Serialize for Inclusive<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0
            .as_ref()
            .filter(|range| !range.is_empty())
            .serialize(serializer)
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Inclusive<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Option::deserialize(deserializer).map(Self)
    }
}

/// A reversed range, which has no serde impl and does not show the range inside it.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(transparent, bound(serialize = "T: Serialize + PartialOrd"))]
pub struct Descending<T>(Inclusive<T>);

impl<T> Descending<T> {
    #[inline]
    pub(super) fn new(mut reversed: impl DoubleEndedIterator<Item = T> + Clone) -> Self {
        let bounds = reversed.clone().next_back().zip(reversed.next());
        Self(Inclusive(bounds.map(|(low, high)| low..=high)))
    }
}

forward! {
    [T] Descending<T> as RangeInclusive<T>, |this| this.0, this.0.len();
    next_back nth_back, next |n| this.0.nth(n)
}

/// What is left of a collection. Unless its own iterator `JUMPS`, what is skipped from the back drops
/// last to first.
#[cfg(feature = "alloc")]
#[derive(Clone, Debug)]
pub struct Items<T, const JUMPS: bool = true>(vec::IntoIter<T>);

#[cfg(feature = "alloc")]
impl<T, const JUMPS: bool> Items<T, JUMPS> {
    /// A `Vec` and its iterator keep their memory.
    #[inline]
    pub(super) fn new(items: impl IntoIterator<Item = T>) -> Self {
        Self(Vec::from_iter(items).into_iter())
    }
}

#[cfg(feature = "alloc")]
forward! {
    [T, const JUMPS: bool] Items<T, JUMPS> as vec::IntoIter<T>, |this| this.0, this.0.len();
    next nth, next_back |n| match JUMPS {
        true => this.0.nth_back(n),
        false => super::adaptors::one_by_one(n, || this.0.next_back()),
    }
}

#[cfg(feature = "alloc")]
impl<T: Serialize, const JUMPS: bool> Serialize for Items<T, JUMPS> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.as_slice().serialize(serializer)
    }
}

#[cfg(feature = "alloc")]
impl<'de, T: Deserialize<'de>, const JUMPS: bool> Deserialize<'de> for Items<T, JUMPS> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Vec::deserialize(deserializer).map(Self::new)
    }
}

/// What is left of an array: the full slots, which are those in `left`.
#[derive(Clone, Debug)]
pub struct Elements<T, const N: usize> {
    slots: [Option<T>; N],
    left: Range<usize>,
    /// What follows them in a save from before the array was made shorter.
    #[cfg(feature = "alloc")]
    #[allow(
        clippy::box_collection,
        reason = "it is one word, and nearly always empty"
    )]
    more: Option<alloc::boxed::Box<VecDeque<T>>>,
}

impl<T, const N: usize> Elements<T, N> {
    #[inline]
    pub(super) fn new(mut items: impl ExactSizeIterator<Item = T>) -> Self {
        Self {
            left: 0..items.len(),
            slots: core::array::from_fn(|_| items.next()),
            #[cfg(feature = "alloc")]
            more: None,
        }
    }
}

impl<T, const N: usize> Iterator for Elements<T, N> {
    type Item = T;

    #[inline]
    fn next(&mut self) -> Option<T> {
        #[cfg(feature = "alloc")]
        if self.left.is_empty() {
            return self.more.as_mut()?.pop_front();
        }
        self.slots.get_mut(self.left.next()?)?.take()
    }
}

impl<T, const N: usize> DoubleEndedIterator for Elements<T, N> {
    #[inline]
    fn next_back(&mut self) -> Option<T> {
        #[cfg(feature = "alloc")]
        if let Some(item) = self.more.as_mut().and_then(|more| more.pop_back()) {
            return Some(item);
        }
        self.slots.get_mut(self.left.next_back()?)?.take()
    }

    fn nth_back(&mut self, n: usize) -> Option<T> {
        if self.len() > self.left.len() {
            return super::adaptors::one_by_one(n, || self.next_back());
        }
        let skipped = self.left.end - n.min(self.len())..self.left.end;
        self.left.end = skipped.start;
        self.slots[skipped].fill_with(|| None);
        self.next_back()
    }
}

impl<T, const N: usize> ExactSizeIterator for Elements<T, N> {
    #[inline]
    fn len(&self) -> usize {
        #[cfg(feature = "alloc")]
        if let Some(more) = &self.more {
            return self.left.len() + more.len();
        }
        self.left.len()
    }
}

impl<T: Serialize, const N: usize> Serialize for Elements<T, N> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let left = self.slots.iter().flatten();
        #[cfg(feature = "alloc")]
        let left = left.chain(self.more.iter().flat_map(|more| &**more));
        let mut sequence = serializer.serialize_seq(Some(self.len()))?;
        { left }.try_for_each(|item| sequence.serialize_element(item))?;
        sequence.end()
    }
}

impl<'de, T: Deserialize<'de>, const N: usize> Deserialize<'de> for Elements<T, N> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Left<T, const N: usize>(PhantomData<T>);

        impl<'de, T: Deserialize<'de>, const N: usize> Visitor<'de> for Left<T, N> {
            type Value = Elements<T, N>;

            fn expecting(&self, f: &mut Formatter<'_>) -> fmt::Result {
                write!(f, "at most {N} elements")
            }

            fn visit_seq<A: SeqAccess<'de>>(
                self,
                mut sequence: A,
            ) -> Result<Self::Value, A::Error> {
                let mut all = Elements::new(core::iter::empty());
                while let Some(item) = sequence.next_element()? {
                    match all.slots.get_mut(all.left.end) {
                        Some(slot) => (*slot, all.left.end) = (Some(item), all.left.end + 1),
                        #[cfg(feature = "alloc")]
                        None => all.more.get_or_insert_default().push_back(item),
                        #[cfg(not(feature = "alloc"))]
                        None => return Err(serde::de::Error::invalid_length(N + 1, &self)),
                    }
                }
                Ok(all)
            }
        }

        deserializer.deserialize_seq(Left(PhantomData))
    }
}
