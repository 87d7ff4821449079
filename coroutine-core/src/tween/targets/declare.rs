//! Declaring a target in one line.

/// Declares a [`Target`](crate::tween::Target) for a field. It is plain data, so its tweens can be saved.
///
/// ```
/// use coroutine_core::{prelude::*, target};
///
/// struct Ship { glow: f32 }
/// struct Game { volume: f32, ships: Vec<Ship>, bars: Vec<f32> }
///
/// target!(Volume: f32 = |game: Game| game.volume);
/// target!(pub(crate) Glow(ship: usize): f32 = |game: Game| game.ships.get_mut(ship)?.glow);
/// target!(Bars: [f32] = |game: Game| game.bars);
///
/// let mut game = Game { volume: 1.0, ships: vec![Ship { glow: 0.0 }], bars: vec![0.0; 2] };
/// let mut scheduler = Scheduler::new();
/// scheduler.start(&mut game, Tween::target(Volume, 0.0, 2));
/// scheduler.start(&mut game, Tween::target(Glow(0), 8.0, 2));
/// scheduler.start(&mut game, Tween::batch(Bars, [2.0, 4.0], 2));
/// scheduler.tick(&mut game, std::time::Duration::from_secs(1));
/// assert_eq!((game.volume, game.ships[0].glow, game.bars), (0.5, 4.0, vec![1.0, 2.0]));
/// ```
///
/// A `?` on an `Option` says that the value is gone. A slice as the type makes a
/// [`SliceTarget`](crate::tween::SliceTarget). The fields must be `Clone`, `Debug` and `Hash`, and the
/// target is `Copy`, `Serialize` and `Deserialize` if they are.
#[macro_export]
macro_rules! target {
    (
        $(#[$attribute:meta])* $vis:vis $name:ident $(($($field:ident: $type:ty),+ $(,)?))?:
        [$item:ty] = |$world:ident: $World:ty| $place:expr $(,)?
    ) => {
        $crate::__target!($(#[$attribute])* $vis $name [$($($field: $type),+)?] [$item], $world: $World, $place[..]);

        impl $crate::tween::SliceTarget for $name {
            type World = $World;
            type Item = $item;

            fn slice<'w>(&self, world: &'w mut $World) -> ::core::option::Option<&'w mut [$item]> {
                self.find(world)
            }
        }
    };
    (
        $(#[$attribute:meta])* $vis:vis $name:ident $(($($field:ident: $type:ty),+ $(,)?))?:
        $value:ty = |$world:ident: $World:ty| $place:expr $(,)?
    ) => {
        $crate::__target!($(#[$attribute])* $vis $name [$($($field: $type),+)?] $value, $world: $World, $place);

        impl $crate::tween::Target for $name {
            type World = $World;
            type Value = $value;

            fn get(&self, world: &mut $World) -> ::core::option::Option<$value> {
                self.find(world).cloned()
            }

            fn set(&self, world: &mut $World, value: $value) -> ::core::option::Option<()> {
                self.find(world).map(|place| *place = value)
            }

            fn identity(&self) -> ::core::option::Option<$crate::Mark> {
                ::core::option::Option::Some($crate::Mark::of(self))
            }

            fn place(&self, world: &mut $World) -> ::core::option::Option<$crate::tween::Place> {
                self.find(world).map(|place| $crate::tween::Place::of(place))
            }

            #[inline]
            fn set_and_locate(&self, world: &mut $World, value: $value) -> ::core::option::Option<usize> {
                self.find(world).map(|place| $crate::tween::Place::write(place, value))
            }
        }
    };
}

/// The struct of a [`target!`].
///
/// A bound with a `for<'a>` that does not hold only leaves its impl out, where a plain one is an error.
#[doc(hidden)]
#[macro_export]
macro_rules! __target {
    (@struct $(#[$attribute:meta])* $vis:vis $name:ident []) => {
        $(#[$attribute])* $vis struct $name;
    };
    (@struct $(#[$attribute:meta])* $vis:vis $name:ident [$($type:ty),+]) => {
        $(#[$attribute])* $vis struct $name($($vis $type),+);
    };
    (@whole $name:ident) => { $name };
    (@whole $name:ident $($field:ident)+) => { $name($($field),+) };
    (
        $(#[$attribute:meta])* $vis:vis $name:ident [$($field:ident: $type:ty),*]
        $value:ty, $world:ident: $World:ty, $place:expr
    ) => {
        $crate::__target!(@struct $(#[$attribute])* #[derive(Clone, Debug, Hash)] $vis $name [$($type),*]);

        impl ::core::marker::Copy for $name where $(for<'a> $type: ::core::marker::Copy),* {}

        impl $name {
            #[inline]
            #[allow(clippy::ptr_arg, reason = "the world may be a `Vec`")]
            fn find<'w>(&self, $world: &'w mut $World) -> ::core::option::Option<&'w mut $value> {
                let $crate::__target!(@whole $name $($field)*) = ::core::clone::Clone::clone(self);
                ::core::option::Option::Some(&mut $place)
            }
        }

        $crate::__save_target!($name $($field: $type),*);
    };
}

#[cfg(feature = "serde")]
#[doc(hidden)]
#[macro_export]
macro_rules! __save_target {
    ($name:ident $($field:ident: $type:ty),*) => {
        impl $crate::__private::Serialize for $name where $(for<'a> $type: $crate::__private::Serialize),* {
            fn serialize<S: $crate::__private::Serializer>(&self, to: S) -> ::core::result::Result<S::Ok, S::Error> {
                let $crate::__target!(@whole $name $($field)*) = self;
                $crate::__private::Serialize::serialize(&($($field,)*), to)
            }
        }

        impl<'de> $crate::__private::Deserialize<'de> for $name where $($type: $crate::__private::Deserialize<'de>),* {
            fn deserialize<D: $crate::__private::Deserializer<'de>>(from: D) -> ::core::result::Result<Self, D::Error> {
                let ($($field,)*) = $crate::__private::Deserialize::deserialize(from)?;
                ::core::result::Result::Ok($crate::__target!(@whole $name $($field)*))
            }
        }
    };
}

#[cfg(not(feature = "serde"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __save_target {
    ($($unused:tt)*) => {};
}
