//! A scene that uses everything a save has to keep, and the ways of copying a scheduler.
//!
//! The golden saves hold these coroutines, so their states are named and must stay as they are.

use std::time::Duration;

use coroutine_core::prelude::*;
use coroutine_core::save::{LoadError, Loaded};
use coroutine_core::{Handle, Owner, Registry, all, timeout, wait_for};
use serde::{Deserialize, Serialize};

pub const FRAME: Duration = Duration::from_millis(30);
/// By this frame every run of the scene has ended.
pub const LAST_FRAME: u64 = 70;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct World {
    pub log: Vec<String>,
    pub handles: Vec<Handle>,
}

pub fn say(cx: &mut Frame<'_, World>, line: &str) {
    let (time, own) = (cx.time, cx.handle().unwrap());
    let (frame, elapsed, phase) = (time.frame(), time.elapsed(), time.phase());
    cx.world
        .log
        .push(format!("{frame} {elapsed:?} {phase:?} {own} {line}"));
}

#[co::coroutine(derive(Clone, Serialize, Deserialize))]
pub fn pulse(#[context] cx: &mut Frame<'_, World>, name: String, wait: Wait, times: u32) -> u32 {
    for n in 0..times {
        say(cx, &format!("{name} {n}"));
        yield_!(wait, state = Between);
    }
    times
}

#[co::coroutine(derive(Clone, Serialize, Deserialize))]
fn parent(#[context] cx: &mut Frame<'_, World>) {
    cx.start_child(pulse("child".into(), Wait::seconds(0.1), 99));
    let awaited = cx.start_child(pulse("awaited".into(), Wait::NextFrame, 12));
    yield_!(awaited, state = Waiting);
    yield_!(Wait::seconds(0.2), state = Lingering);
    let ending = cx.awaited();
    say(cx, &format!("parent saw {ending:?}"));
}

#[co::coroutine(derive(Clone, Serialize, Deserialize))]
fn juggler(#[context] cx: &mut Frame<'_, World>, other: Handle) {
    let outputs = yield_from!(
        all(
            timeout(0.9, pulse("juggled".into(), Wait::realtime(0.2), 9)),
            all(
                wait_for(other),
                pulse("fixed".into(), Wait::FixedUpdate, 20)
            )
        ),
        state = Juggling
    );
    say(cx, &format!("juggler got {outputs:?}"));
}

/// Reaches the other runs in every way there is, so that a lost link shows in the log.
#[co::coroutine(derive(Clone, Serialize, Deserialize))]
fn director(#[context] cx: &mut Frame<'_, World>) {
    for cue in 0..10_u32 {
        yield_!(Wait::realtime(0.12), state = BeforeCue);
        let count = match cue {
            0 => cx.pause("family"),
            1 => usize::from(cx.set_time_scale(0.7)),
            2 => cx.pause(Owner(5)),
            3 => cx.resume(cx.world.handles[0]),
            4 => cx.terminate("doomed"),
            5 => cx.resume(Owner(5)),
            6 => usize::from(cx.set_time_scale(2)),
            _ => usize::from(cx.is_executing(cx.world.handles[1])),
        };
        say(cx, &format!("cue {cue} reached {count}"));
        cx.start(pulse("extra".into(), Wait::EndOfFrame, cue % 3));
    }
}

pub fn registry() -> Registry<World> {
    let mut registry = Registry::new();
    registry.add("pulse", pulse).add("parent", parent);
    registry.add("juggler", juggler).add("director", director);
    registry
}

#[derive(Default)]
pub struct Game {
    pub scheduler: Scheduler<World>,
    pub world: World,
}

impl Game {
    pub fn new() -> Self {
        let mut game = Self::default();
        game.scheduler.set_fixed_delta(Duration::from_millis(25));
        let mut cx = game.scheduler.frame(&mut game.world);
        let family = cx.prepare(parent()).name("family").start();
        let doomed = cx
            .prepare(pulse("doomed".into(), Wait::Forever, 1))
            .tag("doomed")
            .start();
        cx.world.handles = vec![family, doomed];
        cx.prepare(juggler(doomed)).owner(Owner(5)).start();
        cx.prepare(pulse("late".into(), Wait::EndOfFrame, 30))
            .owner(Owner(5))
            .start();
        cx.start(director());
        game
    }

    pub fn at_frame(frame: u64) -> Self {
        let mut game = Self::new();
        game.play_to(frame);
        game
    }

    pub fn play_to(&mut self, frame: u64) {
        while self.scheduler.time().frame() < frame {
            self.scheduler.tick(&mut self.world, FRAME);
        }
    }

    pub fn finish(mut self) -> Vec<String> {
        self.play_to(LAST_FRAME);
        assert!(self.scheduler.is_empty(), "{:#?}", self.scheduler.runs());
        self.world.log
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Format {
    Json,
    Postcard,
}

pub const FORMATS: [Format; 2] = [Format::Json, Format::Postcard];

impl Format {
    pub fn write<W>(self, scheduler: &Scheduler<W>, registry: &Registry<W>) -> Vec<u8> {
        let save = scheduler.save(registry).unwrap();
        match self {
            Self::Json => serde_json::to_vec(&save).unwrap(),
            Self::Postcard => postcard::to_allocvec(&save).unwrap(),
        }
    }

    pub fn read<W>(self, bytes: &[u8], registry: &Registry<W>) -> Result<Loaded<W>, LoadError> {
        match self {
            Self::Json => registry.read(&mut serde_json::Deserializer::from_slice(bytes)),
            Self::Postcard => registry.read(&mut postcard::Deserializer::from_bytes(bytes)),
        }
    }
}

/// A save as JSON that may be edited, since it has no checksum.
pub fn editable<W>(scheduler: &Scheduler<W>, registry: &Registry<W>) -> serde_json::Value {
    let mut tree = serde_json::to_value(scheduler.save(registry).unwrap()).unwrap();
    tree[1].as_object_mut().unwrap().remove("checksum").unwrap();
    tree
}

/// One copy of a scheduler by a snapshot, and one through each format.
pub fn copies<W>(scheduler: &Scheduler<W>, registry: &Registry<W>) -> [Scheduler<W>; 3] {
    let mut copies = [(); 3].map(|()| Scheduler::new());
    copies[2].restore(&scheduler.snapshot(registry).unwrap());
    for (copy, format) in copies.iter_mut().zip(FORMATS) {
        copy.load(
            format
                .read(&format.write(scheduler, registry), registry)
                .unwrap(),
        );
    }
    copies
}

/// Checks that a game ends with this log, and that a copy from any of its first frames does too.
#[track_caller]
pub fn assert_copies_carry_on(
    new: impl Fn() -> Game,
    registry: &Registry<World>,
    expected: &[&str],
) {
    assert_eq!(new().finish(), expected);
    let mut original = new();
    for frame in 0..16 {
        original.play_to(frame);
        for scheduler in copies(&original.scheduler, registry) {
            let world = original.world.clone();
            assert_eq!(Game { scheduler, world }.finish(), expected, "{frame}");
        }
    }
}

pub fn game_of(script: impl co::scheduler::Startable<World>) -> Game {
    let mut game = Game::default();
    game.scheduler.start(&mut game.world, script);
    game
}

/// Logs a line, after the frame's number.
pub fn note(cx: &mut Frame<'_, World>, line: impl std::fmt::Display) {
    cx.world.log.push(format!("{} {line}", cx.time.frame()));
}
