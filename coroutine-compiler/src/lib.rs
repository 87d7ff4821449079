//! The compiler behind `coroutine-core`: a function in; tokens, diagnostics and a description of its
//! state machine out.
//!
//! **This crate is internal to its workspace.** Any release may change its API, so depend on
//! `coroutine-core`, which re-exports and documents the attributes.
//!
//! ```
//! let options = "yields = u32".parse()?;
//! let function = "fn twice(n: u32) { yield_!(n); yield_!(n, state = Again); }".parse()?;
//! let expansion = coroutine_compiler::coroutine(options, function);
//!
//! assert!(expansion.diagnostics.is_empty());
//! let states = &expansion.machines[0].states;
//! assert!(states.iter().map(|state| &state.name).eq(["Start", "Yield1", "Again", "Done"]));
//! assert_eq!(&*states[1].saved[0].name, "n");
//! # Ok::<(), proc_macro2::LexError>(())
//! ```
//!
//! Each stage is a module that imports only from those before it. `docs/architecture.md` is the map.

#![forbid(unsafe_code)]
// Each module imports `prelude`, which says why.
#![no_implicit_prelude]

#[macro_use]
mod syntax;
pub mod advice;
mod collections;
#[macro_use]
mod ids;
mod prelude;
mod tree;

// The stages.
mod analyse;
mod lower;
mod parse;
mod plan;
mod print;
mod resolve;
mod simplify;
mod split;

mod compile;
mod container;
mod describe;
pub mod editor;
mod expansion;
#[cfg(test)]
mod tests;

pub use self::compile::coroutine;
pub use self::container::coroutines;
pub use self::describe::{Description, Reason, Saved, State};
pub use self::expansion::{Diagnostic, Expansion};
pub use self::parse::depth::deeper_than;
#[cfg(feature = "chart")]
pub use self::plan::{Chart, Way};
pub use self::print::{PROBED_TARGET, SAVABLE};
