//! The tweens in `v2.runs.jsonl`: most shapes, under one registration and inside scripts.

use coroutine_core::prelude::*;
use coroutine_core::tween::{
    ColorSpace, CubicBezier, Facing, Path, Scale, Target, TargetExt, Transform, TransformMut,
    Translation,
};
use coroutine_core::{Ease, Mark, Registry};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Yard {
    pub bodies: [Transform; 7],
    pub tint: [f32; 3],
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Body(usize);

impl TransformId for Body {
    type World = Yard;

    fn transform<'w>(&self, yard: &'w mut Yard) -> Option<TransformMut<'w>> {
        yard.bodies.get_mut(self.0).map(Into::into)
    }
}

#[derive(Clone, Hash, Serialize, Deserialize)]
struct Tint;

impl Target for Tint {
    type World = Yard;
    type Value = [f32; 3];

    fn get(&self, yard: &mut Yard) -> Option<[f32; 3]> {
        Some(yard.tint)
    }

    fn set(&self, yard: &mut Yard, tint: [f32; 3]) -> Option<()> {
        yard.tint = tint;
        Some(())
    }

    fn identity(&self) -> Option<Mark> {
        Some(Mark::of(self))
    }
}

fn bezier() -> CubicBezier {
    CubicBezier::new(0.25, 0.1, 0.25, 1.0)
}

fn path() -> Path {
    Path::catmull_rom([[1.0, 2.0], [3.0, 0.0]]).unwrap()
}

#[co::coroutine(derive(Serialize, Deserialize))]
fn hit(#[context] _cx: &mut Frame<'_, Yard>) {
    yield_from!(Body(0).do_scale([0.3; 3], 0.9).shake(5, 2), state = Shake);
}

#[co::coroutine(derive(Serialize, Deserialize))]
fn stunt(#[context] _cx: &mut Frame<'_, Yard>) {
    let swing = Ease::OutElastic.with_swing(2.0, 0.4);
    let steps = Sequence::new()
        .then(
            Body(5)
                .do_translate([1.0; 3], 0.4)
                .ease(swing)
                .jump([0.0, 2.0, 0.0], 2),
        )
        .join(Body(5).do_scale([2.0; 3], 0.2).spring(0.0))
        .join(
            Body(6)
                .do_scale([0.2, 0.4, 0.9], 0.5)
                .color(ColorSpace::Oklab),
        )
        .then(Body(5).do_path(path(), 0.3).ease(bezier()))
        .join(Body(6).do_translate([4.0; 3], 0.3).ease(bezier()));
    yield_from!(steps.ease(Ease::InOutQuad), state = Stunt);
}

pub fn registry() -> Registry<Yard> {
    let mut registry = Registry::new();
    registry
        .add_transform_tweens("body", Body)
        .add_tweens("tint", || Tint);
    registry.add_serde("hit", hit).add_serde("stunt", stunt);
    registry
}

pub fn start(cx: &mut Frame<'_, Yard>) {
    cx.start(hit());
    cx.start(stunt());
    cx.start(Body(0).do_scale([0.5; 3], 0.8).punch(3));
    cx.start(Body(0).do_rotate([10.0, 0.0, 0.0], 0.8).punch(2));
    cx.start(Body(0).do_rotate([0.0, 20.0, 5.0], 0.7).shake(4, 1));
    cx.start(Body(1).do_translate([3.0; 3], 0.3).spring(0.3));
    cx.start(Tween::target(Translation::of(Body(1)).y(), 0.5, 0.6).punch(3));
    cx.start(Tween::target(Scale::of(Body(1)).x(), 3.0, 0.6).ease(bezier()));
    cx.start(Body(2).do_path(path(), 0.8).facing(Facing::X_2D));
    cx.start(Body(3).do_look_at([1.0, 2.0, 3.0], Facing::Z, 0.7));
    cx.start(
        Body(3)
            .do_translate_2d([1.0, 2.0], 0.4)
            .jump([0.0, 1.0], 2)
            .yoyo()
            .repeat(2),
    );
    let legs = [1.0, 3.0].map(|end| Body(4).do_translate([end; 3], 0.4));
    let steps = Sequence::default()
        .then(Sequence::chain(legs))
        .interval(0.1);
    cx.start(steps.ease(Ease::OutBack.with_overshoot(3.0)));
    cx.start(Tween::target(Tint, [0.0, 1.0, 0.5], 0.8).color(ColorSpace::LinearRgb));
}

/// One line of `v2.runs.jsonl`.
#[derive(Serialize, Deserialize)]
pub struct Golden {
    pub world: Yard,
    pub json: String,
    pub ron: String,
    pub postcard: Vec<u8>,
    /// The world after each later frame of 70 ms, offsets included.
    pub rest: Vec<Yard>,
}
