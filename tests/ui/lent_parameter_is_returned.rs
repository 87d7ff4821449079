use coroutine_core::prelude::*;

#[co::coroutine(yields = ())]
pub fn returned(#[lent] text: &str) -> &str {
    text
}

fn main() {}
