//! The save file: a scene, and the coroutines beside it.

use std::fs;
use std::path::PathBuf;

use bevy_app::prelude::*;
use bevy_asset::AssetServer;
use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::prelude::*;
use bevy_input::common_conditions::input_just_pressed;
use bevy_input::prelude::*;
use bevy_state::prelude::*;
use bevy_text::TextColor;
use bevy_transform::prelude::*;
use bevy_ui::prelude::*;
use bevy_world_serialization::DynamicWorldBuilder;
use bevy_world_serialization::serde::{DynamicWorldSerializer, WorldDeserializer};
use coroutine_bevy::prelude::*;
use serde::de::DeserializeSeed;
use serde_json::{Value, json};

use super::ui::Menu;
use super::{Actor, Caption, Mode, Saved, Stats};

#[derive(Resource)]
pub struct SaveFile(pub PathBuf);

pub fn plugin(app: &mut App) {
    let in_menu = (
        save.pipe(report).run_if(input_just_pressed(KeyCode::KeyS)),
        load.pipe(report).run_if(input_just_pressed(KeyCode::KeyL)),
    );
    app.register_type::<(Actor, Caption, Stats, Transform, Text, TextColor)>()
        .add_systems(PostUpdate, in_menu.run_if(in_state(Mode::Paused)));
}

fn saved_entities(world: &mut World) -> Vec<Entity> {
    let mut saved = world.query_filtered::<Entity, With<Saved>>();
    saved.iter(world).collect()
}

fn save(world: &mut World) -> Result<&'static str> {
    let runs = world.save_coroutines(serde_json::value::Serializer)?;
    let entities = saved_entities(world);
    let types = world.resource::<AppTypeRegistry>().read();
    let scene = DynamicWorldBuilder::from_world(world, &types)
        .deny_all()
        .allow_component::<Actor>()
        .allow_component::<Caption>()
        .allow_component::<Transform>()
        .allow_component::<Text>()
        .allow_component::<TextColor>()
        .allow_resource::<Stats>()
        .extract_entities(entities.into_iter())
        .extract_resources()
        .build();
    let scene = serde_json::to_value(DynamicWorldSerializer::new(&scene, &types))?;
    let file = json!({ "scene": scene, "runs": runs });
    fs::write(&world.resource::<SaveFile>().0, file.to_string())?;
    Ok("Saved. Esc goes on.")
}

fn load(world: &mut World) -> Result<&'static str> {
    let file: Value = serde_json::from_slice(&fs::read(&world.resource::<SaveFile>().0)?)?;
    let reader = WorldDeserializer {
        type_registry: &world.resource::<AppTypeRegistry>().read(),
        load_from_path: &mut world.resource::<AssetServer>(),
    }
    .deserialize(&file["scene"]);
    let (scene, old) = (reader?, saved_entities(world));

    // The present game stays until all of the saved one is there.
    let mut entity_map = EntityHashMap::default();
    world
        .non_send::<co::Registry<World>>()
        .read(&file["runs"])
        .map(drop)?;
    scene.write_to_world(world, &mut entity_map)?;
    world.load_coroutines(&file["runs"], &mut entity_map)?;
    for entity in old {
        world.despawn(entity);
    }
    Ok("Loaded. Esc goes on.")
}

fn report(In(outcome): In<Result<&'static str>>, mut menu: Single<&mut Text, With<Menu>>) {
    menu.0 = match outcome {
        Ok(line) => line.into(),
        Err(error) => error.to_string().lines().take(1).collect(),
    };
}
