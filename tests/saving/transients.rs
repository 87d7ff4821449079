//! What becomes of transient runs, and of old handles, at a restore or a load.

use coroutine_core::prelude::*;
use coroutine_core::{Handle, Registry, timeout};

use crate::scene::{FORMATS, Game, World, game_of, note};

fn registry() -> Registry<World> {
    let mut registry = Registry::new();
    registry.add("wait", || Wait::Forever);
    registry
}

/// Calls `test` with each way of going to a time that has one run.
fn each_way_back(test: impl Fn(&dyn Fn(&mut Game))) {
    let (past, registry) = (game_of(Wait::Forever).scheduler, registry());
    test(&|game| game.scheduler.restore(&past.snapshot(&registry).unwrap()));
    for format in FORMATS {
        let save = format.write(&past, &registry);
        test(&|game| game.scheduler.load(format.read(&save, &registry).unwrap()));
    }
}

fn start_transient(game: &mut Game, script: impl co::scheduler::Startable<World>) -> Handle {
    let mut cx = game.scheduler.frame(&mut game.world);
    cx.prepare(script).transient().start()
}

#[test]
fn transient_runs_end_with_their_clean_ups_and_lasting_ones_do_not() {
    #[co::coroutine]
    fn fade(#[context] cx: &mut Frame<'_, World>) {
        yield_!();
        note(cx, "faded");
    }
    #[co::coroutine]
    fn track(#[context] cx: &mut Frame<'_, World>, name: &'static str) {
        cx.finally(move |cx, ending| note(cx, format!("{name} {ending:?}")));
        yield_!(Wait::Forever);
    }
    #[co::coroutine]
    fn music(#[context] cx: &mut Frame<'_, World>) {
        cx.finally_start(fade());
        cx.start_child(track("run"));
        yield_from!(timeout(9, track("child")));
    }

    each_way_back(|go_back| {
        let mut game = game_of(track("lasting"));
        start_transient(&mut game, music());
        go_back(&mut game);
        game.play_to(2);
        assert_eq!(
            game.world.log,
            ["0 run Terminated", "0 child Terminated", "1 faded"]
        );
        assert_eq!(game.scheduler.len(), 1);
    });
}

#[test]
fn the_handle_of_a_transient_run_never_names_another() {
    each_way_back(|go_back| {
        let (mut game, mut old) = (Game::default(), Vec::new());
        for _ in 0..3 {
            let new = [(); 2].map(|()| start_transient(&mut game, Wait::Forever));
            game.scheduler.start(&mut game.world, Wait::Forever);
            assert!(!old.iter().any(|&run| game.scheduler.is_executing(run)));
            old.extend(new);
            go_back(&mut game);
            assert!(!old.iter().any(|&run| game.scheduler.is_executing(run)));
        }
    });
}

#[test]
fn no_run_becomes_its_own_ancestor_through_a_handle_from_a_time_that_is_undone() {
    each_way_back(|go_back| {
        let mut game = game_of(Wait::Forever);
        let future = game.scheduler.start(&mut game.world, Wait::Forever);
        go_back(&mut game);
        let mut cx = game.scheduler.frame(&mut game.world);
        let run = cx.prepare(Wait::Forever).parent(future).start();
        assert!(run == future && !cx.is_executing(run));
    });
}
