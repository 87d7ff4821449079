//! 10,000 entities that each move with an easing, in a whole headless Bevy frame.

#[path = "../support/mod.rs"]
mod support;

use std::time::Duration;

use bevy::prelude::*;
use bevy::time::{TimePlugin, TimeUpdateStrategy};
use bevy_tweening::{TweenAnim, TweeningPlugin, lens::TransformPositionLens};
use coroutine_bevy::prelude::*;
use support::{Contender, compare};

const ENTITIES: u32 = 10_000;
const FRAMES: u32 = 5;
const FRAME: Duration = Duration::from_millis(16);
/// Long enough that none ends while it is measured.
const LENGTH: Duration = Duration::from_secs(600);
const EASING: EaseFunction = EaseFunction::QuadraticOut;

/// What a game would write to move things itself.
#[derive(Component)]
struct Slide {
    start: Vec3,
    end: Vec3,
    easing: EaseFunction,
    elapsed: f32,
    length: f32,
}

impl Slide {
    fn to(end: Vec3) -> Self {
        Self {
            start: Vec3::ZERO,
            end,
            easing: EASING,
            elapsed: 0.0,
            length: LENGTH.as_secs_f32(),
        }
    }

    fn advance(&mut self, delta: f32) -> Vec3 {
        self.elapsed += delta;
        let t = self.easing.sample_clamped(self.elapsed / self.length);
        self.start.lerp(self.end, t)
    }
}

fn slide(
    time: Res<Time>,
    mut commands: Commands,
    mut all: Query<(Entity, &mut Transform, &mut Slide)>,
) {
    for (entity, mut transform, mut slide) in &mut all {
        transform.translation = slide.advance(time.delta_secs());
        if slide.elapsed >= slide.length {
            commands.entity(entity).remove::<Slide>();
        }
    }
}

/// The same, kept apart from the entities as a scheduler's runs are, so that each needs a look-up.
#[derive(Default, Resource)]
struct Slides(Vec<(Entity, Slide)>);

fn slide_by_id(world: &mut World) {
    let delta = world.resource::<Time>().delta_secs();
    world.resource_scope(|world, mut slides: Mut<Slides>| {
        for (entity, slide) in &mut slides.0 {
            if let Some(mut transform) = world.get_mut::<Transform>(*entity) {
                transform.translation = slide.advance(delta);
            }
        }
    });
}

fn app(setup: impl FnOnce(&mut App), animate: impl Fn(EntityCommands, Vec3)) -> App {
    let mut app = App::new();
    app.add_plugins(TimePlugin)
        .insert_resource(TimeUpdateStrategy::ManualDuration(FRAME));
    setup(&mut app);
    app.update();
    let mut commands = app.world_mut().commands();
    for n in 0..ENTITIES {
        animate(commands.spawn(Transform::IDENTITY), Vec3::splat(n as f32));
    }
    app.world_mut().flush();
    app
}

fn ours(animate: impl Fn(EntityCommands, Vec3)) -> App {
    app(|app| _ = app.add_plugins(CoroutinePlugin), animate)
}

fn distance_moved(app: &mut App) -> f64 {
    let mut all = app.world_mut().query::<&Transform>();
    all.iter(app.world())
        .map(|at| f64::from(at.translation.x))
        .sum()
}

fn main() {
    let start = Vec3::ZERO;
    let by_hand = app(
        |app| _ = app.add_systems(Update, slide),
        |mut entity, end| _ = entity.insert(Slide::to(end)),
    );
    let by_id = app(
        |app| {
            _ = app
                .init_resource::<Slides>()
                .add_systems(Update, slide_by_id)
        },
        |mut entity, end| {
            let slide = (entity.id(), Slide::to(end));
            let add = |world: &mut World| world.resource_mut::<Slides>().0.push(slide);
            entity.commands().queue(add);
        },
    );
    let peer = app(
        |app| _ = app.add_plugins(TweeningPlugin),
        |mut entity, end| {
            let lens = TransformPositionLens { start, end };
            entity.insert(TweenAnim::new(bevy_tweening::Tween::new(
                EASING, LENGTH, lens,
            )));
        },
    );
    let free = ours(|mut entity, end| {
        let tween = entity.id().do_translate(end, LENGTH).ease(EASING);
        entity.commands().start_coroutine(tween);
    });
    let owned = ours(|mut entity, end| {
        entity.start_coroutine(entity.id().do_translate(end, LENGTH).ease(EASING));
    });
    // Tweens of one type that follow one another share a loop, and these cannot.
    let mixed = |is_owned: bool| {
        ours(move |mut entity, end| {
            let tween = entity.id().do_translate(end, LENGTH).ease(EASING);
            match (is_owned, entity.id().index_u32() % 2) {
                (true, 0) => _ = entity.start_coroutine(tween),
                (true, _) => _ = entity.start_coroutine(tween.on_complete(|_| ())),
                (false, 0) => _ = entity.commands().start_coroutine(tween),
                (false, _) => _ = (entity.commands()).start_coroutine(tween.on_complete(|_| ())),
            }
        })
    };
    let mut apps = [
        ("a system by hand", by_hand),
        ("bevy_tweening", peer),
        ("by hand, with World::get_mut", by_id),
        ("ours", free),
        ("ours, started on the entity", owned),
        ("two types in turn", mixed(false)),
        ("those, on the entity", mixed(true)),
    ];

    let contenders = apps
        .iter_mut()
        .map(|(name, app)| Contender::new(name, move || (0..FRAMES).for_each(|_| app.update())));
    let results = compare(800, contenders.collect());
    let expected = distance_moved(&mut apps[0].1);
    for (name, app) in &mut apps {
        let moved = distance_moved(app);
        assert!(
            (moved / expected - 1.0).abs() < 1e-3,
            "{name} moved {moved}, not {expected}"
        );
    }

    println!("{ENTITIES} entities, in nanoseconds for each in a frame");
    for result in &results {
        println!(
            "  {:28} {:6.1}",
            result.name,
            result.nanos_per((ENTITIES * FRAMES).into())
        );
    }
    for ours in &results[3..] {
        let (system, peer) = (ours.ratio_to(&results[0]), ours.ratio_to(&results[1]));
        println!(
            "{}: {system:.2} of the system, {peer:.2} of bevy_tweening",
            ours.name
        );
    }
}
