//! Saving and loading one machine.

use coroutine_core::prelude::*;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::json;

use crate::resuming::resumes_anywhere;

#[co::coroutine(yields = T, derive(Serialize, Deserialize))]
fn each<T: Serialize + DeserializeOwned>(items: Vec<T>) {
    for item in items {
        yield_!(item);
    }
}

#[test]
fn loops_children_and_generics() {
    #[co::coroutine(yields = u8, derive(Serialize, Deserialize))]
    fn body(last: u8) {
        for n in 254..=last {
            yield_!(n);
        }
        for n in 0..2 {
            for m in [n, 9] {
                yield_!(m + yield_from!(named(1)));
            }
        }
        yield_from!(each(vec![7, 8]));
    }

    resumes_anywhere(body(255), &[254, 255, 1, 2, 1, 11, 1, 3, 1, 11, 7, 8]);
    resumes_anywhere(each(vec![String::from("a")]), &[String::from("a")]);
}

#[test]
fn reversed_ranges() {
    #[co::coroutine(yields = u8, derive(Serialize, Deserialize))]
    fn body() {
        for last in (0..3).rev() {
            for n in (1..=last).rev() {
                yield_!(n);
            }
        }
    }

    resumes_anywhere(body(), &[2, 1, 1]);
}

#[co::coroutine(yields = u8, name = Named, derive(Serialize, Deserialize))]
fn named(last: u8) -> u8 {
    let items: Vec<u8> = (1..last).collect();
    for item in items {
        yield_!(item);
    }
    for n in last..=last {
        yield_!(n);
    }
    2
}

#[test]
fn a_named_enum() {
    resumes_anywhere::<Named>(named(3), &[1, 2, 3]);
}

#[test]
fn a_drop_flag_round_an_option_loses_nothing() {
    #[co::coroutine(yields = u8, derive(Debug, Serialize, Deserialize))]
    fn body(is_moved: bool) {
        let nothing: Option<String> = None;
        if is_moved {
            drop(nothing);
        }
        yield_!(0, state = Flagged);
    }

    for (is_moved, shown) in [(true, "Flagged"), (false, "Flagged { nothing: None }")] {
        let (mut machine, mut loaded) = (body(is_moved), body(!is_moved));
        machine.next();
        loaded
            .load(serde_json::to_value(&machine).unwrap())
            .unwrap();
        assert_eq!(format!("{loaded:?}"), shown);
    }
}

#[derive(Serialize, serde::Deserialize)]
struct Deck<T>(Vec<T>);

#[co::coroutines]
impl<T: Serialize + DeserializeOwned> Deck<T> {
    #[coroutine(yields = T, derive(Serialize, Deserialize))]
    fn deal<const KEEP: usize>(mut self) {
        while self.0.len() > KEEP {
            yield_!(self.0.remove(0));
        }
    }
}

#[test]
fn a_method() {
    resumes_anywhere(Deck(vec![1, 2, 3]).deal::<1>(), &[1, 2]);
}

mod first {
    #[coroutine_core::coroutine(yields = u32, derive(Serialize, Deserialize))]
    pub fn quest(gold: u32, title: String) {
        yield_!(gold, state = Asked);
        yield_!(match title.len() {
            0 => gold,
            _ => [gold, 1].into_iter().map(|n| n + 1).sum(),
        });
    }
}

mod reformatted {
    #[rustfmt::skip]
    #[coroutine_core::coroutine(yields = u32, derive(Serialize, Deserialize))]
    pub fn quest(gold: u32, title: String) {
        // A comment.
        yield_!(gold, state = Asked,);
        yield_!(match title.len() { 0 => { gold } _ => [gold, 1,].into_iter().map(|n| { n + 1 }).sum() });
    }
}

mod edited {
    #[coroutine_core::coroutine(yields = u32, derive(Serialize, Deserialize))]
    pub fn quest(gold: u32) {
        yield_!(0);
        yield_!(gold, state = Asked);
        yield_!(gold * 2);
    }
}

/// These are format 1, which every later release must load.
fn golden() -> [serde_json::Value; 2] {
    [
        json!({"quest::Asked": {"gold": 5, "title": "x"}}),
        json!({"quest::Yield2#faa65230b879bf53": {"title": "x"}}),
    ]
}

#[test]
fn the_format_is_stable() {
    let mut machine = first::quest(5, "x".into());
    machine.next();
    let expected = json!({"quest::Asked@3": {"gold": 5, "title": "x"}});
    assert_eq!(serde_json::to_value(&machine).unwrap(), expected);
}

#[test]
fn only_a_named_state_survives_an_edit() {
    let [named, unnamed] = golden();
    let mut written = first::quest(5, String::new());
    written.nth(1);
    for save in [&unnamed, &serde_json::to_value(written).unwrap()] {
        reformatted::quest(0, String::new()).load(save).unwrap();
    }

    let mut machine = edited::quest(0);
    machine.load(&named).unwrap();
    let error = machine.load(&unnamed).unwrap_err().to_string();
    assert!(
        error.starts_with("cannot load coroutine `quest`")
            && error.contains("before the body was edited"),
        "{error}"
    );
    assert!(machine.eq([10]));
}

#[test]
fn a_bad_save_says_what_is_wrong() {
    for (save, reason) in [
        (
            r#"{"other::Start": {}}"#,
            "`other::Start` is a state of another coroutine",
        ),
        (
            r#"{"quest::Gone": {}}"#,
            "`quest::Gone` is not one of its states",
        ),
        (
            r#"{"quest::Yield1": {}}"#,
            "`quest::Yield1` is not one of its states",
        ),
        (
            r#"{"quest::Asked": {}}"#,
            "the save has no value for `gold`",
        ),
        (
            r#"{"quest::Asked": {"gold": "much"}}"#,
            "in `gold`: invalid type",
        ),
        (
            r#"{"quest::Asked": {"gold": 1, "gold": 2}}"#,
            "`gold` is given twice",
        ),
        (
            r#"{"quest::Done": {}, "quest::Start": {}}"#,
            "`quest::Start` is a second state",
        ),
        ("{}", "the save has no state"),
        ("[]", "expected a map from a state to its locals"),
    ] {
        let error = edited::quest(0)
            .load(&mut serde_json::Deserializer::from_str(save))
            .unwrap_err()
            .to_string();
        assert!(
            error.starts_with("cannot load coroutine `quest`: ") && error.contains(reason),
            "{error}"
        );
    }
}
