use coroutine_core::prelude::*;

#[co::coroutine(yields = u32)]
fn body() {
    let mut items = vec![1];
    for item in &items {
        yield_!(*item);
        items.push(2);
    }
}

fn main() {
    let _ = body();
}
