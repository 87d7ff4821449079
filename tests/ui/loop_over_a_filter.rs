use coroutine_core::prelude::*;

#[co::coroutine(yields = u32, derive(Clone, Debug))]
pub fn even(mut numbers: Vec<u32>) {
    for number in numbers.iter_mut().filter(|number| **number % 2 == 0) {
        yield_!(*number);
        *number += 1;
    }
    yield_!(numbers[0]);
}

fn main() {}
