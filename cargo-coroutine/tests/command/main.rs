//! `cargo coroutine`, run as a user runs it.

mod check;
mod find;
mod formats;
mod input;
mod lock;
mod mended;
mod picture;
mod samples;
mod support;
mod tutorial;
