use coroutine_core::prelude::*;
use coroutine_core::race;

pub struct Lair {
    pub health: u32,
    pub minions: u32,
    pub shots: Vec<f32>,
}

type Cx<'a> = Frame<'a, Lair>;

#[co::coroutine(derive(Clone))]
pub fn boss(#[context] cx: &mut Cx<'_>) -> u32 {
    yield_!(Wait::seconds(2), state = Roaring);
    yield_from!(race(spiral(0.3), hurt_to(50)), state = Shooting);
    let mut summons = 0;
    while cx.world.health > 0 {
        cx.world.minions += 3;
        summons += 1;
        wait_until!(cx.world.minions == 0, state = Shielded);
        yield_!(Wait::seconds(4), state = Exposed);
    }
    cx.world.shots.clear();
    yield_!(Wait::seconds(1), state = Dying);
    summons
}

/// It never ends by itself: it loses a race.
#[co::coroutine(derive(Clone))]
fn spiral(#[context] cx: &mut Cx<'_>, turn: f32) {
    let mut angle = 0.0;
    loop {
        cx.world.shots.push(angle);
        angle += turn;
        yield_!(Wait::seconds(0.1), state = Reloading);
    }
}

#[co::coroutine(derive(Clone))]
fn hurt_to(#[context] cx: &mut Cx<'_>, health: u32) {
    wait_until!(cx.world.health <= health, state = Holding);
}
