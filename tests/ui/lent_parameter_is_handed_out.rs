use coroutine_core::prelude::*;

#[co::coroutine(yields = &'a str)]
pub fn handed_out<'a>(#[lent] text: &'a str) {
    yield_!(text);
}

fn main() {}
