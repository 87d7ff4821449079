use coroutine_core::prelude::*;

#[co::coroutine]
fn fuse() {
    yield_!(2.5);
}

fn main() {}
