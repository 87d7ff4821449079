//! Drawing. Nothing here changes the game.

mod courtyard;
mod hud;
mod menu;
mod paint;
mod tracker;

pub use hud::{goal, notice};
pub use menu::menu;
pub use paint::{HEIGHT, WIDTH};
pub use tracker::tracker;

use macroquad::prelude::*;

use crate::logic::session::Session;

pub fn game(game: &mut Session, rewinding: bool) {
    clear_background(paint::NIGHT);
    let view = game.view();
    let shake = view.camera;
    paint::look_from(shake.x, shake.y - hud::TOP);
    courtyard::courtyard(&view, game.elapsed().as_secs_f32());
    paint::look_from(0.0, 0.0);
    hud::hud(game, rewinding);
}
