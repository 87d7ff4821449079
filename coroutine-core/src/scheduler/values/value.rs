//! The scheduler holds two kinds of the user's data: unread signals, and the state of scopes. Both are
//! cloned into snapshots.

use alloc::boxed::Box;
use alloc::collections::VecDeque;
use core::any::{Any, type_name};

pub(crate) trait Value: Any {
    fn clone_box(&self) -> AnyValue;
    fn label(&self) -> ValueLabel;
    /// Whether it has a signal to read.
    fn has_unread(&self) -> bool {
        false
    }
}

pub(crate) type AnyValue = Box<dyn Value>;

impl Clone for AnyValue {
    fn clone(&self) -> Self {
        (**self).clone_box()
    }
}

impl dyn Value {
    #[inline]
    pub(crate) fn as_any(&self) -> &dyn Any {
        self
    }

    #[inline]
    pub(crate) fn downcast_mut<T: Any>(&mut self) -> Option<&mut T> {
        (self as &mut dyn Any).downcast_mut()
    }
}

/// What a value is, with the name of the user's type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ValueLabel {
    Signal(&'static str),
    ScopeState(&'static str),
}

/// The contents of an inbox, oldest first.
#[derive(Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(transparent))]
pub(crate) struct Unread<T>(pub(crate) VecDeque<T>);

impl<T: Clone + 'static> Value for Unread<T> {
    fn clone_box(&self) -> AnyValue {
        Box::new(self.clone())
    }

    fn label(&self) -> ValueLabel {
        ValueLabel::Signal(type_name::<T>())
    }

    fn has_unread(&self) -> bool {
        !self.0.is_empty()
    }
}

#[derive(Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct ScopeState<T>(pub(crate) T);

impl<T: Clone + 'static> Value for ScopeState<T> {
    fn clone_box(&self) -> AnyValue {
        Box::new(self.clone())
    }

    fn label(&self) -> ValueLabel {
        ValueLabel::ScopeState(type_name::<T>())
    }
}

/// What a plugin keeps for a scope. Snapshots and saves leave it out.
pub trait Cache: Any {
    /// Why a copy of the run would be wrong without it, as the rest of a sentence about that run.
    fn obstacle(&self) -> Option<&str>;
}
