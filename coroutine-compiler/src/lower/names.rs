//! Makes the locals for values that must outlive a yield and have no name.
//!
//! Their names show in `Debug` output and are part of the save format.

use proc_macro2::Span;
use syn::Pat;

use super::Lowerer;
use crate::ids::LocalId;
use crate::prelude::*;
use crate::syntax;
use crate::tree::{Expr, Intrinsic, Local, Purpose, Role};

impl Lowerer {
    /// Several locals may be shown under one name, but no two variables get the same.
    pub(super) fn generate(&mut self, name: &str, role: Role, mutable: bool, at: Span) -> LocalId {
        let ident = syntax::located(&self.tables.names.claim(name), at);
        self.tables.locals.push(Local {
            name: self.tables.names.unwritten(name).into(),
            ..Local::new(&ident, role, mutable)
        })
    }

    /// `temporary1` or `operand1`, counted from the start of the outermost statement.
    pub(super) fn numbered(&mut self, role: Role, purpose: Purpose, at: Span) -> LocalId {
        let is_temporary = role == Role::Temporary;
        let name = match is_temporary {
            true => format!("temporary{}", self.counts.temporaries + 1),
            false => format!("operand{}", self.counts.operands + 1),
        };
        let local = self.generate(&name, role, is_temporary, at);
        self.tables.locals[local].purpose = Some(purpose);
        match is_temporary {
            true => self.counts.temporaries += 1,
            false => self.count_operand(local),
        }
        local
    }

    pub(super) fn count_operand(&mut self, local: LocalId) {
        self.tables.operands.push((local, self.counts.operands));
        self.counts.operands += 1;
    }

    /// `x_iter` for the variable `x`: a name that tells the reader of `Debug` output what it is.
    pub(super) fn named_for(
        &mut self,
        variable: Option<std::rc::Rc<str>>,
        suffix: &'static str,
        role: Role,
        mutable: bool,
        at: Span,
    ) -> LocalId {
        let Some(variable) = variable else {
            return self.generate(suffix, role, mutable, at);
        };
        let local = self.generate(&format!("{variable}_{suffix}"), role, mutable, at);
        self.tables.locals[local].named_after = Some((variable, suffix));
        local
    }

    pub(super) fn new_witness(&mut self, name: &str, at: Span) -> LocalId {
        self.generate(name, Role::Witness, false, at)
    }

    /// Returns something that has the type of `value`, for a test to ask about.
    pub(super) fn witness(&mut self, value: &mut Expr) -> Expr {
        let witness = self.new_witness("value", value.span());
        *value = value.take().regrouped().inside(Intrinsic::Like(witness));
        self.tables.mention(witness)
    }
}

pub(super) fn first_variable(pat: &Pat) -> Option<std::rc::Rc<str>> {
    let first = syntax::bindings(pat, false).into_iter().next()?;
    Some(syntax::spelling(&first.ident).into())
}
