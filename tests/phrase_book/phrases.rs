use std::time::Duration;

use coroutine_core::prelude::*;
use coroutine_core::scheduler::{UnknownName, Waiting};
use coroutine_core::tween::glam::{Vec2, Vec3};
use coroutine_core::tween::{
    Animation, ColorSpace, Facing, Path, PathError, Target, TargetExt, Transform, TransformMut,
    Translation,
};
use coroutine_core::{Ease, Handle, Owner, signal};

type Cx<'a> = Frame<'a, Transform>;

#[derive(Clone, Copy)]
struct Id;

impl TransformId for Id {
    type World = Transform;

    fn transform<'w>(&self, world: &'w mut Transform) -> Option<TransformMut<'w>> {
        Some(world.into())
    }
}

#[derive(Clone)]
struct Died(Owner);

#[co::coroutine]
fn child() {
    yield_!();
}

use child as fade;

#[co::coroutine]
fn yielding(
    #[context] cx: &mut Cx<'_>,
    ready: bool,
    busy: bool,
    custom: impl KeepWaiting<Transform>,
    tween: impl Animation<Transform>,
) {
    yield_!(Wait::seconds(2));
    yield_!(Wait::realtime(2));
    yield_!(Wait::FixedUpdate);
    yield_!(Wait::EndOfFrame);
    yield_!(Wait::LateUpdate);
    wait_until!(ready);
    wait_while!(busy);
    yield_from!(child());
    yield_!(cx.start_child(child()));
    yield_from!(Waiting(custom));
    yield_from!(tween);
    yield_from!(signal::<Died>());
}

fn setting_up(scheduler: &mut Scheduler<Transform>) {
    scheduler.register("Fade", fade);
    scheduler.set_fixed_delta(Duration::from_millis(10));
}

fn starting_and_stopping(cx: &mut Cx<'_>, this: Owner, enemy: Owner) -> Result<(), UnknownName> {
    let run: Handle = cx.start(fade());
    cx.prepare(fade()).owner(this).start();
    cx.start_child(fade());
    cx.prepare(fade()).owner(enemy).start();
    cx.start_named("Fade")?;
    cx.terminate(run);
    cx.terminate("Fade");
    cx.terminate(enemy);
    cx.emit(Died(enemy));
    Ok(())
}

fn reading_the_time(cx: &mut Cx<'_>) {
    let _: [f32; 2] = [cx.time.delta_secs(), cx.time.real_delta_secs()];
    let _: [Duration; 2] = [cx.time.elapsed(), cx.time.real_elapsed()];
    let _: u64 = cx.time.frame();
    cx.set_time_scale(0.5);
}

fn find(world: &mut Transform) -> Option<&mut f32> {
    Some(&mut world.scale.x)
}

fn callback(world: &mut Transform, t: f32) {
    world.scale.x = t;
}

fn f(_: &mut Cx<'_>) {}

fn making_tweens(cx: &mut Cx<'_>, id: Id, vectors: [Vec3; 3], time: Duration) {
    let ([end, degrees, strength], swings, jolts, seed) = (vectors, 4, 10, 1);
    cx.start(Tween::field(find, 5.0, time));
    cx.start(Tween::setter(callback, time));
    cx.start(id.do_translate(end, time));
    cx.start(id.do_rotate(degrees, time));
    cx.start(id.do_scale(end, time));
    cx.start(id.do_scale(strength, time).punch(swings));
    cx.start(id.do_translate(strength, time).shake(jolts, seed));
}

fn ways(
    cx: &mut Cx<'_>,
    id: Id,
    points: [Vec3; 2],
    point: Vec2,
    time: Duration,
) -> Result<(), PathError> {
    let ([end, degrees], path) = (points, Path::linear(points)?);
    cx.start(Tween::target(Translation::of(id).y(), 3.0, time));
    cx.start(id.do_translate_2d(point, time));
    cx.start(id.do_rotate(degrees, time).relative());
    cx.start(id.do_translate(end, time).jump([0.0, 2.0, 0.0], 3));
    cx.start(id.do_path(Path::catmull_rom(points)?, time));
    cx.start(id.do_path(path.closed(), time).facing(Facing::Z));
    cx.start(id.do_look_at(end, Facing::Z, time));
    Ok(())
}

fn colors<T>(cx: &mut Cx<'_>, tint: T, red: [f32; 4], time: Duration)
where
    T: Target<World = Transform, Value = [f32; 4]> + Copy + 'static,
{
    cx.start(Tween::target(tint, red, time).color(ColorSpace::Srgb));
    cx.start(Tween::target(tint.alpha(), 0.0, time));
}

fn settings(cx: &mut Cx<'_>, start: f32, time: Duration) {
    let new = || Tween::field(find, 5.0, time);
    cx.start(new().ease(Ease::InOutSine).delay(time));
    cx.start(new().ease(Ease::OutBack.with_overshoot(3.0)).on_update(f));
    cx.start(new().ease(Ease::OutElastic.with_swing(1.70158, 0.3)));
    cx.start(new().repeat_forever().yoyo());
    cx.start(new().repeat(3).incremental());
    cx.start(new().reversed().relative().at_speed(2.0));
    cx.start(
        new()
            .from(start)
            .fixed()
            .unscaled()
            .auto_kill(false)
            .speed(2.0),
    );
    cx.start(new().on_start(f).on_loop(f).on_complete(f).on_kill(f));
}

fn sequences(cx: &mut Cx<'_>, tween: impl Animation<Transform> + Copy, time: Duration) {
    cx.start(Sequence::new().then(tween).join(tween).insert(time, tween));
    cx.start(
        Sequence::new()
            .prepend(tween)
            .prepend(Sequence::new().interval(time)),
    );
    cx.start(Sequence::new().interval(time).call(f).call_at(time, f));
}

fn control(cx: &mut Cx<'_>, tween: impl Animation<Transform> + Copy, enemy: Owner, time: Duration) {
    let x = cx.prepare(tween).name("menu").start();
    cx.prepare(tween).owner(enemy).start();
    cx.tweens(x).complete();
    cx.tweens(x).seek(time);
    let (id, end) = (Id, Vec3::ONE);
    cx.tweens(x).play_forwards();
    cx.tweens(x).retarget(end);
    cx.tweens_of(id).kill();
    cx.all_tweens().kill();
}
