//! Everything about a coroutine but its body, and the checks that need both options and signature.

use proc_macro2::{Group, Span};
use quote::ToTokens;
use syn::{Error, ReturnType, Type};

use super::lending::Lending;
use super::{Function, Options, Owner, Signature};
use crate::ids::BlockId;
use crate::prelude::*;
use crate::syntax::tokens;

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

impl Header<'_> {
    /// What the blocks in the body have in common with it.
    pub fn for_blocks(&self) -> Header<'static> {
        let mut signature = self.function.signature.clone();
        (signature.inputs, signature.generics) = Default::default();
        signature.output = ReturnType::Type(Default::default(), Box::new(Type::Verbatim(code!(_))));
        let mut options = self.options.clone();
        if options.name.take().is_some() {
            options.derives = Default::default();
        }
        Header {
            options,
            function: Function {
                attrs: Vec::new(),
                visibility: syn::Visibility::Inherited,
                signature,
                body: None,
            },
            signature: Signature {
                parameters: Vec::new(),
                context: self.signature.context.clone(),
                boxes_by_callee: false,
            },
            aliases: self.aliases.clone(),
            lending: None,
            block: self.block.clone(),
            owner: None,
        }
    }

    /// That of one such block, so far without parameters. Its name has no number, which an edit would change.
    pub fn of_block(&self, id: BlockId, body: Group, at: Span) -> Header<'static> {
        let mut header = self.for_blocks();
        let name = &mut header.function.signature.ident;
        *name = quote::format_ident!("{name}_block", name = name.clone(), span = at);
        header
            .aliases
            .iter_mut()
            .for_each(|it| it.push_str("_block"));
        header.function.body = Some(body);
        header.block = Some(format!(
            "{}_{}",
            self.block.as_deref().unwrap_or_default(),
            id.0 + 1
        ));
        header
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
        let names_self = |code: proc_macro2::TokenStream| {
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
