//! Whatever is saved comes back, in every format.

use std::collections::BTreeMap;
use std::fmt::{self, Debug};
use std::net::Ipv4Addr;

use coroutine_core::prelude::*;
use coroutine_core::{Registry, all, timeout, wait_for};
use fastrand::Rng;
use serde::de::{DeserializeOwned, SeqAccess, Visitor};
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::formats::Format;
use crate::scene::FRAME;

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Marker;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Wrapper(Option<Marker>);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Record {
    done: Option<()>,
    range: f32,
    rest: Box<Value>,
}

/// Each shape of serde's data model, nested in each other.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Value {
    Nothing,
    Unit(()),
    Flags(bool, char),
    Numbers { small: i8, large: u64, low: i64 },
    Huge(i128, u128),
    Single(f32),
    Double(Option<f64>),
    Text(String),
    Address(Ipv4Addr),
    Bytes(std::ffi::CString),
    Options(Option<Option<Option<Wrapper>>>),
    Maybe(Option<Box<Value>>),
    List(Vec<Value>),
    ByText(BTreeMap<String, Value>),
    ByNumber(BTreeMap<i32, Value>),
    ByPair(BTreeMap<(u8, Option<bool>), Value>),
    Record(Record),
}

fn float(rng: &mut Rng) -> f64 {
    let odd = [f64::INFINITY, f64::NEG_INFINITY, f64::NAN, -0.0, 1e300, 3.0];
    let any = f64::from_bits(rng.u64(..));
    if rng.bool() {
        any
    } else {
        odd[rng.usize(..odd.len())]
    }
}

fn text(rng: &mut Rng) -> String {
    let texts = ["", "$", "$none", "$map", "$[", "1", "null", "ü\"\n"];
    texts[rng.usize(..texts.len())].repeat(if rng.u8(..) < 8 { 50 } else { 1 })
}

pub fn value(rng: &mut Rng, depth: u32) -> Value {
    let inner = |rng: &mut Rng| value(rng, depth + 1);
    let (count, bits) = (0..rng.usize(..4), rng.u32(..128));
    match rng.u32(..if depth < 4 { 20 } else { 11 }) {
        0 => Value::Nothing,
        1 => Value::Unit(()),
        2 => Value::Flags(rng.bool(), rng.char(..)),
        3 => Value::Numbers {
            small: rng.i8(..),
            large: rng.u64(..) >> (bits / 2),
            low: rng.i64(..) >> (bits / 2),
        },
        4 => Value::Huge(rng.i128(..) >> bits, rng.u128(..) >> bits),
        5 => Value::Single(float(rng) as f32),
        6 => Value::Double(rng.bool().then(|| float(rng))),
        7 => Value::Text(text(rng)),
        8 => Value::Address(rng.u32(..).into()),
        9 => Value::Bytes(std::ffi::CString::new(text(rng)).unwrap()),
        10 => {
            let wrapper = rng.bool().then(|| Wrapper(rng.bool().then_some(Marker)));
            Value::Options((bits > 16).then(|| rng.bool().then_some(wrapper)))
        }
        11 => Value::Maybe(rng.bool().then(|| Box::new(inner(rng)))),
        12..15 => Value::List(count.map(|_| inner(rng)).collect()),
        15 => Value::ByPair(count.map(|_| ((rng.u8(..), None), inner(rng))).collect()),
        16 => Value::ByText(count.map(|_| (text(rng), inner(rng))).collect()),
        17 => Value::ByNumber(count.map(|_| (rng.i32(..), inner(rng))).collect()),
        _ => Value::Record(Record {
            done: rng.bool().then_some(()),
            range: float(rng) as f32,
            rest: Box::new(inner(rng)),
        }),
    }
}

#[co::coroutine(yields = T, derive(Serialize, Deserialize))]
fn hold<T: Clone + Serialize + DeserializeOwned>(value: T) {
    yield_!(value.clone());
    yield_!(value.clone(), state = Named);
    yield_!(value);
}

#[co::coroutine(yields = T, derive(Serialize, Deserialize))]
fn hold_in_child<T: Clone + Serialize + DeserializeOwned>(value: T, late: Option<()>) {
    yield_from!(hold(value), state = Inside);
    assert_eq!(late, Some(()));
}

/// `Debug` tells apart all that `==` does, and takes one NaN for another.
fn comes_back<M: Iterator<Item: Debug> + Serialize + DeserializeOwned>(
    mut machine: M,
    value: &impl Debug,
) {
    for left in (1..=3).rev() {
        for format in Format::ALL {
            let rest: Vec<_> = format.copy(&machine).collect();
            assert_eq!(
                format!("{rest:?}"),
                format!("{:?}", vec![value; left]),
                "{format:?}"
            );
        }
        machine.next();
    }
}

#[test]
fn random_values_come_back() {
    for seed in 0..2000 {
        let value = value(&mut Rng::with_seed(seed), 0);
        comes_back(hold(value.clone()), &value);
        comes_back(hold_in_child(value.clone(), Some(())), &value);
    }
}

#[test]
fn values_that_serde_buffers_come_back() {
    #[derive(Clone, Debug, Serialize, Deserialize)]
    #[serde(tag = "kind")]
    enum Tagged {
        Aim { range: f64, hit: Option<Option<u8>> },
    }

    #[derive(Clone, Debug, Serialize, Deserialize)]
    struct Flat {
        #[serde(flatten)]
        tagged: Tagged,
        #[serde(skip_serializing_if = "Option::is_none")]
        absent: Option<u8>,
    }

    let tagged = Tagged::Aim {
        range: f64::INFINITY,
        hit: Some(None),
    };
    let value = Flat {
        tagged,
        absent: None,
    };
    comes_back(hold(value.clone()), &value);
}

#[test]
fn a_type_that_knows_only_what_postcard_calls_comes_back() {
    #[derive(Debug, Serialize, Clone)]
    struct Pair {
        first: u8,
        second: u8,
    }

    struct AsList;

    impl<'de> Visitor<'de> for AsList {
        type Value = Pair;

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("a pair")
        }

        fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Pair, A::Error> {
            let (first, second) = (list.next_element()?.unwrap(), list.next_element()?.unwrap());
            Ok(Pair { first, second })
        }
    }

    impl<'de> Deserialize<'de> for Pair {
        fn deserialize<D: serde::Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
            from.deserialize_struct("Pair", &["first", "second"], AsList)
        }
    }

    let mut loaded = Format::Postcard.copy(&hold(Pair {
        first: 1,
        second: 2,
    }));
    assert_eq!(
        format!("{:?}", loaded.next()),
        "Some(Pair { first: 1, second: 2 })"
    );
}

#[test]
fn only_what_a_format_or_a_tool_could_change_is_spelled() {
    fn written<T: Clone + Serialize + DeserializeOwned + 'static>(value: T) -> serde_json::Value {
        serde_json::to_value(hold(value)).unwrap()["hold::Start@3"]["value"].take()
    }

    assert_eq!(
        written((Some(Some(1)), -7, true, "text".to_owned(), 0..2)),
        json!([1, -7, true, "text", {"start": 0, "end": 2}])
    );
    assert_eq!(
        written((
            None::<u8>,
            Some(()),
            0.5,
            0.1_f32,
            -f64::INFINITY,
            1_u64 << 53,
            '$'
        )),
        json!([
            "$none",
            "$some none",
            "$0.5",
            "$0.1f32",
            "$-inf",
            "$9007199254740992",
            "$$"
        ])
    );
    assert_eq!(
        written(BTreeMap::from([((1, 2), 3)])),
        json!({"$map": [[1, 2], 3]})
    );
}

#[test]
fn every_bit_of_a_float_comes_back() {
    let mut rng = Rng::with_seed(1);
    let odd = [0x7ff8_0000_0000_0f32, 0xfff0_0000_7fc0_0001, 1, 1 << 63];
    for bits in odd.into_iter().chain((0..5000).map(|_| rng.u64(..))) {
        let value = (f64::from_bits(bits), f32::from_bits(bits as u32));
        let (double, single) = Format::Json.copy(&hold(value)).next().unwrap();
        assert_eq!((double.to_bits(), single.to_bits()), (bits, bits as u32));
    }
}

/// The combinator holds `Some(())` for the `timeout` that has ended, outside any machine.
#[test]
fn the_result_of_a_timeout_comes_back_in_a_scheduler() {
    let both = || {
        all(
            timeout(5, wait_for(Wait::NextFrame)),
            wait_for(Wait::seconds(1)),
        )
    };
    let mut registry = Registry::new();
    registry.add_serde("both", both);
    let mut scheduler = Scheduler::new();
    scheduler.start(&mut (), both());
    (0..3).for_each(|_| scheduler.tick(&mut (), FRAME));

    let saved = |scheduler: &Scheduler| Format::Ron.write(&scheduler.save(&registry).unwrap());
    assert!(
        String::from_utf8(saved(&scheduler))
            .unwrap()
            .contains("$some")
    );
    for format in Format::ALL {
        let bytes = format.write(&scheduler.save(&registry).unwrap());
        let read = match format {
            Format::Json => registry.read(&mut serde_json::Deserializer::from_slice(&bytes)),
            Format::Postcard => registry.read(&mut postcard::Deserializer::from_bytes(&bytes)),
            Format::Ron => registry.read(&mut ron::Deserializer::from_bytes(&bytes).unwrap()),
            Format::MessagePack => registry.read(&mut rmp_serde::Deserializer::new(&bytes[..])),
        };
        let mut loaded = Scheduler::new();
        loaded.load(read.unwrap());
        assert_eq!(saved(&loaded), saved(&scheduler), "{format:?}");
    }
}

#[test]
fn damaged_packed_values_never_panic() {
    let mut refused = 0;
    for seed in 0..3000 {
        let mut rng = Rng::with_seed(seed);
        let machine = hold((value(&mut rng, 0), Some(())));
        fn is_refused<M: DeserializeOwned>(_: &M, format: Format, bytes: &[u8]) -> bool {
            format.read::<M>(bytes).is_err()
        }
        for format in [Format::Json, Format::Postcard] {
            let mut bytes = format.write(&machine);
            let at = rng.usize(20..bytes.len());
            bytes[at] = if rng.bool() {
                rng.u8(..)
            } else {
                bytes[rng.usize(..bytes.len())]
            };
            refused += usize::from(is_refused(&machine, format, &bytes));
        }
    }
    assert!(refused > 3000, "{refused}");
}
