//! All that the compiler knows of save formats 1 and 2. Nothing here changes what a program does.
//!
//! Those formats ("they" below) differ from today's in the values that have no name. They have other keys for
//! operands and temporaries, have some in wrappers, and lack those that their releases evaluated only after
//! the yield. Each function here says which of these applies to a local, so that its loader can allow for it.

use crate::analyse::{Analysis, Form, MoveKind};
use crate::ids::{CutId, IdVec, LocalId, MoveId};
use crate::plan::{Field, Variant, keys};
use crate::prelude::*;
use crate::tree::views::is_in;
use crate::tree::{Expr, Local, Operand, Purpose, Role, Route, Tables};

/// Whether they moved the receiver into an operand, because of the name of its method.
pub fn has_receiver(early: &Local) -> bool {
    is_called(early, &["expect", "into_", "unwrap"])
}

fn is_called(local: &Local, starts: &[&str]) -> bool {
    let Some(Purpose::Receiver(Some(method))) = &local.purpose else {
        return false;
    };
    starts
        .iter()
        .any(|start| method.to_string().starts_with(start))
}

/// Whether they may lack this early copy of an operand. They read its place after the suspension.
pub fn may_lack(early: &Local) -> bool {
    !has_receiver(early)
}

pub fn operand(early: LocalId, tables: &Tables) -> Option<&Operand> {
    match &tables.routes[tables.locals[early].route?] {
        Route::Operand(operand) => Some(operand),
        _ => None,
    }
}

/// What to read, if the local is such a copy.
pub fn place_of(local: LocalId, tables: &Tables) -> Option<&Expr> {
    let operand = operand(local, tables).filter(|_| may_lack(&tables.locals[local]));
    operand.map(|operand| &operand.place)
}

/// Whether they have a wrapper round this early copy, or a unit struct in its place.
pub fn is_wrapped(local: LocalId, tables: &Tables) -> bool {
    operand(local, tables)
        .is_some_and(|it| it.call.is_none() && it.is_unchanged.known() == Some(false))
}

/// Whether they have this operand as `((), value)`. That was so if it is borrowed, and is the result of a
/// method that they took to borrow a temporary.
pub fn is_paired(local: LocalId, tables: &Tables) -> bool {
    let taken_from = operand(local, tables).and_then(|it| it.place.as_local());
    let local = &tables.locals[taken_from.map_or(local, |it| it.local)];
    let borrows = |method: &syn::Ident| {
        let name = method.to_string();
        !(name.starts_with("into_") || name.starts_with("unwrap") || is_in(CONSUMING, &name))
    };
    local.made_by.as_ref().is_some_and(borrows) && !has_receiver(local)
}

const CONSUMING: &str = "and and_modify and_then boxed bytes chain clamp cloned cmp collect copied count cycle enumerate eq err expect \
    expect_err filter filter_map flat_map flatten fold for_each fuse ge gt insert_entry inspect inspect_err into \
    is_err_and is_none_or is_ok_and is_some_and is_sorted is_sorted_by is_sorted_by_key le leak lines lt map map_err \
    map_or map_or_else map_while max max_by max_by_key min min_by min_by_key ne ok ok_or ok_or_else or or_default \
    or_else or_insert or_insert_with or_insert_with_key partial_cmp partition peekable product reduce rev rfold scan \
    skip skip_while split step_by sum take_while transpose try_into unzip xor zip";

/// Whether they may have this temporary where no type calls for it. A format such as postcard cannot
/// pass over a value, so there must be room to read it into.
pub fn may_have(temporary: &Local) -> bool {
    matches!(
        temporary.purpose,
        Some(Purpose::Extended | Purpose::Item(_) | Purpose::Matched { ignores: true })
    )
}

/// Whether they may lack a finished local because the name of a method seemed to move it.
pub fn may_have_dropped(local: LocalId, analysis: &Analysis<'_>) -> bool {
    let moves = analysis.keeping[local]
        .conditions
        .iter()
        .flat_map(|it| &it.unless);
    moves
        .into_iter()
        .any(|&id| match analysis.graph.moves[id].kind {
            MoveKind::Call(_, Some(method)) => {
                let name = method.to_string();
                ["boxed", "into", "leak", "try_into", "unwrap"]
                    .iter()
                    .any(|start| name.starts_with(start))
            }
            _ => true,
        })
}

/// A local that they have whole, where a state has moved fields of it into operands.
///
/// They moved the receiver of `order.parcel.send(yield_!())` only after the yield.
pub struct Whole {
    pub cut: CutId,
    pub local: LocalId,
    pub form: Form,
    /// Each operand, and the use that moves its field if the method consumes that.
    pub parts: Vec<(LocalId, MoveId)>,
}

/// Those of one state.
pub fn wholes(cut: CutId, analysis: &Analysis<'_>, tables: &Tables) -> Vec<Whole> {
    let (saved, moves) = (&analysis.saved[cut], &analysis.graph.moves);
    let part = |early: LocalId| {
        let operand = operand(early, tables).filter(|_| may_lack(&tables.locals[early]))?;
        let call = operand.call.filter(|_| operand.can_move)?;
        let is_call = |id: &MoveId| matches!(moves[*id].kind, MoveKind::Call(it, _) if it == call);
        let moved = moves.ids().find(is_call)?;
        let place = Some(&moves[moved].place).filter(|place| !place.path.is_empty())?;
        let root = saved.iter().find(|it| it.local == place.local)?;
        let mut holes = analysis.holes.iter();
        let is_open = holes.any(|hole| hole.moved == moved && hole.open_at.contains(&cut));
        let may_be_gone = root.form == Form::Optional
            && !operand.may_be_assigned
            && analysis.routes.of(root.local, tables).is_none();
        (root.is_used && (is_open || may_be_gone)).then_some((root, moved))
    };
    let mut wholes: Vec<Whole> = Vec::new();
    for early in saved {
        let Some((root, moved)) = part(early.local) else {
            continue;
        };
        match wholes.iter_mut().find(|whole| whole.local == root.local) {
            Some(whole) => whole.parts.push((early.local, moved)),
            None => wholes.push(Whole {
                cut,
                local: root.local,
                form: root.form,
                parts: vec![(early.local, moved)],
            }),
        }
    }
    wholes
}

/// Their keys for the fields of each state.
pub struct Keys<'a> {
    tables: &'a Tables,
    /// Their number for each value that they had as an operand.
    numbers: IdVec<LocalId, Option<usize>>,
}

impl<'a> Keys<'a> {
    pub fn new(tables: &'a Tables) -> Self {
        let (mut numbers, mut counts) = (tables.locals.table(None), Vec::new());
        for &(local, position) in &tables.operands {
            let is_counted = match operand(local, tables) {
                Some(operand) if operand.call.is_some() => {
                    let is_written =
                        |root: &crate::tree::Use| !tables.locals[root.local].is_generated();
                    has_receiver(&tables.locals[local])
                        && operand.place.root().as_local().is_none_or(is_written)
                }
                Some(_) => is_wrapped(local, tables),
                None => true,
            };
            counts.truncate(position);
            let count = counts.last().unwrap_or(&0) + usize::from(is_counted);
            counts.push(count);
            numbers[local] = is_counted.then_some(count);
        }
        Self { tables, numbers }
    }

    /// Pairs of a key and a label. A value goes to the first label of its key that has room for it.
    pub fn of<'s>(&self, state: &'s Variant, wholes: &[Whole]) -> Vec<(String, &'s str)> {
        let locals: Vec<_> = (state
            .fields
            .iter()
            .filter_map(|field| Some((field.local()?, field))))
        .collect();
        let field_of = |local| {
            locals
                .iter()
                .find(|(other, _)| *other == local)
                .map(|(_, field)| *field)
        };
        let operands = locals
            .iter()
            .filter(|(local, _)| self.numbers[*local].is_some())
            .count();
        let mut pairs = Vec::new();
        for &(local, field) in &locals {
            let root = operand(local, self.tables).and_then(|it| it.place.as_local());
            let root = root.map(|root| root.local);
            let mut keys = self.operand_keys(local);
            // A let chain before it may have taken a number.
            keys.extend((operands == 1 && !keys.is_empty()).then(|| "temp".to_owned()));
            if let Some((root, of_root)) = root.and_then(|root| Some((root, field_of(root)?))) {
                // Either of the two may now be where the receiver is.
                pairs.extend(keys.iter().map(|key| (key.clone(), &*of_root.label)));
                keys.extend(self.operand_keys(root));
                keys.extend((!is_live(of_root)).then(|| of_root.label.to_string()));
            }
            let classes = self.other_keys(local, field);
            // Where a named state had two of one name, each key ended in the hash of its origin.
            let origin = self.tables.locals[local].origin;
            let hashed = classes.iter().filter(|_| state.is_named && origin != 0);
            keys.extend(hashed.map(|class| format!("{class}#{origin:08x}")));
            keys.extend(classes);
            pairs.extend(keys.into_iter().map(|key| (key, &*field.label)));
        }
        for whole in wholes.iter().filter(|whole| whole.cut == state.cut) {
            for (field, keys) in state.fields.iter().zip(keys::of(state, self.tables)) {
                if field.local() == Some(whole.local) {
                    let mut own = keys.own;
                    own.extend(keys.origin);
                    own.push(field.label.to_string());
                    pairs.extend(own.into_iter().map(|key| (key + "~", &*field.label)));
                }
            }
        }
        pairs
    }

    fn operand_keys(&self, local: LocalId) -> Vec<String> {
        let origin = self.tables.locals[local].origin;
        let keys = self.numbers[local]
            .map(|number| [format!("temp{number}"), format!("temp#{origin:08x}")]);
        // They hashed the code that they had put round its temporaries.
        let any_hash = keys.is_some() && self.tables.origins_with_temporaries.contains(&origin);
        keys.into_iter()
            .flatten()
            .chain(any_hash.then(|| "temp#".to_owned()))
            .collect()
    }

    fn other_keys(&self, id: LocalId, field: &Field) -> Vec<String> {
        let local = &self.tables.locals[id];
        let named = |variable: Option<&str>, suffix: &str| match variable {
            Some(variable) => format!("{variable}_{suffix}"),
            None => suffix.to_owned(),
        };
        // Format 1 kept the receiver of `expect_reply(..)` in its operand, to the end of its scope.
        let is_receiver = |&(early, _): &(LocalId, usize)| {
            is_called(&self.tables.locals[early], &["expect_"])
                && operand(early, self.tables)
                    .is_some_and(|it| it.place.as_local().is_some_and(|root| root.local == id))
        };
        match (local.role, &local.purpose) {
            (Role::Temporary, Some(Purpose::Extended)) => {
                let variable = local.named_after.as_ref().map(|(variable, _)| &**variable);
                vec![named(variable, "referent"), "temporary".to_owned()]
            }
            (Role::Temporary, Some(Purpose::Item(variable))) => {
                vec![named(variable.as_deref(), "item")]
            }
            (Role::Temporary, Some(Purpose::Ignored)) => vec!["ignored".to_owned()],
            (Role::Temporary, Some(Purpose::Matched { .. })) => {
                vec!["matched".to_owned(), "scrutinee".to_owned()]
            }
            (Role::Temporary, _) if self.numbers[id].is_none() => vec!["temporary".to_owned()],
            (Role::Written | Role::Receiver, _)
                if !field.is_used && self.tables.operands.iter().any(is_receiver) =>
            {
                vec!["temp".to_owned()]
            }
            _ => Vec::new(),
        }
    }
}

fn is_live(field: &Field) -> bool {
    field.is_used && !field.is_cell()
}
