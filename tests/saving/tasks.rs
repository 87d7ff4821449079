//! Scripts that hold the task of another run, in copies.

use coroutine_core::prelude::*;
use coroutine_core::{IdMap, Registry, Task, timeout};

use crate::scene::{FORMATS, Game, World, assert_copies_carry_on, copies, game_of, note};

type Quote = Task<Wait, Result<u32, String>>;

#[co::coroutine(derive(Clone, Serialize, Deserialize))]
fn haggle(price: u32) -> Result<u32, String> {
    yield_!();
    yield_!(Wait::seconds(0.06));
    assert!(price != 13, "unlucky");
    price.checked_sub(1).ok_or("too low".into())
}

#[co::coroutine(derive(Clone, Serialize, Deserialize))]
fn buy(#[context] cx: &mut Frame<'_, World>, price: u32) {
    let quote = cx.start_task(haggle(price));
    yield_!(&quote);
    yield_!(Wait::seconds(0.06));
    let slept = quote.latest() == Some(Wait::seconds(0.06));
    let outcome = match quote.take_outcome() {
        Some(co::Outcome::Panicked(panic)) => panic.message().to_owned(),
        other => format!("{other:?}"),
    };
    note(
        cx,
        format!("{:?} {outcome} {slept}", quote.ending().unwrap()),
    );
}

fn registry() -> Registry<World> {
    let mut registry = Registry::new();
    registry.add("haggle", haggle).add("buy", buy);
    registry
}

#[test]
fn a_copy_from_any_frame_gets_the_outcome_of_the_copied_run() {
    let outcomes = [
        (5, "5 Done Some(Done(Ok(4))) true"),
        (0, r#"5 Failed Some(Done(Err("too low"))) true"#),
        (13, "5 Panicked unlucky true"),
    ];
    for (price, expected) in outcomes {
        assert_copies_carry_on(|| game_of(buy(price)), &registry(), &[expected]);
    }
}

#[test]
fn each_replay_takes_the_output_anew_and_reports_no_error_of_a_time_that_is_undone() {
    for frame in [1, 4] {
        let mut game = game_of(buy(0));
        game.scheduler.on_panic(|cx, fault| note(cx, fault));
        game.play_to(frame);
        let snapshot = game.scheduler.snapshot(&registry()).unwrap();
        for last in [5, 4, 5] {
            game.play_to(last);
            game.scheduler.restore(&snapshot);
        }
        let expected = r#"5 Failed Some(Done(Err("too low"))) true"#;
        assert_eq!(game.finish(), [expected; 3]);
    }
}

#[test]
fn a_task_is_still_tied_to_its_run_after_ids_are_mapped() {
    for format in FORMATS {
        let (mut game, registry) = (game_of(buy(5)), registry());
        let loaded = format.read(&format.write(&game.scheduler, &registry), &registry);
        game.scheduler.load(
            loaded
                .unwrap()
                .map_ids(&registry, &mut IdMap::new())
                .unwrap(),
        );
        assert_eq!(game.finish(), ["5 Done Some(Done(Ok(4))) true"]);
    }
}

#[co::coroutine(derive(Clone, Serialize, Deserialize))]
fn take(#[context] cx: &mut Frame<'_, World>, quote: Quote) {
    yield_!(&quote);
    note(cx, format!("{:?}", quote.take_outcome()));
}

#[test]
fn the_holders_of_one_task_share_one_outcome() {
    let new = || {
        let mut game = Game::default();
        let mut cx = game.scheduler.frame(&mut game.world);
        let quote = cx.start_task(haggle(5));
        cx.start(take(quote.clone()));
        cx.start(take(quote));
        game
    };
    assert_copies_carry_on(
        new,
        registry().add("take", take),
        &["3 Some(Done(Ok(4)))", "3 None"],
    );
}

#[test]
fn the_task_of_a_transient_run_is_terminated_in_a_copy() {
    let mut game = Game::default();
    let mut cx = game.scheduler.frame(&mut game.world);
    let quote = cx.prepare(haggle(5)).transient().task();
    cx.start(take(quote));
    for scheduler in copies(&game.scheduler, registry().add("take", take)) {
        let copy = Game {
            scheduler,
            ..Game::default()
        };
        assert_eq!(copy.finish(), ["1 Some(Terminated)"]);
    }
}

#[test]
fn a_task_that_could_not_read_a_copy_of_its_run_is_refused() {
    #[co::coroutine(derive(Clone, Serialize, Deserialize))]
    fn hurry(#[context] cx: &mut Frame<'_, World>) {
        let quote = cx.start_task(timeout(1, haggle(5)));
        yield_!(&quote);
    }

    let (game, mut registry) = (game_of(hurry()), registry());
    registry
        .add("hurry", hurry)
        .add("timed", || timeout(1, haggle(5)));
    let by_clone = game.scheduler.snapshot(&registry).unwrap_err();
    for error in [by_clone, game.scheduler.save(&registry).unwrap_err()] {
        assert!(error.to_string().contains("run it inside one"), "{error}");
    }
}

#[test]
fn a_task_whose_run_goes_on_cannot_be_loaded_by_itself() {
    let mut game = Game::default();
    let quote = game.scheduler.frame(&mut game.world).start_task(haggle(5));
    let reload = || serde_json::from_value::<Quote>(serde_json::to_value(&quote).unwrap());
    assert!(reload().unwrap_err().to_string().contains("has not ended"));
    game.play_to(3);
    assert_eq!(reload().unwrap().take_output(), Some(Ok(4)));
}
