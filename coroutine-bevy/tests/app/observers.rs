//! Events and despawns beside the game's own observers of them.

use serde::{Deserialize, Serialize};

use crate::support::*;

#[derive(Clone, Debug, Event, Serialize, Deserialize)]
pub struct Ping(pub u32);

#[derive(Clone, Debug, EntityEvent, Serialize, Deserialize)]
pub struct Poke(pub Entity);

#[derive(Component)]
pub struct Npc;

/// Bevy's order of observers goes by their ids, so several are tried.
fn with_ids(mut play: impl FnMut(App) -> Vec<String>, expected: &[&str]) {
    let all = Vec::from_iter((0..16).map(|spare| {
        let mut app = app();
        (0..spare * 7).for_each(|_| _ = app.world_mut().spawn_empty());
        play(app)
    }));
    let wrong = Vec::from_iter(all.iter().filter(|it| *it != expected));
    assert!(
        wrong.is_empty(),
        "{} of 16 are wrong: {:?}, not {expected:?}",
        wrong.len(),
        wrong[0]
    );
}

#[co::coroutine(derive(Clone, Serialize, Deserialize))]
pub fn pings(#[context] cx: &mut Frame<'_, World>) {
    let inbox = cx.events::<Ping>();
    loop {
        let Ping(n) = yield_from!(inbox.next());
        say(cx, &format!("ping {n}"));
    }
}

#[test]
fn an_inbox_has_events_in_the_order_of_their_triggers() {
    let play = |mut app: App| {
        app.add_observer(|on: On<Ping>, mut commands: Commands| {
            if on.0 < 3 {
                commands.trigger(Ping(on.0 + 1));
            }
        });
        start(&mut app, pings());
        command(&mut app, |commands| commands.trigger(Ping(1)));
        app.update();
        lines(&mut app)
    };
    with_ids(play, &["ping 1", "ping 2", "ping 3"]);
}

#[test]
fn a_wait_that_an_observer_starts_does_not_hear_the_event_that_started_it() {
    let play = |mut app: App| {
        app.add_observer(|_: On<Ping>, mut commands: Commands| {
            commands.start_coroutine(report(wait_for_event::<Ping>()));
        });
        start(&mut app, pings());
        command(&mut app, |commands| commands.trigger(Ping(1)));
        app.update();
        lines(&mut app)
    };
    with_ids(play, &["ping 1"]);
}

#[test]
fn an_event_whose_observer_pauses_the_waiter_is_not_lost() {
    let play = |mut app: App| {
        app.add_observer(|on: On<Poke>, mut commands: Commands| commands.pause_coroutines(on.0));
        let npc = spawn(&mut app, Npc);
        let run = start_on(&mut app, npc, wait_for_event_on::<Poke>(npc));
        command(&mut app, |commands| commands.trigger(Poke(npc)));
        app.update();
        command(&mut app, |commands| commands.resume_coroutines(npc));
        frames(&mut app, 2);
        vec![format!("waits: {}", is_executing(&app, &run))]
    };
    with_ids(play, &["waits: false"]);
}

#[test]
fn an_event_whose_observer_saves_is_in_the_save() {
    #[derive(Resource)]
    struct File(serde_json::Value);

    let play = |mut app: App| {
        app.register_coroutine("pings", pings);
        app.add_observer(|_: On<Ping>, mut commands: Commands| {
            commands.queue(|world: &mut World| {
                let file = world
                    .save_coroutines(serde_json::value::Serializer)
                    .unwrap();
                world.insert_resource(File(file));
            });
        });
        start(&mut app, pings());
        command(&mut app, |commands| commands.trigger(Ping(1)));
        let File(file) = app.world_mut().remove_resource().unwrap();
        app.world_mut()
            .load_coroutines(file, &mut bevy_ecs::entity::EntityHashMap::default())
            .unwrap();
        app.update();
        lines(&mut app)
    };
    with_ids(play, &["ping 1"]);
}

#[test]
fn a_waiter_that_outlives_a_sweep_of_the_world_still_hears_events() {
    let mut app = app();
    start(&mut app, pings());
    app.world_mut().despawn_all::<With<Observer>>();
    app.update();
    command(&mut app, |commands| commands.trigger(Ping(1)));
    app.update();
    assert_eq!(lines(&mut app), ["ping 1"]);
}

#[test]
fn a_despawn_cleans_up_before_what_its_observer_starts() {
    let mut app = app();
    app.add_observer(|_: On<Remove<Npc>>, mut commands: Commands| {
        commands.start_coroutine(cutscene("next"));
    });
    let npc = spawn(&mut app, Npc);
    start_on(&mut app, npc, cutscene("old"));
    command(&mut app, |commands| commands.entity(npc).despawn());
    assert_eq!(lines(&mut app), ["old", "old Terminated", "next"]);
}

#[co::coroutine]
fn link(#[context] cx: &mut Frame<'_, World>, next: Option<Entity>) {
    cx.finally(move |cx, _| _ = next.map(|next| cx.world.despawn(next)));
    let me = cx.entity().unwrap();
    loop {
        yield_!();
        if cx.world.get_entity(me).is_err() {
            say(cx, "a step without its entity");
        }
    }
}

#[test]
fn a_long_chain_of_clean_ups_that_despawn_ends_at_once() {
    let (mut app, mut next) = (app(), None);
    for _ in 0..2000 {
        let npc = spawn(&mut app, Npc);
        start_on(&mut app, npc, link(next));
        next = Some(npc);
    }
    app.world_mut().despawn(next.unwrap());
    let left = scheduler(&app).len();
    app.update();
    assert_eq!(
        (left, scheduler(&app).len(), lines(&mut app)),
        (0, 0, vec![])
    );
}

#[test]
fn a_chain_of_starts_through_commands_can_be_longer_than_the_stack_is_deep() {
    #[co::coroutine]
    fn segment(#[context] cx: &mut Frame<'_, World>, left: u32) {
        if left > 1 {
            grow(cx.world, left - 1);
        }
        yield_!(Wait::Forever);
    }

    fn grow(world: &mut World, left: u32) {
        world.commands().start_coroutine(segment(left));
    }

    let mut app = app();
    start(&mut app, segment(5000));
    assert_eq!(scheduler(&app).len(), 5000);
}
