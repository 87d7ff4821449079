//! In a build by `cargo coroutine lock`, names each savable coroutine, and puts a test beside it through which
//! the command reaches its real types.

use std::env::var;

use proc_macro2::TokenStream;

use super::Printer;
use crate::parse::HAS_SERDE;
use crate::prelude::*;
use crate::syntax::{self, Digest};

/// The variable that asks for this. Its first line is the target, as `package/crate/binary`. The second is `test`
/// if tests are wanted, and each other the site of a coroutine beside which none can stand.
pub const PROBED_TARGET: &str = "COROUTINE_LOCK_TARGET";

/// What begins a line of the standard error that has the name and the site of a savable coroutine.
pub const SAVABLE: &str = "savable coroutine: ";

impl Printer<'_> {
    /// The test, if one is wanted and there is one type to test. `machine` is an expression of that type.
    pub(super) fn probe(&self, machine: &TokenStream) -> Option<TokenStream> {
        let (header, signature) = (self.header, &self.header.function.signature);
        let derives = &header.options.derives;
        if !HAS_SERDE || derives.serialize.is_none() || derives.deserialize.is_none() {
            return None;
        }
        let wanted = var(PROBED_TARGET).ok()?;
        let own = ["CARGO_PKG_NAME", "CARGO_CRATE_NAME", "CARGO_BIN_NAME"]
            .map(|it| var(it).unwrap_or_default());
        let mut wanted = wanted.lines();
        wanted.next().filter(|target| *target == own.join("/"))?;

        let (name, at) = (
            syntax::spelling(&signature.ident),
            signature.ident.span().unwrap(),
        );
        let site = format!("{}:{}", at.file(), at.line());
        eprintln!("{SAVABLE}{name} {site}");
        if wanted.next() != Some("test") || self.is_generic() || wanted.any(|other| other == site) {
            return None;
        }
        let owner = header.owner.map(|owner| &owner.self_type).into_iter();
        let path = code!(#(#owner::)*).to_string().replace(' ', "") + &name;
        let mut digest = Digest::default();
        digest.word(&path);
        let (test, private) = (
            quote::format_ident!("coroutine_lock_{:x}", digest.0),
            header.private(),
        );
        Some(code! {
            #[::core::prelude::v1::test]
            fn #test() {
                #private::lock::probe(::core::concat!(::core::module_path!(), "::", #path), #site, || #machine);
            }
        })
    }

    /// Whether the type of the machine depends on a type or a constant that a caller gives.
    pub(super) fn is_generic(&self) -> bool {
        let mut parameters = self.header.generic_parameters();
        let inputs = &self.header.function.signature.inputs;
        parameters.any(|it| !matches!(it, syn::GenericParam::Lifetime(_)))
            || syntax::tokens::contains(code!(#inputs), "impl")
    }
}
