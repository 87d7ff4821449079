//! Lets a child borrow its parent's locals.
//!
//! A machine cannot point into itself, so neither can its child. A `#[lent]` reference is therefore no part
//! of the machine. It comes with each step, as the context does.
//!
//! | Module | Job |
//! | --- | --- |
//! | `loan` | describes the references of a function, without their lifetime |
//! | `borrower` | steps a machine with the references that lie beside it |
//! | `lender` | takes those away from a child, and hands in new ones at each step |

mod borrower;
mod lender;
mod loan;
mod receiver;

pub use self::{borrower::*, lender::*, loan::*, receiver::*};
