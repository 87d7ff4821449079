//! Writes aliases into the user's source.

use std::collections::{BTreeMap, BTreeSet};
use std::{fs, io};

use cargo_coroutine::{Cfg, Site, Source};
use syn::spanned::Spanned;
use syn::visit::{self, Visit};

use super::fix::{Alias, Item};
use super::program::Program;
use crate::{file, report};

/// Says how many it has written. Those in code that a macro makes are left.
pub fn write(aliases: &BTreeSet<Alias<'_>>, program: &Program<'_>) -> io::Result<usize> {
    let (mut files, mut count) = (BTreeMap::<_, Vec<_>>::new(), 0);
    for alias in aliases {
        if let Some((name, path, line)) = program.locate(alias.site) {
            files.entry((name, path)).or_default().push((line, alias));
        }
    }
    for ((name, path), aliases) in files {
        let source = file::read(&path)?;
        let (sites, mut text) = (
            source.coroutines().unwrap_or_default(),
            fs::read_to_string(&path)?,
        );
        let placed = aliases.into_iter().filter_map(|(line, alias)| {
            let site = sites.iter().find(|site| site.line == line)?;
            Some((
                offset(&alias.on, site, &source)?,
                format!("#[saved(alias = {:?})]", alias.name),
            ))
        });
        let (placed, before): (BTreeSet<_>, _) = (placed.collect(), count);
        for (at, attribute) in placed.into_iter().rev() {
            let (head, position) = (&source.text()[..at], source.position(at));
            if head.trim_end().ends_with(&attribute) {
                continue;
            }
            let indent = &head[head.rfind('\n').map_or(0, |end| end + 1)..];
            let gap = match (indent.trim().is_empty(), text.contains("\r\n")) {
                (false, _) => " ".to_owned(),
                (true, true) => format!("\r\n{indent}"),
                (true, false) => format!("\n{indent}"),
            };
            text.insert_str(source.offset_in_file(at), &format!("{attribute}{gap}"));
            report::note(format_args!(
                "wrote `{attribute}` at {name}:{}",
                position.line
            ));
            count += 1;
        }
        if count > before {
            fs::write(&path, text)
                .map_err(|error| io::Error::other(format!("cannot write `{name}`: {error}")))?;
        }
    }
    Ok(count)
}

/// Where the attribute goes: directly before the item, and so after its earlier aliases.
fn offset(item: &Item, site: &Site, source: &Source) -> Option<usize> {
    let function: syn::ImplItemFn = syn::parse_str(&source.text()[site.range.clone()]).ok()?;
    let inside = match item {
        Item::Function => match &function.vis {
            syn::Visibility::Inherited => start(&function.sig),
            visibility => start(visibility),
        },
        Item::Local(name) => {
            let mut declarations = Declarations(name, Vec::new());
            declarations.visit_impl_item_fn(&function);
            let [only] = declarations.1[..] else {
                return None;
            };
            only
        }
        Item::State(name) => {
            let states = site.compile(&Cfg::default()).ok()?.description?.states;
            let at = states
                .iter()
                .find(|state| state.name == *name)?
                .span
                .byte_range()
                .start;
            // The macro may be called by a path.
            let is_in_path = |letter: char| letter.is_alphanumeric() || "_:".contains(letter);
            return Some(source.text()[..at].trim_end_matches(is_in_path).len());
        }
    };
    Some(site.range.start + inside)
}

fn start(syntax: &impl Spanned) -> usize {
    syntax.span().byte_range().start
}

/// The places that declare just this name.
struct Declarations<'a>(&'a str, Vec<usize>);

impl Declarations<'_> {
    fn note(&mut self, pat: &syn::Pat, at: usize) {
        match pat {
            syn::Pat::Ident(binding) if binding.ident == self.0 => self.1.push(at),
            syn::Pat::Type(typed) => self.note(&typed.pat, at),
            _ => {}
        }
    }
}

impl Visit<'_> for Declarations<'_> {
    fn visit_fn_arg(&mut self, argument: &syn::FnArg) {
        if let syn::FnArg::Typed(typed) = argument {
            self.note(&typed.pat, start(&typed.pat));
        }
    }

    fn visit_local(&mut self, local: &syn::Local) {
        self.note(&local.pat, start(&local.let_token));
        visit::visit_local(self, local);
    }

    fn visit_expr_for_loop(&mut self, node: &syn::ExprForLoop) {
        self.note(
            &node.pat,
            node.label.as_ref().map_or(start(&node.for_token), start),
        );
        visit::visit_expr_for_loop(self, node);
    }

    fn visit_item(&mut self, _: &syn::Item) {}
}
