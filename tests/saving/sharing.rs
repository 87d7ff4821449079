//! A snapshot refuses a local whose clone shares what can change.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::{Arc, Mutex, atomic::AtomicU32};

use coroutine_core::prelude::*;
use coroutine_core::scheduler::Startable;
use coroutine_core::{Registry, timeout};

fn refusal<I: Startable<()> + Clone>(run: I) -> Option<String> {
    let (mut scheduler, mut registry) = (Scheduler::new(), Registry::new());
    registry.add_clone(|unused: I| unused);
    // A clone that is no snapshot's leaves nothing behind.
    _ = holds_a_tally(Tally::default()).clone();
    scheduler.start(&mut (), run);
    scheduler
        .snapshot(&registry)
        .err()
        .map(|error| error.to_string())
}

/// The refusals of an inferred and of a named machine that hold the value.
macro_rules! holding {
    ($type:ty = $value:expr) => {{
        #[co::coroutine(derive(Clone))]
        fn inferred() {
            let value: $type = $value;
            yield_!();
            drop(value);
        }

        #[co::coroutine(name = Named, derive(Clone))]
        fn named(value: $type) {
            yield_!();
            drop(value);
        }

        [refusal(inferred()), refusal(named($value))]
    }};
}

#[derive(Clone, Default)]
struct Tally {
    _hits: Option<Vec<Rc<RefCell<u32>>>>,
}

#[co::coroutine(derive(Clone))]
fn holds_a_tally(tally: Tally) {
    yield_!();
    drop(tally);
}

#[test]
fn a_shared_cell_is_refused_wherever_it_is_in_a_local() {
    #[co::coroutine(derive(Clone))]
    fn parent(#[context] _cx: &mut Frame<'_>) {
        yield_from!(timeout(5, holds_a_tally(Tally::default()).boxed()));
    }

    #[co::coroutine(derive(Clone))]
    fn generic<T: Clone>(value: T) {
        yield_!();
        drop(value);
    }

    let refusals = [
        holding!(Rc<Cell<u32>> = Rc::default()),
        holding!(Tally = Tally::default()),
        holding!((u8, Option<Tally>) = (1, None)),
        holding!(Arc<Mutex<u32>> = Arc::default()),
        [
            refusal(parent()),
            refusal(generic(vec![Arc::new(AtomicU32::new(0))])),
        ],
    ];
    for refusal in refusals.into_iter().flatten() {
        let refusal = refusal.unwrap();
        assert!(
            refusal.contains("abandoned frames") && refusal.contains("signal"),
            "{refusal}"
        );
    }
    assert!(
        refusal(parent())
            .unwrap()
            .contains("holds a `saving::sharing::Tally`")
    );
}

#[co::coroutine(name = Keeps, derive(Clone))]
fn keeps<T: Clone>(value: T, tally: Tally) {
    yield_!();
    drop((value, tally));
}

#[test]
fn a_generic_coroutine_is_refused_for_such_a_local_and_not_for_its_parameters() {
    #[co::coroutine(derive(Clone))]
    fn draws<I: Iterator<Item: Clone> + Clone>(mut cards: I) {
        let (first, shared) = (cards.next().unwrap(), Rc::new(cards.next()));
        yield_!();
        drop((cards, first, shared));
    }

    #[co::coroutine(derive(Clone))]
    fn counts<T: Clone>(value: T) {
        let tally = Tally::default();
        yield_!();
        drop((value, tally));
    }

    assert_eq!(refusal(draws(0..2)), None);
    for refusal in [refusal(counts(1)), refusal(keeps(1, Tally::default()))] {
        assert!(
            refusal
                .unwrap()
                .contains("holds a `saving::sharing::Tally`")
        );
    }
}

#[test]
fn what_cannot_change_or_is_not_shared_is_accepted() {
    #[derive(Clone)]
    struct Rule {
        _test: Arc<dyn Fn() + Send + Sync>,
    }

    let refusals = [
        holding!(Rc<str> = "text".into()),
        holding!((Cell<u8>, Rc<Vec<u8>>, RefCell<String>) = Default::default()),
        holding!(Rc<dyn Fn()> = Rc::new(|| ())),
        holding!(
            Rule = Rule {
                _test: Arc::new(|| ())
            }
        ),
    ];
    assert_eq!(refusals, [const { [None, None] }; 4]);
}
