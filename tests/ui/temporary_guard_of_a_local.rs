use coroutine_core::prelude::*;

#[co::coroutine(yields = u32)]
fn body(queue: std::cell::RefCell<Vec<u32>>) {
    while let Some(item) = queue.borrow_mut().pop() {
        yield_!(item);
    }
}

fn main() {
    let _ = body(Default::default());
}
