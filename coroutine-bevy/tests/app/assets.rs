use std::path::Path;

use bevy_asset::io::memory::{Dir, MemoryAssetReader};
use bevy_asset::io::{AssetSourceBuilder, AssetSourceId, Reader};
use bevy_asset::prelude::*;
use bevy_asset::{AssetLoader, LoadContext, WaitForAssetError};
use bevy_reflect::TypePath;

use crate::support::*;

/// A line of text. One that begins with `>` depends on the file that it names.
#[derive(Asset, TypePath)]
struct Line(String, #[dependency] Option<Handle<Line>>);

#[derive(TypePath)]
struct LineLoader;

impl AssetLoader for LineLoader {
    type Asset = Line;
    type Settings = ();
    type Error = std::io::Error;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        (): &(),
        context: &mut LoadContext<'_>,
    ) -> std::io::Result<Line> {
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes).await?;
        let text = String::from_utf8(bytes).map_err(std::io::Error::other)?;
        let next = text
            .strip_prefix('>')
            .map(|path| context.load(path.to_owned()));
        Ok(Line(text, next))
    }

    fn extensions(&self) -> &[&str] {
        &["txt"]
    }
}

fn app_with_files() -> App {
    let root = Dir::default();
    for (path, text) in [
        ("a.txt", ">b.txt"),
        ("b.txt", "end"),
        ("c.txt", ">lost.txt"),
    ] {
        root.insert_asset_text(Path::new(path), text);
    }
    let source =
        AssetSourceBuilder::new(move || Box::new(MemoryAssetReader { root: root.clone() }));
    let mut app = unstarted_app();
    app.register_asset_source(AssetSourceId::Default, source)
        .add_plugins((TaskPoolPlugin::default(), AssetPlugin::default()))
        .init_asset::<Line>()
        .register_asset_loader(LineLoader);
    app
}

#[co::coroutine]
fn read(#[context] cx: &mut Frame<'_, World>, handle: Handle<Line>) {
    let line = match yield_from!(wait_for_asset(handle)) {
        Ok(handle) => {
            let lines = cx.world.resource::<Assets<Line>>();
            let Line(text, next) = lines.get(&handle).unwrap();
            next.as_ref()
                .map_or(text, |next| &lines.get(next).unwrap().0)
                .clone()
        }
        Err(WaitForAssetError::Failed(error)) => format!("failed: {error}"),
        Err(WaitForAssetError::DependencyFailed(error)) => format!("dependency: {error}"),
        Err(WaitForAssetError::NotLoaded) => "not loading".into(),
    };
    cx.world.resource_mut::<Log>().0.push(line);
}

fn finish(app: &mut App) {
    for _ in 0..10_000 {
        if scheduler(app).is_empty() {
            return;
        }
        app.update();
        std::thread::sleep(std::time::Duration::from_millis(1));
    }
    panic!("the wait never ended");
}

fn outcome(handle: impl FnOnce(&mut World) -> Handle<Line>) -> String {
    let mut app = app_with_files();
    let handle = handle(app.world_mut());
    start(&mut app, read(handle));
    finish(&mut app);
    log(&mut app).concat()
}

#[test]
fn the_wait_ends_once_the_dependencies_are_there_too() {
    assert_eq!(outcome(|world| world.load_asset("a.txt")), "end");
}

#[test]
fn a_failure_comes_with_bevys_error() {
    let lost = outcome(|world| world.load_asset("lost.txt"));
    assert!(
        lost.starts_with("failed") && lost.contains("lost.txt"),
        "{lost}"
    );
    let broken = outcome(|world| world.load_asset("c.txt"));
    assert!(
        broken.starts_with("dependency") && broken.contains("lost.txt"),
        "{broken}"
    );
}

#[test]
fn an_asset_that_is_not_being_loaded_is_there_or_is_an_error() {
    let made = |world: &mut World| {
        world
            .resource_mut::<Assets<_>>()
            .add(Line("made".into(), None))
    };
    assert_eq!(outcome(made), "made");
    assert_eq!(outcome(|_| Handle::default()), "not loading");
}

#[cfg(feature = "serde")]
#[test]
fn a_saved_wait_loads_its_path_again() {
    use coroutine_bevy::WaitForAsset;

    let wait = wait_for_asset::<Line>(app_with_files().world().load_asset("b.txt"));
    let save = serde_json::to_string(&wait).unwrap();
    let mut app = app_with_files();
    let loaded: WaitForAsset<Line> = serde_json::from_str(&save).unwrap();
    let task = app
        .world_mut()
        .scheduler_scope(|scheduler, world| scheduler.frame(world).start_task(loaded));
    finish(&mut app);
    let handle = task.take_output().unwrap().unwrap();
    assert_eq!(
        app.world()
            .resource::<Assets<Line>>()
            .get(&handle)
            .unwrap()
            .0,
        "end"
    );

    let error = serde_json::to_string(&wait_for_asset(Handle::<Line>::default())).unwrap_err();
    assert_eq!(error.to_string(), "it waits for an asset that has no path");
}

#[test]
fn a_tween_moves_an_asset_so_that_bevy_sees_it_and_ends_when_that_goes() {
    #[derive(Asset, TypePath)]
    struct Paint(f32, f32);

    let mut app = app_with_files();
    app.init_asset::<Paint>().update();
    let paint = app
        .world_mut()
        .resource_mut::<Assets<Paint>>()
        .add(Paint(0.0, 0.0));
    start(
        &mut app,
        report(do_asset(&paint, |it| &mut it.0, 9.0, 9 * FRAME)),
    );
    start(
        &mut app,
        report(do_asset(&paint, |it| &mut it.1, 9.0, 9 * FRAME)),
    );
    start(&mut app, do_asset(&paint, |it| &mut it.0, -4.0, 4 * FRAME));
    app.update();
    let Paint(first, second) = *app.world().resource::<Assets<Paint>>().get(&paint).unwrap();
    assert_eq!((first, second), (-1.0, 1.0));
    let events = app.world().resource::<Messages<AssetEvent<Paint>>>();
    assert!(
        events
            .get_cursor()
            .read(events)
            .any(|it| it.is_modified(&paint))
    );
    app.world_mut()
        .resource_mut::<Assets<Paint>>()
        .remove(&paint);
    app.update();
    assert_eq!(log(&mut app), ["2 Replaced", "3 TargetGone"]);
}
