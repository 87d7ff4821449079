use coroutine_core::prelude::*;

pub struct World {
    rules: &'static (u32, u32),
}

fn harden(world: &mut World) {
    world.rules = &(9, 9);
}

#[co::coroutine(yields = u32)]
pub fn chase(world: &mut World) {
    let speed = || world.rules.0;
    harden(world);
    yield_!(0);
    yield_!(speed());
}

fn main() {}
