//! Translates the keys under which formats 1 and 2 have operands and temporaries.
//!
//! For each state the compiler lists the older keys that may stand for each label.

use crate::private::locals::key::Reason;
use crate::private::shadowed_name;

/// Finds the labels of a state that such keys lead to.
///
/// Keys of one class, such as `temporary_2` and `temporary`, may be told apart only by their order. So
/// this notices when a tool that sorts keys can have changed that.
#[derive(Clone, Copy, Default)]
pub struct Renamed {
    /// Pairs of an older key and a label, as `key=label` between spaces. A key that ends in `~` is that
    /// of a whole local, and stands for no class.
    pairs: &'static str,
    /// For the first few classes that have been met, their last key.
    met: [Option<(&'static str, Rank)>; 4],
    /// The start of the last key, and whether one has come before another that it sorts after.
    last: [u8; 32],
    is_unsorted: bool,
    /// Whether two keys are in their order only if nothing has sorted them.
    relies_on_order: bool,
}

/// What a key says of its place among those of its class.
#[derive(Clone, Copy)]
enum Rank {
    /// It counts down to 1.
    Numbered(usize),
    /// It has a hash, which the state may list. A second value of the same origin has 0x10000 more.
    Hashed {
        hash: u32,
        is_listed: bool,
    },
    Unknown,
}

const REORDERED: &str = "is one of several temporaries that format 1 or 2 tells apart by their order, and \
    the keys have been sorted; read the save straight from its file, or as a `Save`";

impl Renamed {
    pub fn new(pairs: &'static str) -> Self {
        Self {
            pairs,
            ..Self::default()
        }
    }

    fn pairs(&self) -> impl Iterator<Item = (&'static str, &'static str)> + use<> {
        (self.pairs.split(' ')).filter_map(|pair| pair.split_once('='))
    }

    pub fn leads(&self, key: &str, label: &str) -> bool {
        self.pairs().any(|pair| pair == (key, label))
    }

    /// The listed key that this one is, or is of the class of. It must be given every key, in turn.
    pub fn find(&mut self, key: &str) -> Result<Option<&'static str>, Reason> {
        if self.pairs.is_empty() {
            return Ok(None);
        }
        let start = core::array::from_fn(|at| key.as_bytes().get(at).copied().unwrap_or(0));
        self.is_unsorted |= start < core::mem::replace(&mut self.last, start);
        let listed = |key: &str| self.pairs().map(|pair| pair.0).find(|it| *it == key);
        let whole = || {
            self.pairs()
                .map(|pair| pair.0)
                .find(|it| it.strip_suffix('~') == Some(key))
        };
        let (exact, (class, rank)) = (listed(key).or_else(whole), classify(key));
        let Some(class) = listed(class) else {
            return Ok(exact);
        };
        let rank = match rank {
            Rank::Hashed { hash, .. } => Rank::Hashed {
                hash,
                is_listed: exact.is_some(),
            },
            other => other,
        };
        let is_own = |met: &&mut Option<(&str, _)>| met.is_none_or(|(other, _)| other == class);
        let before = (self.met.iter_mut().find(is_own)).and_then(|met| met.replace((class, rank)));
        match (before.map(|(_, rank)| rank), rank) {
            (Some(Rank::Numbered(first)), Rank::Numbered(second)) if first < second => {
                return Err(Reason(REORDERED));
            }
            (
                Some(Rank::Hashed {
                    hash: first,
                    is_listed: was_listed,
                }),
                Rank::Hashed { hash, is_listed },
            ) => {
                self.relies_on_order |= first as u16 != hash as u16 && !(was_listed && is_listed);
            }
            _ => {}
        }
        Ok(exact.or(Some(class)))
    }

    /// Follows the last key.
    pub fn finish(&self) -> Result<(), Reason> {
        match self.relies_on_order && !self.is_unsorted {
            true => Err(Reason(REORDERED)),
            false => Ok(()),
        }
    }
}

/// What a key has in common with its like, if it is that of a value without a name.
fn classify(key: &str) -> (&str, Rank) {
    if let Some((name, mark)) = key.split_once('#') {
        let hashed = |hash| Rank::Hashed {
            hash,
            is_listed: false,
        };
        let rank = u32::from_str_radix(mark, 16).map_or(Rank::Unknown, hashed);
        return (if name == "temp" { "temp#" } else { name }, rank);
    }
    let stem = shadowed_name(key).unwrap_or(key);
    match (
        stem.strip_prefix("temp").map(str::parse::<usize>),
        key.get(stem.len() + 1..),
    ) {
        (Some(Ok(_)), _) => ("temp", Rank::Unknown),
        (_, Some(number)) => (stem, number.parse().map_or(Rank::Unknown, Rank::Numbered)),
        (_, None) => (stem, Rank::Numbered(1)),
    }
}
