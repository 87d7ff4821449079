//! The health bar, the score and the pause menu. None of it is saved, so its tweens are transient.

use bevy_app::prelude::*;
use bevy_color::palettes::css;
use bevy_curve::EaseFunction;
use bevy_ecs::prelude::*;
use bevy_state::prelude::*;
use bevy_ui::prelude::*;
use coroutine_bevy::prelude::*;

use super::{HEIGHT, Mode, Stats};

#[derive(Component)]
struct HealthBar;

#[derive(Component)]
struct Score;

/// The text that slides in while the game is paused.
#[derive(Component)]
pub struct Menu;

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn_hud)
        .add_systems(PostUpdate, show_stats.run_if(resource_changed::<Stats>))
        .add_systems(OnEnter(Mode::Paused), open_menu);
}

fn node(left: f32, top: f32) -> Node {
    Node {
        position_type: PositionType::Absolute,
        left: px(left),
        top: px(top),
        ..Node::DEFAULT
    }
}

fn spawn_hud(mut commands: Commands) {
    let red = BackgroundColor(css::TOMATO.into());
    commands.spawn((HealthBar, node(1.0, HEIGHT + 2.0), red));
    commands.spawn((Score, node(34.0, HEIGHT + 2.0), Text::default()));
}

fn show_stats(
    stats: Res<Stats>,
    bar: Single<Entity, With<HealthBar>>,
    mut score: Single<&mut Text, With<Score>>,
    mut commands: Commands,
) {
    score.0 = format!("Score {:3}   Esc pauses", stats.score);
    let resize = bar.do_width(px(3 * stats.health), 0.4);
    commands.with_coroutines(move |cx| {
        cx.prepare(resize).transient().start();
    });
}

fn open_menu(mut commands: Commands) {
    let text = Text::new("Paused: S saves, L loads, Q quits.");
    let menu = (Menu, text, node(12.0, -1.0), DespawnOnExit(Mode::Paused));
    let slide = commands.spawn(menu).id().do_top(px(11), 0.5);
    commands.with_coroutines(move |cx| {
        cx.prepare(slide.ease(EaseFunction::BounceOut))
            .transient()
            .start();
    });
}
