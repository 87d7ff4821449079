//! Many tweens of one type are stepped by one loop, which must change nothing else about them.

use coroutine_core::prelude::*;
use coroutine_core::scheduler::{Startable, from_fn};
use coroutine_core::tween::{Property, Target};
use coroutine_core::{Handle, Owner, Registry};
use fastrand::Rng;

use crate::stage::{Game, Stage, Value, errors_of, ms, to};

const COUNT: usize = 60;

/// Logs the sum of all values, and so how far each pass has come.
#[co::coroutine(derive(Clone))]
fn witness(#[context] cx: &mut Frame<'_, Game>, naps: u64) {
    for turn in 0..30 {
        cx.world
            .log
            .push(cx.world.values.iter().sum::<f32>().to_string());
        yield_!(Wait::seconds(ms(turn % 3 * naps)));
    }
}

/// Controls a random run from inside the pass.
#[co::coroutine(derive(Clone))]
fn meddler(#[context] cx: &mut Frame<'_, Game>, seed: u64) {
    for turn in 0..30 {
        let runs: Vec<Handle> = cx.all_tweens().handles().into();
        let (run, order) = pick(&runs, seed + turn);
        match (run, order) {
            (None, _) => {}
            (Some(run), 0) => _ = cx.pause(run),
            (Some(run), 1) => _ = cx.terminate(run),
            (Some(run), 2) => _ = cx.tweens(run).retarget(3.0),
            (Some(run), 3) => _ = cx.set_owner(run, Owner(turn)),
            _ => _ = cx.all_tweens().play(),
        }
        yield_!();
    }
}

fn pick(runs: &[Handle], seed: u64) -> (Option<Handle>, u8) {
    let rng = &mut Rng::with_seed(seed);
    (rng.choice(runs).copied(), rng.u8(..5))
}

/// A `Box` keeps a tween out of any dense array.
fn history<T: Startable<Game> + Clone>(seed: u64, wrap: fn(Tween<Property<Value>>) -> T) -> Game {
    let (mut stage, rng, mut registry) = (Stage::new(), &mut Rng::with_seed(seed), Registry::new());
    registry
        .add_clone(wrap)
        .add_clone(witness)
        .add_clone(meddler);
    stage.game.values = vec![0.0; COUNT];
    (stage.scheduler).set_owner_check(|game, Owner(turn)| game.log.len() < 9 * turn as usize);
    for frame in 0..30 {
        for _ in 0..[COUNT, 1, 0, 2][if frame % 12 == 0 { 0 } else { rng.usize(1..4) }] {
            let tween = to(Value(rng.usize(..COUNT)), rng.f32(), rng.u64(..400))
                .delay(ms(rng.u64(..2) * 50));
            stage.cx().start(wrap(tween.yoyo().repeat(rng.u32(1..4))));
            match rng.u8(..40) {
                0 | 1 => _ = stage.cx().start(witness(rng.u64(..40))),
                2 => _ = stage.cx().start(meddler(rng.u64(..1 << 40))),
                _ => {}
            }
        }
        stage.tick(20);
        if frame == 17 {
            stage
                .scheduler
                .restore(&stage.scheduler.snapshot(&registry).unwrap());
        }
        stage
            .game
            .log
            .push(stage.scheduler.runs().len().to_string());
    }
    stage.game
}

#[test]
fn they_keep_their_places_in_start_order_and_can_be_controlled() {
    for seed in 0..crate::cuts::seeds().end / 5 {
        assert_eq!(
            history(seed, |tween| tween),
            history(seed, Box::new),
            "seed {seed}"
        );
    }
}

#[test]
fn an_owner_check_that_comes_late_reaches_them_and_costs_them_no_frame() {
    for is_in_frame in [false, true] {
        let mut stage = Stage::new();
        stage.game.values = vec![0.0; COUNT];
        let runs = Vec::from_iter((0..COUNT).map(|nth| stage.cx().start(to(Value(nth), 8.0, 800))));
        stage.trace::<2>(100);
        stage.cx().set_owner(runs[COUNT - 1], Owner(1));
        stage.tick(100);
        if is_in_frame {
            stage.scheduler.begin_frame(ms(100));
        }
        // The owner goes in the middle of the next update, as the first tween moves.
        (stage.scheduler).set_owner_check(|game, _| game.values[0] < 4.0);
        if !is_in_frame {
            stage.scheduler.begin_frame(ms(100));
        }
        stage.scheduler.update(&mut stage.game);
        assert_eq!(stage.game.values[COUNT - 2..], [4.0, 3.0]);
        assert_eq!((stage.tick(100), stage.scheduler.len()), (5.0, COUNT - 1));
    }
}

#[test]
fn one_that_panics_ends_alone_and_the_others_allocate_nothing() {
    struct Brittle(usize);

    impl Target for Brittle {
        type World = Game;
        type Value = f32;

        fn get(&self, game: &mut Game) -> Option<f32> {
            Value(self.0).get(game)
        }

        fn set(&self, game: &mut Game, value: f32) -> Option<()> {
            assert!(self.0 != 30 || value < 0.5, "it broke");
            Value(self.0).set(game, value)
        }

        fn identity(&self) -> Option<co::Mark> {
            Some(co::Mark::of(&self.0))
        }
    }

    let mut stage = Stage::new();
    stage.game.values = vec![0.0; COUNT];
    for index in 0..COUNT {
        stage
            .cx()
            .start(Tween::target(Brittle(index), 1.0, ms(400)).repeat_forever());
    }
    stage.cx().start(from_fn(|_: &mut Frame<'_, Game>| {
        Step::<Wait, ()>::Yielded(Wait::NextFrame)
    }));
    let errors = errors_of(|| _ = stage.trace::<3>(100));
    assert!(
        matches!(&errors[..], [error] if error.contains("it broke")),
        "{errors:?}"
    );
    assert_eq!(stage.game.values[29..32], [0.75, 0.25, 0.75]);
    assert_eq!(
        allocation_counter::measure(|| _ = stage.trace::<20>(100)).count_total,
        0
    );
    assert_eq!(stage.scheduler.len(), COUNT);
}
