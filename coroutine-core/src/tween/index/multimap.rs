//! A hash table in which a key can have any number of slots, and a slot any number of keys.
//!
//! It finds the tweens that may be on a place without a look at the others.

use alloc::vec::Vec;
use core::iter::successors;
use core::mem;
use core::ops::Range;

use crate::Mark;
use crate::tween::targets::place::Place;

/// `holds` says whether the tween is moving the value now. A claim looks only for those that are.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Key {
    /// What is shorter than `2 << class` bytes is listed under the cell of that size in which it starts.
    Memory {
        holds: bool,
        class: u8,
        cell: usize,
    },
    Identity {
        holds: bool,
        identity: Mark,
    },
    /// The index and generation of a run.
    Run(u32, u32),
    Offsets,
    /// The number of a type of tween whose values are known only by their addresses.
    Type(usize),
}

impl Key {
    #[inline]
    fn hash(self) -> usize {
        let (tag, value) = match self {
            Self::Memory { holds, class, cell } => {
                (4 + 2 * u64::from(class) + u64::from(holds), cell as u64)
            }
            Self::Identity { holds, identity } => (u64::from(holds), identity.bits()),
            Self::Run(index, generation) => (2, u64::from(generation) << 32 | u64::from(index)),
            Self::Offsets => (3, u64::MAX),
            Self::Type(ty) => (3, ty as u64),
        };
        let stir = |bits: u64| (bits ^ bits >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        (stir(stir(value ^ tag << 56)) >> 32) as usize
    }
}

const NONE: u32 = u32::MAX;

/// The keys that a slot has been given together.
pub(crate) struct Keys(u32);

impl Default for Keys {
    fn default() -> Self {
        Self(NONE)
    }
}

struct Node {
    key: Key,
    slot: u32,
    /// The nodes of a bucket are a ring, oldest first.
    previous: u32,
    next: u32,
    /// The next of its [`Keys`].
    sibling: u32,
    /// Empty but for memory, and in an unused node.
    bytes: Range<usize>,
}

#[derive(Default)]
pub(crate) struct Multimap {
    /// A power of two, and no fewer than the nodes.
    buckets: Vec<u32>,
    nodes: Vec<Node>,
    unused: Keys,
    /// A bit for each class that has been used.
    classes: u64,
}

impl Multimap {
    pub(super) fn insert(&mut self, key: Key, slot: u32, keys: &mut Keys) {
        self.add(key, 0..0, slot, keys);
    }

    pub(crate) fn insert_place(&mut self, place: &Place, holds: bool, slot: u32, keys: &mut Keys) {
        if let Some(identity) = place.identity() {
            self.insert(Key::Identity { holds, identity }, slot, keys);
        }
        if let Some(bytes) = place.memory().filter(|bytes| !bytes.is_empty()) {
            let class = bytes.len().ilog2() as u8;
            let cell = bytes.start >> class >> 1;
            self.classes |= 1 << class;
            self.add(Key::Memory { holds, class, cell }, bytes, slot, keys);
        }
    }

    fn add(&mut self, key: Key, bytes: Range<usize>, slot: u32, keys: &mut Keys) {
        let (previous, next, sibling) = (NONE, NONE, keys.0);
        let node = Node {
            key,
            slot,
            previous,
            next,
            sibling,
            bytes,
        };
        if let Some(unused) = self.nodes.get_mut(self.unused.0 as usize) {
            keys.0 = mem::replace(&mut self.unused.0, mem::replace(unused, node).sibling);
        } else {
            self.make_room();
            keys.0 = self.nodes.len() as u32;
            self.nodes.push(node);
        }
        self.link(keys.0);
    }

    fn make_room(&mut self) {
        if self.nodes.len() == self.buckets.len() {
            let all = Vec::from_iter(self.buckets.iter().flat_map(|&first| self.ring(first)));
            self.buckets = alloc::vec![NONE; (2 * self.nodes.len()).max(16)];
            all.into_iter().for_each(|node| self.link(node));
        }
    }

    fn bucket(&self, key: Key) -> usize {
        key.hash() & self.buckets.len().wrapping_sub(1)
    }

    fn node(&mut self, node: u32) -> &mut Node {
        &mut self.nodes[node as usize]
    }

    fn link(&mut self, node: u32) {
        let bucket = self.bucket(self.nodes[node as usize].key);
        if self.buckets[bucket] == NONE {
            (self.buckets[bucket], self.node(node).previous) = (node, node);
        }
        let first = self.buckets[bucket];
        let last = mem::replace(&mut self.node(first).previous, node);
        self.node(last).next = node;
        (self.node(node).previous, self.node(node).next) = (last, first);
    }

    pub(super) fn remove(&mut self, Keys(mut node): Keys) {
        while let Some(&Node {
            key,
            previous,
            next,
            sibling,
            ..
        }) = self.nodes.get(node as usize)
        {
            (self.node(previous).next, self.node(next).previous) = (next, previous);
            let bucket = self.bucket(key);
            if self.buckets[bucket] == node {
                self.buckets[bucket] = if next == node { NONE } else { next };
            }
            self.node(node).bytes = 0..0;
            self.node(node).sibling = mem::replace(&mut self.unused.0, node);
            node = sibling;
        }
    }

    fn ring(&self, first: u32) -> impl Iterator<Item = u32> {
        let after =
            move |&node: &u32| Some(self.nodes[node as usize].next).filter(|&next| next != first);
        successors((first != NONE).then_some(first), after)
    }

    #[inline]
    fn nodes_under(&self, key: Key) -> impl Iterator<Item = &Node> {
        let first = self.buckets.get(self.bucket(key)).copied().unwrap_or(NONE);
        let nodes = self.ring(first).map(|node| &self.nodes[node as usize]);
        nodes.filter(move |node| node.key == key)
    }

    /// Those that have had the key longest come first.
    pub(super) fn under(&self, key: Key) -> impl Iterator<Item = u32> {
        self.nodes_under(key).map(|node| node.slot)
    }

    /// Adds the slots that have this place's identity or some of its memory.
    pub(crate) fn find(&self, place: &Place, holds: bool, found: &mut Vec<u32>) {
        if let Some(identity) = place.identity() {
            found.extend(self.under(Key::Identity { holds, identity }));
        }
        let Some(bytes) = place.memory() else { return };
        let overlaps = |node: &&Node| node.bytes.start < bytes.end && bytes.start < node.bytes.end;
        let mut classes = self.classes;
        while classes != 0 {
            let class = classes.trailing_zeros() as u8;
            classes &= classes - 1;
            let cells =
                (bytes.start >> class >> 1).saturating_sub(1)..(bytes.end >> class >> 1) + 1;
            if cells.len() > self.nodes.len() {
                let is_alike = |node: &&Node| matches!(node.key, Key::Memory { holds: own, .. } if own == holds);
                return found.extend(
                    self.nodes
                        .iter()
                        .filter(overlaps)
                        .filter(is_alike)
                        .map(|node| node.slot),
                );
            }
            for cell in cells {
                let nodes = self.nodes_under(Key::Memory { holds, class, cell });
                nodes
                    .filter(overlaps)
                    .for_each(|node| found.push(node.slot));
            }
        }
    }
}
