//! Works out aliases by trying them: one counts if the locked saves load under the new name, and under no other.

use std::collections::{BTreeMap, BTreeSet};
use std::io;

use coroutine_core::__private::lock::{Report, Request, Shape};

use super::compare::{Break, key_of, state_in};
use super::program::Program;
use super::record::{Lock, name_in};

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Alias<'a> {
    /// That of the coroutine, as `file:line`.
    pub site: &'a str,
    pub on: Item,
    pub name: String,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub enum Item {
    Function,
    /// By its name in the layout.
    State(String),
    /// A parameter, a `let` or the variable of a loop.
    Local(String),
}

pub struct Fixer<'a> {
    pub lock: &'a Lock,
    pub reports: &'a [Report],
    pub program: &'a Program<'a>,
    pub breaks: &'a [Break<'a>],
}

fn with_key(saves: &Shape, key: &str) -> Shape {
    let mut saves = saves.clone();
    saves
        .parts()
        .iter_mut()
        .take(1)
        .for_each(|own| *own = Shape::text(key));
    saves
}

/// Calls `visit` on the key of each local of these saves.
fn each_local(saves: &mut Shape, visit: &mut dyn FnMut(&mut Shape)) {
    for locals in saves.parts().iter_mut().skip(1) {
        let all = match locals {
            Shape::OneOf(all) => &mut all[..],
            only => std::slice::from_mut(only),
        };
        all.iter_mut()
            .flat_map(|it| it.parts().iter_mut().step_by(2))
            .for_each(&mut *visit);
    }
}

fn label_in(key: &str) -> &str {
    key.split(['#', '~']).next().unwrap_or(key)
}

fn labels(saves: &Shape) -> BTreeSet<String> {
    let mut labels = BTreeSet::new();
    each_local(&mut saves.clone(), &mut |key| {
        labels.extend(key.as_text().map(|it| label_in(it).to_owned()))
    });
    labels
}

/// The local that a coroutine misses, unless that is a child's.
pub fn missing(reason: &str) -> Option<&str> {
    let (_, own) = reason.split_once("`: ")?;
    Some(
        own.strip_prefix("the save has no value for `")?
            .split_once('`')?
            .0,
    )
}

pub fn has_no_state(reason: &str) -> bool {
    let own = reason.split_once("`: ").map_or(reason, |(_, own)| own);
    !own.starts_with("in `")
        && ["is not one of its states", "has no sure place"]
            .iter()
            .any(|it| own.contains(it))
}

fn unplaced(state: &str) -> &str {
    state.split('#').next().unwrap_or(state)
}

fn only<T>(mut all: impl Iterator<Item = T>) -> Option<T> {
    all.next().filter(|_| all.next().is_none())
}

impl<'a> Fixer<'a> {
    pub fn aliases(&self) -> io::Result<BTreeSet<Alias<'a>>> {
        let mut aliases = BTreeSet::new();
        let mut by_coroutine = BTreeMap::<_, (_, Vec<_>, Vec<_>)>::new();
        for found in self.breaks {
            match *found {
                Break::Gone(path) => aliases.extend(self.function(path)?),
                Break::Refused {
                    by,
                    key: Some(key),
                    saves,
                    ref reason,
                } => {
                    let (_, stateless, older) =
                        by_coroutine
                            .entry(&by.path)
                            .or_insert((by, Vec::new(), Vec::new()));
                    match (saves, missing(reason)) {
                        (None, _) => older.push(key),
                        (Some(saves), Some(label)) => aliases.extend(self.local(by, saves, label)?),
                        (Some(saves), None) => {
                            stateless.extend(has_no_state(reason).then_some(saves))
                        }
                    }
                }
                Break::Refused { .. } => {}
            }
        }
        for (by, stateless, older) in by_coroutine.into_values() {
            aliases.extend(self.states(by, &stateless)?);
            aliases.extend(self.older_states(by, &older));
        }
        Ok(aliases)
    }

    /// The one new coroutine that loads the saves, or else that has as many states.
    fn function(&self, path: &str) -> io::Result<Option<Alias<'a>>> {
        let saves = self.lock.saves.get(path).map_or(&[][..], Vec::as_slice);
        let is_new =
            |report: &&Report| report.site.is_some() && !self.lock.saves.contains_key(&report.path);
        let (mut loading, mut alike) = (Vec::new(), Vec::new());
        for report in self
            .reports
            .iter()
            .filter(is_new)
            .filter(|_| !saves.is_empty())
        {
            let renamed = |saves: &Shape| {
                let (_, state) = key_of(saves)
                    .and_then(|key| key.split_once("::"))
                    .unwrap_or_default();
                (
                    &*report.path,
                    with_key(saves, &format!("{}::{state}", name_in(&report.path))),
                )
            };
            let refusals = self.program.load(saves.iter().map(renamed).collect())?;
            loading.extend(refusals.iter().all(Option::is_none).then_some(report));
            let states = report.saves.iter().flat_map(Shape::alternatives);
            alike.extend((states.count() == saves.len()).then_some(report));
        }
        let found = only(if loading.is_empty() { alike } else { loading }.into_iter());
        Ok(found.and_then(|report| {
            let (site, name) = (report.site.as_deref()?, name_in(path).to_owned());
            Some(Alias {
                site,
                on: Item::Function,
                name,
            })
        }))
    }

    /// States that are gone go in order to those that are new, if they are as many, and each fits.
    fn states(&self, by: &'a Report, gone: &[&Shape]) -> io::Result<Vec<Alias<'a>>> {
        let is_own = |key: &&str| {
            by.names
                .iter()
                .any(|name| key.split("::").next() == Some(name))
        };
        let locked = self
            .lock
            .saves
            .values()
            .flatten()
            .filter_map(key_of)
            .filter(is_own);
        let keys = [(by.path.clone(), locked.map(str::to_owned).collect())].into();
        let answers = match gone {
            [] => return Ok(Vec::new()),
            _ => self.program.ask(&Request {
                keys,
                ..Request::default()
            })?,
        };
        let is_reached = |key: &String| {
            answers
                .iter()
                .any(|it| it.path == by.path && it.reached.contains(key))
        };
        let is_new =
            |key: &&String| !(is_reached(key) || key.ends_with('!') || key.ends_with("::Panicked"));
        let new: Vec<_> = by
            .states
            .iter()
            .map(|(key, _)| key)
            .filter(is_new)
            .collect();
        let (Some(site), true) = (by.site.as_deref(), new.len() == gone.len()) else {
            return Ok(Vec::new());
        };
        let attempts = gone
            .iter()
            .zip(&new)
            .map(|(saves, key)| (&*by.path, with_key(saves, key)));
        let refusals = self.program.load(attempts.collect())?;
        // A local may have been renamed along with a lone state.
        let fits = |refusal: &Option<String>| {
            refusal
                .as_ref()
                .is_none_or(|it| gone.len() == 1 && missing(it).is_some())
        };
        let alias = |(saves, key): (&&Shape, &String)| {
            let (on, name) = (
                Item::State(unplaced(state_in(key)).to_owned()),
                state_in(key_of(saves)?).to_owned(),
            );
            Some(Alias { site, on, name })
        };
        Ok(gone
            .iter()
            .zip(new)
            .filter(|_| refusals.iter().all(fits))
            .filter_map(alias)
            .collect())
    }

    /// Of those only the keys are known, so the coroutine must have the same states as it had.
    fn older_states(&self, by: &'a Report, lost: &[&str]) -> Vec<Alias<'a>> {
        let names = |keys: Vec<&'a String>| {
            let names = keys
                .into_iter()
                .filter(|key| !key.ends_with('!'))
                .map(|key| unplaced(state_in(key)));
            Vec::from_iter(names.filter(|name| !["Done", "Panicked"].contains(name)))
        };
        let now = names(by.states.iter().map(|(key, _)| key).collect());
        let alias = |key: &&str| {
            let all = self
                .lock
                .older
                .values()
                .find(|all| all.iter().any(|it| it == key))?;
            let (on, name) = (
                Item::State(unplaced(state_in(key)).to_owned()),
                state_in(key).to_owned(),
            );
            (names(all.iter().collect()) == now).then_some(Alias {
                site: by.site.as_deref()?,
                on,
                name,
            })
        };
        lost.iter().filter_map(alias).collect()
    }

    /// The one local of the saves that is gone, and has a value that fits the missing one.
    fn local(&self, by: &'a Report, saves: &Shape, label: &str) -> io::Result<Option<Alias<'a>>> {
        let states = by.saves.iter().flat_map(Shape::alternatives).map(labels);
        let present: BTreeSet<_> = states
            .filter(|labels| labels.contains(label))
            .flatten()
            .collect();
        let gone: Vec<_> = labels(saves).difference(&present).cloned().collect();
        let renamed = |old: &String| {
            let mut saves = saves.clone();
            each_local(&mut saves, &mut |key| {
                if let Some(mark) = key
                    .as_text()
                    .filter(|it| label_in(it) == old)
                    .map(|it| &it[old.len()..])
                {
                    *key = Shape::text(&format!("{label}{mark}"));
                }
            });
            (&*by.path, saves)
        };
        let refusals = self.program.load(gone.iter().map(renamed).collect())?;
        let fits = |refusal: &Option<String>| {
            refusal
                .as_ref()
                .is_none_or(|it| missing(it).is_some_and(|it| it != label))
        };
        let old = only(
            gone.iter()
                .zip(&refusals)
                .filter(|(_, refusal)| fits(refusal)),
        );
        let (Some((old, _)), Some(site)) = (old, by.site.as_deref()) else {
            return Ok(None);
        };
        // What drives a loop or a borrow is named after its variable.
        let variables = |suffix: &str| {
            let stem = |label: &str| label.strip_suffix(suffix).map(str::to_owned);
            stem(label).zip(if *old == suffix[1..] {
                Some("_".to_owned())
            } else {
                stem(old)
            })
        };
        let names = ["_iter", "_position", "_index", "_branch"]
            .into_iter()
            .find_map(variables);
        let (new, name) = names.unwrap_or_else(|| (label.to_owned(), old.clone()));
        Ok(Some(Alias {
            site,
            on: Item::Local(new),
            name,
        }))
    }
}
