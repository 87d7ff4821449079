//! The crate's own adaptors and sorts mean what the standard ones do.

use crate::collections::{sort_by_key, sort_distinct};
use crate::prelude::*;

#[test]
fn adaptors_that_count_agree_with_themselves_backwards() {
    let zipped = || [1, 2, 3].into_iter().zip(["a", "b"]);
    assert_eq!(Vec::from_iter(zipped().rev()), [(2, "b"), (1, "a")]);
    let mut numbered = ["a", "b", "c"].into_iter().enumerate();
    assert_eq!(numbered.next(), Some((0, "a")));
    assert_eq!(Vec::from_iter(numbered.rev()), [(2, "c"), (1, "b")]);
    assert_eq!([1, 2, 1, 3].iter().rposition(|&it| it == 1), Some(2));
}

#[test]
fn a_search_stops_at_what_it_finds() {
    let mut numbers = (1..3).flat_map(|count| 0..count).chain([7]);
    assert_eq!(numbers.position(|it| it == 1), Some(2));
    assert_eq!(Vec::from_iter(numbers), [7]);
}

#[test]
fn sorts_keep_the_order_of_equals_or_drop_them() {
    let mut words = vec!["bb", "c", "aa", "c"];
    sort_by_key(&mut words, |word| word.len());
    assert_eq!(words, ["c", "c", "bb", "aa"]);
    sort_distinct(&mut words);
    assert_eq!(words, ["aa", "bb", "c"]);
}
