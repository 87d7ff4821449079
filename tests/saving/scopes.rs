//! What children have begun, in copies. The golden saves `v2.scopes` hold the first of these coroutines.

use coroutine_core::prelude::*;
use coroutine_core::{Registry, all, race, timeout, wait_for};

use crate::scene::{FORMATS, Game, World, assert_copies_carry_on, game_of, note};

#[co::coroutine(derive(Clone, Serialize, Deserialize))]
fn farewell(#[context] cx: &mut Frame<'_, World>, name: String) {
    let ending = cx.awaited().unwrap();
    cx.world
        .log
        .push(format!("{} {name} {ending:?}", cx.time.frame()));
}

#[co::coroutine(derive(Clone, Serialize, Deserialize))]
fn drum(#[context] cx: &mut Frame<'_, World>, name: String, beats: u32) {
    cx.finally_start(farewell(name.clone()));
    cx.start_child(wait_for(Wait::Forever));
    for _ in 0..beats {
        yield_!(Wait::every(0.07), state = Drumming);
        let (frame, runs) = (cx.time.frame(), cx.runs().len());
        cx.world.log.push(format!("{frame} {name} among {runs}"));
    }
}

#[co::coroutine(derive(Clone, Serialize, Deserialize))]
fn band(#[context] cx: &mut Frame<'_, World>) {
    cx.finally_start(farewell("band".into()));
    yield_from!(
        race(drum("inner".into(), 99), wait_for(Wait::Forever)),
        state = Playing
    );
}

#[co::coroutine(derive(Clone, Serialize, Deserialize))]
fn concert(#[context] cx: &mut Frame<'_, World>) {
    cx.finally_start(farewell("concert".into()));
    yield_from!(timeout(0.23, band()), state = Main);
    yield_!(Wait::seconds(0.1), state = Applause);
}

#[co::coroutine(derive(Clone, Serialize, Deserialize))]
fn metronome(#[context] cx: &mut Frame<'_, World>) {
    for _ in 0..4 {
        yield_!(Wait::every(0.07), state = Ticking);
        cx.world.log.push(format!("{} tick", cx.time.frame()));
    }
}

#[co::coroutine(derive(Clone, Serialize, Deserialize))]
fn practice(#[context] _cx: &mut Frame<'_, World>) {
    yield_from!(metronome(), state = Practising);
}

fn registry() -> Registry<World> {
    let mut registry = Registry::new();
    registry.add("concert", concert).add("practice", practice);
    registry
        .add("farewell", farewell)
        .add("wait", || wait_for(Wait::Forever));
    registry
}

#[test]
fn saves_of_format_2_with_nested_races_and_beats_carry_on() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/saving/golden");
    let read = |kind: &str| std::fs::read(format!("{folder}/v2.scopes.{kind}")).unwrap();
    let expected = String::from_utf8(read("log")).unwrap();
    for format in FORMATS {
        let (mut game, save) = (Game::default(), read(&format!("{format:?}").to_lowercase()));
        game.scheduler
            .load(format.read(&save, &registry()).unwrap());
        assert_eq!(game.finish().join("\n"), expected);
    }
}

#[test]
fn each_child_keeps_its_own_runs_clean_ups_and_beat() {
    #[co::coroutine(derive(Clone, Serialize, Deserialize))]
    fn tour(#[context] cx: &mut Frame<'_, World>) {
        cx.finally_start(farewell("tour".into()));
        yield_from!(drum("solo".into(), 2));
        yield_from!(all(timeout(0.1, band()), drum("beside".into(), 2)));
    }

    let expected = [
        "3 solo among 2",
        "5 solo among 2",
        "5 solo Done",
        "8 inner among 3",
        "8 beside among 3",
        "9 inner Terminated",
        "9 band Terminated",
        "10 beside among 2",
        "10 beside Done",
        "10 tour Done",
    ];
    assert_copies_carry_on(|| game_of(tour()), registry().add("tour", tour), &expected);
}

#[test]
fn the_state_of_a_scope_is_copied_and_a_save_needs_it_registered() {
    #[co::coroutine(derive(Clone, Serialize, Deserialize))]
    fn count(#[context] cx: &mut Frame<'_, World>, by: u32) {
        for _ in 0..3 {
            *cx.scope_state::<u32>() += by;
            yield_!();
        }
        let total = *cx.scope_state::<u32>();
        note(cx, total);
    }

    let (both, mut registry) = (|| all(count(1), count(10)), Registry::new());
    registry.add("both", both);
    let error = game_of(both())
        .scheduler
        .save(&registry)
        .unwrap_err()
        .to_string();
    assert!(
        error.contains("`u32`") && error.contains("`add_scope_state`"),
        "{error}"
    );
    registry.add_scope_state::<u32>("count");
    assert_copies_carry_on(|| game_of(both()), &registry, &["3 3", "3 30"]);
}

#[test]
fn a_save_whose_branches_hang_from_each_other_does_no_harm() {
    let (game, registry) = (game_of(concert()), registry());
    let mut tree = crate::scene::editable(&game.scheduler, &registry);
    let branches = &mut tree[2][0][0]["branches"];
    (branches[0]["parent"], branches[1]["parent"]) = (2.into(), 1.into());
    let mut game = Game::default();
    game.scheduler.load(registry.read(tree).unwrap());
    let log = game.finish();
    assert_eq!(log.iter().filter(|line| !line.contains("among")).count(), 3);
}

#[test]
fn a_timeout_is_written_as_the_race_that_it_is() {
    use serde_json::to_value;

    for seconds in [0.0, 0.05, f64::INFINITY] {
        let mut game = Game::default();
        let mut limited = timeout(seconds, Wait::Forever);
        let mut raced = race(Wait::Forever, wait_for(Wait::seconds(seconds)));
        for _ in 0..2 {
            assert_eq!(to_value(&limited).unwrap(), to_value(&raced).unwrap());
            let mut cx = game.scheduler.frame(&mut game.world);
            (_, _) = (limited.step(&mut cx), raced.step(&mut cx));
            limited = serde_json::from_value(to_value(&limited).unwrap()).unwrap();
        }
    }
}
