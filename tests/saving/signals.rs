//! Waiters for signals, and unread values, in copies.

use coroutine_core::prelude::*;
use coroutine_core::{IdMap, Owner, Registry, race, signal, signal_to};
use serde::{Deserialize, Serialize};

use crate::scene::{FORMATS, Game, World, assert_copies_carry_on, copies, game_of, note};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Slain(Owner);

#[co::coroutine(derive(Clone, Serialize, Deserialize))]
fn bounty(#[context] cx: &mut Frame<'_, World>, on: Owner) {
    let won = yield_from!(race(signal_to::<Slain>(on), signal::<u8>()));
    note(cx, format!("{won:?}"));
}

#[co::coroutine(derive(Clone, Serialize, Deserialize))]
fn chronicle(#[context] cx: &mut Frame<'_, World>, entries: u32) {
    let inbox = cx.inbox::<Slain>();
    for _ in 0..entries {
        let Slain(Owner(who)) = yield_from!(inbox.next());
        note(cx, who);
        yield_!(Wait::seconds(0.09));
    }
}

#[co::coroutine(derive(Clone, Serialize, Deserialize))]
fn battle(#[context] cx: &mut Frame<'_, World>) {
    cx.start(chronicle(3));
    cx.start(bounty(Owner(2)));
    for who in 1..=3 {
        yield_!(Wait::EndOfFrame);
        cx.emit(Slain(Owner(who)));
        cx.emit_to(Owner(who), Slain(Owner(who)));
    }
}

fn registry() -> Registry<World> {
    let mut registry = Registry::new();
    registry
        .add("battle", battle)
        .add("bounty", bounty)
        .add("chronicle", chronicle);
    registry
        .add_signal::<Slain>("slain")
        .add_signal::<u8>("bounty");
    registry
}

#[test]
fn a_copy_from_any_frame_hears_and_reads_what_the_original_does() {
    let expected = ["1 1", "2 First(Slain(Owner(2)))", "4 2", "7 3"];
    assert_copies_carry_on(|| game_of(battle()), &registry(), &expected);
}

#[test]
fn a_value_on_its_way_to_a_waiter_is_copied_and_has_its_ids_mapped() {
    for format in FORMATS {
        let (mut game, registry) = (game_of(chronicle(1)), registry());
        let mut cx = game.scheduler.frame(&mut game.world);
        cx.start(bounty(Owner(1)));
        cx.emit(Slain(Owner(1)));
        let loaded = format.read(&format.write(&game.scheduler, &registry), &registry);
        let mut ids = IdMap::new().ids(|Owner(old)| Some(Owner(old + 6)));
        game.scheduler
            .load(loaded.unwrap().map_ids(&registry, &mut ids).unwrap());
        game.scheduler
            .frame(&mut game.world)
            .emit_to(Owner(7), Slain(Owner(0)));
        assert_eq!(game.finish(), ["1 7", "1 First(Slain(Owner(0)))"]);
    }
}

#[test]
fn a_signal_that_is_not_registered_is_named_on_saving_and_on_loading() {
    let (game, mut lacking) = (game_of(chronicle(1)), Registry::new());
    lacking.add("chronicle", chronicle);
    let error = game.scheduler.save(&lacking).unwrap_err();
    let text = error.to_string();
    assert_eq!(error.name(), "chronicle");
    assert!(
        text.contains("Slain` is not registered") && text.contains("add_signal"),
        "{text}"
    );
    for format in FORMATS {
        let error = format.read(&format.write(&game.scheduler, &registry()), &lacking);
        assert!(error.unwrap_err().to_string().contains("`slain`"));
    }
}

#[test]
fn an_inbox_that_a_copy_drops_stops_filling_although_the_snapshot_is_kept() {
    #[co::coroutine(derive(Clone, Serialize, Deserialize))]
    fn briefly(#[context] _cx: &mut Frame<'_, World>) {
        yield_from!(race(chronicle(1), Wait::NextFrame));
        yield_!(Wait::Forever);
    }

    let (original, mut registry) = (game_of(briefly()), registry());
    registry.add("briefly", briefly);
    let _kept = original.scheduler.snapshot(&registry).unwrap();
    let copies = copies(&original.scheduler, &registry);
    for scheduler in copies.into_iter().chain([original.scheduler]) {
        let mut game = Game {
            scheduler,
            ..Game::default()
        };
        game.play_to(1);
        let mut cx = game.scheduler.frame(&mut game.world);
        let used = allocation_counter::measure(|| (0..999).for_each(|_| cx.emit(Slain(Owner(0)))));
        assert!(used.bytes_current <= 0, "{used:?}");
    }
}

#[test]
fn an_inbox_of_the_hosts_is_no_part_of_a_copy_and_outlasts_going_back() {
    let (mut game, registry) = (Game::default(), Registry::new());
    let inbox = game.scheduler.frame(&mut game.world).inbox::<&str>();
    let snapshot = game.scheduler.snapshot(&registry).unwrap();
    let save = FORMATS[0].write(&game.scheduler, &registry);
    game.scheduler.frame(&mut game.world).emit("before");
    game.scheduler.restore(&snapshot);
    game.scheduler
        .load(FORMATS[0].read(&save, &registry).unwrap());
    let mut cx = game.scheduler.frame(&mut game.world);
    cx.emit("after");
    assert_eq!(
        [(); 3].map(|()| inbox.try_next(&mut cx)),
        [Some("before"), Some("after"), None]
    );
}

#[test]
fn an_inbox_that_the_host_has_given_to_a_script_is_copied_with_it() {
    #[co::coroutine(derive(Clone, Serialize, Deserialize))]
    fn later(#[context] cx: &mut Frame<'_, World>, inbox: co::Inbox<u8>) {
        yield_!(Wait::seconds(0.09));
        let value = yield_from!(inbox.next());
        note(cx, value);
    }

    let new = || {
        let mut game = Game::default();
        let mut cx = game.scheduler.frame(&mut game.world);
        let inbox = cx.inbox();
        cx.start(later(inbox));
        cx.emit(5_u8);
        game
    };
    assert_copies_carry_on(new, registry().add("later", later), &["3 5"]);
}
