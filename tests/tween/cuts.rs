//! Seeded random timelines: where the frames fall must make no difference.

use std::time::Duration;

use coroutine_core::Ease;
use coroutine_core::prelude::*;
use fastrand::Rng;

use crate::stage::{Game, Stage, Value, ms};

struct Shape {
    /// How many values the timeline writes.
    values: usize,
    /// Whether its length is known before it plays, as easing it needs.
    is_measured: bool,
}

/// Multiples of 10 ms, so that events often share a moment.
fn some_time(rng: &mut Rng) -> Duration {
    ms(10 * rng.u64(0..6))
}

/// A callback that logs a name and every value.
fn witness(rng: &mut Rng) -> impl FnMut(&mut Frame<'_, Game>) + use<> {
    let name = rng.u16(..);
    move |cx| cx.world.log.push(format!("{name} {:?}", cx.world.values))
}

/// Gives a tween random settings, and wraps it in a sequence so that all have one type.
macro_rules! vary {
    ($rng:ident, $tween:expr) => {{
        let mut tween = $tween.repeat([1, 1, 1, 0, 2, 3, 7][$rng.usize(..7)]);
        if $rng.bool() {
            tween = tween.yoyo();
        }
        if $rng.bool() {
            tween = tween.delay(some_time($rng));
        }
        if $rng.u8(..4) == 0 {
            tween = tween.speed([0.7, 2.0, 15.0][$rng.usize(..3)]);
        }
        match $rng.u8(..6) {
            0 => Sequence::default().then(tween.on_loop(witness($rng))),
            1 => Sequence::default().then(tween.on_start(witness($rng)).on_complete(witness($rng))),
            _ => Sequence::default().then(tween),
        }
    }};
}

fn some_tween(rng: &mut Rng, value: Value, shape: &Shape) -> Sequence<Game> {
    let ease = Ease::ALL[rng.usize(..Ease::ALL.len())];
    let tween = Tween::target(value, rng.f32() * 10.0, some_time(rng)).ease(ease);
    match rng.u8(..11) {
        0 => vary!(rng, tween.relative()),
        1 => vary!(rng, tween.reversed()),
        2 => vary!(rng, tween.incremental()),
        3 if !shape.is_measured => vary!(rng, tween.at_speed(500.0)),
        4 => vary!(rng, tween.shake(5, 1)),
        5 => vary!(rng, tween.from(rng.f32())),
        6 => vary!(rng, tween.jump(2.0, 2)),
        _ => vary!(rng, tween),
    }
}

/// Steps that follow one another share `value`. One that overlaps others gets a fresh value, or
/// now and then fights them for theirs.
fn some_sequence(rng: &mut Rng, depth: u32, value: Value, shape: &mut Shape) -> Sequence<Game> {
    let mut sequence = Sequence::new().boxed();
    for _ in 0..rng.u8(1..5) {
        let kind = rng.u8(..8);
        let value = if kind < 2 && rng.u8(..4) > 0 {
            shape.values += 1;
            Value(shape.values - 1)
        } else {
            value
        };
        let step = if depth > 0 && rng.u8(..3) == 0 {
            some_sequence(rng, depth - 1, value, shape)
        } else {
            some_tween(rng, value, shape)
        };
        sequence = match kind {
            0 => sequence.join(step),
            1 => sequence.insert(some_time(rng), step),
            2 => sequence.interval(some_time(rng)),
            3 if rng.bool() => sequence.call(witness(rng)),
            3 => sequence.call_at(some_time(rng), witness(rng)),
            4 => sequence.prepend(step),
            _ => sequence.then(step),
        };
    }
    if shape.is_measured && rng.u8(..3) == 0 {
        return vary!(rng, sequence.ease(Ease::ALL[rng.usize(..Ease::ALL.len())]));
    }
    vary!(rng, sequence)
}

fn stage_for(seed: u64, speed: f32) -> Stage {
    let mut shape = Shape {
        values: 1,
        is_measured: seed % 2 == 1,
    };
    let sequence = some_sequence(&mut Rng::with_seed(seed), 2, Value(0), &mut shape);
    let mut stage = Stage::new();
    stage.game.values = vec![1.0; shape.values];
    stage.cx().start(sequence.speed(speed).auto_kill(false));
    stage
}

/// `TWEEN_SEEDS` asks for more.
pub fn seeds() -> std::ops::Range<u64> {
    0..std::env::var("TWEEN_SEEDS").map_or(300, |count| count.parse().unwrap())
}

#[test]
fn however_time_is_cut_the_values_and_callbacks_are_the_same() {
    let (mut callbacks, mut unfinished) = (0, 0);
    for seed in seeds() {
        let rng = &mut Rng::with_seed(!seed);
        let span = ms(rng.u64(1..100) * 10) + Duration::from_nanos(rng.u64(..2));
        let speed = [1.0, 1.0, 0.7, 15.0][rng.usize(..4)];
        let mut whole = stage_for(seed, speed);
        whole.scheduler.tick(&mut whole.game, span);
        callbacks += whole.game.log.len();
        unfinished += usize::from(!whole.cx().all_tweens().is_complete());

        let cutters: [fn(&mut Rng) -> Duration; 3] = [
            |_| ms(10),
            some_time,
            |rng| Duration::from_nanos(rng.u64(..40_000_000)),
        ];
        for cut in cutters {
            let (mut stage, mut left) = (stage_for(seed, speed), span);
            while !left.is_zero() {
                let frame = cut(rng).min(left);
                stage.scheduler.tick(&mut stage.game, frame);
                left -= frame;
            }
            assert_eq!(stage.game, whole.game, "seed {seed}");
        }
    }
    assert!(
        callbacks > 1000 && unfinished > 30,
        "the timelines are too dull"
    );
}

#[test]
fn nor_does_it_matter_going_backwards() {
    for seed in seeds() {
        let rng = &mut Rng::with_seed(!seed);
        let (ahead, back) = (rng.u64(1..100) * 10, rng.u64(1..50));
        let [whole, cut] = [1, back].map(|frames| {
            let mut stage = stage_for(seed, 1.0);
            stage.tick(ahead);
            stage.cx().all_tweens().play_backwards();
            (0..frames).for_each(|_| _ = stage.tick(back * 10 / frames));
            stage.cx().all_tweens().play_forwards();
            stage.tick(15);
            stage.game
        });
        assert_eq!(cut, whole, "seed {seed}");
    }
}

#[test]
fn seeking_ahead_and_playing_on_equals_playing_all_the_way() {
    for seed in seeds() {
        let rng = &mut Rng::with_seed(!seed);
        let moment = rng.u64(1..60) * 5;
        let (mut played, mut sought) = (stage_for(seed, 1.0), stage_for(seed, 1.0));
        played.tick(moment);
        sought.cx().all_tweens().seek(ms(moment));
        assert_eq!(sought.game.values, played.game.values, "seed {seed}");

        for stage in [&mut played, &mut sought] {
            stage.game.log.clear();
            stage.tick(300);
        }
        assert_eq!(sought.game, played.game, "seed {seed}");
    }
}

#[test]
fn seeking_back_equals_restarting_and_playing_to_there() {
    for seed in seeds() {
        let rng = &mut Rng::with_seed(!seed);
        let moment = rng.u64(1..60) * 5;
        let (mut played, mut sought) = (stage_for(seed, 1.0), stage_for(seed, 1.0));
        for stage in [&mut played, &mut sought] {
            stage.cx().all_tweens().complete();
        }
        played.cx().all_tweens().restart();
        played.tick(moment);
        sought.cx().all_tweens().seek(ms(moment));
        assert_eq!(sought.game.values, played.game.values, "seed {seed}");

        for stage in [&mut played, &mut sought] {
            stage.game.log.clear();
            stage.cx().all_tweens().complete();
        }
        assert_eq!(sought.game, played.game, "seed {seed}");
    }
}
