use coroutine_core::prelude::*;

/// Without a context, a coroutine is an iterator.
#[co::coroutine(yields = u64)]
pub fn fibonacci() {
    let (mut a, mut b) = (0, 1);
    loop {
        yield_!(a);
        (a, b) = (b, a + b);
    }
}
