//! One game in progress: the world, its scheduler, and their past.

use std::collections::VecDeque;
use std::error::Error;
use std::fs;
use std::path::Path;
use std::time::Duration;

use coroutine_core::save::Save;
use coroutine_core::scheduler::RunInfo;
use coroutine_core::{Registry, Scheduler, Snapshot};

use super::world::{Input, World};
use super::{boss, guards, player, story, targets};

/// The game runs at one rate on every display, so that a second of the past is always 60 frames.
pub const FRAME: Duration = Duration::from_nanos(1_000_000_000 / 60);

/// How many frames can be rewound.
pub const MEMORY: usize = 600;

pub struct Session {
    pub world: World,
    scheduler: Scheduler<World>,
    registry: Registry<World>,
    past: VecDeque<(World, Snapshot<World>)>,
}

impl Session {
    pub fn new() -> Self {
        // Only what is started is registered. What runs under `yield_from!` is part of it.
        let mut registry = Registry::new();
        registry
            .add("story", story::story)
            .add("guard", guards::guard)
            .add("warden", boss::warden)
            .add("control", player::control)
            .add("health", player::health)
            .add("shots", player::shots)
            .add("shake", targets::camera_shake);

        let (mut world, mut scheduler) = (World::new(), Scheduler::new());
        scheduler.expect_registered(&registry);
        scheduler.start(&mut world, story::story());
        Self {
            world,
            scheduler,
            registry,
            past: VecDeque::new(),
        }
    }

    /// Plays one frame.
    pub fn advance(&mut self, input: Input) {
        // Once the game is over nothing happens, and the way back should not be pushed out by that.
        if self.scheduler.is_empty() {
            return;
        }
        if self.past.len() == MEMORY {
            self.past.pop_front();
        }
        let snapshot = self.scheduler.snapshot(&self.registry);
        let snapshot = snapshot.expect("every script is registered");
        self.past.push_back((self.world.clone(), snapshot));

        self.world.input = input;
        self.scheduler.tick(&mut self.world, FRAME);
    }

    /// Takes back one frame, if any is remembered.
    pub fn rewind(&mut self) {
        if let Some((world, snapshot)) = self.past.pop_back() {
            self.world = world;
            self.scheduler.restore(&snapshot);
        }
    }

    /// The world as it is to be drawn, with its punches and shakes.
    pub fn view(&mut self) -> World {
        self.scheduler
            .present(&mut self.world, |world| world.clone())
    }

    pub fn frames_remembered(&self) -> usize {
        self.past.len()
    }

    pub fn elapsed(&self) -> Duration {
        self.scheduler.time().elapsed()
    }

    pub fn runs(&self) -> Vec<RunInfo> {
        self.scheduler.runs()
    }

    pub fn save(&self, path: &Path) -> Result<(), Box<dyn Error>> {
        let text = serde_json::to_string(&(&self.world, self.scheduler.save(&self.registry)?))?;
        // A write that fails half-way must not cost the last save.
        let draft = path.with_extension("draft");
        fs::write(&draft, text)?;
        Ok(fs::rename(draft, path)?)
    }

    /// After an error the game is as it was.
    pub fn load(&mut self, path: &Path) -> Result<(), Box<dyn Error>> {
        let (world, scripts): (World, Save) = serde_json::from_slice(&fs::read(path)?)?;
        self.scheduler.load(self.registry.read(scripts)?);
        self.world = world;
        self.past.clear();
        Ok(())
    }
}
