use std::time::Duration;

pub use bevy_app::prelude::*;
pub use bevy_ecs::prelude::*;
use bevy_input::InputPlugin;
use bevy_time::{Fixed, Time, TimePlugin, TimeUpdateStrategy};
use bevy_transform::TransformPlugin;
pub use bevy_transform::prelude::*;
pub use coroutine_bevy::prelude::*;
use coroutine_core::scheduler::Startable;

pub const FRAME: Duration = Duration::from_millis(100);

#[derive(Default, Resource)]
pub struct Log(pub Vec<String>);

/// An app with 100 ms frames and 50 ms fixed steps, after frame 1, which Bevy gives no length.
pub fn app() -> App {
    let mut app = unstarted_app();
    app.update();
    app
}

pub fn unstarted_app() -> App {
    let mut app = App::new();
    app.add_plugins((CoroutinePlugin, TimePlugin, InputPlugin, TransformPlugin))
        .insert_resource(TimeUpdateStrategy::ManualDuration(FRAME))
        .insert_resource(Time::<Fixed>::from_duration(FRAME / 2))
        .init_resource::<Log>();
    let mut scheduler = app.world_mut().non_send_mut::<Scheduler<World>>();
    scheduler.on_panic(|cx, panic| say(cx, panic.message()));
    app
}

pub fn frames(app: &mut App, count: u32) {
    for _ in 0..count {
        app.update();
    }
}

/// Writes commands and applies them, as a system would.
pub fn command<R>(app: &mut App, write: impl FnOnce(&mut Commands) -> R) -> R {
    let result = write(&mut app.world_mut().commands());
    app.world_mut().flush();
    result
}

pub fn start(app: &mut App, instruction: impl Startable<World> + Send) -> Ticket {
    command(app, |commands| commands.start_coroutine(instruction))
}

pub fn scheduler(app: &App) -> &Scheduler<World> {
    app.world().non_send()
}

/// Logs a line after the frame's number.
pub fn say(cx: &mut Frame<'_, World>, line: &str) {
    let line = format!("{} {line}", cx.time.frame());
    cx.world.resource_mut::<Log>().0.push(line);
}

/// What was logged since the last call.
pub fn log(app: &mut App) -> Vec<String> {
    std::mem::take(&mut app.world_mut().resource_mut::<Log>().0)
}

#[co::coroutine]
pub fn chatter(#[context] cx: &mut Frame<'_, World>, line: &'static str) {
    loop {
        say(cx, line);
        yield_!();
    }
}

#[co::coroutine]
pub fn say_after(#[context] cx: &mut Frame<'_, World>, wait: Wait, line: &'static str) {
    yield_!(wait);
    say(cx, line);
}

/// Logs what an instruction ends with.
#[co::coroutine]
pub fn report<I, R>(#[context] cx: &mut Frame<'_, World>, instruction: I)
where
    I: for<'a> Instruction<Frame<'a, World>, Yield = Wait, Output = R>,
    R: std::fmt::Debug,
{
    let output = yield_from!(instruction);
    say(cx, &format!("{output:?}"));
}

pub fn scheduler_mut(app: &mut App) -> Mut<'_, Scheduler<World>> {
    app.world_mut().non_send_mut()
}

pub fn is_executing(app: &App, run: &Ticket) -> bool {
    scheduler(app).is_executing(run.handle().unwrap())
}

pub fn start_on(
    app: &mut App,
    entity: Entity,
    instruction: impl Startable<World> + Send,
) -> Ticket {
    command(app, |commands| commands.start_on(entity, instruction))
}

pub fn spawn(app: &mut App, bundle: impl Bundle) -> Entity {
    app.world_mut().spawn(bundle).id()
}

/// Says its line as it starts, and again with its ending.
#[co::coroutine]
pub fn cutscene(#[context] cx: &mut Frame<'_, World>, line: &'static str) {
    say(cx, line);
    cx.finally(move |cx, ending| say(cx, &format!("{line} {ending:?}")));
    yield_!(Wait::Forever);
}

pub fn snapshot_of(app: &mut App, registry: &co::Registry<World>) -> co::Snapshot<World> {
    let world = app.world_mut();
    world.scheduler_scope(|scheduler, _| scheduler.snapshot(registry).unwrap())
}

pub fn restore(app: &mut App, snapshot: &co::Snapshot<World>) {
    (app.world_mut()).scheduler_scope(|scheduler, _| scheduler.restore(snapshot));
}

/// Takes the runs through a save and a load in the same app, in which every entity keeps its id.
#[cfg(feature = "serde")]
pub fn reload(app: &mut App) {
    let world = app.world_mut();
    let save = world.save_coroutines(serde_json::value::Serializer);
    let mut ids = world.iter_entities().map(|it| (it.id(), it.id())).collect();
    world.load_coroutines(save.unwrap(), &mut ids).unwrap();
}

/// The log without the numbers of its frames.
pub fn lines(app: &mut App) -> Vec<String> {
    let text = |line: String| line.split_once(' ').unwrap().1.to_owned();
    log(app).into_iter().map(text).collect()
}
