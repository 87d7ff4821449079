//! Locals that stay in their slots behave as those that move from state to state.

use coroutine_core::prelude::*;

use crate::support::{Noisy, echo, note, same};

fn leave() -> ! {
    std::panic::resume_unwind(Box::new(()))
}

#[derive(Debug)]
struct Board(Noisy, [u32; 64]);

impl Board {
    fn new(id: u32) -> Self {
        Self(Noisy(id), [0; 64])
    }

    fn mark(&mut self, cell: u32) -> u32 {
        self.1[cell as usize] += 1;
        note(self.1[cell as usize])
    }

    fn finish(self, cell: u32) -> u32 {
        note(self.1[cell as usize] + self.0.id())
    }
}

same! {
    fn a_last_call_borrows_a_local_in_its_slot_or_takes_it(turns: u32) where (1) {
        let (mut kept, mut taken, mut either): (Board, Board, Board) = (Board::new(1), Board::new(2), Board::new(3));
        let mut board = Board::new(4);
        let mut other = Board::new(5);
        yield_!(kept.mark(0) + taken.mark(0) + either.mark(0) + board.mark(0) + other.mark(0));
        yield_!(kept.mark(0) + taken.mark(0) + either.mark(0) + board.mark(0) + other.mark(0));
        board.mark(1);
        yield_!(kept.mark(1) + taken.finish(0));
        if turns == 1 {
            note(other.finish(turns));
        } else {
            either.finish(0);
        }
        yield_!(0);
        note(9);
    }

    fn a_slot_of_an_inner_scope_drops_at_its_end() {
        let _outer = Noisy(1);
        for turn in 0..3 {
            let (first, mut second) = (Noisy(2), vec![Noisy(3)]);
            yield_!(0);
            second.push(note(Noisy(first.0 + 2)));
            yield_!(1);
            if note(turn == 0) { continue; }
            note((&first, second.len()));
            yield_!(2);
            if turn == 1 { break; }
            note((&first, &second));
        }
        yield_!(3);
        note("end");
    }

    fn a_variable_between_two_slots_drops_between_them() {
        let (first, mut between, last) = (Noisy(1), Noisy(2), Noisy(3));
        for turn in 0..2 {
            yield_!(turn);
            between = note(Noisy(between.0 + 10));
            note((&first, &last));
        }
    }

    fn a_local_leaves_its_slot_after_the_loop() {
        let mut items = Vec::new();
        let _later = Noisy(9);
        for turn in 0..2 {
            items.push(note(Noisy(turn)));
            note(yield_from!(echo(turn)));
        }
        note(0);
        note(items);
    }

    fn a_tail_outlives_no_slot_that_it_should_not() -> u32 {
        let items = [Noisy(1)];
        yield_!(0);
        note(&items);
        yield_!(1);
        note(Noisy(items[0].0 + 1).id())
    }

    fn the_last_use_may_shorten_a_lifetime() -> usize {
        let mut words = vec!["long"];
        yield_!(0);
        words.push("lived");
        yield_!(1);
        let short = String::from("short");
        words.push(&short);
        words.len()
    }

    fn a_move_before_a_call_that_never_returns() {
        #[allow(unused_mut)]
        let mut option = Some(Noisy(1));
        yield_!(0);
        if note(false) {
            note(option.map(Noisy::into_id));
            leave();
        }
        yield_!(1);
        note(option);
    }

    fn copies_of_a_join_point_agree_on_types() -> usize {
        let number = if note(true) { 1 } else { yield_!(0); 2_u8 };
        let size = size_of_val(&number);
        yield_!(1);
        size
    }
}

#[test]
fn a_static_that_a_macro_hides_in_a_loop_exists_once() {
    macro_rules! count {
        () => {{
            thread_local!(static COUNT: std::cell::Cell<u32> = const { std::cell::Cell::new(0) });
            COUNT.replace(COUNT.get() + 1)
        }};
    }

    #[co::coroutine(yields = u32)]
    fn body() {
        loop {
            yield_!(count!());
        }
    }

    assert!(body().take(3).eq([0, 1, 2]));
}

/// Enough lines for shared lists of names, runs of slots, and an enum with a tuple of types.
macro_rules! cutscene {
    ($($number:literal)*) => {
        #[cfg_attr(feature = "serde", co::coroutine(yields = u32, derive(Clone, Debug, Serialize, Deserialize)))]
        #[cfg_attr(not(feature = "serde"), co::coroutine(yields = u32, derive(Clone, Debug)))]
        fn cutscene(scale: u32) {
            $(
                let line = $number.to_string();
                {
                    let brief = vec![$number];
                    yield_!($number);
                    assert_eq!((line.parse(), brief), (Ok($number), vec![$number]));
                }
            )*
            yield_!(scale);
        }
    };
}
cutscene!(1 2 3 4 5 6 7 8 9 10 11 12 13 14);

#[test]
fn a_long_body_shows_each_local_under_its_name() {
    let mut machine = cutscene(7);
    machine.nth(2);
    assert_eq!(
        format!("{:?}", machine.clone()),
        r#"Yield3 { scale: 7, line_3: "1", line_2: "2", line: "3", brief: [3] }"#
    );
    let held = machine.layout().states()[11].held().join(" ");
    assert_eq!(
        held,
        "line_11 line_10 line_9 line_8 line_7 line_6 line_5 line_4 line_3 line_2"
    );
    assert!(machine.eq((4..=14).chain([7])));
}

#[cfg(feature = "serde")]
#[test]
fn a_long_body_is_saved_whole() {
    let mut machine = cutscene(7);
    while machine.next().is_some() {
        let mut loaded = cutscene(0);
        let bytes = postcard::to_allocvec(&machine).unwrap();
        loaded
            .load(&mut postcard::Deserializer::from_bytes(&bytes))
            .unwrap();
        assert_eq!(postcard::to_allocvec(&loaded).unwrap(), bytes);
        assert!(loaded.eq(machine.clone()));
    }
}

#[cfg(feature = "serde")]
#[test]
fn a_save_that_lacks_the_local_of_a_slot_is_refused() {
    let mut machine = cutscene(7);
    machine.nth(2);
    let save = serde_json::to_string(&machine)
        .unwrap()
        .replace("scale", "other");
    let error = machine
        .load(&mut serde_json::Deserializer::from_str(&save))
        .unwrap_err();
    assert!(
        error.to_string().contains("no value for `scale`"),
        "{error}"
    );
}

same! {
    fn more_slots_than_a_tuple_holds_drop_in_order() {
        let (a, b, c, d, e, f, g) = (Noisy(1), Noisy(2), Noisy(3), Noisy(4), Noisy(5), Noisy(6), Noisy(7));
        let (h, i, j, k, l, m) = (Noisy(8), Noisy(9), Noisy(10), Noisy(11), Noisy(12), Noisy(13));
        for round in 0..2 {
            yield_!(round + a.id() + b.id() + c.id() + d.id() + e.id() + f.id() + g.id());
            yield_!(round + h.id() + i.id() + j.id() + k.id() + l.id() + m.id());
        }
    }
}
