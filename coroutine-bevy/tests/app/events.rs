use crate::support::*;

#[derive(Clone, Debug, Event)]
struct Alarm(u32);

#[derive(Clone, Debug, EntityEvent)]
#[entity_event(propagate, auto_propagate)]
struct Poked {
    entity: Entity,
    force: u32,
}

#[derive(Clone, Debug, Message)]
struct Hit(u32);

#[derive(Component)]
struct Stunned;

#[test]
fn an_event_ends_the_waits_that_had_begun() {
    let mut app = app();
    start(&mut app, report(wait_for_event::<Alarm>()));
    app.world_mut().trigger(Alarm(1));
    start(&mut app, report(wait_for_event::<Alarm>()));
    let loud = wait_for_event::<Alarm>().matching(|alarm| alarm.0 > 2);
    start(&mut app, report(loud));
    app.world_mut().trigger(Alarm(2));
    app.world_mut().trigger(Alarm(3));
    app.update();
    assert_eq!(log(&mut app), ["2 Alarm(1)", "2 Alarm(2)", "2 Alarm(3)"]);
}

#[test]
fn a_wait_on_an_entity_gets_its_own_events_or_its_despawn() {
    #[co::coroutine]
    fn feel(#[context] cx: &mut Frame<'_, World>, entity: Entity, name: &'static str) {
        let poked = yield_from!(wait_for_event_on::<Poked>(entity));
        let force = poked
            .map(|poked| poked.force)
            .map_err(|gone| gone.0 == entity);
        say(cx, &format!("{name} {force:?}"));
    }

    let mut app = app();
    let [parent, other, doomed] = [(); 3].map(|()| app.world_mut().spawn_empty().id());
    let entity = app.world_mut().spawn(ChildOf(parent)).id();
    start(&mut app, feel(entity, "child"));
    start(&mut app, feel(parent, "parent"));
    start(&mut app, feel(other, "other"));
    start(&mut app, feel(doomed, "doomed"));
    app.world_mut().trigger(Poked { entity, force: 4 });
    app.world_mut().despawn(entity);
    app.world_mut().despawn(doomed);
    frames(&mut app, 2);
    let expected = ["2 child Ok(4)", "2 parent Ok(4)", "2 doomed Err(true)"];
    assert_eq!(log(&mut app), expected);
}

#[test]
fn a_component_that_comes_and_goes_within_a_frame_is_caught_as_an_event() {
    let mut app = app();
    let entity = app.world_mut().spawn_empty().id();
    let added = start(&mut app, wait_for_event_on::<Add<Stunned>>(entity));
    let removed = start(&mut app, wait_for_event::<Remove<Stunned>>());
    let other = start(&mut app, wait_for_event::<Add<Name>>());
    app.world_mut()
        .entity_mut(entity)
        .insert(Stunned)
        .remove::<Stunned>();
    app.update();
    let waits = [added, removed, other].map(|run| is_executing(&app, &run));
    assert_eq!(waits, [false, false, true]);
}

#[test]
fn waits_for_a_component_its_removal_and_a_despawn() {
    #[co::coroutine(derive(Clone, Debug, Send))]
    fn follow(#[context] cx: &mut Frame<'_, World>, entity: Entity) {
        while yield_from!(wait_for_component::<Stunned>(entity)).is_ok() {
            say(cx, "stunned");
            yield_from!(wait_for_removal::<Stunned>(entity));
            say(cx, "free");
        }
        say(cx, "never again");
    }

    let mut app = app();
    let entity = app.world_mut().spawn(Stunned).id();
    start(&mut app, follow(entity));
    start(&mut app, report(wait_for_despawn(entity)));
    app.update();
    app.world_mut().entity_mut(entity).remove::<Stunned>();
    frames(&mut app, 2);
    app.world_mut().entity_mut(entity).insert(Stunned);
    app.update();
    app.world_mut().despawn(entity);
    app.update();
    let expected = "1 stunned, 3 free, 5 stunned, 6 free, 6 never again, 6 ()";
    assert_eq!(log(&mut app).join(", "), expected);
}

#[test]
fn events_are_heard_again_after_their_observer_was_swept_away() {
    let mut app = app();
    start(&mut app, wait_for_event::<Alarm>());
    let world = app.world_mut();
    let mut observers = world.query_filtered::<Entity, With<Observer>>();
    for observer in observers.iter(world).collect::<Vec<_>>() {
        world.despawn(observer);
    }
    start(&mut app, report(wait_for_event::<Alarm>()));
    app.world_mut().trigger(Alarm(1));
    app.update();
    assert_eq!(log(&mut app), ["2 Alarm(1)"]);
}

#[co::coroutine(derive(Clone, Debug, Send))]
fn count_slowly(#[context] cx: &mut Frame<'_, World>) {
    let mut hits = cx.messages::<Hit>();
    loop {
        while let Some(Hit(damage)) = hits.pop(cx) {
            say(cx, &damage.to_string());
            yield_!(Wait::seconds(0.5));
        }
        yield_!();
    }
}

#[test]
fn an_inbox_misses_nothing_through_sleep_and_pause() {
    let mut app = app();
    app.add_message::<Hit>();
    app.world_mut().write_message(Hit(0));
    let run = start(&mut app, count_slowly());
    app.world_mut().write_message_batch([Hit(1), Hit(2)]);
    app.update();
    command(&mut app, |commands| commands.pause_coroutines(&run));
    app.world_mut().write_message(Hit(3));
    frames(&mut app, 10);
    command(&mut app, |commands| commands.resume_coroutines(&run));
    frames(&mut app, 20);
    assert_eq!(log(&mut app), ["2 1", "17 2", "22 3"]);
}

#[test]
fn a_snapshot_keeps_its_own_copy_of_an_inbox() {
    let mut app = app();
    app.add_message::<Hit>();
    let mut registry = co::Registry::new();
    registry.add_clone(count_slowly);
    start(&mut app, count_slowly());
    app.world_mut().write_message_batch([Hit(1), Hit(2)]);
    app.update();
    let snapshot = scheduler(&app).snapshot(&registry).unwrap();
    app.world_mut().write_message(Hit(3));
    frames(&mut app, 20);
    assert_eq!(log(&mut app), ["2 1", "7 2", "12 3"]);
    scheduler_mut(&mut app).restore(&snapshot);
    frames(&mut app, 20);
    assert_eq!(log(&mut app), ["7 2"]);
}

#[test]
fn inboxes_of_events_hold_all_of_them_or_those_of_one_entity() {
    #[co::coroutine]
    fn tally(#[context] cx: &mut Frame<'_, World>, entity: Entity) {
        let (mut all, mut own) = (cx.events::<Poked>(), cx.events_on::<Poked>(entity));
        yield_!(Wait::seconds(1));
        let all: Vec<_> = std::iter::from_fn(|| Some(all.pop(cx)?.force)).collect();
        let own: Vec<_> = std::iter::from_fn(|| Some(own.pop(cx)?.force)).collect();
        say(cx, &format!("{all:?} {own:?}"));
    }

    let mut app = app();
    let [first, second] = [(); 2].map(|()| app.world_mut().spawn_empty().id());
    start(&mut app, tally(first));
    for (entity, force) in [(first, 1), (second, 2), (first, 3)] {
        app.world_mut().trigger(Poked { entity, force });
    }
    frames(&mut app, 10);
    assert_eq!(log(&mut app), ["11 [1, 2, 3] [1, 3]"]);
}

#[test]
fn an_event_is_copied_only_for_those_that_wait_for_it() {
    use std::cell::Cell;

    thread_local!(static COPIES: Cell<u32> = const { Cell::new(0) });

    #[derive(EntityEvent, Message)]
    struct Step(Entity);

    impl Clone for Step {
        fn clone(&self) -> Self {
            COPIES.set(COPIES.get() + 1);
            Self(self.0)
        }
    }

    let mut app = app();
    app.add_message::<Step>();
    let walkers = [(); 100].map(|()| spawn(&mut app, ()));
    let walk = |app: &mut App, walkers: &[Entity]| {
        for &walker in walkers {
            app.world_mut().trigger(Step(walker));
            app.world_mut().write_message(Step(walker));
        }
        app.update();
        COPIES.take()
    };
    for walker in &walkers[50..] {
        start(&mut app, wait_for_event_on::<Step>(*walker));
    }
    assert_eq!(walk(&mut app, &walkers[..50]), 0);
    assert_eq!(walk(&mut app, &walkers[50..]), 50);
    start(
        &mut app,
        all(wait_for_event::<Step>(), wait_for_message::<Step>()),
    );
    assert_eq!(walk(&mut app, &walkers[..1]), 2);
    assert_eq!(walk(&mut app, &walkers), 0);
    (0..10).for_each(|_| _ = start(&mut app, wait_for_message::<Step>()));
    assert_eq!(walk(&mut app, &walkers), 100 + 9);
    assert!(scheduler(&app).is_empty());
}

#[test]
fn a_waiter_sleeps_and_goes_on_in_the_update_whichever_pass_wakes_it() {
    #[co::coroutine]
    fn raise(#[context] cx: &mut Frame<'_, World>, wait: Wait) {
        yield_!(wait);
        cx.world.trigger(Alarm(1));
        cx.world.write_message(Hit(1));
    }

    #[co::coroutine]
    fn listen(#[context] cx: &mut Frame<'_, World>, is_for_event: bool) {
        match is_for_event {
            true => _ = yield_from!(wait_for_event::<Alarm>()),
            false => _ = yield_from!(wait_for_message::<Hit>()),
        }
        say(cx, &format!("{:?}", cx.time.phase().unwrap()));
    }

    for (wait, frame) in [
        (Wait::FixedUpdate, 2),
        (Wait::NextFrame, 2),
        (Wait::EndOfFrame, 3),
    ] {
        let mut app = app();
        app.add_message::<Hit>();
        start(&mut app, listen(true));
        start(&mut app, listen(false));
        let line = scheduler(&app).runs()[0].to_string();
        assert!(line.ends_with("for a `app::events::Alarm`"), "{line}");
        start(&mut app, raise(wait));
        frames(&mut app, 2);
        assert_eq!(log(&mut app), vec![format!("{frame} Update"); 2]);
    }
}

#[test]
fn a_restored_inbox_listens_at_once_and_has_nothing_from_the_abandoned_frames() {
    #[co::coroutine(derive(Clone))]
    fn slow(#[context] cx: &mut Frame<'_, World>) {
        let (mut hits, mut alarms) = (cx.messages::<Hit>(), cx.events::<Alarm>());
        yield_!(Wait::seconds(1));
        let news = (hits.pop(cx), hits.pop(cx), alarms.pop(cx), alarms.pop(cx));
        say(cx, &format!("{news:?}"));
    }

    let [mut app, mut other] = [(); 2].map(|()| app());
    app.add_message::<Hit>();
    other.add_message::<Hit>();
    let tell = |app: &mut App, number| {
        app.world_mut().write_message(Hit(number));
        app.world_mut().trigger(Alarm(number));
        app.update();
    };
    start(&mut app, slow());
    let snapshot = snapshot_of(&mut app, co::Registry::new().add_clone(slow));
    tell(&mut app, 1);
    for app in [&mut app, &mut other] {
        restore(app, &snapshot);
        tell(app, 2);
        frames(app, 9);
        assert_eq!(log(app), ["11 (Some(Hit(2)), None, Some(Alarm(2)), None)"]);
    }
}

#[test]
fn a_wait_goes_on_listening_after_a_pause_in_which_nothing_happened() {
    let mut app = app();
    start(&mut app, report(wait_for_event::<Alarm>()));
    start(
        &mut app,
        report(all_many([(); 40].map(|()| wait_for_event::<Alarm>()))),
    );
    app.update();
    command(&mut app, |commands| commands.pause_coroutines(Select::All));
    app.update();
    command(&mut app, |commands| commands.resume_coroutines(Select::All));
    app.update();
    app.world_mut().trigger(Alarm(1));
    app.update();
    assert!(scheduler(&app).is_empty());
}
