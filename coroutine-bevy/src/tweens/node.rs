//! The position and size of a UI node as targets of tweens.

use std::mem::discriminant;
use std::sync::Once;

use bevy_ui::{Node, Val};
use coroutine_core::tween::{Blend, Tweenable};

use super::lens::Lens;
use super::value::Mixing;

/// The [`Lens`] of one length of a `Node`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum NodeLength {
    /// `Node::left`.
    Left,
    /// `Node::right`.
    Right,
    /// `Node::top`.
    Top,
    /// `Node::bottom`.
    Bottom,
    /// `Node::width`.
    Width,
    /// `Node::height`.
    Height,
}

impl Lens for NodeLength {
    type Of = Node;
    type Value = Val;

    fn field<'a>(&self, node: &'a mut Node) -> &'a mut Val {
        match self {
            Self::Left => &mut node.left,
            Self::Right => &mut node.right,
            Self::Top => &mut node.top,
            Self::Bottom => &mut node.bottom,
            Self::Width => &mut node.width,
            Self::Height => &mut node.height,
        }
    }
}

/// The number, and what puts a number in that unit.
pub(super) fn split(length: Val) -> (f32, fn(f32) -> Val) {
    match length {
        Val::Auto => (0.0, |_| Val::Auto),
        Val::Px(number) => (number, Val::Px),
        Val::Percent(number) => (number, Val::Percent),
        Val::Vw(number) => (number, Val::Vw),
        Val::Vh(number) => (number, Val::Vh),
        Val::VMin(number) => (number, Val::VMin),
        Val::VMax(number) => (number, Val::VMax),
        Val::Em(number) => (number, Val::Em),
        Val::Rem(number) => (number, Val::Rem),
    }
}

impl Blend<Val> for Mixing {
    fn blend(&self, start: &Val, end: &Val, t: f32) -> Val {
        let ((from, start_unit), (to, end_unit)) = (split(*start), split(*end));
        let number = Tweenable::lerp(&from, &to, t);
        // Zero is the same in every unit.
        if from == 0.0 || discriminant(start) == discriminant(end) {
            end_unit(number)
        } else if to == 0.0 {
            start_unit(number)
        } else {
            static WARNING: Once = Once::new();
            WARNING.call_once(|| {
                log::warn!("a tween from {start:?} to {end:?} will jump; give both in one unit");
            });
            *start
        }
    }

    fn distance(&self, start: &Val, end: &Val) -> Option<f32> {
        let has_one_unit = discriminant(start) == discriminant(end);
        has_one_unit.then(|| (split(*end).0 - split(*start).0).abs())
    }
}
