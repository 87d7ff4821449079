//! The attribute `#[saved(..)]`, which lets old saves load after an edit.

use proc_macro2::{Span, TokenStream};
use quote::ToTokens;
use syn::spanned::Spanned;
use syn::{Attribute, Token};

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
    pub fn take(attrs: &mut Vec<Attribute>) -> syn::Result<Self> {
        let mut this = Self::default();
        let own: Vec<_> = attrs.extract_if(.., |attr| Self::is(attr)).collect();
        for attr in own {
            this.span = Some(attr.path().span());
            attr.parse_nested_meta(|option| this.read(&option))?;
        }
        Ok(this)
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

    pub fn refuse_restart(&self) -> syn::Result<()> {
        let message =
            "only a yield can be restarted; put this directly before one, also after an `=`";
        (self.restart).map_or(Ok(()), |at| Err(syn::Error::new(at, message)))
    }

    /// For what has a name and no value: `what` is a function, a state or a loop.
    pub fn aliases_of(self, what: &str) -> syn::Result<Vec<String>> {
        self.refuse_restart()?;
        match self.default {
            Some(Fallback { span, .. }) => Err(syn::Error::new(
                span,
                format!("{what} has no default; put this on a `let` or a parameter"),
            )),
            None => Ok(self.aliases),
        }
    }
}
