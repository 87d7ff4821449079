//! The differences from plain Rust that the manual lists.

use coroutine_core::prelude::*;

use crate::support::{Noisy, note, take_log};

fn log_of(machine: impl Iterator<Item = ()>) -> Vec<String> {
    machine.for_each(|()| _ = note("yield"));
    take_log()
}

#[test]
fn locals_change_address() {
    #[co::coroutine(yields = usize)]
    fn addresses() {
        let mut buffer = [0_u8; 8];
        loop {
            buffer[0] += 1;
            yield_!(buffer.as_ptr().addr());
        }
    }

    let mut machine = addresses();
    let on_the_stack = machine.next();
    assert_ne!(Box::new(machine).next(), on_the_stack);
}

/// Has no destructor of its own, so nothing says that its drop can be seen.
struct Crate {
    first: Noisy,
    _second: Noisy,
}

impl Crate {
    fn new() -> Self {
        Self {
            first: Noisy(1),
            _second: Noisy(2),
        }
    }

    fn weight(&self) -> u32 {
        self.first.id()
    }
}

#[test]
fn a_temporary_without_a_destructor_of_its_own_may_not_outlive_a_yield() {
    #[co::coroutine(yields = ())]
    fn body() {
        if let 1 = Crate::new().weight() {
            yield_!();
        }
    }

    assert_eq!(log_of(body()), ["drop 1", "drop 2", "\"yield\""]);
}

#[test]
fn the_rest_of_a_struct_may_drop_at_the_next_yield() {
    #[co::coroutine(yields = ())]
    fn body() {
        let whole = Crate::new();
        let _first = whole.first;
        yield_!();
    }

    assert_eq!(log_of(body()), ["drop 2", "\"yield\"", "drop 1"]);
}

#[test]
#[allow(deprecated)] // Of a tuple there is a warning.
fn what_a_partial_move_leaves_drops_at_the_next_yield() {
    #[co::coroutine(yields = ())]
    fn body() {
        let pair = (Noisy(1), Noisy(2));
        let _first = pair.0;
        yield_!();
    }

    assert_eq!(log_of(body()), ["drop 2", "\"yield\"", "drop 1"]);
}

#[test]
fn the_operand_of_a_yield_is_a_statement_of_its_own() {
    #[co::coroutine(yields = u32)]
    fn body() {
        yield_!(Noisy(1).id());
    }

    assert_eq!(log_of(body().map(drop)), ["drop 1", "\"yield\""]);
}

#[test]
fn a_receiver_is_moved_after_arguments_that_yield() {
    #[co::coroutine(yields = ())]
    fn body() {
        let receiver = Some(Noisy(1));
        let _later = Noisy(2);
        receiver.map_or(yield_!(), drop)
    }

    // In plain Rust the receiver would be a temporary by then, and drop first.
    body().next();
    assert_eq!(take_log(), ["drop 2", "drop 1"]);
}

#[test]
fn a_macro_that_prints_self_prints_another_name() {
    macro_rules! source_of {
        ($value:expr) => {
            (stringify!($value), $value)
        };
    }

    struct Unit(u32);

    impl Unit {
        #[co::coroutine(yields = (&'static str, u32))]
        fn body(self) {
            yield_!(source_of!(self.0));
        }
    }

    assert_eq!(Unit(1).body().next(), Some(("self_.0", 1)));
}
