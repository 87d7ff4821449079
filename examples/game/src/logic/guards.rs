//! Guards patrol until they see the player, give chase, and go back to their rounds. Each alarm
//! makes them chase for longer.

use std::f32::consts::{PI, TAU};

use coroutine_core::prelude::*;
use coroutine_core::tween::glam::Vec2;
use coroutine_core::{Ease, race, timeout};

use super::level;
use super::targets::{Dial, Spot};
use super::world::{Cx, Guard, Player};

const WALKING_SPEED: f32 = 75.0;
const RUNNING_SPEED: f32 = 165.0;

#[co::coroutine(derive(Clone, Serialize, Deserialize))]
pub fn guard(#[context] cx: &mut Cx<'_>, id: usize) {
    // Saves of the first version have no such count.
    #[saved(default)]
    let mut alarms: u8 = 0;
    loop {
        yield_from!(race(patrol(id), look_out(id)), state = OnDuty);
        cx.world.guards[id].alert = true;
        yield_!(Wait::seconds(0.35), state = Startled);
        yield_from!(
            timeout(2.0 + 0.5 * f32::from(alarms), chase(id)),
            state = Chasing
        );
        alarms = (alarms + 1).min(4);
        cx.world.guards[id].alert = false;
        yield_!(Wait::seconds(1.5), state = Resting);
    }
}

#[co::coroutine(derive(Clone, Serialize, Deserialize))]
fn patrol(#[context] cx: &mut Cx<'_>, id: usize) {
    loop {
        for leg in 1..=level::ROUTES[id].len() {
            let stop = level::ROUTES[id][leg % level::ROUTES[id].len()];
            let guard = &cx.world.guards[id];
            let turn = (stop - guard.at).to_angle() - guard.facing;
            let shorter_turn = (turn + PI).rem_euclid(TAU) - PI;
            let turning = Dial::Facing(id)
                .to(shorter_turn, 0.6)
                .relative()
                .ease(Ease::InOutSine);
            yield_from!(turning, state = Turning);
            yield_from!(
                Spot::Guard(id).to(stop, 0.0).at_speed(WALKING_SPEED),
                state = Walking
            );
            yield_!(Wait::seconds(0.8), state = Looking);
        }
    }
}

#[co::coroutine(derive(Clone, Serialize, Deserialize))]
fn look_out(#[context] cx: &mut Cx<'_>, id: usize) {
    wait_until!(
        cx.world.guards[id].sees(cx.world.player.at),
        state = Watching
    );
}

#[co::coroutine(derive(Clone, Serialize, Deserialize))]
fn chase(#[context] cx: &mut Cx<'_>, id: usize) {
    loop {
        let guard = &mut cx.world.guards[id];
        let gap: Vec2 = cx.world.player.at - guard.at;
        if gap.length() < Guard::RADIUS + Player::RADIUS {
            cx.world.player.hurt = true;
            return;
        }
        guard.facing = gap.to_angle();
        let stride = gap.normalize() * RUNNING_SPEED * cx.time.delta_secs();
        guard.at = level::free_place(guard.at + stride, Guard::RADIUS);
        yield_!(state = Running);
    }
}
