//! A cutscene with waits, a child and a tween, and a save file that holds it with its world.

use std::error::Error;
use std::path::Path;
use std::time::Duration;

use coroutine_core::prelude::*;
use coroutine_core::save::Save;
use coroutine_core::{Ease, Handle, Registry, target};
use serde::{Deserialize, Serialize};

const FRAME: Duration = Duration::from_millis(50);
/// The gate is half way up, the bell has strokes left, and the cutscene waits for the gate.
pub const MIDWAY: u64 = 33;

#[derive(Default, Serialize, Deserialize)]
struct Castle {
    gate: f32,
    /// A handle in the world is as good after a load as before.
    bell: Option<Handle>,
    #[serde(skip)]
    said: Vec<String>,
}

// A target that is data, not a closure, can be saved.
target!(Gate: f32 = |castle: Castle| castle.gate);

fn say(cx: &mut Frame<'_, Castle>, line: &str) {
    let (time, gate) = (cx.time.elapsed().as_secs_f32(), cx.world.gate);
    cx.world
        .said
        .push(format!("{time:.2} s, gate at {gate:.3} m: {line}"));
}

#[co::coroutine(derive(Serialize, Deserialize))]
fn bell(#[context] cx: &mut Frame<'_, Castle>) {
    for stroke in 1..100_u32 {
        say(cx, &format!("the bell, stroke {stroke}"));
        yield_!(Wait::seconds(0.45), state = Ringing);
    }
}

fn raise_gate() -> Tween<co::tween::Property<Gate>> {
    Tween::target(Gate, 4.0, Duration::from_secs(2)).ease(Ease::InOutQuad)
}

#[co::coroutine(derive(Serialize, Deserialize))]
fn arrival(#[context] cx: &mut Frame<'_, Castle>, farewells: Vec<String>) {
    say(cx, "Who goes there?");
    yield_!(Wait::seconds(0.7), state = Challenging);
    cx.world.bell = Some(cx.start_child(bell()));
    yield_!(cx.start(raise_gate()), state = RaisingGate);

    if let Some(bell) = cx.world.bell {
        cx.pause(bell);
    }
    for line in farewells {
        say(cx, &line);
        yield_!(Wait::seconds(0.6), state = Talking);
    }
}

fn registry() -> Registry<Castle> {
    let mut registry = Registry::new();
    registry
        .add_serde("arrival", arrival)
        .add_serde("bell", bell);
    registry.add_serde("gate", raise_gate);
    registry
}

#[derive(Serialize, Deserialize)]
struct SaveFile<World> {
    castle: World,
    scripts: Save,
}

#[derive(Default)]
pub struct Game {
    castle: Castle,
    scheduler: Scheduler<Castle>,
}

impl Game {
    pub fn new() -> Self {
        let mut game = Self::default();
        let farewells = ["Welcome home.", "Mind the moat."].map(String::from);
        game.scheduler
            .start(&mut game.castle, arrival(farewells.into()));
        game
    }

    /// Plays up to a frame, or else to the end, and returns what was said.
    pub fn play(&mut self, until: Option<u64>) -> String {
        while !self.scheduler.is_empty() && until != Some(self.scheduler.time().frame()) {
            self.scheduler.tick(&mut self.castle, FRAME);
        }
        self.castle.said.drain(..).map(|line| line + "\n").collect()
    }

    pub fn save(&self, path: &Path) -> Result<(), Box<dyn Error>> {
        let (castle, registry) = (&self.castle, registry());
        let scripts = self.scheduler.save(&registry)?;
        let text = serde_json::to_string_pretty(&SaveFile { castle, scripts })?;
        Ok(std::fs::write(path, text)?)
    }

    pub fn load(path: &Path) -> Result<Self, Box<dyn Error>> {
        let file: SaveFile<Castle> = serde_json::from_slice(&std::fs::read(path)?)?;
        let mut scheduler = Scheduler::new();
        scheduler.load(registry().read(file.scripts)?);
        Ok(Self {
            castle: file.castle,
            scheduler,
        })
    }
}
