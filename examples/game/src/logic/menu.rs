//! The menu. It has a scheduler of its own, so rewinding and saving leave it alone, and its tweens
//! can be closures.

use std::time::Duration;

use coroutine_core::prelude::*;
use coroutine_core::tween::Animation;
use coroutine_core::{Ease, Select};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Choice {
    Play,
    Restart,
    Load,
    Quit,
}

pub const CHOICES: [Choice; 4] = [Choice::Play, Choice::Restart, Choice::Load, Choice::Quit];

/// Where the menu's parts are, from 0 for out of sight to 1 for in place.
#[derive(Debug, Default)]
pub struct Layout {
    pub shade: f32,
    pub title: f32,
    pub rows: [f32; CHOICES.len()],
    /// The row that the cursor is drawn at, which is between two while it moves.
    pub cursor: f32,
}

#[derive(Default)]
pub struct Menu {
    pub layout: Layout,
    scheduler: Scheduler<Layout>,
    row: usize,
    is_open: bool,
}

impl Menu {
    pub fn is_open(&self) -> bool {
        self.is_open
    }

    pub fn choice(&self) -> Choice {
        CHOICES[self.row]
    }

    pub fn open(&mut self) {
        self.row = 0;
        self.layout.cursor = 0.0;
        self.slide(true, slide_all(1.0, 900, Ease::OutBounce, Ease::OutBack));
    }

    pub fn close(&mut self) {
        self.slide(false, slide_all(0.0, 300, Ease::InQuad, Ease::InQuad));
    }

    /// The old rows that have yet to set out would be the newer moves, so the old slide is ended.
    fn slide(&mut self, is_open: bool, animation: impl Animation<Layout>) {
        self.is_open = is_open;
        let mut cx = self.scheduler.frame(&mut self.layout);
        cx.terminate(Select::All);
        cx.start(animation);
    }

    pub fn move_cursor(&mut self, rows: isize) {
        self.row = (self.row + CHOICES.len()).saturating_add_signed(rows) % CHOICES.len();
        let time = Duration::from_millis(220);
        let glide = Tween::field(
            |menu: &mut Layout| Some(&mut menu.cursor),
            self.row as f32,
            time,
        );
        self.scheduler
            .start(&mut self.layout, glide.ease(Ease::OutBack));
    }

    pub fn advance(&mut self, delta: Duration) {
        self.scheduler.tick(&mut self.layout, delta);
    }
}

fn slide_all(end: f32, millis: u64, title: Ease, rows: Ease) -> impl Animation<Layout> {
    let time = Duration::from_millis(millis);
    let mut all = Sequence::new()
        .then(Tween::field(
            |menu: &mut Layout| Some(&mut menu.shade),
            end,
            time / 2,
        ))
        .join(Tween::field(|menu: &mut Layout| Some(&mut menu.title), end, time).ease(title))
        .boxed();
    for row in 0..CHOICES.len() {
        let slide = Tween::field(
            move |menu: &mut Layout| menu.rows.get_mut(row),
            end,
            time / 2,
        );
        all = all.insert(time / 8 * (row as u32 + 1), slide.ease(rows));
    }
    all
}
