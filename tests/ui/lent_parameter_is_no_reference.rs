use coroutine_core::prelude::*;

#[co::coroutine(yields = u32)]
pub fn no_reference(#[lent] n: u32) {
    yield_!(n);
}

fn main() {}
