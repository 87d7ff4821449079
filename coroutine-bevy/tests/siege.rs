//! Plays the example game headless.

#[path = "../examples/siege/game/mod.rs"]
mod game;

use std::path::{Path, PathBuf};
use std::time::Duration;

use bevy_app::App;
use bevy_ecs::prelude::*;
use bevy_input::ButtonState;
use bevy_input::keyboard::{Key, KeyCode, KeyboardInput};
use bevy_time::TimeUpdateStrategy;
use bevy_transform::prelude::*;
use bevy_ui::prelude::*;
use coroutine_bevy::prelude::*;
use game::{Actor, Caption, SaveFile, Stats};

const SCENERY: usize = 200;

#[derive(Component)]
struct Scenery;

struct Game(App);

impl Game {
    /// Scenery comes first, and so takes the ids that actors have in a game with none.
    fn new(file: &Path, scenery: usize) -> Self {
        let mut app = App::new();
        app.set_error_handler(bevy_ecs::error::panic)
            .add_plugins((game::engine, game::plugin))
            .insert_resource(SaveFile(file.into()))
            .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(
                40,
            )));
        let world = app.world_mut();
        world.spawn_batch((0..scenery).map(|_| (Scenery, Transform::IDENTITY)));
        world
            .non_send_mut::<Scheduler<World>>()
            .on_panic(|cx, panic| {
                cx.world.spawn(Text::new(format!("PANIC {panic}")));
            });
        app.update();
        Self(app)
    }

    fn frame(&mut self, keys: &[KeyCode]) {
        for &key_code in keys {
            for state in [ButtonState::Pressed, ButtonState::Released] {
                self.0.world_mut().write_message(KeyboardInput {
                    key_code,
                    logical_key: Key::Space,
                    state,
                    text: None,
                    repeat: false,
                    window: Entity::PLACEHOLDER,
                });
            }
        }
        self.0.update();
    }

    /// Opens the pause menu, presses a key in it, and closes it. Returns what the menu said.
    fn in_menu(&mut self, key: KeyCode) -> String {
        self.frame(&[KeyCode::Escape]);
        self.frame(&[]);
        self.frame(&[key]);
        let texts = self.texts();
        self.frame(&[KeyCode::Escape]);
        texts
    }

    fn texts(&mut self) -> String {
        let mut texts = self.0.world_mut().query::<&Text>();
        texts
            .iter(self.0.world())
            .map(|text| format!("{}\n", text.0))
            .collect()
    }

    fn actors(&mut self) -> Vec<(Actor, [f32; 3])> {
        let mut actors = self.0.world_mut().query::<(&Actor, &Transform)>();
        let actors = actors.iter(self.0.world());
        let mut actors: Vec<_> = actors
            .map(|(it, at)| (*it, at.translation.to_array()))
            .collect();
        actors.sort_by_key(|(it, at)| (*it as u8, at.map(f32::to_bits)));
        actors
    }

    fn caption(&mut self) -> String {
        let mut caption = self.0.world_mut().query_filtered::<&Text, With<Caption>>();
        caption.single(self.0.world()).unwrap().0.clone()
    }

    fn stats(&self) -> &Stats {
        self.0.world().resource()
    }

    /// Goes under the leftmost raider and fires, whenever the last shot is well away.
    fn choose_keys(&mut self) -> Vec<KeyCode> {
        let actors = self.actors();
        let x_of = |wanted| actors.iter().find(|it| it.0 == wanted).map(|it| it.1[0]);
        let is_loaded = !actors.iter().any(|it| it.0 == Actor::Shot && it.1[1] < 5.0);
        match x_of(Actor::Raider).zip(x_of(Actor::Cannon)) {
            Some((raider, cannon)) if raider < cannon - 1.0 => vec![KeyCode::ArrowLeft],
            Some((raider, cannon)) if raider > cannon + 1.0 => vec![KeyCode::ArrowRight],
            Some(_) if is_loaded => vec![KeyCode::Space],
            _ => Vec::new(),
        }
    }

    /// Plays to the end of the story or for so many frames, and describes each frame.
    fn play(&mut self, frames: usize) -> Vec<String> {
        let mut film = Vec::new();
        while film.len() < frames && !self.caption().starts_with("The town") {
            let keys = self.choose_keys();
            self.frame(&keys);
            let (actors, caption) = (self.actors(), self.caption());
            film.push(format!("{caption} {actors:?} {:?}", self.stats()));
        }
        assert!(!self.texts().contains("PANIC"), "{}", self.texts());
        film
    }
}

fn file(name: &str) -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("siege-{name}.json"))
}

#[test]
fn a_player_who_fires_wins() {
    let mut game = Game::new(&file("unused"), 0);
    game.play(3000);
    assert_eq!(game.caption(), "The town is safe. Q quits.");
    assert_eq!(game.stats().score, 120);
}

#[test]
fn a_player_who_skips_the_cutscene_and_then_does_nothing_loses() {
    let mut game = Game::new(&file("unused"), 0);
    game.frame(&[KeyCode::Enter]);
    assert_eq!(game.caption(), "Wave 1");
    assert_eq!(game.actors(), [(Actor::Cannon, [30.0, 0.0, 0.0])]);
    (0..900).for_each(|_| game.frame(&[]));
    assert_eq!(game.caption(), "The town has fallen. Q quits.");
    assert_eq!((game.stats().health, game.stats().score), (0, 0));
}

#[test]
fn a_save_from_any_part_plays_on_the_same_in_a_fresh_app() {
    let file = file("parts");
    for frames in [10, 55, 170, 215, 330, 480] {
        let mut first = Game::new(&file, 0);
        assert_eq!(first.play(frames).len(), frames);
        let said = first.in_menu(KeyCode::KeyS);
        assert!(said.contains("Saved."), "{said}");

        let mut second = Game::new(&file, SCENERY);
        let said = second.in_menu(KeyCode::KeyL);
        assert!(said.contains("Loaded."), "{said}");
        let (expected, film) = (first.play(3000), second.play(3000));
        for (frame, (expected, seen)) in expected.iter().zip(&film).enumerate() {
            assert_eq!(seen, expected, "{frame} frames after a save at {frames}");
        }
        assert_eq!(second.caption(), "The town is safe. Q quits.");

        let world = second.0.world_mut();
        let mut scenery = world.query_filtered::<&Transform, With<Scenery>>();
        let unmoved = scenery.iter(world).filter(|&at| *at == Transform::IDENTITY);
        assert_eq!(unmoved.count(), SCENERY);
    }
}

#[test]
fn the_pause_menu_slides_in_while_the_fight_stands_still() {
    let mut game = Game::new(&file("unused"), 0);
    game.play(170);
    game.frame(&[KeyCode::Escape]);
    let before = game.actors();
    (0..30).for_each(|_| game.frame(&[KeyCode::Space]));
    assert_eq!(game.actors(), before);
    let mut nodes = game.0.world_mut().query::<(&Text, &Node)>();
    let menu = nodes
        .iter(game.0.world())
        .find(|it| it.0.starts_with("Paused"));
    assert_eq!(menu.unwrap().1.top, px(11));
}

#[test]
fn a_damaged_file_is_refused_and_the_game_goes_on() {
    let file = file("damaged");
    let mut game = Game::new(&file, 0);
    game.play(170);
    game.in_menu(KeyCode::KeyS);
    let text = std::fs::read_to_string(&file).unwrap();
    std::fs::write(&file, text.replace("\"raid\"", "\"riot\"")).unwrap();
    let said = game.in_menu(KeyCode::KeyL);
    assert!(said.contains("checksum"), "{said}");
    game.play(3000);
    assert_eq!(game.stats().score, 120);
}
