//! The variants of the generated enums, and their fields.
//!
//! Each piece has one variant, with a field for each local that is saved where the piece begins. A field is
//! labelled with the name of its local, and a shadowed local gets a number as well.

use std::ops::Range;
use std::rc::Rc;

use proc_macro2::Span;
use syn::Ident;

use super::{Context, Slots};
use crate::analyse::{Form, Saved};
use crate::collections::{Map, Set};
use crate::ids::{CutId, LocalId, PointId};
use crate::prelude::*;
use crate::split::Entry;
use crate::syntax::{Errors, Names};
use crate::tree::{Role, Tables};

/// Marks what the label of a transition leaves out.
pub const GAP: &str = "…";

/// The entry of one piece: a variant of the state enum, or for a join point or a head, of `__Block`.
pub struct Variant {
    pub name: Ident,
    pub entry: Entry,
    pub cut: CutId,
    /// In order of declaration, and a child last.
    pub fields: Vec<Field>,
    /// Whether it is `Start`, or has a name that the user gave it.
    pub is_named: bool,
    /// The states that a step from here can end in, as runs of their positions. `Done` comes last.
    pub successors: Vec<Range<usize>>,
    /// A label for each successor. There are none if it has only one successor, or too many.
    pub conditions: Vec<String>,
}

#[derive(Clone)]
pub struct Field {
    /// How `Debug` and saves show it.
    pub label: Rc<str>,
    pub content: Content,
    pub is_used: bool,
    /// Whether a flag is full if it has room at all.
    pub is_sure: bool,
    /// If so, it is no field of the variant itself.
    pub is_in_slot: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Content {
    Local(LocalId, Form),
    Child(PointId),
}

impl Variant {
    pub fn child(&self) -> Option<&Field> {
        self.fields.last().filter(|field| field.local().is_none())
    }

    /// Whether a step can get here from another arm. A child takes its first step in the step that starts it.
    pub fn is_jumped_to(&self) -> bool {
        !self.entry.is_state() || self.child().is_some()
    }

    /// The fields of the variant itself.
    pub fn inline(&self) -> impl DoubleEndedIterator<Item = &Field> + Clone {
        self.fields.iter().filter(|field| !field.is_in_slot)
    }
}

impl Field {
    pub fn local(&self) -> Option<LocalId> {
        match self.content {
            Content::Local(local, _) => Some(local),
            Content::Child(_) => None,
        }
    }

    pub fn form(&self) -> Option<Form> {
        match self.content {
            Content::Local(_, form) => Some(form),
            Content::Child(_) => None,
        }
    }

    /// Whether it holds a local that may or may not be there.
    pub fn is_cell(&self) -> bool {
        matches!(
            self.content,
            Content::Local(_, Form::Optional | Form::Held | Form::Flag)
        )
    }

    /// Where the user's source declares what it holds.
    pub fn span(&self, tables: &Tables) -> Span {
        match self.content {
            Content::Local(local, _) => tables.locals[local].ident.span(),
            Content::Child(point) => tables.points[point].span,
        }
    }

    /// One field for each content, in order of first appearance.
    pub fn distinct<'a>(fields: impl IntoIterator<Item = &'a Self>) -> Vec<&'a Self> {
        let mut seen = Set::default();
        fields
            .into_iter()
            .filter(|field| seen.insert(field.content))
            .collect()
    }
}

pub(super) fn variants(context: &Context<'_, '_>, slots: &Slots) -> Vec<Variant> {
    let tables = &context.lowered.tables;
    let given = tables.points.values().iter().flat_map(|point| &point.name);
    let mut names = Names::used_in(code!(#(#given)*));
    let mut claim = |name: String| Ident::new(&names.claim(&name).to_string(), Span::call_site());
    let mut seen = Set::default();
    let crossing = tables
        .locals
        .ids()
        .filter(|&local| context.analysis.keeping[local].crosses);
    let has_shadowing = !crossing
        .into_iter()
        .all(|local| seen.insert(&tables.locals[local].name));

    let (mut yields, mut blocks, mut variants) = (0, 0, Vec::new());
    for piece in context.pieces {
        let field = |saved: &Saved| Field {
            label: tables.locals[saved.local].name.clone(),
            content: Content::Local(saved.local, saved.form),
            is_used: saved.is_used,
            is_sure: saved.is_sure,
            is_in_slot: slots.holds(saved, piece.entry),
        };
        let mut fields: Vec<_> = context.analysis.saved[piece.cut]
            .iter()
            .map(field)
            .collect();
        if has_shadowing {
            number_shadowed(&mut fields);
        }
        let (name, is_named) = match piece.entry {
            Entry::Start => (Ident::new("Start", Span::call_site()), true),
            Entry::Resume(point) => {
                let restarts = tables.points[point].restarts;
                yields += usize::from(restarts.is_none());
                fields.extend(tables.points[point].is_child.then(|| child(point, &fields)));
                match &tables.points[point].name {
                    Some(name) => (name.clone(), true),
                    None if restarts.is_some() => (claim(format!("Restart{yields}")), false),
                    None => (claim(format!("Yield{yields}")), false),
                }
            }
            Entry::Join | Entry::Head(_) => {
                blocks += 1;
                let kind = if piece.entry == Entry::Join {
                    "Join"
                } else {
                    "Head"
                };
                (quote::format_ident!("{kind}{blocks}"), false)
            }
        };
        variants.push(Variant {
            name,
            entry: piece.entry,
            cut: piece.cut,
            fields,
            is_named,
            successors: Vec::new(),
            conditions: Vec::new(),
        });
    }
    variants
}

fn child(point: PointId, others: &[Field]) -> Field {
    let numbered = (2..).map(|number| format!("child_{number}"));
    let mut labels = ["child".to_owned()].into_iter().chain(numbered);
    let label = labels.find(|label| others.iter().all(|other| *other.label != **label));
    Field {
        label: label.unwrap_or_default().into(),
        content: Content::Child(point),
        is_used: true,
        is_sure: false,
        is_in_slot: false,
    }
}

/// The innermost local of each name keeps it, and those that it shadows get a number.
fn number_shadowed(fields: &mut [Field]) {
    let own_names: Set<_> = fields.iter().map(|field| field.label.clone()).collect();
    if own_names.values().len() == fields.len() {
        return;
    }
    let (mut taken, mut latest) = (Set::default(), Map::default());
    for field in fields.iter_mut().rev() {
        let (name, mut is_numbered) = (field.label.clone(), false);
        let number = latest.get_or_insert(name.clone(), 1);
        while !taken.insert(field.label.clone())
            || (is_numbered && own_names.contains(&field.label))
        {
            *number += 1;
            (field.label, is_numbered) = (format!("{name}_{number}").into(), true);
        }
    }
}

/// With `name =` nothing is inferred, so every field needs a type from the syntax.
pub(super) fn require_types(context: &Context<'_, '_>, variants: &[Variant]) -> syn::Result<()> {
    let (tables, graph) = (&context.lowered.tables, &context.analysis.graph);
    let states = variants.iter().filter(|variant| variant.entry.is_state());
    let mut errors = Errors::default();
    // The item of a loop gets its type from the iterator, whose error stands for both.
    let mut loop_item = None;
    for field in Field::distinct(states.flat_map(|state| &state.fields)) {
        let name = &*field.label;
        let message = match field.content {
            Content::Child(point) if tables.points[point].child_type.is_some() => continue,
            Content::Child(_) => {
                "`name =` needs the type of this child; add `, type = Child` after it".to_owned()
            }
            Content::Local(local, _) if graph.locals[local].ty.is_some() => continue,
            Content::Local(..) if loop_item.take() == Some(name) => continue,
            Content::Local(local, _) => match tables.locals[local].role {
                Role::Iterator => {
                    loop_item = name.strip_suffix("_iter");
                    "`name =` needs the type of this iterator; \
                     loop over a range with a typed end, or over a local with a stated type"
                        .to_owned()
                }
                Role::Operand => {
                    "this value is saved across a yield, and `name =` needs its type; \
                                    bind it with `let value: Type` first"
                        .to_owned()
                }
                _ => format!(
                    "`{name}` is saved across a yield, and `name =` needs its type; write `let {name}: Type`"
                ),
            },
        };
        errors.at(field.span(tables), message);
    }
    errors.finish()
}
