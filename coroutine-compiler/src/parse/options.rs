//! Reads the options in `#[coroutine(..)]`. Each may be given once, and an unknown one is an error.

use proc_macro2::{Span, TokenStream};
use syn::ext::IdentExt;
use syn::parse::{ParseStream, Parser};
use syn::{Error, Ident, Path, Token, Type};

use crate::prelude::*;

#[derive(Clone, Default)]
pub struct Options {
    pub yields: Option<Type>,
    pub answers: Option<Type>,
    pub name: Option<Ident>,
    pub runtime: Option<Path>,
    pub derives: Derives,
    /// The names of the options that are given.
    pub keys: Vec<Ident>,
}

/// Whether a coroutine can derive serde's traits. If not, rustc generates no code for what a test of this
/// guards, and the user's first build is spared that.
pub const HAS_SERDE: bool = cfg!(feature = "serde");

/// Where each trait is named in `derive(..)`, if it is.
#[derive(Clone, Default)]
pub struct Derives {
    pub clone: Option<Span>,
    pub debug: Option<Span>,
    pub send: Option<Span>,
    pub serialize: Option<Span>,
    pub deserialize: Option<Span>,
}

impl Options {
    /// Returns what could be read even on an error, for the fallback expansion.
    pub fn parse(tokens: TokenStream) -> (Self, syn::Result<()>) {
        let mut options = Self::default();
        let parser = |input: ParseStream<'_>| {
            while !input.is_empty() {
                let key = input
                    .call(Ident::parse_any)
                    .map_err(|error| unknown_option(error.span()))?;
                if options.keys.contains(&key) {
                    return Err(Error::new(
                        key.span(),
                        format!("`{key}` is given twice; remove one"),
                    ));
                }
                options.parse_value(&key, input)?;
                options.keys.push(key);
                if !input.is_empty() {
                    input.parse::<Token![,]>()?;
                }
            }
            Ok(())
        };
        let result = parser.parse2(tokens);
        (options, result)
    }

    fn parse_value(&mut self, key: &Ident, input: ParseStream<'_>) -> syn::Result<()> {
        let equals = || input.parse::<Token![=]>();
        match &*key.to_string() {
            "yields" => self.yields = Some(equals().and_then(|_| input.parse())?),
            "answers" => self.answers = Some(equals().and_then(|_| input.parse())?),
            "name" => self.name = Some(equals().and_then(|_| input.parse())?),
            "crate" => {
                self.runtime = Some(equals().and_then(|_| input.call(Path::parse_mod_style))?)
            }
            "derive" => {
                let list;
                syn::parenthesized!(list in input);
                for path in list.parse_terminated(Path::parse_mod_style, Token![,])? {
                    self.derives.add(&path)?;
                }
            }
            _ => return Err(unknown_option(key.span())),
        }
        Ok(())
    }

    /// The path of `coroutine-core`.
    pub fn runtime(&self) -> TokenStream {
        self.runtime
            .as_ref()
            .map_or_else(|| code!(::coroutine_core), |path| code!(#path))
    }
}

fn unknown_option(span: Span) -> Error {
    Error::new(
        span,
        "unknown option; expected `yields = Type`, `answers = Type`, `derive(..)`, `name = Name` or `crate = path`",
    )
}

impl Derives {
    /// For each trait that is derived, the runtime's check of it and its question about it.
    pub fn checks(&self) -> impl Iterator<Item = (&'static str, &'static str)> + use<> {
        let traits = [
            (self.clone, "is_clone", "can_clone"),
            (self.debug, "is_debug", "can_debug"),
            (self.send, "is_send", "can_send"),
            (self.serialize, "is_serialize", "can_serialize"),
            (self.deserialize, "is_deserialize", "can_deserialize"),
        ];
        (traits.into_iter())
            .filter_map(|(derived, check, question)| derived.map(|_| (check, question)))
    }

    fn add(&mut self, path: &Path) -> syn::Result<()> {
        let Some(last) = path.segments.last() else {
            return Ok(());
        };
        let (name, span) = (last.ident.to_string(), last.ident.span());
        let slot = match &*name {
            "Serialize" | "Deserialize" if !HAS_SERDE => {
                let message =
                    format!("to derive `{name}`, turn on the feature `serde` of `coroutine-core`");
                return Err(Error::new(span, message));
            }
            "Clone" => &mut self.clone,
            "Debug" => &mut self.debug,
            "Send" => &mut self.send,
            "Serialize" => &mut self.serialize,
            "Deserialize" => &mut self.deserialize,
            _ => {
                let message = format!(
                    "cannot derive `{name}`; expected `Clone`, `Debug`, `Send`, `Serialize` or `Deserialize`"
                );
                return Err(Error::new(span, message));
            }
        };
        match slot.replace(span) {
            Some(_) => Err(Error::new(
                span,
                format!("`{name}` is derived twice; remove one"),
            )),
            None => Ok(()),
        }
    }

    pub fn uses_serde(&self) -> bool {
        self.serialize.or(self.deserialize).is_some()
    }
}
