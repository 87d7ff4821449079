//! Writes the generated statements that stand between the user's.

use proc_macro2::TokenStream;

use crate::ids::LocalId;
use crate::plan::{Action, SlotPath};
use crate::print::user::Writer;

impl Writer<'_> {
    /// `mut name`, as the user declared it.
    pub fn binding(&self, local: LocalId) -> TokenStream {
        let (is_named, local) = (
            self.arm.named.contains(&local),
            &self.printer.tables.locals[local],
        );
        // With a span of ours, rustc's errors would call the local a temporary.
        let (mutability, ident) = (
            (local.mutable && is_named).then(|| syn::Token![mut](local.ident.span())),
            &local.ident,
        );
        code!(#mutability #ident)
    }

    /// `mut name_flag`, or `name_held`.
    pub fn cell_binding(&self, local: LocalId) -> TokenStream {
        let machine = self.printer.machine;
        let (mutability, cell) = (
            machine.is_flagged[local].then(|| code!(mut)),
            &machine.variables[local].cell,
        );
        code!(#mutability #cell)
    }

    /// A local that is unused in one arm may well be used in another.
    pub fn allow_unread(&self, local: LocalId) -> Option<TokenStream> {
        let is_written = !self.printer.tables.locals[local].is_generated();
        (is_written && self.arm.unread.contains(&local)).then(|| code!(#[allow(unused_variables)]))
    }

    pub(super) fn action(&mut self, action: &Action<'_>) -> TokenStream {
        let printer = self.printer;
        let (variables, locals) = (&printer.machine.variables, &printer.tables.locals);
        match *action {
            Action::Bind {
                local,
                is_cell,
                slot,
            } => {
                let saved = &variables[local].saved;
                let value = match slot.map(|slot| printer.slot(slot)) {
                    None => code!(#saved),
                    Some(slot) if is_cell => code!(__co::take_cell(&mut #slot)),
                    Some(slot) => code!(#slot.take()),
                };
                let binding = if is_cell {
                    self.cell_binding(local)
                } else {
                    self.binding(local)
                };
                let allow = self.allow_unread(local).filter(|_| !is_cell);
                code!(#allow let #binding = #value;)
            }
            Action::Guard(group) => {
                let (guard, slots) = (
                    &printer.machine.slots.groups[group].guard,
                    printer.group_path(group),
                );
                code!(let #guard = __co::Scoped(&mut #slots);)
            }
            Action::Borrow {
                slot,
                fills,
                has_own_name,
            } => self.borrow(slot, fills, has_own_name),
            Action::Release(slot) => {
                self.in_place.remove(&slot.local);
                let (variable, slot) = (
                    self.reach(slot.local, locals[slot.local].ident.span()),
                    printer.slot(slot),
                );
                code!(#variable = #slot.take();)
            }
            Action::Declare(local) => {
                let binding = self.binding(local);
                code!(#[allow(unused_variables)] let #binding;)
            }
            Action::Redeclare(local) => {
                let (binding, ident) = (self.binding(local), &locals[local].ident);
                if printer.analysis.graph.locals[local].is_initialised {
                    return code!(#[allow(unused_variables)] let #binding = #ident;);
                }
                let tie = code!(__co::types_only!(deferred.is(&#ident);););
                code!(let deferred = __co::Type::NEW; #tie let #binding; #tie)
            }
            Action::Hide(local) => {
                let ident = &locals[local].ident;
                code!(#[allow(unused_variables)] let #ident: __co::Infallible;)
            }
            Action::Alias(local) => {
                let (alias, ident) = (&variables[local].alias, &locals[local].ident);
                code!(#[allow(unused_macros)] macro_rules! #alias { () => { #ident }; })
            }
            Action::Tie(local, slot) => {
                let (ty, ident) = (printer.type_of(local), &locals[local].ident);
                let value = slot
                    .map(|slot| printer.slot(slot))
                    .map_or_else(|| code!(&#ident), |slot| code!(#slot.get()));
                code!(__co::types_only!(#ty.is(#value););)
            }
            Action::EmptyFlag(local) => {
                let (flag, decision) = (&variables[local].cell, &variables[local].decisions[0]);
                code!(let mut #flag = (#decision.empty)();)
            }
            Action::Stores(edge) => self.stores(edge).unwrap_or_default(),
            // Another arm may be the one that uses it.
            Action::Import(import) => code!(#[allow(unused_imports)] #import),
            Action::Macro(definition) => code!(#[allow(unused_macros)] #definition),
            Action::Constant(name) => code!({ #[allow(unused_imports)] use #name as _; }),
        }
    }

    fn borrow(&mut self, slot: SlotPath, fills: bool, has_own_name: bool) -> TokenStream {
        let (id, printer) = (slot.local, self.printer);
        let (local, slot) = (&printer.tables.locals[id], printer.slot(slot));
        let ident = &local.ident;
        let reference = if has_own_name {
            ident
        } else {
            &printer.machine.variables[id].reference
        };
        self.in_place.insert(id, reference.clone());
        match (fills, local.mutable) {
            (true, true) => code!(let #reference = #slot.insert(#ident);),
            (true, false) => code!(let #reference = &*#slot.insert(#ident);),
            (false, true) => code!(let #reference = #slot.get_mut();),
            (false, false) => code!(let #reference = #slot.get();),
        }
    }
}
