//! Waiting for a key, or a button of a mouse or a gamepad.

use std::any::type_name;
use std::hash::Hash;
use std::mem;

use bevy_ecs::prelude::*;
use bevy_input::ButtonInput;
use coroutine_core::scheduler::__plugin as plugin;
use coroutine_core::{Frame, Instruction, Step, Wait};

use crate::host::Host;

/// An instruction that ends in the first later frame in which `button` goes down.
///
/// `button` is a `KeyCode`, a `Key`, a `MouseButton`, or anything else that has a [`ButtonInput`]
/// resource. With the feature `gamepad` it can also be a `GamepadButton`, for any gamepad, or a
/// gamepad's entity and its button.
///
/// A press in the frame in which the wait begins, or its pause ends, does not count. So one press ends one
/// wait of a loop, not all of them.
///
/// The run panics if there is no such resource.
#[doc(alias = "WaitForKeyDown", alias = "WaitForMouseDown")]
#[doc(
    alias = "wait_for_key",
    alias = "wait_for_mouse_button",
    alias = "wait_for_gamepad_button"
)]
pub fn wait_for_press<B: Clone + Eq + Hash + Send + Sync + 'static>(button: B) -> WaitForPress<B> {
    WaitForPress {
        button,
        begun: false,
        resumed_in: None,
    }
}

/// Like [`wait_for_press`], for the frame in which `button` goes up.
///
/// It ends at once if the button has gone down and up again in this frame, so it can follow a wait for the press.
#[doc(alias = "WaitForKeyUp")]
pub fn wait_for_release<B: Clone + Eq + Hash + Send + Sync + 'static>(
    button: B,
) -> WaitForRelease<B> {
    WaitForRelease(wait_for_press(button))
}

/// The instruction that [`wait_for_press`] makes.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[must_use = "an instruction does nothing until it is started or given to `yield_from!`"]
pub struct WaitForPress<B> {
    button: B,
    begun: bool,
    #[cfg_attr(feature = "serde", serde(skip))]
    resumed_in: Option<u64>,
}

/// The instruction that [`wait_for_release`] makes.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[must_use = "an instruction does nothing until it is started or given to `yield_from!`"]
pub struct WaitForRelease<B>(WaitForPress<B>);

impl<B> WaitForPress<B> {
    /// Whether what has happened in this frame came after the wait began.
    fn is_listening(&mut self, frame: u64) -> bool {
        mem::replace(&mut self.begun, true) && self.resumed_in != Some(frame)
    }
}

fn done_if(is_done: bool) -> Step<Wait, ()> {
    match is_done {
        true => Step::Done(()),
        false => Step::Yielded(Wait::NextFrame),
    }
}

impl<B: Clone + Eq + Hash + Send + Sync + 'static> Instruction<Frame<'_, World>>
    for WaitForPress<B>
{
    type Yield = Wait;
    type Output = ();

    fn step(&mut self, cx: &mut Frame<'_, World>) -> Step<Wait, ()> {
        let is_pressed = Test::JustPressed.holds(&self.button, cx.world);
        done_if(self.is_listening(cx.time.frame()) && is_pressed)
    }

    fn on_resumed(&mut self, cx: &mut Frame<'_, World>) {
        self.resumed_in = Some(cx.time.frame());
    }
}

impl<B: Clone + Eq + Hash + Send + Sync + 'static> Instruction<Frame<'_, World>>
    for WaitForRelease<B>
{
    type Yield = Wait;
    type Output = ();

    fn step(&mut self, cx: &mut Frame<'_, World>) -> Step<Wait, ()> {
        let (frame, is_first) = (cx.time.frame(), !self.0.begun);
        let is_listening = self.0.is_listening(frame);
        let mut test = |test: Test| test.holds(&self.0.button, cx.world);
        if !test(Test::JustReleased) {
            return done_if(false);
        }
        let is_tap = is_first && test(Test::JustPressed) && !test(Test::Pressed);
        // One tap must not end every wait of a loop.
        let is_news = plugin::plugin::<Host, _>(cx).is_some_and(|host| {
            let mut memory = host.memory.borrow_mut();
            memory.of(cx.handle(), cx.world).released_in.replace(frame) != Some(frame)
        });
        done_if(is_listening || is_tap && is_news)
    }

    fn on_resumed(&mut self, cx: &mut Frame<'_, World>) {
        self.0.on_resumed(cx);
    }
}

#[derive(Clone, Copy)]
enum Test {
    JustPressed,
    JustReleased,
    Pressed,
}

impl Test {
    fn of_input<B>(self, input: &ButtonInput<B>, button: &B) -> bool
    where
        B: Clone + Eq + Hash + Send + Sync + 'static,
    {
        match self {
            Self::JustPressed => input.just_pressed(button.clone()),
            Self::JustReleased => input.just_released(button.clone()),
            Self::Pressed => input.pressed(button.clone()),
        }
    }

    fn holds<B: Clone + Eq + Hash + Send + Sync + 'static>(
        self,
        button: &B,
        world: &mut World,
    ) -> bool {
        if let Some(input) = world.get_resource::<ButtonInput<B>>() {
            return self.of_input(input, button);
        }
        #[cfg(feature = "gamepad")]
        if let Some(holds) = gamepad::test(self, button, world) {
            return holds;
        }
        panic!(
            "there is no `ButtonInput<{}>` to wait on; add `InputPlugin` to the app, or for a gamepad turn on the \
             feature `gamepad` of coroutine-bevy",
            type_name::<B>()
        );
    }
}

/// Each gamepad is an entity with an input of its own.
#[cfg(feature = "gamepad")]
mod gamepad {
    use std::any::Any;

    use bevy_ecs::prelude::*;
    use bevy_input::gamepad::{Gamepad, GamepadButton};

    use super::Test;

    #[derive(Resource)]
    struct Gamepads(QueryState<&'static Gamepad>);

    impl FromWorld for Gamepads {
        fn from_world(world: &mut World) -> Self {
            Self(world.query())
        }
    }

    /// `None` if it is no button of a gamepad.
    pub(super) fn test(test: Test, button: &dyn Any, world: &mut World) -> Option<bool> {
        if let Some((gamepad, button)) = button.downcast_ref::<(Entity, GamepadButton)>() {
            let gamepad = world.get::<Gamepad>(*gamepad);
            return Some(gamepad.is_some_and(|it| test.of_input(it.digital(), button)));
        }
        let button = button.downcast_ref::<GamepadButton>()?;
        world.init_resource::<Gamepads>();
        Some(world.resource_scope(|world, mut all: Mut<Gamepads>| {
            (all.0.iter(world)).any(|it| test.of_input(it.digital(), button))
        }))
    }
}
