//! The keys under which a state saves its locals, and those under which it finds them after an edit.
//!
//! A key is the local's name. Where an edit could give that name to another value, a mark follows it, which
//! says where the value came from. The keys are part of the save format.

use super::{Field, Variant};
use crate::collections::{Map, Set};
use crate::ids::LocalId;
use crate::prelude::*;
use crate::tree::{Local, Purpose, Role, Tables};

/// The keys of one field.
pub struct Keys {
    /// The first is written, and all are read. There are none if its label serves.
    pub own: Vec<String>,
    /// If there are none, the key that it would have beside another local of its name.
    pub origin: Option<String>,
}

/// One for each field.
pub fn of(state: &Variant, tables: &Tables) -> Vec<Keys> {
    let point = state.point().map(|point| &tables.points[point]);
    let locals: Vec<_> = (state.fields.iter().flat_map(Field::local))
        .map(|id| (id, &tables.locals[id]))
        .collect();
    let mut maker = KeyMaker::of(&locals);
    let mut all: Vec<_> = (locals.iter())
        .map(|&(id, local)| {
            let is_shadowed = point.is_some_and(|point| point.shadowing.contains(&id));
            maker.keys(local, is_shadowed, aliases(local, tables))
        })
        .collect();
    add_unmarked_keys(&locals, &mut all);
    all.extend(state.child().map(|child| {
        Keys {
            own: Vec::from_iter(
                point
                    .and_then(|point| point.combined_origins)
                    .map(|[first, second]| format!("{}#{first:08x}/{second:08x}", child.label)),
            ),
            origin: None,
        }
    }));
    all
}

/// Makes the keys for the locals of one state, which it must be given in order.
#[derive(Default)]
struct KeyMaker<'a> {
    names: Set<&'a str>,
    /// How many locals answer to each name, by an alias too.
    claims: Map<&'a str, usize>,
    /// How many have had each name and origin so far.
    repeats: Map<(&'a str, u32), u32>,
    loops: usize,
    /// How many of those have been passed.
    depth: usize,
}

impl<'a> KeyMaker<'a> {
    fn of(locals: &[(LocalId, &'a Local)]) -> Self {
        let mut this = Self::default();
        for (_, local) in locals {
            this.names.insert(&local.name);
            this.loops += usize::from(local.role == Role::Iterator);
            let aliases = local.saved.aliases.iter().map(String::as_str);
            for name in aliases.chain([&*local.name]) {
                *this.claims.get_or_default(name) += 1;
            }
        }
        this
    }

    fn keys(&mut self, local: &'a Local, is_shadowed: bool, aliases: Vec<String>) -> Keys {
        // The number in the name of such a value says nothing after an edit.
        let (name, is_numbered) = match (local.role, &local.purpose) {
            (_, None | Some(Purpose::Extended)) => (&*local.name, false),
            (Role::Operand, _) => ("operand", true),
            _ => ("temporary", true),
        };
        let repeats = self.repeats.get_or_default((name, local.origin));
        let repeat = std::mem::replace(repeats, *repeats + 1);
        let origin = format!("{:08x}", local.origin.wrapping_add(repeat << 16));
        let is_contested = self.claims[&*local.name] > 1 || is_shadowed;
        // A restart knows a child by its key.
        let looks_shadowed = name == "child"
            || name.rsplit_once('_').is_some_and(|(stem, number)| {
                number.parse::<usize>().is_ok() && self.claims.get(stem).is_some()
            });
        // Loops that have changed places must not go on with each other's iterations.
        let place = match (self.depth, is_contested) {
            (depth, true) => format!(".{}of{}", depth + 1, self.loops),
            (0, false) => String::new(),
            (depth, false) => format!(".{}", depth + 1),
        };
        self.depth += usize::from(local.role == Role::Iterator);
        let marks = match (local.role, &local.kind_of_loop) {
            (Role::Iterator, kind) => {
                vec![format!("{}{place}", kind.as_deref().unwrap_or_default())]
            }
            (Role::Position, Some(_)) => vec![origin + &place],
            _ if is_contested || is_numbered || local.role == Role::Position => vec![origin],
            _ if looks_shadowed => vec!["local".to_owned(), origin],
            _ if aliases.is_empty() => {
                return Keys {
                    own: Vec::new(),
                    origin: Some(format!("{name}#{origin}")),
                };
            }
            _ => vec![String::new(), origin],
        };
        let keys = |name: &str| {
            let key = |mark: &String| format!("{name}#{mark}").trim_end_matches('#').to_owned();
            marks.iter().map(key).collect::<Vec<_>>()
        };
        let mut own = keys(name);
        for alias in aliases {
            // Where two locals have swapped their names, a marked key is of the present meaning.
            if !alias.contains('#') && !self.names.contains(&*alias) {
                own.extend(keys(&alias).into_iter().filter(|key| *key != alias));
            }
            own.push(alias);
        }
        Keys { own, origin: None }
    }
}

/// A key with no mark means the innermost of its name. But one that has a default is new, and so the
/// others have the numbers that they had without it.
fn add_unmarked_keys(locals: &[(LocalId, &Local)], all: &mut [Keys]) {
    let is_new = |local: &Local| local.saved.default.is_some();
    let names = locals.iter().filter(|(_, local)| is_new(local));
    let mut numbers = Map::default();
    numbers.extend(names.map(|(_, local)| (&local.name, 1)));
    for ((_, local), keys) in locals.iter().zip(all).rev() {
        if let Some(number) = numbers.get_mut(&local.name).filter(|_| !is_new(local)) {
            keys.own.push(match *number {
                1 => local.name.to_string(),
                number => format!("{}_{number}", local.name),
            });
            *number += 1;
        }
    }
}

/// `x_index` is renamed along with `x`. What drives a loop has been given the aliases of that.
fn aliases(local: &Local, tables: &Tables) -> Vec<String> {
    let Some((variable, suffix)) = local
        .named_after
        .as_ref()
        .filter(|_| local.kind_of_loop.is_none())
    else {
        return local.saved.aliases.clone();
    };
    let all = tables.locals.values().iter();
    let aliases = all
        .filter(|other| other.spelling == *variable)
        .flat_map(|other| &other.saved.aliases);
    aliases.map(|alias| format!("{alias}_{suffix}")).collect()
}
