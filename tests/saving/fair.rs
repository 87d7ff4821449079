//! A second scene for golden saves: tweens, wide combinators, a transient run and endless waits.
//!
//! Like those of `scene`, these coroutines must stay as they are.

use std::time::Duration;

use coroutine_core::prelude::*;
use coroutine_core::scheduler::{all_many, race_many};
use coroutine_core::tween::{Property, Target};
use coroutine_core::{Handle, Registry, race, timeout, wait_for};
use serde::{Deserialize, Serialize};

use crate::scene::{Game, World, pulse, say};

/// Here one tween is complete and kept, one is paused, and so is a combinator.
pub const FRAME: u64 = 9;

/// Logs each value that it is given.
#[derive(Clone, Copy, Serialize, Deserialize)]
struct Dial(u8);

impl Target for Dial {
    type World = World;
    type Value = f32;

    fn get(&self, _: &mut World) -> Option<f32> {
        Some(0.0)
    }

    fn set(&self, world: &mut World, value: f32) -> Option<()> {
        world.log.push(format!("dial {} {value:.1}", self.0));
        Some(())
    }
}

fn turn(dial: u8, millis: u64) -> Tween<Property<Dial>> {
    Tween::target(Dial(dial), millis as f32, Duration::from_millis(millis))
}

#[co::coroutine(derive(Clone, Serialize, Deserialize))]
fn usher(#[context] cx: &mut Frame<'_, World>, runs: Vec<Handle>) {
    let timers = [0.5, 0.1, 0.7].map(Wait::seconds);
    let waits: Vec<Wait> = runs.into_iter().map(Wait::Run).chain(timers).collect();
    let ended = yield_from!(all_many(waits.into_iter().map(wait_for)), state = Seating);
    say(cx, &format!("usher saw {}", ended.len()));
}

#[co::coroutine(derive(Clone, Serialize, Deserialize))]
fn contest(#[context] cx: &mut Frame<'_, World>) {
    let waits = [Wait::seconds(0.2), Wait::realtime(0.25), Wait::EndOfFrame];
    let winner = yield_from!(
        timeout(
            1.8e10,
            race(
                race_many(waits.map(|wait| pulse("runner".into(), wait, 15))),
                turn(3, 900)
            )
        ),
        state = Racing
    );
    say(cx, &format!("won by {winner:?}"));
}

#[co::coroutine(derive(Clone, Serialize, Deserialize))]
fn warden(#[context] cx: &mut Frame<'_, World>) {
    yield_!(Wait::seconds(0.2), state = Open);
    cx.pause("held");
    yield_!(Wait::seconds(0.2), state = Holding);
    let kept = cx.world.handles[0];
    let found = (
        cx.all_tweens().handles().len(),
        cx.tweens(kept).is_complete(),
    );
    say(cx, &format!("warden found {found:?}"));
    cx.resume("held");
    cx.tweens(kept).restart();
    yield_!(kept, state = Replaying);
    cx.terminate(kept);
}

pub fn registry() -> Registry<World> {
    let mut registry = Registry::new();
    registry.add("turn", turn).add("usher", usher);
    registry.add("contest", contest).add("warden", warden);
    registry
}

pub fn game() -> Game {
    let mut game = Game::default();
    let mut cx = game.scheduler.frame(&mut game.world);
    let kept = cx.start(turn(1, 90).auto_kill(false));
    let slow = cx.prepare(turn(2, 600)).tag("held").start();
    let music = cx.prepare(wait_for(Wait::Forever)).transient().start();
    cx.world.handles = vec![kept];
    let contest = cx.prepare(contest()).tag("held").start();
    cx.start(usher(vec![kept, slow, music, contest, slow]));
    cx.start(warden());
    game.play_to(FRAME);
    game
}
