//! The types of field that a tween can move.

use coroutine_core::tween::{Property, Target, Tweenable};
use coroutine_core::{Seconds, Tween};

/// Any [`Tweenable`], and with their features `Color` and `Val`, which the orphan rule keeps from
/// being one. `Kind` only tells the impls apart.
#[diagnostic::on_unimplemented(
    message = "a tween does not know how to move a `{Self}`",
    note = "implement `Tweenable`, or convert it to the type of the field with `.into()`; `Color` needs the feature `color` of coroutine-bevy, and `Val` its feature `ui`"
)]
pub trait FieldValue<Kind>: Clone {
    /// A tween that knows the way between two of these.
    type Tween<T: Target<Value = Self>>;

    /// Moves the target to `end`.
    fn tween<T: Target<Value = Self>>(
        target: T,
        end: Self,
        duration: impl Seconds,
    ) -> Self::Tween<T>;
}

impl<V: Tweenable> FieldValue<()> for V {
    type Tween<T: Target<Value = V>> = Tween<Property<T>>;

    fn tween<T: Target<Value = V>>(target: T, end: V, duration: impl Seconds) -> Self::Tween<T> {
        Tween::target(target, end, duration)
    }
}

/// The [`Blend`](coroutine_core::tween::Blend) of Bevy's own values.
///
/// A `Color` is mixed in the colour space that the end is given in, with alpha premultiplied. A `Val` moves within one unit,
/// and `Auto` counts as zero; between two other units it jumps at the end, and logs a warning once.
#[cfg(feature = "color")]
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Mixing;

/// A tween of a `Color` or a `Val`.
#[cfg(feature = "color")]
pub type MixingTween<T> = Tween<Property<T, coroutine_core::tween::Easing, Mixing>>;

#[cfg(feature = "color")]
macro_rules! mixed_field_value {
    ($value:ty) => {
        impl FieldValue<Mixing> for $value {
            type Tween<T: Target<Value = Self>> = MixingTween<T>;

            fn tween<T: Target<Value = Self>>(
                target: T,
                end: Self,
                duration: impl Seconds,
            ) -> MixingTween<T> {
                Tween::target(target, end, duration).blend(Mixing)
            }
        }
    };
}

#[cfg(feature = "color")]
mixed_field_value!(bevy_color::Color);
#[cfg(feature = "ui")]
mixed_field_value!(bevy_ui::Val);
