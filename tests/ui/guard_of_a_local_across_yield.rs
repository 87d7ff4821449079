use coroutine_core::prelude::*;

#[co::coroutine(yields = u32)]
fn body(shared: std::sync::Arc<std::sync::Mutex<u32>>) {
    let guard = shared.lock().unwrap();
    yield_!(*guard);
}

fn main() {
    let _ = body(Default::default());
}
