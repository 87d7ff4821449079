//! Drawing the panels.

use coroutine_core::tween::glam;
use macroquad::prelude::*;

use crate::panel::{Panel, Sprite, Style, TRAIL};

const COLUMNS: usize = 4;
const PANEL: Vec2 = vec2(300.0, 200.0);
pub const CANVAS: Vec2 = vec2(PANEL.x * COLUMNS as f32, PANEL.y * COLUMNS as f32);

const NIGHT: Color = Color::from_hex(0x0b0e1a);
const FLOOR: Color = Color::from_hex(0x161c33);
const FAINT: Color = Color::from_hex(0x8793bf);
const PAPER: Color = Color::from_hex(0xe9edff);
const LILAC: Color = Color::from_hex(0xb388ff);

/// Fits the canvas into the window.
fn camera() -> Camera2D {
    let window = vec2(screen_width(), screen_height());
    Camera2D {
        target: CANVAS / 2.0,
        zoom: 2.0 * (window / CANVAS).min_element() / window,
        ..Camera2D::default()
    }
}

/// The index of the panel at a point of the window.
pub fn panel_at(point: Vec2) -> Option<usize> {
    let cell = camera().screen_to_world(point) / PANEL;
    let is_inside = cell.min_element() >= 0.0 && cell.max_element() < COLUMNS as f32;
    is_inside.then(|| cell.y as usize * COLUMNS + cell.x as usize)
}

pub fn gallery(panels: &[Panel]) {
    clear_background(NIGHT);
    set_camera(&camera());
    for (index, each) in panels.iter().enumerate() {
        panel(
            each,
            vec2((index % COLUMNS) as f32, (index / COLUMNS) as f32) * PANEL,
        );
    }
}

/// macroquad has a glam of its own.
fn ours(point: glam::Vec2) -> Vec2 {
    point.to_array().into()
}

fn panel(panel: &Panel, corner: Vec2) {
    let (scene, stage, middle) = (panel.scene, &panel.stage, corner + PANEL / 2.0);
    draw_rectangle(
        corner.x + 4.0,
        corner.y + 4.0,
        PANEL.x - 8.0,
        PANEL.y - 8.0,
        FLOOR,
    );
    draw_text(scene.title, corner.x + 14.0, corner.y + 24.0, 16.0, PAPER);
    draw_text(
        scene.code,
        corner.x + 14.0,
        corner.y + PANEL.y - 14.0,
        16.0,
        FAINT,
    );
    let note = measure_text(&stage.note, None, 16, 1.0).width;
    draw_text(
        &stage.note,
        corner.x + PANEL.x - 14.0 - note,
        corner.y + 24.0,
        16.0,
        LILAC,
    );

    for pin in stage.pins.iter().map(|&pin| middle + ours(pin)) {
        draw_poly_lines(pin.x, pin.y, 20, 5.0, 0.0, 1.0, PAPER);
    }
    for dot in stage.crowd.iter().map(|&dot| middle + ours(dot)) {
        draw_rectangle(dot.x, dot.y, 1.2, 1.2, LILAC);
    }
    let pairs = panel.trail.iter().zip(panel.trail.iter().skip(1));
    for (age, (later, earlier)) in pairs.enumerate().rev() {
        for (later, earlier) in later.iter().zip(earlier) {
            trail(scene.style, age, [later, earlier], middle);
        }
    }
    for sprite in panel.trail.front().unwrap_or(&stage.sprites) {
        let (at, color) = (place(sprite, middle), Color::from(sprite.color));
        match scene.style {
            Style::Arrows => arrow(sprite, middle, color),
            Style::Paint => draw_rectangle(at.x, at.y - 11.0, 2.0, 22.0, PAPER),
            _ => draw_poly(at.x, at.y, 24, 5.0 * sprite.transform.scale.x, 0.0, color),
        }
    }
}

fn place(sprite: &Sprite, middle: Vec2) -> Vec2 {
    middle + ours(sprite.transform.translation.truncate())
}

/// What a sprite left behind between two frames.
fn trail(style: Style, age: usize, [later, earlier]: [&Sprite; 2], middle: Vec2) {
    let (to, from) = (place(later, middle), place(earlier, middle));
    let color = Color::from(later.color);
    let faded = color.with_alpha(0.8 - 0.5 * age as f32 / TRAIL as f32);
    match style {
        Style::Graph => {
            let drift = |age: usize| age as f32 * 1.5;
            draw_line(
                from.x - drift(age + 1),
                from.y,
                to.x - drift(age),
                to.y,
                1.5,
                faded,
            );
        }
        Style::Paint => draw_line(from.x, from.y, to.x, to.y, 22.0, color),
        Style::Dots if age % 3 == 2 => draw_poly(to.x, to.y, 8, 1.3, 0.0, faded),
        Style::Arrows if age % 10 == 9 && to != from => arrow(later, middle, faded.with_alpha(0.3)),
        Style::Dots | Style::Arrows => {}
    }
}

fn arrow(sprite: &Sprite, middle: Vec2, color: Color) {
    let nose = ours((sprite.transform.rotation * glam::Vec3::X).truncate());
    let (at, side) = (place(sprite, middle), nose.perp() * 5.0);
    draw_triangle(
        at + nose * 11.0,
        at - nose * 6.0 + side,
        at - nose * 6.0 - side,
        color,
    );
}
