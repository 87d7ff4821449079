//! What the scopes of one run have begun.
//!
//! Only a scope that has something gets a record. Those of one branch form a chain, by depth, and a
//! branch hangs from the scope whose combinator runs it.

use alloc::boxed::Box;
use alloc::collections::{BTreeMap, BTreeSet, VecDeque};
use alloc::vec::Vec;

use crate::Handle;
use crate::scheduler::values::beat::Beat;
use crate::scheduler::values::position::{BranchId, Position, TRUNK};
use crate::scheduler::values::value::{AnyValue, Cache};

/// `C` is the type of a clean-up.
pub(crate) struct Scope<C> {
    depth: i32,
    /// The runs that it began with `start_child`, of which some may have ended.
    pub(crate) children: Vec<Handle>,
    pub(crate) cleanups: VecDeque<C>,
    pub(crate) states: Vec<AnyValue>,
    pub(crate) cache: Option<Box<dyn Cache>>,
    pub(crate) beat: Beat,
    branches: BTreeSet<BranchId>,
}

struct Branch<C> {
    parent: Position,
    /// Whether a panic has passed through it.
    has_panicked: bool,
    chain: Vec<Scope<C>>,
    innermost: i32,
}

pub(crate) struct Scopes<C> {
    trunk: Vec<Scope<C>>,
    /// The depth of the innermost scope of the trunk, as the last step has left it.
    innermost: i32,
    branches: BTreeMap<BranchId, Branch<C>>,
}

impl<C> Default for Scopes<C> {
    fn default() -> Self {
        Self {
            trunk: Vec::new(),
            innermost: 0,
            branches: BTreeMap::new(),
        }
    }
}

impl<C> Scopes<C> {
    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.trunk.is_empty() && self.branches.is_empty()
    }

    #[inline]
    fn chain(&self, branch: BranchId) -> &[Scope<C>] {
        match branch {
            TRUNK => &self.trunk,
            _ => self.branches.get(&branch).map_or(&[], |it| &it.chain),
        }
    }

    #[inline]
    fn chain_mut(&mut self, branch: BranchId) -> Option<&mut Vec<Scope<C>>> {
        match branch {
            TRUNK => Some(&mut self.trunk),
            _ => self.branches.get_mut(&branch).map(|it| &mut it.chain),
        }
    }

    fn branch(&mut self, id: BranchId) -> &mut Branch<C> {
        self.branches.entry(id).or_insert_with(|| Branch {
            parent: Position::around(TRUNK),
            innermost: 0,
            has_panicked: false,
            chain: Vec::new(),
        })
    }

    /// The depth of the innermost scope of a branch, as the last step has left it.
    #[inline]
    pub(crate) fn innermost(&self, branch: BranchId) -> i32 {
        match branch {
            TRUNK => self.innermost,
            _ => self.branches.get(&branch).map_or(0, |it| it.innermost),
        }
    }

    pub(crate) fn set_innermost(&mut self, branch: BranchId, depth: i32) {
        match branch {
            TRUNK => self.innermost = depth,
            _ => self.branch(branch).innermost = depth,
        }
    }

    /// Whether the scope at this position, or one inside it, has a record.
    #[inline]
    pub(crate) fn has_any_within(&self, top: Position) -> bool {
        (self.chain(top.branch).last()).is_some_and(|last| last.depth >= top.depth)
    }

    pub(crate) fn get_mut(&mut self, at: Position) -> Option<&mut Scope<C>> {
        let chain = self.chain_mut(at.branch)?;
        let found = place_in(chain, at.depth).ok()?;
        Some(&mut chain[found])
    }

    pub(crate) fn entry(&mut self, at: Position) -> &mut Scope<C> {
        let chain = match at.branch {
            TRUNK => &mut self.trunk,
            id => &mut self.branch(id).chain,
        };
        let found = place_in(chain, at.depth).unwrap_or_else(|place| {
            // Most chains never get a second record.
            chain.reserve_exact(usize::from(chain.is_empty()));
            let scope = Scope {
                depth: at.depth,
                children: Vec::new(),
                cleanups: VecDeque::new(),
                states: Vec::new(),
                cache: None,
                beat: Beat(None),
                branches: BTreeSet::new(),
            };
            chain.insert(place, scope);
            place
        });
        &mut chain[found]
    }

    pub(crate) fn remove(&mut self, at: Position) -> Option<Scope<C>> {
        let chain = self.chain_mut(at.branch)?;
        let scope = chain.remove(place_in(chain, at.depth).ok()?);
        for &id in &scope.branches {
            if self.chain(id).is_empty() {
                self.branches.remove(&id);
            }
        }
        Some(scope)
    }

    /// Gives what lies inside a scope to that scope.
    pub(crate) fn absorb(&mut self, at: Position) {
        let inner = self.chain_mut(at.branch).map_or(Vec::new(), |chain| {
            chain.split_off(chain.partition_point(|scope| scope.depth <= at.depth))
        });
        for mut inner in inner {
            for &id in &inner.branches {
                self.link(id, at);
            }
            let scope = self.entry(at);
            scope.children.append(&mut inner.children);
            scope.cleanups.append(&mut inner.cleanups);
            scope.cache = scope.cache.take().or(inner.cache);
            scope.beat = Beat(scope.beat.0.or(inner.beat.0));
            for state in inner.states {
                let is_same = |own: &AnyValue| own.as_any().type_id() == state.as_any().type_id();
                if !scope.states.iter().any(is_same) {
                    scope.states.push(state);
                }
            }
        }
    }

    pub(crate) fn open_branch(&mut self) -> BranchId {
        let last = self.branches.last_key_value();
        let id = last.map_or(BranchId::MIN, |(id, _)| id.saturating_add(1));
        self.branch(id);
        id
    }

    pub(crate) fn has_branch(&self, id: BranchId) -> bool {
        self.branches.contains_key(&id)
    }

    /// Hangs a branch from a scope.
    pub(crate) fn link(&mut self, id: BranchId, parent: Position) {
        self.branch(id).parent = parent;
        self.entry(parent).branches.insert(id);
    }

    /// Forgets a branch whose scopes have ended.
    pub(crate) fn close_branch(&mut self, id: BranchId) {
        if let Some(Branch { parent, .. }) = self.branches.remove(&id)
            && let Some(parent) = self.get_mut(parent)
        {
            parent.branches.remove(&id);
        }
    }

    pub(crate) fn note_panic(&mut self, id: BranchId) {
        if let Some(branch) = self.branches.get_mut(&id) {
            branch.has_panicked = true;
        }
    }

    pub(crate) fn has_panicked(&self, id: BranchId) -> bool {
        (self.branches.get(&id)).is_some_and(|branch| branch.has_panicked)
    }

    /// Lists the records at a position and inside it, each after those inside it.
    pub(crate) fn list_within(&self, top: Position, list: &mut Vec<Position>) {
        // They are found outermost and last first, and then turned round.
        let (from, mut rest, mut next) = (list.len(), Vec::new(), Some(top));
        while let Some(Position { branch, depth }) = next {
            let chain = self.chain(branch);
            let place = place_in(chain, depth).unwrap_or_else(|place| place);
            next = chain.get(place + 1).map(|inner| inner.position(branch));
            if let Some(scope) = chain.get(place) {
                list.push(scope.position(branch));
                // Only a damaged save can hang a branch from itself.
                let branches = scope.branches.iter().filter(|&&id| id != top.branch);
                rest.extend(branches.map(|&id| Position::around(id)));
            }
            next = next.or_else(|| rest.pop());
        }
        list[from..].reverse();
    }

    /// Each branch with the scope that it hangs from.
    pub(crate) fn branches(&self) -> impl Iterator<Item = (BranchId, Position)> {
        self.branches.iter().map(|(&id, it)| (id, it.parent))
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (Position, &Scope<C>)> {
        let branches = self.branches.iter().map(|(&id, it)| (id, &it.chain));
        let chains = [(TRUNK, &self.trunk)].into_iter().chain(branches);
        chains.flat_map(|(id, chain)| chain.iter().map(move |scope| (scope.position(id), scope)))
    }

    pub(crate) fn map_beats(&mut self, change: impl Fn(Beat) -> Beat) {
        let branches = self.branches.values_mut().flat_map(|it| &mut it.chain);
        for scope in self.trunk.iter_mut().chain(branches) {
            scope.beat = change(scope.beat);
        }
    }
}

impl<C> Scope<C> {
    fn position(&self, branch: BranchId) -> Position {
        let depth = self.depth;
        Position { branch, depth }
    }
}

fn place_in<C>(chain: &[Scope<C>], depth: i32) -> Result<usize, usize> {
    chain.binary_search_by_key(&depth, |scope| scope.depth)
}
