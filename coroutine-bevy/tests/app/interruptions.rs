//! A game that is saved and loaded, or restored, plays as one that is not.

use bevy_ecs::entity_disabling::Disabled;
use bevy_state::prelude::*;
use serde::{Deserialize, Serialize};

use crate::observers::{Npc, Ping, Poke, pings};
use crate::states::{Mode, app_with_modes, enter};
use crate::support::*;

#[derive(Clone, Debug, Message, Serialize, Deserialize)]
struct Coin(u32);

fn game() -> App {
    let mut app = app_with_modes();
    app.add_message::<Coin>();
    app
}

#[co::coroutine(derive(Clone, Serialize, Deserialize))]
fn one_coin(#[context] cx: &mut Frame<'_, World>) {
    let Coin(n) = yield_from!(wait_for_message::<Coin>());
    say(cx, &format!("coin {n}"));
}

#[co::coroutine(derive(Clone, Serialize, Deserialize))]
fn coins(#[context] cx: &mut Frame<'_, World>) {
    let inbox = cx.messages::<Coin>();
    loop {
        let Coin(n) = yield_from!(inbox.next());
        say(cx, &format!("coins {n}"));
        yield_!(Wait::seconds(0.15));
    }
}

#[co::coroutine(derive(Clone, Serialize, Deserialize))]
fn racer(#[context] cx: &mut Frame<'_, World>, me: Entity) {
    loop {
        let won = yield_from!(timeout(
            0.45,
            race(wait_for_message::<Coin>(), wait_for_event_on::<Poke>(me))
        ));
        say(cx, &format!("racer {won:?}"));
    }
}

#[co::coroutine(derive(Clone, Serialize, Deserialize))]
fn both(#[context] cx: &mut Frame<'_, World>) {
    loop {
        let got = yield_from!(all(wait_for_message::<Coin>(), wait_for_event::<Ping>()));
        say(cx, &format!("both {got:?}"));
        yield_!(Wait::LateUpdate);
        yield_!(Wait::FixedUpdate);
    }
}

#[co::coroutine(derive(Clone, Serialize, Deserialize))]
fn each_coin(#[context] cx: &mut Frame<'_, World>) {
    loop {
        let Coin(n) = yield_from!(wait_for_message::<Coin>());
        say(cx, &format!("each {n} {:?}", cx.time.phase()));
    }
}

#[co::coroutine(derive(Clone, Serialize, Deserialize))]
fn reader(#[context] cx: &mut Frame<'_, World>, sleep: f32) {
    loop {
        let read =
            cx.system(|mut coins: MessageReader<Coin>| Vec::from_iter(coins.read().map(|it| it.0)));
        if !read.is_empty() {
            say(cx, &format!("reader {sleep} {read:?}"));
        }
        yield_!(Wait::seconds(sleep));
    }
}

/// One game of random inputs, with something done to it between two frames.
fn random_game(seed: u64, at: u32, interrupt: fn(&mut App)) -> Vec<String> {
    let mut app = game();
    app.register_coroutine("racer", racer)
        .register_coroutine("both", both)
        .register_coroutine("each", each_coin)
        .register_coroutine("coins", coins)
        .register_coroutine("pings", pings)
        .register_coroutine("reader", reader);
    let npc = spawn(&mut app, Npc);
    start_on(&mut app, npc, racer(npc));
    start_on(&mut app, npc, both());
    start_on(&mut app, npc, each_coin());
    start_on(&mut app, npc, coins());
    start_on(&mut app, npc, pings());
    start(&mut app, reader(0.0));
    let mut bits = seed.wrapping_mul(0x9e37_79b9_7f4a_7c15) | 1;
    for frame in 0..16 {
        for _ in 0..3 {
            bits ^= bits << 13;
            bits ^= bits >> 7;
            bits ^= bits << 17;
            match (bits >> 20) % 16 {
                0 | 1 => _ = app.world_mut().write_message(Coin(frame)),
                2 => command(&mut app, |it| it.trigger(Ping(frame))),
                3 => command(&mut app, |it| it.trigger(Poke(npc))),
                4 => _ = app.world_mut().entity_mut(npc).insert(Disabled),
                5..=7 => _ = app.world_mut().entity_mut(npc).remove::<Disabled>(),
                8 => command(&mut app, |it| it.pause_coroutines(npc)),
                9..=11 => command(&mut app, |it| it.resume_coroutines(npc)),
                12 => app
                    .world_mut()
                    .resource_mut::<NextState<Mode>>()
                    .set(Mode::Paused),
                _ => app
                    .world_mut()
                    .resource_mut::<NextState<Mode>>()
                    .set(Mode::Playing),
            }
        }
        if frame == at {
            interrupt(&mut app);
        }
        app.update();
    }
    log(&mut app)
}

fn compare(interrupt: fn(&mut App)) {
    let mut wrong = Vec::new();
    for seed in 4..9 {
        let straight = random_game(seed, 99, interrupt);
        for at in 0..14 {
            let other = random_game(seed, at, interrupt);
            if other != straight {
                let only = |a: &[String], b: &[String]| {
                    Vec::from_iter(a.iter().filter(|it| !b.contains(it)).cloned())
                };
                wrong.push(format!(
                    "{seed}@{at}: lost {:?}, new {:?}",
                    only(&straight, &other),
                    only(&other, &straight)
                ));
            }
        }
    }
    assert!(
        wrong.is_empty(),
        "{} differ:\n{}",
        wrong.len(),
        wrong[..wrong.len().min(12)].join("\n")
    );
}

#[test]
fn a_load_at_any_frame_changes_nothing() {
    compare(reload);
}

#[test]
fn a_restore_at_any_frame_changes_nothing() {
    compare(|app| {
        let mut registry = co::Registry::new();
        registry
            .add_clone(racer)
            .add_clone(both)
            .add_clone(each_coin);
        registry.add_clone(coins).add_clone(pings).add_clone(reader);
        let snapshot = snapshot_of(app, &registry);
        restore(app, &snapshot);
    });
}

#[test]
fn a_message_from_before_the_pause_menu_outlives_saves_in_it() {
    let heard = [0, 1, 2].map(|loads| {
        let mut app = game();
        app.register_coroutine("one", one_coin);
        start(&mut app, one_coin());
        app.world_mut().write_message(Coin(1));
        enter(&mut app, Mode::Paused);
        (0..loads).for_each(|_| reload(&mut app));
        enter(&mut app, Mode::Playing);
        frames(&mut app, 2);
        lines(&mut app)
    });
    assert_eq!(heard, [["coin 1"]; 3]);
}

#[test]
fn a_restore_in_the_pause_state_leaves_the_menus_run_playing() {
    let mut app = game();
    enter(&mut app, Mode::Paused);
    start(&mut app, reader(0.0));
    let snapshot = snapshot_of(&mut app, co::Registry::new().add_clone(reader));
    restore(&mut app, &snapshot);
    app.world_mut().write_message(Coin(1));
    frames(&mut app, 2);
    assert_eq!(lines(&mut app), ["reader 0 [1]"]);
}

#[test]
fn what_is_started_in_a_scope_before_a_restore_is_replaced_by_it() {
    let mut app = game();
    let snapshot = snapshot_of(&mut app, &co::Registry::new());
    app.world_mut().scheduler_scope(|scheduler, world| {
        world.spawn(Script::new(cutscene("rebuilt")));
        scheduler.restore(&snapshot);
    });
    assert!(scheduler(&app).is_empty());
}

#[test]
fn children_keep_their_own_readers_through_a_restore() {
    #[co::coroutine(derive(Clone))]
    fn pair(#[context] _cx: &mut Frame<'_, World>) {
        yield_from!(all(reader(0.2), reader(0.0)));
    }

    let [straight, restored] = [false, true].map(|restores| {
        let mut app = game();
        start(&mut app, pair());
        app.world_mut().write_message(Coin(1));
        app.update();
        if restores {
            let snapshot = snapshot_of(&mut app, co::Registry::new().add_clone(pair));
            restore(&mut app, &snapshot);
        }
        frames(&mut app, 3);
        log(&mut app)
    });
    assert_eq!(restored, straight);
}

#[test]
fn a_restored_run_whose_slot_was_reused_handles_no_message_again() {
    let mut app = game();
    let run = start(&mut app, reader(0.0));
    app.world_mut().write_message(Coin(1));
    app.update();
    let snapshot = snapshot_of(&mut app, co::Registry::new().add_clone(reader));
    command(&mut app, |commands| commands.terminate_coroutines(&run));
    start(&mut app, Wait::Forever);
    restore(&mut app, &snapshot);
    app.update();
    assert_eq!(lines(&mut app), ["reader 0 [1]"]);
}
