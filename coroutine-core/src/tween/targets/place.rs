//! Telling whether two targets are on the same value.

use core::ptr;

use crate::Mark;

/// Where a value lies at this moment. See [`Target::place`](super::Target::place).
#[derive(Clone, Copy, Debug)]
pub struct Place {
    identity: Option<Mark>,
    /// Otherwise `start` and `length` only tell the parts of one value apart.
    is_in_memory: bool,
    start: usize,
    length: usize,
}

impl Place {
    /// All of whatever has the target's identity. The length divides into halves, thirds and
    /// quarters.
    pub(crate) const WHOLE: Self = Self {
        identity: None,
        is_in_memory: false,
        start: 0,
        length: 12,
    };

    /// The memory that `value` takes up. It is compared with others at once, and never kept.
    #[must_use]
    pub fn of<T: ?Sized>(value: &T) -> Self {
        Self {
            identity: None,
            is_in_memory: true,
            start: ptr::from_ref(value).addr(),
            length: size_of_val(value),
        }
    }

    pub(crate) fn owned_by(self, identity: Option<Mark>) -> Self {
        Self { identity, ..self }
    }

    /// `count` lanes from `first` on, where the value has `lanes` of equal width.
    pub(crate) fn lanes(self, first: usize, count: usize, lanes: usize) -> Self {
        let width = self.length / lanes;
        Self {
            start: self.start + first * width,
            length: count * width,
            ..self
        }
    }

    /// Whether nothing can be compared with it.
    pub(crate) fn is_unknown(&self) -> bool {
        !self.is_in_memory && self.identity.is_none()
    }

    pub(crate) fn overlaps(&self, other: &Self) -> bool {
        let meet =
            self.start < other.start + other.length && other.start < self.start + self.length;
        let are_akin = self.identity.is_some() && self.identity == other.identity;
        match (self.is_in_memory, other.is_in_memory) {
            (true, true) => meet,
            (false, false) => are_akin && meet,
            _ => are_akin,
        }
    }
}
