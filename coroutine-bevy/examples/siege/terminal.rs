//! Stands in for a window: sends keys to Bevy, and draws its sprites and nodes as characters.

use std::io::{self, Write, stdout};
use std::time::Duration;

use bevy_app::prelude::*;
use bevy_color::prelude::*;
use bevy_ecs::prelude::*;
use bevy_input::ButtonState;
use bevy_input::keyboard::{Key, KeyCode, KeyboardInput, NativeKey};
use bevy_sprite::Sprite;
use bevy_text::TextColor;
use bevy_transform::prelude::*;
use bevy_ui::prelude::*;
use crossterm::event::{self, KeyCode as Typed};
use crossterm::{cursor, execute, queue, style, terminal};

use crate::game::{Actor, HEIGHT, WIDTH};

/// Gives the terminal back when it is dropped.
#[derive(Resource)]
pub struct Terminal(());

impl Terminal {
    pub fn open() -> io::Result<Self> {
        terminal::enable_raw_mode()?;
        execute!(stdout(), terminal::EnterAlternateScreen, cursor::Hide)?;
        Ok(Self(()))
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        let _ = execute!(stdout(), terminal::LeaveAlternateScreen, cursor::Show);
        let _ = terminal::disable_raw_mode();
    }
}

pub fn plugin(app: &mut App) {
    app.add_systems(First, read_keys).add_systems(Last, draw);
}

fn read_keys(mut keys: MessageWriter<KeyboardInput>, mut exit: MessageWriter<AppExit>) -> Result {
    while event::poll(Duration::ZERO)? {
        let Some(key) = event::read()?.as_key_press_event() else {
            continue;
        };
        let key_code = match key.code {
            Typed::Left => KeyCode::ArrowLeft,
            Typed::Right => KeyCode::ArrowRight,
            Typed::Enter => KeyCode::Enter,
            Typed::Esc => KeyCode::Escape,
            Typed::Char(' ') => KeyCode::Space,
            Typed::Char('s') => KeyCode::KeyS,
            Typed::Char('l') => KeyCode::KeyL,
            // Ctrl-C arrives as a key.
            Typed::Char('q' | 'c') => {
                exit.write(AppExit::Success);
                continue;
            }
            _ => continue,
        };
        // A terminal does not say when a key comes up.
        keys.write_batch([ButtonState::Pressed, ButtonState::Released].map(|state| {
            KeyboardInput {
                key_code,
                logical_key: Key::Unidentified(NativeKey::Unidentified),
                state,
                text: None,
                repeat: false,
                window: Entity::PLACEHOLDER,
            }
        }));
    }
    Ok(())
}

/// A unit of the world, and a pixel of the UI, is one character.
fn draw(
    sprites: Query<(&Actor, &Transform, &Sprite)>,
    bars: Query<(&Node, &BackgroundColor)>,
    texts: Query<(&Node, &Text, &TextColor)>,
) -> Result {
    let mut screen = [[(' ', Color::NONE); WIDTH as usize + 1]; HEIGHT as usize + 3];
    let mut put = |x: f32, y: f32, text: &str, color: Color| {
        let row = screen.get_mut(y.round() as usize).filter(|_| y > -0.5);
        let cells = row.into_iter().flatten().skip(x.round() as usize);
        for (cell, letter) in cells.zip(text.chars()).filter(|_| color.alpha() > 0.0) {
            *cell = (letter, color);
        }
    };
    for (actor, place, sprite) in &sprites {
        let shape = match actor {
            Actor::Cannon => "/^\\",
            Actor::Raider => "<W>",
            Actor::Wreck => "***",
            Actor::Shot => " |",
            Actor::Bomb => " o",
        };
        let at = place.translation;
        put(at.x - 1.0, HEIGHT - at.y, shape, sprite.color);
    }
    let cells = |length| {
        if let Val::Px(cells) = length {
            cells
        } else {
            0.0
        }
    };
    for (node, background) in &bars {
        let bar = "=".repeat(cells(node.width).round() as usize);
        put(cells(node.left), cells(node.top), &bar, background.0);
    }
    for (node, text, color) in &texts {
        put(cells(node.left), cells(node.top), text, color.0);
    }

    let mut frame = Vec::new();
    for (y, row) in (0..).zip(screen) {
        queue!(frame, cursor::MoveTo(0, y))?;
        for (letter, color) in row {
            let color = color.to_srgba();
            let [r, g, b] = (color * color.alpha).to_u8_array_no_alpha();
            let color = style::SetForegroundColor(style::Color::Rgb { r, g, b });
            queue!(frame, color, style::Print(letter))?;
        }
    }
    queue!(frame, style::ResetColor)?;
    stdout().write_all(&frame)?;
    Ok(stdout().flush()?)
}
