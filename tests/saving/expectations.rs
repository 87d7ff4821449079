//! A run that is not registered is reported at its first start.

use std::cell::RefCell;

use coroutine_core::Registry;
use coroutine_core::prelude::*;

thread_local!(static LINES: RefCell<Vec<String>> = const { RefCell::new(Vec::new()) });

struct Logger;

impl log::Log for Logger {
    fn enabled(&self, _: &log::Metadata<'_>) -> bool {
        true
    }

    fn log(&self, record: &log::Record<'_>) {
        LINES.with_borrow_mut(|lines| lines.push(record.args().to_string()));
    }

    fn flush(&self) {}
}

#[co::coroutine(derive(Clone, Serialize, Deserialize))]
fn known() {}

#[co::coroutine(derive(Clone))]
fn spark() {}

/// What is logged when runs start after `prepare`.
fn logged(prepare: fn(&mut Scheduler, &Registry)) -> Vec<String> {
    _ = log::set_logger(&Logger);
    log::set_max_level(log::LevelFilter::Error);
    let (mut scheduler, mut registry) = (Scheduler::new(), Registry::new());
    registry.add("known", known).add_clone(spark);
    prepare(&mut scheduler, &registry);
    for _ in 0..3 {
        scheduler.start(&mut (), known());
        scheduler.start(&mut (), spark());
        scheduler
            .frame(&mut ())
            .prepare(Wait::NextFrame)
            .transient()
            .start();
    }
    LINES.take()
}

#[test]
fn it_is_reported_once_after_a_save_or_on_request() {
    for lines in [
        logged(|scheduler, registry| drop(scheduler.save(registry))),
        logged(|scheduler, registry| scheduler.expect_registered(registry)),
    ] {
        let [line] = &lines[..] else {
            panic!("{lines:?}")
        };
        assert!(
            line.starts_with(&format!("`spark`, started at {}", file!())),
            "{line}"
        );
        assert!(line.contains("is not registered for saves"), "{line}");
    }
}

#[test]
fn a_kind_of_copy_that_is_never_made_is_not_reported() {
    assert!(logged(|_, _| ()).is_empty());
    assert!(logged(|scheduler, registry| drop(scheduler.snapshot(registry))).is_empty());
}
