//! What only format 3 has in its keys.

use coroutine_core::prelude::*;
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
struct Reward {
    items: Vec<u32>,
    gold: u32,
}

#[co::coroutine(yields = u32, answers = u32, derive(Serialize, Deserialize))]
fn asking(price: u32) -> u32 {
    let asked = price + 1;
    yield_!(asked) + yield_!(asked, state = Again)
}

#[co::coroutine(yields = u32, derive(Serialize, Deserialize))]
pub fn marked(items: Vec<u32>) {
    if let Some(last) = items.last() {
        yield_!(0);
        yield_!(0);
        yield_!(*last, state = Borrowing);
    }
    let reward = Reward { items, gold: 7 };
    drop(reward.items);
    let mut child = asking(reward.gold);
    _ = child.step(&mut ());
    yield_!(1);
    _ = child.answer(2, &mut ());
    yield_!(reward.gold);
    if let Step::Done(sum) = child.answer(3, &mut ()) {
        yield_!(sum);
    }
}
