//! A branching dialogue in the terminal. Type a reply's number, or `undo`, `save`, `load` or `quit`.
//!
//! `cargo run --features serde --example dialogue -- [SAVE_FILE]`

mod play;
mod story;

use std::path::PathBuf;
use std::{env, io};

fn main() -> io::Result<()> {
    let save_file = env::args_os()
        .nth(1)
        .map_or_else(|| PathBuf::from("dialogue.json"), PathBuf::from);
    play::play(
        story::shopkeeper(15),
        &save_file,
        io::stdin().lock(),
        io::stdout(),
    )
}
