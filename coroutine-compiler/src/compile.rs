//! Runs the stages on one function, and on each `co::block!` in it.
//!
//! The first stage that finds a mistake ends the run. The function is then replaced by a stand-in with its
//! signature, so that its callers add no errors of their own.

use proc_macro2::TokenStream;

use crate::describe::{self, Description};
use crate::ids::IdVec;
use crate::parse::{Function, Header, Options, Owner, cfg, depth};
use crate::prelude::*;
use crate::print::{self, Printed, Printer};
use crate::syntax::{Names, tokens};
use crate::{Expansion, analyse, lower, parse, plan, resolve, simplify, split};

/// Expands `#[coroutine(options)]` on `item`.
#[must_use]
pub fn coroutine(options: TokenStream, item: TokenStream) -> Expansion {
    if let Err(error) = depth::check(&options) {
        return Expansion::failed(error, code!());
    }
    let has_conditions = tokens::contains(item.clone(), "cfg") && depth::check(&item).is_ok();
    if let Some(forked) = has_conditions.then(|| fork(&options, &item)).flatten() {
        return Expansion {
            tokens: forked,
            ..Expansion::default()
        };
    }
    let mut expansion = Expansion::default();
    let Printed { function, siblings } = function(options, item, None, &mut expansion);
    Expansion {
        tokens: code!(#siblings #function),
        ..expansion
    }
}

fn fork(options: &TokenStream, item: &TokenStream) -> Option<TokenStream> {
    let runtime = Options::parse(options.clone()).0.runtime();
    let function: syn::ItemFn = syn::parse2(item.clone()).ok()?;
    let attribute = code!(#[#runtime::coroutine(#options)]);
    cfg::fork(&function, &attribute, |function, visit| {
        visit(&mut function.sig, &mut function.block)
    })
}

/// Expands a function in which no `#[cfg]` is left. Its description or its errors go into `findings`.
pub fn function(
    options: TokenStream,
    item: TokenStream,
    owner: Option<&Owner>,
    findings: &mut Expansion,
) -> Printed {
    let mut alone = |error: syn::Error, rest: TokenStream| Printed {
        function: findings.absorb(Expansion::failed(error, rest)),
        siblings: code!(),
    };
    // A body that is too deep is never parsed, so its function can still have a fallback.
    let too_deep = depth::check(&item);
    if too_deep.is_err() {
        let mut head: Vec<_> = item.clone().into_iter().collect();
        head.pop();
        if let Err(error) = depth::check(&head.into_iter().collect()) {
            return alone(error, code!());
        }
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
    let (header, valid) = Header::read(options, function, owner, &mut names);
    match too_deep.and(valid).and_then(|()| compile(&header, names)) {
        Ok((printed, description)) => {
            findings.machines.extend(description);
            printed
        }
        Err(error) => {
            let printed = print::fallback(&header, &error);
            findings.report(error);
            printed
        }
    }
}

fn compile(header: &Header<'_>, names: Names) -> syn::Result<(Printed, Option<Description>)> {
    if header.function.body.is_none() {
        return Ok((print::declaration(header), None));
    }
    let mut printed = Ok(Printed::default());
    let description = stages(header, names, &mut |printer| printed = printer.function())?;
    Ok((printed?, Some(description)))
}

/// `print` writes the machine as a function or as a block.
fn stages(
    header: &Header<'_>,
    names: Names,
    print: &mut dyn FnMut(&Printer<'_>),
) -> syn::Result<Description> {
    let nothing = proc_macro2::Group::new(proc_macro2::Delimiter::Brace, code!());
    let parse = || parse::parse(header, header.function.body.as_ref().unwrap_or(&nothing));
    let parsed = parse()?;
    let resolved = resolve::resolve(parsed.block, header, names.clone())?;
    let (mut blocks, mut descriptions) = (IdVec::default(), Vec::new());
    for block in resolved.notes.blocks.values() {
        let print = &mut |printer: &Printer<'_>| _ = blocks.push(printer.block());
        descriptions.push(stages(block, names.clone(), print)?);
    }
    #[cfg(feature = "labels")]
    let conditions = plan::Conditions::of(&resolved);
    #[cfg(feature = "chart")]
    let charted = plan::Conditions::for_chart(&resolved);
    let lowered = lower::lower(resolved, header)?;
    let pieces = split::split(&lowered);
    let analysis = analyse::analyse(header, &lowered, &pieces)?;
    let machine = plan::plan(header, &lowered, &analysis, pieces)?;
    #[cfg(feature = "labels")]
    let machine = conditions.label(machine);
    let description = Description {
        blocks: descriptions,
        #[cfg(feature = "chart")]
        chart: charted.chart(&machine.variants),
        ..describe::describe(header, &lowered, &machine)
    };
    let simplified = simplify::simplify(machine, &lowered.tables, &analysis);
    // Lowering has taken the body apart, and few need it whole.
    let again = || resolve::resolve(parse()?.block, header, names);
    let whole = analysis.has_whole_check().then(again).transpose()?;
    let printer = Printer::new(
        header,
        &parsed.surroundings,
        &lowered,
        &analysis,
        &simplified,
        whole.as_ref().map(|whole| &whole.body),
        &blocks,
    );
    print(&printer);
    Ok(description)
}
