//! A loop that borrows a local saves its position, and borrows again after each yield.

use std::collections::VecDeque;

use coroutine_core::prelude::*;

use crate::support::{Noisy, echo, note, same};

struct Level {
    name: String,
    waves: Vec<Noisy>,
}

fn level() -> Level {
    Level {
        name: "añ€😀".to_owned(),
        waves: vec![Noisy(1), Noisy(2), Noisy(3)],
    }
}

same! {
    fn over_a_vec_an_array_and_a_deque(items: Vec<Noisy>) -> usize where (vec![Noisy(1), Noisy(2)]) {
        let array = [Noisy(4), Noisy(5)];
        let mut deque = VecDeque::from([7, 8]);
        deque.push_front(6);
        for item in &items {
            yield_!(item.id());
            note(item);
        }
        for item in array.iter().rev() {
            yield_!(item.id());
            note(item);
        }
        for (index, item) in deque.iter().enumerate().rev() {
            yield_!(*item);
            note((index, item));
        }
        items.len()
    }

    fn changing_the_items() -> Vec<u32> {
        let mut items = vec![1, 2, 3];
        for item in &mut items {
            yield_!(*item);
            *item *= 10;
        }
        for (index, item) in items.iter_mut().rev().enumerate() {
            *item += yield_from!(echo(u32::try_from(index).unwrap()));
        }
        items
    }

    fn over_the_fields_of_a_local(level: Level) where (level()) {
        for wave in &level.waves[1..] {
            for letter in level.name.chars() {
                yield_!(wave.id());
                note((letter, wave));
            }
        }
    }

    fn over_the_letters_of_a_string(text: String) -> String where ("añ€😀".to_owned()) {
        for (offset, letter) in text.char_indices() {
            yield_!(0);
            note((offset, letter));
        }
        for (index, (offset, letter)) in text.char_indices().rev().enumerate() {
            yield_!(1);
            note((index, offset, letter));
        }
        for byte in text.bytes().skip(6) {
            yield_!(byte.into());
        }
        text
    }

    fn over_an_element_whose_index_changes() {
        let rows = [vec![1, 2], vec![3, 4], vec![]];
        let mut row = 0;
        for &item in &rows[note(row)] {
            row += 1;
            yield_!(item);
        }
        note(row);
    }

    fn over_a_mutable_argument_that_is_used_again(items: &mut Vec<u32>) -> usize
    where (Box::leak(Box::new(vec![1, 2]))) {
        for item in items.iter_mut() {
            yield_!(*item);
            *item += 1;
        }
        items.push(9);
        note(&items).len()
    }

    fn with_adaptors() {
        let (items, mut limit) = (Vec::from([1, 2, 3, 4, 5, 6, 7]), 3);
        for (index, item) in items.iter().enumerate().take(limit) {
            limit -= 1;
            yield_!(*item);
            note((index, item, limit));
        }
        for item in items.iter().skip(1).step_by(2).copied() {
            yield_!(item);
        }
        for (pair, chunk) in items.windows(2).zip(items.chunks(3)) {
            yield_!(pair[1]);
            note((pair, chunk));
        }
    }

    fn with_parts_of_the_item_ignored(level: Level) where (level()) {
        for (index, _) in level.waves.iter().enumerate() {
            yield_!(0);
            note(index);
        }
        let levels = [level];
        for Level { name, .. } in &levels {
            yield_!(1);
            note(name);
        }
    }

    fn jumps_out_of_nested_loops() -> u32 {
        let items = Vec::from([1, 2, 3]);
        'outer: for a in &items {
            for b in &items {
                yield_!(a * b);
                if b > a {
                    continue 'outer;
                } else if a + b == 5 {
                    return *a;
                }
            }
        }
        0
    }

    fn the_borrowed_local_is_replaced_between_two_loops() {
        let mut items = vec![Noisy(1)];
        for turn in 2..4 {
            for item in &items {
                yield_!(item.id());
                note(item);
            }
            items = vec![Noisy(turn)];
        }
    }

    fn over_a_local_iterator_that_is_used_again() -> usize {
        let mut items = vec![Noisy(1), Noisy(2), Noisy(3), Noisy(4), Noisy(5)].into_iter().inspect(|item| _ = note(item));
        for item in &mut items {
            yield_!(item.id());
            if item.id() == 2 {
                break;
            }
        }
        for item in items.by_ref() {
            yield_!(0);
            if item.id() == 4 {
                break;
            }
        }
        items.count()
    }

    fn an_iter_of_the_users_runs_once(items: &'static [u32]) where (&[1, 2]) {
        struct Own(&'static [u32]);

        impl Own {
            fn iter(&self) -> std::slice::Iter<'static, u32> {
                note(self.0).iter()
            }
        }

        let own = Own(items);
        for item in own.iter() {
            yield_!(*item);
        }
    }
}

#[co::coroutine(yields = u32, derive(Clone, Debug))]
fn doubled(mut items: Vec<u32>) -> Vec<u32> {
    for item in &mut items {
        yield_!(*item);
        *item *= 2;
    }
    items
}

#[test]
fn a_clone_borrows_from_itself() {
    let mut machine = doubled(vec![1, 2]);
    machine.next();
    assert_eq!(
        format!("{machine:?}"),
        "Yield1 { items: [1, 2], item_position: 1 }"
    );
    for mut machine in [machine.clone(), machine] {
        assert_eq!(machine.step(&mut ()), Step::Yielded(2));
        assert_eq!(machine.step(&mut ()), Step::Done(vec![2, 4]));
    }
}

#[cfg(feature = "serde")]
#[test]
fn it_is_saved_and_loaded_at_every_step() {
    #[co::coroutine(yields = (usize, char), derive(Serialize, Deserialize))]
    fn letters(words: Vec<String>) {
        let mut turns = 0..1;
        for _ in &mut turns {
            yield_!((9, '-'));
        }
        for word in &words {
            for (offset, letter) in word.char_indices() {
                yield_!((offset, letter));
            }
        }
    }

    let (mut machine, mut seen) = (letters(vec!["ña".into(), "€b".into()]), Vec::new());
    while let Some(item) = machine.next() {
        seen.push(item);
        machine = serde_json::from_str(&serde_json::to_string(&machine).unwrap()).unwrap();
        machine = postcard::from_bytes(&postcard::to_allocvec(&machine).unwrap()).unwrap();
    }
    assert_eq!(seen, [(9, '-'), (0, 'ñ'), (2, 'a'), (0, '€'), (3, 'b')]);
}
