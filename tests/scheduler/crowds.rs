//! Combinators with many children, which look only at those that are due.

use std::time::Duration;

use allocation_counter::measure;
use coroutine_core::prelude::*;
use coroutine_core::scheduler::{Startable, WaitingFor, all_many, race_many};
use coroutine_core::{Handle, Registry, race, timeout, wait_for};
use fastrand::Rng;

use crate::rig::{Cx, Rig, World, ms, say};

const TARGETS: usize = 24;

fn random_wait(rng: &mut Rng, targets: &[Handle]) -> Wait {
    let time = ms(rng.u64(1..30) * 10);
    match rng.u8(..16) {
        0 => Wait::NextFrame,
        1 => Wait::FixedUpdate,
        2 => Wait::EndOfFrame,
        3..6 => Wait::seconds(time),
        6 => Wait::realtime(time),
        7 => Wait::every(time),
        _ => Wait::Run(targets[rng.usize(..targets.len())]),
    }
}

/// Waits in random ways, logs each step, and now and then ends a run that others wait for.
#[co::coroutine(derive(Clone))]
fn child(#[context] cx: &mut Frame<'_, World>, seed: u64) {
    let mut rng = Rng::with_seed(seed);
    for _ in 0..rng.u8(3..9) {
        let [first, second] = [(); 2].map(|()| random_wait(&mut rng, &cx.world.handles));
        if rng.bool() {
            yield_!(first);
        } else {
            yield_from!(race(wait_for(first), wait_for(second)));
        }
        say(cx, format!("{seed} in {:?}", cx.time.phase()));
        if rng.u8(..30) == 0 {
            cx.terminate(cx.world.handles[rng.usize(..TARGETS)]);
        }
    }
}

/// The log of a combinator that the host pauses, copies and feeds with ending runs at random.
fn history(seed: u64, combinator: impl Startable<World> + Clone) -> Vec<String> {
    let (mut rig, mut rng, mut registry) = (Rig::new(), Rng::with_seed(seed), Registry::new());
    let copy = combinator.clone();
    registry.add_clone(|| copy).add_clone(|| wait_for(()));
    // Deadlines are counted anew at 100,000,000 seconds.
    rig.tick_for(Duration::from_secs(100_000_000) - ms(rng.u64(..3000)));
    for _ in 0..TARGETS {
        let target = rig.start(wait_for(Wait::seconds(ms(rng.u64(1..3000)))));
        rig.world.handles.push(target);
    }
    let run = rig.start(combinator);
    for stage in 0..1200 {
        let Rig { scheduler, world } = &mut rig;
        match stage % 4 {
            0 => scheduler.begin_frame(ms(rng.u64(5..40))),
            1 => scheduler.fixed_steps(world),
            2 => scheduler.update(world),
            _ => scheduler.end_frame(world),
        }
        match rng.u8(..100) {
            0 => scheduler.restore(&scheduler.snapshot(&registry).unwrap()),
            1 => _ = scheduler.frame(world).pause(run),
            2..20 => _ = scheduler.frame(world).resume(run),
            20..23 => {
                let target = world.handles[rng.usize(..TARGETS)];
                scheduler.frame(world).terminate(target);
            }
            _ => {}
        }
        if !scheduler.is_executing(run) {
            say(&rig.cx(), format!("ended in stage {stage}"));
            return rig.world.log.take();
        }
    }
    panic!("seed {seed} does not end");
}

#[test]
fn a_wide_combinator_steps_its_children_as_nested_narrow_ones_do() {
    for seed in 0..150 {
        let eight = |row: u64| (0..8).map(move |column| child(seed * 100 + row * 8 + column));
        let (wide, rows) = (|| (0..6).flat_map(eight), || (0..6).map(eight));
        assert_eq!(
            history(seed, all_many(wide())),
            history(seed, all_many(rows().map(all_many))),
            "seed {seed}"
        );
        assert_eq!(
            history(seed, race_many(wide())),
            history(seed, race_many(rows().map(race_many))),
            "seed {seed}"
        );
        let other = || child(seed);
        assert_eq!(
            history(
                seed,
                all_many([
                    race(all_many(wide()), other()),
                    race(all_many(wide()), other())
                ])
            ),
            history(
                seed,
                all_many([(); 2].map(|()| race(all_many(rows().map(all_many)), other())))
            ),
            "seed {seed}"
        );
    }
}

#[test]
fn the_tracker_sees_what_a_wide_combinator_still_waits_for() {
    let mut rig = Rig::new();
    let runs: Vec<_> = (0..100)
        .map(|_| rig.start(wait_for(Wait::Forever)))
        .collect();
    let waits = runs
        .iter()
        .map(|&run| Wait::Run(run))
        .chain([Wait::Forever]);
    rig.start(all_many(waits.map(wait_for)));
    let waiting_for = |rig: &Rig| rig.scheduler.runs().pop().unwrap().waiting_for;
    runs[1..]
        .iter()
        .for_each(|&run| _ = rig.cx().terminate(run));
    rig.tick(1);
    assert_eq!(waiting_for(&rig), [WaitingFor::Run(runs[0])]);
    rig.cx().terminate(runs[0]);
    rig.tick(1);
    assert_eq!(waiting_for(&rig), [WaitingFor::Forever]);
}

#[test]
fn a_wide_combinator_that_has_lost_wakes_nobody_and_leaves_nothing_behind() {
    #[co::coroutine]
    fn impatient(#[context] cx: &mut Cx<'_>, target: Handle, rounds: u32) {
        for _ in 0..rounds {
            yield_from!(timeout(0.1, all_many([wait_for(target); 50])));
        }
        yield_!(Wait::Forever);
        say(cx, "woke");
    }

    let mut rig = Rig::new();
    let target = rig.start(wait_for(Wait::Forever));
    rig.start(impatient(target, 200));
    rig.tick(20);
    assert_eq!(measure(|| rig.tick(100)).bytes_current, 0);
    rig.tick(100);
    rig.cx().terminate(target);
    rig.tick(1);
    assert_eq!(rig.log(), "");
}
