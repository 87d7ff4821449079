use coroutine_core::prelude::*;

#[co::coroutine(yields = u32, name = Body)]
fn body(lock: &'static std::sync::Mutex<u32>) {
    let count = &mut *lock.lock().unwrap();
    *count += 1;
    yield_!(0);
}

fn main() {
    let _ = body(Box::leak(Box::default()));
}
