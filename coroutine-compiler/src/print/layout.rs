//! Writes the constant that describes the states to `inspect`.

use std::ops::Range;

use proc_macro2::{Literal, Span, TokenStream};

use super::Printer;
use crate::plan::NameList;
use crate::prelude::*;
use crate::syntax;

pub fn range(range: &Range<usize>) -> TokenStream {
    let (start, end) = (
        Literal::usize_unsuffixed(range.start),
        Literal::usize_unsuffixed(range.end),
    );
    code!(#start..#end)
}

impl Printer<'_> {
    pub(super) fn layout(&self) -> TokenStream {
        // `line!` reports the place of its own tokens, unless they come from a macro.
        let line = |at: Span| quote::quote_spanned!(at=> __co::line!());
        let shared_name = |index: usize| quote::format_ident!("NAMES{}", index + 1);
        let names = |names: &[std::rc::Rc<str>]| {
            let names = names.iter().map(|name| Literal::string(name));
            code!(&[#(#names),*])
        };
        let list = |list: &NameList| match list {
            NameList::Own(own) => (!own.is_empty()).then(|| names(own)),
            NameList::Part(index, part) => {
                let (name, part) = (shared_name(*index), range(part));
                Some(code!(__co::part(#name, #part)))
            }
        };
        let states = self.machine.states().zip(&self.machine.names.states).map(|(state, [used, held])| {
            let (name, line) = (syntax::spelling(&state.name), line(self.lowered.cuts[state.cut].span));
            let [used, held] = [used, held].map(|names| list(names).into_iter());
            let (child, next) = (state.child().map(|child| &*child.label).into_iter(), state.successors.iter().map(range));
            // One string keeps the expansion short, and no label has a line break.
            let conditions = (!state.conditions.is_empty()).then(|| state.conditions.join("\n")).into_iter();
            let asks_again = self.asks_again(state).then(|| code!(.asks_again()));
            code!(__co::state(#name, #line) #asks_again #(.uses(#used))* #(.holds(#held))* #(.runs(#child))* #(.when(#conditions))* .then(&[#(#next),*]))
        });
        let function = &self.header.function;
        let (name, at) = (
            syntax::spelling(&function.signature.ident),
            function.signature.ident.span(),
        );
        let end = line(
            function
                .body
                .as_ref()
                .map_or(at, proc_macro2::Group::span_close),
        );
        let file = quote::quote_spanned!(at=> __co::file!());
        let layout = code! {
            &__co::layout(#name, #file, &[#(#states,)* __co::end("Done", #end), __co::end("Panicked", #end)])
        };
        let shared = self
            .machine
            .names
            .shared
            .iter()
            .enumerate()
            .map(|(index, list)| {
                let (name, list) = (shared_name(index), names(list));
                code!(const #name: &[&__co::str] = #list;)
            });
        if self.machine.names.shared.is_empty() {
            layout
        } else {
            code!({ #(#shared)* #layout })
        }
    }
}
