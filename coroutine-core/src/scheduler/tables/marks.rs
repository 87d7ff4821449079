//! The marks of each run.
//!
//! Crowds of runs may have marks that nobody ever looks for. So a mark takes no allocation of its
//! own, which would spread the bodies out in memory, and the index is built at the first search.

use alloc::vec::Vec;
use core::cell::OnceCell;
use core::{iter, mem};

use super::groups::Groups;
use crate::Mark;

const END: u32 = u32::MAX;

#[derive(Default)]
pub(crate) struct Marks {
    /// For each slot, the first of its links.
    first: Vec<u32>,
    /// A mark, and the next link of the same run.
    links: Vec<(Mark, u32)>,
    unused: Vec<u32>,
    by_mark: OnceCell<Groups<Mark>>,
}

impl Marks {
    pub(crate) fn add(&mut self, index: u32, mark: Mark) {
        if self.first.len() <= index as usize {
            self.first.resize(index as usize + 1, END);
        }
        let link = self.unused.pop().unwrap_or_else(|| {
            self.links.push((mark, END));
            self.links.len() as u32 - 1
        });
        self.links[link as usize] = (mark, mem::replace(&mut self.first[index as usize], link));
        if let Some(by_mark) = self.by_mark.get_mut() {
            by_mark.join(&mark, index);
        }
    }

    #[inline]
    pub(crate) fn clear(&mut self, index: u32) {
        let Some(first) = self.first.get_mut(index as usize) else {
            return;
        };
        while let Some(&(mark, next)) = self.links.get(*first as usize) {
            self.unused.push(mem::replace(first, next));
            if let Some(by_mark) = self.by_mark.get_mut() {
                by_mark.leave(&mark, index);
            }
        }
    }

    pub(crate) fn of(&self, index: u32) -> impl Iterator<Item = Mark> {
        let link = |link: u32| self.links.get(link as usize).copied();
        let first = self.first.get(index as usize).copied().and_then(link);
        iter::successors(first, move |&(_, next)| link(next)).map(|(mark, _)| mark)
    }

    pub(crate) fn index(&self) -> &Groups<Mark> {
        self.by_mark.get_or_init(|| {
            let mut by_mark = Groups::default();
            for index in 0..self.first.len() as u32 {
                self.of(index).for_each(|mark| by_mark.join(&mark, index));
            }
            by_mark
        })
    }
}
