//! Spells jumps, with a label only where one is needed.

use proc_macro2::{Span, TokenStream};
use syn::Lifetime;

use super::Writer;
use crate::ids::TargetId;
use crate::prelude::*;
use crate::print::keyword;

/// Something that a `break` or a `continue` can name.
#[derive(Clone, Copy, PartialEq)]
pub enum Construct {
    Loop(TargetId),
    /// A block whose end is that of the target.
    Block(TargetId),
    /// The same round a loop and what is stored when it runs out, which a `break` must skip.
    Exit(TargetId),
    /// A block whose end is that of the current iteration.
    Iteration(TargetId),
    Chain,
    NoHiddenJumps,
    Dispatch,
}

pub(super) struct Open {
    construct: Construct,
    /// The user's own label, which stays because a macro may name it.
    written: Option<Lifetime>,
    is_named: bool,
    depth: usize,
}

impl Construct {
    fn is_loop(self) -> bool {
        matches!(self, Self::Loop(_) | Self::Dispatch)
    }
}

impl Writer<'_> {
    /// Writes what is inside a construct. Also returns its label and the colon, if it needs them.
    pub fn inside(
        &mut self,
        construct: Construct,
        written: Option<&Lifetime>,
        write: impl FnOnce(&mut Self) -> TokenStream,
    ) -> (Option<TokenStream>, TokenStream) {
        let is_named = written.is_some() || !construct.is_loop();
        self.open.push(Open {
            construct,
            written: written.cloned(),
            is_named,
            depth: self.open.len(),
        });
        let code = write(self);
        let label = self
            .open
            .pop()
            .filter(|open| open.is_named)
            .map(|open| self.label(&open));
        (label.map(|label| code!(#label:)), code)
    }

    /// Ours are hygienic, so that a macro cannot hide a jump out of a loop that suspends.
    fn label(&self, open: &Open) -> Lifetime {
        let tables = self.printer.tables;
        let numbered = |role: &str, target: TargetId| match &tables.targets[target].label {
            Some(label) => format!(
                "{}_{role}{}",
                crate::syntax::spelling(&label.ident),
                target.0 + 1
            ),
            None => format!("{role}{}", target.0 + 1),
        };
        let name = match (open.construct, &open.written) {
            (_, Some(written)) => return written.clone(),
            (Construct::Loop(target), _) => numbered("loop", target),
            (Construct::Block(target), _) => numbered("block", target),
            (Construct::Exit(target), _) => numbered("exit", target),
            (Construct::Iteration(target), _) => numbered("iteration", target),
            (Construct::Chain, _) => format!("chain{}", open.depth),
            (Construct::NoHiddenJumps, _) => format!("no_hidden_jumps{}", open.depth),
            (Construct::Dispatch, _) => "dispatch".to_owned(),
        };
        Lifetime::new(
            &format!("'{}", tables.names.unwritten(&name)),
            Span::mixed_site(),
        )
    }

    /// `break` or `continue`, with its label, to the innermost construct that `is_target`.
    pub fn jump(
        &mut self,
        at: Span,
        is_continue: bool,
        is_labelled: bool,
        is_target: &dyn Fn(Construct) -> bool,
    ) -> TokenStream {
        self.changes += 1;
        let Some(position) = self.open.iter().rposition(|open| is_target(open.construct)) else {
            return code!(at => __co::never());
        };
        let is_loop = self.open[position].construct.is_loop();
        let word = keyword(
            if is_continue && is_loop {
                "continue"
            } else {
                "break"
            },
            at,
        );
        if is_loop && !is_labelled && position + 1 == self.open.len() {
            return code!(#word);
        }
        self.open[position].is_named = true;
        let label = self.label(&self.open[position]);
        code!(#word #label)
    }

    pub(super) fn user_jump(&mut self, jump: crate::tree::Jump) -> TokenStream {
        let target = jump.target;
        let has_exit = self
            .open
            .iter()
            .any(|open| open.construct == Construct::Exit(target));
        self.jump(
            jump.token,
            jump.is_continue,
            jump.is_labelled,
            &|construct| match construct {
                Construct::Exit(it) | Construct::Block(it) => it == target && !jump.is_continue,
                Construct::Loop(it) => it == target && (jump.is_continue || !has_exit),
                Construct::Iteration(it) => it == target && jump.is_continue,
                _ => false,
            },
        )
    }
}
