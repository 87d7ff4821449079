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
    app.update();
    assert_eq!(log(&mut app), ["3 Terminated"]);
    assert!(scheduler(&app).is_empty());
}

#[test]
fn a_start_on_an_entity_that_is_gone_runs_nothing() {
    let mut app = app();
    let ticket = command(&mut app, |commands| {
        let entity = commands.spawn_empty().id();
        commands.entity(entity).despawn();
        commands.entity(entity).start_coroutine(chatter("ghost"))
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
    command(&mut app, |commands| {
        commands.entity(entity).start_coroutine(expire())
    });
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
