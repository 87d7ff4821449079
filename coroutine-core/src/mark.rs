//! A value of any type as one word, so that values can be compared where their types are not known.

use core::any::{Any, TypeId};
use core::hash::{Hash, Hasher};

/// Names anything that can be hashed, such as the entity that the target of a tween belongs to.
///
/// ```
/// use coroutine_core::Mark;
///
/// #[derive(Hash)]
/// struct OnChannel(u8);
///
/// assert_eq!(Mark::of(&OnChannel(1)), Mark::of(&OnChannel(1)));
/// assert_ne!(Mark::of(&OnChannel(1)), Mark::of(&OnChannel(2)));
/// assert_ne!(Mark::of(&OnChannel(1)), Mark::of(&1_u8));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Mark(u64);

impl Mark {
    /// The mark for a value: a 64-bit hash of it and its type. It differs between builds, so it is
    /// never saved. A private type gives marks that no other crate can make.
    #[inline]
    #[must_use]
    pub fn of<T: Any + Hash + ?Sized>(value: &T) -> Self {
        #[expect(deprecated, reason = "its successor needs `std`")]
        let mut hasher = core::hash::SipHasher::new();
        (TypeId::of::<T>(), value).hash(&mut hasher);
        Self(hasher.finish())
    }

    /// The mark of a run that is a tween.
    #[cfg(feature = "tween")]
    pub(crate) const TWEEN: Self = Self(0x7477_6565_6e21_9e37);

    #[cfg(feature = "tween")]
    pub(crate) fn bits(self) -> u64 {
        self.0
    }
}
