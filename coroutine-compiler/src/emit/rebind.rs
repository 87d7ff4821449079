//! Brings the locals of a piece back, each in its own scope and in the order of declaration, so that
//! they drop in Rust's order however the piece ends.

use proc_macro2::TokenStream;
use syn::{Item, Stmt};

use super::Emitter;
use super::states::{Content, Field};
use crate::resolve::{Declaration, Declared, PARAMETERS};
use crate::saved::Form;
use crate::site::{LocalId, ScopeId};
use crate::syntax;

/// The locals that one piece starts with.
pub struct Arrival<'a> {
    emitter: &'a Emitter<'a>,
    piece: usize,
    /// What is in scope, outermost first.
    declarations: Vec<&'a Declaration>,
    /// The locals that the pattern of the variant binds under their own names.
    direct: Vec<LocalId>,
}

impl<'a> Arrival<'a> {
    /// `outermost` is the scope of the function's block, if its locals may outlive that block's tail.
    pub fn new(emitter: &'a Emitter<'a>, piece: usize, outermost: Option<ScopeId>) -> Self {
        let graph = emitter.graph;
        let mut declarations: Vec<_> = graph
            .declarations_from(graph.cuts[emitter.pieces[piece].cut].top)
            .collect();
        declarations.reverse();
        let mut arrival = Self {
            emitter,
            piece,
            declarations,
            direct: Vec::new(),
        };
        for declaration in &arrival.declarations {
            let Declared::Local(local) = declaration.what else {
                break;
            };
            let is_outer = declaration.scope == PARAMETERS || Some(declaration.scope) == outermost;
            let variables = &emitter.variables[local];
            let is_plain = variables.alias.is_none()
                && !emitter.plan.keeping[local].is_flagged
                && !arrival.is_redeclared(local);
            let is_hidden = graph.locals[local].shadows
                && arrival
                    .direct
                    .iter()
                    .any(|&other| graph.locals[other].spelling == graph.locals[local].spelling);
            if graph.locals[local].is_context
                || (is_plain && arrival.field(local).is_none_or(|field| field.is_resident))
            {
                continue;
            }
            if !is_outer || !is_plain || is_hidden {
                break;
            }
            arrival.direct.push(local);
        }
        arrival
    }

    pub fn field(&self, local: LocalId) -> Option<&'a Field> {
        let fields = &self.emitter.states.variants[self.piece].fields;
        fields
            .iter()
            .find(|field| matches!(field.content, Content::Local(id, _) if id == local))
    }

    pub fn form(&self, local: LocalId) -> Option<Form> {
        match self.field(local)?.content {
            Content::Local(_, form) => Some(form),
            Content::Child(_) => None,
        }
    }

    /// Whether the piece needs a variable for a local that arrives without a value in it.
    fn is_redeclared(&self, local: LocalId) -> bool {
        let census = &self.emitter.census[self.piece];
        match self.field(local) {
            Some(field) if field.is_resident && census.leaves_residence => true,
            _ => {
                self.form(local) != Some(Form::Value)
                    && census.mentioned.contains(&local)
                    && !self.emitter.graph.locals[local].is_context
            }
        }
    }

    /// For the pattern of the variant.
    pub fn allow_unused(&self) -> Option<TokenStream> {
        self.allow_unless_read(
            self.direct
                .iter()
                .copied()
                .filter(|&local| self.form(local) == Some(Form::Value)),
        )
    }

    /// A local that is unused in one piece may well be used in another.
    fn allow_unless_read(&self, locals: impl IntoIterator<Item = LocalId>) -> Option<TokenStream> {
        let (graph, census) = (self.emitter.graph, &self.emitter.census[self.piece]);
        let is_read =
            |local: LocalId| census.read.contains(&local) && !graph.locals[local].is_assigned;
        (!locals.into_iter().all(is_read)).then(|| code!(#[allow(unused_variables)]))
    }

    fn binding(&self, local: LocalId) -> TokenStream {
        let local = &self.emitter.graph.locals[local];
        // With a span of ours, rustc's errors would call the local a temporary.
        let (mutability, ident) = (
            local.mutable.then(|| syn::Token![mut](local.ident.span())),
            &local.ident,
        );
        code!(#mutability #ident)
    }

    /// What the pattern of the variant binds a field to.
    pub fn pattern(&self, field: &Field) -> Option<TokenStream> {
        let Content::Local(local, form) = field.content else {
            return None;
        };
        let variables = &self.emitter.variables[local];
        let (saved, cell) = (&variables.saved, &variables.cell);
        Some(match form {
            _ if !self.direct.contains(&local) => code!(#saved),
            Form::Value => self.binding(local),
            Form::Held | Form::Flag => code!(#cell),
        })
    }

    pub fn rebind(&self, scope: ScopeId) -> Vec<Stmt> {
        let mut stmts = Vec::new();
        for declaration in self
            .declarations
            .iter()
            .filter(|declaration| declaration.scope == scope)
        {
            match &declaration.what {
                Declared::Local(local) => stmts.extend(self.local(*local)),
                Declared::Import(import) => stmts.push(Stmt::Item(Item::Verbatim(
                    code!(#[allow(unused_imports)] #import),
                ))),
                Declared::Macro(definition, _) => stmts.push(Stmt::Item(Item::Verbatim(
                    code!(#[allow(unused_macros)] #definition),
                ))),
                // Had the name been a binding after all, it would not have been saved.
                Declared::Constant(name) => stmts.push(syntax::verbatim(
                    code!({ #[allow(unused_imports)] use #name as _; }),
                )),
                Declared::Unknown(_) => {}
            }
        }
        stmts
    }

    fn local(&self, local: LocalId) -> Option<Stmt> {
        let emitter = self.emitter;
        let variables = &emitter.variables[local];
        let (saved, cell, binding) = (&variables.saved, &variables.cell, self.binding(local));
        let (form, is_resident) = (
            self.form(local),
            self.field(local).is_some_and(|field| field.is_resident),
        );
        let is_start = self.piece == 0;
        let mut code = TokenStream::new();
        if self.direct.contains(&local) {
            code.extend(is_start.then(|| emitter.tie(local)));
        } else if form == Some(Form::Value) && !is_resident {
            let allow = self.allow_unless_read([local]);
            code.extend(code!(#allow let #binding = #saved;));
            code.extend([
                emitter.alias(local),
                if is_start {
                    emitter.tie(local)
                } else {
                    code!()
                },
            ]);
        } else if emitter.graph.locals[local].is_context {
            code.extend(is_start.then(|| emitter.tie(local)));
        } else {
            let leaves = is_resident && emitter.census[self.piece].leaves_residence;
            if self.is_redeclared(local)
                && (form != Some(Form::Held)
                    || emitter.census[self.piece].mentioned.contains(&local))
            {
                code.extend([
                    code!(#[allow(unused_variables)] let #binding;),
                    emitter.alias(local),
                    emitter.tie(local),
                ]);
            }
            match form {
                Some(Form::Held) if leaves => code.extend(code!(let #cell;)),
                Some(Form::Held) if !is_resident => code.extend(code!(let #cell = #saved;)),
                _ => {}
            }
        }
        code.extend(if form == Some(Form::Flag) {
            code!(let mut #cell = #saved;)
        } else {
            emitter.empty_flag(local)
        });
        (!code.is_empty()).then(|| syntax::verbatim(code))
    }
}

impl Emitter<'_> {
    fn alias(&self, local: LocalId) -> TokenStream {
        let Some(alias) = &self.variables[local].alias else {
            return code!();
        };
        let ident = &self.graph.locals[local].ident;
        code!(#[allow(unused_macros)] macro_rules! #alias { () => { #ident }; })
    }

    /// Makes every variable of one local have the same type.
    fn tie(&self, local: LocalId) -> TokenStream {
        let Some(ty) = &self.variables[local].ty else {
            return code!();
        };
        let ident = &self.graph.locals[local].ident;
        code!(__co::types_only!(#ty.is(&#ident););)
    }

    fn empty_flag(&self, local: LocalId) -> TokenStream {
        let variables = &self.variables[local];
        let (cell, Some(keeper)) = (
            &variables.cell,
            variables
                .keepers
                .first()
                .filter(|_| self.plan.keeping[local].is_flagged),
        ) else {
            return code!();
        };
        code!(let mut #cell = #keeper.empty();)
    }

    /// What follows the user's own declaration of these locals.
    pub(super) fn declared(&self, locals: &[LocalId]) -> Vec<Stmt> {
        // A flag must drop just where its local would, so the later bindings are declared after it.
        let mut follows_flag = false;
        let mut code = TokenStream::new();
        for &id in locals.iter().filter(|&&id| self.plan.keeping[id].crosses) {
            let local = &self.graph.locals[id];
            if follows_flag {
                let (mutability, ident) = (local.mutable.then(|| code!(mut)), &local.ident);
                code.extend(if local.initialised {
                    code!(#[allow(unused_variables)] let #mutability #ident = #ident;)
                } else {
                    let tie = code!(__co::types_only!(deferred.is(&#ident);););
                    code!(let deferred = __co::Type::new(); #tie let #mutability #ident; #tie)
                });
            }
            code.extend([self.alias(id), self.tie(id), self.empty_flag(id)]);
            follows_flag |= self.plan.keeping[id].is_flagged;
        }
        (!code.is_empty())
            .then(|| syntax::verbatim(code))
            .into_iter()
            .collect()
    }
}
