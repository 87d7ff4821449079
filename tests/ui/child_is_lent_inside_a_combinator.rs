use coroutine_core::prelude::*;

#[co::coroutine]
fn add(#[lent] total: &mut u32) {
    yield_!();
    *total += 1;
}

#[co::coroutine(derive(Clone))]
pub fn score(#[context] cx: &mut Frame<'_, u32>) {
    let mut total = 0;
    yield_from!(co::timeout(1, add(&mut total)));
    *cx.world = total;
}

fn main() {}
