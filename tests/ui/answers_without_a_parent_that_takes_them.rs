use coroutine_core::prelude::*;

#[co::coroutine(yields = Wait, answers = u32)]
fn ask() -> u32 {
    yield_!(Wait::seconds(1.0))
}

#[co::coroutine]
fn body() {
    yield_from!(ask());
}

fn main() {
    let _ = body();
}
