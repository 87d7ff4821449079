//! Generated names collide with nothing that a user writes.

use coroutine_core::prelude::*;

use crate::support::{Noisy, echo, note, same};

same! {
    fn names_that_generated_code_uses(state: u32, start: u32) -> u32 where (1, 2) {
        struct State(u32);
        struct Step;
        let (iter, cx, next, value, child, output, fresh) = (3, 4, 5, 6, 7, 8, 9);
        let (temp1, machine, states, carrier, at, i_iter) = (State(10), 11, 12, 13, 14, 15);
        let (guard, guard_held, _step) = (Noisy(16), 17, Step);
        note(guard.id());
        'stage: for i in 0..2 {
            'dispatch: loop {
                yield_!(note(i) + yield_from!(echo(state)));
                if i == 0 { continue 'stage; }
                if i == 1 { break 'dispatch; }
            }
        }
        start + iter + cx + next + value + child + output + fresh + temp1.0 + machine + states + carrier + at + i_iter + guard_held
    }

    fn raw_identifiers(r#type: u32) -> u32 where (1) {
        let r#loop = Noisy(2);
        for r#in in 0..2 { yield_!(r#in + r#loop.id()); }
        r#type
    }
}

#[test]
fn a_macro_keeps_its_locals_apart_from_those_of_its_caller() {
    macro_rules! define {
        ($name:ident, $local:ident, $factor:expr) => {
            #[co::coroutine(yields = u32)]
            fn $name() {
                let x = 1;
                let $local = 20;
                yield_!($factor * 2);
                yield_!(x);
                yield_!(u32::from(matches!($factor * 2, 6)));
                yield_!(std::cmp::max(
                    std::ptr::addr_of!(x).is_null().into(),
                    $local
                ));
            }
        };
    }
    define!(body, x, 1 + 2);

    assert_eq!(body().collect::<Vec<_>>(), [6, 1, 1, 20]);
}

#[test]
fn a_body_may_be_made_of_fragments() {
    macro_rules! define {
        ($name:ident, $pause:expr, $($statement:stmt);*) => {
            #[co::coroutine(yields = u32)]
            fn $name() {
                let x = 5;
                $pause;
                $($statement;)*
                yield_!(x);
            }
        };
    }
    define!(body, yield_!(1), let x = 7; yield_!(x); yield_!(x + 1));

    assert_eq!(body().collect::<Vec<_>>(), [1, 7, 8, 5]);
}

#[test]
fn the_runtime_can_be_renamed() {
    use coroutine_core as renamed;

    #[renamed::coroutine(crate = renamed, yields = u8)]
    fn body() {
        yield_!(1);
    }

    assert_eq!(body().next(), Some(1));
}

/// The test is that this compiles with warnings denied.
#[deny(unused_imports)]
mod imported_by_name {
    use coroutine_core::{coroutine as attribute, wait_until, yield_};

    #[test]
    fn importing_the_macros_gives_no_warning() {
        #[attribute(yields = ())]
        fn body() {
            yield_!();
            wait_until!(true);
        }

        assert_eq!(body().count(), 1);
    }
}

/// The standard names mean whatever the user has made them mean.
mod own_names {
    use crate::support::{Noisy, note, same};

    macro_rules! line {
        ($value:expr) => {
            note($value)
        };
    }

    macro_rules! dbg {
        ($value:expr) => {
            note($value.id())
        };
    }

    const LIMIT: u32 = 7;

    same! {
        fn macros() {
            let (who, guard) = (1, Noisy(1));
            dbg!(guard);
            for who in 5..7 {
                yield_!(0);
                line!(who);
            }
            note(line!(LIMIT) + { yield_!(1); who });
        }

        fn variants() {
            #[allow(dead_code)]
            enum Pick {
                Some(u32),
                All(Noisy),
            }
            use Pick::{All, Some};

            let pick = All(Noisy(1));
            if let Some(count) = pick {
                note(count);
            }
            yield_!(0);
            note(2);
        }

        fn an_import_in_an_inner_block() {
            let id = |value: u32| value + 1;
            {
                yield_!(0);
                note(id(1));
                use std::convert::identity as id;
                {
                    use std::convert::identity as id;
                    yield_!(1);
                    note(id(2));
                }
            }
            note(id(1));
        }

        fn every_form_of_format_string() {
            let (width, digits, name) = (1, 0, "outer");
            {
                let (width, digits, name) = (5, 2, "inner");
                yield_!(0);
                note(format!("{0:}>width$}", 1));
                yield_!(1);
                note(format!(r"{{name}} {:.digits$}", 1.0));
                yield_!(2);
                note(format!("\x7bname\u{7d}"));
            }
            note((width, digits, name));
        }
    }
}
