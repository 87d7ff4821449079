//! Runs the stages on a function's source, for their unit tests.

use crate::analyse::{Analysis, analyse};
use crate::ids::LocalId;
use crate::lower::{Lowered, lower};
use crate::parse::{Function, Header, Parsed, parse};
use crate::plan::{Machine, plan};
use crate::prelude::*;
use crate::resolve::{Resolved, resolve};
use crate::split::split;
use crate::syntax::Names;
use crate::tree::Tables;

pub fn header(options: &str, source: &str) -> (Header<'static>, Names) {
    let item: proc_macro2::TokenStream = source.parse().unwrap();
    let (function, mut names) = (Function::parse(item.clone()).unwrap(), Names::used_in(item));
    let (header, valid) = Header::read(options.parse().unwrap(), function, None, &mut names);
    valid.unwrap();
    (header, names)
}

pub fn parsed(header: &Header<'_>) -> syn::Result<Parsed> {
    parse(header, header.function.body.as_ref().unwrap())
}

pub fn resolved(source: &str) -> syn::Result<Resolved> {
    let (header, names) = header("", source);
    resolve(parsed(&header)?.block, &header, names)
}

pub fn lowered(source: &str) -> Lowered {
    lower(resolved(source).unwrap(), &header("", source).0).unwrap()
}

pub fn analysed(source: &str, check: impl FnOnce(&Lowered, &Analysis<'_>)) {
    let lowered = lowered(source);
    check(
        &lowered,
        &analyse(&header("", source).0, &lowered, &split(&lowered)).unwrap(),
    );
}

pub fn planned(
    options: &str,
    source: &str,
    check: impl for<'a> FnOnce(&Lowered, &Analysis<'a>, Machine<'a>),
) {
    let header = header(options, source).0;
    let lowered = lower(resolved(source).unwrap(), &header).unwrap();
    let pieces = split(&lowered);
    let analysis = analyse(&header, &lowered, &pieces).unwrap();
    check(
        &lowered,
        &analysis,
        plan(&header, &lowered, &analysis, pieces).unwrap(),
    );
}

/// The names of the locals, with a space between them.
pub fn names(tables: &Tables, locals: impl IntoIterator<Item = LocalId>) -> String {
    let names: Vec<_> = locals
        .into_iter()
        .map(|local| &*tables.locals[local].name)
        .collect();
    names.join(" ")
}
