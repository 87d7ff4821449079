//! Each rewrite that an error or a warning suggests. The messages themselves are in `tests/ui`.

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
    fn loop_by_value_over_a_clone_or_over_what_was_collected(scores: BTreeMap<u32, u32>)
    where ([(1, 2), (3, 4)].into()) {
        for (_, score) in scores.clone() {
            yield_!(score);
        }
        let keys: Vec<u32> = scores.keys().copied().collect();
        for key in keys {
            yield_!(key);
        }
        for (key, score) in scores {
            yield_!(key + score);
        }
    }

    fn copy_or_borrow_again(mut scores: BTreeMap<u32, u32>) where (BTreeMap::new()) {
        let score = *scores.entry(1).or_insert(5);
        yield_!(score);
        *scores.entry(1).or_default() += score;
        note(scores);
    }

    fn drop_the_guard_or_take_the_lock_by_reference(owned: Arc<Mutex<u32>>, borrowed: &Mutex<u32>)
    where (Arc::new(Mutex::new(1)), Box::leak(Box::new(Mutex::new(2)))) {
        let guard = owned.lock().unwrap();
        let count = *guard;
        drop(guard);
        yield_!(count);
        let guard = borrowed.lock().unwrap();
        yield_!(*guard);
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

#[test]
fn a_child_takes_the_value_itself() {
    #[co::coroutine(yields = usize)]
    fn say(text: String) {
        yield_!(text.len());
    }

    #[co::coroutine(yields = usize)]
    fn greet(name: String) {
        yield_from!(say(name.clone()));
        yield_from!(say(format!("{name}!")));
    }

    assert!(greet("ab".into()).eq([2, 3]));
}

#[test]
fn a_method_that_delegates_takes_self_as_the_context() {
    struct Player(u32);

    impl Player {
        #[co::coroutine(yields = ())]
        fn one(#[context] this: &mut Self) {
            yield_!();
            this.0 += 1;
        }

        #[co::coroutine(yields = ())]
        fn two(#[context] this: &mut Self) {
            yield_from!(Self::one());
            yield_from!(Self::one());
            this.0 *= 10;
        }
    }

    let mut player = Player(0);
    assert_eq!((run(Player::two(), &mut player).len(), player.0), (2, 20));
}

#[test]
fn backtracking_takes_its_slice_as_the_context() {
    #[co::coroutine(yields = Vec<u32>)]
    fn orders(#[context] items: &mut [u32], fixed: usize) {
        if fixed == items.len() {
            yield_!(items.to_vec());
        }
        for index in fixed..items.len() {
            items.swap(fixed, index);
            yield_from!(orders(fixed + 1).boxed());
            items.swap(fixed, index);
        }
    }

    let (mut machine, mut items, mut count) = (orders(0), [1, 2, 3], 0);
    while let Step::Yielded(_) = machine.step(&mut items[..]) {
        count += 1;
    }
    assert_eq!((count, items), (6, [1, 2, 3]));
}

#[test]
fn a_loop_over_the_context_takes_indices_or_a_clone() {
    #[co::coroutine(yields = u32)]
    fn twice(#[context] items: &mut Vec<u32>) {
        for index in 0..items.len() {
            yield_!(items[index]);
        }
        for item in items.clone() {
            yield_!(item);
        }
    }

    assert_eq!(run(twice(), &mut vec![1, 2]), [1, 2, 1, 2]);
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
