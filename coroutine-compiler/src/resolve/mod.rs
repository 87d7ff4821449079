//! Stage 2: binds every name to a local, a loop or "not ours", and builds the [tree](crate::tree).
//!
//! Nothing is moved yet. This is also where a yield that cannot suspend is refused.

mod adaptors;
mod blocks;
mod control;
mod expr;
mod known;
mod lifetimes;
mod macros;
mod recursion;
mod restart;
mod saved;
mod scope;
#[cfg(test)]
mod tests;

use proc_macro2::TokenStream;
use syn::{Ident, Type};

use self::lifetimes::{Borrowed, Merge};
use self::scope::Scopes;
use crate::ids::{BlockId, IdVec, LocalId, TargetId};
use crate::parse::{Header, Parameter, Signature};
use crate::prelude::*;
use crate::syntax::{Errors, Names};
use crate::tree::{Borrow, Expr, LetHead, Local, Role, Route, Stmt, Tables};

/// The output of this stage.
pub struct Resolved {
    pub body: Expr,
    pub tables: Tables,
    pub inputs: Inputs,
    pub notes: Notes,
}

/// The locals that the body starts with.
pub struct Inputs {
    pub context: Option<LocalId>,
    /// One for each parameter of the signature.
    pub parameters: Vec<LocalId>,
}

/// What the expansion as a whole must know of the body.
#[derive(Default)]
pub struct Notes {
    /// The arguments of `allow`s on code that suspends, which no single piece could carry.
    pub allowed: Vec<TokenStream>,
    /// Whether a `?` or a macro may return from the body.
    pub hides_returns: bool,
    /// Whether an unknown macro may do so, with any value.
    pub hides_outputs: bool,
    /// The macros of the runtime that the attribute consumed.
    pub consumed: Vec<Ident>,
    pub merges: Vec<Merge>,
    pub blocks: IdVec<BlockId, Header<'static>>,
    /// The locals of which a block names only parts.
    pub partly_named: Vec<(BlockId, LocalId)>,
    /// A token whose edition lowering has gone by, and whether it took that for 2024 or later.
    pub edition: Option<(proc_macro2::Span, bool)>,
    /// Whether the pieces may compile although the whole would not.
    pub needs_whole_check: bool,
    /// The same, but only if a loop does without its iterator.
    pub cursors_need_whole_check: bool,
}

struct Resolver<'a> {
    header: &'a Header<'a>,
    tables: Tables,
    notes: Notes,
    scopes: Scopes,
    borrowed: Vec<Borrowed>,
    /// The loops and labelled blocks that a jump from here can leave, outermost first.
    enclosing: Vec<TargetId>,
    /// Why nothing can suspend here, if so.
    barrier: Option<&'static str>,
    errors: Errors,
}

pub fn resolve(block: syn::Block, header: &Header<'_>, names: Names) -> syn::Result<Resolved> {
    let signature = &header.signature;
    let mut resolver = Resolver {
        header,
        tables: Tables {
            names,
            ..Tables::default()
        },

        notes: Notes::default(),
        scopes: Scopes::default(),
        borrowed: Vec::new(),
        enclosing: Vec::new(),
        barrier: None,
        errors: Errors::default(),
    };
    // The first scope is `PARAMETERS`.
    resolver.tables.scopes.next();
    let context = signature.context.as_ref().map(|context| {
        resolver.declare(Local {
            is_unique_reference: true,
            ..Local::new(&context.ident, Role::Context, false)
        })
    });
    let declare = |parameter| resolver.parameter(parameter);
    let parameters: Vec<_> = signature.parameters.iter().map(declare).collect();
    for parameter in &signature.parameters {
        resolver.check_default(&parameter.saved);
    }
    let each = signature.parameters.iter().zip(&parameters).enumerate();
    resolver.borrowed = each
        .filter_map(|(position, (parameter, &local))| Borrowed::new(parameter, position, local))
        .collect();
    let stmts = resolver.parameter_patterns(signature, &parameters);
    let mut body = resolver.block(block, Vec::new());
    resolver.tables.prepend(stmts, &mut body);
    resolver.check_state_aliases();
    resolver.errors.finish().map(|()| Resolved {
        body,
        tables: resolver.tables,
        inputs: Inputs {
            context,
            parameters,
        },
        notes: resolver.notes,
    })
}

impl Resolver<'_> {
    fn is_saved(&self) -> bool {
        self.header.options.derives.uses_serde()
    }

    /// The name under which the body has `self`.
    fn receiver(&self) -> Option<&Ident> {
        Some(&self.header.signature.receiver()?.ident)
    }

    fn parameter(&mut self, parameter: &Parameter) -> LocalId {
        let mut local = Local::new(&parameter.ident, Role::Written, parameter.mutable);
        if parameter.is_receiver {
            (local.role, local.name) = (Role::Receiver, "self".into());
        } else if !self.tables.names.is_written(&local.spelling) {
            local.role = Role::Operand;
        }
        local.note_reference(reference(&parameter.ty));
        if parameter.is_lent {
            (local.is_lent, local.route) = (true, Some(self.tables.routes.push(Route::Parameter)));
        }
        local.attrs.clone_from(&parameter.attrs);
        local.saved = parameter.saved.clone();
        self.declare(local)
    }

    /// Takes apart the parameters that are patterns. Those after the first are all bound again, since
    /// the order of declaration is the order of drops.
    fn parameter_patterns(&mut self, signature: &Signature, locals: &[LocalId]) -> Vec<Stmt> {
        let mut stmts = Vec::new();
        let parameters = signature.parameters.iter().zip(locals.iter().copied());
        for (parameter, mut local) in parameters.skip_while(|(it, _)| it.pattern.is_none()) {
            if !stmts.is_empty() && !parameter.is_lent {
                let argument = self.tables.mention(local);
                local = self.parameter(parameter);
                stmts.push(LetHead::of(self.tables.pattern(local)).with(argument));
            }
            if let Some(pat) = &parameter.pattern {
                let argument = self.tables.mention(local);
                stmts.push(LetHead::of(self.pattern(pat.clone(), false)).with(argument));
            }
        }
        stmts
    }

    /// Code that suspends is spread over several pieces, so its `allow`s go on the whole body.
    fn lift_attributes(&mut self, attrs: Vec<syn::Attribute>) {
        for attr in attrs {
            if let syn::Meta::List(list) = attr.meta
                && (list.path.is_ident("allow") || list.path.is_ident("expect"))
            {
                self.notes.allowed.push(list.tokens);
            }
        }
    }
}

fn reference(ty: &Type) -> Option<Borrow> {
    match ty {
        Type::Reference(reference) => Some(
            reference
                .mutability
                .map_or(Borrow::Shared, |_| Borrow::Unique),
        ),
        _ => None,
    }
}
