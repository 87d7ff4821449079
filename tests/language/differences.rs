//! The differences from plain Rust that the manual lists.

use coroutine_core::prelude::*;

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
