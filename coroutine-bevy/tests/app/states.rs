use bevy_state::app::StatesPlugin;
use bevy_state::prelude::*;

use crate::support::*;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, States)]
pub enum Mode {
    #[default]
    Playing,
    Paused,
    Options,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, SubStates)]
#[source(Mode = Mode::Options)]
struct Audio;

pub fn app_with_modes() -> App {
    let mut app = unstarted_app();
    app.pause_coroutines_in(Mode::Paused)
        .pause_coroutines_in(Mode::Options)
        .add_plugins(StatesPlugin)
        .init_state::<Mode>()
        .add_sub_state::<Audio>()
        .update();
    app
}

pub fn enter(app: &mut App, mode: Mode) {
    app.world_mut().resource_mut::<NextState<Mode>>().set(mode);
    app.update();
}

fn x(app: &App, entity: Entity) -> f32 {
    app.world().get::<Transform>(entity).unwrap().translation.x
}

#[test]
fn a_wait_for_a_state_ends_in_the_frame_that_enters_it() {
    let mut app = unstarted_app();
    app.add_plugins(StatesPlugin).init_state::<Mode>();
    app.add_sub_state::<Audio>().update();
    start(&mut app, report(wait_for_state(Mode::Playing)));
    start(&mut app, report(wait_for_state(Audio)));
    enter(&mut app, Mode::Paused);
    enter(&mut app, Mode::Options);
    assert_eq!(log(&mut app), ["1 ()", "3 ()"]);
}

#[test]
fn a_wait_for_a_state_that_was_never_added_says_so() {
    let mut app = app();
    start(&mut app, wait_for_state(Mode::Paused));
    assert!(log(&mut app)[0].ends_with("call `app.init_state::<app::states::Mode>()`"));
}

#[test]
fn a_pause_stops_tweens_and_waits_while_the_menus_tween_plays() {
    let mut app = app_with_modes();
    let [ship, menu] = [(); 2].map(|()| app.world_mut().spawn(Transform::default()).id());
    app.add_systems(OnEnter(Mode::Paused), move |mut commands: Commands| {
        commands.start_coroutine(menu.do_translate([8.0, 0.0, 0.0], 8 * FRAME));
    });
    start(&mut app, ship.do_translate([4.0, 0.0, 0.0], 4 * FRAME));
    start(&mut app, say_after(Wait::seconds(0.3), "seconds"));
    app.update();
    start(&mut app, say_after(Wait::NextFrame, "frame"));

    enter(&mut app, Mode::Paused);
    frames(&mut app, 2);
    enter(&mut app, Mode::Options);
    assert_eq!((x(&app, ship), x(&app, menu)), (1.0, 3.0));
    assert_eq!(log(&mut app), [""; 0]);

    enter(&mut app, Mode::Playing);
    app.update();
    assert_eq!((x(&app, ship), x(&app, menu)), (3.0, 5.0));
    assert_eq!(log(&mut app), ["7 frame", "8 seconds"]);
}

#[test]
fn a_pause_leaves_alone_what_is_tagged_and_what_the_game_has_paused() {
    let mut app = app_with_modes();
    let stunned = start(&mut app, chatter("stunned"));
    let later = start(&mut app, chatter("stunned later"));
    command(&mut app, |commands| {
        commands.pause_coroutines(&stunned);
        commands.with_coroutines(|cx| {
            let music = cx
                .prepare(wait_for(Wait::Forever))
                .tag(KEEP_PLAYING)
                .start();
            cx.prepare(chatter("fade")).parent(music).start();
        });
    });
    log(&mut app);
    enter(&mut app, Mode::Paused);
    enter(&mut app, Mode::Playing);
    command(&mut app, |commands| commands.pause_coroutines(&later));
    app.update();
    assert_eq!(
        log(&mut app),
        ["2 fade", "3 stunned later", "3 fade", "4 fade"]
    );
}

#[test]
fn restored_runs_follow_the_state_that_the_app_is_in() {
    #[co::coroutine(derive(Clone))]
    fn tick(#[context] cx: &mut Frame<'_, World>) {
        loop {
            yield_!();
            say(cx, "tick");
        }
    }

    let mut app = app_with_modes();
    let mut registry = co::Registry::new();
    registry.add_clone(tick);
    start(&mut app, tick());
    let playing = scheduler(&app).snapshot(&registry).unwrap();
    enter(&mut app, Mode::Paused);
    let paused = scheduler(&app).snapshot(&registry).unwrap();
    scheduler_mut(&mut app).restore(&playing);
    frames(&mut app, 2);
    assert_eq!(log(&mut app), [""; 0]);

    enter(&mut app, Mode::Playing);
    scheduler_mut(&mut app).restore(&paused);
    app.update();
    assert_eq!(log(&mut app), ["4 tick", "3 tick"]);
}

#[test]
fn a_states_pause_and_the_games_do_not_undo_each_other() {
    let mut app = app_with_modes();
    let [stunned, freed] = ["stunned", "freed"].map(|line| start(&mut app, chatter(line)));
    command(&mut app, |commands| commands.pause_coroutines(&freed));
    log(&mut app);
    enter(&mut app, Mode::Paused);
    command(&mut app, |commands| {
        commands.pause_coroutines(&stunned);
        commands.resume_coroutines(&freed);
    });
    app.update();
    enter(&mut app, Mode::Playing);
    assert_eq!(log(&mut app), ["4 freed"]);
}

#[test]
fn a_tagged_child_plays_while_its_parent_is_paused() {
    #[co::coroutine]
    fn level(#[context] cx: &mut Frame<'_, World>) {
        let music = cx.start_child(chatter("music"));
        cx.add_tag(music, KEEP_PLAYING);
        yield_from!(chatter("level"));
    }

    let mut app = app_with_modes();
    start(&mut app, level());
    log(&mut app);
    enter(&mut app, Mode::Paused);
    assert_eq!(log(&mut app), ["2 music"]);
}

#[cfg(feature = "serde")]
#[test]
fn a_load_takes_no_step_in_the_pause_state_and_keeps_the_time_that_was_left() {
    #[co::coroutine(derive(Serialize, Deserialize))]
    fn fuse(#[context] cx: &mut Frame<'_, World>) {
        yield_!(Wait::seconds(0.2));
        say(cx, "boom");
    }

    for is_saved_by_format_2 in [false, true] {
        let mut app = app_with_modes();
        app.register_coroutine("fuse", fuse);
        let run = start(&mut app, fuse()).handle().unwrap();
        app.update();
        enter(&mut app, Mode::Paused);
        if is_saved_by_format_2 {
            command(&mut app, |commands| {
                commands.with_coroutines(move |cx| _ = cx.add_tag(run, "paused by a state"));
                commands.pause_coroutines(run);
            });
        }
        reload(&mut app);
        frames(&mut app, 5);
        enter(&mut app, Mode::Playing);
        assert_eq!(log(&mut app), ["9 boom"]);
    }
}
