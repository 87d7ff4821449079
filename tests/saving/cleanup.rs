//! Clean-up and handlers that go into snapshots and saves.

use coroutine_core::prelude::*;
use coroutine_core::{Event, IdMap, Owner, Registry, timeout, wait_for};
use serde_json::json;

use crate::scene::{FORMATS, Game, World, copies, pulse};

#[co::coroutine(derive(Clone, Serialize, Deserialize))]
fn unlock(#[context] cx: &mut Frame<'_, World>, what: String) {
    let ending = cx.awaited().unwrap();
    cx.world.log.push(format!("{what}: {ending:?}"));
}

#[co::coroutine(derive(Clone, Serialize, Deserialize))]
fn scene(#[context] cx: &mut Frame<'_, World>) {
    cx.finally_start(unlock("camera".into()));
    cx.start_child(pulse("pan".into(), Wait::Forever, 1));
    cx.finally_start(unlock("input".into()));
    yield_!(Wait::Forever);
}

#[co::coroutine(derive(Clone, Serialize, Deserialize))]
fn level(#[context] cx: &mut Frame<'_, World>) {
    cx.finally_start(unlock("level".into()));
    yield_from!(timeout(0.09, scene()));
    let runs = cx.runs().len();
    cx.world.log.push(format!("{runs} left"));
    yield_!(Wait::seconds(0.09));
}

fn registry() -> Registry<World> {
    let mut registry = crate::scene::registry();
    registry.add("level", level).add("unlock", unlock);
    registry
}

fn game_in_a_scene() -> Game {
    let mut game = Game::default();
    game.scheduler.start(&mut game.world, level());
    game.world.log.clear();
    game
}

#[test]
fn a_copy_cleans_up_as_the_original_does_also_after_a_lost_race() {
    let expected = game_in_a_scene().finish();
    assert_eq!(
        expected,
        [
            "camera: Terminated",
            "input: Terminated",
            "1 left",
            "level: Done"
        ]
    );
    let mut original = game_in_a_scene();
    for frame in 0..7 {
        original.play_to(frame);
        for scheduler in copies(&original.scheduler, &registry()) {
            let world = original.world.clone();
            assert_eq!(Game { scheduler, world }.finish(), expected, "{frame}");
        }
    }
}

#[test]
fn each_run_keeps_its_own_clean_ups() {
    let mut game = Game::default();
    let mut cx = game.scheduler.frame(&mut game.world);
    // Awake and sleeping runs are described in another order than they were started in.
    let waits = [
        Wait::Forever,
        Wait::NextFrame,
        Wait::Forever,
        Wait::NextFrame,
    ];
    let runs = [0, 1, 2, 3].map(|count| {
        let mut run = cx.prepare(pulse("a".into(), waits[count], 99));
        for nth in 0..count {
            run = run.finally_start(unlock(format!("{count}.{nth}")));
        }
        run.start()
    });
    game.play_to(2);
    for mut scheduler in copies(&game.scheduler, &registry()) {
        for (count, run) in runs.into_iter().enumerate() {
            let mut world = World::default();
            scheduler.frame(&mut world).stop(run);
            let expected = (0..count).map(|nth| format!("{count}.{nth}: Terminated"));
            assert_eq!(world.log, expected.collect::<Vec<_>>());
        }
    }
}

#[test]
fn the_state_of_a_clean_up_is_exact_and_has_its_ids_mapped() {
    #[co::coroutine(derive(Serialize, Deserialize))]
    fn release(#[context] cx: &mut Frame<'_, World>, unit: Owner, lossy: Option<()>) {
        cx.world.log.push(format!("{unit:?} {lossy:?}"));
    }

    let mut registry = registry();
    registry.add_serde("release", release);
    for format in FORMATS {
        let mut game = Game::default();
        let mut cx = game.scheduler.frame(&mut game.world);
        let run = cx.prepare(pulse("a".into(), Wait::NextFrame, 1));
        run.finally_start(release(Owner(1), Some(()))).start();
        let loaded = format.read(&format.write(&game.scheduler, &registry), &registry);
        let mut ids = IdMap::new().ids(|Owner(old)| Some(Owner(old + 6)));
        game.scheduler
            .load(loaded.unwrap().map_ids(&registry, &mut ids).unwrap());
        assert_eq!(game.finish().last().unwrap(), "Owner(7) Some(())");
    }
}

#[test]
fn a_clean_up_that_is_not_registered_is_named_on_saving_and_on_loading() {
    let (game, mut lacking) = (game_in_a_scene(), crate::scene::registry());
    lacking.add("level", level);
    let by_clone = game.scheduler.snapshot(&lacking).unwrap_err();
    for error in [by_clone, game.scheduler.save(&lacking).unwrap_err()] {
        assert_eq!(error.name(), "level");
        let text = error.to_string();
        assert!(
            text.contains("its clean-up `unlock` is not registered"),
            "{text}"
        );
    }
    for format in FORMATS {
        let save = format.write(&game.scheduler, &registry());
        let error = format.read(&save, &lacking).unwrap_err().to_string();
        assert!(
            error.starts_with("the save holds a coroutine `unlock`"),
            "{error}"
        );
    }
}

#[test]
fn a_save_whose_race_has_lost_its_clean_ups_is_refused() {
    let (game, registry) = (game_in_a_scene(), registry());
    let mut tree = crate::scene::editable(&game.scheduler, &registry);
    tree[2][0][2] = json!([]);
    let error = registry.read(tree).unwrap_err().to_string();
    assert!(error.ends_with("a clean-up that is missing"), "{error}");
}

#[test]
fn a_snapshot_holds_cloneable_closures_as_they_were() {
    let (mut game, mut registry) = (Game::default(), registry());
    registry.add_clone(|| wait_for(Wait::Forever));
    let (mut cx, mut pauses) = (game.scheduler.frame(&mut game.world), 0);
    let farewell = String::from("finally");
    let run = cx
        .prepare(wait_for(Wait::Forever))
        .finally(|cx, _| cx.world.log.push(farewell))
        .on(Event::Paused, move |cx| {
            pauses += 1;
            cx.world.log.push(format!("pause {pauses}"));
        })
        .start();
    cx.on(run, Event::Terminated, |cx| {
        cx.world.log.push("ended".into())
    });
    cx.pause(run);
    cx.resume(run);

    let snapshot = game.scheduler.snapshot(&registry).unwrap();
    for _ in 0..3 {
        let mut world = World::default();
        let mut cx = game.scheduler.frame(&mut world);
        cx.pause(run);
        cx.terminate(run);
        assert_eq!(world.log, ["pause 2", "ended", "finally"]);
        game.scheduler.restore(&snapshot);
    }
}

#[test]
fn a_cloneable_finally_stays_with_its_side_of_a_race_but_cannot_be_saved() {
    #[co::coroutine(derive(Clone, Serialize, Deserialize))]
    fn locked(#[context] cx: &mut Frame<'_, World>) {
        cx.finally(|cx, _| cx.world.log.push("unlocked".into()));
        yield_!(Wait::Forever);
    }
    #[co::coroutine(derive(Clone, Serialize, Deserialize))]
    fn outer(#[context] cx: &mut Frame<'_, World>) {
        yield_from!(timeout(0.03, locked()));
        cx.world.log.push("went on".into());
    }

    let (mut game, mut registry) = (Game::default(), Registry::new());
    registry.add("outer", outer);
    game.scheduler.start(&mut game.world, outer());
    let error = game.scheduler.save(&registry).unwrap_err().to_string();
    assert!(
        error.contains("only a snapshot") && error.contains("`finally_start`"),
        "{error}"
    );
    let snapshot = game.scheduler.snapshot(&registry).unwrap();
    game.scheduler.restore(&snapshot);
    assert_eq!(game.finish(), ["unlocked", "went on"]);
}
