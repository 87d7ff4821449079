//! Jobs on worker threads, futures, and downloads.

mod coroutines;
mod future;
mod operation;

#[cfg(feature = "http")]
mod body;
#[cfg(feature = "http")]
mod download;
#[cfg(feature = "http")]
mod encoding;
#[cfg(feature = "http")]
mod file;
// These need sockets that reach an IPv4 server by its IPv6 spelling.
#[cfg(all(feature = "http", unix))]
mod proxy;
#[cfg(all(feature = "http", unix))]
mod proxy_server;
#[cfg(feature = "http")]
mod redirect;
#[cfg(feature = "http")]
mod server;
#[cfg(feature = "http")]
mod tls;
#[cfg(feature = "http")]
mod url;

use std::thread;
use std::time::{Duration, Instant};

use coroutine_core::{Instruction, Step};

/// Only a hang takes this long, however loaded the machine is.
const PATIENCE: Duration = Duration::from_secs(60);

#[track_caller]
fn eventually(mut condition: impl FnMut() -> bool) {
    let began = Instant::now();
    while !condition() {
        assert!(began.elapsed() < PATIENCE, "the condition never held");
        thread::sleep(Duration::from_millis(1));
    }
}

/// Steps `instruction` to its end, as a frame loop would.
#[track_caller]
fn finish<I: Instruction>(mut instruction: I) -> I::Output {
    let mut output = None;
    eventually(|| {
        if let Step::Done(done) = instruction.step(&mut ()) {
            output = Some(done);
        }
        output.is_some()
    });
    output.unwrap()
}
