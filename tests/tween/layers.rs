//! Punches and shakes add up, with one another and with moves, and leave nothing behind.

use coroutine_core::prelude::*;
use coroutine_core::tween::{Animation, Field, TargetExt, Transform, Translation};
use coroutine_core::{Ease, Registry};
use fastrand::Rng;

use crate::cuts::seeds;
use crate::stage::{Game, Stage, X, Y, assert_close, ms, to};
use crate::transform::Ship;

type Start<'s> = &'s dyn Fn(&mut Frame<'_, Game>);

/// x after each frame of 50 ms, where each tween is started before the frame with its number.
fn trace(starts: &[(usize, Start<'_>)]) -> [f32; 20] {
    let mut stage = Stage::new();
    std::array::from_fn(|frame| {
        let due = starts.iter().filter(|(at, _)| *at == frame);
        due.for_each(|(_, start)| start(&mut stage.cx()));
        stage.tick(50)
    })
}

fn sum(first: [f32; 20], second: [f32; 20]) -> [f32; 20] {
    std::array::from_fn(|i| first[i] + second[i])
}

fn punch() -> impl Animation<Game> + Clone {
    to(X, 1.0, 420).punch(3)
}

fn start_punch(cx: &mut Frame<'_, Game>) {
    cx.start(punch());
}

fn start_move(cx: &mut Frame<'_, Game>) {
    cx.start(to(X, 6.0, 300).relative());
}

#[co::coroutine]
fn script(#[context] _cx: &mut Frame<'_, Game>, tween: impl Animation<Game>) {
    yield_from!(tween);
}

#[test]
fn two_punches_add_up_and_end_exactly_at_rest() {
    let both = trace(&[(0, &start_punch), (3, &start_punch)]);
    let apart = sum(trace(&[(0, &start_punch)]), trace(&[(3, &start_punch)]));
    assert_close(both, apart);
    assert_eq!(both[19], 0.0);
}

#[test]
fn a_punch_adds_to_a_move_whichever_starts_first() {
    let in_script = |cx: &mut Frame<'_, Game>| _ = cx.start(script(to(X, 6.0, 300).relative()));
    for mover in [&start_move as Start<'_>, &in_script] {
        for (punch_at, move_at) in [(0, 1), (2, 0), (0, 0), (0, 5)] {
            let both = trace(&[(punch_at, &start_punch), (move_at, mover)]);
            let apart = sum(
                trace(&[(punch_at, &start_punch)]),
                trace(&[(move_at, mover)]),
            );
            assert_close(both, apart);
            assert_eq!(both[19], 6.0);
        }
    }
}

#[test]
fn punches_inside_scripts_add_to_others_and_to_an_earlier_move() {
    let in_script = |cx: &mut Frame<'_, Game>| _ = cx.start(script(punch()));
    let alone = |at| trace(&[(at, &start_punch)]);
    assert_close(
        trace(&[(0, &in_script), (3, &in_script)]),
        sum(alone(0), alone(3)),
    );
    assert_close(
        trace(&[(0, &in_script), (3, &start_punch)]),
        sum(alone(0), alone(3)),
    );
    assert_close(
        trace(&[(0, &start_punch), (3, &in_script)]),
        sum(alone(0), alone(3)),
    );
    let moved = sum(trace(&[(0, &start_move)]), alone(2));
    assert_close(trace(&[(0, &start_move), (2, &in_script)]), moved);
}

#[test]
fn a_punch_inside_a_script_leaves_nothing_after_a_later_move() {
    let in_script = |cx: &mut Frame<'_, Game>| _ = cx.start(script(punch()));
    let slide = |cx: &mut Frame<'_, Game>| _ = cx.start(to(X, 6.0, 200));
    assert_eq!(trace(&[(0, &in_script), (1, &slide)])[19], 6.0);
}

#[test]
fn callbacks_see_the_sum_and_may_start_and_kill_punches() {
    let hit = |cx: &mut Frame<'_, Game>| {
        cx.world.log.push(cx.world.values[0].to_string());
        cx.start(punch());
    };
    let (mut stage, _) = Stage::playing(to(X, 4.0, 400).punch(1));
    stage.cx().start(to(X, 2.0, 200).on_complete(hit));
    let kill_all = |cx: &mut Frame<'_, Game>| _ = cx.all_tweens().kill();
    let steps = Sequence::new().then(punch()).call_at(ms(330), kill_all);
    stage.trace::<2>(100);
    assert_eq!(stage.game.log, ["6"]);
    stage.cx().start(steps);
    assert_eq!(stage.trace::<4>(100)[3], 2.0);
    assert!(stage.scheduler.is_empty());
}

#[test]
fn a_punch_adds_to_a_move_in_the_same_sequence() {
    let both = |cx: &mut Frame<'_, Game>| {
        cx.start(
            Sequence::new()
                .then(punch())
                .insert(ms(100), to(X, 6.0, 300).relative()),
        );
    };
    let apart = sum(trace(&[(0, &start_punch)]), trace(&[(2, &start_move)]));
    assert_close(trace(&[(0, &both)]), apart);
}

#[test]
fn a_killed_punch_takes_its_offset_with_it_and_a_paused_one_keeps_it() {
    let (mut stage, lower) = Stage::playing(to(X, 1.0, 400).punch(1));
    let upper = stage.cx().start(to(X, 4.0, 400).punch(1));
    assert_eq!(stage.tick(200), 5.0);
    stage.cx().pause(upper);
    stage.cx().terminate(lower);
    assert_eq!(stage.x(), 4.0);
    stage.cx().start(to(X, 2.0, 100));
    assert_eq!(stage.trace(50), [5.0, 6.0, 6.0]);
    stage.cx().terminate(upper);
    assert_eq!(stage.x(), 2.0);
}

#[test]
fn a_punch_follows_a_value_that_the_program_sets_or_nudges() {
    let alone = trace(&[(0, &start_punch)]);
    let changes: [fn(&mut f32, f32); 2] = [|x, to| *x = to, |x, _| *x += 0.001];
    for change in changes {
        let (mut stage, _) = Stage::playing(punch());
        let places: [f32; 20] = std::array::from_fn(|frame| 0.001 * (frame + 1) as f32);
        let seen = places.map(|place| {
            change(&mut stage.game.values[0], place);
            stage.tick(50)
        });
        assert_close(seen, sum(alone, places));
    }
}

#[test]
fn a_punch_that_is_killed_leaves_a_value_that_was_just_set() {
    let (mut stage, handle) = Stage::playing(punch());
    stage.tick(50);
    stage.game.values[0] = 9.0;
    stage.cx().terminate(handle);
    assert_eq!(stage.x(), 9.0);
}

#[test]
fn a_punch_adds_to_a_batch() {
    let batch = |cx: &mut Frame<'_, Game>| {
        let all = Field::new(|game: &mut Game| Some(&mut game.values[..]));
        cx.start(Tween::batch(all, [6.0, 1.0], ms(300)));
    };
    let apart = sum(trace(&[(0, &start_punch)]), trace(&[(2, &start_move)]));
    assert_close(trace(&[(0, &start_punch), (2, &batch)]), apart);
}

#[test]
fn mashing_a_transform_leaves_it_bit_for_bit_where_its_moves_end() {
    let play = |seed, with_layers: bool| {
        let (mut ship, mut scheduler) = (Transform::IDENTITY, Scheduler::new());
        let rng = &mut Rng::with_seed(seed);
        for frame in 0..40 {
            let mut cx = scheduler.frame(&mut ship);
            let (size, time, kind) = ([rng.f32() * 9.0; 3], ms(rng.u64(..400)), rng.u8(..7));
            match (frame % 13, kind) {
                (3, _) => _ = cx.start(Ship.do_translate(size, time).relative()),
                (5, _) => _ = cx.start(Ship.do_rotate(size, time).relative()),
                _ if !with_layers => {}
                (_, 0) => _ = cx.start(Ship.do_translate(size, time).shake(5, seed)),
                (_, 1) => _ = cx.start(Ship.do_rotate(size, time).shake(5, seed)),
                (_, 2) => _ = cx.start(Ship.do_rotate(size, time).punch(3).repeat(2)),
                (_, 3) => _ = cx.start(Ship.do_scale(size, time).punch(3)),
                (_, 4) => {
                    _ = cx.start(Tween::target(Translation::of(Ship).y(), 2.0, time).punch(2))
                }
                (_, 5) => {
                    let hit = Sequence::new().then(Ship.do_scale(size, time).punch(2));
                    cx.start(
                        hit.join(Ship.do_translate(size, time).punch(4))
                            .yoyo()
                            .repeat(2),
                    );
                }
                _ => {}
            }
            scheduler.tick(&mut ship, ms(rng.u64(31..70)));
        }
        scheduler.tick(&mut ship, ms(1000));
        ship
    };
    for seed in seeds() {
        assert_eq!(play(seed, true), play(seed, false), "seed {seed}");
    }
}

#[test]
fn a_snapshot_keeps_a_stack_of_punches() {
    let slide = || to(X, 6.0, 300).ease(Ease::InQuad);
    let mut registry = Registry::new();
    registry.add_clone(punch).add_clone(slide);
    let (mut stage, _) = Stage::playing(punch());
    stage.tick(50);
    stage.cx().start(slide());
    stage.cx().start(punch());
    stage.cx().start(to(Y, 1.0, 90));
    stage.tick(50);
    let (game, snapshot) = (
        stage.game.clone(),
        stage.scheduler.snapshot(&registry).unwrap(),
    );
    let expected: [f32; 12] = stage.trace(50);
    stage.game = game;
    stage.scheduler.restore(&snapshot);
    assert_eq!(stage.trace(50), expected);
    assert_eq!(expected[11], 6.0);
}

/// Whole numbers often cancel, so that a covered value looks bare.
#[test]
fn nor_is_anything_left_on_a_whole_number_when_layers_are_paused_and_killed() {
    for seed in seeds() {
        let (mut x, mut scheduler) = (0_i32, Scheduler::new());
        let (rng, mut layers) = (&mut Rng::with_seed(seed), Vec::new());
        let tween = |by: i32, millis| Tween::field(|x: &mut i32| Some(x), by, ms(millis));
        for frame in 0..39 {
            let mut cx = scheduler.frame(&mut x);
            match (frame % 13, rng.u8(..8), rng.choice(layers.clone())) {
                (3, ..) => _ = cx.start(tween(4, rng.u64(..400)).relative()),
                (_, 0, Some(layer)) => _ = cx.terminate(layer),
                (_, 1, Some(layer)) => _ = cx.pause(layer),
                _ => layers.push(cx.start(tween(3, rng.u64(..600)).shake(6, rng.u64(..)))),
            }
            scheduler.tick(&mut x, ms(rng.u64(31..70)));
        }
        scheduler.frame(&mut x).all_tweens().play();
        scheduler.tick(&mut x, ms(1000));
        assert_eq!(x, 12, "seed {seed}");
    }
}

/// A tween on one axis cannot tell that a layer which leaves that axis alone is above it.
#[test]
fn layers_and_moves_on_different_axes_leave_nothing_either() {
    let play = |seed, with_layers: bool| {
        let (mut ship, mut scheduler) = (Transform::IDENTITY, Scheduler::new());
        ship.translation = [0.1, 7.3, -2.0].into();
        let (rng, position) = (&mut Rng::with_seed(seed), || Translation::of(Ship));
        for frame in 0..60 {
            let mut cx = scheduler.frame(&mut ship);
            let size = [(); 3].map(|()| f32::from(rng.u8(..3)));
            let (time, kind, kills) = (ms(rng.u64(..40) * 10), rng.u8(..8), rng.u8(..20) == 0);
            let layer = match (frame % 20, kind) {
                (3, _) => {
                    cx.start(Tween::target(position().y(), size[0], time / 2).relative());
                    None
                }
                (5, _) => {
                    cx.start(Tween::target(position().z(), size[0], time / 2).relative());
                    None
                }
                _ if !with_layers => None,
                (_, 0) => Some(cx.start(Ship.do_translate(size, time).punch(3))),
                (_, 1) => Some(cx.start(Ship.do_translate(size, time).shake(4, seed))),
                (_, 2) => Some(cx.start(Ship.do_translate_2d([size[0], size[1]], time).punch(2))),
                (_, 3) => Some(cx.start(Tween::target(position().y(), 2.0, time).shake(5, seed))),
                (_, 4) => Some(cx.start(Tween::target(position().x(), 1.5, time).punch(2))),
                _ => None,
            };
            scheduler.tick(&mut ship, ms(10));
            if let Some(layer) = layer.filter(|_| kills) {
                scheduler.frame(&mut ship).terminate(layer);
            }
        }
        (0..50).for_each(|_| scheduler.tick(&mut ship, ms(10)));
        ship
    };
    for seed in seeds() {
        assert_eq!(play(seed, true), play(seed, false), "seed {seed}");
    }
}

#[test]
fn a_strength_that_is_not_finite_leaves_the_value_alone() {
    for strength in [f32::NAN, f32::INFINITY] {
        let (mut stage, _) = Stage::playing(to(X, strength, 200).punch(3));
        assert_eq!(stage.trace(50), [0.0; 6]);
    }
}
