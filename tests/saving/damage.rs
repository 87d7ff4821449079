//! Saves that are cut short, corrupt or from elsewhere.

use std::collections::HashSet;

use coroutine_core::save::{LoadError, Save};
use coroutine_core::{Registry, Scheduler, Wait};
use fastrand::Rng;
use serde_json::{Value, json};

use crate::scene::{FORMATS, FRAME, Format, Game, World, editable, pulse, registry};

fn save(format: Format) -> Vec<u8> {
    format.write(&Game::at_frame(14).scheduler, &registry())
}

#[test]
fn a_save_cut_short_anywhere_is_refused() {
    let registry = registry();
    for format in FORMATS {
        let bytes = save(format);
        for end in 0..bytes.len() {
            assert!(
                format.read(&bytes[..end], &registry).is_err(),
                "{format:?} to {end}"
            );
        }
    }
}

#[test]
fn no_flipped_bit_changes_what_is_loaded() {
    let registry = registry();
    for format in FORMATS {
        let bytes = save(format);
        for bit in 0..bytes.len() * 8 {
            let mut damaged = bytes.clone();
            damaged[bit / 8] ^= 1 << (bit % 8);
            // A few flips only spell the same thing in another way.
            if let Ok(loaded) = format.read(&damaged, &registry) {
                let mut scheduler = Scheduler::new();
                scheduler.load(loaded);
                assert!(
                    format.write(&scheduler, &registry) == bytes,
                    "{format:?}, bit {bit}"
                );
            }
        }
    }
}

#[test]
fn a_save_that_is_edited_by_hand_loads_without_its_checksum() {
    let (game, registry) = (Game::at_frame(14), registry());
    let sealed = serde_json::from_slice(&save(Format::Json)).unwrap();
    let [sealed, unsealed] = [sealed, editable(&game.scheduler, &registry)].map(|mut tree| {
        (tree[2][0][0]["name"], tree[2][0][0]["owner"]) = (json!("edited"), json!(null));
        registry.read(tree)
    });
    assert!(
        sealed
            .unwrap_err()
            .to_string()
            .contains("delete `checksum`")
    );
    let mut scheduler = Scheduler::new();
    scheduler.load(unsealed.unwrap());
    assert_eq!(scheduler.runs()[0].name, "edited");
}

#[test]
fn free_slots_take_little_room_and_no_stale_handle_comes_back() {
    let (mut game, registry, mut rng) = (Game::default(), registry(), Rng::with_seed(3));
    let mut stale = Vec::new();
    for _ in 0..3 {
        let mut cx = game.scheduler.frame(&mut game.world);
        let mut start = |n| {
            let spark = cx.prepare(pulse(String::new(), Wait::Forever, 1));
            if n % 2 == 0 { spark.transient() } else { spark }.start()
        };
        let mut burst: Vec<_> = (0..rng.u32(5000..9000)).map(&mut start).collect();
        let survivor = start(1);
        rng.shuffle(&mut burst);
        burst.iter().for_each(|&run| _ = cx.terminate(run));
        stale.extend(burst);

        let bytes = Format::Json.write(&game.scheduler, &registry);
        assert!(bytes.len() < 8000, "{} bytes", bytes.len());
        game.scheduler = Scheduler::new();
        game.scheduler
            .load(Format::Json.read(&bytes, &registry).unwrap());
        assert!(game.scheduler.is_executing(survivor));
    }
    let count = stale.len();
    assert_eq!(HashSet::<_>::from_iter(stale).len(), count);
}

#[test]
fn a_refused_save_leaves_the_live_scheduler_untouched() {
    let (mut game, registry) = (Game::at_frame(5), registry());
    let bytes = save(Format::Json);
    if let Ok(loaded) = Format::Json.read(&bytes[..bytes.len() - 1], &registry) {
        game.scheduler.load(loaded);
    }
    assert_eq!(game.finish(), Game::new().finish());
}

#[test]
fn an_unknown_name_is_an_error_that_lists_the_known_ones() {
    let mut registry = Registry::<World>::new();
    registry.add("pulse", pulse);
    for format in FORMATS {
        assert_eq!(
            format
                .read(&save(format), &registry)
                .unwrap_err()
                .to_string(),
            r#"the save holds a coroutine `parent`, which is not among the registered ["pulse"]"#
        );
    }
}

#[test]
fn a_newer_format_is_refused_before_anything_else_is_read() {
    for (format, bytes) in FORMATS
        .into_iter()
        .zip([&br#"[4, "anything"]"#[..], &[4, 0xff]])
    {
        let error = format.read(bytes, &registry()).unwrap_err();
        assert!(
            matches!(error, LoadError::NewerFormat { version: 4, .. }),
            "{error}"
        );
    }
}

#[test]
fn impossible_values_are_each_named() {
    let tree = editable(&Game::at_frame(14).scheduler, &registry());
    let handle = |run: usize| tree[2][run][0]["handle"].clone();
    let far = json!({ "index": u32::MAX - 1, "generation": 0 });
    let cases = [
        ("/0", json!(0), "no format 0"),
        ("/1/clock/fixed_delta", json!(0), "fixed step is zero"),
        ("/1/clock/scale", json!(u64::MAX), "time scale"),
        ("/1/clock/frame", json!(u64::MAX), "more frames"),
        ("/2/0/0/handle", far.clone(), "outside its"),
        ("/2/0/0/handle", handle(1), "listed twice"),
        ("/2/0/0/handle/1", json!(u32::MAX), "never used"),
        ("/2/0/0/waits", json!([]), "no wait"),
        ("/2/0/0/waits", json!(["Several"]), "impossible wait"),
        ("/2/0/0/waits", json!([{ "Run": far }]), "impossible wait"),
        ("/2/0/0/waits", json!([{ "Update": 99 }]), "impossible wait"),
        ("/2/0/0/parent", handle(0), "not an earlier run"),
        ("/2/0/0/parent", handle(1), "not an earlier run"),
        ("/2/0/0", json!({ "surprise": 1 }), "unknown field"),
        ("/2/0/1", json!(7), "cannot load the coroutine `parent`"),
    ];
    for (path, value, reason) in cases {
        let mut tree = tree.clone();
        // A run leaves out the fields that are empty.
        tree[2][0][0]["parent"] = Value::Null;
        *tree.pointer_mut(path).unwrap() = value;
        let error = registry().read(tree).unwrap_err().to_string();
        assert!(error.contains(reason), "{path}: {error}");
    }
}

fn mutate_bytes(bytes: &mut Vec<u8>, rng: &mut Rng) {
    let at = rng.usize(..bytes.len());
    let end = bytes.len().min(at + rng.usize(1..40));
    match rng.u8(..6) {
        0 => bytes[at] ^= 1 << rng.u8(..8),
        1 => bytes[at] = rng.u8(..),
        2 => bytes[at] = rng.u8(..4),
        // In postcard, a huge length or index.
        3 => _ = bytes.splice(at..=at, [0xff, 0xff, 0xff, 0xff, 0x0f]),
        4 => _ = bytes.splice(at..at, bytes[at..end].to_vec()),
        _ => _ = bytes.drain(at..end),
    }
}

/// Changes one value and keeps the syntax, which gets further than changing bytes.
fn mutate_tree(tree: &mut Value, rng: &mut Rng) {
    match tree {
        Value::Array(items) if !items.is_empty() => {
            let (a, b) = (rng.usize(..items.len()), rng.usize(..items.len()));
            match rng.u8(..20) {
                0 => items.swap(a, b),
                1 => items[a] = items[b].clone(),
                2 => _ = items.remove(a),
                // The larger of two has more to change.
                _ if items[a].to_string().len() > items[b].to_string().len() => {
                    mutate_tree(&mut items[a], rng)
                }
                _ => mutate_tree(&mut items[b], rng),
            }
        }
        Value::Object(fields) if !fields.is_empty() => {
            let nth = rng.usize(..fields.len());
            mutate_tree(fields.values_mut().nth(nth).unwrap(), rng);
        }
        Value::Bool(flag) => *flag = !*flag,
        Value::String(none) if none == "$none" => {
            *tree = json!({ "index": rng.u8(..9), "generation": rng.u8(..2) })
        }
        _ => *tree = json!(rng.choice([0, 1, 2, 5, 15, u32::MAX.into(), u64::MAX])),
    }
}

#[test]
fn mutated_saves_never_panic_hang_or_take_much_memory() {
    let registry = registry();
    // With its checksum, next to no damaged save would get as far as the scheduler.
    let tree = editable(&Game::at_frame(14).scheduler, &registry);
    let unsealed: Save = serde_json::from_value(tree.clone()).unwrap();
    let originals = [
        serde_json::to_vec(&unsealed).unwrap(),
        postcard::to_allocvec(&unsealed).unwrap(),
    ];
    let seeds = std::env::var("MUTATION_SEEDS").map_or(6000, |text| text.parse().unwrap());
    let mut accepted = 0;
    for seed in 0..seeds {
        let (mut rng, kind) = (Rng::with_seed(seed), seed as usize % 3);
        let (format, mut bytes) = (FORMATS[kind % 2], originals[kind % 2].clone());
        if kind == 2 {
            let mut tree = tree.clone();
            (0..rng.u8(1..4)).for_each(|_| mutate_tree(&mut tree, &mut rng));
            bytes = serde_json::to_vec(&tree).unwrap();
        } else {
            (0..rng.u8(1..3)).for_each(|_| mutate_bytes(&mut bytes, &mut rng));
        }

        let mut read = None;
        let used = allocation_counter::measure(|| read = format.read(&bytes, &registry).ok());
        assert!(
            used.bytes_max <= 100 * bytes.len() as u64,
            "seed {seed}: {used:?}"
        );
        let Some(loaded) = read else { continue };

        accepted += 1;
        let mut game = Game::at_frame(0);
        game.scheduler
            .on_panic(|cx, panic| cx.world.log.push(format!("PANIC {panic}")));
        game.scheduler.load(loaded);
        assert_eq!(game.scheduler.runs().len(), game.scheduler.len());
        for _ in 0..12 {
            game.scheduler.tick(&mut game.world, FRAME);
        }
        let panic = game.world.log.iter().find(|line| line.starts_with("PANIC"));
        assert_eq!(panic, None, "seed {seed}");
        // What was accepted is a sound scheduler, so it can be saved and loaded in turn.
        let again = format.read(&format.write(&game.scheduler, &registry), &registry);
        assert!(again.is_ok(), "seed {seed}: {again:?}");
    }
    assert!(
        (seeds / 20..seeds * 19 / 20).contains(&accepted),
        "{accepted} were accepted"
    );
}

#[test]
fn a_slot_that_runs_out_of_generations_is_never_used_again() {
    let (mut game, registry) = (Game::default(), registry());
    let mut tree = editable(&game.scheduler, &registry);
    tree[1]["free"] = json!([{ "next": { "index": 0, "generation": u32::MAX - 1 } }]);
    let mut handles = Vec::new();
    for _ in 0..3 {
        game.scheduler.load(registry.read(tree).unwrap());
        let run = game
            .scheduler
            .start(&mut game.world, pulse("a".into(), Wait::NextFrame, 0));
        handles.push(run.to_string());
        tree = editable(&game.scheduler, &registry);
    }
    assert_eq!(handles, ["#0.4294967294", "#1.0", "#1.1"]);
}
