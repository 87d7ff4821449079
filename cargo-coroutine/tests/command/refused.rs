// Not a module: `check.rs` builds it as a crate. `//~ message | part of the help` marks the yield to be named.

use coroutine_core::prelude::*;
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

include!("helpers.rs");

#[co::coroutine(yields = u32)]
fn function_result(v: Vec<u32>) {
    yield_!(0);
    let r = first(&v);
    yield_!(1); //~ `r` borrows `v` across | borrow `v` after
    yield_!(*r);
}

#[co::coroutine(yields = u32)]
fn finished(n: u32) {
    let loud = Loud(&n);
    eat(loud.0);
    yield_!(1); //~ `loud` borrows `n` across | `drop(loud)`
}

#[co::coroutine(yields = char)]
fn loop_over_a_temporary() {
    for letter in Pair::default().letters() {
        yield_!(letter); //~ this loop borrows a temporary across | with a `let`
    }
}

#[co::coroutine(yields = u32)]
fn in_a_branch(v: Vec<u32>) {
    let r = if v.len() == 1 {
        yield_!(0); //~ a borrow of `v` leaves the branch of | index
        first(&v)
    } else {
        &1
    };
    eat(r);
    yield_!(1);
}

#[co::coroutine(yields = u32)]
fn moved_by_a_macro(text: String) {
    swallow!(text);
    yield_!(1); //~ `text` is moved where the attribute cannot see it, before | `{ let text = text; .. }`
}

#[co::coroutine(yields = u32)]
fn moved_as_a_base(pair: Pair) {
    eat(Pair {
        left: String::new(),
        ..pair
    });
    yield_!(1); //~ `pair` is moved where the attribute cannot see it, before | `{ pair }`
}

#[co::coroutine(yields = u32)]
fn used_again(text: String) {
    eat(text);
    yield_!(1); //~ `text` is moved, but is used again after | only borrow `text`
    eat(text);
}

#[co::coroutine(yields = u32)]
fn guard(shared: Arc<Mutex<u32>>) {
    let guard = shared.lock().unwrap();
    yield_!(*guard); //~ `guard` borrows `shared` across | `drop(guard)`
}

#[co::coroutine(yields = u32)]
fn map(scores: BTreeMap<u32, u32>) {
    for (_, score) in scores.iter().filter(|(id, _)| **id > 1) {
        yield_!(*score); //~ this loop borrows `scores` across | filter or map in the body
    }
}

#[co::coroutine(yields = u32)]
fn say(number: &u32) {
    yield_!(*number);
}

#[co::coroutine(yields = u32)]
fn child(v: Vec<u32>) {
    yield_from!(say(first(&v))); //~ this child borrows `v` across | `#[lent]`
}

#[co::coroutine(yields = &u32)]
fn handed_out(_outer: &u32, v: Vec<u32>) {
    yield_!(first(&v)); //~ a borrow of `v` is handed out by | an index or a key
}

#[co::coroutine(yields = u32)]
fn context(#[context] world: &mut Vec<u32>) {
    let r = first(world);
    yield_!(1); //~ `r` borrows `world` across | borrow `world` after
    yield_!(*r);
}

#[co::coroutine(yields = u32, answers = &str)]
fn answer() {
    let name = yield_!(1);
    yield_!(2); //~ `name` borrows an answer across | before the next yield
    eat(name);
}

impl Pair {
    #[co::coroutine(yields = char)]
    fn spell(&mut self) {
        for letter in self.letters() {
            yield_!(letter); //~ this loop borrows `self` across | its indices
        }
        self.left.clear();
    }
}

#[co::coroutine(yields = u32)]
fn past_two_yields(v: Vec<u32>) {
    let r = first(&v);
    yield_!(0); //~ `r` borrows `v` across | borrow `v` after
    yield_!(1);
    println!("{r}");
}

#[co::coroutine(yields = u32)]
fn carried_round_a_loop(names: Vec<String>) {
    let mut previous = "";
    for name in &names {
        yield_!(0); //~ `previous` borrows `names` across | keep an index
        println!("{previous}");
        previous = name;
    }
}

#[co::coroutine(yields = u32)]
fn closure_with_an_unknown_macro() {
    let mut score = 0;
    let mut add = |n: u32| swallow!(score += n);
    yield_!(0); //~ `add` borrows `score` across | as an argument
    add(1);
    yield_!(score);
}

#[co::coroutine(yields = u32)]
fn extended_temporary(id: u32) {
    let name = Some(&format!("u{id}"));
    yield_!(1); //~ `name` borrows a temporary across | bind the temporary
    println!("{name:?}");
}
