use crate::support::*;

#[derive(Default, Resource)]
struct Score(u32);

#[derive(Component)]
struct Health(u32);

#[co::coroutine]
fn award(#[context] cx: &mut Frame<'_, World>, wait: Wait, points: u32) {
    yield_!(wait);
    cx.world.resource_mut::<Score>().0 = points;
}

#[co::coroutine]
fn hud(#[context] cx: &mut Frame<'_, World>, wait: Wait) {
    loop {
        yield_!(wait);
        if cx.world.is_resource_changed::<Score>() {
            let score = cx.world.resource::<Score>().0;
            say(cx, &score.to_string());
            cx.world.resource_mut::<Score>().0 = 0;
        }
    }
}

#[test]
fn a_run_sees_each_change_of_an_earlier_or_a_later_run_once_and_none_of_its_own() {
    let mut app = app();
    app.init_resource::<Score>();
    start(&mut app, award(Wait::seconds(0.1), 1));
    start(&mut app, hud(Wait::NextFrame));
    start(&mut app, award(Wait::seconds(0.3), 2));
    start(&mut app, award(Wait::seconds(0.6), 3));
    frames(&mut app, 9);
    assert_eq!(log(&mut app), ["2 1", "5 2", "8 3"]);
}

#[test]
fn a_run_sees_what_changed_while_it_slept() {
    let mut app = app();
    app.init_resource::<Score>();
    start(&mut app, hud(Wait::seconds(0.5)));
    start(&mut app, award(Wait::FixedUpdate, 7));
    frames(&mut app, 10);
    assert_eq!(log(&mut app), ["6 7"]);
}

#[test]
fn a_wait_for_a_change_counts_those_after_its_start_and_outside_pauses() {
    let mut app = app();
    app.init_resource::<Score>();
    let [hero, doomed] = [(); 2].map(|()| spawn(&mut app, Health(3)));
    let hurt = |app: &mut App| app.world_mut().get_mut::<Health>(hero).unwrap().0 -= 1;
    let run = start(&mut app, report(wait_for_change::<Health>(hero)));
    start(&mut app, report(wait_for_resource_change::<Score>()));
    let gone = start(&mut app, wait_for_change::<Health>(doomed));
    app.update();
    command(&mut app, |commands| commands.pause_coroutines(&run));
    hurt(&mut app);
    command(&mut app, |commands| commands.resume_coroutines(&run));
    app.world_mut().resource_mut::<Score>().0 = 1;
    app.update();
    hurt(&mut app);
    app.world_mut().despawn(doomed);
    app.update();
    assert_eq!(log(&mut app)[..2], ["3 ()", "4 Ok(())"]);
    assert!(!is_executing(&app, &gone));
}

#[cfg(feature = "serde")]
#[test]
fn a_loaded_wait_for_a_change_counts_from_the_load() {
    let mut app = app();
    app.register_coroutine("change", wait_for_change::<Health>);
    let [early, late] = [(); 2].map(|()| spawn(&mut app, Health(3)));
    let runs = [early, late].map(|it| start(&mut app, wait_for_change::<Health>(it)).handle());
    app.world_mut().entity_mut(early).insert(Health(3));
    reload(&mut app);
    app.world_mut().entity_mut(late).insert(Health(2));
    app.update();
    assert_eq!(
        runs.map(|run| scheduler(&app).is_executing(run.unwrap())),
        [true, false]
    );
}
