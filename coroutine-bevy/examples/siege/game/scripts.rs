//! The story, the waves and the raiders' AI. All of it can be saved at any moment.

use bevy_app::prelude::*;
use bevy_color::palettes::css;
use bevy_curve::EaseFunction;
use bevy_ecs::prelude::*;
use bevy_input::prelude::*;
use bevy_reflect::Reflect;
use bevy_transform::prelude::*;
use bevy_ui::prelude::*;
use coroutine_bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Actor, HEIGHT, Saved, Stats, WIDTH};

/// The line of text through which the story is told.
#[derive(Component, Reflect)]
#[reflect(Component)]
#[require(Saved, Text, Node { left: px(14), top: px(9), ..Node::DEFAULT })]
pub struct Caption;

#[derive(Clone, EntityEvent, Serialize, Deserialize)]
struct Hit(Entity);

pub fn plugin(app: &mut App) {
    app.register_coroutine("story", story)
        .register_coroutine("raid", raid)
        .register_coroutine("fly", fly)
        .add_systems(Startup, |mut commands: Commands| {
            let at = Transform::from_xyz(WIDTH / 2.0, -3.0, 0.0);
            let cannon = commands.spawn((Actor::Cannon, at)).id();
            let caption = commands.spawn(Caption).id();
            commands.start_coroutine(story(cannon, caption));
        });
}

#[co::coroutine(derive(Serialize, Deserialize))]
fn story(#[context] cx: &mut Frame<'_, World>, cannon: Entity, caption: Entity) -> Result {
    yield_from!(
        race(cutscene(cannon, caption), wait_for_press(KeyCode::Enter)),
        state = Opening
    );
    // The cutscene may have been skipped.
    cx.system(|mut places: Query<&mut Transform>| -> Result {
        places.get_mut(cannon)?.translation.y = 0.0;
        Ok(())
    })?;

    let end = yield_from!(race(waves(caption), take_damage(cannon)), state = Fighting);
    let last_words = match end {
        Winner::First(()) => "The town is safe. Q quits.",
        Winner::Second(()) => "The town has fallen. Q quits.",
    };
    cx.world
        .get_entity_mut(caption)?
        .insert(Text::new(last_words));
    yield_from!(caption.do_fade(1.0, 1).from(0.0), state = Ending);
    Ok(())
}

#[co::coroutine(derive(Serialize, Deserialize))]
fn cutscene(#[context] cx: &mut Frame<'_, World>, cannon: Entity, caption: Entity) {
    yield_from!(
        announce(caption, "Raiders! (Enter skips)".into()),
        state = Warning
    );
    let rise = cannon.do_translate([WIDTH / 2.0, 0.0, 0.0], 1);
    yield_from!(rise.ease(EaseFunction::BackOut), state = Rising);
    yield_from!(
        announce(caption, "Arrows move, Space fires.".into()),
        state = Teaching
    );
}

#[co::coroutine(derive(Serialize, Deserialize))]
fn announce(#[context] cx: &mut Frame<'_, World>, caption: Entity, line: String) {
    cx.world.entity_mut(caption).insert(Text(line));
    let there_and_back = caption.do_fade(1.0, 0.8).from(0.0).yoyo().repeat(2);
    yield_from!(there_and_back.ease(EaseFunction::CubicOut), state = Showing);
}

#[co::coroutine(derive(Serialize, Deserialize))]
fn waves(#[context] cx: &mut Frame<'_, World>, caption: Entity) {
    for wave in 1..4_u8 {
        yield_from!(
            announce(caption, format!("Wave {wave}")),
            state = Announcing
        );
        let mut raiders = Vec::new();
        for rank in 0..wave + 2 {
            let x = WIDTH * f32::from(rank + 1) / f32::from(wave + 3);
            let at = Transform::from_xyz(x, HEIGHT + 1.0, 0.0);
            let raider = cx.world.spawn((Actor::Raider, at)).id();
            cx.start_on(raider, raid(raider, HEIGHT - 1.0 - f32::from(rank)));
            raiders.push(raider);
            yield_!(Wait::seconds(0.4), state = Spawning);
        }
        yield_from!(
            all_many(raiders.into_iter().map(wait_for_despawn)),
            state = Holding
        );
    }
}

/// Ends when the cannon does.
#[co::coroutine(derive(Serialize, Deserialize))]
fn take_damage(#[context] cx: &mut Frame<'_, World>, cannon: Entity) {
    // Bombs that land during the flash count too.
    let mut hits = cx.events_on::<Hit>(cannon);
    while cx.world.resource::<Stats>().health > 0 {
        if hits.pop(cx).is_some() {
            cx.world.resource_mut::<Stats>().health -= 1;
            let flash = cannon.do_color(css::RED, 0.15).yoyo().repeat(2);
            yield_from!(flash, state = Flashing);
        } else {
            yield_!(Wait::NextFrame, state = Watching);
        }
    }
    cx.world.entity_mut(cannon).insert(Actor::Wreck);
}

/// A raider's life.
#[co::coroutine(derive(Serialize, Deserialize))]
fn raid(#[context] cx: &mut Frame<'_, World>, me: Entity, height: f32) -> Result {
    yield_from!(
        race(attack(me, height), wait_for_event_on::<Hit>(me)),
        state = Attacking
    );
    cx.world.resource_mut::<Stats>().score += 10;
    cx.world.get_entity_mut(me)?.insert(Actor::Wreck);
    yield_from!(
        all(me.do_fade(0.0, 0.5), me.do_scale([2.0; 3], 0.5)),
        state = Burning
    );
    cx.world.despawn(me);
    Ok(())
}

/// Closes in on the cannon, and drops a bomb after each move.
#[co::coroutine(derive(Serialize, Deserialize))]
fn attack(#[context] cx: &mut Frame<'_, World>, me: Entity, height: f32) {
    loop {
        let goal = cx.system(|actors: Query<(&Actor, &Transform)>| {
            let own = actors.get(me).ok()?.1.translation.x;
            let (_, cannon) = actors.iter().find(|it| *it.0 == Actor::Cannon)?;
            Some(own + (cannon.translation.x - own).clamp(-9.0, 9.0))
        });
        if let Some(x) = goal {
            let swoop = me.do_translate([x, height, 0.0], 1.2);
            yield_from!(swoop.ease(EaseFunction::SineInOut), state = Swooping);
            let bomb = cx
                .world
                .spawn((Actor::Bomb, Transform::from_xyz(x, height, 0.0)))
                .id();
            cx.start_on(bomb, fly(bomb, -9.0));
        }
        yield_!(Wait::seconds(1.4), state = Reloading);
    }
}

/// A shot, which goes up, or a bomb, which goes down.
#[co::coroutine(derive(Serialize, Deserialize))]
pub fn fly(#[context] cx: &mut Frame<'_, World>, me: Entity, speed: f32) -> Result {
    let prey = if speed > 0.0 {
        Actor::Raider
    } else {
        Actor::Cannon
    };
    loop {
        yield_!(Wait::NextFrame, state = Flying);
        let step = speed * cx.time.delta_secs();
        let mut place = cx.world.get_mut::<Transform>(me).ok_or("it has no place")?;
        place.translation.y += step;
        let at = place.translation;
        let victim = cx.system(|actors: Query<(Entity, &Actor, &Transform)>| {
            let all = actors.iter().filter(|it| *it.1 == prey);
            let gaps = all.map(|(entity, _, place)| (entity, place.translation.distance(at)));
            let nearest = gaps.min_by(|a, b| a.1.total_cmp(&b.1));
            nearest
                .filter(|&(_, gap)| gap < 1.5)
                .map(|(entity, _)| entity)
        });
        if let Some(victim) = victim {
            cx.world.trigger(Hit(victim));
        }
        if victim.is_some() || at.y < -4.0 || at.y > HEIGHT {
            cx.world.despawn(me);
            return Ok(());
        }
    }
}
