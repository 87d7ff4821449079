//! The game whose runs were saved. It must stay as it is, since its saves do.

use std::time::Duration;

use bevy_app::prelude::*;
use bevy_color::Color;
use bevy_curve::EaseFunction;
use bevy_ecs::prelude::*;
use bevy_input::{InputPlugin, prelude::*};
use bevy_state::{app::StatesPlugin, prelude::*};
use bevy_text::TextColor;
use bevy_time::{TimePlugin, TimeUpdateStrategy};
use bevy_transform::prelude::*;
use bevy_ui::prelude::*;
use coroutine_bevy::prelude::*;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, States, Serialize, Deserialize)]
enum Mode {
    #[default]
    Playing,
    Paused,
}

#[derive(Clone, Debug, Message, Serialize, Deserialize)]
struct Hit(u32);

#[derive(Clone, Debug, EntityEvent, Serialize, Deserialize)]
struct Poked(Entity);

#[derive(Component)]
struct Stunned;

#[derive(Default, Resource)]
struct Log(Vec<String>);

fn say(cx: &mut Frame<'_, World>, line: String) {
    cx.world.resource_mut::<Log>().0.push(line);
}

#[co::coroutine(derive(Serialize, Deserialize))]
fn tally(#[context] cx: &mut Frame<'_, World>, guard: Entity) {
    let (mut hits, mut pokes) = (cx.messages::<Hit>(), cx.events_on::<Poked>(guard));
    yield_from!(wait_for_despawn(guard));
    let hits = Vec::from_iter(std::iter::from_fn(|| hits.pop(cx)));
    let pokes = Vec::from_iter(std::iter::from_fn(|| pokes.pop(cx)).map(|it| it.0 == guard));
    say(cx, format!("tally {hits:?} {pokes:?}"));
}

#[co::coroutine(derive(Serialize, Deserialize))]
fn alert(#[context] cx: &mut Frame<'_, World>, guard: Entity) {
    let (hit, _) = yield_from!(co::all(
        wait_for_message::<Hit>(),
        wait_for_component::<Stunned>(guard)
    ));
    say(cx, format!("alert {hit:?}"));
}

#[co::coroutine(derive(Serialize, Deserialize))]
fn doze(#[context] cx: &mut Frame<'_, World>, guard: Entity) {
    let poked = yield_from!(wait_for_event_on::<Poked>(guard), state = Dozing);
    let (is_poked, is_owned) = (
        poked.is_ok_and(|it| it.0 == guard),
        cx.entity() == Some(guard),
    );
    say(cx, format!("doze {is_poked} {is_owned}"));
    yield_!(Wait::Forever);
}

#[co::coroutine(derive(Serialize, Deserialize))]
fn menu(#[context] cx: &mut Frame<'_, World>) {
    yield_from!(co::race(
        wait_for_press(KeyCode::Escape),
        wait_for_state(Mode::Playing)
    ));
    say(cx, "menu".to_owned());
}

#[co::coroutine(derive(Serialize, Deserialize))]
fn grow(#[context] cx: &mut Frame<'_, World>, ship: Entity) {
    yield_from!(ship.do_scale([3.0; 3], 0.8));
    say(cx, "grown".to_owned());
}

/// The app with its guard and its ship, whose ids depend on `scenery`.
pub fn game(scenery: usize) -> (App, [Entity; 2]) {
    let mut app = App::new();
    app.add_plugins((CoroutinePlugin, TimePlugin, InputPlugin, StatesPlugin))
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(
            100,
        )))
        .init_resource::<Log>()
        .init_state::<Mode>()
        .add_message::<Hit>()
        .pause_coroutines_in(Mode::Paused)
        .register_coroutine("tally", tally)
        .register_coroutine("alert", alert)
        .register_coroutine("doze", doze)
        .register_coroutine("menu", menu)
        .register_coroutine("grow", grow)
        .update();
    let world = app.world_mut();
    world.spawn_batch((0..scenery).map(|_| Transform::default()));
    let parts = (Transform::default(), Node::default(), TextColor::BLACK);
    let entities = [world.spawn_empty().id(), world.spawn(parts).id()];
    (app, entities)
}

/// Plays up to the save, which is made in a pause.
pub fn begin(app: &mut App, [guard, ship]: [Entity; 2]) {
    let mut commands = app.world_mut().commands();
    commands.start_coroutine(tally(guard));
    commands.start_coroutine(alert(guard));
    commands.entity(guard).start_coroutine(doze(guard));
    commands.start_coroutine(grow(ship));
    commands.start_coroutine(
        ship.do_translate([8.0, 0.0, 0.0], 0.8)
            .ease(EaseFunction::QuadraticIn),
    );
    commands.start_coroutine(ship.do_width(px(8), 0.8));
    commands.start_coroutine(ship.do_color(Color::linear_rgb(0.0, 0.0, 1.0), 0.8));
    app.world_mut().flush();
    app.update();
    app.world_mut().write_message(Hit(1));
    app.update();
    pause(app);
    app.world_mut().trigger(Poked(guard));
    app.world_mut().commands().start_coroutine(menu());
    app.world_mut().flush();
}

pub fn pause(app: &mut App) {
    app.insert_resource(NextState::Pending(Mode::Paused))
        .update();
}

/// Plays on from the save, and gives what has happened.
pub fn finish(mut app: App, [guard, ship]: [Entity; 2]) -> Vec<String> {
    for frame in 0..10 {
        let world = app.world_mut();
        match frame {
            1 => world.insert_resource(NextState::Pending(Mode::Playing)),
            2 => _ = world.write_message(Hit(2)),
            3 => world.trigger(Poked(guard)),
            4 => _ = world.entity_mut(guard).insert(Stunned),
            5 => _ = world.despawn(guard),
            _ => {}
        }
        app.update();
        let ship = app.world().entity(ship);
        let (place, node, color) = ship.components::<(&Transform, &Node, &TextColor)>();
        let (x, size, blue) = (place.translation.x, place.scale.x, color.0.to_linear().blue);
        let line = format!("{x:.2} {size:.2} {:.2?} {blue:.2}", node.width);
        // A load brings no components, and the tweens write them once they play again.
        app.world_mut()
            .resource_mut::<Log>()
            .0
            .extend((frame > 0).then_some(line));
    }
    let runs = app.world().non_send::<Scheduler<World>>().len();
    let mut log = std::mem::take(&mut app.world_mut().resource_mut::<Log>().0);
    log.push(format!("{runs} runs"));
    log
}
