//! A yield that takes an answer.

use std::fmt::Debug;
use std::panic::{AssertUnwindSafe, catch_unwind};

use coroutine_core::prelude::*;

use crate::support::{Noisy, echo, note, take_log};

/// Answers each question in turn. Returns the questions, and the output.
fn talk<A, C: ?Sized, M: Answer<A, C>>(
    mut machine: M,
    cx: &mut C,
    answers: impl IntoIterator<Item = A>,
) -> (Vec<M::Yield>, M::Output) {
    let (mut step, mut answers, mut asked) = (machine.step(cx), answers.into_iter(), Vec::new());
    loop {
        match step {
            Step::Yielded(question) => asked.push(question),
            Step::Done(output) => {
                assert!(answers.next().is_none(), "an answer is left over");
                return (asked, output);
            }
        }
        step = machine.answer(answers.next().expect("too few answers"), cx);
    }
}

fn panic_of<T: Debug>(call: impl FnOnce() -> T) -> String {
    *catch_unwind(AssertUnwindSafe(call))
        .unwrap_err()
        .downcast()
        .unwrap()
}

#[co::coroutine(yields = u32, answers = u32, derive(Clone, Debug, Send))]
fn sum(count: u32) -> u32 {
    let mut total = 0;
    for _ in 0..count {
        total += yield_!(total, state = Adding);
    }
    total
}

#[test]
fn a_yield_is_its_answer_in_any_expression() {
    #[co::coroutine(yields = u32, answers = u32)]
    fn body() -> Option<String> {
        let pair = [yield_!(1), note(9) - yield_!(yield_!(2))];
        yield_!(3);
        while yield_!(4) > 0 && yield_!(5) > 0 {}
        let picked = match yield_!(6) {
            0 => yield_!(7),
            other => other.checked_sub(yield_!(8))?,
        };
        Some(format!("{pair:?} {picked} {}", yield_!(9).pow(2)))
    }

    assert_eq!(
        talk(body(), &mut (), [10, 20, 4, 0, 1, 1, 0, 5, 2, 6]),
        (
            vec![1, 2, 20, 3, 4, 5, 4, 6, 8, 9],
            Some("[10, 5] 3 36".to_owned())
        )
    );
    assert_eq!(talk(sum(0), &mut (), []), (vec![], 0));
}

#[test]
fn an_answer_drops_as_the_value_of_a_call_would() {
    #[co::coroutine(yields = (), answers = Noisy)]
    fn body() {
        yield_!();
        note("ignored");
        let _kept = yield_!();
        match yield_!().id() {
            0 => {}
            id => _ = note(id),
        }
        let mut frames = 0..1;
        wait_until!(frames.next().is_none());
        note("end");
    }

    talk(body(), &mut (), (1..=4).map(Noisy));
    assert_eq!(
        take_log(),
        [
            "drop 1",
            "\"ignored\"",
            "3",
            "drop 3",
            "drop 4",
            "\"end\"",
            "drop 2"
        ]
    );
}

#[test]
fn an_answer_may_borrow_for_its_step() {
    #[co::coroutine(yields = usize, answers = &[u8])]
    fn line() -> Vec<u8> {
        let mut line = Vec::new();
        loop {
            let bytes = yield_!(line.len());
            match bytes.iter().position(|&byte| byte == b'\n') {
                Some(end) => return [&line, &bytes[..end]].concat(),
                None => line.extend_from_slice(bytes),
            }
        }
    }

    #[co::coroutine(yields = usize, answers = &[u8])]
    fn two_lines() -> [Vec<u8>; 2] {
        [yield_from!(line()), yield_from!(line().boxed())]
    }

    let (mut machine, mut buffer) = (two_lines(), Vec::new());
    let mut step = machine.step(&mut ());
    for chunk in ["a", "b\n", "c\n"] {
        buffer.clear();
        buffer.extend(chunk.bytes());
        step = machine.answer(&buffer, &mut ());
    }
    assert_eq!(step, Step::Done([b"ab".to_vec(), b"c".to_vec()]));
}

#[test]
fn the_wrong_call_panics_and_changes_nothing() {
    let mut machine = sum(1);
    assert_eq!(
        panic_of(|| machine.answer(1, &mut ())),
        "coroutine `sum` has asked nothing yet in state `Start`; call `step`, not `answer`"
    );
    assert_eq!(machine.step(&mut ()), Step::Yielded(0));
    assert_eq!(
        panic_of(|| machine.step(&mut ())),
        "coroutine `sum` waits for an answer in state `Adding`; call `answer`, not `step`"
    );
    assert_eq!(machine.answer(5, &mut ()), Step::Done(5));
    for message in [
        panic_of(|| machine.step(&mut ())),
        panic_of(|| machine.answer(1, &mut ())),
    ] {
        assert_eq!(message, "coroutine `sum` was stepped after it finished");
    }
}

#[test]
fn answers_reach_children_at_any_depth() {
    #[co::coroutine(yields = u32, answers = u32, derive(Clone, Debug, Send))]
    fn nested(depth: u32) -> u32 {
        if depth == 0 {
            return yield_from!(sum(2), state = Summing);
        }
        yield_!(depth) + yield_from!(nested(depth - 1).boxed()) + yield_from!(sum(0))
    }

    assert_eq!(
        talk(nested(2), &mut (), [1, 2, 10, 20]),
        (vec![2, 1, 0, 10], 33)
    );

    let mut machine = nested(1);
    machine.step(&mut ());
    machine.answer(1, &mut ());
    let states: Vec<_> = machine.locations().iter().map(|at| at.state()).collect();
    assert_eq!(states, ["Yield3", "Summing", "Adding"]);
    assert!(
        panic_of(|| machine.step(&mut ()))
            .contains("`nested` waits for an answer in state `Yield3`")
    );
    for mut machine in [machine.clone(), machine] {
        assert_eq!(machine.answer(2, &mut ()), Step::Yielded(2));
    }
}

#[test]
fn generic_recursion_takes_answers() {
    #[co::coroutine(yields = T, answers = bool)]
    fn choose<T>(mut items: Vec<T>) -> usize {
        let Some(item) = items.pop() else { return 0 };
        usize::from(yield_!(item)) + yield_from!(choose(items).boxed())
    }

    let (a, b) = (1, 2);
    assert_eq!(
        talk(choose(vec![&a, &b]), &mut (), [true, false]),
        (vec![&2, &1], 1)
    );
}

#[test]
fn a_child_that_takes_no_answers_gets_its_hooks_and_ignores_them() {
    struct Hooked;

    impl Instruction<Vec<&'static str>> for Hooked {
        type Yield = u32;
        type Output = ();

        fn step(&mut self, _: &mut Vec<&'static str>) -> Step<u32, ()> {
            Step::Done(())
        }

        fn on_started(&mut self, log: &mut Vec<&'static str>) {
            log.push("started");
        }

        fn on_done(&mut self, log: &mut Vec<&'static str>) {
            log.push("done");
        }
    }

    #[co::coroutine(yields = u32, answers = u32)]
    fn body(#[context] log: &mut Vec<&'static str>) -> u32 {
        let echoed = yield_from!(echo(7));
        yield_from!(Hooked);
        log.push("between");
        echoed + yield_from!(sum(1))
    }

    let mut log = Vec::new();
    assert_eq!(talk(body(), &mut log, [100, 1]), (vec![7, 0], 8));
    assert_eq!(log, ["started", "done", "between"]);
}

#[test]
fn with_a_context_that_borrows_and_in_a_method() {
    struct Screen<'a>(&'a mut String);
    struct Clerk(&'static str);

    impl Clerk {
        #[co::coroutine(yields = &'static str, answers = &str)]
        fn ask(&self, #[context] screen: &mut Screen<'_>) {
            let name = yield_!(self.0);
            screen.0.push_str(name);
        }

        #[co::coroutine(yields = &'static str, answers = &str)]
        fn ask_twice(&self, #[context] screen: &mut Screen<'_>) {
            yield_from!(self.ask().boxed());
            screen.0.push(' ');
            yield_from!(self.ask().boxed());
        }
    }

    let mut text = String::new();
    let machine = Clerk("name?").ask_twice();
    assert_eq!(machine.location().unwrap().state(), "Start");
    talk(machine, &mut Screen(&mut text), ["Ada", "Byron"]);
    assert_eq!(text, "Ada Byron");
}

#[test]
fn a_type_is_inferred_across_an_answer() {
    #[co::coroutine(yields = u32, answers = String)]
    fn body() -> usize {
        let mut name = None;
        for _ in 0..2 {
            match &name {
                None => {
                    yield_from!(echo(0));
                    name = Some(yield_!(1));
                }
                Some(known) => return known.len(),
            }
        }
        0
    }

    assert_eq!(
        talk(body(), &mut (), ["", "Ada"].map(String::from)),
        (vec![0, 1], 3)
    );
}

#[co::coroutine(yields = u32, answers = u32, name = Count, derive(Clone, Debug))]
fn count(depth: u32) -> u32 {
    let first = yield_!(depth, state = Asking);
    if depth == 0 {
        return first + yield_!(0) * yield_!(0);
    }
    first + yield_from!(count(depth - 1).boxed(), type = Box<Count>, state = Deeper)
}

#[test]
fn a_named_enum_takes_answers() {
    let mut machine = count(1);
    assert!(panic_of(|| machine.answer(1, &mut ())).contains("call `step`"));
    machine.step(&mut ());
    machine.answer(5, &mut ());
    assert!(matches!(machine, Count::Deeper { .. }));
    assert_eq!(machine.locations().len(), 2);
    assert!(panic_of(|| machine.step(&mut ())).contains("call `answer`"));
    assert_eq!(talk(count(1), &mut 0, [5, 1, 2, 3]), (vec![1, 0, 0, 0], 12));

    #[co::coroutine(yields = u32, name = Plain)]
    fn plain() {
        yield_!(1);
    }

    #[co::coroutine(yields = u32, answers = &str, name = Collect)]
    fn collect<T: From<char>>(#[context] letters: &mut Vec<T>) {
        yield_from!(plain(), type = Plain);
        letters.extend(yield_!(2).chars().map(T::from));
    }

    let mut letters: Vec<u32> = Vec::new();
    talk(collect(), &mut letters, ["x", "ab"]);
    assert_eq!(letters, [97, 98]);
}

#[test]
fn it_is_shown_drawn_and_erased() {
    let mut machine = sum(2);
    machine.step(&mut ());
    machine.answer(4, &mut ());
    assert_eq!(format!("{machine:?}"), "Adding { total: 4, iter: 2..2 }");
    assert!(machine.layout().mermaid().to_string().contains("Adding"));
    let mut erased: Box<dyn Answer<u32, Yield = u32, Output = u32> + Send> = Box::new(machine);
    assert_eq!(erased.answer(1, &mut ()), Step::Done(5));
}

#[cfg(feature = "serde")]
#[test]
fn a_machine_that_is_saved_while_it_waits_takes_its_answer_after_loading() {
    #[co::coroutine(yields = u32, answers = u32, name = Inner, derive(Serialize, Deserialize))]
    fn inner() -> u32 {
        yield_!(1) - yield_!(2)
    }

    #[co::coroutine(yields = u32, answers = u32, derive(Serialize, Deserialize))]
    fn outer() -> u32 {
        yield_!(0) * yield_from!(inner())
    }

    let mut machine = outer();
    let mut step = machine.step(&mut ());
    for answer in [2, 10, 3] {
        machine = serde_json::from_str(&serde_json::to_string(&machine).unwrap()).unwrap();
        machine = postcard::from_bytes(&postcard::to_allocvec(&machine).unwrap()).unwrap();
        step = machine.answer(answer, &mut ());
    }
    assert_eq!(step, Step::Done(14));
}
