use coroutine_core::prelude::*;

#[co::coroutine(yields = Wait, answers = u32)]
fn ask() -> u32 {
    yield_!(Wait::seconds(1.0))
}

fn main() {
    for _ in ask() {}
}
