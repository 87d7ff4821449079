//! Loops over a local map or set, and entries of one, across a yield.

use std::cell::Cell;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use coroutine_core::prelude::*;

use crate::support::{Noisy, moved_and_cloned, note, same};

fn scores() -> BTreeMap<u32, u32> {
    (1..=5).map(|key| (key, key * 10)).collect()
}

#[derive(Default)]
struct Town {
    stock: BTreeMap<String, u32>,
    sold: u32,
}

same! {
    fn entries_keys_and_values(map: BTreeMap<u32, u32>) where (scores()) {
        for (key, value) in &map {
            yield_!(*key);
            yield_!(*value + map.len() as u32);
        }
        for &key in map.keys() {
            if key % 2 == 0 {
                yield_!(key);
            }
        }
        for value in map.values().copied() {
            yield_!(value);
            note(value);
        }
    }

    fn values_are_changed_after_a_yield(mut map: BTreeMap<u32, u32>) -> BTreeMap<u32, u32>
    where (scores()) {
        for (key, value) in &mut map {
            yield_!(*value);
            *value += key;
        }
        for value in map.values_mut().rev() {
            yield_!(*value);
            *value *= 2;
            if *value < 50 {
                break;
            }
        }
        for (number, (_, value)) in map.iter_mut().enumerate().step_by(2) {
            yield_!(0);
            *value += number as u32;
        }
        map
    }

    fn adaptors(map: BTreeMap<u32, u32>, set: BTreeSet<u32>, list: Vec<u32>)
    where (scores(), [7, 8, 9].into(), vec![4, 5]) {
        for (number, key) in map.keys().enumerate().skip(1).take(3).rev() {
            yield_!(*key);
            note((number, key));
        }
        for ((value, member), number) in map.values().zip(&set).zip(3..) {
            yield_!(number);
            note((value, member));
        }
        for (item, member) in list.iter().zip(set.iter().rev()).rev() {
            yield_!(*item);
            note(member);
        }
        for _ in set.iter().skip(7) {
            yield_!(0);
        }
    }

    fn maps_inside_other_locals(mut floors: Vec<Box<BTreeMap<u32, Vec<u32>>>>) -> usize
    where (vec![Box::new([(1, vec![2, 3]), (4, vec![])].into()), Box::default()]) {
        for floor in &mut floors {
            for rooms in floor.values_mut() {
                for room in rooms.iter_mut() {
                    yield_!(*room);
                    *room += 1;
                }
                rooms.push(0);
            }
            let floor = &mut **floor;
            for (_, rooms) in floor {
                yield_!(1);
                note(rooms);
            }
        }
        floors.len()
    }

    fn another_field_is_changed_meanwhile(mut town: Town) -> u32
    where (Town { stock: [("axe".into(), 2), ("rope".into(), 1)].into(), sold: 0 }) {
        let town = &mut town;
        for left in town.stock.values_mut() {
            yield_!(*left);
            town.sold += std::mem::take(left);
        }
        town.sold
    }

    fn an_entry_outlasts_its_key(mut stock: HashMap<String, u32>, name: &str) -> u32
    where ([("axe".into(), 2), ("rope".into(), 5)].into(), "rope") {
        let mut wanted = String::from("axe");
        if let Some(left) = stock.get_mut(&wanted) {
            wanted.push('s');
            yield_!(*left);
            *left -= 1;
        }
        let (axes, ropes) = (stock["axe"], stock[name]);
        let rope = &stock[name];
        let Some(axe) = stock.get("axe") else { return 0 };
        yield_!(axes + ropes);
        match stock.get(wanted.as_str()) {
            Some(none) => yield_!(*none),
            None => yield_!(*rope),
        }
        axe + rope
    }

    fn an_entry_is_filled_once(mut counts: HashMap<String, u32>, mut lists: BTreeMap<u32, Vec<u32>>)
    where (HashMap::new(), BTreeMap::new()) {
        for name in ["axe", "axe"] {
            let count = counts.entry(name.to_owned()).or_insert_with(|| note(5));
            let list = lists.entry(*count).or_default();
            yield_!(*count);
            *count += 1;
            list.push(*count);
        }
        note((counts, lists));
    }

    fn a_key_is_a_tuple_or_an_index(grid: BTreeMap<(i32, i32), Vec<Noisy>>, seen: HashSet<u32>)
    where ([((1, 2), vec![Noisy(1), Noisy(2)])].into(), [3].into()) {
        let (mut x, mut index) = (0, 1);
        let cell = &grid[&(x + 1, 2)][index];
        let member = seen.get(&3).unwrap();
        (x, index) = (5, 0);
        yield_!(x as u32 + index as u32);
        note((cell, member));
    }

    fn cloned_clones_each_item_once(items: Vec<Noisy>, map: BTreeMap<u32, Noisy>)
    where (vec![Noisy(1), Noisy(2), Noisy(3)], [(1, Noisy(4))].into()) {
        for item in items.iter().cloned() {
            yield_!(item.0);
            yield_!(item.into_id());
        }
        for (number, item) in items.iter().skip(1).cloned().enumerate().rev() {
            yield_!(number as u32);
            note(&item);
        }
        for (item, number) in map.values().cloned().zip(7..) {
            yield_!(number);
            note(&item);
        }
    }
}

#[test]
fn a_hash_map_is_gone_through_in_its_own_order() {
    #[co::coroutine(yields = (u32, u32), derive(Clone, Debug, Send))]
    fn doubled(mut map: HashMap<u32, u32>, set: HashSet<u32>) {
        for (key, value) in &mut map {
            yield_!((*key, 0));
            *value *= 2;
        }
        for (key, value) in map.iter().skip(1) {
            yield_!((*key, *value));
        }
        for member in &set {
            yield_!((*member, 1));
        }
    }
    let map: HashMap<_, _> = (0..40).map(|key| (key, key)).collect();
    let set: HashSet<_> = (0..9).collect();
    let expected = (map.keys().map(|&key| (key, 0)))
        .chain(map.keys().skip(1).map(|&key| (key, key * 2)))
        .chain(set.iter().map(|&member| (member, 1)));
    assert_eq!(
        Vec::from_iter(expected),
        moved_and_cloned(doubled(map, set))
    );
}

thread_local!(static COMPARISONS: Cell<usize> = const { Cell::new(0) });

#[derive(Clone, PartialEq, Eq)]
struct Counted(u32);

impl Ord for Counted {
    fn cmp(&self, other: &Self) -> std::cmp::Ordering {
        COMPARISONS.set(COMPARISONS.get() + 1);
        self.0.cmp(&other.0)
    }
}

impl PartialOrd for Counted {
    fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
        Some(self.cmp(other))
    }
}

#[test]
fn a_map_outside_the_machine_is_iterated_as_it_is() {
    #[co::coroutine(yields = u32)]
    fn keys(set: &BTreeSet<Counted>) {
        for key in set {
            yield_!(key.0);
        }
    }
    let set = (0..100).map(Counted).collect();
    COMPARISONS.set(0);
    assert!(keys(&set).eq(0..100));
    assert_eq!(COMPARISONS.get(), 0);
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Stat {
    Health,
    Skill(u32),
}

same! {
    fn a_key_is_any_expression(level: u32) where (2) {
        let mut stats = BTreeMap::from([(Stat::Health, 1), (Stat::Skill(2), 5)]);
        let health = &stats[&Stat::Health];
        yield_!(0);
        note(health);
        let skill = stats.get_mut(&Stat::Skill(note(level))).unwrap();
        yield_!(*skill);
        *skill += 1;
        note(stats);
    }
}
