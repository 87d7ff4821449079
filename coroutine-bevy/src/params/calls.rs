//! The places of call of one run.
//!
//! The children of a combinator each have their own. A child that has none yet takes over that of one that has
//! ended, so that a loop over a helper in a `timeout` reads no message twice.

use std::any::{Any, TypeId};
use std::collections::BTreeMap;
use std::num::NonZero;
use std::panic::Location;
use std::rc::Rc;

use bevy_ecs::change_detection::{MAX_CHANGE_AGE, Tick};
use bevy_ecs::prelude::*;
use bevy_ecs::system::{SystemParam, SystemParamValidationError, SystemState};
use coroutine_core::Frame;
use coroutine_core::scheduler::__plugin as plugin;

use super::SystemClosure;
use super::state::{Kind, State, States};

pub(super) type Site = &'static Location<'static>;
type Branch = NonZero<u64>;

/// How many of the newest children a new one looks at, so that a crowd of them does not start in quadratic time.
const NEIGHBOURS: usize = 16;

#[inline]
pub(crate) fn age(tick: Tick, now: Tick) -> u32 {
    now.get().wrapping_sub(tick.get())
}

pub(super) struct Call {
    site: Site,
    pub(super) kind: Kind,
    state: Rc<dyn Any>,
    /// That of the parameters. To ask `state` would take a call.
    type_id: TypeId,
    /// `None` before the first call.
    last_run: Option<Tick>,
}

impl Call {
    pub(super) fn new<P: SystemParam + 'static>(site: Site, world: &mut World) -> Self {
        let ((kind, state), last_run) = (States::make::<P>(world), None);
        Self {
            site,
            kind,
            state,
            type_id: TypeId::of::<P>(),
            last_run,
        }
    }

    /// A generic function has several types of parameters at one site.
    #[inline]
    pub(super) fn is<P: SystemParam + 'static>(&self, site: Site) -> bool {
        self.type_id == TypeId::of::<P>() && (std::ptr::eq(self.site, site) || self.site == site)
    }

    /// Changes count from its last call, or from a restore if that is later.
    #[inline]
    pub(super) fn run<P: SystemParam + 'static, R>(
        &mut self,
        restored_at: Option<Tick>,
        world: &mut World,
        system: impl SystemClosure<P, R>,
    ) -> Result<R, SystemParamValidationError> {
        let kept: &State<P> = self.state.downcast_ref().expect("it was found by its type");
        let state = kept.take().filter(|state| state.matches_world(world.id()));
        let mut state = state.unwrap_or_else(|| Box::new(SystemState::new(world)));
        let now = world.change_tick();
        let age = |tick: Option<Tick>| tick.map_or(MAX_CHANGE_AGE, |tick| age(tick, now));
        let since = now
            .get()
            .wrapping_sub(age(self.last_run).min(age(restored_at)));
        state.meta_mut().set_last_run(Tick::new(since));
        let output = state.get_mut(world).map(|params| system.call(params));
        if output.is_ok() {
            self.last_run = Some(now);
        }
        state.apply(world);
        kept.set(Some(state));
        output
    }
}

#[derive(Default)]
pub(crate) struct Calls {
    /// Those outside any combinator.
    trunk: Vec<Call>,
    branches: BTreeMap<Branch, Vec<Call>>,
}

impl Calls {
    pub(crate) fn is_empty(&self) -> bool {
        self.trunk.is_empty() && self.branches.is_empty()
    }

    pub(crate) fn ticks(&mut self) -> impl Iterator<Item = &mut Tick> {
        let calls = self
            .branches
            .values_mut()
            .chain([&mut self.trunk])
            .flatten();
        calls.flat_map(|call| &mut call.last_run)
    }

    #[inline]
    pub(super) fn find<P: SystemParam + 'static>(
        &mut self,
        branch: Option<Branch>,
        site: Site,
    ) -> Option<&mut Call> {
        let calls = match branch {
            None => &mut self.trunk,
            Some(branch) => self.branches.get_mut(&branch)?,
        };
        calls.iter_mut().find(|call| call.is::<P>(site))
    }

    /// `None` if it is for the scope to keep.
    #[inline(never)]
    pub(super) fn add<P: SystemParam + 'static>(
        &mut self,
        branch: Option<Branch>,
        site: Site,
        cx: &mut Frame<'_, World>,
    ) -> Option<&mut Call> {
        let call = self.take_unused(&|call| call.is::<P>(site), cx);
        let call = call.unwrap_or_else(|| Call::new::<P>(site, cx.world));
        if call.kind == Kind::Data && cx.handle().is_some() {
            return None;
        }
        let calls = branch.map_or(&mut self.trunk, |it| self.branches.entry(it).or_default());
        calls.push(call);
        calls.last_mut()
    }

    /// Of the calls that fit and that no running child has, the one that was made last.
    fn take_unused(
        &mut self,
        fits: &dyn Fn(&Call) -> bool,
        cx: &mut Frame<'_, World>,
    ) -> Option<Call> {
        let now = cx.world.change_tick();
        let newest = self.branches.iter_mut().rev().take(NEIGHBOURS);
        let ended = newest.filter(|(branch, _)| !plugin::is_open(cx, **branch));
        let lists = ended.map(|(&branch, calls)| (Some(branch), calls));
        let found = lists
            .chain([(None, &mut self.trunk)])
            .filter_map(|(branch, calls)| {
                let index = calls.iter().position(fits)?;
                let idle = calls[index]
                    .last_run
                    .map_or(u32::MAX, |tick| age(tick, now));
                Some((idle, branch, calls, index))
            });
        let (_, branch, calls, index) = found.min_by_key(|it| it.0)?;
        let call = calls.swap_remove(index);
        if let Some(branch) = branch.filter(|_| calls.is_empty()) {
            self.branches.remove(&branch);
        }
        Some(call)
    }
}
