//! Scripts that each reach one component in every frame, through the world and through `cx.system`.

#[path = "../support/mod.rs"]
mod support;

use bevy::prelude::*;
use bevy::time::TimePlugin;
use coroutine_bevy::prelude::*;
use support::{Contender, callgrind, compare};

const ENTITIES: u32 = 2_000;
const FRAMES: u32 = 10;

#[derive(Component, Default)]
struct Count(u32);

#[derive(Component, Default)]
struct Age(u32);

fn by_world<const SITES: u32>(cx: &mut Frame<'_, World>, me: Entity) {
    cx.world.get_mut::<Count>(me).unwrap().0 += 1;
    if SITES == 2 {
        cx.world.get_mut::<Age>(me).unwrap().0 += 1;
    }
}

fn by_system<const SITES: u32>(cx: &mut Frame<'_, World>, me: Entity) {
    cx.system(|mut all: Query<&mut Count>| all.get_mut(me).unwrap().0 += 1);
    if SITES == 2 {
        cx.system(|mut all: Query<&mut Age>| all.get_mut(me).unwrap().0 += 1);
    }
}

trait Work: Fn(&mut Frame<'_, World>, Entity) + Copy + Send + 'static {}

impl<F: Fn(&mut Frame<'_, World>, Entity) + Copy + Send + 'static> Work for F {}

#[co::coroutine]
fn script<F: Work>(#[context] cx: &mut Frame<'_, World>, me: Entity, work: F) {
    loop {
        yield_!();
        work(cx, me);
    }
}

fn app(work: impl Work, is_in_timeout: bool) -> App {
    let mut app = App::new();
    app.add_plugins((TimePlugin, CoroutinePlugin)).update();
    for _ in 0..ENTITIES {
        let script = match is_in_timeout {
            true => Script::for_entity(move |me| timeout(1e6, script(me, work))),
            false => Script::for_entity(move |me| script(me, work)),
        };
        app.world_mut().spawn((Count(0), Age(0), script));
    }
    app.update();
    app
}

const SHAPES: [&str; 3] = ["one call", "two calls", "one call, in a timeout"];

/// For each shape, through the world and then through a system.
const APPS: [fn() -> App; 6] = [
    || app(by_world::<1>, false),
    || app(by_system::<1>, false),
    || app(by_world::<2>, false),
    || app(by_system::<2>, false),
    || app(by_world::<1>, true),
    || app(by_system::<1>, true),
];

fn play(app: &mut App) {
    (0..FRAMES).for_each(|_| app.update());
}

/// An app with its frames, or without them, so that the two counts differ by those.
fn counted<const NTH: usize, const PLAYS: bool>() {
    let mut app = APPS[NTH]();
    if PLAYS {
        play(&mut app);
    }
    std::mem::forget(app);
}

macro_rules! counted {
    ($($nth:literal)*) => {
        // The first app of a process also sets up what all share.
        [counted::<0, false>, $(counted::<$nth, false>, counted::<$nth, true>),*]
    };
}

fn main() {
    let steps = u64::from(ENTITIES * FRAMES);
    let (unit, costs): (_, Vec<_>) = match callgrind::if_asked(&counted!(0 1 2 3 4 5)) {
        Some(counts) => {
            let cost = |pair: &[u64]| (pair[1] - pair[0]) as f64 / steps as f64;
            ("instructions", counts[1..].chunks(2).map(cost).collect())
        }
        None => {
            let mut apps = APPS.map(|make| make());
            let contenders = (apps.iter_mut()).map(|app| Contender::new("", move || play(app)));
            let results = compare(300, contenders.collect());
            let totals = apps.each_mut().map(|app| {
                let mut counts = app.world_mut().query::<&Count>();
                counts.iter(app.world()).map(|it| it.0).sum::<u32>()
            });
            assert!(totals[0] > 0 && totals == [totals[0]; 6], "{totals:?}");
            let costs = results.iter().map(|result| result.nanos_per(steps));
            ("nanoseconds", costs.collect())
        }
    };
    println!("{unit} a step: World::get_mut, cx.system, and their ratio");
    for (shape, pair) in SHAPES.iter().zip(costs.chunks(2)) {
        let (world, system) = (pair[0], pair[1]);
        println!(
            "  {shape:24} {world:6.1} {system:6.1} {:5.2}",
            system / world
        );
    }
}
