use coroutine_core::prelude::*;

#[co::coroutine(yields = u32)]
fn body(mut list: Vec<u32>) {
    list.push({
        list.clear();
        yield_!(0);
        1
    });
}

fn main() {
    let _ = body(Vec::new());
}
