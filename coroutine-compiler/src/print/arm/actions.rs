//! Writes the generated statements that stand between the user's.

use proc_macro2::TokenStream;
use syn::{Ident, Pat};

use crate::ids::{LocalId, RouteId};
use crate::plan::{Action, SlotPath, Variables, older};
use crate::prelude::*;
use crate::print::user::Writer;
use crate::print::{import, macro_definition};
use crate::syntax::{self, tokens::as_generated};
use crate::tree::{Reborrow, Role};

impl Writer<'_> {
    fn is_mutable(&self, local: LocalId) -> bool {
        self.arm.refilled.contains(&local)
            || (self.printer.tables.locals[local].mutable && self.arm.named.contains(&local))
    }

    /// `mut name`, as the user declared it.
    pub fn binding(&self, local: LocalId) -> TokenStream {
        let ident = &self.printer.tables.locals[local].ident;
        // With a span of ours, rustc's errors would call the local a temporary.
        let mutability = self
            .is_mutable(local)
            .then(|| syn::Token![mut](ident.span()));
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
                code!(let #binding = #value;)
            }
            Action::Lend(local) => {
                let (ident, reference) = (&locals[local].ident, printer.lent_again(local));
                code!(let #ident = #reference; _ = &#ident;)
            }
            Action::Guard(group) => {
                let (guard, slots) = (
                    &printer.machine.slots.groups[group].guard,
                    printer.group_path(group),
                );
                code!(let #guard = __co::Scoped(&mut #slots);)
            }
            Action::Unpack { local, slot } => {
                let Variables {
                    saved, is_there, ..
                } = &variables[local];
                let ident = &locals[local].ident;
                let cell = slot
                    .map(|slot| printer.slot(slot))
                    .map_or_else(|| code!(#saved), |slot| code!(__co::take_cell(&mut #slot)));
                let mut value = code!(#is_there.take(#cell));
                if let Some(place) =
                    older::place_of(local, printer.tables).filter(|_| printer.lowered.is_loaded)
                {
                    let (place, decision) = (self.expr(place), &variables[local].decisions[0]);
                    value = code!(__co::or_copy_late!(#decision, #is_there, #cell, #place));
                }
                code!(__co::either!(#is_there, { #ident = #value; _ = &#ident }, ());)
            }
            Action::Remake(route, ref bindings) => self.remake(route, bindings),
            Action::Restore(route, local) => {
                let (ident, remade) = (&locals[local].ident, &variables[local].reference);
                self.if_remade(route, local, code!({ #ident = #remade; _ = &#ident }))
            }
            Action::Borrow {
                slot,
                fills,
                has_own_name,
                is_optional,
            } => self.borrow(slot, fills, has_own_name, is_optional),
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
                code!(let #binding;)
            }
            Action::Touch {
                local,
                has_value,
                is_written,
            } => {
                let is_mutable = match is_written {
                    true => locals[local].mutable,
                    false => self.is_mutable(local),
                };
                let (ident, mutability) = (&locals[local].ident, is_mutable.then(|| code!(mut)));
                let borrow = code!(&#mutability #ident);
                match has_value {
                    true => code!(_ = #borrow;),
                    false => code!(__co::touch!(#ident, #borrow);),
                }
            }
            Action::Redeclare(local) => {
                let (binding, ident) = (self.binding(local), &locals[local].ident);
                if printer.analysis.graph.locals[local].is_initialised {
                    return code!(let #binding = #ident;);
                }
                let tie = code!(__co::types_only!(deferred.is(&#ident);););
                code!(let deferred = __co::Type::NEW; #tie let #binding; #tie)
            }
            Action::Hide(local) => {
                let ident = &locals[local].ident;
                code!(let #ident: __co::Infallible; __co::touch!(#ident, &#ident);)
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
            Action::Import(item) => import(item),
            Action::Macro(item) => macro_definition(item),
            Action::Constant(name) => as_generated(code!({ use #name as _; }), 1),
        }
    }

    /// The variables that it fills have names of their own, since a binding may hide what the source names.
    fn remake(&mut self, route: RouteId, bindings: &[LocalId]) -> TokenStream {
        let variables = &self.printer.machine.variables;
        let names = bindings.iter().map(|&it| variables[it].reference.clone());
        let names: Vec<_> = names.collect();
        let (remade, route) = (
            self.remade(route, bindings, &names),
            self.printer.route(route),
        );
        code!(#(let #names;)* __co::either!(#route, #remade, ());)
    }

    /// Evaluates the source of a route, and gives these of its bindings to the variables `remade`.
    pub fn remade(
        &mut self,
        route: RouteId,
        bindings: &[LocalId],
        remade: &[Ident],
    ) -> TokenStream {
        let printer = self.printer;
        let Some(
            reborrow @ Reborrow {
                source, pattern, ..
            },
        ) = printer.tables.routes[route].reborrow()
        else {
            return code!();
        };
        let matched = |source: TokenStream, pattern: &Pat, first: usize| {
            let idents = bindings[first..]
                .iter()
                .map(|&it| &printer.tables.locals[it].ident);
            let (idents, remade): (Vec<_>, _) = (idents.collect(), &remade[first..]);
            let select = |pat: &Pat| {
                matches!(pat, Pat::Ident(name) if idents.contains(&&name.ident))
                    .then(|| code!(#pat))
            };
            let Some(narrowed) = syntax::narrowed(pattern, &select) else {
                return code!(());
            };
            code! {
                match #source { #[allow(non_shorthand_field_patterns)] #narrowed => { #(#remade = #idents;)* } _ => __co::lost_borrow() }
            }
        };
        let mut source = self.expr(source);
        if let Pat::Type(syn::PatType { ty, .. }) = pattern {
            source = code!({ let coerced: #ty = #source; coerced });
        }
        let resumed = matched(source, pattern, 0);
        let (Some((cursor, item)), Some(of_loop)) = (self.seek(route, "current"), &reborrow.cursor)
        else {
            return resumed;
        };
        let (iter, ty) = (reborrow.bindings[0], printer.type_of(reborrow.bindings[0]));
        let item = code!((__co::seek::item_of(__co::type_of!(#ty), #item)));
        let sought = matched(item, &of_loop.pattern, usize::from(bindings[0] == iter));
        code!(__co::either!(#cursor, #sought, #resumed))
    }

    /// The route of a loop's cursor, and what asks that for an item.
    pub fn seek(&mut self, route: RouteId, method: &str) -> Option<(Ident, TokenStream)> {
        let (route, cursor) = self.printer.cursor(route)?;
        let (items, position) = (self.expr(&cursor.items), self.expr(&cursor.position));
        let method = Ident::new(method, proc_macro2::Span::mixed_site());
        let item = code!(__co::seek::Seeks::#method((#route.token)(), #items, &mut #position));
        Some((route, item))
    }

    /// The code, on the first way of the route. A loop with a cursor has no iterator even there.
    pub fn if_remade(&self, id: RouteId, local: LocalId, mut code: TokenStream) -> TokenStream {
        let is_iterator = self.printer.tables.locals[local].role == Role::Iterator;
        if let Some((cursor, _)) = self.printer.cursor(id).filter(|_| is_iterator) {
            code = code!(__co::either!(#cursor, (), #code));
        }
        let route = self.printer.route(id);
        code!(__co::either!(#route, #code, ());)
    }

    fn borrow(
        &mut self,
        slot: SlotPath,
        fills: bool,
        has_own_name: bool,
        is_optional: bool,
    ) -> TokenStream {
        let (id, printer) = (slot.local, self.printer);
        let (local, slot) = (&printer.tables.locals[id], printer.slot(slot));
        let ident = &local.ident;
        let reference = if has_own_name {
            ident
        } else {
            &printer.machine.variables[id].reference
        };
        self.in_place.insert(id, reference.clone());
        self.slots.insert(id, slot.clone());
        if is_optional {
            let is_there = &printer.machine.variables[id].is_there;
            let shared = (!local.mutable).then(|| code!(&*));
            return code!(let #reference; __co::touch!(#reference, &#reference); __co::either!(#is_there, #reference = #shared #is_there.place(&mut #slot), ()););
        }
        let binding = match (fills, local.mutable) {
            (true, true) => code!(let #reference = #slot.insert(#ident);),
            (true, false) => code!(let #reference = &*#slot.insert(#ident);),
            (false, true) => code!(let #reference = #slot.get_mut();),
            (false, false) => code!(let #reference = #slot.get();),
        };
        // Its only use may be on a way that is not taken, or a store that its slot spares it.
        let may_be_unused = !printer.tables.routes.values().is_empty()
            || !printer.analysis.keeping[id].last_calls.is_empty();
        let touch = (has_own_name && may_be_unused).then(|| code!(_ = &#reference;));
        code!(#binding #touch)
    }
}
