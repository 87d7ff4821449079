//! How the cost of each public operation grows: ten times the runs should cost about ten times the
//! time and memory, where anything quadratic costs a hundred times.

use std::hint::black_box;
use std::time::{Duration, Instant};

use allocation_counter::measure;
use coroutine_core::prelude::*;
use coroutine_core::scheduler::{Reusable, RunBuilder, from_fn};
use coroutine_core::{Event, Handle, Mark, Owner, Registry, Select};
use coroutine_core::{all_many, race, race_many, signal, signal_to, timeout, wait_for};

use crate::FRAME;
use crate::support::{report_target, selected};

const SMALL: usize = 2_000;
/// Leaves room for logarithms, and for the larger crowd falling out of the cache.
const MOST_TIME: f64 = 30.0;
/// Leaves room for lists that double.
const MOST_MEMORY: f64 = 20.0;

type Cx<'a> = Frame<'a>;
/// Does something for, or to, this many runs.
type Work = fn(&mut Rig, usize);

#[derive(Default)]
struct Rig(Scheduler, ());

impl Rig {
    fn cx(&mut self) -> Cx<'_> {
        self.0.frame(&mut self.1)
    }

    fn tick(&mut self, frames: u32) {
        (0..frames).for_each(|_| self.0.tick(&mut self.1, FRAME));
    }

    /// Starts runs that have each kind of wait in turn, and lets them settle into their queues.
    fn crowd(&mut self, size: usize, options: Options) -> Vec<Handle> {
        let waits = [
            Wait::NextFrame,
            Wait::seconds(1e3),
            Wait::FixedUpdate,
            Wait::realtime(1e3),
            Wait::EndOfFrame,
            Wait::every(0.02),
        ];
        let mut cx = self.cx();
        let start = |nth: usize| options(cx.prepare(Looper(waits[nth % 6], nth)), nth).start();
        let runs = (0..size).map(start).collect();
        self.tick(1);
        runs
    }

    /// Each run is the parent of the next.
    fn chain(&mut self, size: usize) -> Vec<Handle> {
        let mut cx = self.cx();
        let mut runs = vec![cx.start(sleeper())];
        for parent in 0..size {
            runs.push(cx.prepare(sleeper()).parent(runs[parent]).start());
        }
        runs
    }

    /// Makes a call for each of these runs.
    fn each<T>(&mut self, runs: &[Handle], call: impl Fn(&mut Cx<'_>, Handle) -> T) {
        let mut cx = self.cx();
        runs.iter()
            .for_each(|&run| _ = black_box(call(&mut cx, run)));
    }

    fn control(&mut self, runs: Select<'_>) {
        let mut cx = self.cx();
        black_box((cx.select(runs), cx.pause(runs), cx.resume(runs)));
        assert!(cx.terminate(runs) > 0);
    }

    /// Runs enough frames for the short waits here, and checks that the work is done.
    fn finish(&mut self) {
        self.tick(4);
        assert!(self.0.is_empty());
    }
}

type Builder<'f, 'a> = RunBuilder<'f, 'a, (), Looper>;
type Options = for<'f, 'a> fn(Builder<'f, 'a>, usize) -> Builder<'f, 'a>;
const PLAIN: Options = |run, _| run;

/// Yields one wait for ever, and has a mark of its own and one that all share.
#[derive(Clone, serde::Serialize, serde::Deserialize)]
struct Looper(Wait, usize);

impl Instruction<Cx<'_>> for Looper {
    type Yield = Wait;
    type Output = ();

    fn step(&mut self, _: &mut Cx<'_>) -> Step<Wait, ()> {
        Step::Yielded(self.0)
    }

    fn visit_marks(&self, visit: &mut dyn FnMut(Mark)) {
        visit(Mark::of(&()));
        visit(Mark::of(&self.1));
    }
}

fn sleeper() -> Looper {
    Looper(Wait::Forever, 0)
}

fn brief() -> co::scheduler::WaitFor {
    wait_for(Wait::seconds(FRAME * 2))
}

fn reversed(mut runs: Vec<Handle>) -> Vec<Handle> {
    runs.reverse();
    runs
}

/// Starts a child and registers a `finally` this many times, and then sleeps.
#[co::coroutine]
fn claimant(#[context] cx: &mut Frame<'_>, claims: usize) {
    for _ in 0..claims {
        cx.start_child(sleeper());
        cx.finally(|_, _| {});
    }
    yield_!(Wait::Forever);
}

#[co::coroutine]
fn follower(wait: Wait) {
    yield_!(wait);
}

const STARTS: &[(&str, Work)] = &[
    ("start and tick", |rig, n| {
        rig.crowd(n, PLAIN);
        rig.tick(4);
    }),
    ("start_task", |rig, n| {
        let tasks: Vec<_> = (0..n).map(|_| rig.cx().start_task(brief())).collect();
        rig.finish();
        assert!(tasks.iter().all(|task| task.take_output().is_some()));
    }),
    ("register and start_named", |rig, n| {
        (0..n).for_each(|nth| rig.0.register(nth.to_string(), brief));
        (0..n).for_each(|nth| _ = rig.cx().start_named(&nth.to_string()).unwrap());
        rig.finish();
    }),
    ("start_child and finally, in one run", |rig, n| {
        let run = rig.cx().start(claimant(n));
        rig.control(run.into());
    }),
    ("finally_start, in one run", |rig, n| {
        rig.cx().start(from_fn(move |cx: &mut Cx<'_>| {
            (0..n).for_each(|_| cx.finally_start(brief()));
            Step::Done(())
        }));
        rig.finish();
    }),
    ("Reusable, with many handlers and waiters", |rig, n| {
        let reusable = Reusable::new(brief());
        (0..n).for_each(|_| _ = reusable.on(Event::Done, |_| {}));
        (0..n).for_each(|_| _ = rig.cx().start(reusable.wait()));
        rig.finish();
    }),
    ("a remote's starts and tickets", |rig, n| {
        let remote = rig.0.remote();
        let tickets: Vec<_> = (0..n).map(|_| remote.start(sleeper())).collect();
        tickets.iter().for_each(|run| remote.pause(run));
        tickets.iter().for_each(|run| remote.terminate(run));
        rig.finish();
    }),
];

const CONTROL: &[(&str, Work)] = &[
    ("control by handle", |rig, n| {
        let runs = rig.crowd(n, PLAIN);
        runs.into_iter().for_each(|run| rig.control(run.into()));
    }),
    ("control of all", |rig, n| {
        rig.crowd(n, PLAIN);
        rig.control(Select::All);
    }),
    ("control by a shared tag", |rig, n| {
        rig.crowd(n, |run, _| run.tag("a"));
        rig.control("a".into());
    }),
    ("control by each name", |rig, n| {
        rig.crowd(n, |run, nth| run.name(nth.to_string()).tag("a"));
        (0..n).for_each(|nth| rig.control((&nth.to_string()).into()));
    }),
    ("control by each owner", |rig, n| {
        rig.crowd(n, |run, nth| run.owner(Owner(nth as u64)));
        (0..n as u64).for_each(|id| rig.control(Owner(id).into()));
    }),
    ("control by each mark", |rig, n| {
        rig.crowd(n, PLAIN);
        (0..n).for_each(|nth| rig.control(Mark::of(&nth).into()));
    }),
    ("stop by a shared mark", |rig, n| {
        rig.crowd(n, PLAIN);
        assert_eq!(rig.cx().stop(Mark::of(&())), n);
    }),
    ("pause and resume one run again and again", |rig, n| {
        let runs = rig.crowd(n, PLAIN);
        rig.each(&runs, |cx, _| (cx.pause(runs[1]), cx.resume(runs[1])));
        rig.tick(1);
    }),
    ("control of all, on a chain of parents", |rig, n| {
        rig.chain(n);
        rig.control(Select::All);
    }),
    ("control from the end of a chain of parents", |rig, n| {
        let runs = reversed(rig.chain(n));
        rig.each(&runs, |cx, run| cx.pause(run));
        rig.each(&runs, |cx, run| cx.resume(run));
        rig.each(&runs, |cx, run| cx.terminate(run));
    }),
    ("the owner check", |rig, n| {
        rig.0.set_owner_check(|(), _| true);
        rig.crowd(n, |run, nth| run.owner(Owner(nth as u64 / 2)));
        rig.0.set_owner_check(|(), _| false);
        rig.finish();
    }),
    ("send, instruction_mut and questions", |rig, n| {
        let runs = rig.crowd(n, |run, _| run.name("a").owner(Owner(1)));
        rig.each(&runs, |cx, run| cx.has_mark(run, Mark::of(&())));
        rig.each(&runs, |cx, run| (cx.is_paused(run), cx.is_idle(run)));
        rig.each(&runs, |cx, run| (cx.owner(run), cx.name(run).is_some()));
        rig.each(&runs, |cx, run| cx.instruction_mut::<Looper>(run).is_some());
        rig.tick(1);
        rig.each(&reversed(runs), |cx, run| cx.send(run, 1));
        rig.tick(1);
    }),
    ("set_name and set_owner", |rig, n| {
        let runs = rig.crowd(n, |run, _| run.name("a").owner(Owner(1)));
        rig.each(&runs, |cx, run| {
            (cx.set_name(run, "b"), cx.set_owner(run, Owner(2)))
        });
    }),
    ("add_tag and remove_tag, on each run", |rig, n| {
        let runs = rig.crowd(n, PLAIN);
        rig.each(&runs, |cx, run| cx.add_tag(run, "a"));
        rig.each(&reversed(runs), |cx, run| cx.remove_tag(run, "a"));
    }),
    ("add_tag to one run", |rig, n| {
        let run = rig.cx().start(sleeper());
        (0..n).for_each(|nth| _ = rig.cx().add_tag(run, (nth / 2).to_string()));
        rig.control(run.into());
    }),
];

const HANDLERS: &[(&str, Work)] = &[
    ("handlers of one run", |rig, n| {
        let run = rig.cx().start(sleeper());
        for event in [Event::Paused, Event::Terminated] {
            (0..n).for_each(|_| _ = rig.cx().on(run, event, |_| {}));
        }
        rig.control(run.into());
    }),
    ("handlers that terminate their tag", |rig, n| {
        rig.crowd(n, |run, _| {
            run.tag("a")
                .on(Event::Terminated, |cx| _ = cx.terminate("a"))
        });
        rig.control("a".into());
    }),
    ("handlers that terminate each other's tag", |rig, n| {
        rig.crowd(n, |run, nth| {
            let (own, other) = if nth % 2 == 0 { ("a", "b") } else { ("b", "a") };
            run.tag(own).finally(move |cx, _| _ = cx.terminate(other))
        });
        rig.control("a".into());
    }),
    ("handlers that terminate all, and start a run", |rig, n| {
        rig.crowd(n, |run, _| {
            run.finally(|cx, _| _ = (cx.terminate(Select::All), cx.start(brief())))
        });
        rig.control(Select::All);
    }),
    ("handlers of children that terminate their tag", |rig, n| {
        let parent = rig.cx().start(sleeper());
        for _ in 0..n {
            let mut cx = rig.cx();
            let run = cx.prepare(sleeper()).parent(parent).tag("a");
            run.finally(|cx, _| _ = cx.terminate("a")).start();
        }
        rig.control(parent.into());
    }),
    ("handlers that terminate their parent", |rig, n| {
        let runs = rig.chain(n);
        for pair in runs.windows(2) {
            let parent = pair[0];
            rig.cx().on(pair[1], Event::Terminated, move |cx| {
                _ = cx.terminate(parent)
            });
        }
        rig.cx().terminate(runs[n]);
        rig.finish();
    }),
    ("handlers that terminate their first ancestor", |rig, n| {
        let runs = rig.chain(n);
        let root = runs[0];
        rig.each(&runs, |cx, run| {
            cx.on(run, Event::Terminated, move |cx| _ = cx.terminate(root))
        });
        rig.cx().terminate(runs[n / 2]);
        rig.finish();
    }),
    ("handlers that pause and resume their owner", |rig, n| {
        rig.crowd(n, |run, _| {
            let run = run
                .owner(Owner(1))
                .on(Event::Paused, |cx| _ = cx.pause(Owner(1)));
            run.on(Event::Resumed, |cx| _ = cx.resume(Owner(1)))
        });
        rig.control(Select::All);
    }),
    ("handlers that each terminate the next owner", |rig, n| {
        rig.crowd(n, |run, nth| {
            let next = Owner(nth as u64 + 1);
            run.owner(Owner(nth as u64))
                .finally(move |cx, _| _ = cx.terminate(next))
        });
        rig.cx().terminate(Owner(0));
        rig.finish();
    }),
];

const WAITS: &[(&str, Work)] = &[
    ("waiters of one run", |rig, n| {
        let run = rig.cx().start(brief());
        (0..n).for_each(|_| _ = rig.cx().start(wait_for(run)));
        rig.finish();
    }),
    ("waiters that give up", |rig, n| {
        let run = rig.cx().start(sleeper());
        (0..n).for_each(|_| _ = rig.cx().start(timeout(FRAME, wait_for(run))));
        rig.tick(1);
        rig.control(run.into());
    }),
    ("a chain of waiters", |rig, n| {
        let first = rig.cx().start(brief());
        (0..n).fold(first, |last, _| rig.cx().start(wait_for(last)));
        rig.finish();
    }),
    ("all_many over handles", |rig, n| {
        let runs: Vec<_> = (0..n).map(|_| rig.cx().start(brief())).collect();
        let all = rig.cx().start(all_many(runs.into_iter().map(wait_for)));
        rig.cx().pause(all);
        rig.cx().resume(all);
        rig.finish();
    }),
    ("all_many over one handle", |rig, n| {
        let run = rig.cx().start(brief());
        rig.cx().start(all_many(vec![wait_for(run); n]));
        rig.finish();
    }),
    ("all_many over timeouts", |rig, n| {
        let limit = |nth| FRAME + Duration::from_nanos(nth as u64);
        rig.cx()
            .start(all_many((0..n).map(|nth| timeout(limit(nth), claimant(1)))));
        rig.finish();
    }),
    ("all_many over runs that end one a frame", |rig, n| {
        let runs: Vec<_> = (0..n).map(|_| rig.cx().start(sleeper())).collect();
        rig.cx()
            .start(all_many(runs.iter().map(|&run| follower(Wait::Run(run)))));
        for run in runs {
            rig.cx().terminate(run);
            rig.tick(1);
        }
        rig.finish();
    }),
    ("all_many over timers that end one a frame", |rig, n| {
        let waits = (1..=n as u32).map(|nth| Wait::seconds(FRAME * nth));
        rig.cx().start(all_many(waits.map(follower)));
        rig.tick(n as u32);
        rig.finish();
    }),
    (
        "race_many of sleepers, beside a run that polls",
        |rig, n| {
            let sleepers = race_many((0..n).map(|_| follower(Wait::seconds(1e6))));
            rig.cx().start(race(sleepers, Looper(Wait::NextFrame, 0)));
            rig.tick(n as u32);
        },
    ),
    ("race_many over handles", |rig, n| {
        let runs = rig.crowd(n, PLAIN);
        rig.cx()
            .start(race_many(runs.iter().map(|&run| wait_for(run))));
        rig.each(&runs, |cx, run| cx.terminate(run));
        rig.finish();
    }),
    ("a race with many losers", |rig, n| {
        rig.cx()
            .start(timeout(FRAME, race_many((0..n).map(|_| claimant(1)))));
        rig.finish();
    }),
    ("a loser with many children and finallys", |rig, n| {
        rig.cx().start(timeout(FRAME, claimant(n)));
        rig.finish();
    }),
];

const SIGNALS: &[(&str, Work)] = &[
    ("one signal for all", |rig, n| {
        (0..n).for_each(|_| _ = rig.cx().start(signal::<u8>()));
        rig.cx().emit(0_u8);
        rig.finish();
    }),
    ("a signal for each owner", |rig, n| {
        let owners = (0..n as u64).map(Owner);
        for owner in owners.clone() {
            rig.cx().prepare(signal::<u8>()).owner(owner).start();
        }
        owners.for_each(|owner| rig.cx().emit_to(owner, 0_u8));
        rig.finish();
    }),
    ("all_many of signals, one a frame", |rig, n| {
        let owners = (0..n as u64).map(Owner);
        rig.cx()
            .start(all_many(owners.clone().map(signal_to::<u8>)));
        for owner in owners {
            rig.cx().emit_to(owner, 0_u8);
            rig.tick(1);
        }
        rig.finish();
    }),
    ("inboxes that are opened and dropped", |rig, n| {
        let kept: Vec<_> = (0..n).map(|_| rig.cx().inbox::<u8>()).collect();
        (0..n).for_each(|_| drop(rig.cx().inbox::<u8>()));
        drop(kept);
        (0..n).for_each(|_| rig.cx().emit(0_u8));
    }),
];

/// Has every kind of link that the tracker follows, and that a copy keeps.
fn tangle(rig: &mut Rig, n: usize) -> Registry {
    let runs = rig.crowd(n, |run, nth| {
        run.name(nth.to_string()).tag("a").finally_start(sleeper())
    });
    rig.cx()
        .start(all_many(runs.iter().map(|&run| wait_for(run))));
    let root = rig.chain(n)[0];
    rig.cx().pause(root);
    (0..n).fold(root, |last, _| rig.cx().start(wait_for(last)));
    let mut registry = Registry::new();
    registry
        .add_clone(sleeper)
        .add_clone(brief)
        .add_clone(gathering);
    registry
}

fn gathering() -> co::scheduler::AllMany<co::scheduler::WaitFor, ()> {
    all_many([])
}

const COPIES: &[(&str, Work)] = &[
    ("the tracker", |rig, n| {
        tangle(rig, n);
        rig.cx().start(all_many((0..n).map(|_| claimant(0))));
        rig.0
            .runs()
            .iter()
            .for_each(|run| _ = black_box(run.to_string()));
    }),
    ("snapshot and restore", |rig, n| {
        let (registry, remote) = (tangle(rig, n), rig.0.remote());
        let _tickets: Vec<_> = (0..n).map(|_| remote.start(sleeper())).collect();
        rig.tick(1);
        rig.0.restore(&rig.0.snapshot(&registry).unwrap());
    }),
    #[cfg(feature = "serde")]
    ("save and load", |rig, n| {
        let mut registry = tangle(rig, n);
        registry
            .add_serde("a", sleeper)
            .add_serde("b", brief)
            .add_serde("c", gathering);
        let bytes = postcard::to_allocvec(&rig.0.save(&registry).unwrap()).unwrap();
        let loaded = registry.read(&mut postcard::Deserializer::from_bytes(&bytes));
        rig.0.load(loaded.unwrap());
    }),
];

#[cfg(feature = "tween")]
const TWEENS: &[(&str, Work)] = {
    type Crowd = Vec<f32>;

    fn to(
        nth: usize,
        end: f32,
    ) -> Tween<co::tween::Property<impl co::tween::Target<World = Crowd, Value = f32>>> {
        Tween::field(move |crowd: &mut Crowd| crowd.get_mut(nth), end, 1)
    }

    /// Starts something for each value, and runs frames in which the game moves them all and draws.
    fn play(n: usize, start: fn(&mut Frame<'_, Crowd>, usize)) {
        let (mut scheduler, mut crowd) = (Scheduler::new(), vec![0.0; n]);
        for _ in 0..2 {
            (0..n).for_each(|nth| start(&mut scheduler.frame(&mut crowd), nth));
            for _ in 0..3 {
                crowd.iter_mut().for_each(|x| *x += 0.001);
                scheduler.tick(&mut crowd, FRAME);
                scheduler.present(&mut crowd, |crowd| _ = black_box(crowd));
            }
        }
    }

    &[
        ("punches on fields that the game moves", |_, n| {
            play(n, |cx, nth| _ = cx.start(to(nth, 1.0).punch(3)))
        }),
        ("punches on fields that tweens move", |_, n| {
            play(n, |cx, nth| {
                _ = (cx.start(to(nth, 5.0)), cx.start(to(nth, 1.0).punch(3)))
            });
        }),
        ("shakes of one field", |_, n| {
            play(n, |cx, nth| _ = cx.start(to(0, 1.0).shake(3, nth as u64)))
        }),
        ("moves that replace one another", |_, n| {
            play(n, |cx, _| _ = cx.start(to(0, 1.0).spring(0.2)))
        }),
        ("moves inside combinators, replaced", |_, n| {
            play(n, |cx, nth| _ = cx.start(timeout(FRAME * 9, to(nth, 1.0))));
        }),
        ("moves that each take a value from a batch", |_, n| {
            play(n, |cx, nth| {
                let (all, count) = (
                    co::tween::Field::new(|crowd: &mut Crowd| Some(&mut crowd[..])),
                    cx.world.len(),
                );
                match nth {
                    0 => cx.start(Tween::batch(all, vec![9.0; count], 1)),
                    _ => cx.start(to(nth, 1.0)),
                };
            });
        }),
        ("tweens_of each field", |_, n| {
            play(n, |cx, nth| {
                cx.start(to(nth, 1.0));
                let field = co::tween::Field::new(move |crowd: &mut Crowd| crowd.get_mut(nth));
                assert_eq!(cx.tweens_of(field).len(), 1);
            });
        }),
    ]
};

#[cfg(not(feature = "tween"))]
const TWEENS: &[(&str, Work)] = &[];

/// How many times the time and the peak memory grow from `SMALL` runs to ten times as many.
fn growth(work: Work) -> (f64, f64) {
    let (sizes, run) = ([SMALL, 10 * SMALL], |n| work(&mut Rig::default(), n));
    let mut fastest = [Duration::MAX; 2];
    for _ in 0..7 {
        for (size, fastest) in sizes.into_iter().zip(&mut fastest) {
            let start = Instant::now();
            run(size);
            *fastest = start.elapsed().min(*fastest);
        }
    }
    let bytes = sizes.map(|size| measure(|| run(size)).bytes_max as f64);
    (fastest[1].div_duration_f64(fastest[0]), bytes[1] / bytes[0])
}

pub fn report() {
    let all = [STARTS, CONTROL, HANDLERS, WAITS, SIGNALS, COPIES, TWEENS].concat();
    let mut chosen = all
        .into_iter()
        .filter(|(name, _)| selected(&format!("growth: {name}")))
        .peekable();
    if chosen.peek().is_none() {
        return;
    }
    println!("growth, from {SMALL} runs to ten times as many");
    let (mut most_time, mut most_memory) = (0.0, 0.0);
    for (name, work) in chosen {
        let (time, memory) = growth(work);
        println!("  {name:<48}{time:>6.1}x the time{memory:>6.1}x the memory");
        (most_time, most_memory) = (time.max(most_time), memory.max(most_memory));
    }
    report_target("greatest growth in time", most_time, MOST_TIME);
    report_target("greatest growth in memory", most_memory, MOST_MEMORY);
}
