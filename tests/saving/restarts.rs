//! Questions that change, and yields with `#[saved(restart)]`.

use coroutine_core::prelude::*;
use coroutine_core::{Registry, race, timeout};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::formats::Format;
use crate::scene::{FORMATS, FRAME, Game, World, game_of, note};

type Choices = Vec<&'static str>;

/// Loads `old` at its first question.
fn asked<New: DeserializeOwned>(
    mut old: impl Answer<usize> + Serialize,
    _: New,
) -> Result<New, String> {
    _ = old.step(&mut ());
    Format::Json.read(&Format::Json.write(&old))
}

/// Defines `ask` twice, and gives what [`asked`] does.
macro_rules! asking {
    ($old:tt => $new:tt $(, $($option:tt)*)?) => {{
        let old = {
            #[co::coroutine(yields = Choices, answers = usize, derive(Serialize, Deserialize))]
            fn ask() -> usize $old
            ask()
        };
        #[co::coroutine(yields = Choices, answers = usize, derive(Serialize, Deserialize) $(, $($option)*)?)]
        fn ask() -> usize $new
        asked(old, ask())
    }};
}

#[test]
fn a_changed_question_is_refused() {
    let errors = [
        asking!({ yield_!(vec!["release"], state = Asking) } => { yield_!(vec!["banish", "release"], state = Asking) }).err(),
        asking!({ yield_!(vec!["release"]) } => { yield_!(vec!["banish", "release"]) }).err(),
        asking!({ let all = vec!["release"]; let shown = all.clone(); yield_!(shown) }
            => { let all = vec!["banish", "release"]; let shown = all.clone(); yield_!(shown) }).err(),
        asking!({ let mut all = vec!["a", "b"]; all.push("c"); yield_!(all, state = Asking) }
            => { let mut all = vec!["a", "b"]; all.push("c"); if cfg!(test) { all.reverse(); } yield_!(all, state = Asking) }).err(),
    ];
    for error in errors.map(Option::unwrap) {
        assert!(error.contains("a question that has changed"), "{error}");
    }
}

#[test]
fn the_same_question_is_answered_after_other_edits() {
    let mut loaded = asking!({ let all = vec!["a"]; yield_!(all) }
        => { let all = vec!["a"]; let count = all.len(); assert_eq!(count, 1); yield_!(all) + 10 })
    .unwrap();
    assert_eq!(loaded.answer(1, &mut ()), Step::Done(11));
}

#[test]
fn a_restart_asks_the_new_question_and_takes_no_answer_to_the_old() {
    let load = || {
        asking!({ yield_!(vec!["release"], state = Asking) }
            => { #[saved(restart)] yield_!(vec!["banish", "release"], state = Asking) }, name = Captive)
        .unwrap()
    };
    let (mut stepped, mut answered) = (load(), Format::Postcard.copy(&load()));
    let new = Step::Yielded(vec!["banish", "release"]);
    assert_eq!(
        (stepped.step(&mut ()), answered.answer(0, &mut ())),
        (new.clone(), new)
    );
    assert_eq!(stepped.answer(1, &mut ()), Step::Done(1));
}

#[co::coroutine(yields = String, answers = usize, derive(Serialize, Deserialize))]
fn haggle(price: usize) -> usize {
    let offer = #[saved(restart)]
    yield_!(format!("{price} gold?"));
    offer + yield_!("sure?".to_owned())
}

#[test]
fn a_loaded_machine_gives_its_open_question_also_from_a_child() {
    #[co::coroutine(yields = String, answers = usize, derive(Serialize, Deserialize))]
    fn shop() -> usize {
        yield_from!(haggle(5))
    }

    let (mut asking, mut answering) = (
        asked(shop(), shop()).unwrap(),
        asked(shop(), shop()).unwrap(),
    );
    assert_eq!(asking.step(&mut ()), Step::Yielded("5 gold?".to_owned()));
    for machine in [&mut asking, &mut answering] {
        assert_eq!(
            machine.answer(3, &mut ()),
            Step::Yielded("sure?".to_owned())
        );
        assert_eq!(machine.answer(1, &mut ()), Step::Done(4));
    }
}

#[test]
#[should_panic = "call `answer`, not `step`"]
fn a_question_without_the_attribute_is_not_asked_again() {
    let mut machine = haggle(1);
    _ = (
        machine.step(&mut ()),
        machine.answer(1, &mut ()),
        machine.step(&mut ()),
    );
}

#[co::coroutine(derive(Serialize, Deserialize))]
fn farewell(#[context] cx: &mut Frame<'_, World>, who: String) {
    let ending = cx.awaited().unwrap();
    note(cx, format!("{who} {ending:?}"));
}

#[co::coroutine(derive(Serialize, Deserialize))]
fn swing(#[context] cx: &mut Frame<'_, World>) {
    cx.finally_start(farewell("swing".into()));
    yield_!(Wait::Forever);
}

#[co::coroutine(derive(Serialize, Deserialize))]
fn fight(#[context] cx: &mut Frame<'_, World>) {
    cx.finally_start(farewell("fight".into()));
    yield_from!(swing());
}

#[co::coroutine(derive(Serialize, Deserialize))]
fn parley(#[context] cx: &mut Frame<'_, World>, rounds: u32) -> u32 {
    note(cx, "parley");
    yield_!(Wait::seconds(0.1));
    rounds
}

/// Defines `quest` twice, each inside `story`. Saves the first after two frames, and finishes it as the second.
macro_rules! replayed {
    ($story:tt, $old:tt => $new:tt) => {{
        macro_rules! version {
            ($body:tt) => {{
                #[co::coroutine(derive(Serialize, Deserialize))]
                fn quest(#[context] cx: &mut Frame<'_, World>, rounds: u32) {
                    cx.finally_start(farewell("quest".into()));
                    let _: u32 = $body;
                    note(cx, rounds);
                }
                let mut registry = Registry::new();
                registry
                    .add_serde("story", || $story(quest(0)))
                    .add_serde("farewell", farewell);
                (game_of($story(quest(3))), registry)
            }};
        }
        let ((mut old, before), (_, after)) = (version!($old), version!($new));
        (0..2).for_each(|_| old.scheduler.tick(&mut old.world, FRAME));
        let [json, postcard] = FORMATS.map(|format| {
            let mut game = Game::default();
            game.scheduler.load(
                format
                    .read(&format.write(&old.scheduler, &before), &after)
                    .unwrap(),
            );
            // It can be saved again before it has taken a step.
            game.scheduler.load(
                format
                    .read(&format.write(&game.scheduler, &after), &after)
                    .unwrap(),
            );
            game.finish()
        });
        assert_eq!(json, postcard);
        json
    }};
}

#[co::coroutine(derive(Serialize, Deserialize))]
fn epic<I>(#[context] cx: &mut Frame<'_, World>, inner: I)
where
    I: for<'a> Instruction<Frame<'a, World>, Yield = Wait> + Serialize + DeserializeOwned,
{
    yield_from!(inner);
    note(cx, "the end");
}

fn raced<I>(inner: I) -> co::scheduler::Race<I, Wait> {
    race(inner, Wait::Forever)
}

#[test]
fn a_changed_child_ends_with_all_that_it_began_and_the_new_one_starts_at_once() {
    let log = replayed!(epic, ({ yield_from!(fight()); 0 }) => ({ #[saved(restart)] yield_from!(parley(3)); 0 }));
    assert_eq!(
        log,
        [
            "3 swing Terminated",
            "3 fight Terminated",
            "3 parley",
            "7 3",
            "7 quest Done",
            "7 the end"
        ]
    );
}

#[test]
fn so_does_a_combinator_and_one_that_runs_inside_a_combinator() {
    let log = replayed!(raced, ({ yield_from!(timeout(60, fight()), state = Busy); 0 })
        => (#[saved(restart)] yield_from!(parley(3), state = Busy)));
    assert_eq!(
        log,
        [
            "3 swing Terminated",
            "3 fight Terminated",
            "3 parley",
            "7 3",
            "7 quest Done"
        ]
    );
}

/// An instruction that is no coroutine, and a scope all the same.
#[derive(Serialize, serde::Deserialize)]
struct Patience {
    frames: u32,
}

impl<W> KeepWaiting<W> for Patience {
    fn keep_waiting(&mut self, _: &mut Frame<'_, W>) -> bool {
        true
    }
}

/// Another, which is saved as a wait might be.
#[derive(Serialize, serde::Deserialize)]
struct Stubborn<T>(T);

impl<W, T> KeepWaiting<W> for Stubborn<T> {
    fn keep_waiting(&mut self, _: &mut Frame<'_, W>) -> bool {
        true
    }
}

#[test]
fn the_parent_cleans_up_on_time_whatever_the_child_was() {
    #[co::coroutine(name = Named, derive(Serialize, Deserialize))]
    fn named(#[context] _cx: &mut Frame<'_, World>) {
        yield_from!(Wait::Forever, type = Wait);
    }

    #[co::coroutine(derive(Serialize, Deserialize))]
    fn aloof() {
        yield_from!(Wait::Forever);
    }

    #[co::coroutine(derive(Serialize, Deserialize))]
    fn endure(#[context] _cx: &mut Frame<'_, World>) {
        yield_from!(co::scheduler::Waiting(Patience { frames: 9 }));
    }

    macro_rules! check {
        ($($child:expr),*) => {$(
            let log = replayed!(epic, ({ yield_from!($child, state = Busy); 0 })
                => (#[saved(restart)] yield_from!(parley(3), state = Busy)));
            assert_eq!(log, ["3 parley", "7 3", "7 quest Done", "7 the end"], "{}", stringify!($child));
        )*};
    }
    #[cfg(feature = "tween")]
    check!(Sequence::<World>::new().interval(9));
    check!(
        co::scheduler::Waiting(Patience { frames: 9 }),
        co::scheduler::Waiting(Stubborn(())),
        co::scheduler::Waiting(Stubborn(7)),
        co::scheduler::Waiting(Stubborn(endure())),
        named(),
        aloof(),
        endure(),
        Wait::Forever,
        co::wait_for(Wait::Forever),
        co::all_many([Wait::NextFrame, Wait::Forever]),
        timeout(60, endure())
    );
}

#[test]
fn a_named_enum_ends_its_old_child_too() {
    mod old {
        use super::*;

        #[co::coroutine(name = Duel, derive(Serialize, Deserialize))]
        pub fn duel(#[context] cx: &mut Frame<'_, World>) {
            cx.finally_start(farewell("duel".into()));
            yield_from!(co::scheduler::Waiting(Stubborn(())), state = Busy, type = co::scheduler::Waiting<Stubborn<()>>);
        }
    }

    #[co::coroutine(name = Duel, derive(Serialize, Deserialize))]
    fn duel(#[context] cx: &mut Frame<'_, World>) {
        cx.finally_start(farewell("duel".into()));
        #[saved(restart)]
        yield_!(Wait::NextFrame, state = Busy);
    }

    let (mut before, mut after) = (Registry::new(), Registry::new());
    before.add_serde("story", || epic(old::duel()));
    after.add_serde("story", || epic(duel()));
    for registry in [&mut before, &mut after] {
        registry.add_serde("farewell", farewell);
    }
    let save = game_of(epic(old::duel())).scheduler.save(&before).unwrap();
    let mut game = Game::default();
    game.scheduler.load(after.read(save).unwrap());
    assert_eq!(game.finish(), ["2 duel Done", "2 the end"]);
}

#[test]
fn a_child_that_still_fits_goes_on() {
    let log =
        replayed!(epic, (yield_from!(parley(1))) => (#[saved(restart)] yield_from!(parley(2))));
    assert_eq!(log, ["4 3", "4 quest Done", "4 the end"]);
}

#[test]
fn a_wait_can_become_a_child_and_a_child_a_wait() {
    let log = replayed!(epic, ({ yield_!(Wait::Forever, state = Busy); 0 })
        => (#[saved(restart)] yield_from!(parley(2), state = Busy)));
    assert_eq!(log, ["3 parley", "7 3", "7 quest Done", "7 the end"]);
    let log = replayed!(epic, ({ yield_from!(swing(), state = Busy); 0 })
        => ({ #[saved(restart)] yield_!(Wait::NextFrame, state = Busy); 0 }));
    assert_eq!(
        log,
        ["3 swing Terminated", "4 3", "4 quest Done", "4 the end"]
    );
}

#[test]
fn the_child_of_an_older_save_is_restarted_too() {
    #[co::coroutine(yields = u32, derive(Serialize, Deserialize))]
    fn count(to: u32) {
        for n in 0..to {
            yield_!(n, state = Counting);
        }
    }

    #[co::coroutine(yields = u32, derive(Serialize, Deserialize))]
    fn outer(to: u32) {
        #[saved(restart)]
        yield_from!(count(to), state = Inside);
        yield_!(to);
    }

    let rest = |child: &str| {
        let (mut machine, text) = (
            outer(0),
            format!(r#"{{"outer::Inside": {{"child": {child}, "to": 3}}}}"#),
        );
        machine
            .load(&mut serde_json::Deserializer::from_str(&text))
            .unwrap();
        Vec::from_iter(machine)
    };
    assert_eq!(
        rest(r#"{"count::Counting": {"n_iter#range": {"start": 2, "end": 3}}}"#),
        [2, 3]
    );
    assert_eq!(rest(r#"{"sing::Verse": {"line": [1, 2]}}"#), [0, 1, 2, 3]);
}

#[test]
fn a_child_that_is_lent_a_local_and_a_block_are_restarted() {
    #[co::coroutine(yields = u32, derive(Clone, Debug, Serialize, Deserialize))]
    fn drain(from: &mut Vec<u32>) {
        while let Some(item) = from.pop() {
            yield_!(item);
        }
    }

    #[co::coroutine(yields = u32, derive(Clone, Debug, Serialize, Deserialize))]
    fn outer(mut items: Vec<u32>, last: u32) {
        #[saved(restart)]
        yield_from!(drain(&mut items), state = Draining);
        #[saved(restart)]
        yield_from!(co::block! { yield_!(last); }, state = Ending);
    }

    let rest = |state: &str| {
        let mut machine = outer(Vec::new(), 0);
        let locals = serde_json::json!({"items": [1, 2], "last": 9, "child": "other"});
        machine
            .load(serde_json::json!({ format!("outer::{state}@3"): locals }))
            .unwrap();
        Vec::from_iter(machine.clone())
    };
    assert_eq!((rest("Draining"), rest("Ending")), (vec![2, 1, 9], vec![9]));
    assert!(outer(vec![4], 5).eq([4, 5]));
}
