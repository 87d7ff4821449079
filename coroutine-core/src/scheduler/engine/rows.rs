//! Crowds of tweens of one type, which lie side by side and are stepped by one loop.
//!
//! To call a run through its box costs more than all that most steps of a tween do. So where many awake
//! runs in a row are of one type that has a [`FastStep`], they are moved out of their boxes into a *row*. They keep
//! their places in start order, and each is boxed again as soon as anything asks for it.

use alloc::boxed::Box;
use alloc::collections::BTreeMap;
use alloc::rc::Rc;
use alloc::vec::Vec;
use core::any::TypeId;
use core::cell::{Cell, RefCell};
use core::ops::Range;

use super::body::Startable;
use super::state::{Body, BoxedBody, Core, Frame, Stepped};
use crate::scheduler::tables::slot::{Key, Storage};
use crate::scheduler::values::due::Due;
use crate::scheduler::values::panic::catch;
use crate::scheduler::values::position::Cursor;

/// Fewer runs gain less than it costs a pass to turn to a row.
const SHORTEST: usize = 16;

pub(crate) trait FastStep<W>: Startable<W> {
    /// Takes a step that needs nothing of the scheduler and yields the next frame, or else returns `false`.
    /// If `IS_PLAIN`, it takes only a step that makes no call.
    fn fast_step<const IS_PLAIN: bool>(&mut self, delta: u64, world: &mut W) -> bool;
}

/// What makes an empty row, for each type that can have one.
pub(crate) type RowMakers<W> = BTreeMap<TypeId, fn() -> Box<dyn AnySeats<W>>>;

/// A seat is empty while its run is running, and while it is elsewhere.
struct Seats<I>(RefCell<Vec<Option<I>>>);

pub(crate) trait AnySeats<W> {
    fn put(&self, at: usize, body: BoxedBody<W>);
    fn take(&self, at: usize) -> Option<BoxedBody<W>>;
    fn show(&self, at: usize, read: &mut dyn FnMut(&dyn Body<W>));
    /// Takes fast steps from the start of `rest`, and leaves that at the first run that cannot.
    fn fast_step(&self, rest: &mut Range<usize>, delta: u64, world: &mut W);
    fn step(&self, at: usize, cx: &mut Frame<'_, W>) -> Stepped;
}

impl<W, I: FastStep<W>> AnySeats<W> for Seats<I> {
    fn put(&self, at: usize, body: BoxedBody<W>) {
        let mut seats = self.0.borrow_mut();
        let count = seats.len().max(at + 1);
        seats.resize_with(count, || None);
        let run = body.into_bare().and_then(|run| run.downcast().ok());
        seats[at] = Some(*run.expect("a row has one type"));
    }

    fn take(&self, at: usize) -> Option<BoxedBody<W>> {
        Some(Box::new(self.0.borrow_mut()[at].take()?))
    }

    fn show(&self, at: usize, read: &mut dyn FnMut(&dyn Body<W>)) {
        self.0.borrow()[at].iter().for_each(|body| read(body));
    }

    fn fast_step(&self, rest: &mut Range<usize>, delta: u64, world: &mut W) {
        let seats = &mut self.0.borrow_mut()[..rest.end];
        let mut from = rest.start;
        while from < seats.len() {
            step_plainly(seats, &mut rest.start, delta, world);
            // Where none is plain, neither are the next, most likely.
            let count = if rest.start == from { SHORTEST } else { 1 };
            for seat in seats[rest.start..].iter_mut().take(count) {
                if seat
                    .as_mut()
                    .is_some_and(|run| !run.fast_step::<false>(delta, world))
                {
                    return;
                }
                rest.start += 1;
            }
            from = rest.start;
        }
    }

    fn step(&self, at: usize, cx: &mut Frame<'_, W>) -> Stepped {
        /// Puts it back even after a panic.
        struct Lent<'s, I>(&'s Seats<I>, usize, Option<I>);

        impl<I> Drop for Lent<'_, I> {
            fn drop(&mut self) {
                self.0.0.borrow_mut()[self.1] = self.2.take();
            }
        }

        let run = self.0.borrow_mut()[at].take();
        let mut lent = Lent(self, at, run);
        lent.2
            .as_mut()
            .map_or(Stepped::NextFrame, |run| Body::step(run, cx))
    }
}

/// A loop without calls keeps all that it needs in registers.
#[inline(never)]
fn step_plainly<W, I: FastStep<W>>(
    seats: &mut [Option<I>],
    next: &mut usize,
    delta: u64,
    world: &mut W,
) {
    for seat in &mut seats[*next..] {
        if seat
            .as_mut()
            .is_some_and(|run| !run.fast_step::<true>(delta, world))
        {
            return;
        }
        *next += 1;
    }
}

pub(crate) struct Row<W> {
    kind: TypeId,
    seats: Box<dyn AnySeats<W>>,
    /// For each seat, its run, and whether that is in the row now.
    runs: Vec<(Key, Cell<bool>)>,
    seated: Cell<usize>,
}

impl<W> Row<W> {
    fn last(&self) -> Key {
        self.runs.last().map_or(Key::FIRST, |&(key, _)| key)
    }
}

/// In start order, and none reaches into another. They are shared during a pass, as the awake list is.
pub(crate) type Rows<W> = Rc<Vec<Row<W>>>;

/// A row, and a seat in it.
pub(crate) type Seat = (usize, usize);

impl<W> Core<W> {
    /// The seat that a run has, or has left.
    fn find_seat(&self, key: Key) -> Option<Seat> {
        let row = self.rows.partition_point(|row| row.last() < key);
        let at = self
            .rows
            .get(row)?
            .runs
            .binary_search_by_key(&key, |&(key, _)| key);
        Some((row, at.ok()?))
    }

    #[inline]
    pub(crate) fn seat(&self, index: u32) -> Option<Seat> {
        let seat = (!self.rows.is_empty()).then(|| self.find_seat(self.key(index)))?;
        seat.filter(|&(row, at)| self.rows[row].runs[at].1.get())
    }

    pub(crate) fn borrow_seated(&self, (row, at): Seat) -> Option<BoxedBody<W>> {
        self.rows[row].seats.take(at)
    }

    pub(crate) fn return_seated(&self, (row, at): Seat, body: BoxedBody<W>) {
        self.rows[row].seats.put(at, body);
    }

    /// Takes a run out of its row, unless it is running.
    pub(crate) fn unseat(&self, seat: Seat) -> Option<BoxedBody<W>> {
        let (body, row) = (self.borrow_seated(seat)?, &self.rows[seat.0]);
        row.runs[seat.1].1.set(false);
        row.seated.update(|seated| seated - 1);
        Some(body)
    }

    pub(crate) fn with_seated<T>(
        &self,
        (row, at): Seat,
        read: impl FnOnce(Option<&dyn Body<W>>) -> T,
    ) -> T {
        let (mut read, mut result) = (Some(read), None);
        self.rows[row].seats.show(at, &mut |body| {
            result = read.take().map(|read| read(Some(body)))
        });
        result
            .or_else(|| read.map(|read| read(None)))
            .expect("it is read once")
    }

    /// The runs that are in rows.
    pub(crate) fn seats(&self) -> impl Iterator<Item = (Key, Seat)> {
        self.rows
            .iter()
            .enumerate()
            .flat_map(|(row, Row { runs, .. })| {
                let seated = runs
                    .iter()
                    .enumerate()
                    .filter(|(_, (_, is_seated))| is_seated.get());
                seated.map(move |(at, &(key, _))| (key, (row, at)))
            })
    }

    /// Gives up all rows, or those that are mostly empty. Their runs join the `queue` for this update.
    pub(super) fn clear_rows(&mut self, all: bool, queue: &mut Vec<u32>) {
        let rows = Rc::get_mut(&mut self.rows).expect("only a pass shares the rows");
        for row in rows.extract_if(.., |row| all || row.seated.get() * 2 < row.runs.len()) {
            for (at, &(key, _)) in row.runs.iter().enumerate() {
                if let Some(body) = row.seats.take(at) {
                    let slot = &mut self.slots[key.index() as usize];
                    (slot.body, slot.record.place) = (Some(body), Storage::Slot);
                    slot.record.set_due(Due::Update(self.clock.frame));
                    queue.push(key.index());
                }
            }
        }
    }

    /// The type of a run that could be in a row, where no owner is checked.
    fn kind_for_row(&self, index: u32) -> Option<TypeId> {
        let is_checked = self.services.owner_check.is_some()
            && (self.extras.get(index)).is_some_and(|extra| extra.links().owner.is_some());
        let body = self.slots[index as usize]
            .body
            .as_ref()
            .filter(|_| !is_checked)?;
        body.bare_type()
    }

    /// Seats those of the newcomers that fit in rows, and returns the others.
    pub(super) fn fill_rows<'n>(&mut self, newcomers: &'n mut [u32]) -> &'n [u32] {
        let (mut left, mut next) = (0, 0);
        if self.services.row_makers.is_empty() {
            return newcomers;
        }
        while let Some(&first) = newcomers.get(next) {
            let kind = self.kind_for_row(first);
            let alike = newcomers[next..]
                .iter()
                .take_while(|&&index| self.kind_for_row(index) == kind);
            let streak = next..next + alike.count();
            let keys = self.key(first)..self.key(newcomers[streak.end - 1]);
            let row = kind.and_then(|kind| self.row_for(kind, keys, streak.len()));
            for position in streak.clone() {
                let (index, key) = (newcomers[position], self.key(newcomers[position]));
                let rows = Rc::get_mut(&mut self.rows).expect("only a pass shares the rows");
                row.inspect(|&row| rows[row].runs.push((key, Cell::new(false))));
                // The key of a run that has ended comes again only after the rows have been given up.
                if let Some((row, at)) = kind.and_then(|_| self.find_seat(key)) {
                    let (row, slot) = (&self.rows[row], &mut self.slots[index as usize]);
                    slot.body
                        .take()
                        .into_iter()
                        .for_each(|body| row.seats.put(at, body));
                    slot.record.place = Storage::Awake;
                    row.runs[at].1.set(true);
                    row.seated.update(|seated| seated + 1);
                } else {
                    newcomers[left] = index;
                    left += 1;
                }
            }
            next = streak.end;
        }
        &newcomers[..left]
    }

    /// The row to add a streak to: a new one, or the last if nothing else that is awake is younger.
    fn row_for(&mut self, kind: TypeId, keys: Range<Key>, count: usize) -> Option<usize> {
        let place = self.rows.partition_point(|row| row.last() < keys.start);
        if self
            .rows
            .get(place)
            .is_some_and(|row| row.runs[0].0 <= keys.end)
        {
            return None;
        }
        let youngest = self
            .awake
            .entries
            .last()
            .map_or(Key::FIRST, |entry| entry.key);
        if place == self.rows.len()
            && self
                .rows
                .last()
                .is_some_and(|row| row.kind == kind && row.last() > youngest)
        {
            return Some(place - 1);
        }
        let seats = self
            .services
            .row_makers
            .get(&kind)
            .filter(|_| count >= SHORTEST)?();
        let (runs, seated) = (Vec::with_capacity(count), Cell::new(0));
        Rc::get_mut(&mut self.rows)?.insert(
            place,
            Row {
                kind,
                seats,
                runs,
                seated,
            },
        );
        Some(place)
    }
}

impl<W> Frame<'_, W> {
    /// Lets runs of this type form rows.
    pub(crate) fn allow_rows<I: FastStep<W>>(&mut self) {
        let make: fn() -> Box<dyn AnySeats<W>> = || Box::new(Seats::<I>(RefCell::new(Vec::new())));
        self.core
            .services
            .row_makers
            .entry(TypeId::of::<I>())
            .or_insert(make);
    }

    /// Steps the runs from this seat on that come before `limit` and not after `entry`, until one needs a
    /// whole step. Returns the next seat.
    pub(super) fn walk_row(
        &mut self,
        rows: &[Row<W>],
        (nth, from): Seat,
        limit: Key,
        entry: Key,
    ) -> Seat {
        let (row, awake) = (&rows[nth], Rc::clone(&self.core.awake));
        let count = row.runs[from..].partition_point(|&(key, _)| key < limit && key <= entry);
        let mut rest = from..from + count;
        self.core.pass.disturbed = false;
        let outcome = catch(|| {
            row.seats
                .fast_step(&mut rest, self.time.delta_nanos(), self.world);
            let at = rest.clone().next()?;
            awake.turn.set(row.runs[at].0);
            Some(self.step_body(row.runs[at].0.index(), |cx| row.seats.step(at, cx)))
        });
        let at = rest.start.min(rest.end - 1);
        let key = row.runs[at].0;
        awake.turn.set(key.max(awake.turn.get()));
        if outcome.is_err() {
            (self.core.caller, self.cursor) = (None, Cursor::TRUNK);
        }
        if let Some(outcome) = outcome.transpose()
            && (self.core.pass.disturbed || !matches!(outcome, Ok(Stepped::NextFrame)))
            && let Some(body) = self.core.take(key.index())
        {
            self.enter(key.index(), |cx| {
                cx.after_step(key.index(), body, outcome, 0)
            });
        }
        if at + 1 < row.runs.len() {
            (nth, at + 1)
        } else {
            (nth + 1, 0)
        }
    }
}

/// The run in a seat, or what comes after every run.
pub(super) fn key_at<W>(rows: &[Row<W>], (row, at): Seat) -> Key {
    rows.get(row).map_or(Key::LAST, |row| row.runs[at].0)
}
