use coroutine_core::tween::{Scale, Translation};

use crate::support::*;

#[derive(Component, Default)]
struct Lamp {
    brightness: f32,
    range: f32,
}

#[derive(Resource)]
struct Score(u32);

#[derive(Clone)]
struct Range;

impl Lens for Range {
    type Of = Lamp;
    type Value = f32;

    fn field<'a>(&self, lamp: &'a mut Lamp) -> &'a mut f32 {
        &mut lamp.range
    }
}

fn read(app: &App, lamp: Entity) -> (f32, f32) {
    let lamp = app.world().get::<Lamp>(lamp).unwrap();
    (lamp.brightness, lamp.range)
}

fn with_frame<R>(app: &mut App, work: impl FnOnce(&mut Frame<'_, World>) -> R) -> R {
    let world = app.world_mut();
    world.scheduler_scope(|scheduler, world| work(&mut scheduler.frame(world)))
}

#[test]
fn any_field_moves_until_its_component_goes() {
    #[co::coroutine(derive(Clone, Debug, Send))]
    fn light(#[context] cx: &mut Frame<'_, World>, lamp: Entity) {
        let rise = lamp.do_field(|lamp: &mut Lamp| &mut lamp.brightness, 8.0, 0.4);
        let end = yield_from!(rise.ease(|t| t * t));
        say(cx, &format!("{end:?}"));
    }

    let mut app = app();
    let lamp = app.world_mut().spawn(Lamp::default()).id();
    start(&mut app, light(lamp));
    start(&mut app, Tween::target(Range.of(lamp), 8.0, 0.4));
    frames(&mut app, 2);
    assert_eq!(read(&app, lamp), (2.0, 4.0));
    app.world_mut().entity_mut(lamp).remove::<Lamp>();
    app.update();
    assert_eq!(log(&mut app), ["4 TargetGone"]);
    assert!(scheduler(&app).is_empty());
}

#[test]
fn a_resources_field_moves_and_bevy_sees_the_change() {
    let mut app = app();
    let show = |score: Res<Score>, mut log: ResMut<Log>| log.0.push(score.0.to_string());
    app.insert_resource(Score(0))
        .add_systems(Last, show.run_if(resource_changed::<Score>))
        .update();
    let count = do_resource(|score: &mut Score| &mut score.0, 100, 0.2);
    start(&mut app, count.delay(0.25));
    frames(&mut app, 7);
    assert_eq!(log(&mut app), ["0", "25", "75", "100"]);
}

#[test]
fn the_tweens_of_an_entity_or_of_one_of_its_values_are_found() {
    let mut app = app();
    let spawn = |()| {
        app.world_mut()
            .spawn((Lamp::default(), Transform::default()))
            .id()
    };
    let [lamp, other] = [(); 2].map(spawn);
    with_frame(&mut app, |cx| {
        for entity in [lamp, other] {
            cx.start(entity.do_translate([1.0; 3], 1));
            cx.start(entity.do_scale([2.0; 3], 1));
            cx.start(entity.do_field(|lamp: &mut Lamp| &mut lamp.range, 1.0, 1));
            cx.start(entity.do_field(|lamp: &mut Lamp| &mut lamp.brightness, 1.0, 1));
        }
        // Its components move to another table.
        cx.world.entity_mut(lamp).insert(Name::new("lamp"));
        assert_eq!(cx.tweens_of(Scale::of(lamp)).kill(), 1);
        assert_eq!(cx.tweens_of(Range.of(lamp)).kill(), 1);
        assert_eq!(cx.tweens_of(lamp).kill(), 2);
        cx.world.entity_mut(other).remove::<Transform>();
        assert_eq!(cx.tweens_of(Translation::of(other)).handles().len(), 0);
        assert_eq!(cx.tweens_of(other).kill(), 2);
    });
}

#[test]
fn a_tween_takes_over_its_own_field_alone() {
    let mut app = app();
    let lamp = app.world_mut().spawn(Lamp::default()).id();
    let glow = |end| lamp.do_field(|lamp: &mut Lamp| &mut lamp.brightness, end, 0.4);
    start(&mut app, glow(8.0));
    start(&mut app, Tween::target(Range.of(lamp), 8.0, 0.4));
    frames(&mut app, 2);
    start(&mut app, glow(0.0));
    app.update();
    assert_eq!((read(&app, lamp), scheduler(&app).len()), ((3.0, 6.0), 2));
}

#[test]
fn punches_add_up_in_global_transforms_and_no_system_meets_them() {
    let mut app = app();
    let walk = |mut walker: Single<&mut Transform, Without<ChildOf>>| walker.translation.y += 1.0;
    app.add_systems(First, walk)
        .add_systems(PostUpdate, walk)
        .add_systems(Last, walk);
    let walker = app.world_mut().spawn(Transform::default()).id();
    let hat = app
        .world_mut()
        .spawn((Transform::default(), ChildOf(walker)))
        .id();
    let punch = |strength| walker.do_translate([strength, 0.0, 0.0], 0.2).punch(1);
    start(&mut app, punch(1.0));
    start(&mut app, report(punch(2.0)));
    for (frame, seen) in [(1.0, 3.0), (2.0, 0.0), (3.0, 0.0)] {
        app.update();
        assert_eq!(
            app.world()
                .get::<GlobalTransform>(hat)
                .unwrap()
                .translation()
                .x,
            seen
        );
        assert_eq!(
            app.world()
                .get::<Transform>(walker)
                .unwrap()
                .translation
                .to_array(),
            [0.0, 3.0 * frame, 0.0]
        );
    }
}

#[test]
fn a_renderer_extracts_the_punch_of_any_field() {
    #[derive(Clone, Debug, PartialEq, Eq, Hash, bevy_app::AppLabel)]
    struct Renderer;

    let (mut app, mut renderer) = (app(), SubApp::new());
    let lamp = app.world_mut().spawn(Lamp::default()).id();
    renderer.set_extract(move |main, own| {
        own.insert_resource(Score(main.get::<Lamp>(lamp).unwrap().range as u32))
    });
    app.insert_sub_app(Renderer, renderer);
    app.finish();
    start(&mut app, Tween::target(Range.of(lamp), 8.0, 0.2).punch(1));
    app.update();
    assert_eq!(app.sub_app(Renderer).world().resource::<Score>().0, 8);
    assert_eq!(read(&app, lamp), (0.0, 0.0));
}
