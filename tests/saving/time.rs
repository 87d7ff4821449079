//! A copy keeps the clock's settings, its beats and its deadlines.

use std::time::Duration;

use coroutine_core::prelude::*;
use coroutine_core::{all, timeout};

use crate::scene::{Game, World, copies, pulse, registry};

#[co::coroutine(derive(Clone, Serialize, Deserialize))]
fn band(#[context] _cx: &mut Frame<'_, World>) {
    yield_from!(all(
        pulse("drum".into(), Wait::every(0.07), 12),
        timeout(1, pulse("bass".into(), Wait::every(0.11), 99))
    ));
}

#[test]
fn beats_carry_on_in_a_copy_however_old_the_clock() {
    const ERA: Duration = Duration::from_secs(100_000_000);
    let mut registry = registry();
    registry.add("band", band);
    for age in [Duration::ZERO, ERA - Duration::from_millis(200), ERA * 7] {
        let begin = || {
            let mut game = Game::default();
            game.scheduler.tick(&mut game.world, age);
            game.scheduler.start(&mut game.world, band());
            let solo = pulse("solo".into(), Wait::every(0.05), 20);
            game.scheduler.start(&mut game.world, solo);
            game
        };
        let (expected, mut original) = (begin().finish(), begin());
        for frame in 1..30 {
            original.play_to(frame);
            for scheduler in copies(&original.scheduler, &registry) {
                let world = original.world.clone();
                assert_eq!(
                    Game { scheduler, world }.finish(),
                    expected,
                    "{age:?}, {frame}"
                );
            }
        }
    }
}

#[test]
fn the_time_scale_and_the_fixed_step_are_kept() {
    let mut game = Game::default();
    game.scheduler.set_fixed_delta(Duration::from_millis(7));
    game.scheduler.frame(&mut game.world).set_time_scale(0.5);
    game.play_to(3);
    for copy in copies(&game.scheduler, &registry()) {
        let (time, step) = (copy.time(), copy.fixed_delta().as_millis());
        assert_eq!(
            (time.scale(), step, time.fixed_elapsed().as_millis()),
            (0.5, 7, 42)
        );
    }
}
