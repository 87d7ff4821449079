use std::time::Duration;

use bevy_ecs::schedule::ScheduleLabel;
use bevy_time::{Fixed, Time, Virtual};
use coroutine_core::{Registry, Snapshot};

use crate::support::*;

#[co::coroutine(derive(Clone))]
fn each_frame(#[context] cx: &mut Frame<'_, World>) {
    loop {
        yield_!();
        say(cx, &format!("{:?}", cx.time.delta()));
    }
}

fn snapshot(scheduler: &Scheduler<World>) -> Snapshot<World> {
    let mut registry = Registry::new();
    scheduler.snapshot(registry.add_clone(each_frame)).unwrap()
}

fn rates(app: &App) -> (f64, Duration) {
    let speed = app.world().resource::<Time<Virtual>>().relative_speed_f64();
    (speed, app.world().resource::<Time<Fixed>>().timestep())
}

fn set_rates(app: &mut App, (speed, step): (f64, Duration)) {
    let world = app.world_mut();
    world
        .resource_mut::<Time<Virtual>>()
        .set_relative_speed_f64(speed);
    world.resource_mut::<Time<Fixed>>().set_timestep(step);
}

#[test]
fn a_restore_brings_back_the_time_scale_and_the_fixed_step() {
    for frames_between in [0, 2] {
        let mut app = app();
        set_rates(&mut app, (0.1, FRAME / 4));
        start(&mut app, each_frame());
        let saved = snapshot(scheduler(&app));
        set_rates(&mut app, (2.0, FRAME));
        frames(&mut app, frames_between);
        log(&mut app);

        scheduler_mut(&mut app).restore(&saved);
        app.update();
        assert_eq!(log(&mut app), ["2 10ms"]);
        assert_eq!(rates(&app), (0.1, FRAME / 4));
    }
}

/// Takes a snapshot in one schedule of frame 2, and restores it in another of frame 4.
fn rewind(from: impl ScheduleLabel, to: impl ScheduleLabel) -> Vec<String> {
    struct Saved(Option<Snapshot<World>>);

    let save = |scheduler: NonSend<Scheduler<World>>, mut saved: NonSendMut<Saved>| {
        saved.0.get_or_insert_with(|| snapshot(&scheduler));
    };
    let restore = |mut scheduler: NonSendMut<Scheduler<World>>, saved: NonSend<Saved>| {
        scheduler.restore(saved.0.as_ref().unwrap());
    };
    let mut app = app();
    start(&mut app, each_frame());
    app.insert_non_send(Saved(None)).add_systems(from, save);
    frames(&mut app, 2);
    log(&mut app);
    app.add_systems(to, restore.run_if(run_once));
    frames(&mut app, 2);
    log(&mut app)
}

#[test]
fn a_restore_in_any_schedule_neither_skips_a_pass_nor_a_frame() {
    assert_eq!(rewind(PostUpdate, PreUpdate), ["3 100ms", "4 100ms"]);
    assert_eq!(rewind(PreUpdate, PreUpdate), ["2 100ms", "3 100ms"]);
    assert_eq!(rewind(PostUpdate, PostUpdate), ["4 100ms", "3 100ms"]);
    assert_eq!(rewind(PreUpdate, PostUpdate), ["4 100ms", "2 100ms"]);
}

#[test]
fn a_ticket_from_after_a_snapshot_reaches_no_other_run() {
    let mut app = app();
    let saved = snapshot(scheduler(&app));
    let stale = start(&mut app, each_frame());
    scheduler_mut(&mut app).restore(&saved);
    let fresh = start(&mut app, each_frame());
    command(&mut app, |commands| commands.terminate_coroutines(&stale));
    assert!(is_executing(&app, &fresh));
}
