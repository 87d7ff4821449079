//! The name of one run on a scheduler.

/// Names one run on a scheduler. Once that run has ended, it never names another.
///
/// Yielding a handle waits for its run to end. A handle means nothing to another scheduler.
#[doc(alias = "Coroutine")]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Handle {
    pub(crate) index: u32,
    pub(crate) generation: u32,
}

impl Handle {
    /// Names no run, on any scheduler.
    #[cfg(feature = "scheduler")]
    pub(crate) const NONE: Self = Self {
        index: 0,
        generation: u32::MAX,
    };

    /// The generations of transient runs. No other run gets one, so none that is saved has such a handle.
    pub(crate) const TRANSIENT: core::ops::Range<u32> = 2 << 30..3 << 30;
}

impl core::fmt::Display for Handle {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        let Self { index, generation } = self;
        match Self::TRANSIENT.contains(generation) {
            true => write!(f, "#{index}.t{}", generation - Self::TRANSIENT.start),
            false => write!(f, "#{index}.{generation}"),
        }
    }
}
