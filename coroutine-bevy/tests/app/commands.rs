use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;

use coroutine_core::Select;

use crate::support::*;

#[test]
fn a_start_in_startup_runs_at_once_and_then_in_every_frame() {
    let mut app = unstarted_app();
    app.add_systems(Startup, |mut commands: Commands| {
        commands.start_coroutine(chatter("a"));
    });
    frames(&mut app, 2);
    assert_eq!(log(&mut app), ["0 a", "1 a", "2 a"]);
}

#[test]
fn a_start_takes_one_step_in_its_frame_on_either_side_of_the_pass() {
    let starter = |line| {
        let system = move |mut commands: Commands| drop(commands.start_coroutine(chatter(line)));
        system.run_if(run_once)
    };
    let mut app = app();
    app.add_systems(Update, starter("early").before(CoroutineSystems::Update))
        .add_systems(Update, starter("late").after(CoroutineSystems::Update));
    frames(&mut app, 2);
    assert_eq!(log(&mut app), ["2 early", "2 late", "3 early", "3 late"]);
}

#[test]
fn a_ticket_controls_its_run_before_it_has_a_handle() {
    let mut app = app();
    let ticket = command(&mut app, |commands| {
        let ticket = commands.start_coroutine(chatter("a"));
        assert_eq!(ticket.handle(), None);
        commands.pause_coroutines(&ticket);
        ticket
    });
    let handle = ticket.handle().unwrap();
    app.update();
    assert!(scheduler(&app).is_paused(handle));
    command(&mut app, |commands| commands.resume_coroutines(handle));
    app.update();
    command(&mut app, |commands| commands.terminate_coroutines(&ticket));
    app.update();
    assert_eq!(log(&mut app), ["1 a", "3 a"]);
}

#[test]
fn runs_are_chosen_by_name_or_all_together() {
    let mut app = app();
    command(&mut app, |commands| {
        commands.start_coroutine(chatter("a"));
        commands.with_coroutines(|cx| {
            cx.prepare(chatter("b")).name("second").start();
        });
        commands.terminate_coroutines("second");
    });
    app.update();
    command(&mut app, |commands| {
        commands.terminate_coroutines(Select::All)
    });
    app.update();
    assert_eq!(log(&mut app), ["1 a", "1 b", "2 a"]);
}

#[test]
fn a_coroutine_need_not_be_send() {
    #[co::coroutine]
    fn share(#[context] cx: &mut Frame<'_, World>, line: Rc<str>) {
        yield_!();
        say(cx, &line);
    }

    let mut app = app();
    command(&mut app, |commands| {
        commands.with_coroutines(|cx| {
            cx.start(share("shared".into()));
        });
    });
    app.update();
    assert_eq!(log(&mut app), ["2 shared"]);
}

#[test]
fn the_tracker_points_at_the_system_that_started_a_run() {
    let mut app = app();
    let line = command(&mut app, |commands| {
        commands.start_coroutine(chatter("a"));
        commands.spawn_empty().start_coroutine(chatter("b"));
        line!()
    });
    let runs = scheduler(&app).runs();
    let sites = runs.iter().map(|run| run.started_at);
    let sites: Vec<_> = sites.map(|site| (site.file(), site.line())).collect();
    assert_eq!(sites, [(file!(), line - 2), (file!(), line - 1)]);
}

#[test]
fn a_panic_ends_one_coroutine_and_not_the_app() {
    #[co::coroutine]
    fn reenter(#[context] cx: &mut Frame<'_, World>) {
        yield_!();
        cx.world.scheduler_scope(|_, _| ());
    }

    let mut app = app();
    start(&mut app, reenter());
    start(&mut app, say_after(Wait::seconds(0.2), "alive"));
    frames(&mut app, 2);
    let log = log(&mut app);
    assert!(log[0].starts_with("2 the scheduler is in use"), "{log:?}");
    assert_eq!(log[1..], ["3 alive"]);
}

#[test]
fn a_panic_in_a_scope_leaves_the_scheduler_in_the_world() {
    let mut app = app();
    start(&mut app, say_after(Wait::NextFrame, "alive"));
    let scope = || app.world_mut().scheduler_scope(|_, _| panic!("the host's"));
    assert!(catch_unwind(AssertUnwindSafe(scope)).is_err());
    app.update();
    assert_eq!(log(&mut app), ["2 alive"]);
}

#[test]
#[should_panic = "add `CoroutinePlugin`"]
fn a_command_without_the_plugin_says_what_to_add() {
    start(&mut App::new(), chatter("a"));
}
