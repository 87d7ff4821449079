//! One frame of 100,000 `Vec3` tweens: on the scheduler, in a plain loop, and in two other crates.
//! Then the frames of sequences.

mod peers;
mod sequences;
#[path = "../support/mod.rs"]
mod support;

use std::hint::black_box;
use std::time::Duration;

use coroutine_core::Ease;
use coroutine_core::prelude::*;
use coroutine_core::tween::glam::Vec3;
use coroutine_core::tween::{Field, Target};

use support::{Contender, compare, report_target, selected};

const TWEENS: usize = 100_000;
const FRAMES: u32 = 1000;
/// A power of two, so that the peers' `f32` clocks add up exactly and all results can be compared.
const FRAME_SECS: f32 = 1.0 / 64.0;

#[derive(Clone, Copy)]
enum Easing {
    OutQuad,
    InOutCubic,
    InQuart,
    Linear,
}

impl Easing {
    fn ours(self) -> Ease {
        match self {
            Self::OutQuad => Ease::OutQuad,
            Self::InOutCubic => Ease::InOutCubic,
            Self::InQuart => Ease::InQuart,
            Self::Linear => Ease::Linear,
        }
    }
}

/// One tween of a workload.
#[derive(Clone, Copy)]
struct Spec {
    start: Vec3,
    end: Vec3,
    secs: f32,
    easing: Easing,
}

/// Moves the positions on by one frame.
type FrameFn = Box<dyn FnMut(&mut Vec<Vec3>)>;

struct Position(usize);

impl Target for Position {
    type World = Vec<Vec3>;
    type Value = Vec3;

    fn get(&self, positions: &mut Vec<Vec3>) -> Option<Vec3> {
        positions.get(self.0).copied()
    }

    fn set(&self, positions: &mut Vec<Vec3>, value: Vec3) -> Option<()> {
        positions.get_mut(self.0).map(|position| *position = value)
    }
}

fn starts(specs: &[Spec]) -> Vec<Vec3> {
    specs.iter().map(|spec| spec.start).collect()
}

/// Starts what `tween` makes of each spec's index, end, duration and easing.
fn on_scheduler<T: co::tween::Animation<Vec<Vec3>>>(
    specs: &[Spec],
    tween: impl Fn(usize, Vec3, Duration, Ease) -> T,
) -> FrameFn {
    let (mut scheduler, mut positions) = (Scheduler::new(), starts(specs));
    for (index, spec) in specs.iter().enumerate() {
        let duration = Duration::from_secs_f32(spec.secs);
        scheduler.start(
            &mut positions,
            tween(index, spec.end, duration, spec.easing.ours()),
        );
    }
    ticking(scheduler)
}

/// A batch has one curve, so this needs specs that all have the same.
fn as_batch(specs: &[Spec]) -> FrameFn {
    let all = Field::new(|all: &mut Vec<Vec3>| Some(&mut all[..]));
    let batch = Tween::batch(all, specs.iter().map(|spec| spec.end), 0);
    let batch = batch
        .durations(|index| specs[index].secs)
        .ease(specs[0].easing.ours());
    let mut scheduler = Scheduler::new();
    scheduler.start(&mut starts(specs), batch);
    ticking(scheduler)
}

/// While a punch exists, each tween checks whether one has touched its value.
fn beside_a_punch(mut frame: FrameFn) -> FrameFn {
    Box::new(move |positions| {
        let _punch = Tween::target(Position(0), Vec3::ONE, 1).punch(1);
        frame(positions);
    })
}

fn ticking(mut scheduler: Scheduler<Vec<Vec3>>) -> FrameFn {
    Box::new(move |positions| scheduler.tick(positions, Duration::from_secs_f32(FRAME_SECS)))
}

/// Contenders take turns of `frames_in_a_row` frames, and push one another out of the cache.
fn workload(name: &str, easings: &[Easing], frames_in_a_row: u32) {
    let name = &format!("{name}, {frames_in_a_row} frames in a row");
    if !selected(name) {
        return;
    }
    // Long enough that none ends while it is measured.
    let spec = |index: usize| Spec {
        start: Vec3::splat((index % 7) as f32),
        end: Vec3::new(100.0, 200.0, (index % 300) as f32),
        secs: 60.0 + (index % 40) as f32,
        easing: easings[index % easings.len()],
    };
    let specs: Vec<Spec> = (0..TWEENS).map(spec).collect();
    let data =
        |index, end, duration, ease: Ease| Tween::target(Position(index), end, duration).ease(ease);
    let closure = |index: usize, end, duration, ease: Ease| {
        Tween::field(move |all: &mut Vec<Vec3>| all.get_mut(index), end, duration).ease(ease)
    };
    let looping =
        |index, end, duration, ease| data(index, end, duration, ease).yoyo().repeat_forever();
    let mut entries = vec![
        ("plain loop", peers::plain_loop(&specs)),
        ("tween crate, boxed", peers::tween_boxed(&specs)),
        ("keyframe crate, boxed", peers::keyframe_boxed(&specs)),
        ("hand-written run", peers::hand_written_runs(&specs)),
        ("ours, data target", on_scheduler(&specs, data)),
        ("ours, closure target", on_scheduler(&specs, closure)),
        ("ours, endless yoyo", on_scheduler(&specs, looping)),
        (
            "ours, beside a punch",
            beside_a_punch(on_scheduler(&specs, data)),
        ),
    ];
    entries.extend((easings.len() == 1).then(|| ("ours, one batch", as_batch(&specs))));
    let with_positions = |(name, frame)| (name, frame, starts(&specs));
    let mut entries: Vec<_> = entries.into_iter().map(with_positions).collect();

    let contenders = entries.iter_mut().map(|(name, frame, positions)| {
        Contender::new(name, move || {
            (0..frames_in_a_row).for_each(|_| frame(black_box(positions)));
        })
    });
    let results = compare(FRAMES / frames_in_a_row, contenders.collect());

    let expected = &entries[0].2;
    for (name, _, positions) in &entries {
        let agree = |(found, expected): (&Vec3, &Vec3)| found.abs_diff_eq(*expected, 1e-3);
        assert!(
            positions.iter().zip(expected).all(agree),
            "{name} did other work"
        );
    }

    println!("{name}: {TWEENS} Vec3 tweens");
    let plain = &results[0];
    for result in &results {
        println!(
            "  {:<22} {:6.2} ns a tween  {:5.2} x plain  {} allocations",
            result.name,
            result.nanos_per(TWEENS as u64 * u64::from(frames_in_a_row)),
            result.ratio_to(plain),
            result.allocations,
        );
    }
    report_target("data target to plain loop", results[4].ratio_to(plain), 3.0);
    if let Some(batch) = results.get(8) {
        report_target("batch to plain loop", batch.ratio_to(plain), 1.2);
    }
}

fn main() {
    use Easing::{InOutCubic, InQuart, Linear, OutQuad};
    for frames_in_a_row in [25, 5] {
        workload("one easing", &[OutQuad], frames_in_a_row);
        workload(
            "four easings",
            &[OutQuad, InOutCubic, InQuart, Linear],
            frames_in_a_row,
        );
    }
    sequences::run();
}
