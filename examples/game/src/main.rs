//! Night Watch: steal three gems, stay out of the guards' light, and beat the Warden.
//!
//! `cargo run -p night-watch`. This file turns keys into calls; `logic` needs no window.

mod draw;
mod logic;

use std::path::PathBuf;
use std::time::Duration;

use coroutine_core::tween::glam::vec2;
use macroquad::input::{KeyCode, is_key_down, is_key_pressed};
use macroquad::time::{get_frame_time, get_time};
use macroquad::window::{Conf, next_frame};

use logic::menu::{Choice, Menu};
use logic::session::{FRAME, Session};
use logic::world::Input;

struct App {
    game: Session,
    menu: Menu,
    show_tracker: bool,
    rewinding: bool,
    /// A message, and the time until which it is shown.
    notice: (String, f64),
    /// Real time that no frame of the game has used yet.
    unplayed: Duration,
    /// Kept until a frame of the game sees it, since a fast display draws more often than that.
    skip: bool,
}

impl App {
    /// Returns `false` to quit.
    fn run_menu(&mut self) -> bool {
        for (key, rows) in [(KeyCode::Up, -1), (KeyCode::Down, 1)] {
            if is_key_pressed(key) {
                self.menu.move_cursor(rows);
            }
        }
        if is_key_pressed(KeyCode::Enter) {
            match self.menu.choice() {
                Choice::Play => {}
                Choice::Restart => self.game = Session::new(),
                Choice::Load if self.load() => {}
                Choice::Load => return true,
                Choice::Quit => return false,
            }
            self.menu.close();
        } else if is_key_pressed(KeyCode::Escape) {
            self.menu.close();
        }
        true
    }

    fn run_game(&mut self, delta: Duration) {
        if is_key_pressed(KeyCode::Escape) {
            self.menu.open();
        }
        if is_key_pressed(KeyCode::F5) {
            self.save();
        }
        if is_key_pressed(KeyCode::F9) {
            self.load();
        }
        self.show_tracker ^= is_key_pressed(KeyCode::Tab);
        self.skip |= is_key_pressed(KeyCode::Enter);
        self.rewinding = is_key_down(KeyCode::R) && !self.menu.is_open();

        self.unplayed += delta;
        while let Some(rest) = self.unplayed.checked_sub(FRAME) {
            self.unplayed = rest;
            let input = Input {
                walk: vec2(
                    held(KeyCode::Right, KeyCode::D) - held(KeyCode::Left, KeyCode::A),
                    held(KeyCode::Down, KeyCode::S) - held(KeyCode::Up, KeyCode::W),
                ),
                fire: is_key_down(KeyCode::Space),
                skip: std::mem::take(&mut self.skip),
            };
            if self.rewinding {
                self.game.rewind();
                self.game.rewind();
            } else {
                self.game.advance(input);
            }
        }
    }

    fn save(&mut self) {
        self.announce(match self.game.save(&save_file()) {
            Ok(()) => "Saved".into(),
            Err(error) => format!("Cannot save: {error}"),
        });
    }

    fn load(&mut self) -> bool {
        let result = self.game.load(&save_file());
        self.announce(match &result {
            Ok(()) => "Loaded".into(),
            Err(error) => format!("Cannot load: {error}"),
        });
        result.is_ok()
    }

    fn announce(&mut self, text: String) {
        self.notice = (text, get_time() + 2.5);
    }

    fn draw(&mut self) {
        draw::game(&mut self.game, self.rewinding);
        if self.show_tracker {
            draw::tracker(&self.game.runs());
        } else {
            draw::goal(self.game.world.stage);
        }
        draw::menu(&self.menu.layout);
        if get_time() < self.notice.1 {
            draw::notice(&self.notice.0);
        }
    }
}

fn held(key: KeyCode, other_key: KeyCode) -> f32 {
    (is_key_down(key) || is_key_down(other_key)).into()
}

/// Beside the program.
fn save_file() -> PathBuf {
    let program = std::env::current_exe().unwrap_or_default();
    program.with_file_name("night-watch-save.json")
}

fn window() -> Conf {
    Conf {
        window_title: "Night Watch".into(),
        window_width: draw::WIDTH as i32,
        window_height: draw::HEIGHT as i32,
        sample_count: 4,
        ..Conf::default()
    }
}

#[macroquad::main(window)]
async fn main() {
    let mut app = App {
        game: Session::new(),
        menu: Menu::default(),
        show_tracker: true,
        rewinding: false,
        notice: (String::new(), 0.0),
        unplayed: Duration::ZERO,
        skip: false,
    };
    app.menu.open();
    loop {
        // After a stall the game goes on from where it was, and does not rush to catch up.
        let delta = Duration::from_secs_f32(get_frame_time().clamp(0.0, 0.25));
        app.menu.advance(delta);
        if !app.menu.is_open() {
            app.run_game(delta);
        } else if !app.run_menu() {
            return;
        }
        app.draw();
        next_frame().await;
    }
}
