//! Saves that meet a later version of their coroutine.

use std::collections::BTreeMap;

use coroutine_core::Registry;
use coroutine_core::prelude::*;
use coroutine_core::save::LoadError;

use crate::scene::{FORMATS, FRAME, Format};

mod before {
    use coroutine_core::prelude::*;

    #[co::coroutine(derive(Serialize, Deserialize))]
    pub fn named(#[context] cx: &mut Frame<'_, u32>, reward: u32) {
        yield_!((), state = Questing);
        *cx.world += reward;
    }

    #[co::coroutine(derive(Serialize, Deserialize))]
    pub fn unnamed(#[context] cx: &mut Frame<'_, u32>, reward: u32) {
        yield_!();
        *cx.world += reward;
    }

    #[co::coroutine(derive(Serialize, Deserialize))]
    pub fn outer(#[context] _cx: &mut Frame<'_, u32>) {
        yield_from!(unnamed(1), state = Inside);
    }
}

mod after {
    use coroutine_core::prelude::*;

    #[co::coroutine(derive(Serialize, Deserialize))]
    pub fn named(#[context] cx: &mut Frame<'_, u32>, reward: u32) {
        yield_!((), state = Briefing);
        yield_!((), state = Questing);
        *cx.world += 2 * reward;
    }

    #[co::coroutine(derive(Serialize, Deserialize))]
    pub fn unnamed(#[context] cx: &mut Frame<'_, u32>, reward: u32) {
        yield_!(Wait::NextFrame);
        *cx.world += 2 * reward;
    }

    #[co::coroutine(derive(Serialize, Deserialize))]
    pub fn outer(#[context] _cx: &mut Frame<'_, u32>) {
        yield_from!(unnamed(1), state = Inside);
    }
}

/// Saves with the old coroutines, loads with `later`, and gives the world two frames on.
fn carry_over(
    format: Format,
    start: fn(&mut Frame<'_, u32>),
    later: &Registry<u32>,
) -> Result<u32, LoadError> {
    let (mut scheduler, mut world, mut earlier) = (Scheduler::new(), 0, Registry::new());
    earlier
        .add_serde("named", before::named)
        .add_serde("unnamed", before::unnamed);
    earlier.add_serde("outer", before::outer);
    start(&mut scheduler.frame(&mut world));
    scheduler.load(format.read(&format.write(&scheduler, &earlier), later)?);
    (0..2).for_each(|_| scheduler.tick(&mut world, FRAME));
    Ok(world)
}

#[test]
fn a_named_state_loads_into_the_edited_body() {
    let mut later = Registry::new();
    later.add_serde("named", after::named);
    for format in FORMATS {
        assert_eq!(
            carry_over(format, |cx| _ = cx.start(before::named(5)), &later),
            Ok(10)
        );
    }
}

#[test]
fn an_edited_body_is_refused_with_the_name_and_the_reason_in_every_format() {
    let mut later = Registry::new();
    later
        .add_serde("unnamed", after::unnamed)
        .add_serde("outer", after::outer);
    for format in FORMATS {
        let direct = carry_over(format, |cx| _ = cx.start(before::unnamed(5)), &later);
        let nested = carry_over(format, |cx| _ = cx.start(before::outer()), &later);
        for (error, name) in [(direct, "unnamed"), (nested, "outer")] {
            let text = error.unwrap_err().to_string();
            assert!(
                text.starts_with(&format!("cannot load the coroutine `{name}`")),
                "{text}"
            );
            assert!(
                text.contains("`unnamed::") && text.contains("edited"),
                "{text}"
            );
        }
    }
}

#[test]
fn an_old_body_can_be_kept_or_migrated() {
    let mut kept = Registry::new();
    kept.add_serde("unnamed v2", after::unnamed)
        .add_serde("unnamed", before::unnamed);

    let mut migrated = Registry::new();
    migrated.add_migration("unnamed", |old: BTreeMap<String, BTreeMap<String, u32>>| {
        after::unnamed(old.values().map(|locals| locals["reward"]).sum())
    });

    for format in FORMATS {
        let start: fn(&mut Frame<'_, u32>) = |cx| _ = cx.start(before::unnamed(5));
        assert_eq!(carry_over(format, start, &kept), Ok(5));
        assert_eq!(carry_over(format, start, &migrated), Ok(10));
    }
}
