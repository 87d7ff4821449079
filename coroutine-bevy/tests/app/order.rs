use crate::support::*;

#[derive(Component)]
struct Dead;

#[derive(Event)]
struct Alarm;

#[test]
fn commands_in_a_step_take_effect_before_the_next_start_or_step() {
    #[co::coroutine]
    fn raise(#[context] cx: &mut Frame<'_, World>) {
        yield_!();
        cx.world.trigger(Alarm);
        cx.start(cutscene("started"));
        cx.world.commands().start_coroutine(cutscene("queued"));
        say(cx, "raised");
        yield_!(Wait::seconds(0.2));
        say(cx, "woken");
    }

    let mut app = app();
    app.add_observer(|_: On<Alarm>, mut commands: Commands| {
        let siren = commands.start_coroutine(cutscene("siren"));
        commands.terminate_coroutines(&siren);
    });
    start(&mut app, raise());
    start(&mut app, say_after(Wait::NextFrame, "later"));
    frames(&mut app, 3);
    let expected = "2 siren, 2 siren Terminated, 2 started, 2 raised, 2 queued, 2 later, 4 woken";
    assert_eq!(log(&mut app).join(", "), expected);
}

#[test]
fn an_observers_terminate_stops_older_runs_and_spares_a_newer_one() {
    #[co::coroutine]
    fn kill(#[context] cx: &mut Frame<'_, World>, enemy: Entity) {
        yield_!();
        cx.world.entity_mut(enemy).insert(Dead);
        cx.start_on(enemy, enemy.do_translate([0.0, -1.0, 0.0], FRAME));
    }

    let mut app = app();
    app.add_observer(|on: On<Add<Dead>>, mut commands: Commands| {
        commands.terminate_coroutines(on.entity);
    });
    let enemy = spawn(&mut app, Transform::default());
    start(&mut app, kill(enemy));
    start_on(&mut app, enemy, chatter("alive"));
    frames(&mut app, 2);
    assert_eq!(log(&mut app), ["1 alive"]);
    assert_eq!(
        app.world().get::<Transform>(enemy).unwrap().translation.y,
        -1.0
    );
}

#[test]
fn an_observers_commands_are_the_hosts_and_not_the_triggering_runs() {
    #[co::coroutine]
    fn raise(#[context] cx: &mut Frame<'_, World>) {
        cx.world.trigger(Alarm);
    }

    let mut app = app();
    app.add_observer(|_: On<Alarm>, mut commands: Commands| {
        commands.with_coroutines(|cx| _ = cx.start_child(cutscene("siren")));
    });
    start(&mut app, raise());
    assert_eq!(log(&mut app), ["1 siren"]);
}

#[test]
fn what_a_clean_up_despawns_takes_no_further_step() {
    let mut app = app();
    let entity = spawn(&mut app, ());
    command(&mut app, |commands| {
        commands.with_coroutines(move |cx| {
            let run = cx.prepare(Wait::NextFrame);
            run.finally(move |cx, _| _ = cx.world.despawn(entity))
                .start();
        });
    });
    start_on(&mut app, entity, chatter("a"));
    app.update();
    assert_eq!(log(&mut app), ["1 a"]);
}

#[test]
fn a_late_run_sees_the_update_and_is_seen_by_propagation() {
    #[co::coroutine]
    fn follow(#[context] cx: &mut Frame<'_, World>, camera: Entity, hero: Entity) -> Option<()> {
        loop {
            yield_!(Wait::LateUpdate);
            let goal = *cx.world.get::<Transform>(hero)?;
            *cx.world.get_mut::<Transform>(camera)? = goal;
        }
    }

    let mut app = app();
    let [camera, hero] = [(); 2].map(|()| spawn(&mut app, Transform::default()));
    start(&mut app, follow(camera, hero));
    start(&mut app, hero.do_translate([4.0, 0.0, 0.0], 4 * FRAME));
    for x in [1.0, 2.0] {
        app.update();
        let seen = app.world().get::<GlobalTransform>(camera).unwrap();
        assert_eq!(seen.translation().x, x);
    }
}

#[test]
fn the_plugin_adds_no_ambiguity_to_any_schedule() {
    let ambiguities = |has_plugin| {
        let mut app = App::new();
        app.add_plugins((bevy_time::TimePlugin, bevy_transform::TransformPlugin));
        #[cfg(feature = "state")]
        {
            use bevy_state::app::{AppExtStates, StatesPlugin};

            #[derive(Clone, Debug, Default, PartialEq, Eq, Hash, bevy_state::state::States)]
            struct Menu;

            app.add_plugins(StatesPlugin).init_state::<Menu>();
            if has_plugin {
                app.pause_coroutines_in(Menu);
            }
        }
        if has_plugin {
            app.add_plugins(CoroutinePlugin);
            #[cfg(feature = "reflect")]
            app.add_plugins(coroutine_bevy::RunListPlugin);
        }
        let mut schedules = app.world_mut().remove_resource::<Schedules>().unwrap();
        let count = schedules.iter_mut().map(|(_, schedule)| {
            let own = schedule.graph().systems.len();
            schedule.add_systems(|_: Res<Log>| ());
            schedule.initialize(app.world_mut()).unwrap();
            (own, schedule.graph().conflicting_systems().len())
        });
        count.fold((0, 0), |sum, it| (sum.0 + it.0, sum.1 + it.1))
    };
    let (without, with) = (ambiguities(false), ambiguities(true));
    assert!(with.0 > without.0);
    assert_eq!(with.1, without.1);
}
