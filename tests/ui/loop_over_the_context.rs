use coroutine_core::prelude::*;

#[co::coroutine(yields = u32)]
fn body(#[context] world: &mut Vec<u32>) {
    for item in world.iter() {
        yield_!(*item);
    }
}

fn main() {
    let _ = body();
}
