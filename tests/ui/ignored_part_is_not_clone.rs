use coroutine_core::prelude::*;

struct Guard;

impl Drop for Guard {
    fn drop(&mut self) {}
}

#[co::coroutine(yields = u32, derive(Clone))]
fn body() {
    if let (id @ 1.., _) = (1, Guard) {
        yield_!(id);
    }
}

fn main() {
    let _ = body();
}
