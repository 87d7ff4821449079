//! Siege: hold off three waves of raiders. Every part of it that takes time is a coroutine.
//!
//! `game` is an ordinary Bevy plugin of sprites and UI nodes. It is drawn in the terminal, so that it
//! builds without Bevy's renderer.
//!
//! ```sh
//! cargo run -p coroutine-bevy --all-features --example siege
//! ```

mod game;
mod terminal;

use std::time::Duration;

use bevy_app::{App, AppExit, ScheduleRunnerPlugin};

fn main() -> std::io::Result<AppExit> {
    let terminal = terminal::Terminal::open()?;
    let mut app = App::new();
    let frames = ScheduleRunnerPlugin::run_loop(Duration::from_secs(1) / 30);
    app.add_plugins((frames, game::engine, game::plugin, terminal::plugin))
        .insert_resource(game::SaveFile(std::env::temp_dir().join("siege.json")))
        .insert_resource(terminal);
    Ok(app.run())
}
