//! Runs that return an `Err`.

use std::any::Any;
use std::fmt;

use coroutine_core::prelude::*;
use coroutine_core::scheduler::{Reusable, Startable};
use coroutine_core::{Ending, all, timeout};

use crate::rig::{Cx, Rig, World, logged, say, waiter};

#[co::coroutine]
fn save() -> std::io::Result<()> {
    yield_!();
    Err(std::io::Error::other("the disk is full"))
}

/// The one line that is logged about a run, without its place.
#[track_caller]
fn report_of(instruction: impl Startable<World>) -> String {
    let mut rig = Rig::new();
    let errors = logged(|| {
        rig.start(instruction);
        rig.tick(2);
    });
    let [line] = &errors[..] else {
        panic!("{errors:?}")
    };
    let (name, rest) = line
        .split_once(&format!(", started at {}", file!()))
        .unwrap();
    format!("{name}{}", &rest[rest.find(',').unwrap()..])
}

#[test]
fn an_error_is_reported_with_whatever_text_it_has() {
    #[derive(Debug)]
    struct Locked;
    struct Mute;

    #[co::coroutine]
    fn by_debug(#[context] _cx: &mut Frame<'_, World>) -> Result<Mute, Locked> {
        Err(Locked)?
    }
    #[co::coroutine(name = Named)]
    fn named() -> anyhow::Result<u8> {
        anyhow::bail!("no key")
    }
    #[co::coroutine]
    fn generic<E: fmt::Display>(error: E) -> Result<(), E> {
        Err(error)
    }
    #[co::coroutine]
    fn hidden<R>(output: R) -> R {
        output
    }
    #[co::coroutine]
    fn mute() -> Result<(), Mute> {
        Err(Mute)
    }

    assert_eq!(report_of(save()), "ERROR: `save`, failed: the disk is full");
    assert_eq!(
        report_of(save().boxed()),
        "ERROR: `save`, failed: the disk is full"
    );
    assert_eq!(report_of(by_debug()), "ERROR: `by_debug`, failed: Locked");
    assert_eq!(report_of(named()), "ERROR: `named`, failed: no key");
    assert_eq!(report_of(generic(7)), "ERROR: `generic`, failed: 7");
    assert_eq!(
        report_of(hidden(Err::<(), _>(7))),
        "ERROR: `hidden`, failed with an `Err`"
    );
    assert_eq!(report_of(mute()), "ERROR: `mute`, failed with an `Err`");
}

#[test]
fn an_error_in_the_output_of_a_started_combinator_is_reported() {
    assert!(report_of(timeout(1, save())).ends_with("failed: the disk is full, in `save`"));
    let both = report_of(all(timeout(1, save()), save()));
    assert!(
        both.ends_with("in `save`; the disk is full, in `save`"),
        "{both}"
    );
}

#[test]
fn an_ok_and_an_error_that_a_parent_takes_are_not_reported() {
    #[co::coroutine]
    fn careful(#[context] _cx: &mut Frame<'_, World>) -> Result<bool, ()> {
        Ok(yield_from!(save()).is_err() && yield_from!(timeout(1, save())).is_some())
    }

    let mut rig = Rig::new();
    let errors = logged(|| {
        let runs = [rig.start(careful()), rig.start(timeout(1, careful()))];
        runs.into_iter().for_each(|run| _ = rig.start(waiter(run)));
        rig.tick(2);
    });
    assert!(errors.is_empty(), "{errors:?}");
    assert_eq!(rig.log(), "2 woke in Update: Done, 2 woke in Update: Done");
}

fn rig_with_a_handler() -> Rig {
    let mut rig = Rig::new();
    rig.scheduler.on_panic(|cx, fault| {
        assert!(fault.is_error());
        say(cx, format!("{}: {}", fault.name(), fault.message()));
    });
    rig
}

#[test]
fn the_host_waiters_and_clean_ups_hear_of_it() {
    let mut rig = rig_with_a_handler();
    let mut cx = rig.cx();
    let run = cx.prepare(save()).name("autosave");
    let run = run.on(co::Event::Done, |cx| say(cx, "returned"));
    let run = run
        .finally(|cx, ending| say(cx, format!("{ending:?}")))
        .start();
    rig.start(waiter(run));
    rig.tick(1);
    assert_eq!(
        rig.log(),
        "1 autosave: the disk is full, 1 returned, 1 Failed, 1 woke in Update: Failed"
    );
}

#[test]
fn a_task_reports_an_error_only_if_it_is_dropped_with_it() {
    let mut rig = rig_with_a_handler();
    let [taken, late, early] = [(); 3].map(|()| rig.cx().start_task(save()));
    drop(early);
    assert_eq!(logged(|| rig.tick(1)).len(), 1);
    assert_eq!(rig.log(), "1 save: the disk is full");

    assert_eq!(taken.ending(), Some(Ending::Failed));
    assert!(matches!(taken.take_output(), Some(Err(_))));
    assert_eq!(logged(|| drop(taken)).len(), 0);
    assert_eq!(logged(|| drop(late)).len(), 1);
    rig.tick(2);
    assert_eq!(rig.log(), "2 save: the disk is full");
}

#[test]
fn the_handler_of_outputs_can_take_an_error_also_from_a_dropped_task() {
    let mut rig = rig_with_a_handler();
    rig.scheduler.on_output(|world, mut output| {
        let taken = output.take::<std::io::Result<()>>().is_some();
        world.log.borrow_mut().push(taken.to_string());
    });
    rig.start(save());
    drop(rig.cx().start_task(save()));
    Reusable::new(save()).execute(&mut rig.cx());
    rig.start(Wait::NextFrame);
    rig.tick(1);
    assert_eq!(rig.log(), "true, true, true, false");
}

#[test]
fn a_run_that_ends_on_a_message_can_fail() {
    struct Request;

    impl Instruction<Cx<'_>> for Request {
        type Yield = Wait;
        type Output = Result<(), u16>;

        fn step(&mut self, _: &mut Cx<'_>) -> Step<Wait, Self::Output> {
            Step::Yielded(Wait::Forever)
        }

        fn step_for_message(
            &mut self,
            status: &mut dyn Any,
            _: &mut Cx<'_>,
        ) -> Option<Step<Wait, Self::Output>> {
            Some(Step::Done(Err(*status.downcast_ref()?)))
        }

        fn describe_error(&self, output: &Self::Output, text: &mut dyn fmt::Write) -> fmt::Result {
            write!(text, "status {}", output.unwrap_err())
        }
    }

    let mut rig = rig_with_a_handler();
    let run = rig.cx().prepare(Request).name("login").start();
    rig.start(waiter(run));
    rig.cx().send(run, 403_u16);
    rig.tick(1);
    assert_eq!(rig.log(), "0 login: status 403, 1 woke in Update: Failed");
}

#[test]
fn a_background_job_that_panics_is_reported_with_its_text() {
    let mut rig = rig_with_a_handler();
    let run = rig.start(co::background::AsyncOperation::spawn(|_| -> () {
        panic!("no room")
    }));
    while rig.scheduler.is_executing(run) {
        rig.tick(1);
    }
    assert!(rig.log().ends_with("the job panicked: no room"));
}
