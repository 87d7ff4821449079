use coroutine_core::prelude::*;

#[co::coroutine(yields = ())]
fn swap(#[lent] a: &mut u32, #[lent] b: &mut u32) {
    yield_!();
    std::mem::swap(a, b);
}

#[co::coroutine(yields = ())]
pub fn parent(mut n: u32) {
    yield_from!(swap(&mut n, &mut n));
}

fn main() {}
