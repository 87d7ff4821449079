//! Runs that cannot be saved, and transient ones.

use coroutine_core::prelude::*;
use coroutine_core::scheduler::from_fn;
use coroutine_core::{Event, Handle};

use crate::scene::{Game, World, copies, pulse, registry, say};

#[co::coroutine]
fn unregistered() {
    yield_!(Wait::Forever);
}

#[test]
fn the_error_names_the_run_and_where_it_was_started() {
    type Start = fn(&mut Frame<'_, World>) -> Handle;
    let first_line = line!() + 3;
    #[rustfmt::skip]
    let cases: [(Start, &str, &str); 4] = [
        (|cx| cx.start(unregistered()), "unregistered", "not registered"),
        (|cx| cx.prepare(from_fn(|_| Step::<_, ()>::Yielded(Wait::NextFrame))).name("closure").start(), "closure", "not registered"),
        (|cx| cx.prepare(pulse("a".into(), Wait::Forever, 1)).on(Event::Done, |_| {}).start(), "pulse", "handler"),
        (|cx| cx.prepare(pulse("a".into(), Wait::Forever, 1)).finally(|_, _| {}).start(), "pulse", "`finally`"),
    ];
    for ((start, name, reason), line) in cases.into_iter().zip(first_line..) {
        let (mut game, registry) = (Game::new(), registry());
        let run = start(&mut game.scheduler.frame(&mut game.world));
        game.play_to(2);
        let by_clone = game.scheduler.snapshot(&registry).err();
        assert_eq!(by_clone.is_some(), reason == "not registered");
        for error in by_clone
            .into_iter()
            .chain([game.scheduler.save(&registry).unwrap_err()])
        {
            assert_eq!((error.handle(), error.name()), (run, name));
            let (text, site) = (error.to_string(), format!("{}:{line}:", file!()));
            assert!(
                text.contains(name) && text.contains(&site) && text.contains(reason),
                "{text}"
            );
        }
    }
}

#[test]
fn a_run_cannot_be_saved_while_the_host_holds_its_task() {
    let (mut game, registry) = (Game::default(), registry());
    let task =
        game.scheduler
            .frame(&mut game.world)
            .start_task(pulse("a".into(), Wait::Forever, 1));
    assert!(
        game.scheduler
            .save(&registry)
            .unwrap_err()
            .to_string()
            .contains("`Task`")
    );
    drop(task);
    assert!(
        copies(&game.scheduler, &registry)
            .iter()
            .all(|copy| copy.len() == 1)
    );
}

#[test]
fn a_background_job_cannot_be_saved() {
    let mut game = Game::default();
    game.scheduler.start(
        &mut game.world,
        co::background::from_future(std::future::pending::<()>()),
    );
    assert!(game.scheduler.save(&registry()).is_err());
}

#[test]
fn a_transient_run_and_its_children_have_been_terminated_in_a_copy() {
    #[co::coroutine]
    fn music(#[context] cx: &mut Frame<'_, World>) {
        cx.start_child(unregistered());
        wait_while!(true);
    }
    #[co::coroutine(derive(Clone, Serialize, Deserialize))]
    fn listener(#[context] cx: &mut Frame<'_, World>, music: Handle) {
        yield_!(music);
        let ending = cx.awaited();
        say(cx, &format!("{ending:?}"));
    }

    let (mut game, mut registry) = (Game::default(), registry());
    registry.add("listener", listener);
    let music = game
        .scheduler
        .frame(&mut game.world)
        .prepare(music())
        .transient()
        .start();
    game.scheduler.start(&mut game.world, listener(music));
    game.play_to(1);
    for scheduler in copies(&game.scheduler, &registry) {
        let mut copy = Game {
            scheduler,
            ..Game::default()
        };
        let next = [(); 2].map(|()| copy.scheduler.start(&mut copy.world, unregistered()));
        assert!(!next.contains(&music) && !copy.scheduler.is_executing(music));
        copy.play_to(2);
        assert_eq!(
            copy.world.log,
            ["2 60ms Some(Update) #2.0 Some(Terminated)"]
        );
    }
    assert_eq!(game.scheduler.len(), 3);
}

#[test]
fn a_state_whose_serialize_fails_names_its_coroutine() {
    #[co::coroutine(derive(Serialize, Deserialize))]
    fn historian(since: std::time::SystemTime) {
        yield_!();
        _ = since.elapsed();
    }

    let (mut game, mut registry) = (Game::default(), registry());
    registry.add_serde("historian", historian);
    let too_early = std::time::UNIX_EPOCH - crate::scene::FRAME;
    game.scheduler.start(&mut game.world, historian(too_early));
    let error = game.scheduler.save(&registry).unwrap_err().to_string();
    assert!(
        error.starts_with("cannot save `historian`, started at"),
        "{error}"
    );
    assert!(error.ends_with("must be later than UNIX_EPOCH"), "{error}");
}

#[test]
#[should_panic = "the name `pulse` is registered already"]
fn a_name_cannot_be_registered_twice() {
    registry().add("pulse", pulse);
}
