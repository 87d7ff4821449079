//! A list with an item for each run grows in small steps. One whose items go stale drops those before
//! it grows.

use alloc::vec::Vec;

/// How many items to add to a full table.
///
/// Doubling would let a run cost twice its size, so large tables grow by an eighth.
pub(crate) fn growth(len: usize) -> usize {
    (len / 8).max(len.clamp(8, 64))
}

#[inline]
pub(crate) fn push_sparingly<T>(items: &mut Vec<T>, item: T) {
    if items.len() == items.capacity() {
        items.reserve_exact(growth(items.len()));
    }
    items.push(item);
}

/// Pushes onto a list whose items go stale, and has `prune` remove those before it would grow.
#[inline]
pub(crate) fn push_pruning<T>(items: &mut Vec<T>, item: T, prune: impl FnOnce(&mut Vec<T>)) {
    if items.len() == items.capacity() {
        prune(items);
        // The next pruning is then as many pushes away as it has items to look at.
        items.reserve(items.len());
    }
    items.push(item);
}
