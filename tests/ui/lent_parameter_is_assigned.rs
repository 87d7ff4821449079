use coroutine_core::prelude::*;

#[co::coroutine(yields = usize)]
pub fn assigned(#[lent] mut text: &str) {
    text = &text[1..];
    yield_!(text.len());
}

fn main() {}
