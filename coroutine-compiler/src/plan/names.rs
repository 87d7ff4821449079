//! The lists of local names in `layout()`.
//!
//! In a long body each state has the list of the one before it and a name more. Such lists are parts of
//! one shared list, so that N of them do not take N² words.

use std::ops::Range;
use std::rc::Rc;

use super::Variant;
use crate::collections::sort_by_key;
use crate::prelude::*;

/// Lists up to this long are written out.
const SHORT: usize = 8;

#[derive(Default)]
pub struct NameLists {
    /// For each state, the locals that are used later, and the finished ones.
    pub states: Vec<[NameList; 2]>,
    pub shared: Vec<Vec<Rc<str>>>,
}

pub enum NameList {
    Own(Vec<Rc<str>>),
    /// A part of one of [`NameLists::shared`].
    Part(usize, Range<usize>),
}

impl NameLists {
    pub(super) fn new(variants: &[Variant]) -> Self {
        let states = variants.iter().filter(|variant| variant.entry.is_state());
        let mut lists: Vec<Vec<_>> = Vec::new();
        for state in states {
            for is_used in [true, false] {
                let fields = state
                    .fields
                    .iter()
                    .filter(|field| field.is_used == is_used && field.local().is_some());
                lists.push(fields.map(|field| field.label.clone()).collect());
            }
        }
        // The longest go first, so that the others can be found in them.
        let mut order: Vec<_> = (0..lists.len()).collect();
        sort_by_key(&mut order, |&index| std::cmp::Reverse(lists[index].len()));
        let (mut this, mut found) = (Self::default(), Vec::new());
        found.resize_with(lists.len(), || NameList::Own(Vec::new()));
        for index in order {
            found[index] = this.share(std::mem::take(&mut lists[index]));
        }
        let mut found = found.into_iter();
        while let Some((used, held)) = found.next().zip(found.next()) {
            this.states.push([used, held]);
        }
        this
    }

    fn share(&mut self, list: Vec<Rc<str>>) -> NameList {
        if list.len() <= SHORT {
            return NameList::Own(list);
        }
        let length = list.len();
        let find = |(index, longer): (usize, &Vec<_>)| match (
            longer.starts_with(&list),
            longer.ends_with(&list),
        ) {
            (true, _) => Some(NameList::Part(index, 0..length)),
            (_, true) => Some(NameList::Part(index, longer.len() - length..longer.len())),
            _ => None,
        };
        // Looking further back would make this cubic.
        self.shared
            .iter()
            .enumerate()
            .rev()
            .take(SHORT)
            .find_map(find)
            .unwrap_or_else(|| {
                self.shared.push(list);
                NameList::Part(self.shared.len() - 1, 0..length)
            })
    }
}
