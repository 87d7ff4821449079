use coroutine_core::prelude::*;

#[co::coroutine(yields = u32)]
pub fn scaled(mut factor: u32) {
    let scale = |n: u32| n * factor;
    yield_!(0);
    factor += 1;
    yield_!(scale(1) + factor);
}

fn main() {}
