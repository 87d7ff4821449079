//! What `cargo coroutine` and the playground share: finds the coroutines in a file, has the compiler
//! expand them, and draws them.
//!
//! **This library is internal to its workspace.** Any release may change its API. The command's flags and
//! its JSON are what stays.
//!
//! ```
//! use cargo_coroutine::{Cfg, Source};
//!
//! let source = Source::new("#[co::coroutine(yields = u32)] fn once() { yield_!(1, state = One); }");
//! let sites = source.coroutines().unwrap();
//! let machine = sites[0].compile(&Cfg::default()).unwrap().machine.unwrap();
//! assert!(machine.states.iter().map(|state| &state.name).eq(["Start", "One", "Done"]));
//! ```

mod attribute;
mod brackets;
mod cfg;
mod compile;
mod find;
mod machine;
mod problem;
mod source;
mod svg;

pub use self::cfg::Cfg;
pub use self::compile::Compiled;
pub use self::find::Site;
pub use self::machine::{Machine, State, Transition};
pub use self::problem::Problem;
pub use self::source::{Position, Source};
pub use self::svg::{TooLarge, svg};
