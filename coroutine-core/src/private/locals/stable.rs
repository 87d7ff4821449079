//! Finds the local of a named state that a key in a save stands for, perhaps after an edit.
//!
//! Most keys are just a name. Where a name could come to mean something else, a *mark* follows it:
//!
//! | Key | For |
//! | --- | --- |
//! | `i_iter#range.rev` | an iterator, and the kind of loop that it drives |
//! | `gold#85a1c0de` | a namesake, an operand or a position, and a hash of where its value came from |
//! | `wave_2#local` | a local whose name looks like that of a shadowed one |
//!
//! Format 1 has no marks, and tells namesakes apart by numbers.

/// What lets a state outlast an edit.
#[derive(Clone, Copy)]
pub struct Stable<'a> {
    /// Its names in older saves.
    pub aliases: &'a [&'a str],
    pub marked: &'a [KeyedLocal<'a>],
    /// The keys that the other locals would have if they had namesakes, between spaces.
    pub origins: &'a str,
}

/// A local that is known by more than its label.
#[derive(Clone, Copy)]
pub struct KeyedLocal<'a> {
    /// Its name in the layout.
    pub label: &'a str,
    /// The first is written, and all are read.
    pub keys: &'a [&'a str],
}

#[derive(Clone, Copy, PartialEq)]
pub enum Found<'a> {
    Local(&'a str),
    /// The state no longer has it.
    Stray,
    /// The same, but it was one of several with this name, and so the others may be mixed up.
    Shadowed,
}

impl<'a> Stable<'a> {
    pub const PLAIN: Self = Self {
        aliases: &[],
        marked: &[],
        origins: "",
    };

    #[inline]
    pub fn key(&self, label: &'a str) -> &'a str {
        let marked = self.marked.iter().find(|marked| marked.label == label);
        marked.map_or(label, |marked| marked.keys[0])
    }

    /// `labels` are those of all of the state's locals.
    #[inline]
    pub fn find(&self, key: &str, labels: impl Iterator<Item = &'a str> + Clone) -> Found<'a> {
        let labelled = |name: &str| labels.clone().find(|label| *label == name);
        let marked = |key: &str| {
            let marked = self.marked.iter().find(|marked| marked.keys.contains(&key));
            marked.map(|marked| marked.label)
        };
        if let Some(label) = marked(key).or_else(|| labelled(key)) {
            return Found::Local(label);
        }
        let found = match key.split_once('#') {
            Some((name, "local")) => marked(name).or_else(|| labelled(name)),
            Some((name, _)) => {
                labelled(name).filter(|_| self.origins.split(' ').any(|it| it == key))
            }
            None if shadowed_name(key).and_then(labelled).is_some() => return Found::Shadowed,
            None => None,
        };
        found.map_or(Found::Stray, Found::Local)
    }
}

/// `gold` for `gold_2`.
fn shadowed_name(key: &str) -> Option<&str> {
    let (name, number) = key.rsplit_once('_')?;
    number.parse::<usize>().is_ok().then_some(name)
}
