use coroutine_core::prelude::*;

struct Guard(u32);

impl Drop for Guard {
    fn drop(&mut self) {}
}

#[co::coroutine(yields = u32)]
fn body(pair: (Guard, Guard)) {
    let (first, ..) = pair;
    yield_!(first.0);
}

fn main() {
    let _ = body((Guard(1), Guard(2)));
}
