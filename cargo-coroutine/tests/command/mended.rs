//! The programs of `refused.rs`, rewritten as `check` says. `tests/language/ways_round.rs` of the workspace
//! does the same for the errors that the attribute words itself.

use coroutine_core::prelude::*;

include!("helpers.rs");

#[co::coroutine(yields = u32)]
fn function_result(v: Vec<u32>) {
    yield_!(0);
    let r = *first(&v);
    yield_!(1);
    yield_!(r);
}

#[co::coroutine(yields = u32)]
fn closure(n: u32) {
    let add = move |x: u32| x + n;
    yield_!(add(1));
    yield_!(add(2));
}

#[co::coroutine(yields = u32)]
fn finished(n: u32) {
    let loud = Loud(&n);
    eat(loud.0);
    drop(loud);
    yield_!(1);
}

#[co::coroutine(yields = char)]
fn loop_over_a_temporary() {
    let letters: Vec<_> = Pair::default().letters().collect();
    for letter in letters {
        yield_!(letter);
    }
}

#[co::coroutine(yields = u32)]
fn in_a_branch(v: Vec<u32>) {
    let index = if v.len() == 1 {
        yield_!(0);
        0
    } else {
        1
    };
    eat(first(&v[index..]));
    yield_!(1);
}

#[co::coroutine(yields = u32)]
#[allow(clippy::redundant_locals)] // It is what the help says to write.
fn moved_by_a_macro(text: String) {
    {
        let text = text;
        swallow!(text);
    }
    yield_!(1);
}

#[co::coroutine(yields = u32)]
fn moved_as_a_base(pair: Pair) {
    eat(Pair {
        left: String::new(),
        ..{ pair }
    });
    yield_!(1);
}

#[co::coroutine(yields = u32)]
fn used_again(text: String) {
    eat(text.clone());
    yield_!(1);
    eat(text);
}

#[test]
fn each_rewrite_runs() {
    assert!(function_result(vec![7]).eq([0, 1, 7]));
    assert!(closure(1).eq([2, 3]));
    assert!(finished(1).eq([1]));

    assert_eq!(loop_over_a_temporary().next(), None);
    assert!(in_a_branch(vec![7]).eq([0, 1]));
    assert!(moved_by_a_macro(String::new()).eq([1]));
    assert!(moved_as_a_base(Pair::default()).eq([1]));
    assert!(used_again(String::new()).eq([1]));
}
