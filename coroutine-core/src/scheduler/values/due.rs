//! A [`Wait`] counts from the moment at which it is yielded. The scheduler turns it at once into a
//! [`Due`], which names a frame, a deadline or an event.

use super::clock::{Clock, Reading};
use super::inbox::InboxId;
use super::time::Phase;
use crate::{Handle, Wait};

/// When a run, or one child of a combinator, is to be stepped.
///
/// A `Due` made from a yield never holds in the pass that yielded it. That is what keeps a run
/// from being stepped twice in a pass, however many queues mention it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Due {
    /// In the update of this frame or a later one.
    Update(u64),
    /// In the fixed step of this number or a later one.
    Fixed(u64),
    /// At the end of this frame or a later one.
    EndOfFrame(u64),
    /// In an update at this scaled time or later. While paused: the time that remains.
    Scaled(u64),
    /// The same in unscaled time.
    Real(u64),
    Run(Handle),
    /// At the first of several, which are listed beside the run.
    Several,
    Never,
    /// In the pass in progress, because the awaited run has ended in it.
    Now,
    /// Never, and its waiters are told that it is done.
    Idle,
    /// When this inbox has a value.
    Signal(InboxId),
    /// At any run's end or signal in the wait set of this number. It occurs only among several waits, and
    /// never in a description.
    WaitSet(u64),
    /// In the late update of this frame or a later one.
    Late(u64),
}

impl Due {
    #[inline]
    pub(crate) fn new(wait: Wait, clock: &Clock) -> Self {
        match wait {
            Wait::NextFrame
            | Wait::Over
            | Wait::Seconds { nanos: 0 }
            | Wait::Every { nanos: 0 }
            | Wait::Realtime { nanos: 0 } => Self::Update(clock.frame + 1),
            Wait::FixedUpdate => Self::Fixed(clock.fixed_steps + 1),
            Wait::EndOfFrame => Self::EndOfFrame(clock.frame + u64::from(clock.ended)),
            Wait::LateUpdate => Self::Late(clock.frame + u64::from(clock.late)),
            // Whoever keeps a beat has made a plain wait of the next one, so this is the first.
            Wait::Seconds { nanos } | Wait::Every { nanos } => Self::Scaled(nanos).thawed(clock),
            Wait::Realtime { nanos } => Self::Real(nanos).thawed(clock),
            Wait::Run(handle) => Self::Run(handle),
            Wait::Signal { inbox } => Self::Signal(InboxId(inbox)),
            Wait::Forever => Self::Never,
            Wait::Idle => Self::Idle,
            Wait::Several => Self::Several,
        }
    }

    /// Whether the clock says that it is time. `Run`, `Signal` and `Several` depend on more than the clock.
    #[inline]
    pub(crate) fn holds(self, clock: &Clock, phase: Phase) -> bool {
        match (self, phase) {
            (Self::Update(frame), Phase::Update)
            | (Self::Late(frame), Phase::LateUpdate)
            | (Self::EndOfFrame(frame), Phase::EndOfFrame) => frame <= clock.frame,
            (Self::Fixed(step), Phase::FixedUpdate) => step <= clock.fixed_steps,
            (Self::Scaled(at), Phase::Update) => at <= clock.scaled.now && at != u64::MAX,
            (Self::Real(at), Phase::Update) => at <= clock.real.now && at != u64::MAX,
            (Self::Now, _) => true,
            _ => false,
        }
    }

    /// The phase, if this waits for nothing but a pass.
    #[inline]
    pub(crate) fn phase(self) -> Option<Phase> {
        match self {
            Self::Update(_) => Some(Phase::Update),
            Self::Fixed(_) => Some(Phase::FixedUpdate),
            Self::EndOfFrame(_) => Some(Phase::EndOfFrame),
            Self::Late(_) => Some(Phase::LateUpdate),
            _ => None,
        }
    }

    /// The same deadline, once so many eras have ended in scaled and in unscaled time.
    pub(crate) fn after_eras(self, scaled: u64, real: u64) -> Self {
        match self {
            Self::Scaled(at) => Self::Scaled(deadline_after(at, scaled)),
            Self::Real(at) => Self::Real(deadline_after(at, real)),
            other => other,
        }
    }

    /// Brings a wait for a pass back to the next frame or step, if it is for a later one.
    pub(crate) fn within_reach(self, clock: &Clock) -> Self {
        match self {
            Self::Update(frame) => Self::Update(frame.min(clock.frame + 1)),
            Self::EndOfFrame(frame) => Self::EndOfFrame(frame.min(clock.frame + 1)),
            Self::Late(frame) => Self::Late(frame.min(clock.frame + 1)),
            Self::Fixed(step) => Self::Fixed(step.min(clock.fixed_steps + 1)),
            other => other,
        }
    }

    /// For a pause: a deadline becomes the time that remains.
    pub(crate) fn frozen(self, clock: &Clock) -> Self {
        match self {
            Self::Scaled(at) => Self::Scaled(at.saturating_sub(clock.scaled.now)),
            Self::Real(at) => Self::Real(at.saturating_sub(clock.real.now)),
            Self::Now => Self::Update(clock.frame),
            other => other,
        }
    }

    /// The reverse of [`frozen`](Self::frozen).
    #[inline]
    pub(crate) fn thawed(self, clock: &Clock) -> Self {
        match self {
            Self::Scaled(left) => Self::Scaled(clock.scaled.now.saturating_add(left)),
            Self::Real(left) => Self::Real(clock.real.now.saturating_add(left)),
            other => other,
        }
    }
}

/// A deadline, once so many eras have ended. One that was too far off to count stays so.
pub(crate) fn deadline_after(at: u64, eras: u64) -> u64 {
    match at {
        u64::MAX => at,
        _ => at.saturating_sub(eras.saturating_mul(Reading::ERA)),
    }
}

/// A [`Due`] in nine bytes, where the enum takes sixteen. There is one for every run.
#[derive(Clone, Copy)]
pub(crate) struct PackedDue {
    tag: u8,
    value: [u8; 8],
}

impl PackedDue {
    /// Whether it is a scaled time after `now`. Unpacking it would go through every kind.
    #[inline]
    pub(crate) fn is_scaled_after(self, now: u64) -> bool {
        self.tag == Self::from(Due::Scaled(0)).tag && u64::from_ne_bytes(self.value) > now
    }
}

impl From<Due> for PackedDue {
    #[inline]
    fn from(due: Due) -> Self {
        let (tag, value) = match due {
            Due::Update(frame) => (0, frame),
            Due::Fixed(step) => (1, step),
            Due::EndOfFrame(frame) => (2, frame),
            Due::Scaled(at) => (3, at),
            Due::Real(at) => (4, at),
            Due::Run(run) => (5, u64::from(run.generation) << 32 | u64::from(run.index)),
            Due::Several | Due::WaitSet(_) => (6, 0),
            Due::Never => (7, 0),
            Due::Now => (8, 0),
            Due::Idle => (9, 0),
            Due::Signal(InboxId(inbox)) => (10, inbox),
            Due::Late(frame) => (11, frame),
        };
        let value = value.to_ne_bytes();
        Self { tag, value }
    }
}

impl From<PackedDue> for Due {
    #[inline]
    fn from(packed: PackedDue) -> Self {
        let value = u64::from_ne_bytes(packed.value);
        match packed.tag {
            0 => Self::Update(value),
            1 => Self::Fixed(value),
            2 => Self::EndOfFrame(value),
            3 => Self::Scaled(value),
            4 => Self::Real(value),
            5 => Self::Run(Handle {
                index: value as u32,
                generation: (value >> 32) as u32,
            }),
            6 => Self::Several,
            7 => Self::Never,
            8 => Self::Now,
            9 => Self::Idle,
            10 => Self::Signal(InboxId(value)),
            _ => Self::Late(value),
        }
    }
}
