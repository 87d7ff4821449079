//! A borrow of a local is made again after a yield.

use crate::support::{Noisy, note, same};

#[derive(Debug)]
struct Unit {
    health: u32,
    bag: Option<Vec<Noisy>>,
}

fn unit() -> Unit {
    Unit {
        health: 5,
        bag: Some(vec![Noisy(1), Noisy(2)]),
    }
}

same! {
    fn of_a_whole_local() -> u32 {
        let mut count = 0;
        let counter = &mut count;
        yield_!(0);
        *counter += 1;
        yield_!(*counter);
        *counter += 1;
        count
    }

    fn of_a_field_and_through_another_borrow(mut unit: Unit) -> Unit where (unit()) {
        let whole = &mut unit;
        let health = &mut whole.health;
        yield_!(*health);
        *health -= 1;
        whole.bag = None;
        yield_!(whole.health);
        unit
    }

    fn the_index_is_evaluated_once() -> [u32; 3] {
        let (mut items, mut index) = ([1, 2, 3], 0);
        let item = &mut items[note(index + 1)];
        index = 2;
        yield_!(*item);
        *item = 0;
        note(index);
        items
    }

    fn by_standard_methods(text: String) where (" padded ".to_owned()) {
        let items = Vec::from([Noisy(1), Noisy(2), Noisy(3)]);
        let (trimmed, first) = (text.len(), 0);
        let word = text.trim();
        let (left, right) = items.split_at(1);
        let last = items.last().unwrap();
        let id = &items.get(first).unwrap().0;
        yield_!(0);
        note((trimmed, word, left, right, last, id));
    }

    fn by_patterns(mut unit: Unit) -> Unit where (unit()) {
        if let Some(bag) = &mut unit.bag {
            yield_!(0);
            bag.pop();
        }
        match unit.bag {
            Some(ref mut bag) if bag.len() == 1 => {
                yield_!(1);
                bag.push(Noisy(7));
            }
            _ => unreachable!(),
        }
        let Unit { health, .. } = &mut unit;
        yield_!(2);
        *health = 0;
        unit
    }

    fn by_a_pattern_that_ignores_a_part() {
        let units = [unit()];
        if let Some(Unit { health, .. }) = units.first() {
            yield_!(0);
            note(health);
        }
        if let Some((first, _)) = units.split_first() {
            yield_!(1);
            note(first);
        }
    }

    fn through_a_mutable_argument(unit: &mut Unit) -> u32 where (Box::leak(Box::new(unit()))) {
        let item = &mut unit.bag.as_mut().expect("a bag")[1];
        yield_!(0);
        item.0 = 9;
        unit.bag = None;
        unit.health
    }

    fn with_an_else_that_yields(mut unit: Unit) -> Unit where (unit()) {
        for turn in 0..2 {
            let Some(bag) = &mut unit.bag else {
                yield_!(9);
                break;
            };
            yield_!(turn);
            bag.pop();
            unit.bag = None;
        }
        unit
    }

    #[allow(clippy::manual_let_else)] // These are the forms that came before it.
    fn out_of_the_only_branch_that_finishes(mut unit: Unit) -> Option<Unit> where (unit()) {
        let bag = match unit.bag {
            None => {
                yield_!(9);
                return None;
            }
            Some(ref mut items) => items,
        };
        yield_!(0);
        let last = if let Some(item) = bag.last_mut() { item } else { unreachable!() };
        yield_!(1);
        last.0 = 8;
        Some(unit)
    }

    fn of_one_local_or_another() -> [u32; 4] {
        let (mut left, mut right, mut turns) = (0, 0, [0, 0]);
        let mut is_left = true;
        for _ in 0..3 {
            let (score, count) = if note(is_left) {
                (&mut left, &mut turns[0])
            } else {
                (&mut right, &mut turns[1])
            };
            is_left = !is_left;
            yield_!(*score);
            *score += 10;
            *count += 1;
        }
        [left, right, turns[0], turns[1]]
    }

    fn of_a_local_that_is_copied_meanwhile() {
        let count = note(9);
        let borrowed = &count;
        yield_!(count);
        note(borrowed);
    }

    fn a_later_local_hides_the_borrowed_one() {
        let item = Noisy(1);
        let borrowed = &item;
        let item = Noisy(2);
        yield_!(0);
        note((borrowed, &item));
    }

    fn a_finished_list_of_borrows(line: String) -> usize where ("a,b".to_owned()) {
        let parts: Vec<&str> = line.split(',').collect();
        let count = parts.len();
        yield_!(0);
        count
    }
}
