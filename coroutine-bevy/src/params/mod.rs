//! System parameters between two yields.
//!
//! Their state is kept beside the scheduler, not in the coroutine, which so stays plain data. No two children
//! of a combinator share one.

pub(crate) mod state;

use std::any::type_name;
use std::panic::Location;
use std::rc::{Rc, Weak};

use bevy_ecs::change_detection::{MAX_CHANGE_AGE, Tick};
use bevy_ecs::prelude::*;
use bevy_ecs::system::{SystemParam, SystemParamItem, SystemParamValidationError, SystemState};
use coroutine_core::Frame;
use coroutine_core::scheduler::__plugin::{self as plugin, Cache};

use crate::host::Host;
use crate::memory::{Call, Seen, age};
use state::{Kind, State, States};

/// What a coroutine's `cx` gains for using queries, resources and any other [`SystemParam`].
pub trait SystemCalls {
    /// Calls a closure as a system, applies its commands, and returns what it returns.
    ///
    /// The closure may borrow the coroutine's locals. Each place of call is as a system of its own, in
    /// each run and in each child of a combinator: `Changed` and `MessageReader` go on from the last call.
    /// After a load or a restore, changes count from then.
    ///
    /// A `Local` lasts as long as the coroutine that makes the call, be that a `yield_from!` child. It cannot be
    /// copied, so a snapshot or a save is refused meanwhile.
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
        let (site, host) = (Location::caller(), plugin::plugin::<Host, _>(self));
        // Nothing that the closure or its commands do can step a run of this scheduler.
        let mut memory = host.as_ref().map(|host| host.memory.borrow_mut());
        let mut seen = (memory.as_mut()).map(|memory| memory.of(self.handle(), self.world));
        if let Some(seen) = &mut seen
            && let [call] = &mut seen.calls[..]
            && std::ptr::eq(call.site, site)
            && !plugin::is_in_branch(self)
            && let Some(state) = call.state.downcast_ref()
        {
            return run(
                state,
                &mut call.last_run,
                seen.restored_at,
                self.world,
                system,
            );
        }
        let restored_at = seen.as_ref().and_then(|seen| seen.restored_at);
        let (place, state) = find::<P>(site, seen.as_deref_mut(), self);
        let mut last_run = place
            .call(seen.as_deref_mut(), self)
            .and_then(|it| it.last_run);
        let state = state.downcast_ref().expect("it was found by its type");
        let output = run(state, &mut last_run, restored_at, self.world, system);
        if let Some(call) = place.call(seen, self) {
            call.last_run = last_run;
        }
        output
    }
}

#[inline]
fn run<P: SystemParam + 'static, R>(
    kept: &State<P>,
    last_run: &mut Option<Tick>,
    restored_at: Option<Tick>,
    world: &mut World,
    system: impl SystemClosure<P, R>,
) -> Result<R, SystemParamValidationError> {
    let state = kept.take().filter(|state| state.matches_world(world.id()));
    let mut state = state.unwrap_or_else(|| Box::new(SystemState::new(world)));
    let now = world.change_tick();
    let ages = [*last_run, restored_at].map(|tick| tick.map_or(MAX_CHANGE_AGE, |it| age(it, now)));
    let since = Tick::new(now.get().wrapping_sub(ages[0].min(ages[1])));
    state.meta_mut().set_last_run(since);
    let output = state.get_mut(world).map(|params| system.call(params));
    if output.is_ok() {
        *last_run = Some(now);
    }
    state.apply(world);
    kept.set(Some(state));
    output
}

/// What a scope keeps, or a child of a combinator.
#[derive(Default)]
struct Kept {
    calls: Vec<Call>,
    obstacle: Option<String>,
    /// The run's calls that this child has to itself point here.
    lease: Rc<()>,
}

impl Cache for Kept {
    fn obstacle(&self) -> Option<&str> {
        self.obstacle.as_deref()
    }
}

/// Where a call is listed.
#[derive(Clone, Copy)]
enum Place {
    Run(usize),
    Scope(usize),
    Nowhere,
}

impl Place {
    fn call<'a>(
        self,
        seen: Option<&'a mut Seen>,
        cx: &'a mut Frame<'_, World>,
    ) -> Option<&'a mut Call> {
        match self {
            Self::Run(index) => seen?.calls.get_mut(index),
            Self::Scope(index) => plugin::cache::<Kept, _>(cx, false)?.calls.get_mut(index),
            Self::Nowhere => None,
        }
    }
}

/// The calling scope's state for a place of call, which is made if there is none.
fn find<P: SystemParam + 'static>(
    site: &'static Location<'static>,
    mut seen: Option<&mut Seen>,
    cx: &mut Frame<'_, World>,
) -> (Place, Rc<dyn std::any::Any>) {
    // A generic function has several types of parameters at one site.
    let fits = |call: &Call| call.site == site && call.state.is::<State<P>>();
    let branch = plugin::is_in_branch(cx).then(|| plugin::cache::<Kept, _>(cx, true));
    let holder = (branch.flatten()).map_or_else(Weak::new, |kept| Rc::downgrade(&kept.lease));
    if let Some(seen) = &mut seen {
        // Its own, or else the one that an earlier child has read furthest with.
        let now = cx.world.change_tick();
        let is_own = |call: &Call| call.holder.ptr_eq(&holder);
        let calls = seen.calls.iter_mut().enumerate();
        let free =
            calls.filter(|(_, it)| fits(it) && (is_own(it) || it.holder.strong_count() == 0));
        let rank = |call: &Call| {
            let idle = call.last_run.map_or(u32::MAX, |tick| age(tick, now));
            (call.holder.strong_count() == 0, idle)
        };
        if let Some((index, call)) = free.min_by_key(|(_, call)| rank(call)) {
            call.holder = holder;
            return (Place::Run(index), call.state.clone());
        }
    }
    let (kind, state) = States::make::<P>(cx.world);
    let call = Call {
        site,
        state: state.clone(),
        last_run: None,
        holder,
    };
    if let Some(seen) = seen.filter(|_| kind != Kind::Data || cx.handle().is_none()) {
        seen.calls.push(call);
        return (Place::Run(seen.calls.len() - 1), state);
    }
    let Some(kept) = plugin::cache::<Kept, _>(cx, false) else {
        return (Place::Nowhere, state);
    };
    let index = kept.calls.iter().position(fits).unwrap_or_else(|| {
        if kind == Kind::Data {
            kept.obstacle = Some(format!(
                "its `cx.system` at {site} takes `{}`, whose `Local` would be lost; keep that value in a local \
                 of the coroutine, or if a parameter of your own has none, call `app.declare_stateless_param`",
                type_name::<P>()
            ));
        }
        kept.calls.push(call);
        kept.calls.len() - 1
    });
    (Place::Scope(index), kept.calls[index].state.clone())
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
