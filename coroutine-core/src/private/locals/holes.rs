//! Keeps new code from reading a field that old code has moved out.
//!
//! Such a field is saved as an empty value. So the key of its local goes on with `~` and the way to it, as in
//! `reward~items`, and only a state that has the same hole takes that.

use core::fmt::{self, Display, Formatter};

use serde::{Serialize, Serializer};

use super::Stable;

impl Stable {
    /// The ways to the fields that may have been moved out of a local.
    fn holes_in(&self, label: &str) -> impl Iterator<Item = &'static str> {
        let holes = self
            .holes
            .split(' ')
            .filter_map(|hole| hole.split_once('~'));
        holes.filter_map(move |(local, path)| (local == label).then_some(path))
    }

    /// Whether one of the holes of a key is none of the local's.
    pub(super) fn lacks_a_hole(&self, label: &str, saved: &str) -> bool {
        let lies_in = |path: &str, own: &str| {
            (path.strip_prefix(own))
                .is_some_and(|rest| own.is_empty() || rest.is_empty() || rest.starts_with('.'))
        };
        (saved.split('~')).any(|path| !self.holes_in(label).any(|own| lies_in(path, own)))
    }
}

/// The key of a local, with its holes.
pub(super) struct WithHoles<'a, T> {
    pub stable: &'a Stable,
    pub label: &'static str,
    #[cfg_attr(
        not(feature = "alloc"),
        expect(dead_code, reason = "it cannot be looked into")
    )]
    pub value: &'a T,
}

impl<T: Serialize> Display for WithHoles<'_, T> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(self.stable.key(self.label))?;
        // Only the types know whether a field was moved or copied, but one that has content is no hole.
        #[cfg(feature = "alloc")]
        let tree = core::cell::LazyCell::new(|| crate::private::encoding::Tree::of(self.value));
        for path in self.stable.holes_in(self.label) {
            #[cfg(feature = "alloc")]
            if tree
                .as_ref()
                .is_ok_and(|tree| tree.decoder().is_filled_at(path))
            {
                continue;
            }
            write!(f, "~{path}")?;
        }
        Ok(())
    }
}

impl<T: Serialize> Serialize for WithHoles<'_, T> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.collect_str(self)
    }
}
