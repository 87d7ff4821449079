use coroutine_core::prelude::*;

struct Lock;

impl Drop for Lock {
    fn drop(&mut self) {}
}

#[co::coroutine(yields = u32, derive(Serialize))]
fn cutscene() {
    let _locks = vec![Lock];
    yield_!(0);
}

fn main() {}
