//! Downloads a URL while frames go on. With no argument, it reads this workspace's manifest.
//!
//! `cargo run --example download --features http -- [URL]`

use std::process::ExitCode;
use std::time::Duration;
use std::{env, thread};

use coroutine_core::http::{DownloadError, Request};
use coroutine_core::prelude::*;

const FRAME: Duration = Duration::from_millis(16);

#[co::coroutine]
fn fetch(#[context] cx: &mut Frame<'_>, request: Request) -> Result<(), DownloadError> {
    let download = request.timeout(Duration::from_secs(60)).send();
    while !download.is_done() {
        let (frame, bytes) = (cx.time.frame(), download.received_bytes());
        println!(
            "frame {frame}: {bytes} bytes, {:.0}%",
            download.progress() * 100.0
        );
        yield_!(Wait::realtime(0.1));
    }
    let response = yield_from!(download)?;
    let (status, bytes) = (response.status(), response.bytes().len());
    println!("status {status}, {bytes} bytes from {}", response.url());
    if let Ok(text) = response.text() {
        text.lines().take(3).for_each(|line| println!("| {line}"));
    }
    Ok(())
}

fn main() -> ExitCode {
    let request = match env::args().nth(1) {
        Some(url) => Request::get(url),
        None => Request::file(env!("CARGO_MANIFEST_PATH")),
    };

    let mut scheduler = Scheduler::new();
    let task = scheduler.frame(&mut ()).start_task(fetch(request));
    while !scheduler.is_empty() {
        thread::sleep(FRAME);
        scheduler.tick(&mut (), FRAME);
    }
    if let Some(Err(error)) = task.take_output() {
        eprintln!("{error}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}
