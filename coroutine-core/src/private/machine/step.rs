//! One step of any generated machine.
//!
//! A transition takes the current variant out of the enum, so a body that unwinds drops those locals
//! itself. A child and the slots stay in place; for those a guard does what unwinding would have.

use core::mem;

use super::States;
use crate::Step;
use crate::inspect::Layout;

/// Each generic function that a step calls is compiled once more for every coroutine. So a debug build goes
/// without those that only help the optimiser.
const IS_DEBUG: bool = cfg!(debug_assertions);

/// Leaves the machine poisoned and empty, unless the step has suspended it.
struct Poison<'a, S: States, V: Default> {
    state: &'a mut S,
    slots: &'a mut V,
    is_suspended: bool,
}

impl<S: States, V: Default> Drop for Poison<'_, S, V> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn drop(&mut self) {
        if !self.is_suspended {
            // The slots go even if dropping the state panics.
            let _slots = crate::private::Scoped(&mut *self.slots);
            *self.state = S::ended(false);
        }
    }
}

/// Whether to inline is decided at the transition or at the caller; see [`super::inlined`].
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn step<S: States, V: Default, Cx: ?Sized, Y, R>(
    state: &mut S,
    slots: &mut V,
    cx: &mut Cx,
    transition: &impl Fn(&mut S, &mut V, &mut Cx) -> Step<Y, R>,
) -> Step<Y, R> {
    // Outside the guard this panic needs no landing pad, so a simple step saves no registers.
    if (IS_DEBUG || !state.has_child()) && state.index() >= S::DONE {
        stepped_after_the_end(S::LAYOUT, state.index());
    }
    let output = {
        let mut guard = Poison {
            state,
            slots,
            is_suspended: false,
        };
        // The step is taken apart and built again. Passed on whole, LLVM merges its two halves into
        // one value, and no caller's test of it can then be joined to the branch that made it.
        match transition(guard.state, guard.slots, cx) {
            Step::Yielded(value) => {
                guard.is_suspended = true;
                return Step::Yielded(value);
            }
            Step::Done(output) => output,
        }
    };
    put(S::ended(true), state);
    Step::Done(output)
}

#[cold]
pub(super) fn stepped_after_the_end(layout: &Layout, position: usize) -> ! {
    let reason = match layout.states.len() - position {
        1 => "panicked",
        _ => "finished",
    };
    panic!("coroutine `{}` was stepped after it {reason}", layout.name)
}

/// Takes the state out, and leaves `Panicked`.
#[inline]
pub fn take<S: States>(state: &mut S) -> S {
    mem::replace(state, S::ended(false))
}

/// Fills a place that holds nothing to drop, without the drop glue that an assignment would run.
///
/// The state comes first, so that no type is expected of its fields, and none of them is coerced.
#[inline]
pub fn put<S>(state: S, place: &mut S) {
    if IS_DEBUG {
        *place = state;
    } else {
        mem::forget(mem::replace(place, state));
    }
}

/// Unlike the standard one, this sets off no lint for a type without a destructor.
#[inline]
pub fn drop<T>(_: T) {}

/// Tells the optimiser that the calling branch is rare.
#[cold]
#[inline]
pub fn cold() {}

/// What a `yield_!` is in code that never runs.
pub fn answer_to<Y, A>(_: Y) -> A {
    crate::private::never()
}

/// The same for a `yield_from!`, given a step of its child.
pub fn finished<Y, R>(_: Step<Y, R>) -> R {
    crate::private::never()
}
