//! Everything about a coroutine but its body, and the checks that need both options and signature.

use proc_macro2::{Group, Span, TokenStream};
use quote::ToTokens;
use syn::{Error, ReturnType, Type};

use super::lending::{self, Lending};
use super::{Function, Options, Owner, Signature};
use crate::ids::BlockId;
use crate::prelude::*;
use crate::syntax::{Errors, Names, Saved, tokens};

pub struct Header<'a> {
    pub options: Options,
    pub function: Function,
    pub signature: Signature,
    /// The function's names in older saves.
    pub aliases: Vec<String>,
    pub lending: Option<Lending>,
    /// For a `co::block!`: its number, after those of the blocks round it.
    pub block: Option<String>,
    pub owner: Option<&'a Owner>,
}

impl<'a> Header<'a> {
    /// Returns what could be read even on an error, for the stand-in and for the editor.
    pub fn read(
        options: TokenStream,
        mut function: Function,
        owner: Option<&'a Owner>,
        names: &mut Names,
    ) -> (Self, syn::Result<()>) {
        let (options, valid_options) = Options::parse(options);
        let (lending, valid_lending) = match lending::prepare(&mut function, &options) {
            Ok(lending) => (lending, Ok(())),
            Err(error) => (None, Err(error)),
        };
        let (signature, valid_signature) = Signature::analyse(&function, lending.as_ref(), names);
        let mut errors = Errors::default();
        let aliases =
            Saved::take(&mut function.attrs, &mut errors).aliases_of("a function", &mut errors);
        let header = Self {
            options,
            function,
            signature,
            aliases,
            lending,
            block: None,
            owner,
        };
        let valid = valid_options
            .and(valid_lending)
            .and(valid_signature)
            .and(errors.finish())
            .and_then(|()| header.check());
        (header, valid)
    }

    /// The header of a `co::block!` in the body, so far without parameters. Its name has no number, which an
    /// edit would change.
    pub fn of_block(&self, id: BlockId, body: Group, at: Span) -> Header<'static> {
        let mut signature = self.function.signature.clone();
        signature.ident = quote::format_ident!("{}_block", signature.ident, span = at);
        (signature.inputs, signature.generics) = Default::default();
        signature.output = ReturnType::Type(Default::default(), Box::new(Type::Verbatim(code!(_))));
        let mut options = self.options.clone();
        if options.name.take().is_some() {
            options.derives = Default::default();
        }
        let outer = self.block.as_deref().unwrap_or_default();
        Header {
            options,
            function: Function {
                attrs: Vec::new(),
                visibility: syn::Visibility::Inherited,
                signature,
                body: Some(body),
            },
            signature: Signature {
                parameters: Vec::new(),
                context: self.signature.context.clone(),
                boxes_by_callee: false,
            },
            aliases: self
                .aliases
                .iter()
                .map(|it| format!("{it}_block"))
                .collect(),
            lending: None,
            block: Some(format!("{outer}_{}", id.0 + 1)),
            owner: None,
        }
    }

    pub fn returns_unit(&self) -> bool {
        matches!(self.function.signature.output, ReturnType::Default)
    }

    /// What a step is given: the context, in a `WithAnswer` if an answer comes with it.
    pub fn input_type(&self) -> Type {
        let context = self.signature.context.as_ref();
        let context =
            context.map_or_else(|| Type::Verbatim(code!(())), |context| context.ty.clone());
        let (runtime, Some(answers)) = (self.options.runtime(), &self.options.answers) else {
            return context;
        };
        syn::parse2(code!(#runtime::__private::WithAnswer<'_, #answers, #context>))
            .unwrap_or(context)
    }

    /// Whether that is anything but `()`.
    pub fn has_input(&self) -> bool {
        self.signature.context.is_some() || self.options.answers.is_some()
    }

    /// Whether items outside the function would need an `impl` block that is out of sight.
    fn lacks_owner(&self) -> bool {
        let signature = &self.function.signature;
        let body = self.function.body.iter().map(Group::stream);
        let names_self = |code: TokenStream| {
            tokens::contains(code.clone(), "Self") && !tokens::contains(code, "impl")
        };
        self.owner.is_none()
            && (signature.receiver().is_some()
                || tokens::contains(signature.to_token_stream(), "Self")
                || body.into_iter().any(names_self))
    }

    /// `name =` and `Deserialize` both need items outside the function, which spell its types.
    pub fn check(&self) -> syn::Result<()> {
        let parameters = self.signature.parameters.iter();
        let types = parameters.map(|parameter| &parameter.ty);
        let refuse_impl = |code, message| {
            tokens::find_ident(code, &|ident, _| ident == "impl")
                .map_or(Ok(()), |token| Err(Error::new(token.span(), message)))
        };
        let answers = &self.options.answers;
        refuse_impl(
            code!(#answers),
            "`answers =` needs a type that can be written out; use a type parameter",
        )?;
        match (&self.options.name, self.options.derives.deserialize) {
            (Some(name), _) if self.function.body.is_none() => Err(Error::new(
                name.span(),
                "`name =` needs a body to make the enum from; remove it here",
            )),
            (Some(name), _) if self.lacks_owner() => Err(Error::new(
                name.span(),
                "to use `name =` on a method, put `#[coroutines]` on its `impl` block",
            )),
            (Some(_), _) => {
                let (yields, output) = (&self.options.yields, &self.function.signature.output);
                refuse_impl(
                    code!(#(#types)* #yields #output),
                    "`name =` needs a type that can be written in the enum; use a type parameter",
                )
            }
            (None, _) if self.function.body.is_none() => Ok(()),
            (None, Some(at)) if self.lacks_owner() => Err(Error::new(
                at,
                "to derive `Deserialize` for a method, put `#[coroutines]` on its `impl` block",
            )),
            (None, Some(_)) => refuse_impl(
                code!(#(#types)*),
                "a coroutine that derives `Deserialize` cannot take `impl Trait`; use a type parameter",
            ),
            (None, None) => Ok(()),
        }
    }
}
