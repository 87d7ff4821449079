use coroutine_core::prelude::*;

struct Guard(u32);

impl Drop for Guard {
    fn drop(&mut self) {}
}

#[co::coroutine(yields = u32, derive(Clone))]
fn body() {
    match Guard(1).0 {
        0 => {}
        id => yield_!(id),
    }
}

fn main() {
    let _ = body();
}
