//! A scheduler's index of its tweens: which are on a value, and what each has been told.
//!
//! A tween stays inside its instruction, however deep in a run that is, and has an entry here. Others
//! reach it in two ways. A [`Command`] waits in its entry, and is carried out as soon as the tween's run
//! is not being stepped. A [`Query`] is answered at once, or not at all if that run is being stepped.
//!
//! All that decides what a tween does is in the tween. So snapshots and saves hold nothing of this, and
//! after a restore the tweens are entered again.

pub(crate) mod context;
pub(crate) mod losses;
pub(crate) mod multimap;

use alloc::collections::VecDeque;
use alloc::rc::Rc;
use alloc::vec::Vec;
use core::any::{Any, TypeId};
use core::{fmt, mem, ptr};

use super::targets::place::Place;
use crate::scheduler::{AnyTweenIndex, complain};
use crate::{Frame, Handle};
use context::StepClaim;
use multimap::{Key, Keys, Multimap};

/// Names an entry. The copy of a tween is another tween, so a clone names none.
#[derive(PartialEq, Eq)]
pub(crate) struct Registration(pub(crate) Id);

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Id {
    slot: u32,
    serial: u32,
}

impl Id {
    pub(crate) const NONE: Self = Self {
        slot: u32::MAX,
        serial: 0,
    };
}

impl Clone for Registration {
    fn clone(&self) -> Self {
        Self(Id::NONE)
    }
}

/// What a tween is told to do. It may call callbacks.
#[derive(Clone)]
pub(crate) enum Command {
    /// A newer move has taken this.
    GiveUp(Place),
    /// An older move may have come to lie on its values.
    Reassert,
    /// These two are for a tween that is no run of its own.
    Kill,
    Pause(bool),
    Seek(u64),
    Complete,
    SetSpeed(f32),
    SetDirection {
        is_backward: bool,
    },
    Retarget {
        end: Rc<dyn Any>,
        name: &'static str,
        is_in_time: bool,
    },
}

/// What a tween is asked in the middle of another's work. It calls no callback.
#[derive(Clone, Copy)]
pub(crate) enum Query {
    /// Bring the entry's places up to date.
    Locate,
    /// Say in [`TweenIndex::is_found`] whether one of its values is there.
    Find(Place),
    /// Write the value there as of another moment, and stay at this one.
    Peek(Side, Place),
    /// Do this with its punches and shakes.
    Draw(OffsetAction),
}

/// A moment at or beside that of the frame in progress.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Side {
    Before,
    Now,
    After,
}

/// What is done with an offset. All offsets get each of these before any gets the next.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum OffsetAction {
    /// Note the value, before any offset is on it.
    Save,
    Apply,
    /// Note the value with all offsets on it.
    NoteDrawn,
    /// Copy into what was saved the components that drawing has written to.
    KeepWrites,
    /// Write what was saved.
    Restore,
    /// Take off what an older release has left in the saved world.
    #[cfg(feature = "serde")]
    RemoveSaved,
}

pub(crate) struct Entry {
    serial: u32,
    /// `None` for one that the host steps by hand.
    pub(crate) run: Option<Handle>,
    /// Whether it was started itself.
    pub(crate) is_run: bool,
    /// Grows with each claim in the index, so that the newer of two has the greater.
    pub(crate) age: u64,
    pub(crate) commands: VecDeque<Command>,
    /// Whether it has answered the last query.
    pub(crate) has_answered: bool,
    /// The frame of a sweep since which it has taken no step. After two frames it counts as dropped.
    silent_since: Option<u64>,
    ty: usize,
    /// Whether it is moving any of its places, which are where they last were seen.
    holds: bool,
    places: Vec<Place>,
    /// The keys that depend on those, and the others.
    keys: Keys,
    lasting_keys: Keys,
}

#[derive(Default)]
pub(crate) struct TweenIndex {
    entries: Vec<Option<Entry>>,
    free: Vec<u32>,
    by_key: Multimap,
    /// The types of tween, which go by their positions here.
    types: Vec<TypeId>,
    serials: u32,
    claims: u64,
    sweep_at: usize,
    /// The query in progress, and whose it is if it is not for every tween of the run.
    query: Option<(Query, Option<Id>)>,
    pub(crate) is_found: bool,
    /// The frame and the address of the world at the last look for any values that have moved in memory.
    looked: (u64, usize),
    /// Counts the times that some have.
    relocations: u64,
    /// An empty list, kept for its buffer.
    step_claims: Vec<StepClaim>,
    pub(crate) has_presented: bool,
    /// What an error has been logged for.
    reported: Vec<&'static str>,
}

impl AnyTweenIndex for TweenIndex {
    fn clear(&mut self) {
        *self = Self {
            serials: self.serials,
            has_presented: self.has_presented,
            reported: mem::take(&mut self.reported),
            ..Self::default()
        };
    }
}

impl TweenIndex {
    pub(crate) fn get(&mut self, id: Id) -> Option<&mut Entry> {
        let entry = self.entries.get_mut(id.slot as usize)?.as_mut();
        entry.filter(|entry| entry.serial == id.serial)
    }

    /// The query in progress, if there is one: `Some(None)` if it is for another tween.
    pub(crate) fn query(&mut self, id: Id) -> Option<Option<Query>> {
        let (query, whose) = self.query?;
        let is_own = whose.is_none_or(|whose| whose == id);
        if let Some(entry) = self.get(id) {
            entry.has_answered |= is_own;
        }
        Some(is_own.then_some(query))
    }

    pub(crate) fn holds(&mut self, id: Id) -> bool {
        self.get(id).is_some_and(|entry| entry.holds)
    }

    /// Whether a tween's entry has all of these.
    pub(crate) fn has_places(&mut self, id: Id, places: &[Place]) -> bool {
        let has = |entry: &Entry, place| entry.places.binary_search(place).is_ok();
        (self.get(id)).is_some_and(|entry| places.iter().all(|place| has(entry, place)))
    }

    /// Makes a tween the newest.
    pub(crate) fn renew(&mut self, id: Id) {
        self.claims += 1;
        let age = self.claims;
        self.get(id).into_iter().for_each(|entry| entry.age = age);
    }

    /// Says where a tween's values are, or with `None` that they are where they were.
    pub(crate) fn set_places(&mut self, id: Id, holds: bool, places: Option<Vec<Place>>) {
        let Some(Some(entry)) = self.entries.get_mut(id.slot as usize) else {
            return;
        };
        let places = places.filter(|places| *places != entry.places);
        if entry.serial == id.serial && (holds != entry.holds || places.is_some()) {
            self.by_key.remove(mem::take(&mut entry.keys));
            self.relocations += u64::from(places.is_some() && !entry.places.is_empty());
            entry.holds = holds;
            places.into_iter().for_each(|places| entry.places = places);
            for place in &entry.places {
                self.by_key
                    .insert_place(place, holds, id.slot, &mut entry.keys);
            }
            let can_be_lost = |place: &Place| place.identity().is_none() && !place.is_unknown();
            if entry.places.iter().any(can_be_lost) {
                self.by_key
                    .insert(Key::Type(entry.ty), id.slot, &mut entry.keys);
            }
        }
    }

    /// Logs an error, unless one has been logged about the same thing.
    pub(crate) fn complain_once(&mut self, about: &'static str, error: fmt::Arguments<'_>) {
        if !self.reported.contains(&about) {
            self.reported.push(about);
            complain(error);
        }
    }

    fn id(&self, slot: u32) -> Option<Id> {
        let serial = self.entries[slot as usize].as_ref()?.serial;
        Some(Id { slot, serial })
    }
}

impl<W> Frame<'_, W> {
    pub(crate) fn tween_index(&mut self) -> &mut TweenIndex {
        self.any_tween_index()
    }

    /// Whether a tween is in the index, and has not been told anything.
    #[inline(always)]
    pub(crate) fn has_no_commands(&mut self, id: Id) -> bool {
        self.up_to_date_tweens().get(id.slot as usize) == Some(&id.serial)
    }

    /// Enters a tween of the running run, with no places yet.
    pub(crate) fn add_tween(&mut self, ty: TypeId, is_run: bool, has_offsets: bool) -> Id {
        self.sweep_index();
        let (run, index) = (self.handle(), self.tween_index());
        index.serials = index.serials.wrapping_add(1).max(1);
        let known = index.types.iter().position(|&known| known == ty);
        let ty = known.unwrap_or_else(|| {
            index.types.push(ty);
            index.types.len() - 1
        });
        let mut entry = Entry {
            serial: index.serials,
            run,
            is_run,
            age: 0,
            commands: VecDeque::new(),
            has_answered: false,
            silent_since: None,
            ty,
            holds: false,
            places: Vec::new(),
            keys: Keys::default(),
            lasting_keys: Keys::default(),
        };
        let slot = index.free.pop().unwrap_or(index.entries.len() as u32);
        let keys = [
            run.map(|run| Key::Run(run.index, run.generation)),
            has_offsets.then_some(Key::Offsets),
        ];
        for key in keys.into_iter().flatten() {
            index.by_key.insert(key, slot, &mut entry.lasting_keys);
        }
        let count = index.entries.len().max(slot as usize + 1);
        index.entries.resize_with(count, || None);
        let serial = index.entries[slot as usize].insert(entry).serial;
        self.up_to_date_tweens().resize(count, 0);
        self.up_to_date_tweens()[slot as usize] = serial;
        Id { slot, serial }
    }

    pub(crate) fn remove_tween(&mut self, id: Id) {
        let index = self.tween_index();
        if index.get(id).is_some()
            && let Some(entry) = index.entries[id.slot as usize].take()
        {
            index.by_key.remove(entry.keys);
            index.by_key.remove(entry.lasting_keys);
            index.free.push(id.slot);
            self.up_to_date_tweens()[id.slot as usize] = 0;
        }
    }

    /// Removes the tweens that have been dropped without a hook, whenever the index has doubled.
    fn sweep_index(&mut self) {
        let (frame, index) = (self.time.frame(), self.tween_index());
        if index.entries.len() - index.free.len() < index.sweep_at {
            return;
        }
        let all = (0..index.entries.len() as u32).filter_map(|slot| index.id(slot));
        for id in all.collect::<Vec<_>>() {
            let Some((run, false)) = self.live_entry(id).map(|entry| (entry.run, entry.is_run))
            else {
                continue;
            };
            let is_paused = run.is_some_and(|run| self.is_paused(run));
            let Some(entry) = self.tween_index().get(id) else {
                continue;
            };
            match entry.silent_since {
                _ if is_paused => entry.silent_since = None,
                Some(since) if frame > since + 1 => self.remove_tween(id),
                Some(_) => {}
                None => {
                    entry.silent_since = Some(frame);
                    self.up_to_date_tweens()[id.slot as usize] = 0;
                }
            }
        }
        let index = self.tween_index();
        index.sweep_at = 2 * (index.entries.len() - index.free.len()) + 16;
    }

    /// An entry, unless its run has ended.
    pub(crate) fn live_entry(&mut self, id: Id) -> Option<&mut Entry> {
        if self
            .tween_index()
            .get(id)?
            .run
            .is_some_and(|run| !self.is_executing(run))
        {
            self.remove_tween(id);
        }
        self.tween_index().get(id)
    }

    /// Leaves a command for a tween. It is carried out once it has been delivered.
    pub(crate) fn push_command(&mut self, id: Id, command: Command) {
        if let Some(entry) = self.tween_index().get(id) {
            entry.commands.push_back(command);
            self.up_to_date_tweens()[id.slot as usize] = 0;
        }
    }

    /// How many commands wait for a tween that is itself asking.
    pub(crate) fn commands_for(&mut self, id: Id) -> usize {
        // Asking for none shows that it has not been dropped.
        self.next_command(id, |_| false);
        match self.has_no_commands(id) {
            true => 0,
            false => self
                .tween_index()
                .get(id)
                .map_or(0, |entry| entry.commands.len()),
        }
    }

    /// Takes a tween's oldest command of those that pass the test.
    #[inline]
    pub(crate) fn next_command(&mut self, id: Id, test: fn(&Command) -> bool) -> Option<Command> {
        if self.has_no_commands(id) {
            return None;
        }
        let entry = self.tween_index().get(id)?;
        let command =
            (entry.commands.iter().position(test)).and_then(|at| entry.commands.remove(at));
        entry.silent_since = None;
        if entry.commands.is_empty() {
            self.up_to_date_tweens()[id.slot as usize] = id.serial;
        }
        command
    }

    /// Puts a query to one tween of a run, or to all.
    pub(crate) fn send_query(&mut self, run: Handle, whose: Option<Id>, query: Query) {
        let outer = self.tween_index().query.replace((query, whose));
        self.relay_to(run);
        self.tween_index().query = outer;
    }

    /// Returns whether the tween could be reached.
    pub(crate) fn ask(&mut self, id: Id, query: Query) -> bool {
        let Some(entry) = self.tween_index().get(id) else {
            return false;
        };
        entry.has_answered = false;
        if let Some(run) = entry.run {
            self.send_query(run, Some(id), query);
        }
        self.tween_index()
            .get(id)
            .is_some_and(|entry| entry.has_answered)
    }

    /// The tweens in some slots whose runs have not ended, by run in start order, and then by age.
    fn sort_tweens(&mut self, mut slots: Vec<u32>) -> Vec<Id> {
        slots.sort_unstable();
        slots.dedup();
        let mut found = Vec::new();
        for slot in slots {
            if let Some(id) = self.tween_index().id(slot)
                && let Some(run) = self.live_entry(id).map(|entry| entry.run)
            {
                found.push((run.map(|run| self.start_order(run)), id));
            }
        }
        found.sort_unstable_by_key(|&(start_order, id)| (start_order, id.serial));
        found.into_iter().map(|(_, id)| id).collect()
    }

    fn tweens_under(&mut self, key: Key) -> Vec<Id> {
        let slots = self.tween_index().by_key.under(key).collect();
        self.sort_tweens(slots)
    }

    pub(crate) fn tweens_in(&mut self, run: Handle) -> Vec<Id> {
        self.tweens_under(Key::Run(run.index, run.generation))
    }

    pub(crate) fn tweens_with_offsets(&mut self) -> Vec<Id> {
        self.tweens_under(Key::Offsets)
    }

    /// The runs of some tweens that are in order, each once.
    pub(crate) fn runs_of(&mut self, tweens: &[Id]) -> Vec<Handle> {
        let index = self.tween_index();
        let mut runs: Vec<_> = tweens.iter().filter_map(|&id| index.get(id)?.run).collect();
        runs.dedup();
        runs
    }

    /// The tweens on any of `places`. For a claim, given who makes it, only the others that are moving.
    pub(crate) fn tweens_on(&mut self, places: &[Place], claimant: Option<Id>) -> Vec<Id> {
        let now = (self.time.frame(), ptr::from_ref(self.world).addr());
        let is_new_look = mem::replace(&mut self.tween_index().looked, now) != now;
        match claimant
            .and_then(|id| self.tween_index().get(id))
            .map(|entry| entry.ty)
        {
            Some(ty) if !is_new_look => self.look_for_relocations(ty),
            _ => (0..self.tween_index().types.len()).for_each(|ty| self.look_for_relocations(ty)),
        }
        let (by_key, mut slots) = (&self.tween_index().by_key, Vec::new());
        for place in places {
            by_key.find(place, true, &mut slots);
            if claimant.is_none() {
                by_key.find(place, false, &mut slots);
            }
        }
        slots.retain(|&slot| claimant.is_none_or(|own| own.slot != slot));
        if slots.is_empty() {
            return Vec::new();
        }
        let mut found = self.sort_tweens(slots);
        let is_claim = claimant.is_some();
        found.retain(|&id| places.iter().any(|&place| self.is_on(id, place, is_claim)));
        found
    }

    fn is_on(&mut self, id: Id, place: Place, is_claim: bool) -> bool {
        if self.ask(id, Query::Find(place)) {
            return self.tween_index().is_found;
        }
        // The places of one that is running may be out of date, but its identity is not.
        let may_be_on =
            |own: &Place| own.overlaps(&place) || is_claim && own.has_identity_of(&place);
        (self.tween_index().get(id)).is_some_and(|entry| entry.places.iter().any(may_be_on))
    }

    /// A tween sees that its value has moved in memory when it next writes, which may be too late. The
    /// values of one type of tween mostly move together, as a list grows, so one of them is asked.
    fn look_for_relocations(&mut self, ty: usize) {
        let index = self.tween_index();
        let (before, mut first) = (index.relocations, [None; 3]);
        (first.iter_mut().zip(index.by_key.under(Key::Type(ty))))
            .for_each(|(id, slot)| *id = index.id(slot));
        first
            .into_iter()
            .flatten()
            .find(|&id| self.live_entry(id).is_some() && self.ask(id, Query::Locate));
        if self.tween_index().relocations != before {
            let all = self.tweens_under(Key::Type(ty));
            for run in self.runs_of(&all) {
                self.send_query(run, None, Query::Locate);
            }
        }
    }
}
