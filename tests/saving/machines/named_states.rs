//! Coroutines whose named states format 2 writes differently. Their text is part of the saves.

use coroutine_core::prelude::*;
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub struct Guard(pub u32);

impl Drop for Guard {
    fn drop(&mut self) {}
}

#[derive(Serialize, Deserialize)]
pub struct Unit {
    pub name: String,
    pub stance: Stance,
}

#[derive(Serialize, Deserialize)]
pub enum Stance {
    Idle,
    Chasing { target: u32 },
}

fn sum(a: u32, b: u32, _: ()) -> u32 {
    a + b
}

#[co::coroutine(yields = u32, derive(Serialize, Deserialize))]
pub fn loops(last: u32) {
    for _ in 0..2 {
        for _ in 0..2 {
            yield_!(0, state = Nested);
        }
    }
    for n in 1..=last {
        yield_!(n, state = Inclusive);
    }
    for n in (0..last).rev() {
        yield_!(n, state = Reversed);
    }
    for n in [5, 6] {
        yield_!(n, state = Array);
    }
    for n in vec![7, 8] {
        yield_!(n, state = Vector);
    }
}

#[co::coroutine(yields = u32, derive(Serialize, Deserialize))]
pub fn namesakes(gold: u32, gold_2: u32) {
    {
        let gold = gold / 10;
        yield_!(0, state = Inner);
        yield_!(gold + gold_2);
    }
    let total = sum(gold, gold + 1, yield_!(1, state = Operands));
    let total = total * 2;
    yield_!(2, state = Rebound);
    yield_!(total);
}

#[co::coroutine(yields = u32, derive(Serialize, Deserialize))]
pub fn finished(title: String, drops: bool) {
    let line = format!("{title}!");
    let line = vec![line.len() as u32];
    let units = vec![Unit {
        name: title.clone(),
        stance: Stance::Chasing { target: 3 },
    }];
    let (_kept, first, second) = (Guard(1), Guard(2), Guard(3));
    if drops {
        drop(first);
    } else {
        drop(second);
    }
    yield_!(line[0] + units.len() as u32, state = Holding);
    yield_!(title.len() as u32);
    yield_!(9, state = Last);
}

#[co::coroutine(yields = u32, name = Concrete, derive(Serialize, Deserialize))]
pub fn concrete(title: String, count: u32) {
    let line: String = format!("{title}?");
    for n in 0..count {
        yield_!(n + line.len() as u32, state = Counting);
    }
    yield_!(0);
    yield_!(1, state = Last);
}
