//! A panel's world and scheduler. Nothing here needs a window.

use std::collections::VecDeque;
use std::time::Duration;

use coroutine_core::prelude::*;
use coroutine_core::tween::glam::Vec2;
use coroutine_core::tween::{Transform, TransformMut};

pub const FRAME: Duration = Duration::from_nanos(16_666_667);

/// How many frames a trail lasts.
pub const TRAIL: usize = 170;

/// A panel starts again after this many.
const LIFE: u64 = 330;

#[derive(Clone, Copy, PartialEq)]
pub struct Sprite {
    pub transform: Transform,
    pub color: [f32; 4],
}

/// Positions are in pixels from the middle of the panel, with y downwards.
#[derive(Default)]
pub struct Stage {
    pub sprites: Vec<Sprite>,
    pub crowd: Vec<Vec2>,
    /// Points of interest, drawn as rings.
    pub pins: Vec<Vec2>,
    pub note: String,
}

impl Stage {
    pub fn spawn(&mut self, x: f32, y: f32, color: [f32; 4]) -> Actor {
        let mut transform = Transform::IDENTITY;
        transform.translation = [x, y, 0.0].into();
        self.sprites.push(Sprite { transform, color });
        Actor(self.sprites.len() - 1)
    }
}

#[derive(Clone, Copy)]
pub struct Actor(pub usize);

impl TransformId for Actor {
    type World = Stage;

    fn transform<'w>(&self, stage: &'w mut Stage) -> Option<TransformMut<'w>> {
        Some((&mut stage.sprites.get_mut(self.0)?.transform).into())
    }
}

/// How a panel shows its sprites, and where they have been.
#[derive(Clone, Copy)]
pub enum Style {
    Dots,
    Arrows,
    /// The trail drifts to the left, and so plots y against time.
    Graph,
    /// The trail is as wide as the sprite.
    Paint,
}

pub struct Scene {
    pub title: &'static str,
    pub code: &'static str,
    pub style: Style,
    pub start: fn(&mut Frame<'_, Stage>),
}

pub struct Panel {
    pub scene: &'static Scene,
    pub stage: Stage,
    /// The sprites as they are drawn in this frame and earlier ones, the latest first.
    pub trail: VecDeque<Vec<Sprite>>,
    scheduler: Scheduler<Stage>,
    age: u64,
}

impl Panel {
    pub fn new(scene: &'static Scene) -> Self {
        let (mut stage, mut scheduler) = (Stage::default(), Scheduler::new());
        (scene.start)(&mut scheduler.frame(&mut stage));
        Self {
            scene,
            stage,
            trail: VecDeque::new(),
            scheduler,
            age: 0,
        }
    }

    pub fn advance(&mut self) {
        self.age += 1;
        if self.age == LIFE {
            *self = Self::new(self.scene);
        }
        self.scheduler.tick(&mut self.stage, FRAME);
        self.trail.truncate(TRAIL - 1);
        let sprites = self
            .scheduler
            .present(&mut self.stage, |stage| stage.sprites.clone());
        self.trail.push_front(sprites);
    }
}

#[test]
fn every_scene_moves_and_stays_within_its_panel() {
    for scene in &crate::scenes::SCENES {
        let (mut panel, mut moving_frames) = (Panel::new(scene), 0);
        for _ in 0..LIFE {
            let before = (panel.stage.sprites.clone(), panel.stage.crowd.clone());
            panel.advance();
            let Stage { sprites, crowd, .. } = &panel.stage;
            moving_frames += u32::from((sprites, crowd) != (&before.0, &before.1));
            let places = sprites.iter().map(|it| it.transform.translation.truncate());
            for place in places.chain(crowd.iter().copied()) {
                let is_within = place.x.abs() < 140.0 && place.y.abs() < 62.0;
                assert!(is_within, "{}: {place}", scene.title);
            }
        }
        assert!(moving_frames > 100, "{}", scene.title);
    }
}
