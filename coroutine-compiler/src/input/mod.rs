//! Parses and validates the attribute's options and the function's signature.

pub mod cfg;
pub mod depth;
mod options;
mod signature;

pub use self::options::Options;
pub use self::signature::{Function, Owner, Parameter, Signature, has_fn_once};
