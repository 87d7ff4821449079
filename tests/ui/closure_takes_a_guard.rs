use coroutine_core::prelude::*;

pub struct Guard;

impl Drop for Guard {
    fn drop(&mut self) {}
}

#[co::coroutine(yields = ())]
pub fn later(guard: Guard) {
    let finish = || drop(guard);
    yield_!();
    finish();
}

fn main() {}
