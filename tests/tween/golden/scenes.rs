//! The tweens in `v1.jsonl`. They must stay as they are.

use std::time::Duration;

use coroutine_core::prelude::*;
use coroutine_core::tween::{Animation, CubicBezier, Transform, TransformMut};
use coroutine_core::{Ease, Registry};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

pub const FRAME: Duration = Duration::from_millis(70);

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Body;

impl TransformId for Body {
    type World = Transform;

    fn transform<'w>(&self, world: &'w mut Transform) -> Option<TransformMut<'w>> {
        Some(world.into())
    }
}

pub trait Saved: Animation<Transform> + Serialize + DeserializeOwned {}

impl<T: Animation<Transform> + Serialize + DeserializeOwned> Saved for T {}

fn slide() -> impl Saved {
    let tween = Body.do_translate([3.0, 4.0, 5.0], 0.3).ease(Ease::OutBack);
    tween.relative().delay(0.1).yoyo().repeat(3).speed(0.8)
}

fn turn() -> impl Saved {
    let tween = Body.do_rotate([20.0, 90.0, 0.0], 0.4);
    tween.relative().incremental().repeat(3)
}

fn punch() -> impl Saved {
    Body.do_scale([0.5; 3], 0.6).punch(3).repeat(2)
}

fn shake() -> impl Saved {
    Body.do_rotate([10.0, 20.0, 5.0], 1.2).shake(7, 3)
}

fn cutscene() -> impl Saved {
    let stops = [[1.0, 0.0, 0.0], [1.0, 2.0, 0.0]];
    let walk = Sequence::chain(stops.map(|stop| Body.do_translate(stop, 0).at_speed(8.0)));
    let curve = CubicBezier::new(0.2, 0.1, 0.2, 1.0);
    Sequence::new()
        .then(walk)
        .join(Body.do_scale([0.5; 3], 0.3).punch(2))
        .interval(0.1)
        .then(Body.do_scale([2.0; 3], 0.2).ease(curve))
        .insert(0.2, Body.do_rotate([0.0, 0.0, 70.0], 0.3))
        .yoyo()
        .repeat(2)
}

fn rounds() -> impl Saved {
    let steps = Sequence::new()
        .then(Body.do_translate([1.0; 3], 0.2).from([3.0; 3].into()))
        .then(Body.do_scale([2.0; 3], 0.2));
    steps.repeat(3)
}

#[co::coroutine(derive(Serialize, Deserialize))]
fn script(#[context] _cx: &mut Frame<'_, Transform>) {
    yield_from!(Body.do_scale([0.5; 3], 0.4).punch(3), state = Punch);
    let walk = Sequence::new().then(Body.do_translate([1.0; 3], 0.4));
    yield_from!(walk.interval(0.4), state = Walk);
}

pub fn registry() -> Registry<Transform> {
    let mut registry = Registry::new();
    registry.add_serde("slide", slide).add_serde("turn", turn);
    registry.add_serde("punch", punch).add_serde("shake", shake);
    registry.add_serde("cutscene", cutscene);
    registry.add_serde("rounds", rounds);
    registry.add_serde("script", script);
    registry
}

/// Each scene is a scheduler with one run.
pub const SCENES: [fn(&mut Frame<'_, Transform>); 7] = [
    |cx| _ = cx.start(slide()),
    |cx| _ = cx.start(turn()),
    |cx| _ = cx.start(punch()),
    |cx| _ = cx.start(shake()),
    |cx| _ = cx.start(cutscene()),
    |cx| _ = cx.start(rounds()),
    |cx| _ = cx.start(script()),
];

/// One line of `v1.jsonl`.
#[derive(Serialize, Deserialize)]
pub struct Golden {
    pub scene: usize,
    pub frames: u32,
    pub world: Transform,
    pub json: serde_json::Value,
    pub postcard: Vec<u8>,
    /// The world after each later frame.
    pub rest: Vec<Transform>,
}
