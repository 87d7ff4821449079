//! One registration covers every shape of tween on a target.

use std::fmt::Debug;

use coroutine_core::prelude::*;
use coroutine_core::tween::{
    ColorSpace, CubicBezier, Facing, Path, Scale, Target, TargetExt, Transform, Translation,
};
use coroutine_core::{Ease, IdMap, Registry, target};
use serde::{Deserialize, Serialize};

use crate::stage::{Game, Stage, Value, X, Y, ms, to};
use crate::transform::Ship;

type Copier<W> = fn(&mut Scheduler<W>, &Registry<W>);

/// Plays what `start` starts: untouched, and passed through a snapshot or a save in every frame.
fn assert_is_covered<W>(registry: &Registry<W>, world: &W, start: fn(&mut Frame<'_, W>))
where
    W: Clone + PartialEq + Debug,
{
    let copies: [Copier<W>; 4] = [
        |_, _| {},
        |scheduler, registry| scheduler.restore(&scheduler.snapshot(registry).unwrap()),
        |scheduler, registry| {
            let saved = serde_json::to_value(scheduler.save(registry).unwrap()).unwrap();
            scheduler.load(registry.read(saved).unwrap());
        },
        |scheduler, registry| {
            let saved = postcard::to_allocvec(&scheduler.save(registry).unwrap()).unwrap();
            let mut bytes = postcard::Deserializer::from_bytes(&saved);
            scheduler.load(registry.read(&mut bytes).unwrap());
        },
    ];
    let histories = copies.map(|copy| {
        let (mut world, mut scheduler) = (world.clone(), Scheduler::new());
        start(&mut scheduler.frame(&mut world));
        let frame = |index| {
            scheduler.tick(&mut world, ms(70));
            copy(&mut scheduler, registry);
            if index == 9 {
                assert!(scheduler.frame(&mut world).all_tweens().play_backwards() > 0);
            }
            scheduler.present(&mut world, |world| world.clone())
        };
        (0..20).map(frame).collect::<Vec<W>>()
    });
    assert_ne!(&histories[0][5], world);
    (histories.iter()).for_each(|history| assert_eq!(history, &histories[0]));
}

#[test]
fn of_a_target() {
    let mut registry = Registry::new();
    registry.add_tweens("value", Value);
    assert_is_covered(&registry, &Stage::new().game, |cx| {
        cx.start(to(X, 4.0, 900).spring(0.3));
        cx.start(to(X, 1.0, 900).shake(5, 1));
        let stops = Sequence::stagger(0.1, [1.0, 2.0].map(|end| to(Y, end, 100).jump(1.0, 1)));
        let curve = CubicBezier::new(0.2, 0.1, 0.2, 1.0);
        let steps = Sequence::new()
            .then(to(Y, 3.0, 300).ease(curve))
            .interval(0.1);
        let steps = steps.ease(Ease::OutBack.with_overshoot(3.0));
        cx.start(Sequence::new().then(stops).then(steps).repeat(2));
    });
}

#[test]
fn of_a_transform() {
    let mut registry = Registry::new();
    registry.add_transform_tweens("ship", || Ship);
    assert_is_covered(&registry, &Transform::IDENTITY, |cx| {
        let path = || Path::catmull_rom([[1.0, 2.0], [3.0, 0.0]]).unwrap();
        cx.start(Ship.do_scale([0.3; 3], 1).punch(4));
        cx.start(Tween::target(Scale::of(Ship).z(), 3.0, 1));
        cx.start(Ship.do_scale_2d([2.0, 3.0], 1).spring(0.1));
        let steps = Sequence::new()
            .then(Ship.do_path(path(), 0.1).facing(Facing::X_2D))
            .then(Ship.do_path(path(), 0.1).relative().ease(Ease::InQuad))
            .then(Ship.do_translate([1.0; 3], 0.1).jump([0.0, 1.0, 0.0], 1))
            .then(Ship.do_translate_2d([5.0, 5.0], 0.1))
            .join(Tween::target(Translation::of(Ship).z(), 3.0, 0.1))
            .then(Ship.do_look_at([0.0; 3], Facing::Z, 0.1))
            .then(Ship.do_rotate_2d(400.0, 0.5).relative());
        cx.start(steps);
    });
}

#[test]
fn of_a_colour() {
    #[derive(Clone, Serialize, Deserialize)]
    struct Tint;

    impl Target for Tint {
        type World = [f32; 4];
        type Value = [f32; 4];

        fn get(&self, color: &mut [f32; 4]) -> Option<[f32; 4]> {
            Some(*color)
        }

        fn set(&self, color: &mut [f32; 4], value: [f32; 4]) -> Option<()> {
            *color = value;
            Some(())
        }

        fn identity(&self) -> Option<co::Mark> {
            Some(co::Mark::of(&()))
        }
    }

    let mut registry = Registry::new();
    registry
        .add_tweens("tint", || Tint)
        .add_tweens("fade", || Tint.alpha());
    assert_is_covered(&registry, &[1.0, 0.0, 0.0, 1.0], |cx| {
        cx.start(Tween::target(Tint, [0.0, 1.0, 0.0, 1.0], 1).color(ColorSpace::Oklab));
        cx.start(Tween::target(Tint.alpha(), 0.0, 1));
    });
}

#[test]
fn a_loaded_tween_is_found_and_retargeted_under_its_new_id() {
    let mut registry = Registry::new();
    registry.add_tweens("value", Value);
    let (mut stage, handle) = Stage::playing(to(X, 4.0, 400).spring(0.0));
    let saved = serde_json::to_value(stage.scheduler.save(&registry).unwrap()).unwrap();
    let mut ids = IdMap::new().ids(|Value(old)| Some(Value(old + 1)));
    let loaded = registry.read(saved).unwrap().map_ids(&registry, &mut ids);
    stage.scheduler.load(loaded.unwrap());
    assert!(stage.cx().tweens_of(X).handles().is_empty());
    assert_eq!(stage.cx().tweens_of(Y).handles(), [handle]);
    stage.cx().tweens(handle).retarget(7.0);
    stage.tick(9000);
    assert_eq!(stage.game.values, [0.0, 7.0]);
}

#[test]
fn a_callback_is_never_dropped_to_make_a_tween_fit() {
    let mut registry = Registry::new();
    registry.add_tweens("value", Value);
    let steps = || Sequence::new().then(to(X, 1.0, 100)).boxed();
    let step = to(X, 1.0, 100).on_start(|_| ());
    for steps in [
        steps().call(|_| ()),
        steps().on_kill(|_| ()),
        steps().then(step),
    ] {
        let (stage, _) = Stage::playing(steps);
        assert!(stage.scheduler.save(&registry).is_err());
        assert!(stage.scheduler.snapshot(&registry).is_err());
    }
}

#[test]
fn of_a_point_with_its_axes_and_paths_and_of_a_slice() {
    type Field = (Vec<[f32; 3]>, [f32; 2]);
    target!(Spot(index: usize): [f32; 3] = |field: Field| *field.0.get_mut(index)?);
    target!(Bars: [f32] = |field: Field| field.1);

    let mut registry = Registry::new();
    registry
        .add_tweens("spot", Spot)
        .add_tweens("bars", || Bars);
    assert_is_covered(&registry, &(vec![[0.0; 3]; 3], [0.0; 2]), |cx| {
        let path = || Path::catmull_rom([[1.0, 2.0], [3.0, 0.0]]).unwrap();
        let curve = CubicBezier::new(0.0, 0.0, 0.58, 1.0);
        cx.start(Tween::path(Spot(0), path(), 1).ease(curve));
        cx.start(Tween::target(Spot(0).y(), 9.0, 0.2).delay(0.2).spring(0.1));
        let steps = Sequence::new().then(Tween::path(Spot(1), path(), 0.4));
        cx.start(Box::new(steps.join(Tween::target(
            Spot(2).xy(),
            [1.0; 2].into(),
            1,
        ))));
        let rise = Tween::batch(Bars, [1.0, 2.0], 0.5).ease(Ease::OutBack.with_overshoot(2.0));
        cx.start(
            Sequence::new()
                .then(rise.clone())
                .then(rise.starts(|_| 5.0)),
        );
    });
}

#[test]
fn a_sequence_that_is_a_clean_up_is_covered_too() {
    let mut registry = Registry::new();
    registry.add_tweens("value", Value);
    let (mut stage, steps) = (Stage::new(), Sequence::new().then(to(Y, 4.0, 100)));
    let run = stage
        .cx()
        .prepare(to(X, 1.0, 900))
        .finally_start(steps)
        .start();
    let saved = serde_json::to_value(stage.scheduler.save(&registry).unwrap()).unwrap();
    stage.scheduler.load(registry.read(saved).unwrap());
    stage.cx().terminate(run);
    stage.tick(50);
    assert_eq!(stage.y(), 2.0);
}

#[test]
fn a_tween_in_a_script_can_be_polished_and_keep_its_saves() {
    macro_rules! release {
        ($($setting:tt)*) => {{
            #[co::coroutine(derive(Serialize, Deserialize))]
            fn slide(#[context] _cx: &mut Frame<'_, Game>) {
                yield_from!(to(X, 8.0, 400)$($setting)*, state = Slide);
            }
            let mut registry = Registry::new();
            registry.add_serde("slide", slide);
            (registry, Stage::playing(slide()).0)
        }};
    }
    let releases = [
        release!(.delay(0)),
        release!(.ease(CubicBezier::new(0.25, 0.1, 0.25, 1.0))),
        release!(.spring(0.0)),
        release!(.jump(2.0, 1).ease(Ease::InQuad)),
        release!(.punch(3)),
    ];
    let (registries, stages): (Vec<_>, Vec<_>) = releases.into_iter().unzip();
    for (old, mut stage) in registries.iter().zip(stages) {
        stage.tick(100);
        let saved = postcard::to_allocvec(&stage.scheduler.save(old).unwrap()).unwrap();
        let (game, expected) = (stage.game.clone(), stage.trace::<4>(100));
        for new in &registries {
            let mut bytes = postcard::Deserializer::from_bytes(&saved);
            stage.game = game.clone();
            stage.scheduler.load(new.read(&mut bytes).unwrap());
            assert_eq!(stage.trace(100), expected);
        }
    }
}
