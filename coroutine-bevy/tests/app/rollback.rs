//! The plugin in a schedule of the game's own, under the sync test of ggrs.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::time::Duration;

use bevy_ecs::schedule::ScheduleLabel;
use bevy_time::{Fixed, Time, TimePlugin, TimeUpdateStrategy, Virtual};
use ggrs::{GgrsRequest, SessionBuilder};

use crate::support::*;

#[derive(Clone, Debug, PartialEq, Eq, Hash, ScheduleLabel)]
struct Simulate;

#[derive(Clone, Copy, Debug, Default, Hash, Resource)]
struct Stats {
    score: u32,
    stuns: u32,
    steps: u32,
}

#[derive(Clone, Message)]
struct Coin(u32);

#[derive(Clone, EntityEvent)]
struct Stun(Entity);

#[co::coroutine(derive(Clone))]
fn guard(#[context] cx: &mut Frame<'_, World>, me: Entity) {
    let mut side = 1.0;
    loop {
        side = -side;
        let walk = me.do_translate([side * 5.0, 0.0, 0.0], 0.3);
        if let Winner::Second(_) = yield_from!(race(walk, wait_for_event_on::<Stun>(me))) {
            cx.system(|mut stats: ResMut<Stats>| stats.stuns += 1);
            yield_!(Wait::realtime(0.05));
        }
    }
}

#[co::coroutine(derive(Clone))]
fn bank(#[context] cx: &mut Frame<'_, World>) {
    let coins = cx.messages::<Coin>();
    loop {
        let Coin(value) = yield_from!(coins.next());
        for wait in [Wait::seconds(0.04), Wait::FixedUpdate, Wait::LateUpdate] {
            yield_!(wait);
            cx.world.resource_mut::<Stats>().steps += 1;
        }
        cx.world.resource_mut::<Stats>().score += value;
        cx.set_time_scale(1.0 + f64::from(value % 2));
    }
}

#[derive(Clone)]
struct Saved(Stats, Transform, co::Snapshot<World>);

struct Config;

impl ggrs::Config for Config {
    type Input = u8;
    type InputPredictor = ggrs::PredictRepeatLast;
    type State = Saved;
    type Address = u8;
}

/// Plays 200 frames, each of them again after going back by `distance`. Ends at the first difference.
fn play(distance: usize, restores_scripts: bool) -> Result<Stats, ggrs::GgrsError> {
    let plugin = CoroutinePlugin.in_schedule(Simulate);
    let mut app = App::new();
    app.add_plugins(plugin.with_clock(|_| Duration::from_millis(16)))
        .init_resource::<Stats>()
        .add_message::<Coin>();
    let me = spawn(&mut app, (Transform::default(), Script::for_entity(guard)));
    start(&mut app, bank());
    let mut registry = co::Registry::new();
    registry.add_clone(guard).add_clone(bank);

    let session = SessionBuilder::<Config>::new().with_num_players(1)?;
    let mut session = session
        .with_check_distance(distance)
        .start_synctest_session()?;
    for frame in 0..200_u8 {
        session.add_local_input(0, frame.wrapping_mul(37) % 23)?;
        for request in session.advance_frame()? {
            match request {
                GgrsRequest::SaveGameState { cell, frame } => {
                    let scripts = snapshot_of(&mut app, &registry);
                    let (stats, place) = (*app.world().resource(), *app.world().get(me).unwrap());
                    let (saved, mut sum) = (Saved(stats, place, scripts), DefaultHasher::new());
                    (stats, place.translation.x.to_bits()).hash(&mut sum);
                    cell.save(frame, Some(saved), Some(sum.finish().into()));
                }
                GgrsRequest::LoadGameState { cell, .. } => {
                    let (Saved(stats, place, scripts), world) =
                        (cell.load().unwrap(), app.world_mut());
                    world.insert_resource(stats);
                    world.entity_mut(me).insert(place);
                    if restores_scripts {
                        world.scheduler_scope(|scheduler, _| scheduler.restore(&scripts));
                    }
                }
                GgrsRequest::AdvanceFrame { inputs } => {
                    let (input, world) = (inputs[0].0, app.world_mut());
                    if input == 3 {
                        world.trigger(Stun(me));
                    }
                    world.run_schedule(Simulate);
                    if input < 3 {
                        world.write_message(Coin(input.into()));
                    }
                }
            }
        }
        app.update();
    }
    Ok(*app.world().resource())
}

#[test]
fn frames_that_are_rolled_back_play_the_same_again() {
    let straight = play(0, true).unwrap();
    assert!(straight.score > 10 && straight.stuns > 3, "{straight:?}");
    for distance in [2, 7] {
        assert_eq!(
            format!("{:?}", play(distance, true).unwrap()),
            format!("{straight:?}")
        );
    }
    assert!(play(2, false).is_err());
}

#[test]
fn in_the_fixed_schedule_each_step_is_a_frame_and_bevys_clocks_are_left_alone() {
    let mut app = App::new();
    app.add_plugins((TimePlugin, CoroutinePlugin.in_schedule(FixedUpdate)))
        .insert_resource(TimeUpdateStrategy::ManualDuration(FRAME))
        .insert_resource(Time::<Fixed>::from_duration(FRAME / 4))
        .init_resource::<Log>()
        .update();
    start(&mut app, say_after(Wait::seconds(0.15), "late"));
    command(&mut app, |commands| {
        commands.with_coroutines(|cx| _ = cx.set_time_scale(2))
    });
    app.update();
    assert_eq!(log(&mut app), ["3 late"]);
    assert_eq!(
        app.world().resource::<Time<Virtual>>().relative_speed(),
        1.0
    );
}
