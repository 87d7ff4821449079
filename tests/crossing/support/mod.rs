//! The crate that the cases link to.

pub mod driver;
pub mod vocabulary;
