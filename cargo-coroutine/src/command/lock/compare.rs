//! Finds what today's code would do with the saves of a lock.

use std::ops::Range;

use coroutine_compiler::{Reason, Saved};
use coroutine_core::__private::{Found, KeyedLocal, Stable};

use super::record::{Coroutine, Local, Lock, State};

pub struct Finding<'a> {
    /// Otherwise it depends on types that only rustc knows.
    pub is_certain: bool,
    pub message: String,
    pub help: String,
    /// A file and some of its bytes.
    pub place: Option<(&'a str, Range<usize>)>,
}

const MIGRATE: &str = "keep the old function for these saves, or register a migration";

pub fn compare<'a>(old: &Lock, new: &'a Lock) -> Vec<Finding<'a>> {
    let mut findings = Vec::new();
    for before in &old.coroutines {
        let Some(now) = successor(before, old, new) else {
            let (name, file) = (before.name(), &before.file);
            findings.push(Finding {
                is_certain: true,
                message: format!(
                    "`{}` of `{file}` is gone, or can no longer be saved",
                    before.path
                ),
                help: format!(
                    "if it was renamed, put `#[saved(alias = {name:?})]` on the function"
                ),
                place: None,
            });
            continue;
        };
        let mut pair = Pair {
            before,
            now,
            all: new,
            findings: &mut findings,
        };
        before.states.iter().for_each(|state| pair.state(state));
    }
    findings
}

/// A save knows a function by its name alone, so that may have moved to another file or module.
fn successor<'a>(before: &Coroutine, old: &Lock, new: &'a Lock) -> Option<&'a Coroutine> {
    let is_at = |first: &Coroutine, second: &Coroutine| {
        first.file == second.file && first.path == second.path
    };
    let rank = |now: &&Coroutine| {
        let is_taken = old.coroutines.iter().any(|other| is_at(other, now));
        (
            !is_at(before, now),
            is_taken,
            now.fingerprint != before.fingerprint,
            now.path != before.path,
            now.file != before.file,
        )
    };
    let fits = |now: &&Coroutine| {
        let is_new_here =
            || is_at(before, now) || !old.coroutines.iter().any(|other| is_at(other, now));
        now.aliases.iter().any(|alias| alias == before.name())
            || (now.name() == before.name() && is_new_here())
    };
    new.coroutines.iter().filter(fits).min_by_key(rank)
}

struct Pair<'a, 'b> {
    before: &'b Coroutine,
    now: &'a Coroutine,
    all: &'a Lock,
    findings: &'b mut Vec<Finding<'a>>,
}

impl Pair<'_, '_> {
    fn report(
        &mut self,
        is_certain: bool,
        range: Range<usize>,
        state: &State,
        what: &str,
        help: String,
    ) {
        let verb = if is_certain { "would" } else { "may" };
        self.findings.push(Finding {
            is_certain,
            message: format!(
                "saves in `{}::{}` {verb} be refused: {what}",
                self.before.path, state.name
            ),
            help,
            place: Some((&self.now.file, range)),
        });
    }

    fn state(&mut self, old: &State) {
        let key = match old.named {
            true => old.name.clone(),
            false => format!("{}#{}", old.name, self.before.fingerprint),
        };
        let states = || self.now.states.iter();
        let named = states().find(|new| old.named && new.named && new.name == key);
        if let Some(new) = named.or_else(|| states().find(|new| new.aliases.contains(&key))) {
            self.locals(old, new);
            return self.child(old, new);
        }
        let function = self.now.states[0].range.clone();
        let alias = format!("`#[saved(alias = {key:?})]`");
        if old.named {
            let help = format!("put {alias} on the yield that takes its place");
            return self.report(true, function, old, "the state is gone", help);
        }
        if self.before.fingerprint != self.now.fingerprint {
            let help = format!("name its yield with `state =`, and put {alias} on that");
            self.report(
                true,
                function,
                old,
                "the state has no name, and the function has been edited",
                help,
            );
        }
    }

    fn locals(&mut self, old: &State, new: &State) {
        let mut sources: Vec<Option<&Local>> = vec![None; new.saved.len()];
        let (mut strays, mut changed) = (Vec::new(), Vec::new());
        for (local, found) in old.locals.iter().zip(find_all(&old.locals, &new.saved)) {
            match found {
                Ok(position) => sources[position] = Some(local),
                Err(Found::Shadowed) => {
                    let what = format!(
                        "`{}` was shadowed, and it is not known which local is left",
                        local.key
                    );
                    let help = format!(
                        "if it is still there, put `#[saved(alias = {:?})]` on it",
                        local.key
                    );
                    self.report(true, new.range.clone(), old, &what, help);
                }
                Err(found) => {
                    strays.push(&*local.key);
                    changed.extend(matches!(found, Found::Changed(_)).then(|| name_in(&local.key)));
                }
            }
        }
        for ((saved, local), source) in new.saved.iter().zip(&new.locals).zip(sources) {
            let at = Some(saved.span.byte_range()).filter(|range| !range.is_empty());
            let at = at.unwrap_or(new.range.clone());
            match source.filter(|source| local.finished || !source.finished) {
                Some(source) => self.same_type(old, source, local, at),
                None if saved.has_default && !changed.contains(&name_in(&local.key)) => {}
                None => self.missing(old, saved, name_in(&local.key), &strays, at),
            }
        }
    }

    fn missing(
        &mut self,
        state: &State,
        saved: &Saved,
        name: &str,
        strays: &[&str],
        at: Range<usize>,
    ) {
        let (is_certain, condition) = match saved.reason {
            _ if saved.may_be_lacking => return,
            Reason::Used | Reason::Child if saved.may_be_made_again => {
                (false, ", unless it is a borrow that is made again")
            }
            Reason::Used | Reason::Child => (true, ""),
            _ if !saved.is_written => return,
            Reason::DestructorUnlessMoved if strays.is_empty() => return,
            // Nothing but a guard is declared and then never named.
            _ => (
                saved.is_never_named,
                ", which they need if it has a destructor",
            ),
        };
        let help = advice(saved, name, strays);
        let what = format!("they have no value for `{name}`{condition}");
        self.report(is_certain, at, state, &what, help);
    }

    fn same_type(&mut self, state: &State, old: &Local, new: &Local, at: Range<usize>) {
        let (Some(before), Some(now)) = (&old.ty, &new.ty) else {
            return;
        };
        if before == now || new.finished || *now == format!("Option<{before}>") {
            return;
        }
        // Whether a value of the one fits the other is known only for the types of the language.
        let class = |ty: &str| match ty.trim_end_matches(char::is_numeric) {
            "i" | "u" | "isize" | "usize" => Some("integer"),
            "f" => Some("float"),
            "String" | "char" => Some("text"),
            "bool" => Some("bool"),
            _ => ty.starts_with("Vec<").then_some("list"),
        };
        let classes = class(before).zip(class(now));
        let is_certain =
            classes.is_some_and(|pair| pair.0 != pair.1 && pair != ("integer", "float"));
        let what = format!("`{}` was a `{before}`, and is now a `{now}`", new.key);
        let help = "unless the old values fit, give it a new name and a `#[saved(default)]`";
        self.report(is_certain, at, state, &what, help.to_owned());
    }

    fn child(&mut self, old: &State, new: &State) {
        let is_renamed = |before: &String, now: &String| {
            (self.all.coroutines.iter()).any(|it| it.name() == now && it.aliases.contains(before))
        };
        let is_coroutine = |name: &String| self.all.coroutines.iter().any(|it| it.name() == name);
        let mut pairs = old.runs.iter().zip(&new.runs);
        if let Some((before, now)) =
            pairs.find(|(before, now)| before != now && !is_renamed(before, now))
        {
            let what = format!("they run `{before}`, where the state now runs `{now}`");
            let help = format!(
                "if that was renamed, put `#[saved(alias = {before:?})]` on it; or {MIGRATE}"
            );
            self.report(
                is_coroutine(now) || is_coroutine(before),
                new.range.clone(),
                old,
                &what,
                help,
            );
        } else if old.runs.len() != new.runs.len() && !old.runs.is_empty() && !new.runs.is_empty() {
            let what = "its child is now made of other coroutines";
            self.report(true, new.range.clone(), old, what, MIGRATE.to_owned());
        }
    }
}

/// How to give a local a value. `strays` are the keys in the saves that no local takes.
fn advice(saved: &Saved, name: &str, strays: &[&str]) -> String {
    if !saved.is_written {
        // `iter`, for `x_iter`.
        let suffix = name.rsplit('_').next().unwrap_or_default();
        let variable = |key: &&'_ str| match name_in(key).strip_suffix(suffix)? {
            _ if name_in(key) == name => None,
            "" => Some("_".to_owned()),
            stem => Some(stem.strip_suffix('_')?.to_owned()),
        };
        return match strays.iter().find_map(variable) {
            Some(old) => format!(
                "if its variable was renamed, put `#[saved(alias = {old:?})]` on the `for` or the `let`"
            ),
            None => format!("undo the edit of this loop, child or operand; or {MIGRATE}"),
        };
    }
    let alias = |key: &&str| format!("`#[saved(alias = {key:?})]`");
    let own: Vec<_> = strays
        .iter()
        .filter(|key| name_in(key) == name)
        .map(alias)
        .collect();
    let aliases = strays.iter().map(alias).collect::<Vec<_>>().join(" or ");
    let default = "`#[saved(default)]` or `#[saved(default = value)]`";
    let advice = match (own.is_empty(), *saved.name == *name) {
        (false, _) => format!(
            "if it is the same local as before, put {} on it; if not, give it another name",
            own.join(" or ")
        ),
        (true, false) => format!("put {default} on whichever `{name}` is new"),
        (true, true) if strays.is_empty() => format!("if it is new, put {default} on it"),
        (true, true) => format!("if it is new, put {default} on it; if it was renamed, {aliases}"),
    };
    match saved.takes_attributes {
        true => advice,
        false => format!("bind it again with a `let` before the yield; then, {advice}"),
    }
}

fn name_in(key: &str) -> &str {
    key.split_once('#').map_or(key, |(name, _)| name)
}

/// The position of the local that each key is loaded into, as the runtime finds it.
fn find_all(keys: &[Local], saved: &[Saved]) -> Vec<Result<usize, Found<'static>>> {
    let own: Vec<Vec<&str>> = (saved.iter())
        .map(|it| it.keys.own.iter().map(String::as_str).collect())
        .collect();
    let keyed = saved.iter().zip(&own).filter(|(_, keys)| !keys.is_empty());
    let marked: Vec<_> = keyed
        .map(|(it, keys)| KeyedLocal {
            label: &it.name,
            keys,
        })
        .collect();
    let origins: Vec<_> = saved
        .iter()
        .filter_map(|it| it.keys.origin.as_deref())
        .collect();
    let stable = Stable {
        aliases: &[],
        marked: &marked,
        origins: &origins.join(" "),
    };
    let labels = saved.iter().map(|it| &*it.name);
    let find = |local: &Local| match stable.find(&local.key, labels.clone()) {
        Found::Local(label) => labels
            .clone()
            .position(|it| it == label)
            .ok_or(Found::Stray),
        Found::Shadowed => Err(Found::Shadowed),
        Found::Changed(_) => Err(Found::Changed("")),
        Found::Stray => Err(Found::Stray),
    };
    let renamed = |local: &Local| {
        saved.iter().rposition(|it| {
            it.older_keys
                .iter()
                .any(|key| *key == local.key || (key.ends_with('#') && local.key.starts_with(key)))
        })
    };
    keys.iter()
        .map(|local| find(local).or_else(|found| renamed(local).ok_or(found)))
        .collect()
}
