//! Waiting for a key or a mouse button.

use std::any::type_name;
use std::hash::Hash;
use std::mem;

use bevy_ecs::prelude::*;
use bevy_input::ButtonInput;
use coroutine_core::{Frame, Instruction, Step, Wait};

/// An instruction that ends in the first later frame in which `button` goes down.
///
/// `button` is a `KeyCode`, a `Key`, a `MouseButton`, or anything else that has a [`ButtonInput`]
/// resource. A press in the frame in which the wait begins does not count, so one press ends one
/// wait of a loop, not all of them.
///
/// The run panics if there is no such resource.
#[doc(alias = "WaitForKeyDown", alias = "WaitForMouseDown")]
#[doc(alias = "wait_for_key", alias = "wait_for_mouse_button")]
pub fn wait_for_press<B>(button: B) -> WaitForPress<B>
where
    B: Clone + Eq + Hash + Send + Sync + 'static,
{
    WaitForPress {
        button,
        begun: false,
    }
}

/// The instruction that [`wait_for_press`] makes.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[must_use = "an instruction does nothing until it is started or given to `yield_from!`"]
pub struct WaitForPress<B> {
    button: B,
    begun: bool,
}

impl<B> Instruction<Frame<'_, World>> for WaitForPress<B>
where
    B: Clone + Eq + Hash + Send + Sync + 'static,
{
    type Yield = Wait;
    type Output = ();

    fn step(&mut self, cx: &mut Frame<'_, World>) -> Step<Wait, ()> {
        let Some(input) = cx.world.get_resource::<ButtonInput<B>>() else {
            let button = type_name::<B>();
            panic!("there is no `ButtonInput<{button}>` to wait on; add `InputPlugin` to the app");
        };
        if mem::replace(&mut self.begun, true) && input.just_pressed(self.button.clone()) {
            Step::Done(())
        } else {
            Step::Yielded(Wait::NextFrame)
        }
    }
}
