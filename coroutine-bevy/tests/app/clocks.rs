use bevy_time::{Time, Virtual};

use crate::support::*;

fn clock(app: &mut App) -> Mut<'_, Time<Virtual>> {
    app.world_mut().resource_mut()
}

#[test]
fn each_wait_resumes_in_its_own_schedule() {
    let mark = |line: &'static str| move |mut log: ResMut<Log>| log.0.push(line.into());
    let mut app = app();
    app.add_systems(PreUpdate, mark("PreUpdate"))
        .add_systems(FixedPostUpdate, mark("FixedPostUpdate"))
        .add_systems(Update, mark("before").before(CoroutineSystems::Update))
        .add_systems(Update, mark("after").after(CoroutineSystems::Update))
        .add_systems(PostUpdate, mark("PostUpdate"));
    start(&mut app, say_after(Wait::EndOfFrame, "end"));
    start(&mut app, say_after(Wait::NextFrame, "update"));
    start(&mut app, say_after(Wait::FixedUpdate, "fixed"));
    app.update();
    let expected = "PreUpdate, 2 fixed, FixedPostUpdate, FixedPostUpdate, \
                    before, 2 update, after, PostUpdate, 2 end";
    assert_eq!(log(&mut app).join(", "), expected);
}

#[test]
fn seconds_follow_the_virtual_clock_and_realtime_the_real_one() {
    let mut app = app();
    clock(&mut app).set_relative_speed(0.5);
    start(&mut app, say_after(Wait::seconds(0.2), "virtual"));
    start(&mut app, say_after(Wait::realtime(0.2), "real"));
    frames(&mut app, 5);
    assert_eq!(log(&mut app), ["3 real", "5 virtual"]);
}

#[test]
fn pausing_the_virtual_clock_stops_seconds_and_fixed_steps_only() {
    let mut app = app();
    clock(&mut app).pause();
    start(&mut app, say_after(Wait::seconds(0.1), "virtual"));
    start(&mut app, say_after(Wait::FixedUpdate, "fixed"));
    start(&mut app, say_after(Wait::realtime(0.2), "real"));
    start(&mut app, say_after(Wait::NextFrame, "frame"));
    frames(&mut app, 3);
    assert_eq!(log(&mut app), ["2 frame", "3 real"]);
    clock(&mut app).unpause();
    app.update();
    assert_eq!(log(&mut app), ["5 fixed", "5 virtual"]);
}

#[test]
fn delta_agrees_with_bevys_in_every_phase() {
    #[co::coroutine]
    fn compare(#[context] cx: &mut Frame<'_, World>) {
        for wait in [Wait::FixedUpdate, Wait::EndOfFrame, Wait::NextFrame] {
            yield_!(wait);
            let bevys = cx.world.resource::<Time>().delta();
            let line = format!("{:?} {bevys:?}", cx.time.delta());
            say(cx, &line);
        }
    }

    let mut app = app();
    clock(&mut app).set_relative_speed(2.0);
    start(&mut app, compare());
    frames(&mut app, 2);
    let expected = ["2 50ms 50ms", "2 200ms 200ms", "3 200ms 200ms"];
    assert_eq!(log(&mut app), expected);
    assert_eq!(scheduler(&app).fixed_delta(), FRAME / 2);
}

#[test]
fn the_time_scale_is_the_virtual_clocks_speed() {
    let mut app = app();
    command(&mut app, |commands| {
        commands.with_coroutines(|cx| assert!(cx.set_time_scale(0.1)));
    });
    assert_eq!(clock(&mut app).relative_speed_f64(), 0.1);
    app.update();
    assert_eq!(scheduler(&app).time().delta(), FRAME / 10);

    clock(&mut app).set_relative_speed_f64(1.0 / 3.0);
    app.update();
    assert!((scheduler(&app).time().scale() - 1.0 / 3.0).abs() < 1e-6);
    assert_eq!(clock(&mut app).relative_speed_f64(), 1.0 / 3.0);
}

#[test]
fn a_speed_that_a_coroutine_sets_on_bevys_clock_stays() {
    #[co::coroutine]
    fn hurry(#[context] cx: &mut Frame<'_, World>) {
        yield_!();
        let mut clock = cx.world.resource_mut::<Time<Virtual>>();
        clock.set_relative_speed(2.0);
    }

    let mut app = app();
    start(&mut app, hurry());
    frames(&mut app, 2);
    assert_eq!(scheduler(&app).time().delta(), 2 * FRAME);
}

#[test]
#[should_panic = "add `TimePlugin`"]
fn an_app_without_clocks_is_told_what_to_add() {
    App::new().add_plugins(CoroutinePlugin).update();
}

#[test]
fn a_run_condition_stops_waits_as_well_as_tweens() {
    #[derive(Resource)]
    struct Paused;

    let mut app = app();
    let playing = not(resource_exists::<Paused>);
    app.configure_sets(Update, CoroutineSystems::Update.run_if(playing));
    let ship = app.world_mut().spawn(Transform::default()).id();
    start(&mut app, ship.do_translate([4.0, 0.0, 0.0], 4 * FRAME));
    start(&mut app, say_after(Wait::seconds(0.4), "seconds"));
    app.update();
    app.insert_resource(Paused).update();
    start(&mut app, say_after(Wait::FixedUpdate, "fixed"));
    start(&mut app, say_after(Wait::EndOfFrame, "end"));
    frames(&mut app, 20);
    assert_eq!(log(&mut app), [""; 0]);

    app.world_mut().remove_resource::<Paused>();
    frames(&mut app, 2);
    let x = app.world().get::<Transform>(ship).unwrap().translation.x;
    assert_eq!(x, 3.0);
    assert_eq!(log(&mut app), ["3 end", "4 fixed"]);
    app.update();
    assert_eq!(log(&mut app), ["5 seconds"]);
}
