use coroutine_core::prelude::*;

#[co::coroutine(yields = u32)]
fn add(total: &mut u32, points: u32) {
    yield_!(points);
    *total += points;
}

#[co::coroutine(yields = u32, derive(Clone, Debug))]
pub fn score() {
    let mut total = 0;
    yield_from!(add(&mut total, u32::pow(2, 3)));
    yield_!(total);
}

fn main() {}
