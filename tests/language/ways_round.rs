//! Each rewrite that an error suggests, compared with plain Rust. The messages themselves are in `tests/ui`.
//!
//! The bodies write through what they borrow, so that a rewrite which worked on a copy would fail.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::{Arc, Mutex};

use coroutine_core::prelude::*;

use crate::support::{Noisy, echo, note, same};

fn run<C, M: Instruction<C>>(mut machine: M, cx: &mut C) -> Vec<M::Yield> {
    std::iter::from_fn(|| match machine.step(cx) {
        Step::Yielded(value) => Some(value),
        Step::Done(_) => None,
    })
    .collect()
}

trait Finish {
    fn finish(self) -> u32;
}

impl Finish for Noisy {
    fn finish(self) -> u32 {
        self.id()
    }
}

struct Pair {
    left: Noisy,
    right: Noisy,
}

struct Grid([u32; 2]);

impl std::ops::Index<usize> for Grid {
    type Output = u32;

    fn index(&self, index: usize) -> &u32 {
        &self.0[note(index)]
    }
}

same! {
    fn filter_in_the_body(mut numbers: Vec<u32>) where (vec![1, 2, 4]) {
        for number in &mut numbers {
            if *number % 2 == 0 {
                yield_!(*number);
                *number += 1;
            }
        }
        note(numbers);
    }

    fn take_in_place_of_drain(mut queue: Vec<Noisy>) where (vec![Noisy(1), Noisy(2)]) {
        for job in std::mem::take(&mut queue) {
            yield_!(job.id());
        }
        note(queue.len());
    }

    fn keep_a_key_and_borrow_again(mut scores: BTreeMap<u32, u32>) where ([(1, 2), (3, 1)].into()) {
        let last = *scores.iter().min_by_key(|(_, score)| **score).unwrap().0;
        yield_!(last);
        *scores.get_mut(&last).unwrap() += 5;
        note(scores);
    }

    fn a_closure_takes_what_it_changes() {
        let mut score = 0;
        let add = |score: &mut u32, points: u32| *score += points;
        yield_!(score);
        add(&mut score, 2);
        yield_!(score);
    }

    fn drop_the_guard_or_take_the_lock_by_reference(owned: Arc<Mutex<u32>>, borrowed: &Mutex<u32>)
    where (Arc::new(Mutex::new(1)), Box::leak(Box::new(Mutex::new(2)))) {
        let guard = owned.lock().unwrap();
        let count = *guard;
        drop(guard);
        yield_!(count);
        *owned.lock().unwrap() += 1;
        let mut guard = borrowed.lock().unwrap();
        yield_!(*guard);
        *guard += 1;
        note((*owned.lock().unwrap(), *guard));
    }

    fn take_a_value_apart_first(pair: Pair) where (Pair { left: Noisy(1), right: Noisy(2) }) {
        let Pair { left, right } = pair;
        yield_!(left.into_id());
        yield_!(right.into_id());
    }

    fn braces_show_a_move() {
        let value = Noisy(1);
        let id = { value }.finish();
        yield_!(id);
    }

    fn bind_a_temporary_and_drop_it(queue: Rc<RefCell<Vec<u32>>>) where (Rc::new(RefCell::new(vec![1, 2]))) {
        loop {
            let mut items = queue.borrow_mut();
            let next = items.pop();
            drop(items);
            let Some(item) = next else { break };
            yield_!(item);
        }
    }

    fn name_what_a_pattern_ignores() {
        for (id, _rest) in [(1, Noisy(1)), (2, Noisy(2))] {
            yield_!(id);
        }
    }

    fn bind_the_operand_that_suspends(grid: Grid) -> u32 where (Grid([2, 3])) {
        let exponent = yield_from!(echo(2));
        grid[1].pow(exponent)
    }
}

/// The points of each round, and then the total, as the plain function gives them.
fn plain_score(rounds: &[u32]) -> Vec<u32> {
    let mut total = 0;
    let mut add = |points| {
        total += points;
        points
    };
    let mut all: Vec<u32> = rounds.iter().map(|&points| add(points)).collect();
    all.push(total);
    all
}

#[test]
fn a_parameter_is_marked_as_lent() {
    #[co::coroutine(yields = u32)]
    fn add(#[lent] total: &mut u32, points: u32) {
        yield_!(points);
        *total += points;
    }

    #[co::coroutine(yields = u32)]
    fn score() {
        let mut total = 0;
        yield_from!(add(&mut total, 2));
        yield_from!(add(&mut total, 3));
        yield_!(total);
    }

    assert!(score().eq(plain_score(&[2, 3])));
}

#[test]
fn self_is_marked_as_lent() {
    struct Player(u32);

    impl Player {
        #[co::coroutine(yields = u32)]
        fn add(#[lent] &mut self, points: u32) {
            yield_!(points);
            self.0 += points;
        }

        #[co::coroutine(yields = u32)]
        fn score(&mut self) {
            yield_from!(self.add(2));
            yield_from!(self.add(3));
            yield_!(self.0);
        }
    }

    assert!(Player(0).score().eq(plain_score(&[2, 3])));
}

#[test]
fn a_child_takes_the_context_and_an_index() {
    #[co::coroutine(yields = u32)]
    fn add(#[context] totals: &mut Vec<u32>, player: usize, points: u32) {
        yield_!(points);
        totals[player] += points;
    }

    #[co::coroutine(yields = u32)]
    fn score(#[context] totals: &mut Vec<u32>) {
        for player in 0..totals.len() {
            yield_from!(add(player, 2));
            yield_from!(add(player, 3));
            yield_!(totals[player]);
        }
    }

    assert_eq!(run(score(), &mut vec![0]), plain_score(&[2, 3]));
}

#[test]
fn a_block_in_a_combinator_owns_what_it_lends() {
    #[co::coroutine]
    fn add(#[lent] total: &mut u32, points: u32) {
        yield_!();
        *total += points;
    }

    #[co::coroutine]
    fn score(#[context] cx: &mut Frame<'_, u32>) {
        let mut total = 0;
        let total = yield_from!(co::timeout(
            9,
            co::block! {
                yield_from!(add(&mut total, 2));
                yield_from!(add(&mut total, 3));
                total
            }
        ));
        *cx.world = total.unwrap();
    }

    let (mut scheduler, mut total) = (Scheduler::new(), 0);
    scheduler.start(&mut total, score());
    (0..3).for_each(|_| scheduler.tick(&mut total, std::time::Duration::from_millis(20)));
    assert_eq!(Some(&total), plain_score(&[2, 3]).last());
}

#[test]
fn a_named_enum_takes_indices_and_typed_guards() {
    #[co::coroutine(yields = u32, name = Each)]
    fn each(items: Vec<u32>, lock: &'static Mutex<u32>) {
        let count: usize = items.len();
        let mut guard: std::sync::MutexGuard<'static, u32> = lock.lock().unwrap();
        for index in 0..count {
            *guard += 1;
            yield_!(items[index]);
        }
    }

    static LOCK: Mutex<u32> = Mutex::new(0);
    assert!(each(vec![1, 2], &LOCK).eq([1, 2]));
    assert_eq!(*LOCK.lock().unwrap(), 2);
}
