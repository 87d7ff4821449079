//! How a wait is written, for a run and inside a combinator.

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::Handle;
use crate::scheduler::description::{self as plain, Beat, BranchId, InboxId};

#[derive(Serialize, Deserialize)]
#[serde(remote = "plain::Due")]
enum Due {
    Update(u64),
    Fixed(u64),
    EndOfFrame(u64),
    Scaled(u64),
    Real(u64),
    Run(Handle),
    Several,
    Never,
    Now,
    Idle,
    Signal(InboxId),
    Late(u64),
    #[serde(skip)]
    WaitSet(u64),
}

impl Serialize for plain::Due {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Due::serialize(self, serializer)
    }
}

impl<'de> Deserialize<'de> for plain::Due {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Due::deserialize(deserializer)
    }
}

/// The turn of a combinator's child.
///
/// A combinator can be saved on its own, with no version. So a turn that is just a wait of format 1
/// is written as that wait, and any other has a variant of its own.
#[derive(Serialize, Deserialize)]
#[serde(rename = "Due")]
enum Turn {
    Update(u64),
    Fixed(u64),
    EndOfFrame(u64),
    Scaled(u64),
    Real(u64),
    Run(Handle),
    Several,
    Never,
    Now,
    Idle,
    With {
        due: plain::Due,
        era: u64,
        beat: Option<u64>,
        scope: Option<BranchId>,
    },
}

impl Serialize for plain::BranchState {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self {
            due,
            era,
            beat: Beat(beat),
            scope,
        } = *self;
        if *self == due.into() && !matches!(due, plain::Due::Signal(_) | plain::Due::Late(_)) {
            return due.serialize(serializer);
        }
        Turn::With {
            due,
            era: era.into(),
            beat,
            scope,
        }
        .serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for plain::BranchState {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let due = match Turn::deserialize(deserializer)? {
            Turn::Update(frame) => plain::Due::Update(frame),
            Turn::Fixed(step) => plain::Due::Fixed(step),
            Turn::EndOfFrame(frame) => plain::Due::EndOfFrame(frame),
            Turn::Scaled(at) => plain::Due::Scaled(at),
            Turn::Real(at) => plain::Due::Real(at),
            Turn::Run(run) => plain::Due::Run(run),
            Turn::Several => plain::Due::Several,
            Turn::Never => plain::Due::Never,
            Turn::Now => plain::Due::Now,
            Turn::Idle => plain::Due::Idle,
            Turn::With {
                due,
                era,
                beat,
                scope,
            } => {
                let (era, beat) = (era as u32, Beat(beat));
                return Ok(Self {
                    due,
                    era,
                    beat,
                    scope,
                });
            }
        };
        Ok(due.into())
    }
}
