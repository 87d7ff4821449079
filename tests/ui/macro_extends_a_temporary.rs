use coroutine_core::prelude::*;

struct Guard(u32);

impl Drop for Guard {
    fn drop(&mut self) {}
}

macro_rules! hold {
    () => {
        &Guard(Guard(1).0)
    };
}

#[co::coroutine(yields = u32)]
fn body() {
    let _held = hold!();
    yield_!(0);
}

fn main() {
    let _ = body();
}
