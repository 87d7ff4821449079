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
