//! What stands in for a coroutine that has an error, so that its callers add none of their own.

use super::Printed;
use super::named_type::Named;
use crate::parse::Header;

pub fn fallback(header: &Header<'_>, error: &syn::Error) -> Printed {
    let private = header.private();
    // rust-analyzer still gets the body, with its parameters, to complete and to navigate in.
    let parameters = header
        .function
        .signature
        .inputs
        .iter()
        .filter_map(|input| match input {
            syn::FnArg::Typed(syn::PatType { pat, ty, .. }) => {
                Some(code!(let #pat: #ty = #private::never();))
            }
            syn::FnArg::Receiver(_) => None,
        });
    let body = &header.function.body;
    let mut code = code! {
        #![allow(unexpected_cfgs, unused_variables)]
        #[cfg(rust_analyzer)]
        let _ = || { #(#parameters)* #body };
    };
    let named = header
        .options
        .name
        .as_ref()
        .filter(|_| header.check().is_ok())
        .and_then(|name| Named::new(header, name).ok());
    let (signature, siblings) = if let Some(named) = named {
        code.extend(code!(#private::never()));
        // In a module with a `compile_error!`, rustc keeps quiet about an import that fails, and
        // then about whatever a caller does with its name.
        let (name, visibility) = (&header.options.name, &header.function.visibility);
        (
            named.signature.clone(),
            code!(#visibility use self::__failed::#name;),
        )
    } else {
        let (output, wrap) = header.wrapper(&[]);
        let stub = header.lending_value(code!(#private::Stub::new()));
        code.extend(code!(#wrap(#stub)));
        (header.rewritten(output), code!())
    };
    let (function, error) = (header.function(&signature, &code), error.to_compile_error());
    Printed {
        function,
        siblings: code!(#error #siblings),
    }
}
