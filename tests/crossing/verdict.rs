//! Compares what became of a coroutine with what became of its `async fn`.

use crate::scratch::{Outcome, Refusal};

/// The errors of the borrow checker. Any other in an `async fn` is a mistake in the tables.
const BORROWS_AND_MOVES: &[&str] = &[
    "E0373", "E0381", "E0382", "E0499", "E0502", "E0503", "E0505", "E0506", "E0507", "E0508",
    "E0509", "E0510", "E0515", "E0594", "E0596", "E0597", "E0713", "E0716",
];

pub enum Verdict {
    Same,
    /// Rust takes it and the attribute does not, with this error.
    Refused(String),
    /// Neither takes it.
    Invalid,
    /// The logs differ, as shown.
    Differs(String),
    /// Rust refuses it with this error, and yet the coroutine compiles.
    Accepted(String),
    /// The tables or the attribute failed in a way that says nothing about the body.
    Broken(String),
}

impl Verdict {
    pub fn new(plain: &Outcome, coroutine: &Outcome) -> Self {
        let text = |Refusal { code, message }: &Refusal| format!("{code}: {message}");
        match (plain, coroutine) {
            (Err(error), _) if !BORROWS_AND_MOVES.contains(&&*error.code) => {
                Self::Broken(format!("the `async fn` is ill formed: {}", text(error)))
            }
            (Ok(log), _) if !log.ends_with(": 0") => {
                Self::Broken(format!("the `async fn` did not finish: {log}"))
            }
            (_, Err(error)) if error.message.ends_with("panicked") => Self::Broken(text(error)),
            (Err(_), Err(_)) => Self::Invalid,
            (Err(error), Ok(_)) => Self::Accepted(text(error)),
            (Ok(_), Err(error)) => Self::Refused(text(error)),
            (Ok(plain), Ok(coroutine)) => {
                // Each log ends with the exit status, so the shorter is no prefix of the other.
                let mut runs = plain.lines().zip(coroutine.lines());
                match runs.find(|(plain, coroutine)| plain != coroutine) {
                    Some((plain, coroutine)) => {
                        Self::Differs(format!("async fn   {plain}\n    coroutine  {coroutine}"))
                    }
                    None => Self::Same,
                }
            }
        }
    }

    pub fn label(&self) -> &'static str {
        match self {
            Self::Same => "same",
            Self::Refused(_) => "refused",
            Self::Invalid => "refused by both",
            Self::Differs(_) => "different",
            Self::Accepted(_) => "wrongly accepted",
            Self::Broken(_) => "broken",
        }
    }

    pub fn rust_refuses(&self) -> bool {
        matches!(self, Self::Invalid | Self::Accepted(_))
    }

    /// Why the case fails the test, if it does.
    pub fn fault(&self) -> Option<&str> {
        match self {
            Self::Differs(text) | Self::Accepted(text) | Self::Broken(text) => Some(text),
            Self::Same | Self::Refused(_) | Self::Invalid => None,
        }
    }
}
