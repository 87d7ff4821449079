//! A temporary lives as long as it does in plain Rust.

use std::sync::Mutex;

use coroutine_core::prelude::*;

use crate::support::{Noisy, echo, note, same};

fn make(id: u32) -> Noisy {
    Noisy(id)
}

fn peek(first: &Noisy, second: u32) -> u32 {
    first.id() + second
}

same! {
    fn in_a_scrutinee() {
        match make(1).0 {
            0 => {}
            id => yield_!(id),
        }
        if let 2 = make(2).id() {
            yield_!(2);
            note(2);
        }
        let mut left = 2;
        while let 1.. = make(left).0 {
            yield_!(left);
            left -= 1;
        }
    }

    fn an_ignored_part_whose_type_is_still_open() {
        for (_, id) in [(1, 10), (2, 20)] {
            yield_!(id);
        }
        for (_, id) in [(vec![1.5], 10), (vec![], 20)] {
            yield_!(id);
        }
        if let (_, Some(id)) = (1, Some(10)) {
            yield_!(id);
        }
    }

    fn before_an_else() {
        if let 0 = Noisy(1).id() {
            yield_!(0);
        } else {
            yield_!(1);
            note(1);
        }
    }

    fn built_from_constants() {
        match Noisy(1).id() {
            0 => {}
            id => yield_!(id),
        }
        if let 2 = Noisy(2).0 {
            yield_!(2);
        }
    }

    fn a_constant_that_is_promoted_stays_so() {
        struct Row([u32; 2]);

        impl Row {
            fn cells(&self) -> &[u32] {
                &self.0
            }
        }

        for cell in Row([1, 2]).cells() {
            yield_!(*cell);
        }
    }

    fn after_other_effects() {
        let first = make(1);
        match (first, note(2) + make(3).0, make(4).id() == make(5).0) {
            (_, 0, _) => {}
            (_first, sum, _) => yield_!(sum),
        }
        if note(true) && let 6 = make(6).id() {
            yield_!(6);
        }
    }

    fn in_an_operand_before_a_yield() -> u32 {
        note(make(1).id() + make(2).0 + yield_from!(echo(3)));
        let sum = Noisy::id(&make(4)) + Noisy(5).id() + yield_from!(echo(6));
        note(peek(&make(7), yield_from!(echo(8))));
        sum
    }

    fn consumed_in_a_scrutinee_that_yields() {
        while let Some(1) = Some(make(2).into_id() + make(3).id() + yield_from!(echo(4))) {
            note(0);
        }
    }

    fn in_a_match_that_is_an_operand() {
        note(match (make(1).0, make(2), make(3)) {
            (0, ..) => 0,
            (id, _, kept) => yield_from!(echo(id + kept.id())),
        });
    }

    fn a_panic_drops_operands_before_temporaries() {
        note(match note(1) {
            0 => make(0),
            _ => note(Some(make(1))).unwrap_or(Noisy(yield_from!(echo(2)) + note(make(3).id()))),
        });
    }

    fn in_the_head_of_a_for() {
        for turn in 0..make(2).id() {
            yield_!(turn);
        }
        note(9);
    }

    fn extended_by_a_let() {
        let field = &make(1).0;
        note(field);
        let pair = (&make(2), 5);
        note(pair);
        yield_!(0);
        note(9);
    }

    fn left_over_by_a_pattern() {
        for (id, _) in [(1, make(1)), (2, make(2))] {
            yield_!(id);
            note(5);
        }
        if let (3, _, Some(kept)) = (3, make(3), Some(make(4))) {
            yield_!(kept.id());
            note(6);
        }
    }
}

#[test]
fn a_mutex_stays_locked() {
    #[co::coroutine(yields = u32)]
    fn hold(mutex: &Mutex<u32>) {
        match *mutex.lock().unwrap() {
            0 => {}
            count => yield_!(count),
        }
        yield_!(0);
        let count = &mut *mutex.lock().unwrap();
        *count += 1;
        yield_!(*count);
        *count += 1;
    }

    let mutex = Mutex::new(1);
    let is_locked: Vec<_> = hold(&mutex).map(|_| mutex.try_lock().is_err()).collect();
    assert_eq!(is_locked, [true, false, true]);
    assert_eq!(mutex.into_inner().unwrap(), 3);
}

#[cfg(feature = "serde")]
mod in_copies {
    use std::cell::Cell;

    use coroutine_core::prelude::*;
    use serde::{Deserialize, Serialize};

    thread_local!(static RELEASED: Cell<u32> = const { Cell::new(0) });

    #[derive(Clone, Serialize, Deserialize)]
    struct Guard;

    impl Drop for Guard {
        fn drop(&mut self) {
            RELEASED.set(RELEASED.get() + 1);
        }
    }

    #[derive(Clone, Serialize, Deserialize)]
    struct Lease(Guard, u32);

    fn lease() -> Lease {
        Lease(Guard, 2)
    }

    #[test]
    fn a_guard_in_a_field_is_released_by_each() {
        #[co::coroutine(yields = u32, derive(Clone, Serialize, Deserialize))]
        fn work() {
            for n in 0..lease().1 {
                yield_!(n);
            }
        }

        let (mut original, mut loaded) = (work(), work());
        original.next();
        loaded
            .load(serde_json::to_value(&original).unwrap())
            .unwrap();
        for mut machine in [original.clone(), loaded, original] {
            assert_eq!((machine.next(), RELEASED.take()), (Some(1), 0));
            assert_eq!((machine.next(), RELEASED.take()), (None, 1));
        }
    }

    #[test]
    fn what_only_frees_memory_needs_no_traits() {
        struct Plain(u32);

        fn plain() -> Plain {
            Plain(1)
        }

        #[co::coroutine(yields = u32, derive(Clone, Serialize, Deserialize))]
        fn work() {
            for n in 0..plain().0 + Vec::from([plain()])[0].0 + Box::new(plain()).0 {
                if let 1.. = n.to_string().len() {
                    yield_!(n);
                }
            }
            if let Some(found) = Vec::from([plain()])
                .into_iter()
                .find(|it| it.0 > 0)
                .map(|it| it.0)
            {
                yield_!(found);
            }
        }

        let (mut original, mut loaded) = (work(), work());
        original.next();
        loaded
            .load(serde_json::to_value(&original).unwrap())
            .unwrap();
        assert!(original.clone().eq([1, 2, 1]));
        assert!(loaded.eq([1, 2, 1]));
    }
}
