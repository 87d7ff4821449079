//! What generated code calls. None of it is public API, and any release may change it.
//!
//! | Module | Job |
//! | --- | --- |
//! | `types` | answers questions about types that the macro cannot see |
//! | `storage` | holds locals between steps |
//! | `seek` | finds the item of a loop that can keep no iterator |
//! | `machine` | joins a generated enum to its transition, and steps it |
//! | `lending` | lets a child borrow its parent's locals |
//! | `locals` | shows, saves and loads the locals of a state |
//! | `encoding` | carries any value through any format |

#![allow(missing_docs, clippy::must_use_candidate)]

#[macro_use]
mod types;

#[cfg(all(feature = "alloc", feature = "serde"))]
pub(crate) mod encoding;
mod lending;
mod locals;
mod machine;
pub mod seek;
mod storage;

pub use core::any::Any;
pub use core::clone::Clone;
pub use core::convert::Infallible;
pub use core::default::Default;
pub use core::fmt::{Debug, Formatter, Result as FmtResult, Write};
pub use core::iter::{FusedIterator, IntoIterator, Iterator};
pub use core::marker::{PhantomData, Sized};

pub use core::ops::{FnMut, Range, RangeFrom, RangeInclusive};
pub use core::option::Option::{self, None, Some};
pub use core::primitive::{bool, str, usize};
pub use core::result::Result;
pub use core::{concat, file, line, stringify};

pub use coroutine_macros::in_editor_or;

pub use self::seek::is_map;
pub use self::{lending::*, locals::*, machine::*, storage::*, types::*};
#[cfg(feature = "serde")]
pub use crate::__read_whole as read_whole;
pub use crate::generator::next;
pub use crate::inspect::{Layout, Location};

/// For `cargo coroutine`.
pub mod diagram {
    pub use crate::inspect::diagram::*;
}
pub use crate::instruction::Kind;
pub use crate::yields::Imports;
pub use crate::{Answer, Instruction, IntoWait, Step, Wait};
