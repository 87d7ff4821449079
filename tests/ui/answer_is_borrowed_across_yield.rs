use coroutine_core::prelude::*;

#[co::coroutine(yields = (), answers = &str)]
fn body() -> bool {
    let first = yield_!();
    let second = yield_!();
    first == second
}

fn main() {
    let _ = body();
}
