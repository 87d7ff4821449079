use coroutine_core::prelude::*;

#[co::coroutine(yields = u32)]
fn body(scores: std::collections::BTreeMap<u32, u32>) {
    for (_, score) in &scores {
        yield_!(*score);
    }
}

fn main() {
    let _ = body([].into());
}
