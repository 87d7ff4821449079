use std::cell::RefCell;
use std::num::ParseIntError;
use std::panic::{AssertUnwindSafe, catch_unwind};

use bevy_ecs::error::{ErrorContext, FallbackErrorHandler};

use crate::support::*;

thread_local! {
    static HANDLED: RefCell<Vec<(BevyError, ErrorContext)>> = const { RefCell::new(Vec::new()) };
}

fn recording_app() -> App {
    let mut app = app();
    app.set_error_handler(|error, context| {
        HANDLED.with_borrow_mut(|all| all.push((error, context)))
    });
    app
}

#[co::coroutine]
fn parse(#[context] cx: &mut Frame<'_, World>, text: &'static str) -> Result {
    yield_!();
    let number: u8 = text.parse()?;
    say(cx, &number.to_string());
    Ok(())
}

#[test]
fn the_apps_handler_gets_the_error_itself_and_the_runs_name() {
    let mut app = recording_app();
    start(&mut app, parse("7"));
    start(&mut app, parse("seven"));
    app.update();
    assert_eq!(log(&mut app), ["2 7"]);
    let [(error, context)] = &HANDLED.take()[..] else {
        panic!("there is one error");
    };
    assert!(error.is::<ParseIntError>());
    assert_eq!(error.severity(), Severity::Panic);
    let name = context.name().to_string();
    assert!(name.starts_with("parse, started at "), "{name}");
}

#[test]
fn every_kind_of_machine_is_reported_once_from_the_outermost() {
    #[co::coroutine(name = Named)]
    fn named() -> Result {
        Err("named".into())
    }

    #[co::coroutine]
    fn parent(#[context] cx: &mut Frame<'_, World>) -> Result {
        let _handled = yield_from!(parse("a"));
        yield_from!(parse("b"))
    }

    let mut app = recording_app();
    start(&mut app, named());
    start(&mut app, parent());
    command(&mut app, |commands| {
        commands.with_coroutines(|cx| {
            cx.start(parse("boxed").boxed());
            drop(cx.start_task(parse("task")));
        });
    });
    frames(&mut app, 2);
    let names = HANDLED
        .take()
        .into_iter()
        .map(|(_, context)| context.name().to_string());
    let names: Vec<_> = names.map(|name| name[..5].to_owned()).collect();
    assert_eq!(names, ["named", "parse", "parse", "paren"]);
}

#[test]
fn by_default_an_error_is_logged_and_nothing_panics() {
    struct Logger;

    thread_local! {
        static LOGGED: RefCell<String> = const { RefCell::new(String::new()) };
    }

    impl log::Log for Logger {
        fn enabled(&self, _: &log::Metadata) -> bool {
            true
        }

        fn log(&self, record: &log::Record) {
            LOGGED.set(format!("{} {}", record.level(), record.args()));
        }

        fn flush(&self) {}
    }

    log::set_logger(&Logger).unwrap();
    log::set_max_level(log::LevelFilter::Warn);
    let mut app = app();
    start(&mut app, parse("seven"));
    app.update();
    let line = LOGGED.take();
    assert!(
        line.starts_with("ERROR") && line.contains("invalid digit"),
        "{line}"
    );
}

#[test]
fn a_handler_that_panics_ends_the_app_as_it_would_for_a_system() {
    let mut app = app();
    app.insert_resource(FallbackErrorHandler(bevy_ecs::error::panic));
    start(&mut app, parse("seven"));
    assert!(catch_unwind(AssertUnwindSafe(|| app.update())).is_err());
    assert!(scheduler(&app).is_empty());
}

fn handled() -> Vec<String> {
    let all = HANDLED.take().into_iter();
    (all.map(|(error, _)| error.to_string().lines().next().unwrap().to_owned())).collect()
}

#[test]
fn any_result_and_a_panic_are_reported_beside_the_schedulers_own_handler() {
    #[co::coroutine]
    fn count() -> Result<u8, ParseIntError> {
        "many".parse()
    }

    #[co::coroutine]
    fn broken() {
        yield_!();
        panic!("it broke");
    }

    let mut app = recording_app();
    start(&mut app, count());
    start(&mut app, broken());
    app.update();
    let [error, panic] = &handled()[..] else {
        panic!("there are two failures");
    };
    assert!(
        error.starts_with("`count`") && error.contains("invalid digit"),
        "{error}"
    );
    assert!(panic.ends_with("panicked: it broke"), "{panic}");
    assert_eq!(log(&mut app).len(), 2);
}

#[test]
fn a_tween_of_what_was_never_there_is_reported_and_one_whose_target_goes_is_not() {
    #[derive(Component)]
    struct Lamp(f32);

    let mut app = recording_app();
    let bare = spawn(&mut app, Name::new("button"));
    let [stripped, doomed] = [(); 2].map(|()| spawn(&mut app, Transform::default()));
    start(&mut app, bare.do_scale_2d([2.0; 2], 1));
    start(
        &mut app,
        bare.do_translate([1.0; 3], 1).punch(2).delay(FRAME),
    );
    start(
        &mut app,
        bare.do_field(|lamp: &mut Lamp| &mut lamp.0, 1.0, 1),
    );
    start(&mut app, stripped.do_scale([2.0; 3], 1));
    start(&mut app, doomed.do_scale([2.0; 3], 1).delay(FRAME));
    app.world_mut().entity_mut(stripped).remove::<Transform>();
    app.world_mut().despawn(doomed);
    frames(&mut app, 2);
    let missing = handled().into_iter().map(|it| {
        it.rsplit_once(&format!("button ({bare}) has no "))
            .unwrap()
            .1
            .to_owned()
    });
    let lamp = format!("`{}`", std::any::type_name::<Lamp>());
    assert_eq!(
        Vec::from_iter(missing),
        ["`Transform`", &lamp, "`Transform`"]
    );
    assert!(scheduler(&app).is_empty());
}

#[test]
fn a_command_that_panics_in_a_step_fails_the_pass_and_no_run() {
    #[co::coroutine]
    fn careless(#[context] cx: &mut Frame<'_, World>) {
        yield_!();
        cx.world
            .commands()
            .with_coroutines(|_| panic!("the command's"));
        yield_!();
        say(cx, "alive");
    }

    let mut app = recording_app();
    start(&mut app, careless());
    frames(&mut app, 2);
    assert_eq!(
        (handled().len(), log(&mut app)),
        (1, vec!["3 alive".into()])
    );
}
