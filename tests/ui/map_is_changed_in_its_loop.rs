use coroutine_core::prelude::*;

#[co::coroutine(yields = u32)]
pub fn each(mut scores: std::collections::BTreeMap<u32, u32>) {
    for &key in scores.keys() {
        yield_!(key);
        scores.clear();
    }
}

fn main() {}
