//! A panel for each thing that tweens can do: `cargo run -p tween-gallery`.
//!
//! Space pauses, and a click starts a panel again. Given the name of a file, the program draws one
//! moment into it as a PNG, and ends. The tweens are in `scenes.rs`.

mod draw;
mod panel;
mod scenes;

use macroquad::prelude::*;

use panel::{FRAME, Panel};
use scenes::SCENES;

/// The frame in the picture, by which every panel has something to show.
const PICTURED: u32 = 170;

fn window() -> Conf {
    Conf {
        window_title: "Tween gallery".into(),
        window_width: draw::CANVAS.x as i32,
        window_height: draw::CANVAS.y as i32,
        sample_count: 4,
        ..Conf::default()
    }
}

#[macroquad::main(window)]
async fn main() {
    let mut panels: Vec<Panel> = SCENES.iter().map(Panel::new).collect();
    if let Some(file) = std::env::args().nth(1) {
        (0..PICTURED).for_each(|_| panels.iter_mut().for_each(Panel::advance));
        draw::gallery(&panels);
        return get_screen_data().export_png(&file);
    }
    let (mut unplayed, mut is_paused) = (0.0, false);
    while !is_key_pressed(KeyCode::Escape) {
        is_paused ^= is_key_pressed(KeyCode::Space);
        if is_mouse_button_pressed(MouseButton::Left)
            && let Some(index) = draw::panel_at(mouse_position().into())
        {
            panels[index] = Panel::new(&SCENES[index]);
        }
        if !is_paused {
            unplayed += get_frame_time().clamp(0.0, 0.25);
        }
        while unplayed >= FRAME.as_secs_f32() {
            unplayed -= FRAME.as_secs_f32();
            panels.iter_mut().for_each(Panel::advance);
        }
        draw::gallery(&panels);
        next_frame().await;
    }
}
