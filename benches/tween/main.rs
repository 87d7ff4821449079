//! One frame of 100,000 `Vec3` tweens: on the scheduler, in a plain loop, and in two other crates.
//! Then the frames of sequences.

mod peers;
mod sequences;
#[path = "../support/mod.rs"]
mod support;

use std::cell::RefCell;
use std::hint::black_box;
use std::time::Duration;

use coroutine_core::prelude::*;
use coroutine_core::tween::glam::Vec3;
use coroutine_core::tween::{Field, Property};
use coroutine_core::{Ease, target};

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

target!(Position(index: usize): Vec3 = |all: Vec<Vec3>| *all.get_mut(index)?);

fn starts(specs: &[Spec]) -> Vec<Vec3> {
    specs.iter().map(|spec| spec.start).collect()
}

/// Starts what `tween` makes of each spec's index, end, duration and easing.
fn on_scheduler<T: co::tween::Animation<Vec<Vec3>>>(
    specs: &[Spec],
    tween: impl Fn(usize, Vec3, Duration, Ease) -> T,
) -> Scheduler<Vec<Vec3>> {
    let (mut scheduler, mut positions) = (Scheduler::new(), starts(specs));
    for (index, spec) in specs.iter().enumerate() {
        let duration = Duration::from_secs_f32(spec.secs);
        scheduler.start(
            &mut positions,
            tween(index, spec.end, duration, spec.easing.ours()),
        );
    }
    scheduler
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

/// Each frame is presented too.
fn beside_a_punch(specs: &[Spec]) -> FrameFn {
    let mut scheduler = on_scheduler(specs, data);
    scheduler.start(
        &mut starts(specs),
        Tween::target(Position(0), Vec3::ONE, 1000).punch(1),
    );
    Box::new(move |positions| {
        scheduler.tick(positions, Duration::from_secs_f32(FRAME_SECS));
        scheduler.present(positions, |positions| _ = black_box(positions));
    })
}

fn data(index: usize, end: Vec3, duration: Duration, ease: Ease) -> Tween<Property<Position>> {
    Tween::target(Position(index), end, duration).ease(ease)
}

type Make = fn(&[Spec]) -> FrameFn;

/// The plain loop is first, and the last is a batch.
const CONTENDERS: [(&str, Make); 10] = [
    ("plain loop", peers::plain_loop),
    ("tween crate, boxed", peers::tween_boxed),
    ("keyframe crate, boxed", peers::keyframe_boxed),
    ("hand-written run", peers::hand_written_runs),
    ("ours, data target", |specs| {
        ticking(on_scheduler(specs, data))
    }),
    ("ours, closure target", |specs| {
        ticking(on_scheduler(specs, |index, end, duration, ease| {
            Tween::field(move |all: &mut Vec<Vec3>| all.get_mut(index), end, duration).ease(ease)
        }))
    }),
    ("ours, endless yoyo", |specs| {
        ticking(on_scheduler(specs, |index, end, duration, ease| {
            data(index, end, duration, ease).yoyo().repeat_forever()
        }))
    }),
    ("ours, beside a punch", beside_a_punch),
    ("ours, types in turn", types_in_turn),
    ("ours, one batch", as_batch),
];

/// No two neighbours in start order are of one type, so each is called through its box.
fn types_in_turn(specs: &[Spec]) -> FrameFn {
    let (mut scheduler, mut positions) = (Scheduler::new(), starts(specs));
    for (
        index,
        Spec {
            end, secs, easing, ..
        },
    ) in specs.iter().enumerate()
    {
        let by_closure = Tween::field(move |all: &mut Vec<Vec3>| all.get_mut(index), *end, *secs);
        let by_data = Tween::target(Position(index), *end, *secs);
        match index % 2 {
            0 => scheduler.start(&mut positions, by_data.ease(easing.ours())),
            _ => scheduler.start(&mut positions, by_closure.ease(easing.ours())),
        };
    }
    ticking(scheduler)
}

/// Long enough that none ends while it is measured.
fn specs(count: usize, easings: &[Easing]) -> Vec<Spec> {
    let spec = |index: usize| Spec {
        start: Vec3::splat((index % 7) as f32),
        end: Vec3::new(100.0, 200.0, (index % 300) as f32),
        secs: 60.0 + (index % 40) as f32,
        easing: easings[index % easings.len()],
    };
    (0..count).map(spec).collect()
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
    let specs = specs(TWEENS, easings);
    let entries = CONTENDERS[..CONTENDERS.len() - usize::from(easings.len() > 1)].iter();
    let mut entries: Vec<_> = entries
        .map(|(name, make)| (*name, make(&specs), starts(&specs)))
        .collect();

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
    let ratios = results[4..8].iter().map(|result| result.ratio_to(plain));
    report_target(
        "slowest tween to plain loop",
        ratios.fold(0.0, f64::max),
        2.0,
    );
    if let Some(batch) = results.get(9) {
        report_target("batch to plain loop", batch.ratio_to(plain), 1.0);
    }
}

/// How many tweens, and frames of them, have their instructions counted.
const COUNTED: (usize, usize) = (10_000, 20);

thread_local! {
    static READY: RefCell<Option<(FrameFn, Vec<Vec3>)>> = const { RefCell::new(None) };
}

fn get_ready<const NTH: usize>() {
    let specs = specs(COUNTED.0, &[Easing::OutQuad]);
    READY.set(Some((CONTENDERS[NTH].1(&specs), starts(&specs))));
    run_ready();
}

fn run_ready() {
    READY.with_borrow_mut(|ready| {
        let (frame, positions) = ready.as_mut().expect("a contender is ready");
        (0..COUNTED.1).for_each(|_| frame(black_box(positions)));
    });
}

/// Starts tweens on values that have none, and plays them to their ends in three frames.
fn short_lives() {
    let (mut scheduler, mut positions) = (Scheduler::new(), vec![Vec3::ZERO; COUNTED.0]);
    let length = Duration::from_secs_f32(3.0 * FRAME_SECS);
    for index in 0..COUNTED.0 {
        scheduler.start(
            &mut positions,
            data(index, Vec3::ONE, length, Ease::OutQuad),
        );
    }
    (0..3).for_each(|_| scheduler.tick(&mut positions, length / 3));
    assert!(scheduler.is_empty());
}

fn main() {
    use Easing::{InOutCubic, InQuart, Linear, OutQuad};
    macro_rules! rounds {
        ($($nth:literal)*) => { [short_lives, $(get_ready::<$nth>, run_ready),*] };
    }
    if let Some(counts) = support::callgrind::if_asked(&rounds!(0 1 2 3 4 5 6 7 8 9)) {
        println!("instructions for one tween in one frame");
        for ((name, _), pair) in CONTENDERS.iter().zip(counts[1..].chunks(2)) {
            println!(
                "  {name:<22} {:6.1}",
                pair[1] as f64 / (COUNTED.0 * COUNTED.1) as f64
            );
        }
        println!(
            "and for a whole life of three frames: {}",
            counts[0] / COUNTED.0 as u64
        );
        return;
    }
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
