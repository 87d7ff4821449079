//! The attribute `#[saved(..)]`, which lets old saves load after an edit.

use proc_macro2::{Span, TokenStream};
use quote::ToTokens;
use syn::spanned::Spanned;
use syn::{Attribute, Token};

use super::Errors;
use crate::prelude::*;

#[derive(Clone, Default)]
pub struct Saved {
    /// The value of a local that a save lacks.
    pub default: Option<Fallback>,
    /// The names in older saves, as they are listed.
    pub aliases: Vec<String>,
    /// Where `restart` is, if it is given.
    pub restart: Option<Span>,
    /// Where the attribute is, if there is one.
    pub span: Option<Span>,
}

#[derive(Clone)]
pub struct Fallback {
    pub span: Span,
    /// Absent for `Default::default()`.
    pub value: Option<TokenStream>,
}

impl Saved {
    pub fn is(attr: &Attribute) -> bool {
        attr.path().is_ident("saved")
    }

    /// Removes the attribute from the list, also if it has an error.
    pub fn take(attrs: &mut Vec<Attribute>, errors: &mut Errors) -> Self {
        let mut this = Self::default();
        let own: Vec<_> = attrs.extract_if(.., |attr| Self::is(attr)).collect();
        for attr in own {
            this.span = Some(attr.path().span());
            if let Err(error) = attr.parse_nested_meta(|option| this.read(&option)) {
                errors.push(error);
                return Self::default();
            }
        }
        this
    }

    fn read(&mut self, option: &syn::meta::ParseNestedMeta<'_>) -> syn::Result<()> {
        if option.path.is_ident("alias") {
            let quoted = |error: syn::Error| {
                syn::Error::new(error.span(), "expected `alias = \"old_name\"`")
            };
            let alias: syn::LitStr =
                (option.value().and_then(|value| value.parse())).map_err(quoted)?;
            let name = alias.value();
            self.aliases
                .push(name.strip_prefix("r#").unwrap_or(&name).to_owned());
        } else if option.path.is_ident("restart") {
            self.restart = Some(option.path.span());
        } else if !option.path.is_ident("default") {
            return Err(option.error(
                "expected `default`, `default = value`, `alias = \"old_name\"` or `restart`",
            ));
        } else if self.default.is_some() {
            return Err(option.error("`default` is given twice; remove one"));
        } else {
            let value = option
                .input
                .peek(Token![=])
                .then(|| option.value()?.parse::<syn::Expr>());
            self.default = Some(Fallback {
                span: option.path.span(),
                value: value.transpose()?.map(ToTokens::into_token_stream),
            });
        }
        Ok(())
    }

    pub fn refuse_restart(&self, errors: &mut Errors) {
        if let Some(at) = self.restart {
            errors.at(
                at,
                "only a yield can be restarted; put this directly before one, also after an `=`",
            );
        }
    }

    /// For what has a name and no value: `what` is a function, a state or a loop.
    pub fn aliases_of(self, what: &str, errors: &mut Errors) -> Vec<String> {
        self.refuse_restart(errors);
        if let (Some(default), None) = (self.default, self.restart) {
            let message = format!("{what} has no default; put this on a `let` or a parameter");
            errors.at(default.span, message);
        }
        self.aliases
    }
}
