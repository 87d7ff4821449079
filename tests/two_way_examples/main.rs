//! The examples whose coroutines take answers.

#[cfg(feature = "serde")]
mod dialogue;
mod socks5;
