//! The programs of `refused.rs`, rewritten as `check` says, and compared with what they do in plain Rust.
//! `tests/language/ways_round.rs` of the workspace does the same for the errors that the attribute words itself.

use coroutine_core::prelude::*;

include!("helpers.rs");

/// A test that the second body, as a coroutine, yields what the first one does as a plain function.
macro_rules! mends {
    ($($(#[$attr:meta])* fn $name:ident($($parameter:ident: $ty:ty = $argument:expr),*) $plain:block => { $($body:tt)* })*) => {$(
        #[test]
        $(#[$attr])*
        fn $name() {
            #[co::coroutine(yields = u32)]
            fn mended($($parameter: $ty),*) { $($body)* }

            let mut yields = Vec::<u32>::new();
            macro_rules! yield_ {
                ($value:expr) => { yields.push($value) };
            }
            $(let $parameter: $ty = $argument;)*
            $plain
            assert_eq!(mended($($argument),*).collect::<Vec<_>>(), yields);
        }
    )*};
}

fn lowest(numbers: &mut [u32]) -> &mut u32 {
    numbers.iter_mut().min().unwrap()
}

fn pair() -> Pair {
    Pair {
        left: "a".into(),
        right: "b".into(),
    }
}

mends! {
    fn function_result() {
        let mut v = vec![7, 3];
        let r = lowest(&mut v);
        yield_!(0);
        *r += 1;
        yield_!(v[1]);
    } => {
        let mut v = vec![7, 3];
        yield_!(0);
        *lowest(&mut v) += 1;
        yield_!(v[1]);
    }

    fn closure() {
        let mut score = 0;
        let mut add = |n: u32| swallow!(std::mem::replace(&mut score, n));
        yield_!(0);
        add(1);
        yield_!(score);
    } => {
        let mut score = 0;
        let add = |score: &mut u32, n: u32| swallow!(std::mem::replace(score, n));
        yield_!(0);
        add(&mut score, 1);
        yield_!(score);
    }

    fn finished(n: u32 = 1) {
        let loud = Loud(&n);
        eat(loud.0);
        yield_!(n);
    } => {
        let loud = Loud(&n);
        eat(loud.0);
        drop(loud);
        yield_!(n);
    }

    fn loop_over_a_temporary() {
        for letter in pair().letters() {
            yield_!(letter.into());
        }
    } => {
        let letters: Vec<_> = pair().letters().collect();
        for letter in letters {
            yield_!(letter.into());
        }
    }

    fn in_a_branch(v: Vec<u32> = vec![7]) {
        let r = if v.len() == 1 {
            yield_!(0);
            first(&v)
        } else {
            &v[1]
        };
        yield_!(*r);
    } => {
        let index = if v.len() == 1 {
            yield_!(0);
            0
        } else {
            1
        };
        yield_!(v[index]);
    }

    fn carried_round_a_loop(numbers: Vec<u32> = vec![4, 5]) {
        let mut previous = &numbers[0];
        for number in &numbers {
            yield_!(*previous);
            previous = number;
        }
    } => {
        let mut previous = 0;
        for index in 0..numbers.len() {
            yield_!(numbers[previous]);
            previous = index;
        }
    }

    #[allow(clippy::redundant_locals)] // It is what the help says to write.
    fn moved_by_a_macro(text: String = String::new()) {
        swallow!(text);
        yield_!(1);
    } => {
        {
            let text = text;
            swallow!(text);
        }
        yield_!(1);
    }

    fn moved_as_a_base(old: Pair = pair()) {
        let new = Pair { left: String::new(), ..old };
        yield_!(new.right.len() as u32);
    } => {
        let new = Pair { left: String::new(), ..{ old } };
        yield_!(new.right.len() as u32);
    }
}
