//! Writes both sides of a loan: the signature of a function with `#[lent]` parameters, and what a parent
//! does to hand a child its references at each step.
//!
//! ```text
//! State::Yield1 { child, total } => {
//!     let output = match step(&mut Lender::<NAME, _>(child).with((loan.first().argument(&mut *total), ..))) { .. };
//! ```

use proc_macro2::{Literal, Span, TokenStream};
use syn::{Ident, Type};

use super::questions::route;
use super::user::Writer;
use super::{Printer, numbered};
use crate::collections::sort_by_key;
use crate::ids::{LocalId, PointId};
use crate::parse::{Header, Parameter};
use crate::plan::{Reach, Variant};
use crate::prelude::*;
use crate::syntax::{self, Digest, tokens::as_generated};
use crate::tree::{ChildCall, Route};

/// `(a, (b, ()))`
fn list(parts: impl DoubleEndedIterator<Item = TokenStream>) -> TokenStream {
    parts.rfold(code!(()), |rest, first| code!((#first, #rest)))
}

fn hash(name: &str) -> Literal {
    let mut digest = Digest::default();
    digest.word(name);
    Literal::u64_unsuffixed(digest.0)
}

impl Header<'_> {
    /// A list with a part for each parameter.
    fn each_parameter(
        &self,
        lent: &dyn Fn(&Parameter, &syn::TypeReference) -> TokenStream,
        other: &TokenStream,
    ) -> TokenStream {
        list(self.signature.parameters.iter().map(|it| match &it.ty {
            Type::Reference(reference) if it.is_lent => lent(it, reference),
            _ => other.clone(),
        }))
    }

    pub(super) fn loan_type(&self) -> TokenStream {
        let private = self.private();
        let lent = |_: &Parameter, reference: &syn::TypeReference| {
            let referent = match &*reference.elem {
                Type::Paren(inner) => &inner.elem,
                _ => &reference.elem,
            };
            match reference.mutability {
                Some(_) => code!(#private::ByMut<#referent>),
                None => code!(#private::ByRef<#referent>),
            }
        };
        self.each_parameter(&lent, &code!(#private::NotLent))
    }

    /// The machine's type with the references beside it, if any are lent.
    pub(super) fn lending_type(&self, machine: TokenStream) -> TokenStream {
        if self.lending.is_none() {
            return machine;
        }
        let (private, loan) = (self.private(), self.loan_type());
        let references = self.each_parameter(&|_, ty| code!(#ty), &code!(#private::Gone));
        let name = hash(&syntax::spelling(&self.function.signature.ident));
        code!(#private::Lending<#loan, #references, #machine, #name>)
    }

    /// The same for its value.
    pub(super) fn lending_value(&self, machine: TokenStream) -> TokenStream {
        if self.lending.is_none() {
            return machine;
        }
        let private = self.private();
        let argument = |parameter: &Parameter, _: &_| {
            let argument = self.argument(parameter);
            code!(#argument)
        };
        let references = self.each_parameter(&argument, &code!(#private::Gone));
        code!(#private::lending(#references, #machine))
    }

    /// Lists what the machine's type may depend on: all but the lent lifetimes.
    pub(super) fn captures(&self) -> TokenStream {
        let lending = self.lending.as_ref();
        let mut names: Vec<_> = self.generic_parameters().map(syntax::name_of).collect();
        let of_trait = lending
            .and_then(|it| it.of_trait.clone())
            .unwrap_or_default();
        let mut of_trait = of_trait.into_iter().peekable();
        while of_trait.peek().is_some() {
            let name = of_trait.by_ref();
            names.push(
                name.take_while(|it| !syntax::tokens::is_punct(it, ','))
                    .collect(),
            );
        }
        sort_by_key(&mut names, |name| !name.to_string().starts_with('\''));
        let at = lending.map_or_else(Span::call_site, |it| it.at);
        quote::quote_spanned!(at=> + use<#(#names),*>)
    }

    /// The arguments of a call of the function itself, as a function of the lent lifetime.
    pub fn own_arguments(&self) -> TokenStream {
        let arguments = self.signature.parameters.iter().map(|it| match &it.ty {
            Type::Reference(syn::TypeReference { mutability, .. }) if it.is_lent => {
                code!(&'l #mutability _)
            }
            _ => code!(_),
        });
        code!(dyn for<'l> __co::Arguments<'l, Is = (#(#arguments,)*)>)
    }
}

/// The variable that stands for the parameters of a child's function.
fn loan(point: PointId) -> Ident {
    numbered("loan", point.0)
}

/// The same for the parameters from this position on.
fn parameters(point: PointId, position: usize) -> TokenStream {
    let loan = loan(point);
    (0..position).fold(code!(#loan), |list, _| code!(#list.rest()))
}

pub fn parameter(point: PointId, position: usize) -> TokenStream {
    let parameters = parameters(point, position);
    code!(#parameters.first())
}

impl Printer<'_> {
    /// Takes the references out of the context of a machine that is lent any.
    pub(super) fn take_loan(&self) -> Option<TokenStream> {
        self.header.lending.as_ref()?;
        let parameters = self.lowered.inputs.parameters.iter();
        let pattern = list(parameters.map(|&id| match self.tables.locals[id].is_lent {
            true => {
                let saved = &self.machine.variables[id].saved;
                code!(#saved)
            }
            false => code!(_),
        }));
        let input = self.input_parameter();
        Some(code!(let (#pattern, #input) = lent.parts();))
    }

    /// A lent parameter, borrowed for one arm.
    pub(super) fn lent_again(&self, local: LocalId) -> TokenStream {
        let saved = &self.machine.variables[local].saved;
        match self.tables.locals[local].is_unique_reference {
            true => code!(&mut *#saved),
            false => code!(#saved),
        }
    }

    fn lending_call(&self, point: PointId) -> Option<&ChildCall> {
        let call = self.tables.points[point].call.as_ref();
        call.filter(|call| call.routes.iter().any(Option::is_some))
    }

    pub(super) fn declare_loans(&self) -> TokenStream {
        let points = self.tables.points.ids();
        let loans: Vec<_> = (points
            .filter(|&it| self.lending_call(it).is_some())
            .map(loan))
        .collect();
        let import = (!loans.is_empty()).then(|| {
            code!(
                use __co::{LendsNothing as _, OtherParameter as _};
            )
        });
        code!(#import #(let #loans = __co::Type::NEW;)*)
    }

    /// Takes those references from a new child that will be made again.
    pub(super) fn split(&self, point: PointId, child: TokenStream) -> TokenStream {
        let Some(call) = self.lending_call(point) else {
            return child;
        };
        let route = |id: &Option<_>| match id.and_then(|id| self.route(id)) {
            // If it is not made again there is an error, which a second about serde would only bury.
            _ if self.lowered.is_loaded => code!(__co::DROPPED),
            Some(route) => code!(#route),
            None => code!(__co::KEPT),
        };
        let (name, loan, routes) = (
            hash(&call.callee),
            loan(point),
            list(call.routes.iter().map(route)),
        );
        let at = self.tables.points[point].span;
        code!(at => __co::Lender::<#name, _>(#child).split(#loan, #routes))
    }

    /// The child with its references, and the statements that must come before.
    pub(super) fn child_with_loan(
        &self,
        point: PointId,
        state: &Variant,
    ) -> Option<[TokenStream; 2]> {
        let call = self.lending_call(point)?;
        let mut writer = Writer::new(self, &self.machine.arms[0]);
        let reaches = self.machine.decisions.reaches.get(&state.cut).into_iter();
        let reaches: Vec<_> = (reaches
            .flatten()
            .map(|it| self.reach(&mut writer, it, state)))
        .collect();
        let mut again = parameters(point, call.routes.len());
        again = code!(#again.none());
        for (position, id) in call.routes.iter().enumerate().rev() {
            let parameter = parameter(point, position);
            let mut value = code!(#parameter.none());
            if let Some(id) = *id
                && let (Route::Lent(lent), Some(route)) = (&self.tables.routes[id], self.route(id))
            {
                let source = writer.expr(&lent.source);
                let steps = code!(.__towards_self().__towards_self().__towards_self().found());
                let made = match lent.is_receiver {
                    false => code!(#parameter.argument(#source)),
                    true => code!({
                        let is_unique = #parameter.is_unique();
                        use __co::{FollowPointer as _, StayAtValue as _};
                        __co::either!(
                            is_unique,
                            #parameter.unique_receiver(#parameter.look_up(&mut #source) #steps),
                            #parameter.shared_receiver(#parameter.look_up(&#source) #steps)
                        )
                    }),
                };
                value = code!(__co::either!(#route, #made, #value));
            }
            again = code!((#value, #again));
        }
        let (name, at) = (hash(&call.callee), self.tables.points[point].span);
        let imports = self.analysis.graph.imports_at(state.cut);
        let imports = as_generated(code!(#(#imports)*), usize::MAX);
        Some([
            code!(#imports #(#reaches)*),
            code!(at => &mut __co::Lender::<#name, _>(child).with(#again)),
        ])
    }

    /// Whether a step of the state's child borrows this local from the enum.
    pub(super) fn is_reached(&self, state: &Variant, local: LocalId) -> bool {
        let loans = &self.analysis.routes.needs[local].loans;
        loans.iter().any(|loan| loan.cut == state.cut)
    }

    /// A `&mut` to what the state has of the local, if anything.
    fn stored(&self, local: LocalId, state: &Variant) -> Option<TokenStream> {
        let variables = &self.machine.variables[local];
        let field = state.fields.iter().find(|it| it.local() == Some(local))?;
        let (saved, slot) = (&variables.saved, self.slot_of(local));
        Some(
            match (
                variables.decisions.first().filter(|_| field.is_cell()),
                field.is_in_slot,
            ) {
                (Some(decision), true) => code!(#decision.place(&mut #slot)),
                (Some(decision), false) => code!(#decision.place(#saved)),
                (None, true) => code!(#slot.get_mut()),
                (None, false) => code!(#saved),
            },
        )
    }

    /// Gives each local's `reference` a `&mut` to it.
    fn reach(&self, writer: &mut Writer<'_>, reach: &Reach, state: &Variant) -> TokenStream {
        let (variables, is_needed) = (&self.machine.variables, route(reach.answer()));
        let (locals, code) = match *reach {
            Reach::Stored(ref local, _) => {
                let (reference, lent) = (&variables[*local].reference, self.lent_again(*local));
                let code = match self.stored(*local, state) {
                    None if self.tables.locals[*local].is_lent => {
                        code!(let #reference = &mut { #lent };)
                    }
                    stored => {
                        let ty = self.type_of(*local);
                        let stored = stored.unwrap_or_else(|| code!(#ty.borrowed()));
                        code!(let #reference; __co::either!(#is_needed, #reference = #stored, ());)
                    }
                };
                (std::slice::from_ref(local), code)
            }
            Reach::Remade(id, ref locals, _) => {
                let references: Vec<_> =
                    locals.iter().map(|&it| &variables[it].reference).collect();
                let values: Vec<_> = locals
                    .iter()
                    .map(|&it| variables[it].alias.clone())
                    .collect();
                let saved = locals
                    .iter()
                    .zip(&references)
                    .filter_map(|(&local, reference)| {
                        let is_used =
                            |it: &crate::plan::Field| it.local() == Some(local) && it.is_used;
                        let stored = self
                            .stored(local, state)
                            .filter(|_| state.fields.iter().any(is_used))?;
                        Some(code!(#reference = #stored;))
                    });
                let (route, remade) = (self.route(id), writer.remade(id, locals, &values));
                let code = code! {
                    #(let (#references, mut #values);)*
                    __co::either!(#is_needed, __co::either!(#route, { #remade; #(#references = &mut #values;)* }, { #(#saved)* }), ());
                };
                (&locals[..], code)
            }
        };
        for &local in locals {
            (writer.in_place).insert(local, variables[local].reference.clone());
        }
        code
    }
}
