//! What stands in for a coroutine that has an error, so that its callers add none of their own.

use super::Printed;
use super::named_type::Named;
use crate::parse::Header;
use crate::prelude::*;

pub fn fallback(header: &Header<'_>, error: &syn::Error) -> Printed {
    let private = header.private();
    let named = header
        .options
        .name
        .as_ref()
        .filter(|_| header.check().is_ok())
        .and_then(|name| Named::new(header, name).ok());
    let (signature, code, siblings) = if let Some(named) = named {
        // In a module with a `compile_error!`, rustc keeps quiet about an import that fails, and
        // then about whatever a caller does with its name.
        let (name, visibility) = (&header.options.name, &header.function.visibility);
        (
            named.signature.clone(),
            code!(#private::never()),
            code!(#visibility use self::__failed::#name;),
        )
    } else {
        let (output, wrap) = header.wrapper(&[]);
        let stub = header.lending_value(code!(#private::Stub::new()));
        (header.rewritten(output), code!(#wrap(#stub)), code!())
    };
    let code = code!(#![allow(unused_variables)] #code);
    let (function, error) = (header.function(&signature, &code), error.to_compile_error());
    Printed {
        function,
        siblings: code!(#error #siblings),
    }
}
