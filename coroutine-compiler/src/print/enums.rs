//! Writes the enums that hold the locals. The macro cannot name the type of a local, so each field gets a
//! type parameter, which rustc infers.

use proc_macro2::{Span, TokenStream};
use syn::Ident;

use super::Printer;
use crate::collections::Map;

use crate::plan::{Content, Field, Machine, Variant};
use crate::prelude::*;
use crate::syntax::Names;
use crate::tree::{Role, Tables};

/// Each mention of a generic enum leaves rustc an open bound for each parameter that is not inferred
/// yet, and it returns to all of them after every expression. From this many fields on, the enum has
/// one parameter: a tuple inside `Shared`, whose bounds all mentions have in common.
pub const MANY_FIELDS: usize = 12;

/// The type parameter that stands for each field and each slot.
pub struct Parameters {
    fields: Map<Content, Ident>,
    /// In the order of the slots.
    slots: Vec<Ident>,
}

impl Parameters {
    pub fn new(machine: &Machine<'_>, tables: &Tables) -> Self {
        let (mut names, mut fields) = (Names::used_in(code!(Cx Self)), Map::default());
        for field in machine.variants.iter().flat_map(Variant::inline) {
            let suffix = if field.is_cell() { "Held" } else { "" };
            if !fields.contains_key(&field.content) {
                fields.insert(
                    field.content,
                    names.claim(&format!("{}{suffix}", camel_case(&field.label))),
                );
            }
        }
        let slots = machine.slots.all.iter();
        let slots = slots.map(|slot| {
            names.claim(&format!(
                "{}Slot",
                camel_case(&tables.locals[slot.local].name)
            ))
        });
        Self {
            slots: slots.collect(),
            fields,
        }
    }

    pub fn of(&self, field: &Field) -> &Ident {
        &self.fields[&field.content]
    }

    pub fn of_slots(&self) -> &[Ident] {
        &self.slots
    }
}

fn camel_case(name: &str) -> String {
    let capitalise = |word: &str| {
        let mut characters = word.chars();
        let first = characters.next().map(|first| first.to_ascii_uppercase());
        first.into_iter().chain(characters).collect::<String>()
    };
    let name: String = name.split('_').map(capitalise).collect();
    if name.starts_with(|first: char| first.is_ascii_uppercase()) {
        name
    } else {
        format!("Local{name}")
    }
}

impl Printer<'_> {
    /// The type parameter of each of these fields.
    pub(super) fn parameters_of(&self, fields: &[&Field]) -> Vec<&Ident> {
        fields.iter().map(|it| self.parameters.of(it)).collect()
    }

    /// One of each of the state enum's own fields.
    pub(super) fn state_fields(&self) -> Vec<&Field> {
        Field::distinct(self.machine.states().flat_map(Variant::inline))
    }

    pub(super) fn field_name(&self, field: &Field) -> Ident {
        let local = field.local().map(|local| &self.tables.locals[local]);
        let mut name = match local {
            Some(local) if local.role == Role::Receiver || local.spelling == field.label => {
                local.ident.clone()
            }
            _ => Ident::new(&field.label, Span::call_site()),
        };
        name.set_span(Span::call_site());
        name
    }

    /// `{ a: value, b, .. }`, for a pattern or a constructor. A pattern can leave fields out.
    pub(super) fn fields(
        &self,
        variant: &Variant,
        value: &mut dyn FnMut(&Field) -> Option<TokenStream>,
    ) -> TokenStream {
        let (mut parts, mut is_complete) = (Vec::new(), true);
        for field in variant.inline() {
            let Some(value) = value(field) else {
                is_complete = false;
                continue;
            };
            let name = self.field_name(field);
            let is_shorthand = name == value.to_string().trim_start_matches("mut ");
            parts.push(if is_shorthand {
                value
            } else {
                code!(#name: #value)
            });
        }
        parts.extend((!is_complete).then(|| code!(..)));
        if parts.is_empty() {
            code!()
        } else {
            code!({ #(#parts),* })
        }
    }

    /// A variant's declaration. Fields drop in the order written, so the innermost local comes first.
    pub(super) fn declare(
        &self,
        variant: &Variant,
        ty: &dyn Fn(&Field) -> TokenStream,
    ) -> TokenStream {
        let field = |field: &Field| {
            let (name, ty) = (self.field_name(field), ty(field));
            code!(#name: #ty)
        };
        let (name, fields): (_, Vec<_>) =
            (&variant.name, variant.inline().rev().map(field).collect());
        if fields.is_empty() {
            code!(#name)
        } else {
            code!(#name { #(#fields),* })
        }
    }

    /// An enum with a type parameter for each of its fields, or for [many](MANY_FIELDS) a tuple of them.
    fn generic_enum(
        &self,
        attrs: &TokenStream,
        name: &str,
        variants: &[&Variant],
        others: &TokenStream,
    ) -> TokenStream {
        let fields = Field::distinct(variants.iter().flat_map(|variant| variant.inline()));
        let parameters = self.parameters_of(&fields);
        let (name, types) = (
            self.header.item(name),
            self.header.item(&format!("{name}Types")),
        );
        let is_tuple = parameters.len() >= MANY_FIELDS;
        let ty = |field: &Field| match self.parameters.of(field) {
            parameter if is_tuple => code!(T::#parameter),
            parameter => code!(#parameter),
        };
        let variants = variants.iter().map(|variant| self.declare(variant, &ty));
        if !is_tuple {
            let parameters = generics(parameters);
            return code!(#attrs enum #name #parameters { #(#variants,)* #others });
        }
        code! {
            trait #types { #(type #parameters;)* }
            impl<#(#parameters),*> #types for (#(#parameters,)*) { #(type #parameters = #parameters;)* }
            impl<T: #types> #types for __co::Shared<T> { #(type #parameters = T::#parameters;)* }
            #attrs enum #name<T: #types> { #(#variants,)* #others }
        }
    }

    /// The state enum, with this for each of its fields' types.
    pub(super) fn state_type(&self, argument: &dyn Fn(&Ident) -> TokenStream) -> TokenStream {
        let fields = self.state_fields();
        let arguments = fields
            .iter()
            .map(|field| argument(self.parameters.of(field)));
        let arguments = if fields.len() >= MANY_FIELDS {
            Some(code!(<__co::Shared<(#(#arguments,)*)>>))
        } else {
            generics(arguments)
        };
        let states = &self.states;
        code!(#states #arguments)
    }

    /// The type of `next`, if rustc must be told that its parameter is a tuple.
    pub(super) fn block_annotation(&self) -> Option<TokenStream> {
        let fields = Field::distinct(self.machine.blocks().flat_map(Variant::inline));
        let holes = fields.iter().map(|_| code!(_));
        let blocks = &self.block_enum;
        (fields.len() >= MANY_FIELDS).then(|| code!(: #blocks<__co::Shared<(#(#holes,)*)>>))
    }

    pub(super) fn state_enum(&self) -> TokenStream {
        let derive = self
            .header
            .options
            .derives
            .clone
            .map(|_| code!(#[derive(__co::Clone)]));
        let states: Vec<_> = self.machine.states().collect();
        self.generic_enum(
            &code!(#derive),
            "CoroutineState",
            &states,
            &code!(Done, Panicked),
        )
    }

    /// The enum in which one arm hands its locals to the next.
    pub(super) fn block_enum(&self) -> Option<TokenStream> {
        let blocks: Vec<_> = self.machine.blocks().collect();
        (!blocks.is_empty()).then(|| self.generic_enum(&code!(), "Block", &blocks, &code!(Resume)))
    }
}

/// `<A, B>`, or nothing.
pub fn generics<T: quote::ToTokens>(
    parameters: impl IntoIterator<Item = T>,
) -> Option<TokenStream> {
    let parameters: Vec<_> = parameters.into_iter().collect();
    (!parameters.is_empty()).then(|| code!(<#(#parameters),*>))
}
