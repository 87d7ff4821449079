use coroutine_core::prelude::*;

pub struct Player {
    health: u32,
    _seat: std::sync::MutexGuard<'static, ()>,
}

#[co::coroutine(yields = u32)]
pub fn show(player: Player) {
    yield_from!(co::block! { yield_!(player.health); });
}

fn main() {}
