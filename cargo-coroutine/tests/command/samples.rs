//! The playground's examples compile and run, and the command draws them as their own `layout()` does.

use std::time::Duration;

use coroutine_core::prelude::*;

use crate::support::printed;

#[path = "../../../playground/samples/boss.rs"]
mod boss;
#[path = "../../../playground/samples/door.rs"]
mod door;
#[path = "../../../playground/samples/fade.rs"]
mod fade;
#[path = "../../../playground/samples/fibonacci.rs"]
mod fibonacci;
#[path = "../../../playground/samples/guard.rs"]
mod guard;
#[path = "../../../playground/samples/shop.rs"]
mod shop;
#[path = "../../../playground/samples/tree.rs"]
mod tree;
#[path = "../../../playground/samples/waves.rs"]
mod waves;

macro_rules! assert_drawn_alike {
    ($sample:literal, $machine:expr) => {
        let (file, layout) = (
            include_str!(concat!("../../../playground/samples/", $sample, ".rs")),
            $machine.layout(),
        );
        let drawn = |format| {
            printed(
                &format!("graph a.rs {} --format {format}", layout.name()),
                file,
            )
        };
        assert_eq!(
            [drawn("mermaid"), drawn("dot")],
            [layout.mermaid().to_string(), layout.dot().to_string()]
        );
    };
}

fn leaf(value: u32) -> tree::Tree {
    tree::Tree {
        left: None,
        value,
        right: None,
    }
}

#[test]
fn the_command_and_the_attribute_agree() {
    assert_drawn_alike!("boss", boss::boss());
    assert_drawn_alike!("door", door::door());
    assert_drawn_alike!("fade", fade::fade(1));
    assert_drawn_alike!("fibonacci", fibonacci::fibonacci());
    assert_drawn_alike!("guard", guard::patrol(1));
    assert_drawn_alike!("shop", shop::haggle(1));
    assert_drawn_alike!("tree", tree::in_order(&leaf(1)));
    assert_drawn_alike!("waves", waves::waves(Vec::new()));
}

#[test]
fn the_plain_machines_run() {
    assert!(fibonacci::fibonacci().take(6).eq([0, 1, 1, 2, 3, 5]));
    let root = tree::Tree {
        left: Some(Box::new(leaf(1))),
        value: 2,
        right: Some(Box::new(leaf(3))),
    };
    assert!(tree::in_order(&root).eq([1, 2, 3]));

    let mut door = door::door();
    door.step(&mut true);
    assert!(matches!(door, door::Door::Opening { angle: 15 }));

    let mut shop = shop::haggle(30);
    shop.step(&mut ());
    let steps = [true, false, true, true].map(|answer| shop.answer(answer, &mut ()));
    assert_eq!(steps[3], Step::Done(Some(20)));
}

/// Plays twenty frames of a second, with `player` acting before each.
macro_rules! play {
    ($script:expr, $world:expr, $player:expr) => {{
        let (mut scheduler, mut world) = (Scheduler::new(), $world);
        scheduler.start(&mut world, $script);
        for _ in 0..20 {
            $player(&mut world);
            scheduler.tick(&mut world, Duration::from_secs(1));
        }
        assert!(scheduler.is_empty());
        world
    }};
}

#[test]
fn the_scripts_run_to_their_ends() {
    assert_eq!(
        play!(fade::fade(4), fade::Ghost { alpha: 1.0 }, |_| ()).alpha,
        0.0
    );

    let raise_alarm = |castle: &mut guard::Castle| castle.alarm |= castle.guard < 0;
    assert_eq!(
        play!(
            guard::patrol(2),
            guard::Castle {
                guard: 0,
                alarm: false
            },
            raise_alarm
        )
        .guard,
        0
    );

    let mut beaten = Vec::new();
    let arena = waves::Arena {
        enemies: Vec::new(),
    };
    play!(
        waves::waves(vec![vec![1, 2], vec![3]]),
        arena,
        |arena: &mut waves::Arena| beaten.append(&mut arena.enemies)
    );
    assert_eq!(beaten, [1, 2, 3]);

    let fight = |lair: &mut boss::Lair| match lair.minions {
        0 => lair.health = lair.health.saturating_sub(10),
        _ => lair.minions -= 1,
    };
    let lair = play!(
        boss::boss(),
        boss::Lair {
            health: 90,
            minions: 0,
            shots: Vec::new()
        },
        fight
    );
    assert!(lair.health == 0 && lair.shots.is_empty());
}
