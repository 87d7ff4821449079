//! Every kind of arithmetic that tweens do. Each scene starts more of it in every round.

use coroutine_core::Ease;
use coroutine_core::prelude::*;
use coroutine_core::tween::glam::{Vec3, Vec4};
use coroutine_core::tween::{
    ColorSpace, CubicBezier, Facing, Field, Path, Transform, TransformMut,
};

#[derive(Default)]
pub struct World {
    ship: Transform,
    color: Vec4,
    crowd: [Vec3; 5],
}

impl World {
    pub fn numbers(&self) -> impl Iterator<Item = f32> {
        let vectors = [self.ship.translation, self.ship.scale]
            .into_iter()
            .chain(self.crowd);
        let others = [self.ship.rotation.to_array(), self.color.to_array()];
        vectors
            .flat_map(|vector| vector.to_array())
            .chain(others.into_iter().flatten())
    }
}

#[derive(Clone, Copy)]
struct Ship;

impl TransformId for Ship {
    type World = World;

    fn transform<'w>(&self, world: &'w mut World) -> Option<TransformMut<'w>> {
        Some((&mut world.ship).into())
    }
}

/// From 0 to 1, and different in each round.
fn fraction(round: u64) -> f32 {
    (round * 7919 % 1009) as f32 / 1009.0
}

fn point(round: u64) -> Vec3 {
    Vec3::from([3, 5, 11].map(|factor| fraction(round * factor + factor))) * 20.0 - 10.0
}

fn ease(round: u64) -> Ease {
    Ease::ALL[round as usize % Ease::ALL.len()]
}

pub type Scene = fn(&mut Frame<'_, World>, u64);

pub const SCENES: [Scene; 8] = [
    curves, turns, springs, wobbles, paths, colors, crowds, takeovers,
];

fn curves(cx: &mut Frame<'_, World>, round: u64) {
    let (some, grow) = (fraction(round), |n| Ship.do_scale(point(round + n), 0.25));
    cx.start(Ship.do_translate(point(round), 0.8).ease(ease(round)));
    let steps = Sequence::new()
        .then(grow(1).ease(CubicBezier::new(some, -0.3, 0.2, 1.4)))
        .then(grow(2).ease(Ease::InOutElastic.with_swing(1.0 + some, 0.2 + some)))
        .then(grow(3).ease(Ease::InBack.with_overshoot(4.0 * some)));
    cx.start(steps.ease(ease(round + 9)));
}

fn turns(cx: &mut Frame<'_, World>, round: u64) {
    let steps = Sequence::new()
        .then(
            Ship.do_rotate(point(round) * 17.0, 0)
                .at_speed(700.0)
                .ease(ease(round)),
        )
        .then(Ship.do_rotate(point(round + 1) * 30.0, 0.2).relative())
        .then(Ship.do_look_at(point(round + 2), Facing::NEG_Z, 0.2));
    cx.start(steps);
}

fn springs(cx: &mut Frame<'_, World>, round: u64) {
    if round.is_multiple_of(4) {
        let bounce = 1.8 * fraction(round) - 0.9;
        cx.start(Ship.do_translate(point(round), 1.5).spring(bounce));
    } else {
        cx.tweens_of(Ship).retarget(point(round));
    }
}

fn wobbles(cx: &mut Frame<'_, World>, round: u64) {
    cx.start(
        Ship.do_translate(point(round), 0.7)
            .jump(point(round + 1), 2),
    );
    cx.start(Ship.do_translate(point(round + 2), 2).shake(20, round));
    cx.start(Ship.do_rotate(point(round + 3), 2).punch(7));
}

fn paths(cx: &mut Frame<'_, World>, round: u64) {
    let stops = [0, 1, 2].map(|n| point(round + n));
    let path = match round % 3 {
        0 => Path::linear(stops),
        1 => Path::catmull_rom(stops).map(Path::closed),
        _ => Path::bezier([stops]),
    };
    let tween = Ship
        .do_path(path.expect("the points are finite"), 0)
        .at_speed(50.0);
    cx.start(tween.facing(Facing::Z).ease(ease(round)));
}

fn colors(cx: &mut Frame<'_, World>, round: u64) {
    let spaces = [ColorSpace::Srgb, ColorSpace::LinearRgb, ColorSpace::Oklab];
    let end = (point(round) / 20.0 + 0.5).extend(fraction(round));
    let tween = Tween::field(|world: &mut World| Some(&mut world.color), end, 0.8);
    cx.start(tween.color(spaces[round as usize % 3]).ease(ease(round)));
}

fn crowds(cx: &mut Frame<'_, World>, round: u64) {
    let crowd = Field::new(|world: &mut World| Some(&mut world.crowd[..]));
    let batch = Tween::batch(crowd, (round..round + 5).map(point), 0.5).ease(ease(round));
    cx.start(batch.delays(|index| index as f32 * 0.06));
}

/// Each spring takes over from whatever is under way, with its velocity.
fn takeovers(cx: &mut Frame<'_, World>, round: u64) {
    let (bounce, end) = (
        fraction(round) - 0.3,
        (point(round) / 20.0 + 0.5).extend(fraction(round)),
    );
    let tint = Tween::field(|world: &mut World| Some(&mut world.color), end, 1.5);
    cx.start(tint.color(ColorSpace::Oklab).spring(bounce));
    cx.start(Ship.do_rotate(point(round) * 17.0, 1.5).spring(bounce));
    match round % 3 {
        0 => cx.start(Ship.do_translate(point(round), 3).ease(ease(round))),
        1 => cx.start(
            Ship.do_translate_2d(point(round).truncate(), 2)
                .spring(bounce),
        ),
        _ => cx.start(Ship.do_translate(point(round), 2).spring(bounce)),
    };
}
