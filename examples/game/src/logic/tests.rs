use std::path::PathBuf;
use std::{env, fs, process};

use coroutine_core::tween::glam::{Vec2, vec2};

use super::level;
use super::menu::{Choice, Menu};
use super::session::{FRAME, MEMORY, Session};
use super::world::{Attack, Input, Player, Stage, World};

const IDLE: Input = Input {
    walk: Vec2::ZERO,
    fire: false,
    skip: false,
};
const SKIP: Input = Input { skip: true, ..IDLE };
const FIRE: Input = Input { fire: true, ..IDLE };

/// The world after each of some frames.
fn play(game: &mut Session, input: Input, frames: usize) -> Vec<World> {
    let frame = |_| {
        game.advance(input);
        game.world.clone()
    };
    (0..frames).map(frame).collect()
}

#[track_caller]
fn play_until(game: &mut Session, input: Input, goal: impl Fn(&World) -> bool) {
    for _ in 0..3600 {
        game.advance(input);
        if goal(&game.world) {
            return;
        }
    }
    panic!("not reached in a minute: {:#?}", game.world);
}

fn sneaking() -> Session {
    let mut game = Session::new();
    game.advance(SKIP);
    game
}

/// The last gem has just been taken, by a player who can stand any number of hits.
fn fighting() -> Session {
    let mut game = sneaking();
    for gem in level::GEMS {
        game.world.player.at = gem;
        game.advance(IDLE);
    }
    game.world.player.at = vec2(1100.0, 240.0);
    game.world.player.hearts = 1000;
    game
}

fn scratch_file(name: &str) -> PathBuf {
    env::temp_dir().join(format!("night-watch-{}-{name}.json", process::id()))
}

#[test]
fn skipping_the_cutscene_at_any_moment_leaves_what_watching_it_does() {
    let scene = |world: &World| {
        (
            world.stage,
            world.player.clone(),
            world.bars,
            world.subtitle.clone(),
        )
    };
    let mut watched = Session::new();
    play_until(&mut watched, IDLE, |world| world.stage != Stage::Cutscene);
    assert!(watched.elapsed().as_secs() >= 9);

    for frames in [0, 20, 100, 400, 570] {
        let mut game = Session::new();
        play(
            &mut game,
            Input {
                walk: Vec2::Y,
                ..IDLE
            },
            frames,
        );
        assert_eq!(
            (game.world.stage, game.world.player.at.y),
            (Stage::Cutscene, level::START.y)
        );
        game.advance(SKIP);
        for world in play(&mut game, IDLE, 60) {
            assert_eq!(
                scene(&world),
                scene(&watched.world),
                "skipped after {frames}"
            );
        }
    }
}

#[test]
fn guards_visit_every_stop_of_their_routes() {
    let worlds = play(&mut sneaking(), IDLE, 1500);
    for (id, route) in level::ROUTES.iter().enumerate() {
        for &stop in *route {
            assert!(
                worlds[300..]
                    .iter()
                    .any(|world| world.guards[id].at == stop)
            );
        }
    }
}

#[test]
fn a_guard_catches_a_player_in_its_light_and_then_goes_back_to_its_round() {
    let mut game = sneaking();
    game.world.player.at = vec2(400.0, 110.0);
    play_until(&mut game, IDLE, |world| world.guards[0].alert);
    play_until(&mut game, IDLE, |world| {
        world.player.hearts == Player::HEARTS - 1
    });
    game.world.player.at = level::START;
    play_until(&mut game, IDLE, |world| {
        world.guards[0].at == level::ROUTES[0][1]
    });
}

#[test]
fn a_pillar_hides_the_player() {
    let mut guard = World::new().guards[0].clone();
    guard.at = level::PILLARS[0] - vec2(80.0, 0.0);
    assert!(!guard.sees(guard.at + vec2(130.0, 0.0)));
    assert!(guard.sees(guard.at + vec2(125.0, 55.0)));
}

#[test]
fn the_warden_keeps_up_an_attack_until_it_is_hurt_enough() {
    let mut game = fighting();
    play(&mut game, IDLE, 1200);
    for (attack, health) in [
        (Attack::Rings, 40),
        (Attack::Spiral, 20),
        (Attack::Charge, 0),
    ] {
        assert_eq!(game.world.boss.attack, Some(attack));
        play_until(&mut game, FIRE, |world| world.boss.health == health);
        assert_eq!(
            game.world.boss.attack, None,
            "the race ends in the frame of the hit"
        );
        let quiet = play(&mut game, IDLE, 70);
        assert!(quiet.iter().all(|world| world.shots.is_empty()));
        play(&mut game, IDLE, 120);
    }
    assert_eq!(game.world.stage, Stage::Won);
    assert!(game.runs().is_empty());
}

#[test]
fn rewinding_retraces_every_frame_and_replaying_repeats_them() {
    let mut game = fighting();
    game.advance(FIRE);
    let played = play(&mut game, FIRE, MEMORY);
    assert_eq!(game.world.boss.attack, Some(Attack::Spiral));
    for world in played.iter().rev() {
        assert_eq!(&game.world, world);
        game.rewind();
    }
    game.rewind();
    assert_eq!(play(&mut game, FIRE, MEMORY), played);
}

#[test]
fn a_defeat_can_be_rewound_however_long_ago_it_was() {
    let mut game = fighting();
    game.world.player.hearts = 1;
    play_until(&mut game, IDLE, |world| world.stage == Stage::Lost);
    play(&mut game, IDLE, 2 * MEMORY);
    for _ in 0..60 {
        game.rewind();
    }
    assert_eq!(
        (game.world.stage, game.world.player.hearts),
        (Stage::Fighting, 1)
    );
    play_until(&mut game, IDLE, |world| world.stage == Stage::Lost);
}

#[test]
fn a_save_from_any_moment_carries_on_in_a_new_game() {
    let path = scratch_file("moments");
    for (mut game, last) in [(Session::new(), Stage::Sneaking), (fighting(), Stage::Won)] {
        while game.world.stage != last {
            game.save(&path).unwrap();
            let mut loaded = Session::new();
            loaded.load(&path).unwrap();
            assert_eq!(play(&mut loaded, FIRE, 23), play(&mut game, FIRE, 23));
            assert!(game.elapsed().as_secs() < 60);
        }
    }
    fs::remove_file(path).unwrap();
}

/// The first version of the game wrote these saves, and went on to these figures.
#[test]
fn saves_of_the_first_version_carry_on_after_the_patch() {
    for (name, input, expected, first_guard) in [
        (
            "cutscene",
            IDLE,
            (Stage::Cutscene, 5, 60),
            vec2(498.75, 95.0),
        ),
        ("chase", IDLE, (Stage::Sneaking, 3, 60), vec2(247.0, 95.0)),
        ("fight", FIRE, (Stage::Fighting, 995, 23), vec2(212.5, 95.0)),
    ] {
        let mut game = Session::new();
        let path = format!("{}/saves/{name}.json", env!("CARGO_MANIFEST_DIR"));
        game.load(path.as_ref()).unwrap();
        let world = play(&mut game, input, 200).pop().unwrap();
        assert_eq!(
            (world.stage, world.player.hearts, world.boss.health),
            expected
        );
        assert!(
            world.guards[0].at.distance(first_guard) < 0.01,
            "{name}: {:?}",
            world.guards[0]
        );
    }
}

#[test]
fn a_bad_save_is_refused_and_costs_nothing() {
    let path = scratch_file("bad");
    fighting().save(&path).unwrap();
    let good = fs::read_to_string(&path).unwrap();
    let mut game = sneaking();
    for (bad, reason) in [
        (&good[..good.len() / 2], "EOF"),
        (&good.replace("\"shots\",", "\"sheep\","), "checksum"),
    ] {
        fs::write(&path, bad).unwrap();
        let error = game.load(&path).unwrap_err().to_string();
        assert!(error.contains(reason), "{error}");
    }
    fs::remove_file(&path).unwrap();
    assert!(game.load(&path).is_err());
    assert_eq!(play(&mut game, IDLE, 100), play(&mut sneaking(), IDLE, 100));
}

#[test]
fn the_menu_comes_to_rest_however_it_is_interrupted() {
    let mut menu = Menu::default();
    menu.open();
    menu.advance(10 * FRAME);
    menu.close();
    menu.advance(60 * FRAME);
    assert_eq!((menu.layout.title, menu.layout.rows), (0.0, [0.0; 4]));

    menu.open();
    for rows in [1, -1, -1] {
        menu.move_cursor(rows);
        menu.advance(FRAME);
    }
    menu.advance(60 * FRAME);
    assert_eq!((menu.layout.title, menu.layout.rows), (1.0, [1.0; 4]));
    assert_eq!((menu.choice(), menu.layout.cursor), (Choice::Quit, 3.0));
}
