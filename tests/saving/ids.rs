//! Ids that change on loading.

use std::cell::Cell;
use std::collections::{BTreeMap, BTreeSet};

use coroutine_core::prelude::*;
use coroutine_core::save::LoadError;
use coroutine_core::{IdMap, Owner, Registry, timeout};
use serde::{Deserialize, Serialize};

use crate::scene::{FORMATS, FRAME};

/// Written as a bare number, as Bevy's `Entity` is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(transparent)]
struct Id(u64);

fn shifted() -> IdMap<'static> {
    IdMap::new()
        .ids(|Id(old)| (old < 10).then_some(Id(old + 1000)))
        .ids(|Owner(old)| (old < 10).then_some(Owner(old + 1000)))
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
enum Order {
    Follow(Id),
    Escort { ward: Option<Id>, distance: u64 },
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Leader(Id);

#[test]
fn an_id_is_mapped_once_wherever_it_is_and_a_number_never() {
    let value = |shift: u64| {
        let id = |number| Id(number + shift);
        let escort = Order::Escort {
            ward: Some(id(2)),
            distance: 2,
        };
        (
            (id(0), 1_u64, [Order::Follow(id(1)), escort], Leader(id(3))),
            (vec![Box::new(id(4))], Cell::new(id(5)), Some(Some(id(6)))),
            (BTreeMap::from([(id(7), id(8))]), BTreeSet::from([id(9)])),
        )
    };
    assert_eq!(shifted().apply(&value(0)), Ok(value(1000)));
}

#[test]
fn an_unknown_id_is_named_or_falls_back() {
    let error = shifted().apply(&vec![Id(1), Id(77)]).unwrap_err();
    assert_eq!(error.to_string(), "there is no new id for Id(77)");

    let table = BTreeMap::from([(Id(1), Id(2))]);
    let mut ids = IdMap::new().ids(|old| table.get(&old).copied().or(Some(Id(0))));
    assert_eq!(ids.apply(&[Id(1), Id(77)]), Ok([Id(2), Id(0)]));
}

#[co::coroutine(derive(Serialize, Deserialize))]
fn strike(#[context] cx: &mut Frame<'_, Vec<Id>>, targets: Vec<Id>) {
    for target in targets {
        yield_!((), state = Aiming);
        cx.world.push(target);
    }
}

#[co::coroutine(derive(Serialize, Deserialize))]
fn raid(#[context] cx: &mut Frame<'_, Vec<Id>>, leader: Id, last: Id) {
    yield_from!(timeout(9, strike(vec![Id(2), last])), state = Raiding);
    cx.world.push(leader);
}

fn loaded(last: Id, owner: Owner) -> Vec<Result<Scheduler<Vec<Id>>, LoadError>> {
    let (mut scheduler, mut world, mut registry) = (Scheduler::new(), Vec::new(), Registry::new());
    registry.add_serde("raid", raid);
    let mut cx = scheduler.frame(&mut world);
    cx.prepare(raid(Id(1), last)).owner(owner).start();
    let load = |format: crate::scene::Format| {
        let read = format.read(&format.write(&scheduler, &registry), &registry)?;
        let mut fresh = Scheduler::new();
        fresh.load(read.map_ids(&registry, &mut shifted())?);
        Ok(fresh)
    };
    FORMATS.map(load).into()
}

#[test]
fn a_save_gets_new_ids_in_locals_children_and_owners() {
    for scheduler in loaded(Id(3), Owner(4)) {
        let (mut scheduler, mut world) = (scheduler.unwrap(), Vec::new());
        assert_eq!(scheduler.runs()[0].owner, Some(Owner(1004)));
        (0..3).for_each(|_| scheduler.tick(&mut world, FRAME));
        assert_eq!(world, [Id(1002), Id(1003), Id(1001)]);
    }
}

#[test]
fn a_save_with_an_unknown_id_is_refused() {
    for (last, owner, unknown) in [
        (Id(50), Owner(4), "Id(50)"),
        (Id(3), Owner(60), "Owner(60)"),
    ] {
        for scheduler in loaded(last, owner) {
            assert_eq!(
                scheduler.unwrap_err().to_string(),
                format!("cannot map the ids of `raid`: there is no new id for {unknown}")
            );
        }
    }
}
