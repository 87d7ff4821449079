//! What each panel plays.

use coroutine_core::Ease;
use coroutine_core::prelude::*;
use coroutine_core::tween::glam::{Vec2, vec2};
use coroutine_core::tween::{
    ColorSpace, Facing, Field, Path, PathError, Target, TargetExt, Translation,
};

use crate::panel::Style::{Arrows, Dots, Graph, Paint};
use crate::panel::{Actor, Scene, Stage, Style};

type Cx<'a> = Frame<'a, Stage>;

const MINT: [f32; 4] = [0.36, 0.95, 0.77, 1.0];
const AMBER: [f32; 4] = [1.0, 0.78, 0.34, 1.0];
const ROSE: [f32; 4] = [1.0, 0.36, 0.56, 1.0];
const SKY: [f32; 4] = [0.42, 0.77, 1.0, 1.0];

const fn scene(
    title: &'static str,
    code: &'static str,
    style: Style,
    start: fn(&mut Cx<'_>),
) -> Scene {
    Scene {
        title,
        code,
        style,
        start,
    }
}

pub static SCENES: [Scene; 16] = [
    scene(
        "Tuned easings",
        "Ease::OutElastic.with_swing(..)",
        Graph,
        easings,
    ),
    scene("Punches add to a move", ".punch(6)", Graph, |cx| {
        _ = cx.start(punches())
    }),
    scene("The newest move wins", "cx.start(another)", Graph, |cx| {
        _ = cx.start(newest_wins())
    }),
    scene(
        "A new end in flight",
        "cx.tweens(bar).retarget(end)",
        Graph,
        |cx| _ = cx.start(bar()),
    ),
    scene(
        "Springs keep their velocity",
        ".spring(bounce)",
        Dots,
        |cx| _ = cx.start(springs()),
    ),
    scene("Jumps", ".jump(height, 3)", Dots, jumps),
    scene(
        "A closed spline, facing forwards",
        ".do_path(path, 3).facing(..)",
        Arrows,
        patrol,
    ),
    scene(
        "Lines and Bezier curves",
        "Path::linear, Path::bezier",
        Dots,
        paths,
    ),
    scene(
        "Looking at a point",
        ".do_look_at(point, facing, 1)",
        Arrows,
        |cx| _ = cx.start(looks()),
    ),
    scene(
        "Whole turns, and one axis",
        ".do_rotate_2d(720.0, 3).relative()",
        Arrows,
        spin,
    ),
    scene(
        "sRGB, linear, Oklab, alpha",
        ".color(space), .alpha()",
        Paint,
        colors,
    ),
    scene(
        "Backwards, with on_update",
        ".play_backwards()",
        Graph,
        |cx| _ = cx.start(backwards()),
    ),
    scene(
        "An eased sequence",
        ".prepend(step).ease(..)",
        Dots,
        eased_sequence,
    ),
    scene("A stagger", "Sequence::stagger(0.1, tweens)", Dots, stagger),
    scene(
        "3,000 values in one batch",
        "Tween::batch(slice, ends, 1.5)",
        Dots,
        batch,
    ),
    scene(
        "Killing by target",
        "cx.tweens_of(ship).kill()",
        Dots,
        |cx| _ = cx.start(killing()),
    ),
];

fn height(actor: Actor) -> impl Target<World = Stage, Value = f32> {
    Translation::of(actor).y()
}

fn color(actor: Actor) -> impl Target<World = Stage, Value = [f32; 4]> {
    Field::new(move |stage: &mut Stage| Some(&mut stage.sprites.get_mut(actor.0)?.color))
}

fn easings(cx: &mut Cx<'_>) {
    let actors = [MINT, AMBER, ROSE].map(|color| cx.world.spawn(125.0, 50.0, color));
    let [elastic, back, bounce] = actors.map(|it| Tween::target(height(it), 0.0, 2.8));
    cx.start(elastic.ease(Ease::OutElastic.with_swing(1.7, 0.2)));
    cx.start(back.ease(Ease::OutBack.with_overshoot(6.0)));
    cx.start(bounce.ease(Ease::OutBounce));
}

#[co::coroutine]
fn punches(#[context] cx: &mut Cx<'_>) {
    let actor = cx.world.spawn(125.0, 45.0, AMBER);
    cx.start(Tween::target(height(actor), -30.0, 2.5).ease(Ease::InOutSine));
    for pause in [0.3, 0.9, 0.2, 0.2, 1.5, 0.2] {
        yield_!(Wait::seconds(pause));
        cx.start(Tween::target(height(actor), -16.0, 0.6).punch(6));
    }
}

#[co::coroutine]
fn newest_wins(#[context] cx: &mut Cx<'_>) {
    let actor = cx.world.spawn(125.0, 45.0, ROSE);
    for end in [-50.0, 50.0, -50.0, 50.0, -50.0, 50.0] {
        cx.world.pins = vec![vec2(125.0, end)];
        cx.start(Tween::target(height(actor), end, 1.2).ease(Ease::OutQuad));
        yield_!(Wait::seconds(0.65));
    }
}

#[co::coroutine]
fn bar(#[context] cx: &mut Cx<'_>) {
    let actor = cx.world.spawn(125.0, 50.0, SKY);
    let fill = Tween::target(height(actor), 50.0, 1).ease(Ease::OutCubic);
    let bar = cx.start(fill.auto_kill(false));
    for end in [25.0, -5.0, -50.0, 10.0, -30.0, -45.0, 40.0] {
        cx.world.pins = vec![vec2(125.0, end)];
        cx.tweens(bar).retarget(end);
        yield_!(Wait::seconds(0.6));
    }
}

#[co::coroutine]
fn springs(#[context] cx: &mut Cx<'_>) {
    for (bounce, color) in [(0.0, SKY), (0.5, MINT)] {
        let actor = cx.world.spawn(-120.0, 40.0, color);
        cx.start(
            actor
                .do_translate_2d([-120.0, 40.0], 1.4)
                .spring(bounce)
                .auto_kill(false),
        );
    }
    for end in [
        [-70.0, -30.0],
        [10.0, 25.0],
        [95.0, -25.0],
        [80.0, 30.0],
        [-20.0, -25.0],
        [-90.0, 10.0],
    ] {
        cx.world.pins.push(end.into());
        cx.all_tweens().retarget(end);
        yield_!(Wait::seconds(0.6));
    }
}

fn jumps(cx: &mut Cx<'_>) {
    let actor = cx.world.spawn(-120.0, 50.0, AMBER);
    let hops = actor
        .do_translate_2d([120.0, 10.0], 3)
        .jump([0.0, -62.0], 3);
    cx.start(hops.yoyo().repeat(2));
}

fn follow(path: Result<Path, PathError>) -> Path {
    path.expect("the points are finite")
}

fn patrol(cx: &mut Cx<'_>) {
    let stops = [
        [-60.0, -40.0],
        [50.0, 40.0],
        [115.0, 0.0],
        [50.0, -40.0],
        [-60.0, 40.0],
    ];
    cx.world.pins = stops.map(Vec2::from).into();
    let actor = cx.world.spawn(-115.0, 0.0, MINT);
    let path = follow(Path::catmull_rom(stops)).closed();
    cx.start(actor.do_path(path, 3).facing(Facing::X_2D).repeat_forever());
}

fn paths(cx: &mut Cx<'_>) {
    let corners = [
        [-80.0, -50.0],
        [-50.0, -15.0],
        [40.0, -50.0],
        [120.0, -25.0],
    ];
    let curves = [
        [[60.0, -40.0], [-140.0, -40.0], [0.0, 45.0]],
        [[40.0, 70.0], [60.0, -30.0], [120.0, 40.0]],
    ];
    let (first, second) = (
        cx.world.spawn(-120.0, -20.0, SKY),
        cx.world.spawn(-120.0, 50.0, ROSE),
    );
    cx.start(first.do_path(follow(Path::linear(corners)), 3));
    cx.start(second.do_path(follow(Path::bezier(curves)), 3));
}

#[co::coroutine]
fn looks(#[context] cx: &mut Cx<'_>) {
    for index in 0..21_u8 {
        let (column, row) = (f32::from(index % 7), f32::from(index / 7));
        cx.world
            .spawn(column * 38.0 - 114.0, row * 42.0 - 42.0, SKY);
    }
    for point in [
        vec2(-95.0, -20.0),
        vec2(95.0, 20.0),
        vec2(19.0, -21.0),
        vec2(-57.0, 21.0),
    ] {
        cx.world.pins = vec![point];
        let look = |index| Actor(index).do_look_at(point.extend(0.0), Facing::X_2D, 0.7);
        yield_from!(Sequence::stagger(0.01, (0..21).map(look)).interval(0.1));
    }
}

fn spin(cx: &mut Cx<'_>) {
    let actor = cx.world.spawn(-120.0, 35.0, ROSE);
    let bob = Tween::target(height(actor), -35.0, 0.75).ease(Ease::InOutSine);
    cx.start(actor.do_rotate_2d(720.0, 3).relative());
    cx.start(Tween::target(Translation::of(actor).x(), 120.0, 3));
    cx.start(bob.yoyo().repeat(4));
}

fn colors(cx: &mut Cx<'_>) {
    let (blue, yellow) = ([0.0, 0.1, 1.0, 1.0], [1.0, 0.9, 0.0, 1.0]);
    let rows = [-42.0, -14.0, 14.0, 42.0].map(|y| cx.world.spawn(-120.0, y, blue));
    let spaces = [ColorSpace::Srgb, ColorSpace::LinearRgb, ColorSpace::Oklab];
    for (actor, space) in rows.into_iter().zip(spaces) {
        cx.start(Tween::target(color(actor), yellow, 2.8).color(space));
    }
    cx.start(Tween::target(color(rows[3]).alpha(), 0.0, 2.8));
    for actor in rows {
        cx.start(Tween::target(Translation::of(actor).x(), 120.0, 2.8));
    }
}

#[co::coroutine]
fn backwards(#[context] cx: &mut Cx<'_>) {
    let actor = cx.world.spawn(125.0, 45.0, MINT);
    let drop = Tween::target(height(actor), -35.0, 1.5)
        .ease(Ease::InBounce)
        .on_update(|cx| {
            cx.world.note = format!("y = {:.0}", cx.world.sprites[0].transform.translation.y);
        });
    let drop = cx.start(drop.auto_kill(false));
    yield_!(drop);
    cx.tweens(drop).play_backwards();
}

fn eased_sequence(cx: &mut Cx<'_>) {
    let actor = cx.world.spawn(-120.0, 40.0, AMBER);
    let corners = [[-40.0, -40.0], [40.0, 40.0], [40.0, -40.0], [120.0, 40.0]];
    let steps = Sequence::chain(corners.map(|corner| actor.do_translate_2d(corner, 0.6)));
    let steps = steps.prepend(actor.do_translate_2d([-120.0, -40.0], 0.6));
    cx.start(steps.ease(Ease::InOutCubic).yoyo().repeat(2));
}

fn stagger(cx: &mut Cx<'_>) {
    let spawn = |index: u8| cx.world.spawn(f32::from(index) * 20.0 - 120.0, 45.0, ROSE);
    let rise = |actor| Tween::target(height(actor), -35.0, 1.2).ease(Ease::OutBack);
    let wave = Sequence::stagger(0.1, (0..13).map(spawn).map(rise));
    cx.start(wave.delay(1.7).yoyo().repeat(2));
}

fn batch(cx: &mut Cx<'_>) {
    let cell = |index: usize| {
        vec2(
            (index / 40) as f32 * 1.6 - 130.0,
            (index % 40) as f32 * 2.6 - 50.0,
        )
    };
    let seed = |index: usize| {
        let (angle, radius) = (index as f32 * 2.399_963, (index as f32).sqrt());
        vec2(72.0, 0.0) + Vec2::from_angle(angle) * radius
    };
    cx.world.crowd = (0..3000).map(cell).collect();
    let crowd = Field::new(|stage: &mut Stage| Some(&mut stage.crowd[..]));
    let flock = Tween::batch(crowd, (0..3000).rev().map(seed), 1.5).ease(Ease::InOutCubic);
    cx.start(flock.delays(|index| (3000 - index) as f32 * 0.001));
}

#[co::coroutine]
fn killing(#[context] cx: &mut Cx<'_>) {
    for (y, color) in [(-40.0, ROSE), (0.0, AMBER), (40.0, MINT)] {
        let ship = cx.world.spawn(-120.0, y, color);
        cx.start(ship.do_translate_2d([120.0, y], 3));
        cx.start(ship.do_scale_2d([2.5; 2], 3));
    }
    yield_!(Wait::seconds(1.2));
    cx.tweens_of(Actor(0)).kill();
    cx.tweens_of(co::tween::Scale::of(Actor(1))).kill();
    cx.world.note = "all; scale; none".into();
}
