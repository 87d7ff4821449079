//! Unity-style coroutines for stable Rust.
//!
//! The [`macro@coroutine`] attribute turns a function that yields into a state machine that implements
//! [`Instruction`]. Without a context it is also an iterator:
//!
//! ```
//! use coroutine_core::prelude::*;
//!
//! #[co::coroutine(yields = u32)]
//! fn collatz(mut n: u32) {
//!     while n != 1 {
//!         n = if n.is_multiple_of(2) { n / 2 } else { 3 * n + 1 };
//!         yield_!(n);
//!     }
//! }
//!
//! assert!(collatz(5).eq([16, 8, 4, 2, 1]));
//! ```
//!
//! A `Scheduler` runs coroutines frame by frame over a world of yours.
//!
//! | Feature | Adds |
//! | --- | --- |
//! | `alloc` | `.boxed()`. Without it the crate never allocates. |
//! | `std` (default) | With `scheduler`: the module `background`, remotes and the catching of panics. Without it the crate is `no_std`. |
//! | `scheduler` (default) | The modules `scheduler` and `save`. |
//! | `labels` | The tests that lead to each transition of an [`inspect::Layout`]. |
//! | `tween` | The module `tween`. |
//! | `serde` | Saving and loading. |
//! | `http` | The module `http`. |

#![no_std]
#![forbid(unsafe_code)]
#![cfg_attr(docsrs, feature(doc_cfg))]

#[cfg(feature = "alloc")]
extern crate alloc;
#[cfg(feature = "std")]
extern crate std;

mod answer;
mod cursor;
mod generator;
#[cfg(all(feature = "alloc", feature = "serde"))]
mod ids;
pub mod inspect;
mod instruction;
#[cfg(all(feature = "serde", feature = "std"))]
#[allow(missing_docs, clippy::must_use_candidate)] // It is no public API.
mod lock;
mod mark;
mod no_drop;
mod output;
#[doc(hidden)]
pub mod __private {
    pub use crate::private::*;

    /// For `cargo coroutine lock`.
    #[cfg(all(feature = "serde", feature = "std"))]
    pub mod lock {
        pub use crate::lock::*;
    }
}
mod private;
mod yields;

mod handle;
#[cfg(feature = "scheduler")]
pub mod save;
#[cfg(feature = "scheduler")]
pub mod scheduler;
mod wait;

pub use answer::{Answer, TwoWayCoroutine, TwoWayGenerator};
#[doc = include_str!("attribute.md")]
pub use coroutine_macros::coroutine;
/// Enables the bare `#[coroutine]` in a `mod`, an `impl` block or a `trait`.
///
/// rustc reserves that name, so elsewhere the attribute needs a path. Methods that use `name =` or
/// derive `Deserialize` need this on their `impl` block too. Its only option is `crate = path`.
///
/// ```
/// use coroutine_core::prelude::*;
///
/// struct Deck(Vec<u8>);
///
/// #[co::coroutines]
/// impl Deck {
///     #[coroutine(yields = u8)]
///     fn deal(&mut self) {
///         while let Some(card) = self.0.pop() {
///             yield_!(card);
///         }
///     }
/// }
///
/// assert_eq!(Deck(vec![1, 2]).deal().collect::<Vec<_>>(), [2, 1]);
/// ```
pub use coroutine_macros::coroutines;
pub use cursor::Cursor;
pub use generator::{Coroutine, Generator};
#[cfg(all(feature = "alloc", feature = "serde"))]
pub use ids::{IdError, IdMap};
pub use instruction::{Instruction, InstructionExt, Step};
pub use mark::Mark;
pub use no_drop::NoDrop;
pub use output::{GeneratorExt, KeepOutput, Results};
#[cfg(all(feature = "alloc", feature = "serde"))]
pub use private::encoding::MAX_NESTING;
#[doc(hidden)]
pub use yields::markers::*;

pub use handle::Handle;
#[cfg(feature = "scheduler")]
pub use save::{Registry, Snapshot};
#[cfg(feature = "scheduler")]
pub use scheduler::{
    Ending, Event, Frame, Inbox, Outcome, Owner, Scheduler, Select, Task, Time, Winner, Winner3,
    Winner4, Winner5, all, all_many, all3, all4, all5, race, race_many, race3, race4, race5,
    signal, signal_to, timeout, wait_for,
};
pub use wait::{IntoWait, Seconds, Wait};

#[cfg(all(feature = "scheduler", feature = "std"))]
pub mod background;
#[cfg(feature = "http")]
pub mod http;
#[cfg(feature = "tween")]
pub mod tween;

#[cfg(feature = "tween")]
pub use tween::{Ease, Sequence, Tween};

/// What nearly every user of the crate needs.
pub mod prelude {
    pub use crate as co;
    pub use crate::{Answer, GeneratorExt, Instruction, InstructionExt, Step};
    pub use crate::{wait_until, wait_while, yield_, yield_from};

    pub use crate::Wait;
    #[cfg(feature = "scheduler")]
    pub use crate::{Frame, Scheduler, scheduler::KeepWaiting};

    #[cfg(feature = "tween")]
    pub use crate::tween::{Sequence, TransformId, Tween};
}

#[cfg(all(doctest, feature = "scheduler", feature = "std"))]
#[doc = include_str!("../README.md")]
struct Readme;
