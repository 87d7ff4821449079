//! An unnamed state loads wherever its place in the edited code is sure, and is never taken for another.

use coroutine_core::prelude::*;

use crate::patches::{assert_refused, carried_after};

fn note(_: i64) {}

/// What the second body yields once it has loaded the first, after that has yielded so many times.
macro_rules! edited {
    ($steps:literal: $old:tt => $new:tt) => {{
        let old = {
            #[co::coroutine(yields = i64, derive(Serialize, Deserialize))]
            fn f() $old
            f()
        };
        #[co::coroutine(yields = i64, derive(Serialize, Deserialize))]
        fn f() $new
        carried_after($steps, old, f())
    }};
}

#[test]
fn edits_further_on_keep_it_also_among_twins() {
    let outcome = edited!(1: { yield_!(0); note(1); yield_!(0); yield_!(7); }
        => { yield_!(0); note(2); yield_!(0); yield_!(8); yield_!(0); });
    assert_eq!(outcome, Ok(vec![0, 8, 0]));
}

#[test]
fn lines_and_yields_that_are_added_round_it_keep_it() {
    let outcome = edited!(2: { yield_!(1); yield_!(2); yield_!(3); }
        => { yield_!(0); yield_!(1); note(1); yield_!(2); note(2); yield_!(4); });
    assert_eq!(outcome, Ok(vec![4]));
    let outcome = edited!(2: { note(1); yield_!(0); note(2); yield_!(0); yield_!(5); }
        => { yield_!(0); note(1); yield_!(0); note(2); yield_!(0); yield_!(5); });
    assert_eq!(outcome, Ok(vec![5]));
}

#[test]
fn its_own_text_can_change_if_nothing_round_it_does() {
    let outcome = edited!(2: { yield_!(1); yield_!(2); yield_!(3); } => { yield_!(1); yield_!(20); yield_!(3); });
    assert_eq!(outcome, Ok(vec![3]));
    let outcome = edited!(2: { yield_!(1); yield_!(2); yield_!(3); } => { yield_!(1); yield_!(20); yield_!(30); });
    assert_refused(outcome, "has no sure place");
}

#[test]
fn it_can_be_given_a_name() {
    let outcome =
        edited!(1: { yield_!(1); yield_!(2); } => { yield_!(1, state = First); yield_!(3); });
    assert_eq!(outcome, Ok(vec![3]));
}

#[test]
fn its_locals_are_known_as_those_of_a_named_state_are() {
    let outcome = edited!(1: { let x = 1; { let x = 2; yield_!(0); note(x); } yield_!(x); }
        => { let x = 1; { yield_!(0); note(x); } yield_!(x); });
    assert_eq!(outcome, Ok(vec![1]));
    let outcome = edited!(1: { for n in 0..2 { yield_!(n); } } => { note(0); for n in 0..9 { yield_!(n); note(0); } });
    assert_eq!(outcome, Ok(vec![1]));
    let outcome =
        edited!(1: { for n in 0..2 { yield_!(n); } } => { for n in (0..2).rev() { yield_!(n); } });
    assert_refused(outcome, "no value for `n_iter`");
}

#[test]
fn one_that_is_gone_is_not_taken_for_its_twin() {
    for outcome in [
        edited!(1: { yield_!(0); note(1); yield_!(0); note(2); } => { note(1); yield_!(0); note(2); }),
        edited!(1: { yield_!(0); yield_!(0); note(2); } => { yield_!(0); note(2); }),
        edited!(1: { yield_!(0); note(1); yield_!(9); } => { note(1); yield_!(9); note(2); yield_!(0); }),
        edited!(1: { note(1); yield_!(0); note(2); yield_!(9); } => { yield_!(9); note(3); yield_!(0); }),
    ] {
        assert_refused(outcome, "has no sure place");
    }
}

#[test]
fn one_that_could_be_either_of_two_is_refused() {
    for outcome in [
        edited!(1: { yield_!(0); note(1); } => { yield_!(0); yield_!(0); note(1); }),
        edited!(1: { note(1); yield_!(0); note(2); yield_!(0); } => { note(2); yield_!(0); note(1); yield_!(0); }),
    ] {
        assert_refused(outcome, "has no sure place");
    }
}

#[test]
fn one_that_has_passed_other_code_is_refused() {
    for outcome in [
        edited!(1: { note(1); yield_!(0); } => { yield_!(0); note(1); }),
        edited!(1: { yield_!(1); yield_!(2); } => { yield_!(2); yield_!(1); }),
        edited!(1: { if cfg!(test) { yield_!(0); } else { note(1); } } => { if cfg!(test) { note(1); } else { yield_!(0); } }),
    ] {
        assert_refused(outcome, "has no sure place");
    }
}

#[test]
fn formatting_changes_no_key() {
    #[rustfmt::skip]
    #[co::coroutine(yields = i64, derive(Serialize))]
    fn f(n: i64) {
        let double = |n: i64| { n * 2 };
        match n { 0 => { note(1); } | 1 => { yield_!(double(n),) } _ => { return; } };
    }

    let unformatted = f(1);

    #[co::coroutine(yields = i64, derive(Serialize))]
    fn g(n: i64) {
        let double = |n: i64| n * 2;
        match n {
            0 => note(1),
            1 => yield_!(double(n)),
            _ => return,
        }
    }

    fn state(mut machine: impl Iterator + serde::Serialize) -> String {
        machine.next();
        serde_json::to_string(&machine).unwrap().split_off(3)
    }
    assert_eq!(state(unformatted), state(g(1)));
}
