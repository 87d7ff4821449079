use bevy_ecs::entity_disabling::Disabled;
use coroutine_bevy::as_owner;
use coroutine_core::wait_for;

use crate::support::*;

fn spawn_with(app: &mut App, line: &'static str) -> Entity {
    command(app, |commands| {
        let mut entity = commands.spawn_empty();
        entity.start_coroutine(chatter(line));
        entity.id()
    })
}

#[test]
fn a_run_ends_with_its_entity_even_if_another_takes_its_place() {
    let mut app = app();
    let doomed = spawn_with(&mut app, "doomed");
    spawn_with(&mut app, "other");
    log(&mut app);
    app.world_mut().despawn(doomed);
    app.world_mut().spawn_batch(vec![(); 1000]).for_each(drop);
    app.update();
    assert_eq!(log(&mut app), ["2 other"]);
    assert_eq!(scheduler(&app).len(), 1);
}

#[test]
fn a_run_takes_no_step_after_a_despawn_earlier_in_the_same_pass() {
    #[co::coroutine]
    fn assassin(#[context] cx: &mut Frame<'_, World>) {
        let victim = cx.world.spawn_empty().id();
        cx.start_on(victim, chatter("victim"));
        yield_!();
        cx.world.despawn(victim);
    }

    let mut app = app();
    start(&mut app, assassin());
    app.update();
    assert_eq!(log(&mut app), ["1 victim"]);
    assert!(scheduler(&app).is_empty());
}

#[test]
fn sleeping_and_paused_runs_end_with_a_parent_entity_and_clean_up() {
    let mut app = app();
    let parent = app.world_mut().spawn_empty().id();
    let child = app.world_mut().spawn(ChildOf(parent)).id();
    app.world_mut().scheduler_scope(|scheduler, world| {
        let mut cx = scheduler.frame(world);
        let paused = cx.start_on(child, wait_for(()));
        cx.pause(paused);
        cx.prepare(wait_for(Wait::Forever))
            .owner(as_owner(child))
            .finally(|cx, ending| say(cx, &format!("{ending:?}")))
            .start();
    });
    app.update();
    assert_eq!(scheduler(&app).len(), 2);
    app.world_mut().despawn(parent);
    assert_eq!(log(&mut app), ["2 Terminated"]);
    assert!(scheduler(&app).is_empty());
}

#[test]
fn a_start_on_an_entity_that_is_gone_runs_nothing() {
    let mut app = app();
    let ticket = command(&mut app, |commands| {
        let entity = commands.spawn_empty().id();
        commands.entity(entity).despawn();
        commands.start_on(entity, chatter("ghost"))
    });
    assert!(!scheduler(&app).is_executing(ticket.handle().unwrap()));
    assert_eq!(log(&mut app), [""; 0]);
}

#[test]
fn a_run_can_despawn_its_own_entity() {
    #[co::coroutine]
    fn expire(#[context] cx: &mut Frame<'_, World>) -> Option<()> {
        let entity = cx.entity()?;
        yield_!();
        cx.world.despawn(entity);
        say(cx, "despawned");
        yield_!(Wait::EndOfFrame);
        say(cx, "too late");
        Some(())
    }

    let mut app = app();
    let entity = app.world_mut().spawn_empty().id();
    start_on(&mut app, entity, expire());
    start(&mut app, expire());
    frames(&mut app, 2);
    assert_eq!(log(&mut app), ["2 despawned"]);
    assert!(app.world().get_entity(entity).is_err());
}

#[test]
fn an_entity_selects_its_own_runs() {
    let mut app = app();
    let first = spawn_with(&mut app, "first");
    spawn_with(&mut app, "second");
    log(&mut app);
    command(&mut app, |commands| commands.pause_coroutines(first));
    app.update();
    assert_eq!(log(&mut app), ["2 second"]);
}

#[test]
fn an_entity_selects_runs_and_tweens_in_a_coroutine() {
    let mut app = app();
    let [ship, other] = [(); 2].map(|()| app.world_mut().spawn(Transform::default()).id());
    app.world_mut().scheduler_scope(|scheduler, world| {
        let mut cx = scheduler.frame(world);
        for entity in [ship, other] {
            cx.start_on(entity, wait_for(Wait::Forever));
            cx.start_on(entity, entity.do_scale([2.0; 3], 1));
        }
        assert_eq!(cx.pause(ship), 2);
        assert_eq!(cx.tweens(ship).kill(), 1);
        assert_eq!(cx.terminate(ship), 1);
        assert_eq!(cx.select(other), cx.select(Select::All));
    });
}

#[test]
fn the_tracker_shows_an_owner_as_bevy_does() {
    let mut app = app();
    let guard = spawn_with(&mut app, "halt");
    app.world_mut().entity_mut(guard).insert(Name::new("Guard"));
    let named = scheduler(&app).runs_in(app.world())[0].to_string();
    assert!(
        named.contains(&format!("owner Guard ({guard}),")),
        "{named}"
    );
    let plain = scheduler(&app).runs()[0].to_string();
    assert!(plain.contains(&format!("owner {guard},")), "{plain}");
}

#[test]
fn a_despawn_cleans_up_before_whatever_is_started_after_it() {
    #[co::coroutine]
    fn direct(#[context] cx: &mut Frame<'_, World>, old: Entity) {
        yield_!();
        cx.world.despawn(old);
        cx.start(cutscene("third"));
    }

    let mut app = app();
    let [first, second] = [(); 2].map(|()| spawn(&mut app, ()));
    start_on(&mut app, first, cutscene("first"));
    command(&mut app, |commands| {
        commands.entity(first).despawn();
        commands.entity(second).start_coroutine(cutscene("second"));
    });
    start(&mut app, direct(second));
    app.update();
    let expected = "1 first, 1 first Terminated, 1 second, 2 second Terminated, 2 third";
    assert_eq!(log(&mut app).join(", "), expected);
}

#[test]
fn an_entity_that_is_cleared_keeps_its_runs_until_it_despawns() {
    let mut app = app();
    let entity = spawn(&mut app, Transform::default());
    start_on(&mut app, entity, cutscene("a"));
    app.world_mut().entity_mut(entity).clear();
    app.update();
    app.world_mut().despawn(entity);
    assert_eq!(log(&mut app), ["1 a", "2 a Terminated"]);
}

#[test]
fn an_owner_that_is_given_later_counts_and_one_that_is_no_entity_is_gone() {
    let mut app = app();
    let entity = spawn(&mut app, ());
    command(&mut app, |commands| {
        commands.with_coroutines(move |cx| {
            let run = cx.start(cutscene("late"));
            cx.set_owner(run, as_owner(entity));
            cx.prepare(cutscene("number")).owner(co::Owner(7)).start();
            cx.start_on(Entity::PLACEHOLDER, cutscene("placeholder"));
        });
        commands.entity(entity).despawn();
    });
    assert_eq!(log(&mut app), ["1 late", "1 late Terminated"]);
    assert!(scheduler(&app).is_empty());
}

#[test]
fn the_runs_of_a_disabled_entity_rest_with_their_children_and_their_time() {
    #[derive(Component)]
    struct Frozen;

    #[co::coroutine]
    fn brain(#[context] cx: &mut Frame<'_, World>) {
        cx.start_child(say_after(Wait::seconds(0.2), "child"));
        yield_!(Wait::seconds(0.3));
        say(cx, "parent");
    }

    fn rest_for(disabling: impl Component) -> Vec<String> {
        let mut app = app();
        let entity = spawn(&mut app, ());
        start_on(&mut app, entity, brain());
        app.world_mut().register_disabling_component::<Frozen>();
        app.update();
        app.world_mut().entity_mut(entity).insert(disabling);
        frames(&mut app, 10);
        app.world_mut()
            .entity_mut(entity)
            .remove::<(Frozen, Disabled)>();
        frames(&mut app, 2);
        log(&mut app)
    }

    assert_eq!(rest_for(Disabled), ["13 child", "14 parent"]);
    assert_eq!(rest_for(Frozen), ["13 child", "14 parent"]);
}

#[test]
fn a_rest_and_the_games_pause_do_not_undo_each_other() {
    let mut app = app();
    let entity = spawn(&mut app, Disabled);
    start_on(&mut app, entity, chatter("a"));
    command(&mut app, |commands| commands.resume_coroutines(entity));
    app.update();
    command(&mut app, |commands| commands.pause_coroutines(entity));
    app.world_mut().entity_mut(entity).remove::<Disabled>();
    app.update();
    command(&mut app, |commands| commands.resume_coroutines(entity));
    app.update();
    assert_eq!(log(&mut app), ["4 a"]);
}

#[test]
fn an_entity_whose_spawn_is_queued_has_not_despawned() {
    let mut app = app();
    let boss = app.world().entity_allocator().alloc();
    start(&mut app, report(wait_for_despawn(boss)));
    start(&mut app, report(wait_for_removal::<Name>(boss)));
    start(&mut app, report(wait_for_component::<Name>(boss)));
    start_on(&mut app, boss, cutscene("boss"));
    frames(&mut app, 2);
    app.world_mut().spawn_at(boss, Name::new("boss")).unwrap();
    app.update();
    app.world_mut().despawn(boss);
    app.update();
    let expected = "4 Ok(()), 4 boss, 4 boss Terminated, 5 (), 5 ()";
    assert_eq!(log(&mut app).join(", "), expected);
}

#[test]
fn child_runs_and_clean_ups_know_the_entity() {
    #[co::coroutine]
    fn whose(#[context] cx: &mut Frame<'_, World>, own: Entity, generations: u32) {
        say(cx, &(cx.entity() == Some(own)).to_string());
        cx.finally(move |cx, _| say(cx, &(cx.entity() == Some(own)).to_string()));
        if generations > 1 {
            start_whose(cx, own, generations - 1);
        }
        yield_!(Wait::Forever);
    }

    fn start_whose(cx: &mut Frame<'_, World>, own: Entity, generations: u32) {
        cx.start_child(whose(own, generations));
    }

    let mut app = app();
    let entity = spawn(&mut app, ());
    start_on(&mut app, entity, whose(entity, 3));
    app.world_mut().despawn(entity);
    assert_eq!(log(&mut app), ["1 true"; 6]);
}
