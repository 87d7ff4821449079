//! All that the runtime knows of save formats 1 and 2: their keys for values that had no name, and their
//! wrappers round an operand.

use serde::Deserialize;

use super::shadowed_name;

/// Pairs of an older key and a label of the state, as `key=label` between spaces.
#[derive(Clone, Copy)]
pub struct Renamed(pub &'static str);

impl Renamed {
    fn pairs(self) -> impl Iterator<Item = (&'static str, &'static str)> {
        self.0.split(' ').filter_map(|pair| pair.split_once('='))
    }

    /// The listed key that this one is, or is of the class of.
    #[inline]
    pub fn find(self, key: &str) -> Option<&'static str> {
        if self.0.is_empty() {
            return None;
        }
        let listed = |key| self.pairs().map(|pair| pair.0).find(|it| *it == key);
        listed(key).or_else(|| listed(class(key)?))
    }

    pub fn leads(self, key: &str, label: &str) -> bool {
        self.pairs().any(|pair| pair == (key, label))
    }
}

/// What a key without a name has in common with its like. No local of the user's had such a key.
pub fn class(key: &str) -> Option<&str> {
    let name = key.split_once('#').map_or(key, |(name, _)| name);
    let stem = shadowed_name(name).unwrap_or(name);
    match stem.strip_prefix("temp").map(str::parse::<usize>) {
        Some(Ok(_)) => (name == key).then_some("temp"),
        _ if name == "temp" && name != key => Some("temp#"),
        _ => {
            let kind = stem.rsplit('_').next()?;
            let kinds = [
                "ignored",
                "item",
                "matched",
                "referent",
                "scrutinee",
                "temporary",
            ];
            kinds.contains(&kind).then_some(stem)
        }
    }
}

/// The value that a `Copy` operand had before the yield.
#[derive(Deserialize)]
pub struct Before<T>(pub T);

/// Stands for any other operand, which was borrowed after the yield.
#[derive(Deserialize)]
pub struct After;
