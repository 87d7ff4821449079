use coroutine_core::prelude::*;

#[co::coroutine(yields = u32)]
fn body() {
    let mut counts = [1, 2];
    loop {
        let first = counts.first_mut().unwrap();
        yield_!(0);
        *first += 1;
    }
}

fn main() {
    let _ = body().next();
}
