//! Saves of formats 1 and 2 that come by other ways than the plain one.

use coroutine_core::Registry;
use coroutine_core::prelude::*;
use coroutine_core::save::{Loaded, Save};
use serde::{Deserialize, Serialize};

use crate::formats::Format;
use crate::golden::path;
use crate::scene::{Game, World, registry};

fn golden(version: u32, kind: &str) -> Vec<u8> {
    std::fs::read(path(&format!("v{version}.{kind}"))).unwrap()
}

#[track_caller]
fn assert_carries_on(version: u32, loaded: Loaded<World>) {
    let mut game = Game::default();
    game.world.handles = serde_json::from_slice(&golden(version, "handles.json")).unwrap();
    game.scheduler.load(loaded);
    assert_eq!(
        game.finish().join("\n").into_bytes(),
        golden(version, "log")
    );
}

#[test]
fn they_load_from_ron_and_messagepack() {
    for version in [1, 2] {
        let (ron, packed) = (golden(version, "ron"), golden(version, "messagepack"));
        let mut ron = ron::Deserializer::from_bytes(&ron).unwrap();
        assert_carries_on(version, registry().read(&mut ron).unwrap());
        let mut packed = rmp_serde::Deserializer::new(&packed[..]);
        assert_carries_on(version, registry().read(&mut packed).unwrap());
    }
}

#[test]
fn they_load_as_a_plain_value() {
    let check = |version, save: Save| {
        assert_carries_on(version, registry().read(&save).unwrap());
        let error = serde_json::to_string(&save).unwrap_err().to_string();
        assert!(error.contains("cannot be written again"), "{error}");
    };
    for version in [1, 2] {
        check(
            version,
            Format::Json.read(&golden(version, "json")).unwrap(),
        );
        check(
            version,
            Format::MessagePack
                .read(&golden(version, "messagepack"))
                .unwrap(),
        );
        check(
            version,
            ciborium::from_reader(&golden(version, "cbor")[..]).unwrap(),
        );
    }
    check(2, Format::Postcard.read(&golden(2, "postcard")).unwrap());
    check(2, bitcode::deserialize(&golden(2, "bitcode")).unwrap());
}

#[derive(Serialize, Deserialize)]
struct Guard(u32);

impl Guard {
    fn number(&self) -> u32 {
        self.0
    }
}

impl Drop for Guard {
    fn drop(&mut self) {}
}

#[test]
fn a_local_whose_name_ends_like_a_generated_one_is_missed() {
    #[co::coroutine(yields = u32, derive(Serialize, Deserialize))]
    fn duel(is_early: bool) {
        let blade = Guard(1);
        if is_early {
            drop(blade);
        }
        yield_!(0, state = Fighting);
    }

    for key in ["sword", "sword_item", "item", "temporary"] {
        let error = duel(false).load(serde_json::json!({"duel::Fighting": {key: 1}}));
        assert!(
            error.unwrap_err().to_string().contains("may be its own"),
            "{key}"
        );
    }
}

#[test]
fn temporaries_that_a_sort_may_have_swapped_are_refused() {
    #[co::coroutine(yields = u32, derive(Serialize, Deserialize))]
    fn sum() {
        yield_!(Guard(1).number() + Guard(2).number(), state = Both);
    }

    let loaded = |locals: &str| {
        let (mut machine, text) = (sum(), format!(r#"{{"sum::Both": {{{locals}}}}}"#));
        machine.load(&mut serde_json::Deserializer::from_str(&text))?;
        let text = serde_json::to_string(&machine)?;
        Ok::<_, serde_json::Error>(text.find(":1").unwrap() < text.find(":2").unwrap())
    };
    for in_order in [
        r#""temporary_2": 1, "temporary": 2"#,
        r#""temporary#00000000": 1, "temporary#00010000": 2"#,
        r#""temporary#bbbbbbbb": 1, "temporary#aaaaaaaa": 2"#,
    ] {
        assert!(loaded(in_order).unwrap(), "{in_order}");
    }
    for sorted in [
        r#""temporary": 2, "temporary_2": 1"#,
        r#""temporary#aaaaaaaa": 2, "temporary#bbbbbbbb": 1"#,
    ] {
        assert!(
            loaded(sorted)
                .unwrap_err()
                .to_string()
                .contains("have been sorted")
        );
    }
}

/// The save is of a `door` that had `yield_!(1.5)`, which this release refuses.
#[test]
fn an_upgrade_step_that_edits_a_body_keeps_its_saves_by_an_alias() {
    #[co::coroutine(derive(Serialize, Deserialize))]
    fn door(#[context] cx: &mut Frame<'_, u32>) {
        yield_!(Wait::seconds(1.5));
        *cx.world += 1;
    }

    #[co::coroutine(derive(Serialize, Deserialize))]
    #[saved(alias = "door")]
    fn kept(#[context] cx: &mut Frame<'_, u32>) {
        #[saved(alias = "Yield1#231cb8a4c180902d")]
        yield_!(Wait::seconds(1.5));
        *cx.world += 1;
    }

    let save = golden(2, "upgraded.json");
    let read =
        |registry: &Registry<u32>| registry.read(&mut serde_json::Deserializer::from_slice(&save));
    let error = read(Registry::new().add_serde("door", door))
        .unwrap_err()
        .to_string();
    assert!(
        error.contains("`door::Yield1#231cb8a4c180902d` was saved by an earlier release"),
        "{error}"
    );

    let (mut scheduler, mut opened) = (Scheduler::new(), 0);
    scheduler.load(read(Registry::new().add_serde("door", kept)).unwrap());
    scheduler.tick(&mut opened, crate::scene::FRAME);
    assert_eq!(opened, 1);
}
