//! Format 2, which is only read. Nothing here may change.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use crate::private::encoding::older::Packing;
use crate::save::format::{self as v3, Clock, Vacancy};
use crate::scheduler::description::{self as plain, BranchId, Label, Position};
use crate::{Ending, Handle, Owner};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Header {
    #[serde(with = "Clock")]
    pub(super) clock: plain::Clock,
    pub(super) free: Vec<Vacancy>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Run {
    pub(super) coroutine: Label,
    pub(super) handle: Handle,
    pub(super) waits: Vec<plain::Due>,
    pub(super) waited_ms: u32,
    pub(super) paused: bool,
    pub(super) name: Option<Label>,
    pub(super) tags: Vec<Label>,
    pub(super) owner: Option<Owner>,
    pub(super) parent: Option<Handle>,
    pub(super) awaited: Option<Ending>,
    pub(super) previous: Option<Ending>,
    /// The run shared it with its `yield_from!` children, of which the innermost now gets it.
    pub(super) beat: Option<u64>,
    pub(super) scopes: Vec<Scope>,
    pub(super) packing: Packing,
}

/// What one child of a race has registered, also from inside further races.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Scope {
    id: BranchId,
    children: Vec<Handle>,
    /// Places among the run's clean-up instructions.
    cleanups: Vec<usize>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Claim {
    Child(u32, u32),
    Cleanup(usize),
}

impl From<Header> for v3::Header {
    fn from(Header { clock, free }: Header) -> Self {
        Self {
            checksum: None,
            clock,
            free,
            forgotten: [v3::Forgotten::default(); 2],
            inboxes: Vec::new(),
            inboxes_opened: 0,
        }
    }
}

/// Gives each claim to the innermost scope that lists it, and hangs that from the next one out.
///
/// An outer scope lists all that an inner one does. If it lists no more, it has the later id.
fn nest(mut old: Vec<Scope>) -> (Vec<v3::Scope>, Vec<v3::Branch>) {
    old.sort_by_key(|scope| (scope.children.len() + scope.cleanups.len(), scope.id));
    let (mut scopes, mut branches) = (Vec::new(), Vec::<v3::Branch>::new());
    // For each claim, the place of the last scope that listed it.
    let mut outermost = BTreeMap::new();
    for (
        place,
        Scope {
            id,
            mut children,
            mut cleanups,
        },
    ) in old.into_iter().enumerate()
    {
        let mut is_own = |claim| match outermost.insert(claim, place) {
            Some(inner) if inner < place => {
                branches[inner].parent.get_or_insert(id);
                false
            }
            _ => true,
        };
        children.retain(|child| is_own(Claim::Child(child.index, child.generation)));
        cleanups.retain(|&cleanup| is_own(Claim::Cleanup(cleanup)));
        branches.push(v3::Branch {
            id,
            parent: None,
            depth: Position::OUTERMOST,
            innermost: 0,
        });
        scopes.push(v3::Scope {
            branch: Some(id),
            depth: Position::OUTERMOST,
            children,
            cleanups,
            ..v3::Scope::default()
        });
    }
    branches.sort_by_key(|branch| branch.id);
    (scopes, branches)
}

impl From<Run> for v3::Run {
    fn from(run: Run) -> Self {
        let (mut scopes, branches) = nest(run.scopes);
        scopes.extend(run.beat.map(|beat| v3::Scope {
            beat: Some(beat),
            ..v3::Scope::default()
        }));
        Self {
            coroutine: run.coroutine,
            handle: run.handle,
            waits: run.waits,
            waited_ms: run.waited_ms,
            paused: run.paused,
            held: false,
            name: run.name,
            tags: run.tags,
            owner: run.owner,
            parent: run.parent,
            awaited: run.awaited,
            previous: run.previous,
            scopes,
            innermost: 0,
            branches,
            error: None,
            cleanups: 0,
            restarts: false,
        }
    }
}
