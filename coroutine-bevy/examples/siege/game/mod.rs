//! The game's data, its start, and the player's controls.

mod save;
mod scripts;
mod ui;

pub use save::SaveFile;
pub use scripts::Caption;

use bevy_app::prelude::*;
use bevy_color::{Color, palettes::css};
use bevy_ecs::prelude::*;
use bevy_input::prelude::*;
use bevy_reflect::Reflect;
use bevy_sprite::Sprite;
use bevy_state::prelude::*;
use bevy_transform::prelude::*;
use coroutine_bevy::prelude::*;

pub const WIDTH: f32 = 60.0;
pub const HEIGHT: f32 = 18.0;
const FULL_HEALTH: u32 = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, States)]
pub enum Mode {
    Playing,
    Paused,
}

#[derive(
    Clone, Copy, Debug, PartialEq, Component, Reflect, serde::Serialize, serde::Deserialize,
)]
#[reflect(Component)]
#[require(Saved)]
pub enum Actor {
    Cannon,
    Raider,
    Wreck,
    Shot,
    Bomb,
}

/// Marks the entities that a save file holds, and that a load replaces.
#[derive(Component, Default)]
struct Saved;

#[derive(Debug, Resource, Reflect)]
#[reflect(Resource)]
pub struct Stats {
    pub health: u32,
    pub score: u32,
}

/// The parts of `DefaultPlugins` that the game needs.
pub fn engine(app: &mut App) {
    app.add_plugins((
        TaskPoolPlugin::default(),
        bevy_time::TimePlugin,
        bevy_input::InputPlugin,
        bevy_state::app::StatesPlugin,
        bevy_asset::AssetPlugin::default(),
    ));
}

pub fn plugin(app: &mut App) {
    let (health, score) = (FULL_HEALTH, 0);
    let steer = steer.run_if(in_state(Mode::Playing));
    app.add_plugins((CoroutinePlugin, scripts::plugin, ui::plugin, save::plugin))
        .insert_state(Mode::Playing)
        .insert_resource(Stats { health, score })
        .pause_coroutines_in(Mode::Paused)
        .add_observer(dress)
        .add_systems(
            Update,
            (steer.before(CoroutineSystems::Update), toggle_pause),
        );
}

/// A sprite follows from its actor, so it need not be saved.
fn dress(add: On<Add<Actor>>, actors: Query<&Actor>, mut commands: Commands) -> Result {
    let color = Color::from(match actors.get(add.entity)? {
        Actor::Cannon | Actor::Shot => css::AQUA,
        Actor::Raider => css::LIME,
        Actor::Wreck | Actor::Bomb => css::ORANGE,
    });
    let sprite = Sprite::from_color(color, [1.0; 2].into());
    commands.entity(add.entity).insert(sprite);
    Ok(())
}

fn steer(
    keys: Res<ButtonInput<KeyCode>>,
    mut actors: Query<(&Actor, &mut Transform)>,
    mut commands: Commands,
) {
    let Some((_, mut cannon)) = actors.iter_mut().find(|it| *it.0 == Actor::Cannon) else {
        return;
    };
    for (key, step) in [(KeyCode::ArrowLeft, -2.0), (KeyCode::ArrowRight, 2.0)] {
        if keys.just_pressed(key) {
            cannon.translation.x = (cannon.translation.x + step).clamp(2.0, WIDTH - 2.0);
        }
    }
    if keys.just_pressed(KeyCode::Space) {
        let flight = Script::for_entity(|shot| scripts::fly(shot, 24.0));
        commands.spawn((Actor::Shot, *cannon, flight));
    }
}

fn toggle_pause(
    keys: Res<ButtonInput<KeyCode>>,
    mode: Res<State<Mode>>,
    mut next: ResMut<NextState<Mode>>,
) {
    if keys.just_pressed(KeyCode::Escape) {
        next.set(match mode.get() {
            Mode::Playing => Mode::Paused,
            Mode::Paused => Mode::Playing,
        });
    }
}
