//! Values that are sent to whichever scripts listen for their type.

use core::any::type_name;
use core::fmt;
use core::marker::PhantomData;
use core::panic::Location;

use crate::instruction::Kind;
use crate::scheduler::engine::state::Frame;
use crate::scheduler::values::copying::in_search;
use crate::scheduler::values::inbox::{InboxId, Lease};
use crate::scheduler::values::select::Owner;
use crate::{Instruction, Step, Wait};

impl<W> Frame<'_, W> {
    /// Gives a clone of `value` to every [`signal`] and [`Inbox`] that listens for its type. If there
    /// is none, the value is dropped.
    ///
    /// No script runs before this returns. The waiters go on in start order, as those of a run do: in
    /// the pass in progress unless they have run in it, and else in the next update.
    #[doc(alias = "Invoke", alias = "BroadcastMessage")]
    pub fn emit<T: Clone + 'static>(&mut self, value: T) {
        self.catch_up();
        self.core.emit(None, value);
    }

    /// Like [`emit`](Self::emit), but just for the runs of one owner, and for those that listen in
    /// with [`signal_to`] or [`inbox_to`](Self::inbox_to). It costs nothing for any other.
    #[doc(alias = "SendMessage")]
    pub fn emit_to<T: Clone + 'static>(&mut self, owner: Owner, value: T) {
        self.catch_up();
        self.core.emit(Some(owner), value);
    }

    /// A queue that misses no `T` from now on, whatever its reader does meanwhile. It takes those
    /// that are emitted to all, and to the owner of the calling run.
    ///
    /// ```
    /// use coroutine_core::prelude::*;
    /// use std::time::Duration;
    ///
    /// #[derive(Clone)]
    /// struct Coins(u32);
    ///
    /// #[co::coroutine]
    /// fn purse(#[context] cx: &mut Frame<'_, u32>) {
    ///     let found = cx.inbox::<Coins>();
    ///     loop {
    ///         let Coins(coins) = yield_from!(found.next());
    ///         *cx.world += coins;
    ///     }
    /// }
    ///
    /// let (mut scheduler, mut total) = (Scheduler::new(), 0);
    /// let mut cx = scheduler.frame(&mut total);
    /// cx.start(purse());
    /// cx.emit(Coins(2));
    /// cx.emit(Coins(3));
    /// scheduler.tick(&mut total, Duration::from_millis(16));
    /// assert_eq!(total, 5);
    /// ```
    #[track_caller]
    pub fn inbox<T: Clone + 'static>(&mut self) -> Inbox<T> {
        self.open(None)
    }

    /// Like [`inbox`](Self::inbox), for just the values that are [aimed](Self::emit_to) at one owner.
    #[track_caller]
    pub fn inbox_to<T: Clone + 'static>(&mut self, owner: Owner) -> Inbox<T> {
        self.open(Some(owner))
    }

    #[track_caller]
    pub(super) fn open<T: Clone + 'static>(&mut self, aim: Option<Owner>) -> Inbox<T> {
        let lease = Lease::default();
        let id = (self.core).open_inbox::<T>(aim, Some(&lease), Location::caller());
        Inbox::new(id, lease)
    }
}

/// A queue of signals, which fills until its last clone is dropped. Made by [`Frame::inbox`].
///
/// Clones read from the one queue. The values are in the scheduler, and a snapshot or a save has them.
#[must_use = "an inbox closes when it is dropped"]
pub struct Inbox<T> {
    pub(super) id: InboxId,
    pub(super) lease: Lease,
    values: PhantomData<fn() -> T>,
}

/// A snapshot goes by this, and has a copy of its own of what the clones share.
impl<T> core::panic::UnwindSafe for Inbox<T> {}

impl<T> Inbox<T> {
    pub(super) fn new(id: InboxId, lease: Lease) -> Self {
        let values = PhantomData;
        Self { id, lease, values }
    }

    /// An instruction that ends with the oldest value: at once if there is one, and else when one
    /// comes. If it loses a race, it has taken nothing.
    pub fn next(&self) -> Next<T> {
        Next(Self::new(self.id, self.lease.clone()))
    }

    /// Takes the oldest value, if there is one.
    ///
    /// # Panics
    ///
    /// If the inbox is from another scheduler, or from a time that a restore or a load has left.
    pub fn try_next<W>(&self, cx: &mut Frame<'_, W>) -> Option<T>
    where
        T: 'static,
    {
        cx.core.read_inbox(self.id).unwrap_or_else(|_| {
            let name = type_name::<T>();
            panic!("this scheduler has no such inbox of `{name}`; open one with `cx.inbox()`")
        })
    }
}

impl<T> Clone for Inbox<T> {
    fn clone(&self) -> Self {
        let lease = in_search(|found| found.meet_inbox(self.id));
        Self::new(self.id, lease.unwrap_or_else(|| self.lease.clone()))
    }
}

impl<T> fmt::Debug for Inbox<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Inbox<{}>", type_name::<T>())
    }
}

#[cfg(feature = "serde")]
impl<T> serde::Serialize for Inbox<T> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        in_search(|found| found.meet_inbox(self.id));
        self.id.serialize(serializer)
    }
}

#[cfg(feature = "serde")]
impl<'de, T> serde::Deserialize<'de> for Inbox<T> {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let id = InboxId::deserialize(deserializer)?;
        let lease = in_search(|found| found.meet_inbox(id));
        Ok(Self::new(id, lease.unwrap_or_default()))
    }
}

/// The instruction that [`Inbox::next`] makes.
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(bound = "", transparent))]
#[must_use = "an instruction does nothing until it is started or given to `yield_from!`"]
pub struct Next<T>(Inbox<T>);

impl<'a, W, T: 'static> Instruction<Frame<'a, W>> for Next<T> {
    type Yield = Wait;
    type Output = T;

    fn step(&mut self, cx: &mut Frame<'a, W>) -> Step<Wait, T> {
        (self.0.try_next(cx)).map_or(wait_on(self.0.id), Step::Done)
    }

    #[inline]
    fn __kind(&self) -> Kind {
        Kind::Wait
    }
}

impl<T> Clone for Next<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T> fmt::Debug for Next<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Next<{}>", type_name::<T>())
    }
}

pub(super) fn wait_on<T>(InboxId(inbox): InboxId) -> Step<Wait, T> {
    Step::Yielded(Wait::Signal { inbox })
}

/// An instruction that sleeps until the next `T` is [emitted](Frame::emit) to all, or to the owner of its
/// run, and ends with it.
///
/// A loop over this misses what comes while it does something else; an [`Inbox`] does not.
///
/// ```
/// use coroutine_core::prelude::*;
/// use std::time::Duration;
///
/// #[derive(Clone)]
/// struct Slain(&'static str);
///
/// #[co::coroutine]
/// fn bounty(#[context] cx: &mut Frame<'_, String>) {
///     let Slain(who) = yield_from!(co::signal::<Slain>());
///     *cx.world = format!("paid for the {who}");
/// }
///
/// let (mut scheduler, mut log) = (Scheduler::new(), String::new());
/// scheduler.start(&mut log, bounty());
/// scheduler.frame(&mut log).emit(Slain("troll"));
/// scheduler.tick(&mut log, Duration::from_millis(16));
/// assert_eq!(log, "paid for the troll");
/// ```
#[doc(alias = "UnityEvent", alias = "event")]
pub fn signal<T: Clone + 'static>() -> Signal<T> {
    Signal {
        aim: None,
        inbox: None,
        value: PhantomData,
    }
}

/// Like [`signal`], for just a value that is [aimed](Frame::emit_to) at one owner.
pub fn signal_to<T: Clone + 'static>(owner: Owner) -> Signal<T> {
    Signal {
        aim: Some(owner),
        ..signal()
    }
}

/// The instruction that [`signal`] makes.
#[derive(Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(bound = ""))]
#[must_use = "an instruction does nothing until it is started or given to `yield_from!`"]
pub struct Signal<T> {
    aim: Option<Owner>,
    inbox: Option<InboxId>,
    #[cfg_attr(feature = "serde", serde(skip))]
    value: PhantomData<fn() -> T>,
}

impl<T: Clone + 'static> Signal<T> {
    fn listen<W>(&mut self, cx: &mut Frame<'_, W>) -> InboxId {
        let id = cx.core.open_inbox::<T>(self.aim, None, Location::caller());
        *self.inbox.insert(id)
    }

    fn close<W>(&mut self, cx: &mut Frame<'_, W>) {
        drop(self.inbox.take().and_then(|id| cx.core.inboxes.remove(id)));
    }
}

impl<'a, W, T: Clone + 'static> Instruction<Frame<'a, W>> for Signal<T> {
    type Yield = Wait;
    type Output = T;

    fn step(&mut self, cx: &mut Frame<'a, W>) -> Step<Wait, T> {
        match self.inbox.map(|id| (id, cx.core.read_inbox(id))) {
            Some((_, Ok(Some(value)))) => {
                self.close(cx);
                Step::Done(value)
            }
            Some((id, Ok(None))) => wait_on(id),
            // It is stepped by hand, or was saved without its scheduler.
            _ => wait_on(self.listen(cx)),
        }
    }

    /// In a combinator, it thus hears what an earlier child emits in its first step.
    fn on_started(&mut self, cx: &mut Frame<'a, W>) {
        self.listen(cx);
    }

    fn on_terminated(&mut self, cx: &mut Frame<'a, W>) {
        self.close(cx);
    }

    #[inline]
    fn __kind(&self) -> Kind {
        Kind::Wait
    }
}

impl<T> fmt::Debug for Signal<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Signal<{}>", type_name::<T>())
    }
}
