//! What can happen to a run.

/// Something that happens to a run. Its handlers are called just after the matching hook.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Event {
    /// The run is about to take its first step.
    Started,
    /// The run was paused.
    Paused,
    /// Its pause ended.
    Resumed,
    /// The run was ended early.
    Terminated,
    /// The run returned, be it with an `Err`.
    Done,
    /// The run ended in a panic. There is no hook for this one.
    Panicked,
}

impl Event {
    pub(crate) const ALL: [Self; 6] = [
        Self::Started,
        Self::Paused,
        Self::Resumed,
        Self::Terminated,
        Self::Done,
        Self::Panicked,
    ];
}

/// How a run or a child ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Ending {
    /// It returned anything but an `Err`.
    Done,
    /// It was terminated or stopped, or its owner or parent ended.
    Terminated,
    /// Its body, a hook or a handler panicked.
    Panicked,
    /// It returned an `Err`.
    Failed,
}

impl From<Ending> for Event {
    fn from(ending: Ending) -> Self {
        match ending {
            Ending::Done | Ending::Failed => Self::Done,
            Ending::Terminated => Self::Terminated,
            Ending::Panicked => Self::Panicked,
        }
    }
}
