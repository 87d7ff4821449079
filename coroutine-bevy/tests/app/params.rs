use std::sync::Arc;

use crate::support::*;

#[derive(Component)]
struct Health(u32);

#[derive(Message)]
struct Hit;

#[test]
fn a_closure_borrows_locals_and_its_commands_apply_at_once() {
    #[co::coroutine(derive(Clone, Debug, Send))]
    fn heal(#[context] cx: &mut Frame<'_, World>, amount: u32) {
        let mut healed = Vec::new();
        for _ in 0..2 {
            cx.system(|mut commands: Commands| _ = commands.spawn(Health(0)));
            cx.system(|mut all: Query<&mut Health>, mut log: ResMut<Log>| {
                for mut health in &mut all {
                    health.0 += amount;
                    healed.push(health.0);
                }
                log.0.push(format!("{healed:?}"));
            });
            yield_!();
        }
    }

    let mut app = app();
    start(&mut app, heal(5));
    app.update();
    assert_eq!(log(&mut app), ["[5]", "[5, 10, 5]"]);
}

#[co::coroutine(derive(Clone))]
fn watch(#[context] cx: &mut Frame<'_, World>) {
    loop {
        let line = cx.system(
            |changed: Query<(), Changed<Health>>,
             mut hits: MessageReader<Hit>,
             mut calls: Local<u32>| {
                *calls += 1;
                let (changed, hits) = (changed.count(), hits.read().count());
                format!("call {}: {changed} changed, {hits} hits", *calls)
            },
        );
        say(cx, &line);
        yield_!();
    }
}

#[test]
fn each_run_has_a_state_of_its_own() {
    let mut app = app();
    app.add_message::<Hit>();
    let entity = app.world_mut().spawn(Health(1)).id();
    start(&mut app, watch());
    app.update();
    start(&mut app, watch());
    app.world_mut().get_mut::<Health>(entity).unwrap().0 = 2;
    app.world_mut().write_message(Hit);
    app.update();
    let expected = [
        "1 call 1: 1 changed, 0 hits",
        "2 call 2: 0 changed, 0 hits",
        "2 call 1: 1 changed, 0 hits",
        "3 call 3: 1 changed, 1 hits",
        "3 call 2: 1 changed, 1 hits",
    ];
    assert_eq!(log(&mut app), expected);
}

#[test]
fn a_restore_begins_the_states_anew() {
    let mut app = app();
    app.add_message::<Hit>();
    let mut registry = co::Registry::new();
    registry.add_clone(watch);
    start(&mut app, watch());
    let snapshot = scheduler(&app).snapshot(&registry).unwrap();
    frames(&mut app, 2);
    log(&mut app);
    scheduler_mut(&mut app).restore(&snapshot);
    app.update();
    assert_eq!(log(&mut app), ["2 call 1: 0 changed, 0 hits"]);
}

#[test]
fn the_states_of_ended_runs_do_not_pile_up() {
    #[co::coroutine]
    fn keep(#[context] cx: &mut Frame<'_, World>, token: Arc<()>) {
        cx.system(|mut kept: Local<Option<Arc<()>>>| *kept = Some(token));
    }

    let (mut app, token) = (app(), Arc::new(()));
    for _ in 0..100 {
        start(&mut app, keep(Arc::clone(&token)));
    }
    assert!((2..5).contains(&Arc::strong_count(&token)));
}

#[test]
fn a_missing_parameter_is_an_error_or_a_panic_that_names_the_way_out() {
    #[co::coroutine]
    fn look(#[context] cx: &mut Frame<'_, World>) {
        let health = cx.try_system(|only: Single<&Health>| only.0);
        say(cx, &format!("{:?}", health.ok()));
        cx.system(|_: Single<&Health>| ());
    }

    let mut app = app();
    start(&mut app, look());
    app.world_mut().spawn(Health(7));
    start(&mut app, look());
    let log = log(&mut app);
    assert_eq!((&*log[0], &*log[2]), ("1 None", "1 Some(7)"));
    assert!(log[1].ends_with("use `try_system`"), "{}", log[1]);
}
