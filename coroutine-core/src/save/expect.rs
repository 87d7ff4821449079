//! Tells the developer of a run that is not registered when it first starts, since a snapshot or a save fails
//! only if it happens to be taken while that run is alive.

use alloc::collections::BTreeSet;
use alloc::rc::Rc;
use alloc::vec::Vec;
use core::any::{Any, TypeId};
use core::cell::RefCell;
use core::panic::Location;

use super::Registry;
use crate::Scheduler;
use crate::scheduler::complain;
use crate::scheduler::description::{Ask, Inspector};

#[derive(Clone, Copy)]
pub(super) enum Copies {
    Snapshots,
    #[cfg(feature = "serde")]
    Saves,
}

const NAMES: [&str; 2] = ["snapshots", "saves"];

/// Gives the type that stands in for an instruction.
pub(super) type StandsIn = Rc<dyn Fn(Ask<'_>) -> Option<TypeId>>;

/// The types that a registry has for each kind of copy.
pub(super) struct Summary {
    types: [BTreeSet<TypeId>; 2],
    stand_ins: Vec<StandsIn>,
}

struct Expectations {
    registries: RefCell<[Option<Rc<Summary>>; 2]>,
    /// The types that have been looked at.
    seen: RefCell<BTreeSet<TypeId>>,
}

impl Inspector for Expectations {
    #[inline]
    fn inspect(
        &self,
        run: &dyn Any,
        ask: Ask<'_>,
        name: &dyn Fn() -> &'static str,
        site: &'static Location<'static>,
    ) {
        if !self.seen.borrow_mut().insert(run.type_id()) {
            return;
        }
        let registries = self.registries.borrow().clone();
        let lacks = |(kind, summary): &(usize, Option<Rc<Summary>>)| {
            summary.as_ref().is_some_and(|summary| {
                let has = |ty| summary.types[*kind].contains(&ty);
                let stand_in = || summary.stand_ins.iter().find_map(|convert| convert(ask));
                !has(run.type_id()) && !stand_in().is_some_and(has)
            })
        };
        if let Some((kind, _)) = registries.into_iter().enumerate().rfind(lacks) {
            let (name, copies) = (name(), NAMES[kind]);
            complain(format_args!(
                "`{name}`, started at {site}, is not registered for {copies}, which will fail while it runs; \
                 register it, or start it as `transient`"
            ));
        }
    }
}

impl<W> Scheduler<W> {
    /// Logs an error when a run first starts that the registry could not copy or save.
    ///
    /// [`snapshot`](Self::snapshot) and `save` turn this on for their own kind of copy. Call it to hear of
    /// the runs that start before those. It covers each kind for which anything is registered.
    pub fn expect_registered(&mut self, registry: &Registry<W>) {
        if !registry.copiers.is_empty() {
            self.expect(registry, Copies::Snapshots);
        }
        #[cfg(feature = "serde")]
        if !registry.writers.is_empty() {
            self.expect(registry, Copies::Saves);
        }
    }

    pub(super) fn expect(&self, registry: &Registry<W>, copies: Copies) {
        let summary = registry.summary.get_or_init(|| {
            let mut types = <[BTreeSet<_>; 2]>::default();
            types[Copies::Snapshots as usize].extend(registry.copiers.keys());
            #[cfg(feature = "serde")]
            types[Copies::Saves as usize].extend(registry.writers.keys());
            let stand_ins = registry.stand_ins.iter().map(|it| it.1.clone()).collect();
            Rc::new(Summary { types, stand_ins })
        });
        let inspector = self.inspector(|| {
            let (registries, seen) = Default::default();
            Rc::new(Expectations { registries, seen })
        });
        if let Some(Expectations { registries, seen }) = inspector.downcast_ref::<Expectations>() {
            let known = &mut registries.borrow_mut()[copies as usize];
            if known.replace(Rc::clone(summary)).is_none() {
                seen.borrow_mut().clear();
            }
        }
    }
}
