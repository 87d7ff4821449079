//! Closures that borrow locals, and are used after a yield.

use coroutine_core::prelude::*;

use crate::support::{Noisy, echo, moved_and_cloned, note, same};

#[derive(Clone, Copy)]
struct Point(u32, u32);

fn distance(from: Point, to: Point) -> u32 {
    from.0.abs_diff(to.0) + from.1.abs_diff(to.1)
}

#[derive(Default)]
struct Shop {
    price: u32,
    sales: Vec<u32>,
}

same! {
    fn it_reads_a_local(goal: Point, names: Vec<Noisy>) where (Point(3, 4), vec![Noisy(1)]) {
        let to_goal = |at| distance(at, goal);
        let count = || names.len() as u32;
        yield_!(to_goal(Point(0, 0)));
        for step in 0..2 {
            yield_!(to_goal(Point(step, step)));
        }
        note(count());
    }

    fn it_changes_a_local() -> (u32, Vec<u32>) {
        let (mut score, mut log) = (0, Vec::new());
        let mut gain = |points: u32| {
            score += points;
            log.push(score);
            score
        };
        yield_!(gain(1));
        gain(yield_from!(echo(2)));
        yield_!(gain(3));
        (score, log)
    }

    fn one_calls_another(base: u32) where (2) {
        let add = |n: u32| n + base;
        let twice = |n| add(add(n));
        yield_!(0);
        yield_!(twice(1));
        note([1, 2].map(twice));
        note(Some(1).filter(|n| twice(*n) > 4));
    }

    fn its_types_are_the_same_at_each_use(limit: u32) where (9) {
        let size = |n| { note(limit); size_of_val(&n) as u32 };
        yield_!(size(1_u8));
        yield_!(size(1));
    }

    fn it_borrows_one_field(mut shop: Shop) -> usize where (Shop { price: 3, sales: vec![] }) {
        let cost = |count: u32| count * shop.price;
        yield_!(cost(1));
        shop.sales.push(cost(2));
        yield_!(cost(3));
        shop.sales.len()
    }

    fn it_takes_a_value_that_only_frees_memory(name: String) where ("Ada".into()) {
        let finish = || name.into_bytes().len() as u32;
        yield_!(0);
        yield_!(finish());
    }

    fn it_keeps_what_a_reference_was(mut name: &str) where ("long") {
        let length = || name.len() as u32;
        yield_!(length());
        name = "";
        yield_!(name.len() as u32);
    }
}

#[test]
fn it_is_no_part_of_the_machine() {
    #[co::coroutine(yields = u32, derive(Clone, Debug, Send))]
    fn scaled(factor: u32) {
        let scale = |n: u32| n * factor;
        yield_!(scale(1), state = First);
        yield_!(scale(2));
    }
    assert_eq!(moved_and_cloned(scaled(3)), [3, 6]);
    let mut machine = scaled(3);
    machine.next();
    assert_eq!(format!("{machine:?}"), "First { factor: 3 }");
}
