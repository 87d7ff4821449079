//! What a coroutine yields to say when it wants its next step.

use core::time::Duration;

use crate::instruction::Kind;
use crate::{Handle, Instruction, Step};

/// When a coroutine wants its next step.
///
/// ```
/// use coroutine_core::Wait;
/// use std::time::Duration;
///
/// assert_eq!(Wait::seconds(0.1_f32), Wait::seconds(Duration::from_millis(100)));
/// assert_eq!(Wait::seconds(-1.0), Wait::NextFrame);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Wait {
    /// In the next frame's update, whichever phase yields it.
    #[default]
    NextFrame,
    /// In the next fixed step.
    #[doc(alias = "WaitForFixedUpdate")]
    FixedUpdate,
    /// At the end of this frame, or of the next if that end has begun.
    #[doc(alias = "WaitForEndOfFrame")]
    EndOfFrame,
    /// After some scaled time. Made by [`Wait::seconds`].
    #[non_exhaustive]
    Seconds {
        /// The length of the wait.
        nanos: u64,
    },
    /// After some unscaled time. Made by [`Wait::realtime`].
    #[non_exhaustive]
    Realtime {
        /// The length of the wait.
        nanos: u64,
    },
    /// When another run has ended, in any way.
    Run(Handle),
    /// Never: the run sleeps until it is terminated.
    Forever,
    /// The first of the waits that a combinator has just registered with the scheduler.
    #[doc(hidden)]
    Several,
    /// Never, but the run counts as done for those that wait for it. It is kept for the sake of a
    /// message that may give it more to do. In the child
    /// of a combinator it is [`Wait::Forever`].
    Idle,
    /// At the next beat of a rhythm in scaled time. Made by [`Wait::every`].
    #[non_exhaustive]
    Every {
        /// The time from one beat to the next.
        nanos: u64,
    },
    /// When the scheduler's inbox of this number has a value.
    #[doc(hidden)]
    #[non_exhaustive]
    Signal { inbox: u64 },
    /// What a wait that runs as an instruction becomes once it has yielded itself.
    #[doc(hidden)]
    Over,
    /// In this frame's late update, or in the next frame's if that has begun. It comes after all of
    /// the update, so a camera can follow what has moved there.
    LateUpdate,
}

/// A wait is also an instruction that yields it once, so that it can be given to a combinator.
impl<Cx: ?Sized> Instruction<Cx> for Wait {
    type Yield = Self;
    type Output = ();

    #[inline]
    fn step(&mut self, _: &mut Cx) -> Step<Self, ()> {
        match core::mem::replace(self, Self::Over) {
            Self::Over => Step::Done(()),
            wait => Step::Yielded(wait),
        }
    }

    #[inline]
    fn __kind(&self) -> Kind {
        Kind::Wait
    }
}

impl Wait {
    /// In the first later update at which this much scaled time has passed.
    ///
    /// Zero, less or NaN is the next frame. Infinity is [`Wait::Forever`].
    #[doc(alias = "WaitForSeconds")]
    #[inline]
    #[must_use]
    pub fn seconds(seconds: impl Seconds) -> Self {
        Self::timed(seconds.nanos(), |nanos| Self::Seconds { nanos })
    }

    /// Like [`Wait::seconds`] in unscaled time, so that it also ends at time scale 0.
    #[doc(alias = "WaitForSecondsRealtime")]
    #[inline]
    #[must_use]
    pub fn realtime(seconds: impl Seconds) -> Self {
        Self::timed(seconds.nanos(), |nanos| Self::Realtime { nanos })
    }

    /// At the next beat of the calling run or child: one `period` of scaled time after its last
    /// beat, or after now if it has had none. Unlike a loop over [`Wait::seconds`], a loop over this
    /// keeps its rate.
    ///
    /// Beats that pass during a long frame are skipped, and those after them fall where they would
    /// have. If other waits let a beat pass, the rhythm begins anew. A pause puts off all later beats
    /// by its length.
    ///
    /// Zero, less or NaN is the next frame. Infinity is [`Wait::Forever`].
    #[doc(alias = "InvokeRepeating", alias = "interval")]
    #[inline]
    #[must_use]
    pub fn every(period: impl Seconds) -> Self {
        Self::timed(period.nanos(), |nanos| Self::Every { nanos })
    }

    #[inline]
    pub(crate) fn timed(nanos: u64, wait: impl FnOnce(u64) -> Self) -> Self {
        match nanos {
            0 => Self::NextFrame,
            u64::MAX => Self::Forever,
            _ => wait(nanos),
        }
    }
}

/// A length of time: a [`Duration`], or a number of seconds.
pub trait Seconds {
    /// The length in whole nanoseconds: 0 if it is negative or NaN, `u64::MAX` if it is too long.
    fn nanos(self) -> u64;
}

impl Seconds for Duration {
    #[inline]
    fn nanos(self) -> u64 {
        u64::try_from(self.as_nanos()).unwrap_or(u64::MAX)
    }
}

impl Seconds for f64 {
    #[inline]
    fn nanos(self) -> u64 {
        // The cast saturates, and takes NaN to 0.
        (self * 1e9 + 0.5) as u64
    }
}

impl Seconds for f32 {
    #[inline]
    fn nanos(self) -> u64 {
        as_written(self).nanos()
    }
}

/// The shortest decimal of up to nine places that rounds to `value`.
///
/// `0.1_f32` is 0.100000001490, and a wait of that length would outlast a 100 ms frame.
#[inline]
pub(crate) fn as_written(value: f32) -> f64 {
    let exact = f64::from(value);
    for scale in [1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9] {
        let below = (exact * scale) as u64 as f64;
        for decimal in [below / scale, (below + 1.0) / scale] {
            if decimal as f32 == value {
                return decimal;
            }
        }
    }
    exact
}

macro_rules! whole_seconds {
    ($($number:ty)*) => {$(
        impl Seconds for $number {
            #[inline]
            fn nanos(self) -> u64 {
                u64::try_from(self).unwrap_or(0).saturating_mul(1_000_000_000)
            }
        }
    )*};
}

whole_seconds!(u8 u16 u32 u64 usize i8 i16 i32 i64 isize);

/// A value that `yield_!` accepts in a coroutine with no `yields = T`.
///
/// A [`Duration`] is that much scaled time. As in Unity, a whole number or a string waits for the
/// next frame, whatever its value. A float is refused, since it reads as seconds.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not something a coroutine can wait for",
    label = "expected a `Wait`, a `Duration`, a `Handle`, a whole number, a string or nothing",
    note = "to wait for a number of seconds, write `yield_!(Wait::seconds(number))`",
    note = "to run an instruction inside this coroutine, write `yield_from!(instruction)`",
    note = "to run it on its own and wait for its end, write `yield_!(cx.start(instruction))`",
    note = "to yield values of this type, add `yields = Type` to the attribute"
)]
pub trait IntoWait {
    /// The wait that this value stands for.
    fn into_wait(self) -> Wait;
}

impl IntoWait for Wait {
    #[inline]
    fn into_wait(self) -> Wait {
        self
    }
}

impl IntoWait for Handle {
    #[inline]
    fn into_wait(self) -> Wait {
        Wait::Run(self)
    }
}

impl IntoWait for Duration {
    #[inline]
    fn into_wait(self) -> Wait {
        Wait::seconds(self)
    }
}

macro_rules! next_frame {
    ($($value:ty),*) => {$(
        #[diagnostic::do_not_recommend]
        impl IntoWait for $value {
            #[inline]
            fn into_wait(self) -> Wait {
                Wait::NextFrame
            }
        }
    )*};
}

next_frame!((), &str);
next_frame!(u8, u16, u32, u64, u128, usize);
next_frame!(i8, i16, i32, i64, i128, isize);
#[cfg(feature = "alloc")]
next_frame!(alloc::string::String, &alloc::string::String);
