//! Runs the stages on one function.

use proc_macro2::TokenStream;

use crate::emit::{self, Compiled, Expansion, Header};
use crate::input::{Function, Options, Owner, Signature, cfg, depth};
use crate::syntax::Names;
use crate::{prepare, resolve, saved, spill, split};

/// Expands `#[coroutine(options)]` on `item`.
pub fn coroutine(options: TokenStream, item: TokenStream) -> TokenStream {
    if let Err(error) = depth::check(&options) {
        return error.into_compile_error();
    }
    let forked = depth::check(&item)
        .ok()
        .filter(|()| crate::tokens::contains(item.clone(), "cfg"))
        .and_then(|()| {
            let runtime = Options::parse(options.clone()).0.runtime();
            let function: syn::ItemFn = syn::parse2(item.clone()).ok()?;
            cfg::fork(
                &function,
                &code!(#[#runtime::coroutine(#options)]),
                |function, visit| visit(&mut function.sig, &mut function.block),
            )
        });
    forked.unwrap_or_else(|| {
        let Expansion { function, siblings } = function(options, item, None);
        code!(#siblings #function)
    })
}

/// Expands a function in which no `#[cfg]` is left.
pub fn function(options: TokenStream, item: TokenStream, owner: Option<&Owner>) -> Expansion {
    let alone = |error: syn::Error, rest: TokenStream| {
        let error = error.into_compile_error();
        Expansion {
            function: code!(#error #rest),
            siblings: code!(),
        }
    };
    // A body that is too deep is never parsed, so its function can still have a fallback.
    let too_deep = depth::check(&item);
    let mut head: Vec<_> = item.clone().into_iter().collect();
    head.pop();
    if let Err(error) = depth::check(&head.into_iter().collect()) {
        return alone(error, code!());
    }
    let mut function = match Function::parse(item.clone()) {
        Ok(function) => function,
        Err(error) => return alone(error, if too_deep.is_ok() { item } else { code!() }),
    };
    let mut names = Names::default();
    match &mut function.body {
        Some(body) if too_deep.is_err() => {
            *body = proc_macro2::Group::new(body.delimiter(), code!())
        }
        _ => names = Names::used_in(item),
    }
    let written = names.clone();
    let (options, valid_options) = Options::parse(options);
    let (signature, valid_signature) = Signature::analyse(&function.signature, &mut names);
    let header = Header {
        options: &options,
        function: &function,
        signature: &signature,
        owner,
    };
    let expansion = too_deep
        .and(valid_options)
        .and(valid_signature)
        .and_then(|()| compile(&header, &written, names));
    expansion.unwrap_or_else(|error| emit::fallback(&header, error))
}

fn compile(header: &Header<'_>, written: &Names, names: Names) -> syn::Result<Expansion> {
    let (options, signature) = (header.options, header.signature);
    let Some(braces) = &header.function.body else {
        return match &options.name {
            Some(name) => Err(syn::Error::new(
                name.span(),
                "`name =` needs a body to make the enum from; remove it here",
            )),
            None => Ok(Expansion {
                function: header.function(&header.rewritten(header.wrapper().0), &code!()),
                siblings: code!(),
            }),
        };
    };
    let (inner_attrs, block) = prepare::parse(braces)?;
    let mut body = prepare::prepare(block, signature, options.derives.uses_serde(), &names)?;
    spill::spill(&mut body, signature, options.derives.uses_serde(), &names)?;
    let graph = resolve::resolve(
        &mut body,
        signature,
        written,
        header.function.signature.ident.span(),
    )?;
    let pieces = split::split(&mut body, &graph);
    let plan = saved::plan(&graph, &pieces, options.name.is_some())?;
    emit::emit(
        header,
        Compiled {
            inner_attrs,
            body,
            graph,
            pieces,
            plan,
        },
        names,
    )
}
