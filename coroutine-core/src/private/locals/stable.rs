//! Finds the local of a state that a key in a save stands for, perhaps after an edit.
//!
//! Most keys are just a name. Where a name could come to mean something else, a *mark* follows it:
//!
//! | Key | For |
//! | --- | --- |
//! | `i_iter#range.rev` | an iterator, the kind of loop that it drives, and inside others how deep that is |
//! | `gold#85a1c0de` | one of several locals with this name, an operand or a position, and a hash of where its value came from |
//! | `child#85a1c0de/5e7f3b21` | a `race` or an `all`, whose children can change but not swap |
//! | `wave_2#local` | a local whose name looks like that of a shadowed one, or of a child |
//!
//! Format 1 has no marks, and tells locals of one name apart by numbers.

/// What lets a state outlast an edit.
#[derive(Clone, Copy)]
pub struct Stable {
    /// Its names in older saves.
    pub aliases: &'static [&'static str],
    /// The labels of the locals that are known by more than that, from the last to the first.
    pub labels: Words,
    /// Their keys, from the first to the last. Of each the first is written, and all are read.
    pub marks: &'static [Words],
    /// The keys that the other locals would have if their names were shared, between spaces.
    pub origins: &'static str,
    /// The fields that may have been moved out, as `label~field.field` between spaces.
    pub holes: &'static str,
    /// The borrows that can fail, as `label&hash` between spaces.
    pub borrows: &'static str,
    /// Where its yield stands, and the position of that among the lines of the body.
    pub place: &'static str,
    pub line: usize,
    /// The state that evaluates its yield again.
    pub restart: Option<usize>,
}

pub type Words = &'static [&'static str];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Found {
    Local(&'static str),
    /// The state no longer has it.
    Unknown,
    /// The same, but it has a local with this label and the same name, made by other code.
    Changed(&'static str),
    /// The same, but it was one of several with this name, and so the others may be mixed up.
    Shadowed,
}

impl Stable {
    pub const PLAIN: Self = Self {
        aliases: &[],
        labels: &[],
        marks: &[],
        origins: "",
        holes: "",
        borrows: "",
        place: "",
        line: 0,
        restart: None,
    };

    /// The label and the hash of each.
    pub(super) fn borrows(&self) -> impl Iterator<Item = (&'static str, &'static str)> + use<> {
        self.borrows.split(' ').filter_map(|it| it.split_once('&'))
    }

    #[inline]
    pub(super) fn key(&self, label: &'static str) -> &'static str {
        let marked = self.marked().find(|(it, _)| *it == label);
        marked.map_or(label, |(_, keys)| keys[0])
    }

    #[inline]
    fn marked(&self) -> impl Iterator<Item = (&'static str, Words)> {
        (self.labels.iter().rev().copied()).zip(self.marks.iter().copied())
    }

    /// `labels` are those of all of the state's locals.
    #[inline(always)]
    pub(super) fn find(
        &self,
        key: &str,
        labels: impl Iterator<Item = &'static str> + Clone,
    ) -> Found {
        let labelled = |name: &str| labels.clone().find(|label| *label == name);
        let marked = |key: &str| {
            let marked = self.marked().find(|(_, keys)| keys.contains(&key));
            marked.map(|(label, _)| label)
        };
        if let Some(label) = marked(key).or_else(|| labelled(key)) {
            return Found::Local(label);
        }
        let found = match key.split_once('#') {
            Some((name, mark)) if mark.contains('/') => {
                labelled(name).filter(|label| !have_swapped(mark, self.key(label)))
            }
            Some((name, "local")) => marked(name).or_else(|| labelled(name)),
            Some((name, _)) => {
                labelled(name).filter(|_| self.origins.split(' ').any(|it| it == key))
            }
            None if shadowed_name(key).and_then(labelled).is_some() => return Found::Shadowed,
            None => None,
        };
        match (
            found,
            key.split_once('#').and_then(|(name, _)| labelled(name)),
        ) {
            (Some(label), _) => Found::Local(label),
            (None, same_name) => same_name.map_or(Found::Unknown, Found::Changed),
        }
    }
}

/// Whether one of the two children in the mark has the other's place in the key.
fn have_swapped(mark: &str, key: &str) -> bool {
    let now = key
        .split_once('#')
        .and_then(|(_, mark)| mark.split_once('/'));
    (mark.split_once('/').zip(now)).is_some_and(|((first, second), (new_first, new_second))| {
        first != new_first && second != new_second && (first == new_second || second == new_first)
    })
}

/// `gold` for `gold_2`.
pub fn shadowed_name(key: &str) -> Option<&str> {
    let (name, number) = key.rsplit_once('_')?;
    number.parse::<usize>().is_ok().then_some(name)
}
