//! Coroutines whose saved locals were others when format 1 was written. Their text is part of the saves.

use coroutine_core::prelude::*;
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub struct Guard(u32);

impl Drop for Guard {
    fn drop(&mut self) {}
}

#[allow(clippy::wrong_self_convention)] // Format 1 went by these names.
impl Guard {
    fn id(&self) -> u32 {
        self.0
    }

    fn into_id(&self) -> u32 {
        self.0
    }

    fn expect_reply(&self, reply: u32) -> u32 {
        self.0 + reply
    }

    fn into_sum(self, other: u32) -> u32 {
        self.0 + other
    }
}

#[derive(Serialize, Deserialize)]
struct Order {
    name: String,
    guard: Guard,
}

fn make(id: u32) -> Guard {
    Guard(id)
}

#[co::coroutine(yields = u32, derive(Serialize, Deserialize))]
fn echo(value: u32) -> u32 {
    yield_!(value);
    value
}

#[co::coroutine(yields = u32, derive(Serialize, Deserialize))]
pub fn methods() {
    let (first, second, third, kept) = (make(1), make(2), make(3), make(4));
    yield_!(first.into_id());
    yield_!(second.expect_reply(yield_from!(echo(5))));
    yield_!(third.into_sum(yield_from!(echo(6))));
    yield_!(kept.id());
    let option = Some(make(7));
    yield_!(option.unwrap_or(make(yield_from!(echo(8)))).id());
}

#[co::coroutine(yields = u32, derive(Serialize, Deserialize))]
pub fn temporaries() {
    match make(1).id() {
        0 => {}
        id => yield_!(id),
    }
    if let 2 = Guard(2).0 {
        yield_!(2);
    } else {
        yield_!(0);
    }
    for (id, _) in [(3, make(3)), (4, make(4))] {
        yield_!(id);
    }
    for turn in 5..make(7).id() {
        yield_!(turn);
    }
    if let Some(_) = Some(make(7)) {
        yield_!(7);
    }
    let field = &make(8).0;
    yield_!(*field);
}

#[co::coroutine(yields = u32, derive(Serialize, Deserialize))]
pub fn operands(mut total: u32) {
    total = make(1).id() + total.max(yield_from!(echo(2)));
    yield_!(total);
    let sum = make(3).0
        + match make(4).id() {
            0 => 0,
            id => yield_from!(echo(id)),
        }
        + yield_from!(echo(5));
    yield_!(sum);
    if total > 0
        && let 6 = make(6).id()
    {
        yield_!(yield_from!(echo(6)) + yield_from!(echo(7)));
    }
}

#[co::coroutine(yields = u32, derive(Serialize, Deserialize))]
pub fn parts(names: Vec<String>) {
    let order = Order {
        name: "tea".to_owned(),
        guard: make(1),
    };
    let name = order.name;
    yield_!(1);
    let mut lengths = Vec::new();
    lengths.push(name.len());
    for index in 0..names.len() {
        let first = &names[index];
        let length = u32::try_from(first.len()).unwrap();
        yield_!(length);
    }
}
