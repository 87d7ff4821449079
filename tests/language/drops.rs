//! Every value drops where plain Rust drops it: at the end, when cancelled, and on a panic.

use std::cell::RefCell;
use std::rc::Rc;

use crate::support::{Noisy, echo, note, same};

#[derive(Debug)]
struct Pair {
    left: Noisy,
    count: u32,
}

fn consume(value: Noisy) -> bool {
    note(value).id() > 1
}

same! {
    fn unused_guards_live_to_the_end_of_their_scope() {
        let _outer = Noisy(1);
        {
            let (_a, _b) = (Noisy(2), Noisy(3));
            yield_!(0);
            note("inside");
        }
        yield_!(1);
        note("outside");
    }

    fn parameters_drop_last(_a: Noisy, (b, _c): (Noisy, Noisy), _: Noisy, d: Noisy) where (Noisy(1), (Noisy(2), Noisy(3)), Noisy(4), Noisy(5)) {
        let _local = Noisy(6);
        yield_!(b.id());
        note(d.id());
    }

    fn shadowed_locals() {
        let x = Noisy(1);
        let x = Noisy(x.id() + 1);
        yield_!(0);
        {
            let x = Noisy(x.id() + 1);
            yield_!(x.id());
        }
        yield_!(x.id());
        let x = note(5);
        yield_!(x);
    }

    fn moved_before_the_yield() {
        let (a, b, c) = (Noisy(1), Noisy(2), Some(Noisy(3)));
        drop(a);
        b.into_id();
        note(c.map(Noisy::into_id));
        yield_!(0);
    }

    fn moved_on_some_paths() {
        for n in 0..4 {
            let (first, second, third) = (Noisy(1), Noisy(2), Noisy(3));
            if n == 0 { drop(first); }
            note(n == 1 && consume(second));
            match n {
                2 => { yield_!(20); drop(third); }
                3 => note(()),
                _ => yield_!(21),
            }
            yield_!(n);
            note("end");
        }
    }

    fn moved_on_the_way_out_of_a_loop() {
        for limit in [1, 5] {
            let (a, b) = (Noisy(1), Noisy(2));
            for n in 0..3 {
                if n == limit { drop(a); break; }
            }
            let mut n = 0;
            while n < 3 {
                yield_!(n);
                if n == limit { drop(b); break; }
                n += 1;
            }
            yield_!(9);
        }
    }

    fn deferred_initialisation() {
        for n in 0..2 {
            let (late, maybe);
            let _between = Noisy(0);
            yield_!(1);
            late = Noisy(1);
            if n == 1 { maybe = Noisy(2); note(&maybe); }
            yield_!(late.id());
        }
    }

    fn assignment_drops_the_old_value() {
        let (mut a, mut b) = (Noisy(1), Noisy(2));
        note((&a, &b));
        for n in 0..3 {
            yield_!(n);
            a = note(Noisy(10 + n));
            if n == 1 { drop(a); }
            yield_!(n);
            (b, a) = (Noisy(20 + n), Noisy(30 + n));
            note((&a, &b));
        }
    }

    fn copying_a_field_keeps_the_whole() {
        let pair = Pair { left: Noisy(1), count: 2 };
        let other = Pair { left: Noisy(2), count: 3 };
        let boxed = Box::new(Noisy(3));
        let Pair { count, .. } = other;
        if note(count) > 2 { note(pair.count); }
        note(boxed.0);
        yield_!(0);
    }

    fn a_refilled_field_makes_it_whole_again() {
        let mut pair = Pair { left: Noisy(1), count: 2 };
        consume(pair.left);
        pair.left = Noisy(2);
        note(pair.count);
        yield_!(0);
    }

    fn an_unmatched_value_is_kept() {
        for result in [Ok(1), Err(2)] {
            let result = result.map(Noisy).map_err(Noisy);
            if let Ok(value) = result { consume(value); }
            yield_!(0);
        }
    }

    fn a_method_name_alone_consumes_nothing() {
        let items = Vec::from([Noisy(1)]);
        let mut option = Some(Noisy(2));
        let shared = Rc::new((Some(1), Noisy(3)));
        let cell = RefCell::new(Noisy(4));
        note((items.last(), shared.0.unwrap_or(0), cell.borrow().id()));
        note(option.take_if(|held| held.id() > 5));
        yield_!(0);
    }

    fn only_some_types_are_builders() {
        let mut map = std::collections::BTreeMap::new();
        let entry = map.entry(String::new());
        entry.or_insert(Noisy(1));
        map.insert("x".to_owned(), Noisy(2));
        let worker = std::thread::spawn(|| 3);
        yield_!(worker.join().unwrap());
    }

    fn closures_own_what_they_capture() {
        let (a, b, c) = (Noisy(1), Noisy(2), Noisy(3));
        let holds = move || a.id();
        let consumes = move || drop(b);
        let maybe_called = || drop(c);
        note(holds());
        consumes();
        if note(false) { maybe_called(); }
        yield_!(0);
    }

    #[allow(clippy::redundant_closure_call)]
    fn a_move_closure_leaves_what_it_does_not_capture() {
        macro_rules! first { ($pair:ident) => { $pair.0 }; }
        let (ignored, matched, in_macro) = (Noisy(1), (2, Noisy(3)), (4, Noisy(5)));
        (move || { let _ = ignored; })();
        (move || { let (number, _) = matched; note(number); })();
        (move || note(first!(in_macro)))();
        yield_!(0);
        note("end");
    }

    #[allow(clippy::redundant_closure_call, clippy::redundant_pattern_matching)]
    fn a_move_closure_takes_what_it_tests_or_prints() {
        use std::borrow::Cow;
        let (option, cow) = (Some(Noisy(1)), Cow::<Noisy>::Owned(Noisy(2)));
        let (printed, pair) = (Noisy(3), (Noisy(4), Noisy(5)));
        (move || if let Some(_) = option { note(1); })();
        (move || match cow { Cow::Owned(_) => note(2), Cow::Borrowed(_) => note(0) })();
        (move || note(format!("{printed:?}")))();
        (move || { let (_a, _b) = pair; })();
        yield_!(0);
    }

    fn moved_by_dbg() {
        let value = Noisy(1);
        dbg!(value);
        yield_!(0);
    }

    fn called_once(callback: impl FnOnce() -> u32) where ({ let held = Noisy(1); move || held.into_id() }) {
        yield_!(0);
        note(callback());
        yield_!(1);
    }

    #[allow(clippy::toplevel_ref_arg)]
    fn temporaries_that_a_pattern_or_a_constructor_extends(id: u32) -> Option<u32> where (3) {
        let ref _by_pattern = note(Noisy(1));
        let (ref mut first, _) = (Noisy(id), note(Noisy(2)));
        first.0 += 1;
        let _constructed = &Noisy(id);
        let _unwrapped = &Some(note(Noisy(5)))?;
        let promoted: &'static Option<u32> = &Some(6);
        yield_!(0);
        *promoted
    }

    fn temporaries_that_rust_extends_or_matches() {
        let _extended = &note(Noisy(1));
        if let Some(Noisy(..)) = note(Some(Noisy(2))) {
            yield_!(0);
            note("matched");
        }
        yield_!(1);
    }

    fn locals_that_stay_in_place() -> usize {
        let _before = Noisy(0);
        let mut log = vec![Noisy(1)];
        for n in 2..5 {
            let _turn = Noisy(10 * n);
            log.push(note(Noisy(n)));
            yield_!(n);
            note(yield_from!(echo(n)));
        }
        let _after = Noisy(5);
        yield_!(0);
        log.len()
    }

    fn return_from_a_loop_with_slots() -> u32 {
        let mut seen = Vec::new();
        let mut n = 0;
        loop {
            n += 1;
            let _turn = Noisy(n);
            seen.push(Noisy(10 + n));
            yield_!(note(n));
            if n == 2 { return n; }
        }
    }
}
