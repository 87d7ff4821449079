//! System parameters between two yields.
//!
//! Their state is kept beside the scheduler, not in the coroutine, which so stays plain data. No two children
//! of a combinator share one.

pub(crate) mod calls;
pub(crate) mod state;

use std::any::type_name;
use std::panic::Location;

use bevy_ecs::change_detection::Tick;
use bevy_ecs::prelude::*;
use bevy_ecs::system::{SystemParam, SystemParamItem, SystemParamValidationError};
use coroutine_core::Frame;
use coroutine_core::scheduler::__plugin::{self as plugin, Cache};

use crate::host::Host;
use calls::{Call, Site};
use state::Kind;

/// What a coroutine's `cx` gains for using queries, resources and any other [`SystemParam`].
pub trait SystemCalls {
    /// Calls a closure as a system, applies its commands, and returns what it returns.
    ///
    /// The closure may borrow the coroutine's locals. Each place of call is as a system of its own, in
    /// each run and in each child of a combinator: `Changed` and `MessageReader` go on from the last call.
    /// After a load or a restore, changes count from then.
    ///
    /// With a `Local`, the parameters last only as long as the coroutine that makes the call, be that a
    /// `yield_from!` child. A `Local` cannot be copied, so a snapshot or a save is refused meanwhile.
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
    #[inline]
    #[track_caller]
    fn try_system<P: SystemParam + 'static, R>(
        &mut self,
        system: impl SystemClosure<P, R>,
    ) -> Result<R, SystemParamValidationError> {
        let site = Location::caller();
        let Some(host) = plugin::plugin::<Host, _>(self) else {
            return run_in_scope(site, None, self, system);
        };
        // Nothing that the closure or its commands do can step a run of this scheduler.
        let mut memory = host.memory.borrow_mut();
        let seen = memory.of(self.handle(), self.world);
        let (branch, restored_at) = (plugin::branch(self), seen.restored_at);
        if let Some(call) = seen.calls.find::<P>(branch, site) {
            return call.run(restored_at, self.world, system);
        }
        match seen.calls.add::<P>(branch, site, self) {
            Some(call) => call.run(restored_at, self.world, system),
            None => run_in_scope(site, restored_at, self, system),
        }
    }
}

/// The calls that a scope keeps: those with a `Local`, and all on a scheduler other than the plugin's.
#[derive(Default)]
struct ScopeCalls {
    calls: Vec<Call>,
    obstacle: Option<String>,
}

impl Cache for ScopeCalls {
    fn obstacle(&self) -> Option<&str> {
        self.obstacle.as_deref()
    }
}

#[inline(never)]
fn run_in_scope<P: SystemParam + 'static, R>(
    site: Site,
    restored_at: Option<Tick>,
    cx: &mut Frame<'_, World>,
    system: impl SystemClosure<P, R>,
) -> Result<R, SystemParamValidationError> {
    let own = plugin::cache::<ScopeCalls, _>(cx);
    let call = own.and_then(|own| own.calls.extract_if(.., |it| it.is::<P>(site)).next());
    let mut call = call.unwrap_or_else(|| Call::new::<P>(site, cx.world));
    let output = call.run(restored_at, cx.world, system);
    if let Some(own) = plugin::cache::<ScopeCalls, _>(cx) {
        if call.kind == Kind::Data && own.obstacle.is_none() {
            own.obstacle = Some(format!(
                "its `cx.system` at {site} takes `{}`, whose `Local` would be lost; keep that value in a local \
                 of the coroutine, or if a parameter of your own has none, call `app.declare_stateless_param`",
                type_name::<P>()
            ));
        }
        own.calls.push(call);
    }
    output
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
