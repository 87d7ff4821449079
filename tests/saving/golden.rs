//! Saves of each format, which every later release must load. The files are never rewritten.

use std::path::PathBuf;

use coroutine_core::Registry;
use coroutine_core::save::FORMAT_VERSION;

use crate::scene::{FORMATS, Format, Game, World, registry};

/// Here the scene has pauses, waiters, a combinator, a time scale and free slots.
const FRAME: u64 = 14;

pub fn path(name: &str) -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "tests/saving/golden", name]
        .iter()
        .collect()
}

fn file_name(version: u32, format: Format) -> String {
    format!("v{version}.{format:?}").to_lowercase()
}

fn assert_carries_on(stem: &str, registry: &Registry<World>) {
    let read = |kind: &str| std::fs::read(path(&format!("{stem}.{kind}"))).unwrap();
    let expected = String::from_utf8(read("log")).unwrap();
    for format in FORMATS {
        let mut game = Game::default();
        game.world.handles = serde_json::from_slice(&read("handles.json")).unwrap();
        let save = read(&format!("{format:?}").to_lowercase());
        game.scheduler.load(format.read(&save, registry).unwrap());
        assert_eq!(game.finish(), expected.lines().collect::<Vec<_>>());
    }
}

#[test]
fn saves_of_format_1_load_and_carry_on() {
    assert_carries_on("v1", &registry());
}

#[test]
#[cfg(feature = "tween")]
fn saves_of_format_1_with_tweens_and_wide_combinators_do_too() {
    use crate::fair;

    assert_carries_on("v1.fair", &fair::registry());
    let mut game = fair::game();
    let snapshot = game.scheduler.snapshot(&fair::registry()).unwrap();
    game.scheduler.restore(&snapshot);
    game.world.log.clear();
    let expected = std::fs::read_to_string(path("v1.fair.log")).unwrap();
    assert_eq!(game.finish().join("\n"), expected);
}

#[test]
fn saves_of_format_2_load_and_carry_on() {
    assert_carries_on("v2", &registry());
}

#[test]
fn saves_of_format_3_load_and_carry_on() {
    assert_carries_on("v3", &registry());
}

#[test]
fn the_format_has_not_changed_without_a_new_version() {
    for format in FORMATS {
        let written = format.write(&Game::at_frame(FRAME).scheduler, &registry());
        let golden = std::fs::read(path(&file_name(FORMAT_VERSION, format))).unwrap();
        assert!(written == golden, "{}", String::from_utf8_lossy(&written));
    }
}

#[test]
#[ignore = "run once for a new format version, to add its files"]
fn write_the_golden_saves_of_this_version() {
    let create = |name: &str, bytes: &[u8]| {
        let mut file = std::fs::File::create_new(path(name)).unwrap();
        std::io::Write::write_all(&mut file, bytes).unwrap();
    };
    let mut game = Game::at_frame(FRAME);
    for format in FORMATS {
        create(
            &file_name(FORMAT_VERSION, format),
            &format.write(&game.scheduler, &registry()),
        );
    }
    let handles = serde_json::to_vec(&game.world.handles).unwrap();
    create(&format!("v{FORMAT_VERSION}.handles.json"), &handles);
    game.world.log.clear();
    create(
        &format!("v{FORMAT_VERSION}.log"),
        game.finish().join("\n").as_bytes(),
    );
}
