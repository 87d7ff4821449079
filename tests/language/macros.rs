//! Macros, items and conditions inside a body.

use std::fmt::Write as _;

use anyhow::{bail, ensure};
use coroutine_core::prelude::*;

use crate::support::{Noisy, echo, note, same};

macro_rules! some_or_return {
    ($option:expr) => {
        match $option {
            Some(value) => value,
            None => return,
        }
    };
}

macro_rules! parse {
    ($text:expr) => {
        $text.parse::<u32>()?
    };
}

macro_rules! return_if {
    ($condition:expr, $value:expr) => {
        if $condition {
            return $value;
        }
    };
}

macro_rules! break_if {
    ($condition:expr) => {
        if $condition {
            break;
        }
    };
}

same! {
    fn yields_as_arguments_of_standard_macros() -> String {
        assert_eq!(note(1), yield_from!(echo(1)), "never {}", "shown");
        assert!(yield_from!(echo(2)) == 2 && matches!(yield_from!(echo(3)), 1..=3));
        let items = vec![Noisy(1), Noisy(yield_from!(echo(4)))];
        println!("{} {}", note(5), yield_from!(echo(6)));
        let mut text = format!("{items:?} {next}", next = yield_from!(echo(7)));
        write!(text, " {:?}", vec![0; yield_from!(echo(2)) as usize]).ok();
        text
    }

    fn hidden_return() {
        let _guard = Noisy(1);
        for option in [Some(1), None] {
            yield_!(some_or_return!(option));
        }
        note("unreached");
    }

    fn hidden_question_mark() -> Result<(), std::num::ParseIntError> {
        yield_!(parse!("1"));
        yield_!(parse!("x"));
        Ok(())
    }

    fn hidden_return_of_a_number() -> u32 {
        let _outer = Noisy(1);
        for n in 0..3 {
            let inner = Noisy(2);
            yield_!(n);
            return_if!(note(n) == 1, Noisy(3).id() + inner.id());
        }
        0
    }

    fn hidden_return_of_some() -> Option<Noisy> {
        let (kept, _dropped) = (Noisy(1), Noisy(2));
        yield_!(1);
        return_if!(note(true), Some(kept));
        None
    }

    fn hidden_return_of_ok() -> anyhow::Result<Vec<u32>> {
        let _guard = Noisy(1);
        for text in ["1", "2", "x"] {
            let n = parse!(text);
            yield_!(n);
            return_if!(n == 2, Ok(vec![n]));
        }
        bail!("unreached")
    }

    fn hidden_return_of_ok_with_a_standard_error() -> Result<Noisy, Box<dyn std::error::Error>> {
        let (kept, _dropped) = (Noisy(1), Noisy(2));
        yield_!(parse!("1"));
        return_if!(note(true), Ok(kept));
        Err("unreached".into())
    }

    fn hidden_return_of_any_value() -> Result<Noisy, Noisy> {
        let _kept = Noisy(1);
        for turn in 0..3 {
            yield_!(turn);
            let _inner = Noisy(2);
            return_if!(note(turn == 1), Ok(Noisy(3)));
            if turn == 2 {
                return Err(Noisy(4));
            }
        }
        Err(Noisy(5))
    }

    fn hidden_error_of_a_standard_type() -> Result<Noisy, String> {
        yield_!(1);
        return_if!(note(true), Err(String::new()));
        Ok(Noisy(1))
    }

    fn hidden_break_in_a_loop_without_a_yield() {
        let _guard = Noisy(1);
        let mut n = 0;
        loop {
            n += 1;
            break_if!(n == 3);
        }
        yield_!(n);
    }

        fn jumps_in_the_unparsed_part_of_a_standard_macro() {
        let _guard = Noisy(1);
        let mut n = 0;
        yield_!(n);
        loop {
            n += 1;
            note(matches!(n, 3 if if note(true) { break } else { false }));
        }
        yield_!(n);
        loop {
            n += 1;
            note(matches!(n, 5 if { break_if!(note(true)); false }));
        }
        yield_!(n);
        note("end");
    }

    fn return_in_the_unparsed_part_of_a_standard_macro() -> Noisy {
        let _guard = Noisy(1);
        yield_!(1);
        note(matches!(note(1), 1 if if note(true) { return Noisy(2) } else { false }));
        yield_!(2);
        Noisy(3)
    }

    fn unknown_macro_in_the_message_of_an_assertion() -> Result<(), std::num::ParseIntError> {
        for n in 0..3 {
            assert_eq!(yield_from!(echo(n)), n, "{}", parse!("1"));
            if n == 1 {
                break;
            }
        }
        Ok(())
    }

    fn items_in_the_body() -> u32 {
        use std::collections::BTreeSet;
        let counter = Counter(double(START));
        yield_!(counter.0);
        struct Counter(u32);
        const START: u32 = 2;
        fn double(n: u32) -> u32 { n * 2 }
        if counter.0 > 0 {
            use std::cmp::Ordering::*;
            yield_!(1);
            match counter.0.cmp(&START) {
                Less | Equal => yield_!(2),
                Greater => yield_!(3),
            }
        }
        for _ in 0..2 {
            struct Inner(u32);
            let inner = Inner(4);
            yield_!(5);
            note(inner.0);
        }
        BTreeSet::from([counter.0]).len() as u32
    }

    fn conditions_on_statements() {
        let (kept, moved) = (Noisy(1), Noisy(2));
        #[cfg(any())]
        drop(kept);
        #[cfg(not(any()))]
        drop(moved);
        #[cfg(any())]
        yield_!(1);
        #[cfg(test)]
        let extra = Noisy(kept.id() + 2);
        yield_!(2);
        match extra.id() {
            #[cfg(any())]
            3 => yield_!(3),
            #[cfg(test)]
            0 => {}
            _ => yield_!(4),
        }
    }
}

#[test]
fn locals_named_only_in_format_strings() {
    #[co::coroutine(yields = String)]
    fn show(name: &str, width: usize, precision: usize) {
        let (ratio, unused) = (0.5_f32, String::new());
        drop(unused);
        yield_!(String::new());
        yield_!(format!("{name:>width$} {ratio:.precision$} {{unused}}"));
    }

    assert_eq!(show("a", 3, 2).last().unwrap(), "  a 0.50 {unused}");
}

#[test]
fn every_form_of_format_string_names_its_locals() {
    #[co::coroutine(yields = String)]
    fn show(closing: usize, opening: usize, spaced: u8, escaped: u8, नमस्ते: u8) {
        yield_!(String::new());
        yield_!(format!("{0:}>closing$} {0:{<opening$}", 1));
        yield_!(format!("{spaced }"));
        yield_!(format!("\x7bescaped\x7d"));
        yield_!(format!("{नमस्ते}"));
    }

    let shown: Vec<_> = show(2, 3, 4, 5, 6).skip(1).collect();
    assert_eq!(shown, ["}1 1{{", "4", "5", "6"]);
}

#[test]
fn a_macro_named_like_a_builtin_may_use_locals() {
    macro_rules! line {
        ($who:expr) => {
            format!("{} speaks", $who)
        };
    }

    #[co::coroutine(yields = String)]
    fn scene(who: &'static str) {
        yield_!(String::new());
        yield_!(line!(who));
    }

    assert_eq!(scene("Guard").last().unwrap(), "Guard speaks");
}

#[test]
fn a_macro_defined_in_the_body_sees_the_locals_of_its_definition() {
    #[co::coroutine(yields = u32)]
    fn body() {
        let mut n = 1;
        macro_rules! bump {
            () => {
                n += 1;
                n *= 2;
            };
        }
        macro_rules! first {
            () => {
                n
            };
        }
        let n = 100;
        yield_!(n);
        bump!();
        yield_!(first!());
        yield_!(n);
    }

    assert_eq!(body().collect::<Vec<_>>(), [100, 4, 100]);
}

#[test]
fn anyhow_returns_early() {
    #[co::coroutine(yields = u32)]
    fn checked(n: u32) -> anyhow::Result<u32> {
        yield_!(n);
        ensure!(n != 0, "zero");
        let half = if n.is_multiple_of(2) {
            n / 2
        } else {
            bail!("{n} is odd")
        };
        yield_!(half);
        Ok(half)
    }

    let outcome = |n| {
        let mut machine = checked(n);
        loop {
            if let Step::Done(result) = machine.step(&mut ()) {
                return result.map_err(|error| error.to_string());
            }
        }
    };
    assert_eq!(
        [outcome(0), outcome(3), outcome(4)],
        [Err("zero".into()), Err("3 is odd".into()), Ok(2)]
    );
}

#[test]
#[should_panic(expected = "assertion failed: yield_from!(echo(1)) == 2")]
fn a_failed_assertion_shows_what_was_written() {
    #[co::coroutine(yields = u32)]
    fn body() {
        assert!(yield_from!(echo(1)) == 2);
    }

    body().for_each(drop);
}

#[test]
fn a_static_in_the_body_exists_once() {
    #[co::coroutine(yields = u32)]
    fn body() {
        thread_local!(static COUNT: std::cell::Cell<u32> = const { std::cell::Cell::new(0) });
        COUNT.set(COUNT.get() + 1);
        yield_!(COUNT.get());
        COUNT.set(COUNT.get() + 1);
        yield_!(COUNT.get());
    }

    assert_eq!(body().chain(body()).collect::<Vec<_>>(), [1, 2, 3, 4]);
}

macro_rules! trace {
    ($value:expr) => {
        #[cfg(false)]
        {
            note($value)
        }
    };
}

macro_rules! log {
    ($value:expr) => {
        #[cfg(true)]
        {
            note($value);
        }
    };
}

same! {
    fn a_statement_macro_may_have_a_cfg() {
        trace!(1);
        log!(2);
        yield_!(0);
    }
}

macro_rules! leave_if {
    ($condition:expr, $value:expr) => {
        if $condition {
            return $value;
        }
    };
}

same! {
    fn a_hidden_return_is_coerced(n: u32) -> &'static [u32] where (1) {
        leave_if!(n == 0, &[1, 2]);
        yield_!(n);
        leave_if!(n == 1, &[3]);
        &[]
    }
}
