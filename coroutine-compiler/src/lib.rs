//! The compiler behind `coroutine-core`, which re-exports and documents both attributes.
//!
//! Each stage is a module with its own output, and imports only from the stages before it:
//!
//! | Stage | Output |
//! | --- | --- |
//! | `input` | the options and the signature, validated |
//! | `prepare` | the body, with macros recognised and items hoisted |
//! | `spill` | a body in which only statements suspend |
//! | `resolve` | its locals, and a flow graph of their uses |
//! | `split` | pieces: the code that runs from each suspension point or join |
//! | `saved` | what each of those points saves |
//! | `emit` | the enum, its transition and the function |

#![forbid(unsafe_code)]

#[macro_use]
mod syntax;

mod container;
mod emit;
mod expand;
mod input;
mod prepare;
mod resolve;
mod saved;
mod site;
mod spill;
mod split;
#[cfg(test)]
mod tests;
mod tokens;

pub use self::container::coroutines;
pub use self::expand::coroutine;
