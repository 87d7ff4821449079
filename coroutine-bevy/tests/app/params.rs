use std::sync::Arc;

use bevy_ecs::system::SystemParam;

use crate::support::*;

#[derive(Component)]
struct Health(u32);

#[derive(Message)]
struct Hit;

#[derive(Message)]
struct Coin(u32);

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
fn the_states_of_ended_runs_do_not_pile_up() {
    #[co::coroutine]
    fn keep(#[context] cx: &mut Frame<'_, World>, token: Arc<()>) {
        cx.system(|mut kept: Local<Option<Arc<()>>>| *kept = Some(token));
    }

    let (mut app, token) = (app(), Arc::new(()));
    for _ in 0..100 {
        start(&mut app, keep(Arc::clone(&token)));
    }
    assert_eq!(Arc::strong_count(&token), 1);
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

#[co::coroutine]
fn collect(#[context] cx: &mut Frame<'_, World>, wanted: u32) {
    wait_until!(cx.system(|mut coins: MessageReader<Coin>| coins.read().any(|it| it.0 == wanted)));
    say(cx, &wanted.to_string());
}

#[test]
fn children_side_by_side_each_read_every_message() {
    #[co::coroutine]
    fn count(#[context] cx: &mut Frame<'_, World>) -> usize {
        cx.system(|mut coins: MessageReader<Coin>| coins.read().count())
    }

    #[co::coroutine]
    fn tally(#[context] cx: &mut Frame<'_, World>) {
        while yield_from!(count()) == 0 {
            yield_!();
        }
        say(cx, "counted");
    }

    let mut app = app();
    app.add_message::<Coin>();
    start(&mut app, all(collect(1), collect(2)));
    start(&mut app, all(tally(), tally()));
    app.update();
    app.world_mut().write_message(Coin(2));
    frames(&mut app, 3);
    assert_eq!(log(&mut app), ["3 2", "3 counted", "3 counted"]);
}

#[test]
fn a_second_call_of_a_helper_does_not_read_a_message_again() {
    #[co::coroutine]
    fn greedy(#[context] cx: &mut Frame<'_, World>) {
        yield_from!(collect(1));
        yield_from!(timeout(9, collect(1)));
        yield_from!(timeout(9, collect(1)));
        yield_from!(collect(1));
    }

    let mut app = app();
    app.add_message::<Coin>();
    start(&mut app, greedy());
    for _ in 0..4 {
        app.world_mut().write_message(Coin(1));
        app.update();
    }
    assert_eq!(log(&mut app), ["2 1", "3 1", "4 1", "5 1"]);
}

#[co::coroutine(derive(Clone))]
fn burst(#[context] cx: &mut Frame<'_, World>) {
    while cx.system(|mut shots: Local<u32>| std::mem::replace(&mut *shots, 1) == 0) {
        say(cx, "bang");
        yield_!();
    }
}

#[co::coroutine(derive(Clone))]
fn two_bursts(#[context] cx: &mut Frame<'_, World>) {
    yield_from!(burst());
    yield_from!(burst());
    yield_!(Wait::Forever);
}

#[test]
fn a_local_belongs_to_one_call_of_a_helper_and_refuses_copies_until_that_ends() {
    let (mut app, mut registry) = (app(), co::Registry::new());
    registry.add_clone(two_bursts);
    start(&mut app, two_bursts());
    let error = scheduler(&app).snapshot(&registry).unwrap_err().to_string();
    assert!(
        error.contains("Local<") && error.contains(file!()),
        "{error}"
    );
    frames(&mut app, 3);
    assert_eq!(log(&mut app), ["1 bang", "2 bang"]);
    assert!(scheduler(&app).snapshot(&registry).is_ok());
}

#[test]
fn a_parameter_of_the_games_own_is_copied_only_if_it_is_declared_stateless() {
    #[derive(SystemParam)]
    struct Units<'w, 's>(Query<'w, 's, &'static Health>);

    #[co::coroutine(derive(Clone))]
    fn census(#[context] cx: &mut Frame<'_, World>) {
        cx.system(|units: Units| units.0.count());
        yield_!();
    }

    for is_declared in [false, true] {
        let mut app = app();
        if is_declared {
            app.declare_stateless_param::<Units>();
        }
        start(&mut app, census());
        let snapshot = scheduler(&app).snapshot(co::Registry::new().add_clone(census));
        assert_eq!(snapshot.is_ok(), is_declared);
    }
}

#[test]
fn a_second_scheduler_has_states_of_its_own() {
    let mut app = app();
    app.add_message::<Hit>();
    start(&mut app, watch());
    let mut other = Scheduler::<World>::new();
    other.start(app.world_mut(), watch());
    other.tick(app.world_mut(), FRAME);
    app.update();
    let calls = log(&mut app).into_iter().map(|line| line[..8].to_owned());
    assert!(calls.eq(["1 call 1", "0 call 1", "1 call 2", "2 call 2"]));
}

#[cfg(feature = "serde")]
#[test]
fn after_a_restore_or_a_load_nothing_is_seen_twice_and_what_is_new_is_seen() {
    #[co::coroutine(derive(Clone, Serialize, Deserialize))]
    fn bank(#[context] cx: &mut Frame<'_, World>) {
        loop {
            let news = cx.system(
                |mut coins: MessageReader<Coin>, new: Query<&Health, Added<Health>>| {
                    Vec::from_iter(coins.read().map(|it| it.0).chain(new.iter().map(|it| it.0)))
                },
            );
            say(cx, &format!("{news:?}"));
            yield_!();
        }
    }

    let roll_back: fn(&mut App) = |app| {
        let snapshot = snapshot_of(app, co::Registry::new().add_clone(bank));
        restore(app, &snapshot);
    };
    for go_back in [roll_back, reload] {
        let mut app = app();
        app.add_message::<Coin>().register_coroutine("bank", bank);
        start(&mut app, bank());
        app.world_mut().write_message(Coin(1));
        spawn(&mut app, Health(10));
        app.update();
        app.world_mut().write_message(Coin(2));
        go_back(&mut app);
        spawn(&mut app, Health(20));
        frames(&mut app, 2);
        assert_eq!(log(&mut app), ["1 []", "2 [1, 10]", "3 [2, 20]", "4 []"]);
    }
}

#[test]
fn a_second_round_of_an_all_handles_no_message_again() {
    #[co::coroutine]
    fn rounds(#[context] _cx: &mut Frame<'_, World>) {
        yield_from!(all(collect(1), collect(2)));
        yield_from!(all(collect(1), collect(2)));
    }

    let mut app = app();
    app.add_message::<Coin>();
    start(&mut app, rounds());
    for coin in [1, 2] {
        app.world_mut().write_message(Coin(coin));
        app.update();
    }
    frames(&mut app, 2);
    assert_eq!(lines(&mut app), ["1", "2"]);
}
