use coroutine_core::prelude::*;

#[co::coroutine(yields = u32)]
fn body() {
    let mut counts = std::collections::BTreeMap::new();
    let count = counts.entry(1).or_insert(0);
    yield_!(0);
    *count += 1;
}

fn main() {
    let _ = body();
}
