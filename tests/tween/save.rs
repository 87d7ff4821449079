use std::time::Duration;

use coroutine_core::Ease;
use coroutine_core::prelude::*;
use coroutine_core::save::Registry;
use coroutine_core::tween::older::{Jumping, Offset};
use coroutine_core::tween::{
    Animation, ColorSpace, CubicBezier, Facing, Path, Scale, Spring, Transform, TunedEase,
};
use fastrand::Rng;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value as Json, json};

use crate::batch::Values;
use crate::stage::{Game, Stage, X, Y, errors_of, ms, to};
use crate::transform::Ship;

trait Saved<W>: Animation<W> + Clone + Serialize + DeserializeOwned {}

impl<W, T: Animation<W> + Clone + Serialize + DeserializeOwned> Saved<W> for T {}

/// Uses every kind of step and setting that can be saved.
fn cutscene() -> impl Saved<Game> {
    let path = Sequence::chain([3.0, 1.0].map(|stop| to(Y, stop, 0).at_speed(20.0)));
    Sequence::new()
        .then(to(X, 8.0, 100).ease(Ease::OutBack).relative().delay(ms(30)))
        .join(path.yoyo().repeat(3))
        .interval(ms(40))
        .then(to(X, 2.0, 100).shake(4, 9))
        .then(to(X, 1.0, 20).incremental().repeat(5).speed(0.5))
        .insert(
            ms(900),
            to(Y, 5.0, 90)
                .ease(CubicBezier::new(0.2, 0.1, 0.2, 1.0))
                .reversed(),
        )
        .yoyo()
        .repeat(3)
        .speed(1.3)
}

/// The world after each frame, with the tween passed through `copy` before each.
fn history<W: Clone, T: Saved<W>>(mut world: W, mut tween: T, copy: impl Fn(&T) -> T) -> Vec<W> {
    let (mut scheduler, mut history) = (Scheduler::new(), Vec::new());
    while let Step::Yielded(_) = tween.step(&mut scheduler.frame(&mut world)) {
        history.push(world.clone());
        tween = copy(&tween);
        scheduler.begin_frame(Duration::from_nanos(16_666_667));
    }
    history.push(world);
    history
}

fn assert_survives<W: Clone + PartialEq + std::fmt::Debug, T: Saved<W>>(world: W, tween: T) {
    let copies: [fn(&T) -> T; 4] = [
        |tween| ron::from_str(&ron::to_string(tween).unwrap()).unwrap(),
        |tween| rmp_serde::from_slice(&rmp_serde::to_vec(tween).unwrap()).unwrap(),
        |tween| serde_json::from_str(&serde_json::to_string(tween).unwrap()).unwrap(),
        |tween| postcard::from_bytes(&postcard::to_allocvec(tween).unwrap()).unwrap(),
    ];
    let expected = history(world.clone(), tween.clone(), T::clone);
    assert!(expected.len() > 10);
    for copy in copies {
        assert_eq!(history(world.clone(), tween.clone(), copy), expected);
    }
}

#[test]
fn saving_and_loading_in_every_frame_changes_nothing() {
    assert_survives(Stage::new().game, cutscene());
    let flight = Sequence::new()
        .then(Ship.do_translate([3.0, 4.0, 5.0], ms(300)))
        .join(Ship.do_rotate([50.0; 3], ms(200)))
        .then(Ship.do_scale([0.5; 3], ms(100)).punch(3));
    assert_survives(Transform::IDENTITY, flight);
}

/// The kinds that format 1 did not have. postcard does not show what they were.
fn show() -> impl Saved<Game> {
    let crowd = Tween::batch(Values, [5.0, 6.0], ms(90)).delays(|i| i as f32 * 0.05);
    let rows = Sequence::stagger(ms(40), [X, Y].map(|row| to(row, 1.0, 80).from(7.0)));
    let swing = Ease::OutElastic.with_swing(2.0, 0.4);
    Sequence::new()
        .then(crowd.starts(|_| 2.0))
        .then(rows.ease(Ease::OutBounce).formerly::<Ease>())
        .join(to(Y, 1.0, 200).punch(3).formerly::<Offset>())
        .then(to(X, 3.0, 60).spring(0.3).formerly::<Spring>())
        .prepend(
            to(X, 9.0, 70)
                .ease(swing)
                .jump(2.0, 2)
                .formerly::<Jumping<TunedEase>>(),
        )
        .yoyo()
        .repeat(3)
}

fn stunt() -> impl Saved<Transform> {
    let path = Path::catmull_rom([[1.0, 2.0], [3.0, 0.0]])
        .unwrap()
        .closed();
    let glow = Tween::target(Scale::of(Ship), [0.2, 0.4, 0.9].into(), ms(100));
    let flight = Sequence::new()
        .then(Ship.do_rotate_2d(500.0, ms(200)).relative().reversed())
        .then(Ship.do_path(path, 0).at_speed(30.0).facing(Facing::Z))
        .then(Ship.do_look_at([4.0, 4.0, 0.0], Facing::Y_2D, ms(100)))
        .join(Ship.do_translate_2d([1.0, 1.0], ms(100)))
        .join(glow.color(ColorSpace::Oklab));
    flight.repeat(2)
}

#[test]
fn so_it_is_with_batches_paths_turns_and_eased_sequences() {
    assert_survives(Stage::new().game, show());
    assert_survives(Transform::IDENTITY, stunt());
}

/// Checks a line of `golden/v2.jsonl`: a tween in its 36th frame, as JSON and in postcard.
fn assert_golden<W: Clone + PartialEq + std::fmt::Debug, T: Saved<W>>(
    line: usize,
    world: W,
    tween: T,
) {
    let golden = include_str!("golden/v2.jsonl").lines().nth(line).unwrap();
    let (json, bytes): (T, Vec<u8>) = serde_json::from_str(golden).unwrap();
    let expected = history(world.clone(), tween.clone(), T::clone);
    for loaded in [json, postcard::from_bytes(&bytes).unwrap()] {
        let frame = std::cell::Cell::new(0);
        let swap = |own: &T| match frame.replace(frame.get() + 1) {
            35 => loaded.clone(),
            _ => own.clone(),
        };
        assert_eq!(history(world.clone(), tween.clone(), swap), expected);
    }
}

#[test]
fn saves_of_format_2_load() {
    assert_golden(0, Stage::new().game, show());
    assert_golden(1, Transform::IDENTITY, stunt());
}

#[test]
fn a_save_keeps_a_springs_velocity_and_a_tweens_direction() {
    let spring = || to(X, 8.0, 300).spring(0.4);
    let mut registry = Registry::new();
    registry.add("spring", spring).add("slide", to);
    let (mut stage, thrown) = Stage::playing(spring());
    let back = stage.cx().start(to(Y, 9.0, 900));
    stage.tick(150);
    stage.cx().tweens(thrown).retarget(-2.0);
    stage.cx().tweens(back).play_backwards();
    let saved = postcard::to_allocvec(&stage.scheduler.save(&registry).unwrap()).unwrap();
    let (game, mut scheduler) = (stage.game.clone(), Scheduler::new());
    let mut bytes = postcard::Deserializer::from_bytes(&saved);
    scheduler.load(registry.read(&mut bytes).unwrap());
    let mut loaded = Stage { game, scheduler };
    assert_eq!(loaded.trace::<9>(10), stage.trace(10));
    assert_eq!(loaded.game, stage.game);
}

#[test]
fn a_schedulers_snapshot_and_save_keep_tweens_and_the_control_of_them() {
    let mut registry = Registry::new();
    registry.add("cutscene", cutscene).add("slide", to);
    let (mut stage, scene) = Stage::playing(cutscene());
    let kept = stage.cx().start(to(Y, 1.0, 10).auto_kill(false));
    stage.trace::<20>(16);

    let game = stage.game.clone();
    let snapshot = stage.scheduler.snapshot(&registry).unwrap();
    let saved = serde_json::to_value(stage.scheduler.save(&registry).unwrap()).unwrap();
    let play_on = |stage: &mut Stage| {
        assert_eq!(stage.cx().all_tweens().handles(), [scene, kept]);
        assert!(stage.cx().tweens(kept).is_complete());
        let before: [f32; 40] = stage.trace(16);
        stage.cx().all_tweens().restart();
        (before, stage.trace::<40>(16), stage.game.clone())
    };
    let expected = play_on(&mut stage);

    stage.game = game.clone();
    stage.scheduler.restore(&snapshot);
    assert_eq!(play_on(&mut stage), expected);

    let mut scheduler = Scheduler::new();
    scheduler.load(registry.read(saved).unwrap());
    assert_eq!(play_on(&mut Stage { game, scheduler }), expected);
}

#[test]
fn a_tween_with_a_closure_makes_saving_fail_by_name() {
    let mut registry = Registry::new();
    registry.add("slide", to);
    let mut stage = Stage::new();
    let tween = to(X, 1.0, 100).on_complete(|_| {});
    stage.cx().prepare(tween).name("fade").start();
    let error = stage.scheduler.save(&registry).err().unwrap();
    assert!(error.to_string().contains("fade"), "{error}");
}

fn saved_after<T: Saved<Game>>(mut tween: T, millis: u64) -> T {
    let mut stage = Stage::new();
    stage.tick(millis);
    tween.step(&mut stage.cx());
    tween.step(&mut stage.cx());
    tween
}

fn load_like<T: Saved<Game>>(_: &T, saved: Json) -> serde_json::Result<T> {
    serde_json::from_value(saved)
}

#[test]
fn an_impossible_state_is_refused_with_the_reason() {
    let tween = saved_after(cutscene(), 50);
    for (path, value, reason) in [
        ("/plan/run", json!(3), "past its last run"),
        ("/phase", json!("Complete"), "phase does not fit"),
        ("/plan/run", json!(1), "run that never starts"),
        ("/track/places", json!(["Then"]), "6 steps but places for 1"),
        (
            "/track/list/1/phase",
            json!("Playing"),
            "without a start value",
        ),
        ("/track/list/1/position", json!(u64::MAX), "past its end"),
        (
            "/track/list/1/track/state/extras/curve/CubicBezier/0",
            json!(7),
            "x between 0 and 1",
        ),
    ] {
        let mut saved = serde_json::to_value(&tween).unwrap();
        *saved.pointer_mut(path).unwrap() = value;
        let error = load_like(&tween, saved).err().expect(path).to_string();
        assert!(error.contains(reason), "{path}: {error}");
    }
}

fn leaves<'j>(json: &'j mut Json, found: &mut Vec<&'j mut Json>) {
    match json {
        Json::Array(items) => items.iter_mut().for_each(|item| leaves(item, found)),
        Json::Object(fields) => fields.values_mut().for_each(|field| leaves(field, found)),
        leaf => found.push(leaf),
    }
}

/// Keeps a leaf's type, so that the damage gets past the parser.
fn damage(leaf: &mut Json, rng: &mut Rng) {
    let phases = ["Waiting", "Playing", "RunEnded", "Complete"];
    let numbers = [
        0,
        1,
        2,
        3,
        rng.u64(..1 << 30),
        rng.u64(..),
        u64::MAX - 1,
        u64::MAX,
    ];
    *leaf = match &*leaf {
        Json::Bool(flag) => json!(!flag),
        Json::Number(number) if number.is_f64() => json!(rng.choice([0.0, -1.0, 1e-40, 1e39])),
        Json::Number(_) => json!(rng.choice(numbers)),
        Json::String(name) if phases.contains(&&**name) => json!(rng.choice(phases)),
        _ => json!(rng.choice(["Restart", "Yoyo", "Incremental", "Then", "Join"])),
    };
}

#[test]
fn a_damaged_save_is_refused_or_plays_without_a_panic_or_a_hang() {
    assert_withstands_damage(cutscene());
    assert_withstands_damage(show());
}

fn assert_withstands_damage(tween: impl Saved<Game>) {
    let (mut refused, mut loaded) = (0, 0);
    for seed in 0..crate::cuts::seeds().end * 10 {
        let rng = &mut Rng::with_seed(seed);
        let tween = saved_after(tween.clone(), rng.u64(..2400));
        let mut saved = serde_json::to_value(&tween).unwrap();
        let mut found = Vec::new();
        leaves(&mut saved, &mut found);
        for _ in 0..rng.u8(1..8) {
            let index = rng.usize(..found.len());
            damage(found[index], rng);
        }
        let Ok(tween) = load_like(&tween, saved) else {
            refused += 1;
            continue;
        };
        loaded += 1;
        let errors = errors_of(|| {
            let (mut stage, handle) = Stage::playing(tween);
            stage.trace::<3>(100);
            stage.cx().tweens(handle).seek(ms(rng.u64(..3000)));
            stage.tick(3_600_000);
            stage.cx().tweens(handle).complete();
            stage.cx().tweens(handle).restart();
        });
        let has_panicked = errors.iter().any(|error| error.contains("panicked"));
        assert!(!has_panicked, "seed {seed}: {errors:?}");
    }
    assert!(
        refused > 300 && loaded > 300,
        "{refused} refused, {loaded} loaded"
    );
}
