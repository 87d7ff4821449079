//! Two targets are on the same value if their memory overlaps. If one does not say where it lies, they
//! are if they have the same identity.

use core::ops::Range;
use core::ptr;

use crate::Mark;

/// Where a value lies at this moment. See [`Target::place`](super::Target::place).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    identity: Option<Mark>,
    /// Otherwise `start` and `end` only tell the parts of one value apart.
    is_in_memory: bool,
    start: usize,
    end: usize,
}

impl Place {
    /// All of whatever has the target's identity. The length divides into halves, thirds and
    /// quarters.
    pub(crate) const WHOLE: Self = Self {
        identity: None,
        is_in_memory: false,
        start: 0,
        end: 12,
    };

    /// The memory that `value` takes up. It is only compared with others.
    #[inline]
    #[must_use]
    pub fn of<T: ?Sized>(value: &T) -> Self {
        let start = ptr::from_ref(value).addr();
        Self {
            identity: None,
            is_in_memory: true,
            start,
            end: start + size_of_val(value),
        }
    }

    /// Some components of a value that has `count` of one size.
    #[must_use]
    pub fn components(self, some: Range<usize>, count: usize) -> Self {
        let edge = |index: usize| match index < count {
            true => self.start + index * ((self.end - self.start) / count),
            false => self.end,
        };
        let (start, end) = (edge(some.start), edge(some.end.max(some.start)));
        Self { start, end, ..self }
    }

    /// Writes a value, and returns its address.
    #[doc(hidden)]
    #[inline(always)]
    pub fn write<T>(place: &mut T, value: T) -> usize {
        *place = value;
        ptr::from_ref(place).addr()
    }

    pub(crate) fn owned_by(self, identity: Option<Mark>) -> Self {
        Self { identity, ..self }
    }

    pub(crate) fn identity(&self) -> Option<Mark> {
        self.identity
    }

    #[inline]
    pub(crate) fn address(&self) -> usize {
        self.start
    }

    pub(crate) fn memory(&self) -> Option<Range<usize>> {
        self.is_in_memory.then_some(self.start..self.end)
    }

    /// Whether nothing can be compared with it.
    pub(crate) fn is_unknown(&self) -> bool {
        !self.is_in_memory && self.identity.is_none()
    }

    pub(crate) fn has_identity_of(&self, other: &Self) -> bool {
        self.identity.is_some() && self.identity == other.identity
    }

    pub(crate) fn overlaps(&self, other: &Self) -> bool {
        self.shared_with(other).is_some()
    }

    /// The part of it that `other` is on too.
    pub(crate) fn shared_with(&self, other: &Self) -> Option<Self> {
        let (start, end) = (self.start.max(other.start), self.end.min(other.end));
        let shared = (start < end).then_some(Self {
            start,
            end,
            ..*self
        });
        let are_akin = self.has_identity_of(other);
        match (self.is_in_memory, other.is_in_memory) {
            (true, true) => shared,
            (false, false) => shared.filter(|_| are_akin),
            _ => are_akin.then_some(*self),
        }
    }

    /// Which of its `count` components `other` is on.
    pub(crate) fn components_under(&self, other: &Self, count: usize) -> Range<usize> {
        let width = (self.end - self.start) / count.max(1);
        match self.shared_with(other).filter(|_| count > 0) {
            None => 0..0,
            Some(_) if width == 0 => 0..count,
            Some(Self { start, end, .. }) => {
                ((start - self.start) / width).min(count - 1)
                    ..(end - self.start).div_ceil(width).min(count)
            }
        }
    }
}
