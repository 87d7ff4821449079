//! Uses the scheduler, tweens and snapshots with an allocator but no `std`.
//!
//! Build and test it alone, as `.ci/run` does: in a build of the whole workspace, other packages
//! turn on the runtime's `std` feature.

#![no_std]

use core::time::Duration;

use coroutine_core::prelude::*;
use coroutine_core::{Ease, Registry, timeout};

/// A second panic handler is an error, so this proves that no dependency brings in `std`.
#[cfg(has_no_std)]
#[panic_handler]
fn halt(_: &core::panic::PanicInfo<'_>) -> ! {
    loop {}
}

#[co::coroutine(derive(Clone))]
fn count(#[context] cx: &mut Frame<'_, [f32; 2]>) {
    loop {
        yield_!(Wait::every(0.25));
        cx.world[0] += 1.0;
    }
}

/// Plays a quarter of a second, and then the same again from a snapshot.
pub fn play_twice() -> [[f32; 2]; 2] {
    let (mut scheduler, mut world) = (Scheduler::new(), [0.0; 2]);
    let make = || timeout(9, count());
    scheduler.start(&mut world, make());
    let snapshot = scheduler.snapshot(Registry::new().add_clone(make)).unwrap();
    [(); 2].map(|()| {
        let mut world = world;
        scheduler.restore(&snapshot);
        let slide = Tween::field(
            |it: &mut [f32; 2]| Some(&mut it[1]),
            8.0,
            Duration::from_secs(1),
        );
        scheduler.start(&mut world, slide.ease(Ease::Linear));
        scheduler.tick(&mut world, Duration::from_millis(250));
        world
    })
}

#[test]
fn a_frame_can_be_played_again() {
    assert_eq!(play_twice(), [[1.0, 2.0]; 2]);
}
