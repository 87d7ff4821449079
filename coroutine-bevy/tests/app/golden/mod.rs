//! Saves that the release of format 2 wrote, with what it went on to do. The files are never rewritten.

mod scene;

use bevy_ecs::prelude::*;
use coroutine_bevy::prelude::*;
use coroutine_core::save::SaveSource;

fn assert_carries_on<'de>(save: impl SaveSource<'de>, old: [Entity; 2]) {
    let (mut app, new) = scene::game(9);
    assert_ne!(old, new);
    scene::pause(&mut app);
    let mut ids = old.into_iter().zip(new).collect();
    app.world_mut().load_coroutines(save, &mut ids).unwrap();
    let expected = Vec::from_iter(include_str!("v2.log").lines());
    assert_eq!(scene::finish(app, new), expected);
}

#[test]
fn a_paused_game_of_format_2_loads_and_carries_on() {
    let old = serde_json::from_str(include_str!("v2.entities.json")).unwrap();
    let (json, bytes) = (include_str!("v2.json"), include_bytes!("v2.postcard"));
    assert_carries_on(&mut serde_json::Deserializer::from_str(json), old);
    assert_carries_on(&mut postcard::Deserializer::from_bytes(bytes), old);
}

#[test]
fn so_does_the_same_game_in_the_present_format() {
    let (mut app, old) = scene::game(0);
    scene::begin(&mut app, old);
    let save = app
        .world_mut()
        .save_coroutines(serde_json::value::Serializer);
    assert_carries_on(save.unwrap(), old);
}
