use coroutine_core::prelude::*;

fn pick(items: &[u32]) -> &u32 {
    &items[0]
}

#[co::coroutine(yields = u32)]
fn body() {
    let items = [1, 2];
    let first = pick(&items);
    yield_!(0);
    yield_!(*first);
}

fn main() {
    let _ = body();
}
