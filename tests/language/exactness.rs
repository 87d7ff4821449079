//! What only a type, a macro or a trait of the user's shows about a value, which no list of shapes could know.

use std::sync::{Mutex, MutexGuard};

use coroutine_core::prelude::*;

use crate::support::{Noisy, echo, note, same, take_log};

/// Has no destructor of its own, but a field with one.
struct Job {
    name: String,
    _lease: Noisy,
}

impl Job {
    fn new() -> Self {
        Self {
            name: "work".into(),
            _lease: Noisy(1),
        }
    }

    fn steps(&self) -> Vec<u32> {
        vec![1, self.name.len() as u32]
    }
}

trait Finish {
    fn finish(self, with: u32) -> u32;
    fn unwrap_key(&self) -> u32 {
        1
    }
}

impl Finish for Noisy {
    fn finish(self, with: u32) -> u32 {
        self.0 + with
    }
}

trait Stack {
    fn back(&self) -> u32;
}

impl Stack for Vec<u32> {
    fn back(&self) -> u32 {
        note(self[self.len() - 1])
    }
}

struct Halves(std::ops::Range<u32>, std::ops::Range<u32>);

impl Halves {
    fn by_ref(&mut self) -> &mut std::ops::Range<u32> {
        &mut self.1
    }
}

impl Iterator for Halves {
    type Item = u32;

    fn next(&mut self) -> Option<u32> {
        self.0.next()
    }
}

#[derive(Clone, Copy)]
struct Score(u32);

impl Score {
    fn plus(self, more: u32) -> u32 {
        self.0 + more
    }
}

struct Wrapper(Vec<u32>);

impl Wrapper {
    fn add(&mut self, item: u32) {
        self.0.push(item);
    }
}

impl std::ops::Deref for Wrapper {
    type Target = Vec<u32>;

    fn deref(&self) -> &Vec<u32> {
        note(&self.0)
    }
}

macro_rules! noisy {
    ($id:expr) => {
        Noisy(Noisy($id).id() + 1)
    };
}

same! {
    fn a_temporary_without_a_destructor_of_its_own() {
        for step in Job::new().steps() {
            yield_!(step);
        }
    }

    fn the_rest_of_a_struct(job: Job) where (Job::new()) {
        let Job { name, .. } = job;
        yield_!(0);
        note(name);
    }

    fn a_temporary_that_is_no_call() {
        let _paused = &Noisy(1);
        yield_!(0);
    }

    fn each_link_of_a_chain() {
        if let Some((seat, _)) = note(Some((1, Noisy(1)))) && let 2 = Noisy(2).id() && seat > 0 {
            yield_!(seat);
        }
    }

    fn an_index_in_a_scrutinee(prices: Vec<u32>) where (vec![5]) {
        match prices[Noisy(0).id() as usize] {
            0 => {}
            price => yield_!(price),
        }
    }

    fn an_extended_temporary_drops_before_an_else() {
        let (_held, 0) = (&Noisy(1), note(1)) else {
            yield_!(1);
            return;
        };
        yield_!(2);
    }

    fn a_macros_own_temporary_ends_with_its_statement() {
        let _both = (noisy!(1), note(0));
        yield_!(0);
    }

    fn a_traits_method_consumes_or_borrows_whatever_its_name() {
        let (first, second) = (Noisy(1), Noisy(2));
        note(first.finish(1) + second.unwrap_key());
        yield_!(0);
    }

    fn a_receiver_is_moved_before_an_argument_that_yields() -> u32 {
        let (receiver, _later) = (Noisy(1), Noisy(2));
        receiver.finish(yield_from!(echo(3)))
    }

    fn a_closure_follows_an_argument_that_yields() -> u32 {
        let receiver = note(Some(Noisy(1)));
        receiver.map_or(yield_from!(echo(3)), |noisy| noisy.id())
    }

    fn a_receiver_is_copied_before_an_argument_that_changes_it() -> u32 {
        let mut pair = (Score(1), 2);
        pair.0.plus({
            let (first, _) = &mut pair;
            first.0 = 9;
            yield_from!(echo(5))
        })
    }

    fn a_function_is_read_before_an_argument_that_replaces_it() -> u32 {
        let mut call: fn(u32) -> u32 = |n| n + 1;
        call({
            call = |n| n + 2;
            yield_from!(echo(1))
        }) * call(0)
    }

    fn an_array_is_assigned_inside_its_index() -> [u32; 2] {
        let mut row = note([1, 2]);
        note(row);
        row[{
            row = [3, 4];
            yield_from!(echo(1)) as usize
        }] = 5;
        row
    }

    fn a_receiver_has_no_size() -> Option<u32> {
        let items = note(vec![1, 2, 3]);
        items[1..].get(yield_from!(echo(1)) as usize).copied()
    }

    fn a_method_of_its_own_needs_no_deref() -> usize {
        let mut wrapper = Wrapper(Vec::new());
        wrapper.add(yield_from!(echo(1)));
        wrapper.len()
    }

    fn a_method_named_like_a_view_runs_once(mut cards: Vec<u32>) -> u32 where (vec![1, 2, 3]) {
        let top = cards.back();
        cards.pop();
        yield_!(0);
        top
    }
}

#[test]
fn a_loop_calls_the_users_own_by_ref() {
    #[co::coroutine(yields = u32)]
    fn body(halves: &mut Halves) {
        for n in halves.by_ref() {
            yield_!(n);
        }
    }

    assert!(body(&mut Halves(0..2, 7..9)).eq([7, 8]));
}

#[co::coroutine(yields = u32)]
fn acquire(lock: &Mutex<u32>) -> MutexGuard<'_, u32> {
    yield_!(0);
    lock.lock().unwrap()
}

#[test]
fn the_output_of_a_child_is_a_temporary() {
    #[co::coroutine(yields = u32)]
    fn body(lock: &Mutex<u32>) {
        match *yield_from!(acquire(lock)) {
            0 => {}
            n => yield_!(n),
        }
        *yield_from!(acquire(lock)) += 1;
        yield_!(2);
    }

    let lock = Mutex::new(1);
    let is_locked = body(&lock).map(|_| lock.try_lock().is_err());
    assert!(is_locked.eq([false, true, false, false]));
}

#[test]
fn a_temporary_in_the_operand_of_a_suspension_lasts_through_it() {
    #[co::coroutine(yields = u32)]
    fn body() {
        yield_!(Noisy(1).id());
        yield_from!(echo(Noisy(2).id()));
    }

    body().for_each(|value| _ = note(value));
    assert_eq!(take_log(), ["1", "drop 1", "2", "drop 2"]);
}

#[test]
fn memory_is_kept_for_a_raw_pointer() {
    #[co::coroutine(yields = ())]
    fn body() -> bool {
        let is_reused =
            |old: *const u8, ()| [0_u8].repeat(40).first().map(std::ptr::from_ref) == Some(old);
        is_reused(vec![7_u8; 40].as_ptr(), yield_!())
    }

    let mut machine = body();
    assert_eq!(machine.step(&mut ()), Step::Yielded(()));
    assert_eq!(machine.step(&mut ()), Step::Done(false));
}

#[cfg(feature = "serde")]
#[test]
fn a_derive_does_not_change_the_result() {
    #[co::coroutine(yields = (), derive(Deserialize))]
    fn earn(#[context] gold: &mut u32) -> u32 {
        yield_!();
        *gold += 100;
        1
    }

    #[co::coroutine(yields = (), derive(Deserialize))]
    fn change(#[context] gold: &mut u32) -> u32 {
        gold.saturating_sub(yield_from!(earn()))
    }

    let (mut machine, mut gold) = (change(), 5);
    assert_eq!(machine.step(&mut gold), Step::Yielded(()));
    assert_eq!(machine.step(&mut gold), Step::Done(4));
}

#[test]
fn a_borrow_stays_where_it_was_when_its_reference_is_replaced() {
    struct Cursor<'a> {
        rest: &'a mut [u32],
    }

    #[co::coroutine(yields = ())]
    fn body(mut cursor: Cursor<'_>) {
        while cursor.rest.len() >= 4 {
            let (head, tail) = cursor.rest.split_at_mut(2);
            cursor.rest = tail;
            yield_!();
            head[0] = 1;
        }
    }

    let mut buffer = [0; 6];
    assert_eq!(body(Cursor { rest: &mut buffer }).count(), 2);
    assert_eq!(buffer, [1, 0, 1, 0, 0, 0]);
}
