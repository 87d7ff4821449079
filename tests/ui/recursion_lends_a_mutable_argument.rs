use coroutine_core::prelude::*;

#[co::coroutine(yields = u32)]
fn body(items: &mut [u32]) {
    yield_from!(body(items).boxed());
    items.reverse();
}

fn main() {
    let _ = body(&mut []);
}
