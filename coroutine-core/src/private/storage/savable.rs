//! Iterators for `for` loops that can be saved, where serde has no faithful form for the standard one.

#[cfg(feature = "alloc")]
use alloc::vec::{self, Vec};
use core::fmt::{self, Formatter};
use core::iter::Rev;
use core::marker::PhantomData;
use core::ops::{Range, RangeInclusive};

use serde::de::{Error, SeqAccess, Visitor};
use serde::ser::SerializeSeq;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// The head of a `for` loop. An inherent `__savable` swaps its iterator; [`KeepHead`] is the rest.
pub struct Head<T>(pub T);

pub trait KeepHead<T> {
    fn __savable(self) -> T;
}

impl<T> KeepHead<T> for Head<T> {
    #[inline]
    fn __savable(self) -> T {
        self.0
    }
}

/// Names the swapped iterator, for the fields of a `name =` enum.
pub trait Savable {
    type Iter;
}

macro_rules! swap {
    ($([$($generics:tt)*] $head:ty => $iter:ty, $convert:expr;)*) => {$(
        impl<$($generics)*> Savable for $head {
            type Iter = $iter;
        }

        impl<$($generics)*> Head<$head> {
            #[inline]
            pub fn __savable(self) -> $iter {
                ($convert)(self.0)
            }
        }
    )*};
}

swap! {
    [T] RangeInclusive<T> => Inclusive<T>, |range| Inclusive(Some(range));
    [T, const N: usize] [T; N] => Elements<T, N>, |array: [T; N]| Elements { slots: array.map(Some), next: 0 };
}

#[cfg(feature = "alloc")]
swap! {
    [T] Vec<T> => Items<T>, |items: Vec<T>| Items(items.into_iter());
    [T] vec::IntoIter<T> => Items<T>, Items;
}

/// serde saves a `RangeInclusive` as its bounds, so an exhausted one would come back with an item.
#[derive(Clone, Debug)]
pub struct Inclusive<T>(Option<RangeInclusive<T>>);

impl<T> Iterator for Inclusive<T>
where
    RangeInclusive<T>: Iterator<Item = T>,
{
    type Item = T;

    #[inline]
    fn next(&mut self) -> Option<T> {
        self.0.as_mut()?.next()
    }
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

macro_rules! reversed {
    ($($range:ident)*) => {$(
        impl<T: Clone> Head<Rev<$range<T>>>
        where
            $range<T>: DoubleEndedIterator<Item = T>,
        {
            #[inline]
            pub fn __savable(mut self) -> Descending<T> {
                let bounds = self.0.clone().next_back().zip(self.0.next());
                Descending(Inclusive(bounds.map(|(low, high)| low..=high)))
            }
        }
    )*};
}

reversed!(Range RangeInclusive);

impl<T> Iterator for Descending<T>
where
    RangeInclusive<T>: DoubleEndedIterator<Item = T>,
{
    type Item = T;

    #[inline]
    fn next(&mut self) -> Option<T> {
        self.0.0.as_mut()?.next_back()
    }
}

/// What is left of a `Vec`.
#[cfg(feature = "alloc")]
#[derive(Clone, Debug)]
pub struct Items<T>(vec::IntoIter<T>);

#[cfg(feature = "alloc")]
impl<T> Iterator for Items<T> {
    type Item = T;

    #[inline]
    fn next(&mut self) -> Option<T> {
        self.0.next()
    }
}

#[cfg(feature = "alloc")]
impl<T: Serialize> Serialize for Items<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.as_slice().serialize(serializer)
    }
}

#[cfg(feature = "alloc")]
impl<'de, T: Deserialize<'de>> Deserialize<'de> for Items<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Vec::deserialize(deserializer).map(|items| Self(items.into_iter()))
    }
}

/// What is left of an array: the full slots, which start at `next`.
#[derive(Clone, Debug)]
pub struct Elements<T, const N: usize> {
    slots: [Option<T>; N],
    next: usize,
}

impl<T, const N: usize> Iterator for Elements<T, N> {
    type Item = T;

    #[inline]
    fn next(&mut self) -> Option<T> {
        let item = self.slots.get_mut(self.next)?.take()?;
        self.next += 1;
        Some(item)
    }
}

impl<T: Serialize, const N: usize> Serialize for Elements<T, N> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let left = || self.slots.iter().flatten();
        let mut sequence = serializer.serialize_seq(Some(left().count()))?;
        left().try_for_each(|item| sequence.serialize_element(item))?;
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
                let mut slots = [const { None }; N];
                let mut count = 0;
                while let Some(item) = sequence.next_element()? {
                    *slots
                        .get_mut(count)
                        .ok_or_else(|| Error::invalid_length(N + 1, &self))? = Some(item);
                    count += 1;
                }
                Ok(Elements { slots, next: 0 })
            }
        }

        deserializer.deserialize_seq(Left(PhantomData))
    }
}
