//! Punches and shakes show only while the world is drawn, on top of one another and of moves.

use coroutine_core::prelude::*;
use coroutine_core::tween::{Animation, Field, TargetExt, Transform, Translation};
use coroutine_core::{Ease, Registry, Select};
use fastrand::Rng;

use crate::cuts::seeds;
use crate::stage::{Game, Stage, X, Y, assert_close, errors_of, ms, script, to};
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
fn what_drawing_writes_is_kept_and_the_other_components_lose_their_offsets() {
    use co::tween::{Field, TargetExt};

    type Point = [f32; 3];
    type Draw = fn(&mut Point);
    let cases: [(Point, Draw, Point); 6] = [
        ([1.0; 3], |_| {}, [1.0; 3]),
        ([1.0; 3], |point| point[0] = 7.0, [7.0, 1.0, 1.0]),
        ([1.0; 3], |point| point[1] = 7.0, [1.0, 7.0, 1.0]),
        ([1.0; 3], |point| *point = [7.0; 3], [7.0; 3]),
        ([1.0, 1.0, f32::INFINITY], |_| {}, [1.0, 1.0, f32::INFINITY]),
        ([1.0, 1.0, f32::NAN], |point| *point = [7.0; 3], [7.0; 3]),
    ];
    for (mut point, draw, expected) in cases {
        let (mut scheduler, whole) = (Scheduler::new(), Field::new(|it: &mut Point| Some(it)));
        scheduler.start(
            &mut point,
            Tween::target(whole.clone().x(), 2.0, 1).punch(1),
        );
        scheduler.start(&mut point, Tween::target(whole, [0.5; 3], 1).punch(1));
        scheduler.tick(&mut point, crate::stage::ms(500));
        scheduler.present(&mut point, draw);
        assert_eq!(point, expected);
        let drawn = scheduler.present(&mut point, |point| *point);
        assert_eq!(drawn[..2], [expected[0] + 2.5, expected[1] + 0.5]);
    }
}

#[test]
fn nothing_but_drawing_meets_an_offset() {
    let ends: [fn(&mut Stage); 3] = [
        |stage| _ = stage.cx().stop(Select::All),
        |stage| {
            stage
                .scheduler
                .restore(&Scheduler::new().snapshot(&Registry::new()).unwrap())
        },
        |stage| {
            let draw = || {
                stage
                    .scheduler
                    .present(&mut stage.game, |_| panic!("it cannot draw"))
            };
            assert!(std::panic::catch_unwind(std::panic::AssertUnwindSafe(draw)).is_err());
        },
    ];
    for end in ends {
        let (mut stage, _) = Stage::playing(
            to(X, 4.0, 400)
                .punch(1)
                .on_update(|cx| assert_eq!(cx.world.values[0], 0.0)),
        );
        stage.cx().start(script(to(X, 1.0, 400).punch(1)));
        assert_eq!((stage.tick(200), stage.x()), (5.0, 0.0));
        end(&mut stage);
        assert_eq!(stage.x(), 0.0);
    }
}

#[test]
fn a_punch_that_ends_unseen_logs_one_error() {
    let play = |presents: bool, kills: bool| {
        errors_of(|| {
            let mut stage = Stage::new();
            presents.then(|| stage.seen());
            for _ in 0..3 {
                stage.cx().start(Sequence::new().then(punch()).interval(1));
                stage
                    .scheduler
                    .tick(&mut stage.game, ms(if kills { 100 } else { 500 }));
                kills.then(|| stage.cx().all_tweens().kill());
            }
        })
    };
    for kills in [false, true] {
        assert_eq!(play(true, kills), [""; 0]);
        assert!(
            matches!(&play(false, kills)[..], [error] if error.contains("`Scheduler::present`"))
        );
    }
}

#[test]
fn a_punch_that_cannot_be_reached_says_so() {
    let mut punch = punch();
    let by_hand = co::scheduler::from_fn(move |cx: &mut Frame<'_, Game>| punch.step(cx));
    let errors = errors_of(|| _ = Stage::playing(by_hand).0.trace::<3>(50));
    assert!(
        matches!(&errors[..], [error] if error.contains("`relay`")),
        "{errors:?}"
    );
}

#[test]
fn a_shake_shows_half_its_strength_and_both_sides_whatever_the_seed() {
    for seed in seeds() {
        let trace: [f32; 8] = Stage::playing(to(X, 1.0, 500).shake(4, seed)).0.trace(50);
        assert!(
            trace[1].abs() >= 0.5 && trace[1] * trace[3] < 0.0,
            "seed {seed}"
        );
    }
}

#[test]
fn one_type_holds_every_shape() {
    let plain = to(X, 1.0, 400);
    let shapes: [Tween<co::tween::Property<crate::stage::Value>>; 5] = [
        plain
            .clone()
            .ease(co::tween::CubicBezier::new(0.0, 0.0, 1.0, 1.0)),
        plain.clone().spring(0.5).ease(Ease::InQuad),
        plain.clone().jump(1.0, 1),
        plain.clone().spring(0.2).punch(1).spring(0.3),
        plain,
    ];
    assert_close(
        shapes.map(|tween| Stage::playing(tween).0.tick(200)),
        [0.5, 0.25, 1.5, 1.0, 0.5],
    );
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
    assert_eq!(stage.seen(), 4.0);
    stage.cx().start(to(X, 2.0, 100));
    assert_eq!(stage.trace(50), [5.0, 6.0, 6.0]);
    stage.cx().terminate(upper);
    assert_eq!(stage.seen(), 2.0);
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
    let play = |seed, with_offsets: bool| {
        let (mut ship, mut scheduler) = (Transform::IDENTITY, Scheduler::new());
        let rng = &mut Rng::with_seed(seed);
        for frame in 0..40 {
            let mut cx = scheduler.frame(&mut ship);
            let (size, time, kind) = ([rng.f32() * 9.0; 3], ms(rng.u64(..400)), rng.u8(..7));
            match (frame % 13, kind) {
                (3, _) => _ = cx.start(Ship.do_translate(size, time).relative()),
                (5, _) => _ = cx.start(Ship.do_rotate(size, time).relative()),
                _ if !with_offsets => {}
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
            scheduler.present(&mut ship, |_| ());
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
