use coroutine_core::prelude::*;

#[co::coroutine(yields = u32)]
fn body() {
    let lazy = std::cell::LazyCell::new(|| 5_u32);
    _ = lazy.pow({
        yield_!(0);
        2
    });
}

fn main() {
    let _ = body();
}
