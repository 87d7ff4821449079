//! Plays `examples/dialogue` from scripted input.

#[path = "../../examples/dialogue/play.rs"]
mod play;
#[path = "../../examples/dialogue/story.rs"]
mod story;

use std::fs;
use std::path::{Path, PathBuf};

/// Haggles for the lantern, fails to afford the map, buys the rope and leaves.
const ROUTE: [&str; 9] = ["1", "2", "1", "3", "1", "1", "2", "1", "4"];
const ENDING: &str = "You leave with: lantern, rope, 6 gold.\n";

fn save_file(name: &str) -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("dialogue-{name}.json"))
}

fn screen(file: &Path, lines: &[&[&str]]) -> String {
    let (input, mut screen) = (lines.concat().join("\r\n"), Vec::new());
    play::play(story::shopkeeper(15), file, input.as_bytes(), &mut screen).unwrap();
    String::from_utf8(screen).unwrap()
}

#[test]
fn replies_choose_the_ending() {
    let file = save_file("unused");
    assert!(screen(&file, &[&ROUTE]).ends_with(ENDING));
    assert!(screen(&file, &[&["3", "2", "2", "2"]]).ends_with("thrown out into the rain.\n"));
}

#[test]
fn it_is_saved_at_any_question() {
    let file = save_file("anywhere");
    for at in 0..ROUTE.len() {
        let (before, after) = ROUTE.split_at(at);
        assert!(screen(&file, &[before, &["save", "quit"]]).contains("Saved."));
        assert!(
            screen(&file, &[&["load"], after]).ends_with(ENDING),
            "saved after {before:?}"
        );
    }
}

#[test]
fn any_reply_is_undone() {
    for at in 0..ROUTE.len() - 1 {
        let (before, after) = ROUTE.split_at(at);
        let played = screen(&save_file("unused"), &[before, &["1", "undo"], after]);
        assert!(played.ends_with(ENDING), "undone after {before:?}");
    }
}

#[test]
fn bad_input_and_bad_saves_lose_nothing() {
    let file = save_file("bad");
    let not_started = r#"[{"shopkeeper::Start":{"gold":1}},{"text":"","replies":["a"]}]"#;
    for text in ["", "[{\"shopkeeper::Cho", not_started] {
        fs::write(&file, text).unwrap();
        let played = screen(
            &file,
            &[&["undo"], &ROUTE[..2], &["0", "9", "", "load"], &ROUTE[2..]],
        );
        for message in ["nothing to undo", "Type the number", "Cannot load"] {
            assert!(played.contains(message), "{played}");
        }
        assert!(played.ends_with(ENDING));
    }
}

#[test]
fn a_save_that_an_editor_has_rewritten_loads() {
    let file = save_file("edited");
    screen(&file, &[&ROUTE[..2], &["save"]]);
    let text = fs::read_to_string(&file).unwrap().replace('\n', "\r\n");
    fs::write(&file, format!("\u{feff}{text}")).unwrap();
    assert!(screen(&file, &[&["load"], &ROUTE[2..]]).ends_with(ENDING));
}
