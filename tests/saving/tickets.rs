//! What names a run from outside, once the scheduler has gone to another time.

use coroutine_core::prelude::*;

use crate::scene::{FORMATS, Game, World, pulse, registry};

fn sleeper() -> impl co::scheduler::Startable<World> + Send {
    pulse("a".into(), Wait::Forever, 1)
}

#[test]
fn a_ticket_holds_just_in_the_times_that_have_its_run() {
    let mut game = Game::default();
    let remote = game.scheduler.remote();
    let older = remote.start(sleeper());
    game.play_to(1);
    let before = game.scheduler.snapshot(&registry()).unwrap();
    let younger = remote.start(sleeper());
    game.play_to(2);
    let (after, run) = (
        game.scheduler.snapshot(&registry()).unwrap(),
        younger.handle(),
    );

    game.scheduler.restore(&before);
    let stranger = game.scheduler.start(&mut game.world, sleeper());
    assert_eq!((Some(stranger), younger.handle()), (run, None));
    remote.terminate(&younger);
    remote.terminate(&older);
    game.play_to(2);
    assert!(game.scheduler.is_executing(stranger) && game.scheduler.len() == 1);

    game.scheduler.restore(&after);
    assert_eq!(younger.handle(), run);
}

#[test]
fn no_ticket_holds_after_a_load() {
    for format in FORMATS {
        let (mut game, registry) = (Game::default(), registry());
        let ticket = game.scheduler.remote().start(sleeper());
        game.play_to(1);
        let save = format.write(&Game::new().scheduler, &registry);
        game.scheduler.load(format.read(&save, &registry).unwrap());
        assert_eq!(ticket.handle(), None);
    }
}

#[test]
fn a_task_from_before_a_restore_selects_no_stranger() {
    let mut game = Game::default();
    let snapshot = game.scheduler.snapshot(&registry()).unwrap();
    let mut cx = game.scheduler.frame(&mut game.world);
    let task = cx.start_task(pulse("a".into(), Wait::Forever, 1));
    game.scheduler.restore(&snapshot);
    let mut cx = game.scheduler.frame(&mut game.world);
    assert_eq!(cx.start(sleeper()), task.handle());
    assert_eq!(cx.terminate(&task), 0);
}
