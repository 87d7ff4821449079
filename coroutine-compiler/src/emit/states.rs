//! The variants of the generated enums, and their fields.

use std::collections::{HashMap, HashSet};

use proc_macro2::{Span, TokenStream};
use syn::Ident;
use syn::ext::IdentExt;

use super::Header;
use crate::resolve::Graph;
use crate::saved::{Form, Plan, Saved};
use crate::site::{CutId, LocalId, Point, PointId};
use crate::split::{Entry, Piece};
use crate::syntax::Names;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Content {
    Local(LocalId, Form),
    Child(PointId),
}

#[derive(Clone)]
pub struct Field {
    pub name: Ident,
    /// How `Debug` and saves show it.
    pub label: String,
    pub content: Content,
    pub is_used: bool,
    pub is_resident: bool,
}

/// The entry of one piece: a variant of the state enum, or for a join or a head, of `__Block`.
pub struct Variant {
    pub name: Ident,
    pub entry: Entry,
    pub cut: CutId,
    /// In order of declaration, and a child last.
    pub fields: Vec<Field>,
    pub residence: Option<usize>,
    /// Whether its name survives an edit of the body.
    pub is_stable: bool,
}

impl Variant {
    pub fn is_state(&self) -> bool {
        matches!(self.entry, Entry::Start | Entry::Resume(_))
    }

    pub fn child(&self) -> Option<&Field> {
        self.fields
            .last()
            .filter(|field| matches!(field.content, Content::Child(_)))
    }

    /// The fields that move out on every step.
    pub fn moved(&self) -> impl DoubleEndedIterator<Item = &Field> {
        self.fields.iter().filter(|field| !field.is_resident)
    }
}

/// The variant that all states of a loop with resident locals share.
pub struct Shared {
    pub name: Ident,
    /// The enum of those states, and the field that holds it.
    pub inner: Ident,
    pub at: Ident,
    pub fields: Vec<Field>,
}

pub struct States {
    /// The state enum, as the transition names it.
    pub name: Ident,
    /// By piece.
    pub variants: Vec<Variant>,
    pub by_cut: HashMap<CutId, usize>,
    /// By residence.
    pub shared: Vec<Shared>,
    /// The type parameter that stands for each content.
    parameters: HashMap<Content, Ident>,
}

impl States {
    pub fn new(
        header: &Header<'_>,
        points: &[Point],
        graph: &Graph,
        plan: &Plan,
        pieces: &[Piece],
    ) -> Self {
        let given = points.iter().flat_map(|point| &point.name);
        let mut names = Names::used_in(code!(#(#given)*));
        let mut claim =
            |name: String| Ident::new(&names.claim(&name).to_string(), Span::call_site());
        let mut shared = Vec::new();
        for (index, residence) in plan.residences.iter().enumerate() {
            let mut fields = fields_of(graph, &residence.residents);
            fields.iter_mut().for_each(|field| field.is_resident = true);
            let taken = fields.iter().map(|field| &field.name);
            let (name, at) = (
                claim(format!("Loop{}", index + 1)),
                Names::used_in(code!(#(#taken)*)).free("at"),
            );
            shared.push(Shared {
                inner: quote::format_ident!("__{name}"),
                name,
                at,
                fields,
            });
        }
        let (mut yields, mut blocks) = (0, 0);
        let mut variants = Vec::new();
        for piece in pieces {
            let mut fields = fields_of(graph, &plan.saved[piece.cut]);
            let residence = plan.residence_of(graph, piece.cut);
            for resident in residence.iter().flat_map(|&index| &shared[index].fields) {
                for field in fields
                    .iter_mut()
                    .filter(|field| field.content == resident.content)
                {
                    (field.name, field.is_resident) = (resident.name.clone(), true);
                }
            }
            let (name, is_stable) = match piece.entry {
                Entry::Start => (Ident::new("Start", Span::call_site()), true),
                Entry::Resume(id) => {
                    yields += 1;
                    if points[id].is_child {
                        let taken = fields.iter().map(|field| &field.name);
                        let name = Names::used_in(code!(#(#taken)*)).free("child");
                        fields.push(Field {
                            label: name.to_string(),
                            name,
                            content: Content::Child(id),
                            is_used: true,
                            is_resident: false,
                        });
                    }
                    (
                        points[id]
                            .name
                            .clone()
                            .unwrap_or_else(|| claim(format!("Yield{yields}"))),
                        points[id].name.is_some(),
                    )
                }
                Entry::Join | Entry::Head(_) => {
                    blocks += 1;
                    (
                        quote::format_ident!(
                            "{}{blocks}",
                            if piece.entry == Entry::Join {
                                "Join"
                            } else {
                                "Head"
                            }
                        ),
                        false,
                    )
                }
            };
            variants.push(Variant {
                name,
                entry: piece.entry,
                cut: piece.cut,
                fields,
                residence,
                is_stable,
            });
        }

        let mut names = Names::default();
        let mut parameters = HashMap::new();
        for field in variants.iter().flat_map(|variant| &variant.fields) {
            let suffix = if matches!(field.content, Content::Local(_, Form::Held | Form::Flag)) {
                "Held"
            } else {
                ""
            };
            parameters
                .entry(field.content)
                .or_insert_with(|| names.claim(&format!("T{}{suffix}", camel_case(&field.label))));
        }
        let name = header
            .options
            .name
            .clone()
            .unwrap_or_else(|| Ident::new("__State", Span::call_site()));
        let by_cut = pieces
            .iter()
            .enumerate()
            .map(|(index, piece)| (piece.cut, index))
            .collect();
        Self {
            name,
            variants,
            by_cut,
            shared,
            parameters,
        }
    }

    pub fn at(&self, cut: CutId) -> &Variant {
        &self.variants[self.by_cut[&cut]]
    }

    pub fn states(&self) -> impl Iterator<Item = &Variant> + Clone {
        self.variants.iter().filter(|variant| variant.is_state())
    }

    pub fn parameter(&self, field: &Field) -> &Ident {
        &self.parameters[&field.content]
    }

    /// One field for each content, in order of first appearance.
    pub fn distinct<'a>(fields: impl IntoIterator<Item = &'a Field>) -> Vec<&'a Field> {
        let mut seen = HashSet::new();
        fields
            .into_iter()
            .filter(|field| seen.insert(field.content))
            .collect()
    }

    pub fn parameters_of<'a>(&self, fields: impl IntoIterator<Item = &'a Field>) -> Vec<&Ident> {
        Self::distinct(fields)
            .into_iter()
            .map(|field| self.parameter(field))
            .collect()
    }

    /// A pattern or a constructor for a whole state, however it is nested. `value` gives each field's
    /// part; a pattern can leave fields out.
    pub fn shape(
        &self,
        state: &Variant,
        enum_: &TokenStream,
        value: &dyn Fn(&Field) -> Option<TokenStream>,
    ) -> TokenStream {
        let name = &state.name;
        let moved = list(state.moved(), value, None);
        let Some(shared) = state.residence.map(|index| &self.shared[index]) else {
            return code!(#enum_::#name #moved);
        };
        let Shared {
            name: outer,
            inner,
            at,
            ..
        } = shared;
        let residents = list(
            state.fields.iter().filter(|field| field.is_resident),
            value,
            Some(code!(#at: #inner::#name #moved)),
        );
        code!(#enum_::#outer #residents)
    }
}

/// `{ a: value, b, .. }`
pub fn list<'a>(
    fields: impl Iterator<Item = &'a Field>,
    value: &dyn Fn(&Field) -> Option<TokenStream>,
    first: Option<TokenStream>,
) -> TokenStream {
    let mut is_complete = true;
    let mut parts: Vec<_> = first.into_iter().collect();
    for field in fields {
        let name = &field.name;
        match value(field) {
            Some(value) if *name == value.to_string().trim_start_matches("mut ") => {
                parts.push(value)
            }
            Some(value) => parts.push(code!(#name: #value)),
            None => is_complete = false,
        }
    }
    parts.extend((!is_complete).then(|| code!(..)));
    if parts.is_empty() {
        code!()
    } else {
        code!({ #(#parts),* })
    }
}

/// The innermost local of each name keeps it, and those that it shadows get a number.
fn fields_of(graph: &Graph, saved: &[Saved]) -> Vec<Field> {
    let own_names: HashSet<_> = saved
        .iter()
        .map(|saved| &graph.locals[saved.local].spelling)
        .collect();
    let mut taken = HashSet::new();
    let field = |saved: &Saved| {
        let local = &graph.locals[saved.local];
        let (mut name, mut label) = (local.ident.clone(), local.name.clone());
        name.set_span(Span::call_site());
        let mut number = 1;
        while !taken.insert(name.unraw().to_string()) || (number > 1 && own_names.contains(&label))
        {
            number += 1;
            label = format!("{}_{number}", local.spelling);
            name = Ident::new(&label, Span::call_site());
        }
        Field {
            name,
            label,
            content: Content::Local(saved.local, saved.form),
            is_used: saved.is_used,
            is_resident: false,
        }
    };
    let mut fields: Vec<_> = saved.iter().rev().map(field).collect();
    fields.reverse();
    fields
}

fn camel_case(name: &str) -> String {
    let capitalise = |word: &str| {
        let mut characters = word.chars();
        characters
            .next()
            .map(|first| first.to_ascii_uppercase())
            .into_iter()
            .chain(characters)
            .collect::<String>()
    };
    name.split('_').map(capitalise).collect()
}
