//! Single machines that meet a patched version of their function.

use std::cell::Cell;
use std::collections::HashMap;

use coroutine_core::prelude::*;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::formats::Format;

fn carried<New>(old: impl Iterator + Serialize, new: New) -> Result<Vec<i64>, String>
where
    New: Iterator<Item = i64> + DeserializeOwned,
{
    carried_after(1, old, new)
}

/// Saves `old` after so many steps and loads that as a `New`. Every format must agree, and the error is
/// that of JSON.
pub fn carried_after<New>(
    steps: usize,
    mut old: impl Iterator + Serialize,
    _: New,
) -> Result<Vec<i64>, String>
where
    New: Iterator<Item = i64> + DeserializeOwned,
{
    old.nth(steps - 1);
    let [json, others @ ..] =
        Format::ALL.map(|format| format.read::<New>(&format.write(&old)).map(Vec::from_iter));
    for other in others {
        assert_eq!(other.as_ref().ok(), json.as_ref().ok(), "{other:?}");
    }
    json
}

/// Defines a function `f` twice, and gives what [`carried`] does.
macro_rules! patch {
    ([$($old:tt)*] $arguments:tt => [$($new:tt)*] $blank:tt $(, $($option:tt)*)?) => {{
        let old = {
            #[co::coroutine(yields = i64, derive(Serialize, Deserialize))]
            $($old)*
            f $arguments
        };
        #[co::coroutine(yields = i64, derive(Serialize, Deserialize) $(, $($option)*)?)]
        $($new)*
        carried(old, f $blank)
    }};
}

#[track_caller]
pub fn assert_refused(outcome: Result<Vec<i64>, String>, reason: &str) {
    let error = outcome.unwrap_err();
    assert!(error.contains(reason), "{error}");
}

thread_local!(static RELEASED: Cell<i64> = const { Cell::new(0) });

#[derive(Default, Serialize, Deserialize)]
struct Guard(i64);

impl Drop for Guard {
    fn drop(&mut self) {
        RELEASED.set(self.0);
    }
}

#[test]
fn a_new_local_takes_its_default() {
    let outcome = patch!(
        [fn f(gold: i64) { yield_!(0, state = Away); yield_!(gold); }] (100)
        => [fn f(gold: i64, #[saved(default = 20)] tax: i64) {
            #[saved(default = 5)]
            let bonus = gold / 10;
            #[saved(default)]
            let (mut loot, luck) = (vec![9], 9);
            yield_!(0, state = Away);
            loot.push(luck);
            yield_!(gold + bonus - tax + loot.iter().sum::<i64>());
        }] (0, 0)
    );
    assert_eq!(outcome, Ok(vec![85]));
}

#[test]
fn a_default_gives_way_to_a_saved_value_and_works_in_a_named_enum() {
    let outcome = patch!(
        [fn f(gold: i64) { yield_!(0, state = Away); yield_!(gold); }] (100)
        => [fn f(#[saved(default)] gold: i64) {
            #[saved(default = "five".to_owned())]
            let title: String = String::new();
            yield_!(0, state = Away);
            yield_!(gold + title.len() as i64);
        }] (0), name = Quest
    );
    assert_eq!(outcome, Ok(vec![104]));
}

#[test]
fn a_new_guard_is_refused_unless_it_has_a_default() {
    let outcome = patch!(
        [fn f() { yield_!(0, state = S); }] ()
        => [fn f() { let _lock = Guard(1); yield_!(0, state = S); }] ()
    );
    assert_refused(outcome, "no value for `_lock`");
    let outcome = patch!(
        [fn f() { yield_!(0, state = S); }] ()
        => [fn f() {
            { #[saved(default = Guard(7))] let _lock = Guard(1); yield_!(0, state = S); }
            yield_!(RELEASED.get());
        }] ()
    );
    assert_eq!(outcome, Ok(vec![7]));
}

#[test]
fn a_renamed_guard_that_may_have_moved_does_not_vanish() {
    macro_rules! renamed {
        ($(#[$attribute:meta])?) => {
            patch!(
                [fn f(early: bool) { let lock = Guard(3); if early { drop(lock); } yield_!(0, state = S); }] (false)
                => [fn f(early: bool) {
                    { $(#[$attribute])? let input = Guard(3); if early { drop(input); } yield_!(0, state = S); RELEASED.set(0); }
                    yield_!(RELEASED.get());
                }] (false)
            )
        };
    }
    assert_refused(
        renamed!(),
        "no value for `input`, but has one that may be its own",
    );
    assert_eq!(renamed!(#[saved(alias = "lock")]), Ok(vec![3]));
}

#[test]
fn locals_loops_states_and_functions_can_be_renamed() {
    #[co::coroutine(yields = i64, derive(Serialize, Deserialize))]
    fn quest(gold: i64, days: Vec<i64>) {
        for day in &days {
            for n in 0..2 {
                yield_!(0, state = Away);
                yield_!(gold + day + n);
            }
        }
    }

    #[co::coroutine(yields = i64, derive(Serialize, Deserialize))]
    #[saved(alias = "errand", alias = "quest")]
    fn voyage(#[saved(alias = "gold")] coins: i64, #[saved(alias = "days")] legs: Vec<i64>) {
        #[saved(alias = "day")]
        for leg in &legs {
            #[saved(alias = "n")]
            for turn in 0..2 {
                let () = #[saved(alias = "Away")]
                yield_!(0, state = AtSea);
                yield_!(coins + leg + turn);
            }
        }
    }

    let outcome = carried(quest(100, vec![10, 20]), voyage(0, Vec::new()));
    assert_eq!(outcome, Ok(vec![110, 0, 111, 0, 120, 0, 121]));
}

#[test]
fn two_locals_can_swap_their_names() {
    #[co::coroutine(yields = i64, derive(Serialize, Deserialize))]
    fn f(a: i64, b: i64) {
        yield_!(0, state = S);
        yield_!(a - b);
    }

    #[co::coroutine(yields = i64, derive(Serialize, Deserialize))]
    #[saved(alias = "f")]
    fn g(#[saved(alias = "a")] b: i64, #[saved(alias = "b")] a: i64) {
        yield_!(0, state = S);
        yield_!(b - a);
    }

    assert_eq!(carried(f(5, 1), g(0, 0)), Ok(vec![4]));
    assert_eq!(carried(g(5, 1), g(0, 0)), Ok(vec![4]));
}

#[test]
fn a_local_that_is_gone_does_no_harm() {
    let outcome = patch!(
        [fn f(map: HashMap<u8, Option<String>>, wave: i64, wave_2: i64) {
            yield_!(0, state = S);
            yield_!(map.len() as i64 + wave + wave_2);
        }] (HashMap::from([(1, None)]), 7, 8)
        => [fn f(wave: i64) { yield_!(0, state = S); yield_!(wave); }] (0)
    );
    assert_eq!(outcome, Ok(vec![7]));
}

#[test]
fn finished_values_are_no_part_of_a_save() {
    struct NoSerde(i64);

    #[derive(Serialize, Deserialize)]
    struct Unit {
        name: String,
    }

    macro_rules! logged {
        ($($option:tt)*) => {
            patch!(
                [fn f(id: i64) { yield_!(0, state = S); yield_!(id); }] (7)
                => [fn f(id: i64) {
                    let note: String = format!("order {id}");
                    let words: Vec<&'static str> = vec!["a"];
                    let plain: Vec<NoSerde> = vec![NoSerde(id)];
                    let table: HashMap<String, Vec<NoSerde>> = HashMap::new();
                    let units: Vec<Unit> = Vec::new();
                    assert_eq!((note.len(), words.len(), plain[0].0, table.len(), units.len()), (7, 1, 7, 0, 0));
                    yield_!(0, state = S);
                    yield_!(id);
                }] (0) $($option)*
            )
        };
    }
    let outcome = patch!(
        [fn f() { yield_!(0, state = S); }] ()
        => [fn f() { let plain = NoSerde(1); yield_!(plain.0, state = S); }] ()
    );
    assert_eq!(outcome, Ok(Vec::new()));
    assert_eq!(logged!(), Ok(vec![7]));
    assert_eq!(logged!(, name = Order), Ok(vec![7]));
}

#[test]
fn a_guard_inside_a_finished_value_is_saved() {
    #[derive(Serialize, Deserialize)]
    struct Holder(Guard);

    #[co::coroutine(yields = i64, derive(Serialize, Deserialize))]
    fn f(line: String) {
        {
            let _holders = vec![Holder(Guard(line.len() as i64))];
            yield_!(0, state = S);
            RELEASED.set(0);
        }
        yield_!(RELEASED.get());
    }

    let mut machine = f("four".into());
    machine.next();
    assert_eq!(
        serde_json::to_string(&machine).unwrap(),
        r#"{"f::S@3":{"_holders":[4]}}"#
    );
    assert_eq!(carried(f("four".into()), f(String::new())), Ok(vec![4]));
}

#[test]
fn a_change_of_type_keeps_the_value_or_is_refused() {
    let outcome = patch!(
        [fn f(hp: u32) { yield_!(0); yield_!(hp.into()); }] (101)
        => [fn f(hp: i32) { yield_!(0); yield_!(hp.into()); }] (0)
    );
    assert_eq!(outcome, Ok(vec![101]));
    let outcome = patch!(
        [fn f(hp: u32) { yield_!(0, state = S); yield_!(hp.into()); }] (101)
        => [fn f(hp: i32) { yield_!(0, state = S); yield_!(hp.into()); }] (0)
    );
    assert_eq!(outcome, Ok(vec![101]));
    let outcome = patch!(
        [fn f(hp: u32) { yield_!(0, state = S); yield_!(hp.into()); }] (300)
        => [fn f(hp: u8) { yield_!(0, state = S); yield_!(hp.into()); }] (0)
    );
    assert_refused(outcome, "in `hp`: invalid value: integer `300`");
}

#[test]
fn a_loop_keeps_its_saves_when_only_its_bounds_change() {
    let outcome = patch!(
        [fn f() { for i in 0..3 { yield_!(i, state = S); } }] ()
        => [fn f() { for i in 0..30 { yield_!(i, state = S); } }] ()
    );
    assert_eq!(outcome, Ok(vec![1, 2]));
}

#[test]
fn a_loop_over_an_array_that_has_become_shorter_ends_as_it_began() {
    let outcome = patch!(
        [fn f() { for i in [1, 2, 3, 4] { yield_!(i); } }] () => [fn f() { for i in [1, 2] { yield_!(i); } }] ()
    );
    assert_eq!(outcome, Ok(vec![2, 3, 4]));
    let outcome = patch!(
        [fn f() { for i in [1, 2, 3, 4, 5].into_iter().step_by(2).rev() { yield_!(i); } }] ()
        => [fn f() { for i in [1].into_iter().step_by(2).rev() { yield_!(i); } }] ()
    );
    assert_eq!(outcome, Ok(vec![3, 1]));
}

#[test]
fn a_loop_of_another_kind_or_over_another_local_is_refused() {
    let outcome = patch!(
        [fn f() { let turns = 0..3; for i in turns { yield_!(i, state = S); } }] ()
        => [fn f() { let turns = (0..3).rev(); for i in turns { yield_!(i, state = S); } }] ()
    );
    assert_refused(outcome, "no value for `i_iter`");
    let outcome = patch!(
        [fn f(a: Vec<i64>, b: Vec<i64>) { for x in &a { yield_!(*x, state = S); } yield_!(b[0]); }] (vec![1], vec![2])
        => [fn f(a: Vec<i64>, b: Vec<i64>) { for x in &b { yield_!(*x, state = S); } yield_!(a[0]); }] (vec![], vec![])
    );
    assert_refused(outcome, "no value for `x_position`");
}

#[test]
fn namesakes_of_format_1_are_not_mixed_up() {
    #[co::coroutine(yields = i64, derive(Serialize, Deserialize))]
    fn f(gold: i64) {
        yield_!(0, state = S);
        yield_!(gold);
    }

    let save = serde_json::json!({"f::S": {"gold_2": 500, "gold": 50}});
    let error = f(0).load(save).unwrap_err().to_string();
    assert!(error.contains("`gold_2` was shadowed"), "{error}");
}

#[test]
fn a_new_shadow_with_a_default_leaves_the_outer_local_its_value() {
    let outcome = patch!(
        [fn f(x: i64) { yield_!(0, state = S); yield_!(x); }] (100)
        => [fn f(x: i64) { { #[saved(default = 7)] let x = 2; yield_!(0, state = S); yield_!(x); } yield_!(x); }] (0)
    );
    assert_eq!(outcome, Ok(vec![7, 100]));
}

#[test]
fn a_default_does_not_replace_a_value_that_the_save_may_have() {
    let outcome = patch!(
        [fn f(gold: i64) { let gold = gold + 20; yield_!(0, state = S); yield_!(gold); }] (5)
        => [fn f(gold: i64) { #[saved(default)] let gold = gold + 30; yield_!(0, state = S); yield_!(gold); }] (0)
    );
    assert_refused(
        outcome,
        "no value for `gold`, only one that other code made",
    );
}

#[test]
fn nested_loops_keep_their_own_turns() {
    let outcome = patch!(
        [fn f() { for _ in 0..1 { for _ in 0..3 { yield_!(1, state = S); } yield_!(2); } }] ()
        => [fn f() { for _ in 0..3 { for _ in 0..1 { yield_!(1, state = S); } yield_!(2); } }] ()
    );
    assert_eq!(outcome, Ok(vec![1, 1, 2]));
    let outcome = patch!(
        [fn f() { for x in 0..2 { for y in 0..3 { yield_!(x + y, state = S); } } }] ()
        => [fn f() { for y in 0..3 { for x in 0..2 { yield_!(x + y, state = S); } } }] ()
    );
    assert_refused(outcome, "no value for `y_iter`");
    let outcome = patch!(
        [fn f() { for _ in 0..3 { yield_!(0, state = S); } }] ()
        => [fn f() { #[saved(alias = "_")] for n in 0..3 { yield_!(n, state = S); } }] ()
    );
    assert_eq!(outcome, Ok(vec![1, 2]));
}

#[test]
fn the_children_of_a_race_can_change_but_not_swap() {
    #[co::coroutine(yields = i64, derive(Serialize, Deserialize))]
    fn count(to: i64) {
        for n in 0..to {
            yield_!(n, state = Counting);
        }
    }

    /// The name is what counts.
    fn race<M>(first: M, _: M) -> M {
        first
    }

    let outcome = patch!(
        [fn f() { yield_from!(race(count(2), count(5)), state = S); }] ()
        => [fn f() { yield_from!(race(count(3), count(6)), state = S); }] ()
    );
    assert_eq!(outcome, Ok(vec![1]));
    let outcome = patch!(
        [fn f() { yield_from!(race(count(2), count(5)), state = S); }] ()
        => [fn f() { yield_from!(race(count(6), count(2)), state = S); }] ()
    );
    assert_refused(outcome, "no value for `child`");
}

#[test]
fn a_function_can_become_a_method() {
    #[derive(Serialize, Deserialize)]
    struct Npc(i64);

    #[co::coroutine(yields = i64, derive(Serialize, Deserialize))]
    fn talk(npc: Npc) {
        yield_!(0, state = S);
        yield_!(npc.0);
    }

    #[co::coroutines]
    impl Npc {
        #[coroutine(yields = i64, derive(Serialize, Deserialize))]
        fn talk(#[saved(alias = "npc")] self) {
            yield_!(0, state = S);
            yield_!(self.0);
        }
    }

    assert_eq!(carried(talk(Npc(4)), Npc(0).talk()), Ok(vec![4]));
}

#[derive(Serialize, Deserialize)]
struct Reward {
    items: Vec<i64>,
    gold: i64,
}

#[test]
fn a_field_that_was_moved_out_is_never_read() {
    let reward = || Reward {
        items: vec![7],
        gold: 5,
    };
    macro_rules! reading_items {
        ($reward:ident => $($old:tt)*) => {
            patch!(
                [fn f($reward: Reward) { $($old)*; yield_!(0, state = S); yield_!($reward.gold); }] (reward())
                => [fn f($reward: Reward) { yield_!(0, state = S); yield_!($reward.gold + $reward.items[0]); }] (reward())
            )
        };
    }
    assert_refused(
        reading_items!(reward => drop(reward.items)),
        "`reward~items` was saved after",
    );
    assert_refused(
        reading_items!(reward => assert!(reward.items.into_iter().next().is_some())),
        "moved out",
    );
    // Only the types say that this moves nothing.
    assert_eq!(
        reading_items!(reward => assert_eq!(reward.items.len(), 1)),
        Ok(vec![12])
    );

    let outcome = patch!(
        [fn f(reward: Reward) { drop(reward.items); yield_!(0); yield_!(1); yield_!(reward.gold); }] (reward())
        => [fn f(reward: Reward) { drop(reward.items); yield_!(0); yield_!(2); yield_!(reward.gold); }] (reward())
    );
    assert_eq!(outcome, Ok(vec![2, 5]));
}

#[test]
fn a_borrow_that_the_save_has_not_made_is_refused_if_it_can_fail() {
    macro_rules! borrowing {
        ($items:ident, $old:tt => $new:tt) => {
            patch!([fn f($items: Vec<i64>) $old] (vec![4]) => [fn f($items: Vec<i64>) $new] (vec![]))
        };
    }
    for outcome in [
        borrowing!(items, { yield_!(0, state = S); yield_!(items[0]); }
            => { if let Some(item) = items.get(3) { yield_!(0, state = S); yield_!(*item); } }),
        borrowing!(items, { yield_!(0, state = S); yield_!(items[0]); }
            => { let item = &items[3]; yield_!(0, state = S); yield_!(*item); }),
        borrowing!(items, { if let [item] = &items[..] { yield_!(0); yield_!(*item); } }
            => { if let [item, _] = &items[..] { yield_!(0); yield_!(*item); } }),
    ] {
        assert_refused(outcome, "`item");
    }
    let outcome = borrowing!(items, { if let Some(item) = items.first() { yield_!(0); yield_!(*item); } }
        => { if let Some(first) = items.first() { yield_!(0); yield_!(first + 1); } });
    assert_eq!(outcome, Ok(vec![5]));
    let outcome = borrowing!(items, { yield_!(0); yield_!(items[0]); }
        => { let all = &items; yield_!(0); yield_!(all[0]); });
    assert_eq!(outcome, Ok(vec![4]));
}
