use coroutine_core::prelude::*;

#[derive(Clone, Copy)]
struct Score(u32);

impl Score {
    fn plus(self, more: u32) -> u32 {
        self.0 + more
    }
}

#[co::coroutine(yields = u32)]
fn one() -> u32 {
    1
}

#[co::coroutine(yields = u32)]
fn body(#[context] cx: &mut (Score,)) {
    yield_!(cx.0.plus(yield_from!(one())));
}

fn main() {
    let _ = body();
}
