//! Evaluates the conditions of `#[cfg]`, which rustc would do in a build.

use std::str::FromStr;

use proc_macro2::TokenStream;
use syn::ext::IdentExt;
use syn::parse::{ParseStream, Parser};
use syn::{Error, Ident, LitStr, Token};

/// The options that are set, such as `unix` and `feature = "sound"`. Every other one is unset.
#[derive(Clone, Debug, Default)]
pub struct Cfg(Vec<String>);

impl FromStr for Cfg {
    type Err = String;

    /// Reads one option. The quotes round a value can be left out, since a shell removes them.
    fn from_str(text: &str) -> Result<Self, String> {
        let (name, value) = match text.split_once('=') {
            Some((name, value)) => (name, Some(value.trim().trim_matches('"'))),
            None => (text, None),
        };
        let name = Ident::parse_any
            .parse_str(name)
            .map_err(|_| "expected `NAME` or `NAME=VALUE`")?;
        Ok(Self(vec![spelling(&name, value)]))
    }
}

impl FromIterator<Self> for Cfg {
    fn from_iter<I: IntoIterator<Item = Self>>(parts: I) -> Self {
        Self(parts.into_iter().flat_map(|part| part.0).collect())
    }
}

fn spelling(name: &Ident, value: Option<&str>) -> String {
    let name = name.unraw();
    value.map_or_else(|| name.to_string(), |value| format!("{name} = {value:?}"))
}

impl Cfg {
    /// Whether a condition holds. The unset options that it names are added to `unset`.
    pub(crate) fn holds(
        &self,
        condition: TokenStream,
        unset: &mut Vec<String>,
    ) -> syn::Result<bool> {
        let parser = |input: ParseStream<'_>| match self.list(input, unset)?[..] {
            [holds] => Ok(holds),
            _ => Err(input.error("`cfg` takes one condition")),
        };
        parser.parse2(condition)
    }

    fn list(&self, input: ParseStream<'_>, unset: &mut Vec<String>) -> syn::Result<Vec<bool>> {
        let mut values = Vec::new();
        while !input.is_empty() {
            values.push(self.condition(input, unset)?);
            if !input.is_empty() {
                input.parse::<Token![,]>()?;
            }
        }
        Ok(values)
    }

    fn condition(&self, input: ParseStream<'_>, unset: &mut Vec<String>) -> syn::Result<bool> {
        let name = input.call(Ident::parse_any)?;
        if input.peek(syn::token::Paren) {
            let inner;
            syn::parenthesized!(inner in input);
            return match (&*name.to_string(), &self.list(&inner, unset)?[..]) {
                ("all", values) => Ok(!values.contains(&false)),
                ("any", values) => Ok(values.contains(&true)),
                ("not", [value]) => Ok(!value),
                _ => Err(Error::new(
                    name.span(),
                    "expected `all(..)`, `any(..)`, or `not` with one condition",
                )),
            };
        }
        if name == "true" || name == "false" {
            return Ok(name == "true");
        }
        let value = match input.parse::<Option<Token![=]>>()? {
            Some(_) => Some(input.parse::<LitStr>()?.value()),
            None => None,
        };
        let option = spelling(&name, value.as_deref());
        let is_set = self.0.contains(&option);
        if !is_set && !unset.contains(&option) {
            unset.push(option);
        }
        Ok(is_set)
    }
}
