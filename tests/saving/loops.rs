//! Loops over adaptors and owned collections give and drop what they do in plain Rust, saved at any step.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet, BinaryHeap, HashMap, HashSet, LinkedList, VecDeque};

use coroutine_core::prelude::*;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::formats::Format;

thread_local!(static LOG: RefCell<Vec<String>> = RefCell::default());

fn log(line: String) {
    LOG.with_borrow_mut(|log| log.push(line));
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
struct Noisy(usize);

impl Drop for Noisy {
    fn drop(&mut self) {
        log(format!("drop {}", self.0));
    }
}

fn noisy<C: FromIterator<Noisy>>(count: usize) -> C {
    (0..count).map(Noisy).collect()
}

fn play<M: Iterator<Item = String> + Serialize + DeserializeOwned>(
    mut machine: M,
    format: Format,
) -> Vec<String> {
    while let Some(line) = machine.next() {
        log(line);
        let copy = format.copy(&machine);
        std::mem::forget(std::mem::replace(&mut machine, copy));
    }
    LOG.take()
}

/// Each head is tried with all small values of `n`, `a` and `b`.
macro_rules! heads {
    (|$n:ident, $a:ident, $b:ident| $($name:ident: ($($head:tt)*))*) => {$(
        #[test]
        #[allow(unused_variables, clippy::iter_skip_zero)]
        fn $name() {
            #[co::coroutine(yields = String, derive(Serialize, Deserialize))]
            fn machine($n: usize, $a: usize, $b: usize) {
                for item in $($head)* {
                    yield_!(format!("{item:?}"), state = Looping);
                }
            }

            for (turn, format) in (0..7 * 4 * 4).zip(Format::ALL.into_iter().cycle().skip(1).step_by(3)) {
                let ($n, $a, $b): (usize, usize, usize) = (turn % 7, turn / 7 % 4, turn / 28);
                for item in $($head)* {
                    log(format!("{item:?}"));
                }
                let plain = LOG.take();
                assert_eq!(play(machine($n, $a, $b), format), plain, "{:?}", ($n, $a, $b));
            }
        }
    )*};
}

heads! { |n, a, b|
    enumerated: (noisy::<Vec<_>>(n).into_iter().enumerate())
    enumerated_backwards: (noisy::<Vec<_>>(n).into_iter().enumerate().skip(a).rev().skip(b))
    reversed: (noisy::<Vec<_>>(n).into_iter().rev())
    reversed_array: ([Noisy(n), Noisy(7), Noisy(8)].into_iter().rev())
    array_from_the_back: ([Noisy(0), Noisy(1), Noisy(2), Noisy(3)].into_iter().take(n).rev().skip(a))
    zipped: (noisy::<Vec<_>>(n).into_iter().zip(noisy::<VecDeque<_>>(a + b)))
    zipped_backwards: (noisy::<Vec<_>>(n).into_iter().zip(noisy::<Vec<_>>(a + 1)).rev().skip(b))
    zipped_with_adaptors: ((a..).step_by(3).zip(noisy::<Vec<_>>(n).into_iter().skip(b).enumerate()))
    stepped: (noisy::<Vec<_>>(n).into_iter().step_by(a + 1).skip(b))
    stepped_backwards: (noisy::<Vec<_>>(n).into_iter().step_by(a + 1).rev().skip(b))
    stepped_twice: (noisy::<Vec<_>>(n + 5).into_iter().step_by(a + 1).step_by(b + 1))
    window: (noisy::<Vec<_>>(n).into_iter().skip(a).take(b))
    taken_and_skipped: (noisy::<Vec<_>>(n).into_iter().take(a + 1).skip(b))
    taken_backwards: (noisy::<Vec<_>>(n).into_iter().take(a).rev().step_by(b + 1))
    ranges: ((a..=n).rev().step_by(b + 1).enumerate())
    far_into_an_endless_range: ((n..).skip(1 << 30).step_by(1 << 20).take(a))
    deque: (noisy::<VecDeque<_>>(n))
    deque_from_the_back: (noisy::<VecDeque<_>>(n).into_iter().rev().skip(a))
    list_from_the_back: (noisy::<LinkedList<_>>(n).into_iter().rev().skip(a))
    set_from_the_back: (noisy::<BTreeSet<_>>(n).into_iter().rev().step_by(a + 1))
    heap: (noisy::<BinaryHeap<_>>(n))
    boxed_slice: (noisy::<Box<[_]>>(n))
    map: ((0..n).map(|key| (key, Noisy(key))).collect::<BTreeMap<_, _>>())
    values_of_a_map: ((0..n).map(|key| (key, Noisy(key))).collect::<BTreeMap<_, _>>().into_values())
}

#[test]
fn a_hashed_collection_goes_on_in_the_order_that_it_had() {
    #[co::coroutine(yields = u32, name = Stock, derive(Clone, Serialize, Deserialize))]
    fn stock(prices: HashMap<u32, u32>, sold: HashSet<u32>) {
        for entry in prices {
            yield_!(entry.0 + entry.1);
        }
        for item in sold {
            yield_!(item);
        }
    }

    let mut machine = stock((0..20).map(|n| (n, 100 * n)).collect(), (0..20).collect());
    machine.next();
    for format in Format::ALL {
        assert!(format.copy(&machine).take(19).eq(machine.clone().take(19)));
    }
    machine.nth(20);
    assert!(Format::Json.copy(&machine).eq(machine));
}

#[test]
fn a_method_that_only_has_an_adaptors_name_is_left_alone() {
    #[derive(serde::Serialize, serde::Deserialize)]
    struct Deck(Vec<u8>);

    impl Deck {
        fn take(&mut self, count: usize) -> Vec<u8> {
            self.0.split_off(self.0.len() - count)
        }
    }

    #[co::coroutine(yields = u8, derive(Serialize, Deserialize))]
    fn deal() {
        for card in Deck(vec![1, 2, 3]).take(2) {
            yield_!(card);
        }
    }

    let mut machine = deal();
    machine.next();
    assert!(Format::Json.copy(&machine).eq([3]));
}

#[test]
fn adaptors_can_start_from_a_local_range() {
    #[co::coroutine(yields = u32, derive(Serialize, Deserialize))]
    fn number() {
        let ids = 7..11;
        for (id, size) in ids.zip(vec![10, 20]) {
            yield_!(id + size);
        }
    }

    let mut machine = number();
    machine.next();
    assert!(Format::Json.copy(&machine).eq([28]));
}
