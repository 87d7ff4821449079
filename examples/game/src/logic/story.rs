//! The game from its first frame to its last, as one script.

use coroutine_core::prelude::*;
use coroutine_core::{Ease, Winner, all, race};

use super::targets::{Dial, Spot};
use super::world::{Cx, Stage};
use super::{boss, guards, level, player};

/// What it starts are its children, so all of them stop when the game is over.
#[co::coroutine(derive(Clone, Serialize, Deserialize))]
pub fn story(#[context] cx: &mut Cx<'_>) {
    for id in 0..level::ROUTES.len() {
        cx.start_child(guards::guard(id));
    }

    // Watched or skipped, the cutscene leaves the same world behind.
    yield_from!(race(cutscene(), skip_key()), state = Cutscene);
    cx.world.player.at = level::START;
    cx.world.bars = 0.0;
    cx.world.subtitle.clear();

    cx.start_child(player::control());
    cx.start_child(player::health());
    cx.start_child(player::shots());
    cx.world.stage = match yield_from!(race(heist(), defeat()), state = Playing) {
        Winner::First(()) => Stage::Won,
        Winner::Second(()) => Stage::Lost,
    };
    cx.world.shots.clear();
    cx.world.subtitle.clear();
}

#[co::coroutine(derive(Clone, Serialize, Deserialize))]
fn cutscene(#[context] cx: &mut Cx<'_>) {
    let enter = Spot::Player.to(level::START, 1.2).ease(Ease::OutCubic);
    yield_from!(all(Dial::Bars.to(1.0, 0.5), enter), state = Entering);
    yield_from!(
        say("Three gems, three guards, and one sleeping Warden.".into()),
        state = Line1
    );
    yield_from!(
        say("Stay out of the light. The pillars will hide you.".into()),
        state = Line2
    );
    yield_from!(
        say("If it goes wrong, hold R, and it never happened.".into()),
        state = Line3
    );
    yield_from!(Dial::Bars.to(0.0, 0.5), state = Leaving);
}

#[co::coroutine(derive(Clone, Serialize, Deserialize))]
fn say(#[context] cx: &mut Cx<'_>, line: String) {
    (cx.world.subtitle, cx.world.typed) = (line, 0.0);
    yield_from!(Dial::Typed.to(1.0, 1.2), state = Typing);
    yield_!(Wait::seconds(1.5), state = Reading);
    cx.world.subtitle.clear();
}

#[co::coroutine(derive(Clone, Serialize, Deserialize))]
fn skip_key(#[context] cx: &mut Cx<'_>) {
    wait_until!(cx.world.input.skip, state = Listening);
}

#[co::coroutine(derive(Clone, Serialize, Deserialize))]
fn heist(#[context] cx: &mut Cx<'_>) {
    cx.world.stage = Stage::Sneaking;
    wait_until!(cx.world.gems.is_empty(), state = Sneaking);

    cx.world.stage = Stage::Fighting;
    let warden = cx.start_child(boss::warden());
    yield_from!(
        say("The Warden wakes. Hold Space to fight.".into()),
        state = Warning
    );
    yield_!(warden, state = Fighting);
}

#[co::coroutine(derive(Clone, Serialize, Deserialize))]
fn defeat(#[context] cx: &mut Cx<'_>) {
    wait_until!(cx.world.player.hearts == 0, state = Alive);
}
