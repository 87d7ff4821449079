//! The newest move wins, for each component.

use std::time::Duration;

use coroutine_core::prelude::*;
use coroutine_core::tween::glam::{Quat, Vec3};
use coroutine_core::tween::{
    Animation, ColorSpace, Facing, Field, Path, Property, Target, TargetExt, Transform,
    Translation, TweenEnd,
};
use coroutine_core::{Ease, Registry, Select, all};
use fastrand::Rng;

use crate::batch::Values;
use crate::stage::{Game, Stage, Value, X, Y, ms, say, say_x, script, to};
use crate::transform::Ship;

#[test]
fn the_older_move_ends_when_the_newer_begins_and_its_waiters_can_tell() {
    let mut stage = Stage::new();
    let older = to(X, 8.0, 800)
        .on_kill(say_x("killed"))
        .on_complete(say("never"));
    let older = stage.cx().start_task(older);
    stage.await_end(older.handle());
    let other = stage.cx().start(to(Y, 8.0, 800));
    stage.cx().start(to(X, 0.0, 200).delay(ms(200)));
    assert_eq!(stage.trace(100), [1.0, 2.0, 1.0, 0.0, 0.0]);
    assert_eq!(stage.game.log, ["killed 2", "awaited Terminated"]);
    assert_eq!(older.take_output(), Some(TweenEnd::Replaced));
    assert_eq!(stage.cx().all_tweens().handles(), [other]);
}

#[test]
fn what_has_yet_to_begin_or_has_finished_with_the_value_is_spared() {
    let mut stage = Stage::new();
    let mut cx = stage.cx();
    cx.start(
        Sequence::new()
            .then(to(X, 1.0, 50))
            .interval(1)
            .call(say("call")),
    );
    cx.start(Sequence::new().then(to(Y, 1.0, 500)).then(to(X, 7.0, 100)));
    cx.start(to(X, 9.0, 100).delay(ms(700)));
    cx.start(to(X, 1.0, 900).punch(0));
    cx.start(to(X, 3.0, 200).delay(ms(100)));
    assert_eq!(stage.trace(100), [1.0, 2.0, 3.0, 3.0, 3.0, 7.0, 7.0, 9.0]);
    assert_eq!((stage.scheduler.len(), stage.tick(300)), (2, 9.0));
    assert_eq!(stage.game.log, ["call"]);
}

#[test]
fn a_step_a_script_a_branch_and_a_callback_can_be_the_newer() {
    let starts: [fn(&mut Frame<'_, Game>); 2] = [
        |cx| _ = cx.start(script(to(X, 0.0, 200).delay(ms(200)))),
        |cx| _ = cx.start(Sequence::new().interval(ms(200)).then(to(X, 0.0, 200))),
    ];
    for start in starts {
        let (mut stage, _) = Stage::playing(to(X, 8.0, 800));
        start(&mut stage.cx());
        assert_eq!(stage.trace(100), [1.0, 2.0, 1.0, 0.0, 0.0]);
    }
    let (mut stage, _) = Stage::playing(all(to(X, 8.0, 800), to(X, 0.0, 200).delay(ms(200))));
    assert_eq!(stage.trace(100), [1.0, 2.0, 1.0, 0.0, 0.0]);

    let back = |cx: &mut Frame<'_, Game>| _ = cx.start(to(X, 0.0, 200));
    let (mut stage, _) = Stage::playing(to(X, 2.0, 200).repeat_forever().on_loop(back));
    assert_eq!(stage.trace(100), [1.0, 2.0, 1.0, 0.0, 0.0]);
    let reset = |cx: &mut Frame<'_, Game>| _ = cx.start(to(X, 5.0, 0));
    let (mut stage, _) = Stage::playing(to(X, 2.0, 200).repeat_forever().on_loop(reset));
    assert_eq!((stage.tick(950), stage.scheduler.len()), (5.0, 0));
}

#[test]
fn a_sequence_gives_up_a_value_in_all_its_steps_and_loops_and_keeps_the_rest() {
    let bob = || {
        Sequence::new()
            .then(to(X, 4.0, 200))
            .then(to(X, 0.0, 200).on_complete(say("down")))
    };
    let (mut stage, _) = Stage::playing(bob().call(say("bobbed")).repeat_forever());
    stage.cx().start(to(X, 9.0, 0).delay(ms(100)));
    assert_eq!((stage.trace(100), stage.scheduler.len()), ([9.0; 2], 0));

    let (mut stage, _) =
        Stage::playing(bob().then(to(Y, 1.0, 100)).call(say("on")).yoyo().repeat(3));
    stage.cx().start(to(X, 9.0, 0).delay(ms(100)));
    assert_eq!((stage.trace(100), stage.y()), ([9.0; 15], 1.0));
    assert_eq!(stage.game.log, ["on"; 3]);
}

#[test]
fn the_rest_of_a_batch_still_arrives() {
    let mut stage = Stage::new();
    stage.game.values = vec![0.0; 300];
    let batch = stage
        .cx()
        .start_task(Tween::batch(Values, [4.0; 300], ms(400)));
    stage.tick(100);
    stage.cx().start(to(Value(130), 9.0, 100));
    stage.trace::<3>(100);
    assert_eq!(stage.game.values[129..132], [4.0, 9.0, 4.0]);
    assert_eq!(batch.take_output(), Some(TweenEnd::Completed));

    let single = stage.cx().start_task(to(Value(299), 0.0, 900));
    let batch = stage
        .cx()
        .start_task(Tween::batch(Values, [1.0; 300], ms(400)));
    assert_eq!(single.take_output(), Some(TweenEnd::Replaced));
    (0..300).for_each(|index| _ = stage.cx().start(to(Value(index), 2.0, 0)));
    assert_eq!(batch.take_output(), Some(TweenEnd::Replaced));
}

fn after(older: impl Animation<Transform>, newer: impl Animation<Transform>) -> Transform {
    let (mut ship, mut scheduler) = (Transform::IDENTITY, Scheduler::new());
    scheduler.start(&mut ship, older);
    scheduler.tick(&mut ship, ms(100));
    scheduler.start(&mut ship, newer);
    (0..20).for_each(|_| scheduler.tick(&mut ship, ms(100)));
    ship
}

#[test]
fn so_does_the_rest_of_a_vector_a_path_and_a_colour() {
    let rise = || Tween::target(Translation::of(Ship).y(), 9.0, 0.2);
    let by_field = Tween::field(
        |ship: &mut Transform| Some(&mut ship.translation.y),
        9.0,
        0.2,
    );
    let walk = || {
        Ship.do_path(Path::linear([[4.0; 3]]).unwrap(), 1)
            .facing(Facing::Z)
    };
    for ship in [
        after(Ship.do_translate([4.0; 3], 1), rise()),
        after(Ship.do_translate([4.0; 3], 1).jump([1.0; 3], 2), by_field),
        after(walk(), rise()),
    ] {
        assert_eq!(ship.translation, Vec3::new(4.0, 9.0, 4.0));
    }
    let turned = after(walk(), Ship.do_rotate(Quat::IDENTITY, 0.2));
    assert_eq!(
        (turned.translation, turned.rotation),
        (Vec3::splat(4.0), Quat::IDENTITY)
    );

    let (mut color, mut scheduler) = ([0.0, 0.0, 0.0, 1.0], Scheduler::new());
    let tint = Field::new(|color: &mut [f32; 4]| Some(color));
    scheduler.start(
        &mut color,
        Tween::target(tint.clone(), [1.0; 4], 1).color(ColorSpace::Oklab),
    );
    scheduler.start(&mut color, Tween::target(tint.alpha(), 0.25, 0.1));
    (0..2).for_each(|_| scheduler.tick(&mut color, ms(500)));
    assert_eq!(color, [1.0, 1.0, 1.0, 0.25]);
}

#[test]
fn a_paused_move_is_replaced_and_a_kept_one_comes_back_as_the_newest() {
    let (mut stage, hover) = Stage::playing(to(X, 4.0, 400).auto_kill(false));
    stage.await_end(hover);
    stage.tick(100);
    stage.cx().start(to(X, 9.0, 800));
    assert_eq!(stage.trace(100), [2.0, 3.0]);
    assert_eq!(stage.game.log, ["awaited Terminated"]);
    stage.cx().all_tweens().pause();
    stage.cx().tweens(hover).play_forwards();
    assert_eq!(
        (stage.trace(100), stage.scheduler.len()),
        ([2.0, 3.0, 4.0], 1)
    );

    let orders: [fn(&mut co::tween::Tweens<'_, '_, Game>) -> usize; 3] = [
        |it| it.restart(),
        |it| it.retarget(1.0),
        |it| it.play_backwards(),
    ];
    for order in orders {
        let newer = stage.cx().start(to(X, 9.0, 9000));
        order(&mut stage.cx().tweens(hover));
        assert!(!stage.scheduler.is_executing(newer));
        stage.tick(400);
    }
}

#[test]
fn values_are_told_apart_after_they_have_moved_in_memory() {
    let relocate = |stage: &mut Stage| {
        std::mem::forget(std::mem::replace(&mut stage.game.values, vec![1.0; 2]))
    };
    for is_paused in [false, true] {
        let (mut stage, older) = Stage::playing(to(X, 8.0, 800));
        stage.cx().start(to(Y, 8.0, 800));
        stage.tick(100);
        is_paused.then(|| stage.cx().pause(older));
        relocate(&mut stage);
        assert_eq!(stage.cx().tweens_of(X).handles(), [older]);
        stage.tick(100);
        relocate(&mut stage);
        stage.cx().start(to(X, 3.0, 0));
        stage.cx().resume(older);
        assert_eq!((stage.trace(100), stage.scheduler.len()), ([3.0; 2], 1));
    }

    // Each is in a box of its own, so the one that is asked first tells nothing of the other.
    let (mut boxes, mut scheduler) = ([Box::new(0.0), Box::new(0.0)], Scheduler::new());
    let to = |at: usize, end, time| {
        Tween::field(
            move |all: &mut [Box<f32>; 2]| Some(&mut *all[at]),
            end,
            time,
        )
    };
    for at in [0, 1] {
        scheduler.start(&mut boxes, to(at, 8.0, 0.8));
    }
    scheduler.tick(&mut boxes, ms(100));
    let _old = std::mem::replace(&mut boxes[1], Box::new(1.0));
    scheduler.start(&mut boxes, to(1, 3.0, 0.2));
    (0..9).for_each(|_| scheduler.tick(&mut boxes, ms(100)));
    assert_eq!(boxes.map(|value| *value), [8.0, 3.0]);
}

#[test]
fn a_spring_keeps_the_velocity_of_whatever_it_replaces() {
    let line = Path::linear([[8.0, 0.0, 0.0]]).unwrap();
    let olders: [Box<dyn Animation<Transform>>; 5] = [
        Box::new(Ship.do_translate([8.0, 4.0, 0.0], 1).spring(0.2)),
        Box::new(
            Ship.do_translate([8.0, 4.0, 0.0], 0.1)
                .yoyo()
                .repeat(9)
                .speed(0.9),
        ),
        Box::new(Ship.do_path(line, 1)),
        Box::new(Tween::target(Translation::of(Ship).y(), 8.0, 1).ease(Ease::OutQuad)),
        Box::new(
            Sequence::new()
                .then(Ship.do_translate([8.0; 3], 0.5))
                .ease(Ease::InQuad),
        ),
    ];
    for older in olders {
        let (mut ship, mut scheduler) = (Transform::IDENTITY, Scheduler::new());
        let step = |scheduler: &mut Scheduler<_>, ship: &mut Transform| {
            let before = ship.translation;
            scheduler.tick(ship, ms(1));
            ship.translation - before
        };
        scheduler.start(&mut ship, older);
        scheduler.tick(&mut ship, ms(150));
        let (before, here) = (step(&mut scheduler, &mut ship), ship.translation);
        scheduler.start(&mut ship, Ship.do_translate(here, 1).spring(0.0));
        assert_eq!(ship.translation, here);
        let after = step(&mut scheduler, &mut ship);
        assert!(
            after.distance(before) < 0.02 * before.length(),
            "{before}, then {after}"
        );
    }
}

#[test]
fn a_counter_that_has_just_ticked_throws_no_spring() {
    let (mut count, mut scheduler) = (0_i32, Scheduler::new());
    let to = |end| Tween::field(|count: &mut i32| Some(count), end, 1);
    scheduler.start(&mut count, to(10));
    scheduler.tick(&mut count, ms(451));
    scheduler.start(&mut count, to(5).spring(0.0));
    scheduler.tick(&mut count, ms(150));
    assert_eq!(count, 5);
}

#[test]
fn a_script_may_start_a_new_spring_in_every_frame() {
    #[co::coroutine]
    fn follow(#[context] cx: &mut Frame<'_, Game>) {
        loop {
            cx.start(to(X, 8.0, 500).spring(0.2));
            yield_!();
        }
    }
    let (mut anew, _) = Stage::playing(follow());
    let (mut once, _) = Stage::playing(to(X, 8.0, 500).spring(0.2));
    for _ in 0..40 {
        assert!((anew.tick(16) - once.tick(16)).abs() < 0.02);
    }
    assert_eq!(anew.scheduler.len(), 2);
}

/// Values, and how often one has been looked up.
type Counted = (Vec<f32>, usize);

fn counted(at: usize, end: f32) -> Tween<Property<impl Target<World = Counted, Value = f32>>> {
    let find = Field::new(move |(values, looks): &mut Counted| {
        *looks += 1;
        values.get_mut(at)
    });
    Tween::target(find, end, 1)
}

#[test]
fn a_claim_looks_only_at_the_steps_on_its_value() {
    let looks_for_each = |count: usize, is_spread: bool| {
        let (mut world, mut scheduler) = ((vec![0.0; count], 0), Scheduler::new());
        let all = Sequence::stagger(0, (0..count).map(|at| counted(at, 8.0)));
        let older = scheduler.start(&mut world, Sequence::new().then(all));
        for at in 0..count {
            let looks = world.1;
            is_spread.then(|| scheduler.tick(&mut world, Duration::ZERO));
            world.1 = looks;
            assert!(scheduler.is_executing(older));
            scheduler.start(&mut world, counted(at, 1.0).spring(0.0));
        }
        assert!(!scheduler.is_executing(older));
        world.1 / count
    };
    for is_spread in [false, true] {
        let [short, long] = [100, 800].map(|count| looks_for_each(count, is_spread));
        assert!(long < 2 * short, "{short} looks, and then {long}");
    }
}

#[test]
fn a_long_sequence_keeps_its_rules_after_its_values_have_moved_in_memory() {
    let (mut world, mut scheduler) = ((vec![0.0; 100], 0), Scheduler::new());
    let relocate = |world: &mut Counted| {
        let copy = world.0.clone();
        std::mem::forget(std::mem::replace(&mut world.0, copy));
    };
    let all = Sequence::stagger(0, (0..100).map(|at| counted(at, 8.0)));
    scheduler.start(&mut world, all.insert(0.5, counted(7, -4.0).speed(4.0)));
    scheduler.tick(&mut world, ms(250));
    relocate(&mut world);
    scheduler.start(&mut world, counted(41, 1.0).speed(4.0));
    relocate(&mut world);
    (0..3).for_each(|_| scheduler.tick(&mut world, ms(250)));
    let mut expected = vec![8.0; 100];
    (expected[7], expected[41]) = (-4.0, 1.0);
    assert_eq!(world.0, expected);
}

#[test]
fn a_claim_looks_only_at_the_tweens_on_its_value() {
    let looks = |others: usize| {
        let (mut world, mut scheduler) = ((vec![0.0; others + 1], 0), Scheduler::new());
        let to = |at: usize| {
            Tween::field(
                move |world: &mut (Vec<f32>, u32)| {
                    world.1 += 1;
                    world.0.get_mut(at)
                },
                1.0,
                1,
            )
        };
        for at in 0..=others {
            scheduler.start(&mut world, to(at));
            scheduler.start(&mut world, to(others).punch(2));
            scheduler.start(&mut world, to(others).delay(9));
        }
        world.1 = 0;
        scheduler.start(&mut world, to(others));
        assert_eq!(
            scheduler
                .frame(&mut world)
                .tweens_of(Field::new(|world: &mut (Vec<f32>, u32)| world.0.get_mut(0)))
                .len(),
            1
        );
        world.1
    };
    assert_eq!(looks(10), looks(1000));
}

/// Starts and controls tweens at random on a few values, so that they keep taking them from one another.
fn meddle(cx: &mut Frame<'_, Game>, rng: &mut Rng) {
    let mut some =
        || to(Value(rng.usize(..4)), rng.f32(), rng.u64(..300)).delay(ms(rng.u64(..2) * 40));
    let (first, second, third) = (some(), some(), some());
    let mut chosen = cx.tweens_of(Value(rng.usize(..4)));
    match rng.u8(..14) {
        0 => _ = chosen.pause(),
        1 => _ = chosen.play_backwards(),
        2 => _ = chosen.restart(),
        3 => _ = chosen.kill(),
        4 => _ = cx.stop(Select::from(&*format!("{}", rng.u8(..3)))),
        5 => _ = cx.start(first.spring(0.2).auto_kill(false)),
        6 => _ = cx.start(pair(first, second.punch(2))),
        7 => _ = cx.start(pair(first, second)),
        8 => _ = cx.start(crowd(vec![rng.f32(); rng.usize(..5)])),
        9 | 10 => _ = cx.start(steps(first, second, third).yoyo().repeat(rng.u32(1..4))),
        _ => _ = cx.prepare(first).name(format!("{}", rng.u8(..3))).start(),
    }
}

type Move = Tween<co::tween::Property<Value>>;

#[co::coroutine(derive(Clone))]
fn pair(#[context] _cx: &mut Frame<'_, Game>, first: Move, second: Move) {
    yield_from!(all(first.clone(), second));
    yield_from!(first);
}

fn crowd(ends: Vec<f32>) -> Tween<co::tween::Batch<Values>> {
    Tween::batch(Values, ends, 0.3)
}

type ThreeMoves = ((((), Move), Move), Move);

fn steps(first: Move, second: Move, third: Move) -> Tween<co::tween::Steps<Game, ThreeMoves>> {
    Sequence::new().then(first).join(second).then(third)
}

#[test]
fn a_restore_in_every_frame_changes_no_bit() {
    let mut registry = Registry::new();
    registry
        .add_clone(to)
        .add_clone(pair)
        .add_clone(crowd)
        .add_clone(steps);
    for seed in crate::cuts::seeds() {
        let [plain, restored] = [false, true].map(|restores| {
            let (mut stage, rng) = (Stage::new(), &mut Rng::with_seed(seed));
            stage.game.values = vec![0.0; 4];
            Vec::from_iter((0..40).map(|_| {
                meddle(&mut stage.cx(), rng);
                if restores {
                    stage
                        .scheduler
                        .restore(&stage.scheduler.snapshot(&registry).unwrap());
                    stage.game = stage.game.clone();
                }
                (stage.tick(30), stage.game.clone(), stage.scheduler.len())
            }))
        });
        assert_eq!(plain, restored, "seed {seed}");
    }
}

#[test]
fn after_any_muddle_the_newest_move_has_the_last_word() {
    for seed in crate::cuts::seeds() {
        let (mut stage, rng) = (Stage::new(), &mut Rng::with_seed(seed));
        stage.game.values = vec![0.0; 4];
        for _ in 0..20 {
            meddle(&mut stage.cx(), rng);
            stage.tick(30);
        }
        // Whatever begins later is newer still, and so ends it.
        let newest = stage.cx().start_task(to(X, 7.0, 500).from(7.0));
        while newest.ending().is_none() {
            assert_eq!(stage.x(), 7.0, "seed {seed}");
            stage.tick(30);
        }
    }
}
