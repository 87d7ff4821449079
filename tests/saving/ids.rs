//! Ids that change on loading.

use std::cell::{Cell, RefCell};
use std::cmp::Reverse;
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

#[test]
fn an_id_is_mapped_in_any_standard_wrapper() {
    let value = |shift: u64| {
        let id = |number| Id(number + shift);
        let boxed = Box::new(RefCell::new(Reverse(id(1))));
        (boxed, vec![Reverse(id(2))], Reverse(3_u64), id(4)..id(5))
    };
    assert_eq!(shifted().apply(&value(0)), Ok(value(1000)));
    let locked = shifted().apply(&std::sync::Mutex::new(Id(1))).unwrap();
    assert_eq!(*locked.lock().unwrap(), Id(1001));
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Unit {
    index: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Ship(u64);

fn all_shifted() -> IdMap<'static> {
    shifted()
        .ids(|Unit { index }| {
            Some(Unit {
                index: index + 1000,
            })
        })
        .ids(|Ship(old)| (old < 10).then_some(Ship(old + 1000)))
}

#[co::coroutine(yields = T, derive(Serialize, Deserialize))]
fn hunt<T: Serialize + serde::de::DeserializeOwned>(prey: T) {
    yield_!(prey);
}

/// Gives each type of id to `check`, in each of the ways in which serde can hide it.
macro_rules! hidden {
    ($check:ident: $($id:expr => $type:ty),*) => {$({
        #[derive(Debug, PartialEq, Serialize, Deserialize)]
        #[serde(transparent)]
        struct Transparent($type);

        #[derive(Debug, PartialEq, Serialize, Deserialize)]
        #[serde(untagged)]
        enum Untagged {
            One($type),
        }

        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
        enum Inner {
            Chase { whom: $type },
        }

        #[derive(Debug, PartialEq, Serialize, Deserialize)]
        struct Buffered {
            #[serde(flatten)]
            inner: Inner,
        }

        #[derive(Debug, PartialEq, Serialize, Deserialize)]
        struct With {
            #[serde(serialize_with = "Serialize::serialize")]
            whom: $type,
        }

        $check(|shift| Transparent($id(shift)));
        $check(|shift| vec![Some(Reverse(Transparent($id(shift))))]);
        $check(|shift| Untagged::One($id(shift)));
        $check(|shift| Buffered { inner: Inner::Chase { whom: $id(shift) } });
        $check(|shift| With { whom: $id(shift) });
    })*};
}

#[test]
fn an_id_that_serde_hides_is_refused_with_the_name_of_its_local() {
    fn refused<T: Serialize + serde::de::DeserializeOwned + 'static>(make: impl Fn(u32) -> T) {
        let error = all_shifted()
            .apply(&hunt(make(1)))
            .err()
            .unwrap()
            .to_string();
        assert!(
            error.starts_with("in `prey") && error.contains("may hide"),
            "{error}"
        );
    }

    #[derive(Serialize, Deserialize)]
    #[serde(tag = "kind")]
    enum Tagged {
        Foe(Unit),
    }

    #[derive(Serialize, Deserialize)]
    struct Flat {
        hp: u8,
        #[serde(flatten)]
        unit: Unit,
    }

    hidden!(refused: |n: u32| Id(n.into()) => Id, |n: u32| Ship(n.into()) => Ship, |index| Unit { index } => Unit);
    refused(|index| Tagged::Foe(Unit { index }));
    refused(|index| Flat {
        hp: 1,
        unit: Unit { index },
    });
}

#[test]
fn what_only_looks_like_an_id_is_left_alone_or_settled_by_a_map() {
    #[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
    #[serde(transparent)]
    struct Number<T>(T);

    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    #[serde(tag = "kind")]
    enum Player {
        Remote {
            address: std::net::SocketAddr,
            index: u32,
        },
    }

    let address = "127.0.0.1:9".parse().unwrap();
    let harmless = (
        Number(1_u8),
        Number(500_u64),
        Player::Remote { address, index: 1 },
    );
    assert_eq!(all_shifted().apply(&harmless), Ok(harmless));
    assert_eq!(
        all_shifted().apply(&Number(vec![Id(1)])),
        Ok(Number(vec![Id(1001)]))
    );

    let gold = Number(1_u64);
    assert!(all_shifted().apply(&gold).is_err());
    assert_eq!(
        all_shifted().ids(Some::<Number<u64>>).apply(&gold),
        Ok(gold)
    );
}

#[test]
fn an_owner_that_is_not_mapped_is_refused() {
    #[co::coroutine(derive(Serialize, Deserialize))]
    fn watch(master: Option<Owner>) {
        yield_!((), state = Watching);
        assert!(master.is_some());
    }

    let mut registry = Registry::new();
    registry.add_serde("watch", watch);
    for (master, reason) in [
        (None, "it has an `Owner`"),
        (Some(Owner(1)), "in `master`: it has an"),
    ] {
        let mut scheduler = Scheduler::new();
        scheduler
            .frame(&mut ())
            .prepare(watch(master))
            .owner(Owner(1))
            .start();
        let loaded = || registry.read(scheduler.save(&registry).unwrap()).unwrap();
        let error = loaded().map_ids(&registry, &mut IdMap::new().ids(Some::<Ship>));
        let error = error.unwrap_err().to_string();
        assert!(error.contains(&format!("`watch`: {reason}")), "{error}");
        assert!(
            loaded()
                .map_ids(&registry, &mut IdMap::new().ids(Some::<Owner>))
                .is_ok()
        );
    }
}
