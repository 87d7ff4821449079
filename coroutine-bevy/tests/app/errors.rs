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
fn another_type_of_result_is_reported_once_it_is_named() {
    #[co::coroutine]
    fn count() -> Result<u8, ParseIntError> {
        "many".parse()
    }

    let mut app = recording_app();
    app.report_coroutine_errors::<u8, ParseIntError>();
    start(&mut app, count());
    assert!(HANDLED.take()[0].0.is::<ParseIntError>());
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
