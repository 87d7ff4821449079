use bevy_ecs::entity::{EntityHashMap, EntityHashSet};
use bevy_time::{Time, Virtual};
use bevy_world_serialization::DynamicWorldBuilder;
use coroutine_core::save::LoadError;
use serde::{Deserialize, Serialize};

use crate::support::*;

#[derive(Component)]
struct Scenery;

#[derive(Component)]
struct Stunned;

#[derive(Clone, Debug, Message, Serialize, Deserialize)]
struct Hit(u32);

#[derive(Clone, Debug, EntityEvent, Serialize, Deserialize)]
struct Poked(Entity);

fn name_of(cx: &Frame<'_, World>, entity: Entity) -> String {
    let name = cx.world.get::<Name>(entity);
    name.map_or("nobody".into(), Name::to_string)
}

fn spawn(app: &mut App, name: &'static str) -> Entity {
    app.world_mut()
        .spawn((Name::new(name), Transform::default()))
        .id()
}

fn find(app: &mut App, wanted: &str) -> Entity {
    let mut named = app.world_mut().query::<(Entity, &Name)>();
    let mut named = named.iter(app.world());
    named.find(|(_, name)| name.as_str() == wanted).unwrap().0
}

/// Runs `before` in one app, and loads its named entities and its runs into another, in which
/// scenery has their old ids.
fn carry_over(setup: impl Fn(&mut App), before: impl FnOnce(&mut App)) -> App {
    let [mut old, mut new] = [(); 2].map(|()| {
        let mut app = app();
        app.register_type::<Name>().register_type::<Transform>();
        setup(app.add_message::<Hit>());
        app
    });
    before(&mut old);
    let world = old.world_mut();
    let mut named = world.query_filtered::<Entity, With<Name>>();
    let types = world.resource::<AppTypeRegistry>().read();
    let scene = DynamicWorldBuilder::from_world(world, &types).extract_entities(named.iter(world));
    let scene = scene.build();
    drop(types);
    let runs = world
        .save_coroutines(serde_json::value::Serializer)
        .unwrap();

    let world = new.world_mut();
    world.spawn_batch((0..300).map(|_| (Scenery, Transform::default())));
    let mut entity_map = EntityHashMap::default();
    scene.write_to_world(world, &mut entity_map).unwrap();
    assert!(
        entity_map
            .keys()
            .all(|&old| world.get::<Scenery>(old).is_some())
    );
    world.load_coroutines(runs, &mut entity_map).unwrap();
    new
}

fn assert_scenery_is_untouched(app: &mut App) {
    let mut scenery = app
        .world_mut()
        .query_filtered::<&Transform, With<Scenery>>();
    let at_rest = scenery
        .iter(app.world())
        .filter(|&at| *at == Transform::IDENTITY);
    assert_eq!(at_rest.count(), 300);
}

#[co::coroutine(derive(Serialize, Deserialize))]
fn dismiss(#[context] cx: &mut Frame<'_, World>, squad: Vec<Entity>, spare: EntityHashSet) {
    for unit in squad {
        yield_!(Wait::seconds(0.2));
        let line = name_of(cx, unit);
        say(cx, &line);
        if !spare.contains(&unit) {
            let _ = cx.world.try_despawn(unit);
        }
    }
}

#[test]
fn locals_name_the_same_entities_and_lost_ones_name_nobody() {
    let mut app = carry_over(
        |app| _ = app.register_coroutine("dismiss", dismiss),
        |app| {
            let [a, b, gone, c] = ["a", "b", "gone", "c"].map(|name| spawn(app, name));
            let unsaved = app.world_mut().spawn_empty().id();
            app.world_mut().despawn(gone);
            start(app, dismiss(vec![a, b, gone, unsaved, c], [c].into()));
            frames(app, 3);
        },
    );
    frames(&mut app, 7);
    assert_eq!(log(&mut app), ["5 b", "7 nobody", "9 nobody", "11 c"]);
    let mut named = app.world_mut().query::<&Name>();
    assert_eq!(named.single(app.world()).unwrap().as_str(), "c");
    assert_scenery_is_untouched(&mut app);
}

#[test]
fn owners_and_the_targets_of_tweens_follow_their_entities() {
    #[co::coroutine(derive(Serialize, Deserialize))]
    fn grow(#[context] cx: &mut Frame<'_, World>) -> Option<()> {
        let entity = cx.entity()?;
        yield_from!(entity.do_scale([5.0; 3], 4 * FRAME));
        let line = name_of(cx, cx.entity()?);
        say(cx, &line);
        yield_!(Wait::Forever);
        Some(())
    }

    let slide = |entity: Entity| entity.do_translate([4.0, 0.0, 0.0], 4 * FRAME);
    let mut app = carry_over(
        |app| {
            _ = app
                .register_coroutine("grow", grow)
                .register_coroutine("slide", slide)
        },
        |app| {
            let ship = spawn(app, "ship");
            start_on(app, ship, grow());
            start(app, slide(ship));
            app.update();
        },
    );
    frames(&mut app, 3);
    assert_eq!(log(&mut app), ["5 ship"]);
    let ship = find(&mut app, "ship");
    let end = Transform::from_xyz(4.0, 0.0, 0.0).with_scale([5.0; 3].into());
    assert_eq!(app.world().get(ship), Some(&end));
    assert_scenery_is_untouched(&mut app);
    app.world_mut().despawn(ship);
    app.update();
    assert!(scheduler(&app).is_empty());
}

#[test]
fn every_wait_on_an_entity_follows_it() {
    #[co::coroutine(derive(Serialize, Deserialize))]
    fn watch(#[context] cx: &mut Frame<'_, World>, guard: Entity) -> Result {
        let mut pokes = cx.events_on::<Poked>(guard);
        let poke = wait_for_event_on::<Poked>(guard);
        let (poked, stunned) = yield_from!(all(poke, wait_for_component::<Stunned>(guard)));
        stunned?;
        let pokes = std::iter::from_fn(|| pokes.pop(cx)).count();
        say(cx, &format!("{} {pokes}", name_of(cx, poked?.0)));
        Ok(())
    }

    #[co::coroutine(derive(Serialize, Deserialize))]
    fn mourn(#[context] cx: &mut Frame<'_, World>, guard: Entity) {
        yield_from!(all(
            wait_for_removal::<Name>(guard),
            wait_for_despawn(guard)
        ));
        say(cx, "gone");
    }

    let mut app = carry_over(
        |app| {
            _ = app
                .register_coroutine("watch", watch)
                .register_coroutine("mourn", mourn)
        },
        |app| {
            let guard = spawn(app, "guard");
            start(app, watch(guard));
            start(app, mourn(guard));
        },
    );
    // Before any run has had a step in this app.
    let guard = find(&mut app, "guard");
    app.world_mut().trigger(Poked(guard));
    app.world_mut().entity_mut(guard).insert(Stunned);
    frames(&mut app, 2);
    app.world_mut().despawn(guard);
    app.update();
    assert_eq!(log(&mut app), ["2 guard 1", "4 gone"]);
}

#[test]
fn news_from_just_before_the_save_is_not_lost() {
    #[co::coroutine(derive(Serialize, Deserialize))]
    fn listen(#[context] cx: &mut Frame<'_, World>) {
        let mut hits = cx.messages::<Hit>();
        let (first, poked) = yield_from!(all(wait_for_message::<Hit>(), wait_for_event::<Poked>()));
        say(cx, &format!("{first:?} {}", name_of(cx, poked.0)));
        while let Some(hit) = hits.pop(cx) {
            say(cx, &format!("{hit:?}"));
        }
    }

    let mut app = carry_over(
        |app| _ = app.register_coroutine("listen", listen),
        |app| {
            let guard = spawn(app, "guard");
            start(app, listen());
            app.world_mut().write_message_batch([Hit(1), Hit(2)]);
            app.world_mut().trigger(Poked(guard));
        },
    );
    app.world_mut().write_message(Hit(3));
    app.update();
    let expected = ["2 Hit(1) guard", "2 Hit(1)", "2 Hit(2)", "2 Hit(3)"];
    assert_eq!(log(&mut app), expected);
}

#[test]
fn the_time_scale_comes_along() {
    let app = carry_over(
        |_| (),
        |app| {
            let mut clock = app.world_mut().resource_mut::<Time<Virtual>>();
            clock.set_relative_speed(0.25);
        },
    );
    assert_eq!(
        app.world().resource::<Time<Virtual>>().relative_speed(),
        0.25
    );
}

#[test]
fn a_refused_save_or_load_says_why_and_leaves_the_runs_alone() {
    let mut old = app();
    start(&mut old, dismiss(vec![Entity::PLACEHOLDER], [].into()));
    let save = |app: &mut App| {
        app.world_mut()
            .save_coroutines(serde_json::value::Serializer)
    };
    let error = save(&mut old).unwrap_err().to_string();
    assert!(error.starts_with("cannot save `dismiss`"), "{error}");

    let runs = save(old.register_coroutine("dismiss", dismiss)).unwrap();
    let mut new = app();
    let present = start(&mut new, chatter("here"));
    let error = new
        .world_mut()
        .load_coroutines(runs, &mut EntityHashMap::default());
    assert!(matches!(error, Err(LoadError::UnknownName { .. })));
    assert!(is_executing(&new, &present));
}

#[test]
fn a_message_wait_is_read_as_the_first_release_wrote_it() {
    let saved = r#"{"filter":null,"found":7}"#;
    let wait: coroutine_bevy::WaitForMessage<Hit> = serde_json::from_str(saved).unwrap();
    assert_eq!(serde_json::to_string(&wait).unwrap(), saved);
}

#[cfg(feature = "ui")]
#[test]
fn the_plugins_own_tweens_need_no_registration() {
    use bevy_color::{Alpha, Color};
    use bevy_curve::EaseFunction::QuadraticIn;
    use bevy_text::TextColor;
    use bevy_ui::prelude::*;

    let blue = Color::srgb(0.0, 0.0, 1.0);
    let mut app = carry_over(
        |app| _ = app.register_type::<(Node, TextColor)>(),
        |app| {
            for name in ["plain", "eased", "faded"] {
                let entity = spawn(app, name);
                app.world_mut()
                    .entity_mut(entity)
                    .insert((Node::default(), TextColor::BLACK));
            }
            let [plain, eased, faded] = ["plain", "eased", "faded"].map(|name| find(app, name));
            start(
                app,
                plain
                    .do_translate_2d([4.0, 0.0], 0.4)
                    .ease(co::Ease::OutBack),
            );
            start(app, plain.do_scale([0.5; 3], 0.4).punch(2));
            start(app, plain.do_width(px(8), 0.4));
            start(app, plain.do_color(blue, 0.4));
            start(
                app,
                eased.do_translate([4.0, 0.0, 0.0], 0.4).ease(QuadraticIn),
            );
            start(app, eased.do_width(px(8), 0.4).ease(QuadraticIn));
            start(app, eased.do_color(blue, 0.4).ease(QuadraticIn));
            let blink = Sequence::chain([0.0, 0.5].map(|end| faded.do_fade(end, 0.2)));
            start(app, blink);
            app.update();
        },
    );
    frames(&mut app, 3);
    assert!(scheduler(&app).is_empty());
    let [plain, eased, faded] = ["plain", "eased", "faded"].map(|name| find(&mut app, name));
    for entity in app.world().entity([plain, eased]) {
        let place = entity.get::<Transform>().unwrap();
        assert!(place.scale.abs_diff_eq([1.0; 3].into(), 1e-5));
        assert_eq!(place.translation.x, 4.0);
        assert_eq!(entity.get::<Node>().unwrap().width, px(8));
        assert_eq!(entity.get::<TextColor>().unwrap().0, blue);
    }
    assert_eq!(app.world().get::<TextColor>(faded).unwrap().0.alpha(), 0.5);
    assert_scenery_is_untouched(&mut app);
}

#[test]
fn a_load_leaves_the_apps_fixed_step_alone() {
    let step = |app: &App| app.world().resource::<Time<bevy_time::Fixed>>().timestep();
    let mut app = carry_over(
        |_| (),
        |app| _ = app.insert_resource(Time::<bevy_time::Fixed>::from_hz(7.0)),
    );
    app.update();
    assert_eq!(
        (step(&app), scheduler(&app).fixed_delta()),
        (FRAME / 2, FRAME / 2)
    );
}

#[test]
fn a_run_whose_owner_is_not_in_the_scene_goes_on_without_one() {
    #[co::coroutine(derive(Serialize, Deserialize))]
    fn sway(#[context] cx: &mut Frame<'_, World>) {
        yield_!();
        say(cx, &format!("{:?}", cx.entity()));
    }

    let mut app = carry_over(
        |app| _ = app.register_coroutine("sway", sway),
        |app| {
            let camera = app.world_mut().spawn_empty().id();
            start_on(app, camera, sway());
        },
    );
    app.update();
    assert_eq!(log(&mut app), ["2 None"]);
}

#[test]
fn a_script_that_sleeps_on_an_inbox_gets_each_value_once_through_several_loads() {
    #[co::coroutine(derive(Serialize, Deserialize))]
    fn feel(#[context] cx: &mut Frame<'_, World>, guard: Entity) {
        let (hits, pokes) = (cx.messages::<Hit>(), cx.events_on::<Poked>(guard));
        while let Ok(Poked(poked)) = yield_from!(pokes.next()) {
            let Hit(hit) = yield_from!(hits.next());
            say(cx, &format!("{} {hit}", name_of(cx, poked)));
        }
        say(cx, "gone");
    }

    let mut app = carry_over(
        |app| _ = app.register_coroutine("feel", feel),
        |app| {
            let guard = spawn(app, "guard");
            start(app, feel(guard));
            app.world_mut().trigger(Poked(guard));
            app.world_mut().write_message_batch([Hit(1), Hit(2)]);
        },
    );
    let guard = find(&mut app, "guard");
    for _ in 0..2 {
        app.update();
        reload(&mut app);
        app.world_mut().trigger(Poked(guard));
    }
    frames(&mut app, 2);
    app.world_mut().write_message(Hit(3));
    app.world_mut().despawn(guard);
    app.update();
    assert_eq!(
        log(&mut app),
        ["2 guard 1", "3 guard 2", "6 nobody 3", "6 gone"]
    );
}

#[test]
fn a_timer_can_be_saved() {
    #[co::coroutine(derive(Serialize, Deserialize))]
    fn fuse(#[context] cx: &mut Frame<'_, World>) {
        let mut timer = bevy_time::Timer::new(3 * FRAME, bevy_time::TimerMode::Once);
        yield_!();
        wait_until!(timer.tick(cx.time.delta()).is_finished());
        say(cx, "boom");
    }

    let mut app = carry_over(
        |app| _ = app.register_coroutine("fuse", fuse),
        |app| {
            start(app, fuse());
            app.update();
        },
    );
    frames(&mut app, 3);
    assert_eq!(log(&mut app), ["4 boom"]);
}

#[test]
fn a_fixed_tween_and_a_late_wait_keep_their_passes() {
    #[co::coroutine(derive(Serialize, Deserialize))]
    fn ride(#[context] cx: &mut Frame<'_, World>, lift: Entity) {
        let rise = lift.do_translate([0.0, 3.0, 0.0], 3 * FRAME / 2).fixed();
        yield_from!(all(rise, Wait::LateUpdate));
        say(cx, &format!("{:?}", cx.time.phase().unwrap()));
        yield_!(Wait::LateUpdate);
        say(cx, &format!("{:?}", cx.time.phase().unwrap()));
    }

    let mut app = carry_over(
        |app| _ = app.register_coroutine("ride", ride),
        |app| {
            let lift = spawn(app, "lift");
            start(app, ride(lift));
        },
    );
    frames(&mut app, 2);
    assert_eq!(log(&mut app), ["3 FixedUpdate", "3 LateUpdate"]);
}
