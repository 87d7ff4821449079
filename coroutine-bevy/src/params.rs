//! System parameters between two yields.
//!
//! Their state is kept in the world, not in the coroutine, which so stays plain data.

use std::any::{Any, TypeId};
use std::panic::Location;

use bevy_ecs::prelude::*;
use bevy_ecs::system::{SystemParam, SystemParamItem, SystemParamValidationError, SystemState};
use bevy_platform::collections::HashMap;
use coroutine_core::{Frame, Handle};

/// What a coroutine's `cx` gains for using queries, resources and any other [`SystemParam`].
pub trait SystemCalls {
    /// Calls a closure as a system, applies its commands, and returns what it returns.
    ///
    /// The closure may borrow the coroutine's locals. Each run keeps its own state for each place
    /// of call, as if that were a system of its own: `Changed` and `MessageReader` go on from the
    /// last call, and `Local` lasts. A load or a restore begins them anew.
    ///
    /// ```
    /// # use {bevy_ecs::prelude::*, bevy_transform::prelude::*};
    /// use coroutine_bevy::prelude::*;
    ///
    /// #[derive(Component)]
    /// struct Enemy;
    ///
    /// #[co::coroutine]
    /// fn descend(#[context] cx: &mut Frame<'_, World>, step: f32) {
    ///     while cx.system(|enemies: Query<&Enemy>| !enemies.is_empty()) {
    ///         cx.system(|mut enemies: Query<&mut Transform, With<Enemy>>| {
    ///             enemies.iter_mut().for_each(|mut enemy| enemy.translation.y -= step);
    ///         });
    ///         yield_!(Wait::seconds(1));
    ///     }
    /// }
    /// ```
    ///
    /// # Panics
    ///
    /// If a parameter is not to be had, as with a missing resource or a `Single` that matches no
    /// entity, or if two of them conflict.
    #[doc(alias = "query", alias = "run_system", alias = "SystemState")]
    #[track_caller]
    fn system<P: SystemParam + 'static, R>(&mut self, system: impl SystemClosure<P, R>) -> R {
        match self.try_system(system) {
            Ok(output) => output,
            Err(error) => panic!("{error}; to handle this, use `try_system`"),
        }
    }

    /// Like [`system`](Self::system), for parameters that may not be there.
    ///
    /// # Errors
    ///
    /// If a parameter is not to be had. The closure is then not called.
    #[track_caller]
    fn try_system<P: SystemParam + 'static, R>(
        &mut self,
        system: impl SystemClosure<P, R>,
    ) -> Result<R, SystemParamValidationError>;
}

impl SystemCalls for Frame<'_, World> {
    #[track_caller]
    fn try_system<P: SystemParam + 'static, R>(
        &mut self,
        system: impl SystemClosure<P, R>,
    ) -> Result<R, SystemParamValidationError> {
        let call = Call {
            run: self.handle(),
            site: Location::caller(),
            params: TypeId::of::<P>(),
        };
        let kept = self.world.get_resource_or_init::<ParamStates>().take(call);
        let mut state = match kept.and_then(|state| state.downcast().ok()) {
            Some(state) => state,
            None => {
                ParamStates::prune(self);
                Box::new(SystemState::<P>::new(self.world))
            }
        };
        let output = state.get_mut(self.world).map(|params| system.call(params));
        state.apply(self.world);
        let mut states = self.world.get_resource_or_init::<ParamStates>();
        states.by_call.insert(call, state);
        output
    }
}

/// A closure or function whose arguments are the system parameters `P`, sixteen at most.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be called as a system",
    note = "write the type of each argument, which must be a `SystemParam`, and return nothing that borrows from them"
)]
pub trait SystemClosure<P: SystemParam, R> {
    /// Calls it.
    fn call(self, params: SystemParamItem<'_, '_, P>) -> R;
}

macro_rules! system_closures {
    ($($first:ident $($rest:ident)*)?) => {
        system_closures!(@one $($first $($rest)*)?);
        $(system_closures!($($rest)*);)?
    };
    (@one $($param:ident)*) => {
        // The first bound lets the parameters be inferred, and the second holds for any lifetimes.
        impl<Closure, R, $($param: SystemParam),*> SystemClosure<($($param,)*), R> for Closure
        where
            Closure: FnOnce($($param),*) -> R + FnOnce($(SystemParamItem<$param>),*) -> R,
        {
            #[allow(non_snake_case, reason = "the values are named for their types")]
            fn call(self, ($($param,)*): SystemParamItem<'_, '_, ($($param,)*)>) -> R {
                #[allow(clippy::too_many_arguments, reason = "as many as the closure has")]
                fn call<R, $($param),*>(closure: impl FnOnce($($param),*) -> R, $($param: $param),*) -> R {
                    closure($($param),*)
                }
                call(self, $($param),*)
            }
        }
    };
}

system_closures!(A B C D E F G H I J K L M N O P);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Call {
    run: Option<Handle>,
    site: &'static Location<'static>,
    /// A generic function has several at one site.
    params: TypeId,
}

#[derive(Default, Resource)]
pub(crate) struct ParamStates {
    by_call: HashMap<Call, Box<dyn Any + Send + Sync>>,
    /// How many were left by the last pruning.
    survivors: usize,
}

impl ParamStates {
    fn take(&mut self, call: Call) -> Option<Box<dyn Any + Send + Sync>> {
        self.by_call.remove(&call)
    }

    /// Drops the states of ended runs, so rarely that each new state pays a constant for it.
    fn prune(cx: &mut Frame<'_, World>) {
        let mut states = cx.world.resource_mut::<Self>();
        if states.by_call.len() <= 2 * states.survivors {
            return;
        }
        let mut by_call = std::mem::take(&mut states.by_call);
        by_call.retain(|call, _| call.run.is_none_or(|run| cx.is_executing(run)));
        let survivors = by_call.len();
        cx.world.insert_resource(Self { by_call, survivors });
    }
}
