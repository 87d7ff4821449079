//! Whose the state of some system parameters is.
//!
//! Bevy shows nothing of a parameter's state but its type, so that decides. Whatever is not known to be
//! harmless counts as the script's own data.

use std::any::{Any, TypeId, type_name};
use std::cell::Cell;
use std::collections::HashMap;
use std::rc::Rc;

use bevy_ecs::prelude::*;
use bevy_ecs::system::{SystemParam, SystemState};

/// It is empty before the first call, during a call, and after one that has panicked.
pub(super) type State<P> = Cell<Option<Box<SystemState<P>>>>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Kind {
    /// Only caches, as of a query. All runs share one.
    Cache,
    /// A place among messages, or the like. The run has it, so that no message is read twice.
    Cursor,
    /// A `Local`, or what may hold one. The scope has it, and cannot be copied.
    Data,
}

/// Non-send data of the world.
#[derive(Default)]
pub(crate) struct States {
    kinds: HashMap<TypeId, (Kind, Rc<dyn Any>)>,
    /// The states of the game's own parameters that it has declared to hold no data.
    stateless: Vec<String>,
}

impl States {
    pub(crate) fn declare_stateless<P: SystemParam>(world: &mut World) {
        world.init_non_send::<Self>();
        let mut states = world.non_send_mut::<Self>();
        states.stateless.extend(leaves(type_name::<P::State>()));
        states.kinds.clear();
    }

    /// The state for a new place of call.
    pub(super) fn make<P: SystemParam + 'static>(world: &mut World) -> (Kind, Rc<dyn Any>) {
        world.init_non_send::<Self>();
        let Self { kinds, stateless } = world.non_send_mut::<Self>().into_inner();
        let empty = || Rc::new(State::<P>::new(None)) as Rc<dyn Any>;
        let find = || (kind(type_name::<P::State>(), stateless), empty());
        match kinds.entry(TypeId::of::<P>()).or_insert_with(find) {
            (Kind::Cache, shared) => (Kind::Cache, shared.clone()),
            (kind, _) => (*kind, empty()),
        }
    }
}

fn kind(state: &str, stateless: &[String]) -> Kind {
    const CACHES: [&str; 3] = [
        "bevy_ecs::query::",
        "bevy_ecs::component::",
        "bevy_ecs::system::commands::",
    ];
    let of_leaf = |path: String| match () {
        () if CACHES.iter().any(|it| path.starts_with(it)) => Kind::Cache,
        () if path.ends_with("::SyncCell") => Kind::Data,
        () if path.starts_with("bevy_") || stateless.contains(&path) => Kind::Cursor,
        () => Kind::Data,
    };
    leaves(state).map(of_leaf).max().unwrap_or(Kind::Cache)
}

/// The paths of the types in nested tuples, without their parameters.
fn leaves(name: &str) -> impl Iterator<Item = String> {
    let (mut outer, mut depth) = (String::new(), 0);
    for letter in name.replace("->", "").chars() {
        match letter {
            '<' => depth += 1,
            '>' => depth -= 1,
            _ if depth == 0 => outer.push(letter),
            _ => {}
        }
    }
    let paths = outer
        .split(['(', ')', ',', ' '])
        .filter(|it| !it.is_empty());
    Vec::from_iter(paths.map(String::from)).into_iter()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Message)]
    struct Hit;

    #[derive(Resource)]
    struct Score;

    #[derive(SystemParam)]
    struct Own<'s>(#[allow(dead_code, reason = "only its type matters")] Local<'s, u8>);

    fn of<P: SystemParam>() -> Kind {
        kind(type_name::<P::State>(), &[])
    }

    #[test]
    fn bevys_parameters_are_told_apart_however_they_are_wrapped() {
        type Names<'w, 's> = Query<'w, 's, (Entity, &'static Name), With<Name>>;

        assert_eq!(of::<(Names, Commands, Option<Res<Score>>)>(), Kind::Cache);
        assert_eq!(
            of::<(Single<&Name>, ParamSet<(Names,)>, &World)>(),
            Kind::Cache
        );
        assert_eq!(of::<(Names, MessageReader<Hit>)>(), Kind::Cursor);
        assert_eq!(of::<Option<RemovedComponents<Name>>>(), Kind::Cursor);
        assert_eq!(
            of::<(MessageReader<Hit>, Option<Local<Option<fn() -> u8>>>)>(),
            Kind::Data
        );
        assert_eq!(of::<(Names, Own)>(), Kind::Data);
    }
}
