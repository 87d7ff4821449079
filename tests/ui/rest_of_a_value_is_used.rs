use coroutine_core::prelude::*;

struct Guard;

impl Drop for Guard {
    fn drop(&mut self) {}
}

#[co::coroutine(yields = u32)]
fn body(pair: (Guard, u32)) {
    drop(pair.0);
    yield_!(0);
    yield_!(pair.1);
}

fn main() {
    let _ = body((Guard, 1));
}
