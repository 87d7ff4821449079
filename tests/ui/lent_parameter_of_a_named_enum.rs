use coroutine_core::prelude::*;

#[co::coroutine(yields = usize, name = Named)]
pub fn named(#[lent] text: &str) {
    yield_!(text.len());
}

fn main() {}
