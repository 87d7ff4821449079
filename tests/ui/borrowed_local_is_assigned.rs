use coroutine_core::prelude::*;

#[co::coroutine(yields = u32)]
fn body() {
    let mut count = 1;
    let borrowed = &count;
    yield_!(0);
    count = 2;
    yield_!(*borrowed + count);
}

fn main() {
    let _ = body();
}
