//! One frame of 100,000 `Vec3` tweens: on the scheduler, in a plain loop, and in two other crates.

mod peers;
#[path = "../support/mod.rs"]
mod support;

use std::hint::black_box;
use std::time::Duration;

use coroutine_core::Ease;
use coroutine_core::prelude::*;
use coroutine_core::tween::Target;
use coroutine_core::tween::glam::Vec3;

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
        let ease = match spec.easing {
            Easing::OutQuad => Ease::OutQuad,
            Easing::InOutCubic => Ease::InOutCubic,
            Easing::InQuart => Ease::InQuart,
            Easing::Linear => Ease::Linear,
        };
        let duration = Duration::from_secs_f32(spec.secs);
        scheduler.start(&mut positions, tween(index, spec.end, duration, ease));
    }
    ticking(scheduler)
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
        Tween::to(move |all: &mut Vec<Vec3>| all.get_mut(index), end, duration).ease(ease)
    };
    let looping =
        |index, end, duration, ease| data(index, end, duration, ease).yoyo().repeat_forever();
    let mut entries = [
        ("plain loop", peers::plain_loop(&specs)),
        ("tween crate, boxed", peers::tween_boxed(&specs)),
        ("keyframe crate, boxed", peers::keyframe_boxed(&specs)),
        ("hand-written run", peers::hand_written_runs(&specs)),
        ("ours, data target", on_scheduler(&specs, data)),
        ("ours, closure target", on_scheduler(&specs, closure)),
        ("ours, endless yoyo", on_scheduler(&specs, looping)),
    ]
    .map(|(name, frame)| (name, frame, starts(&specs)));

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
    let (plain, boxed) = (&results[0], &results[1]);
    for result in &results {
        println!(
            "  {:<22} {:6.2} ns a tween  {:5.2} x plain  {} allocations",
            result.name,
            result.nanos_per(TWEENS as u64 * u64::from(frames_in_a_row)),
            result.ratio_to(plain),
            result.allocations,
        );
    }
    for ours in &results[4..] {
        report_target(
            &format!("{} to plain loop", ours.name),
            ours.ratio_to(plain),
            3.0,
        );
        report_target(
            &format!("{} to tween crate", ours.name),
            ours.ratio_to(boxed),
            1.0,
        );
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
}
