//! Plays each kind of tween for a long time, and compares a digest of every frame's bits with the
//! one on record. `cargo test` does so natively, and `.ci/other-toolchains` as WebAssembly.
//!
//! WebAssembly cannot print, so the exit code is the number of the first scene that differs.

mod scenes;

use std::process::ExitCode;
use std::time::Duration;

use coroutine_core::Scheduler;

use scenes::{SCENES, Scene, World};

const FRAMES: u64 = 20_000;

const DIGESTS: [u64; SCENES.len()] = [
    0x4049_6357_8800_90ea,
    0x3ed3_7e08_50cd_a2c7,
    0x386b_1168_0e38_e88c,
    0x4a80_990a_0203_8433,
    0x5771_2408_650c_c473,
    0xc8a6_3dcc_8fc4_6c10,
    0x6571_3b18_531b_1c2d,
    0xede3_e840_dfdd_f0e7,
];

/// FNV-1a, a word at a time.
fn digest(scene: Scene) -> u64 {
    let (mut world, mut scheduler) = (World::default(), Scheduler::new());
    let mut digest = 0xcbf2_9ce4_8422_2325_u64;
    for frame in 0..FRAMES {
        if frame % 50 == 0 {
            scene(&mut scheduler.frame(&mut world), frame / 50);
        }
        let delta = Duration::from_nanos(9_000_000 + frame * 7_919_333 % 15_000_000);
        scheduler.tick(&mut world, delta);
        for number in scheduler.present(&mut world, |world| Vec::from_iter(world.numbers())) {
            assert!(number.is_finite(), "the bits of a NaN are not promised");
            digest = (digest ^ u64::from(number.to_bits())).wrapping_mul(0x100_0000_01b3);
        }
    }
    digest
}

fn main() -> ExitCode {
    let found = SCENES.map(digest);
    println!("{found:#018x?}");
    let differing = (1..)
        .zip(found.iter().zip(DIGESTS))
        .find(|(_, (a, b))| *a != b);
    differing.map_or(ExitCode::SUCCESS, |(number, _)| number.into())
}

#[test]
fn the_bits_are_those_on_record() {
    assert_eq!(main(), ExitCode::SUCCESS);
}
