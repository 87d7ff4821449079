//! A save stands in the user's own struct, and every format and tool carries it unharmed.

use std::fmt::Debug;

use coroutine_core::prelude::*;
use coroutine_core::save::Save;
use coroutine_core::{Owner, Registry};
use fastrand::Rng;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::formats::Format;
use crate::scene::{FRAME, Game, registry};

/// Rewrites each number as JavaScript would, and turns each map round.
fn as_a_tool_writes(value: &Value) -> String {
    let joined = |parts: Vec<String>| parts.join(" ,\r\n");
    let entry = |(key, value): (&String, _)| {
        format!("{}: {}", Value::from(&**key), as_a_tool_writes(value))
    };
    match value {
        Value::Number(number) => format!("{:e}", number.as_f64().unwrap()),
        Value::Array(items) => {
            format!("[{}]", joined(items.iter().map(as_a_tool_writes).collect()))
        }
        Value::Object(entries) => {
            format!("{{{}}}", joined(entries.iter().rev().map(entry).collect()))
        }
        other => other.to_string(),
    }
}

#[derive(Serialize, Deserialize)]
struct File<T> {
    before: u8,
    content: T,
    after: String,
}

/// serde reads its content through a buffer, which passes for a text format.
#[derive(Serialize, Deserialize)]
struct Flattened<T> {
    #[serde(flatten)]
    file: File<T>,
}

/// A copy of the value by each way, with the name of that.
pub fn copies<T: Serialize + DeserializeOwned>(content: T) -> Vec<(String, T)> {
    let (before, after) = (1, "end".to_owned());
    let file = File {
        before,
        content,
        after,
    };
    let mut cbor = Vec::new();
    ciborium::into_writer(&file, &mut cbor).unwrap();
    let mut json = serde_json::to_value(&file).unwrap();
    let mut copies: Vec<(_, File<T>)> = vec![
        ("CBOR", ciborium::from_reader(&cbor[..]).unwrap()),
        (
            "bitcode",
            bitcode::deserialize(&bitcode::serialize(&file).unwrap()).unwrap(),
        ),
        (
            "TOML",
            toml::from_str(&toml::to_string(&file).unwrap()).unwrap(),
        ),
        ("a Value", serde_json::from_value(json.clone()).unwrap()),
    ];
    // The version of a save is no part of the encoding, and a tool leaves so small an integer as it is.
    let edited = as_a_tool_writes(&json["content"].take()).replacen("[3e0", "[3", 1);
    let edited = format!(r#"{{"after": "end", "content": {edited}, "before": 1}}"#);
    copies.push(("a tool", serde_json::from_str(&edited).unwrap()));
    let names = ["JSON", "postcard", "RON", "MessagePack"];
    copies.extend(
        names
            .into_iter()
            .zip(Format::ALL.map(|format| format.copy(&file))),
    );
    let flattened = Flattened { file };
    copies.push(("a buffer", Format::MessagePack.copy(&flattened).file));
    let content = |(name, file): (&str, File<T>)| {
        assert_eq!(file.after, "end");
        (name.to_owned(), file.content)
    };
    copies.into_iter().map(content).collect()
}

#[test]
fn a_game_carries_on_from_each() {
    let (game, registry) = (Game::at_frame(14), registry());
    for (way, save) in copies::<Save>(game.scheduler.save(&registry).unwrap()) {
        let (mut scheduler, world) = (Scheduler::new(), game.world.clone());
        scheduler.load(registry.read(&save).expect(&way));
        assert_eq!(
            Game { scheduler, world }.finish(),
            Game::new().finish(),
            "{way}"
        );
    }
}

#[co::coroutine(derive(Serialize, Deserialize))]
fn show<T: Debug + Serialize + DeserializeOwned>(#[context] cx: &mut Frame<'_, String>, value: T) {
    yield_!((), state = Holding);
    *cx.world = format!("{value:?}");
}

pub fn comes_back<T: Debug + Serialize + DeserializeOwned + 'static>(value: T) {
    let (mut scheduler, mut world, mut registry) =
        (Scheduler::new(), String::new(), Registry::new());
    registry.add_serde("show", show::<T>);
    let (expected, owner) = (format!("{value:?}"), Owner(u64::MAX - 2));
    scheduler
        .frame(&mut world)
        .prepare(show(value))
        .owner(owner)
        .start();
    for (way, save) in copies(scheduler.save(&registry).unwrap()) {
        scheduler.load(registry.read(save).expect(&way));
        assert_eq!(scheduler.runs()[0].owner, Some(owner), "{way}");
        scheduler.tick(&mut world, FRAME);
        assert_eq!(std::mem::take(&mut world), expected, "{way}");
    }
}

#[test]
fn random_values_come_back_from_each() {
    (0..300).for_each(|seed| comes_back(crate::values::value(&mut Rng::with_seed(seed), 0)));
}

#[test]
fn a_map_that_keeps_an_order_comes_back_in_it() {
    #[derive(Debug)]
    struct Queue(Vec<(String, u8)>);

    impl Serialize for Queue {
        fn serialize<S: serde::Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
            to.collect_map(self.0.iter().cloned())
        }
    }

    impl<'de> serde::de::Visitor<'de> for Queue {
        type Value = Self;

        fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
            f.write_str("a queue")
        }

        fn visit_map<A: serde::de::MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
            while let Some(entry) = map.next_entry()? {
                self.0.push(entry);
            }
            Ok(self)
        }
    }

    impl<'de> Deserialize<'de> for Queue {
        fn deserialize<D: serde::Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
            from.deserialize_map(Self(Vec::new()))
        }
    }

    comes_back(Queue(
        ["b", "c", "a", "c"].map(|name| (name.to_owned(), 1)).into(),
    ));
}

#[test]
fn enums_of_every_representation_come_back_from_each() {
    #[derive(Debug, Serialize, Deserialize)]
    enum Element {
        Ice,
    }

    #[derive(Debug, Serialize, Deserialize)]
    #[serde(untagged)]
    enum Untagged {
        WeakTo(Element),
        Whole(i64),
        Fraction(f64),
        Address(std::net::Ipv4Addr),
        Nothing,
    }

    #[derive(Debug, Serialize, Deserialize)]
    #[serde(tag = "type")]
    enum Tagged {
        Wait { turns: u8, on: Element },
    }

    #[derive(Debug, Serialize, Deserialize)]
    #[serde(tag = "type", content = "content")]
    enum Adjacent {
        Pair(u8, Option<()>),
    }

    use Untagged::{Address, Fraction, Nothing, WeakTo, Whole};
    comes_back([
        WeakTo(Element::Ice),
        Whole(1),
        Fraction(1.0),
        Address(7.into()),
        Nothing,
    ]);
    comes_back((
        Tagged::Wait {
            turns: 2,
            on: Element::Ice,
        },
        Adjacent::Pair(1, Some(())),
    ));
}

#[test]
fn a_machine_comes_back_from_each_also_behind_a_buffer() {
    #[co::coroutine(yields = u64, name = Roll, derive(Serialize, Deserialize))]
    fn roll(seed: u64, luck: Option<()>) {
        yield_!(0);
        yield_!(seed + u64::from(luck.is_some()));
    }

    #[derive(Serialize, Deserialize)]
    #[serde(untagged)]
    enum Script {
        Rolling(Roll),
    }

    #[co::coroutine(yields = u64, derive(Serialize, Deserialize))]
    fn outer(script: Script) {
        let Script::Rolling(inner) = script;
        yield_from!(inner);
    }

    let mut inner = roll(u64::MAX - 1, Some(()));
    inner.next();
    for (way, copy) in copies(outer(Script::Rolling(inner))) {
        assert!(copy.eq([u64::MAX]), "{way}");
    }
}
