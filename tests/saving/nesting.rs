//! One limit of nesting holds for writing and reading, in every format.

use coroutine_core::prelude::*;
use coroutine_core::{MAX_NESTING, Registry};
use serde::{Deserialize, Serialize};

use crate::carriers::{comes_back, copies};
use crate::formats::Format;
use crate::scene::FRAME;

#[co::coroutine(name = Patrol, derive(Serialize, Deserialize))]
fn patrol(round: u32) {
    yield_!(Wait::NextFrame, state = Walking);
    yield_from!(Box::new(patrol(round + 1)), type = Box<Patrol>, state = Again);
}

fn is_too_deep(error: impl ToString) -> bool {
    (error.to_string()).contains(&format!("more than {MAX_NESTING} levels deep"))
}

#[test]
fn every_chain_of_children_that_is_written_can_be_read() {
    let (mut scheduler, mut registry) = (Scheduler::new(), Registry::new());
    registry.add_serde("patrol", patrol);
    scheduler.start(&mut (), patrol(0));
    let mut saves = Vec::new();
    let error = loop {
        match scheduler.save(&registry) {
            Ok(save) => saves.push(save),
            Err(error) => break error,
        }
        scheduler.tick(&mut (), FRAME);
    };
    assert!(error.name() == "patrol" && is_too_deep(&error), "{error}");
    assert_eq!(saves.len(), MAX_NESTING / 2 - 1);
    for save in saves[..16].iter().chain(saves.last()) {
        for (way, copy) in copies(save.clone()) {
            scheduler.load(registry.read(copy).expect(&way));
            let again = scheduler.save(&registry).unwrap();
            assert!(
                Format::Json.write(&again) == Format::Json.write(save),
                "{way}"
            );
        }
    }
}

#[derive(Debug, Serialize, Deserialize)]
struct Chain(Option<Box<Chain>>);

#[derive(Debug, Serialize, Deserialize)]
struct Maps(std::collections::BTreeMap<u8, Maps>);

#[co::coroutine(yields = T, derive(Serialize, Deserialize))]
fn hold<T: Serialize + serde::de::DeserializeOwned>(value: T) {
    yield_!(value);
}

fn chain(length: usize) -> Chain {
    (0..length).fold(Chain(None), |rest, _| Chain(Some(rest.into())))
}

#[test]
fn options_and_maps_with_other_keys_nest_too() {
    comes_back(chain(200));
    comes_back((0..200).fold(Maps([].into()), |inner, _| Maps([(1, inner)].into())));
    assert!(is_too_deep(
        serde_json::to_string(&hold(chain(3000))).unwrap_err()
    ));
}

#[test]
fn a_type_that_asks_for_options_without_end_is_stopped() {
    let save = serde_json::to_value(hold(1)).unwrap();
    assert!(is_too_deep(hold(chain(0)).load(save).unwrap_err()));
}

#[test]
fn input_past_the_limit_is_refused() {
    let deep = |open: &str, close: &str| {
        let (open, close) = (open.repeat(20_000), close.repeat(20_000));
        format!(r#"{{"patrol::Again@3": {{"child": {{"$flat": [{open}1{close}]}}}}}}"#)
    };
    assert!(
        Format::Json
            .read::<Patrol>(deep(r#""$[","#, r#","$]""#).as_bytes())
            .is_err()
    );

    let sized = |tag, content: Vec<u8>| [vec![tag], Format::Postcard.write(&content)].concat();
    let entry = |value, key: &str| sized(11, [sized(8, key.into()), value].concat());
    let keys = ["child", "patrol::Again"].into_iter().cycle();
    let locals = keys.take(4001).fold(sized(11, Vec::new()), entry);
    // The second is as format 2 has it.
    for key in ["patrol::Again@3", "patrol::Again*"] {
        let bytes = Format::Postcard.write(&(1_u8, key, &locals));
        assert!(Format::Postcard.read::<Patrol>(&bytes).is_err());
    }
}

#[test]
fn an_older_save_past_the_limit_is_refused_in_a_format_that_has_none() {
    let key = |key: &str| Format::Postcard.write(&(1_u8, key));
    let chain = |length| {
        let links = [key("patrol::Again"), key("child")].concat().repeat(length);
        [links, key("patrol::Done"), vec![0]].concat()
    };
    assert!(
        Format::Postcard
            .read::<Patrol>(&chain(MAX_NESTING / 2 - 1))
            .is_ok()
    );
    assert!(Format::Postcard.read::<Patrol>(&chain(20_000)).is_err());
}
