//! The keys under which a named state saves its locals, and those under which it finds them after an edit.

use std::collections::HashMap;

use super::{Field, Variant};
use crate::split::Entry;
use crate::tree::{Local, Role, Tables};

/// The keys of one field.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Keys {
    /// The first is written, and all are read. There are none if its label serves.
    pub own: Vec<String>,
    /// If there are none, the key that it would have beside a namesake.
    pub origin: Option<String>,
}

/// One for each field. Those of an unnamed state need none, since no edit leaves its saves valid.
pub fn of(state: &Variant, tables: &Tables) -> Vec<Keys> {
    if !state.is_stable {
        return vec![Keys::default(); state.fields.len()];
    }
    let namesakes = match state.entry {
        Entry::Resume(point) => &tables.points[point].namesakes[..],
        _ => &[],
    };
    let locals = || {
        state
            .fields
            .iter()
            .flat_map(Field::local)
            .map(|id| &tables.locals[id])
    };
    // How many locals answer to each name.
    let mut claims: HashMap<&str, usize> = HashMap::new();
    for local in locals() {
        let aliases = local.saved.aliases.iter().map(String::as_str);
        for name in aliases.chain([&*local.name]) {
            *claims.entry(name).or_default() += 1;
        }
    }
    let mut repeats: HashMap<(&str, u32), u32> = HashMap::new();
    let keys = |field: &Field| {
        let Some(id) = field.local() else {
            return Keys::default();
        };
        let local = &tables.locals[id];
        let name = if local.is_operand {
            "temp"
        } else {
            &local.name
        };
        let repeat = repeats
            .entry((name, local.origin))
            .and_modify(|count| *count += 1)
            .or_default();
        let origin = format!("{:08x}", local.origin.wrapping_add(*repeat << 16));
        let is_contested = claims[&*local.name] > 1 || namesakes.contains(&id);
        let looks_shadowed = name.rsplit_once('_').is_some_and(|(stem, number)| {
            number.parse::<usize>().is_ok() && claims.contains_key(stem)
        });
        let mark = match (local.role, &local.kind_of_loop) {
            _ if is_contested || local.is_operand => Some(&*origin),
            (Role::Position, _) => Some(&*origin),
            (Role::Iterator, kind) => kind.as_deref(),
            _ => looks_shadowed.then_some("local"),
        };
        let aliases = aliases(local, tables);
        let key = |name: &str, mark: &str| format!("{name}#{mark}");
        if mark.is_none() && aliases.is_empty() {
            return Keys {
                own: Vec::new(),
                origin: Some(key(name, &origin)),
            };
        }
        let mut own = vec![mark.map_or_else(|| name.to_owned(), |mark| key(name, mark))];
        let marks = || {
            mark.into_iter()
                .filter(|mark| *mark != origin)
                .chain([&*origin])
        };
        own.extend((mark != Some(&origin)).then(|| key(name, &origin)));
        for alias in aliases {
            // Where two locals have swapped their names, a marked key is of the present meaning.
            if !alias.contains('#') && claims.get(&*alias).is_none_or(|&count| count == 1) {
                own.extend(marks().map(|mark| key(&alias, mark)));
            }
            own.push(alias);
        }
        Keys { own, origin: None }
    };
    state.fields.iter().map(keys).collect()
}

/// The names of the state in older saves.
pub fn aliases_of<'a>(state: &Variant, tables: &'a Tables) -> &'a [String] {
    match state.entry {
        Entry::Resume(point) => &tables.points[point].aliases,
        _ => &[],
    }
}

/// `x_iter` is renamed along with `x`.
fn aliases(local: &Local, tables: &Tables) -> Vec<String> {
    let Some((variable, suffix)) = &local.named_after else {
        return local.saved.aliases.clone();
    };
    let all = tables.locals.values().iter();
    let aliases = all
        .filter(|other| other.spelling == *variable)
        .flat_map(|other| &other.saved.aliases);
    aliases.map(|alias| format!("{alias}_{suffix}")).collect()
}
