use bevy_input::ButtonState;
use bevy_input::keyboard::{Key, KeyCode, KeyboardInput};
use bevy_input::mouse::{MouseButton, MouseButtonInput};
use coroutine_core::timeout;

use crate::support::*;

#[derive(Clone, Debug, Message)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Hit(u32);

fn app_with_hits() -> App {
    let mut app = unstarted_app();
    app.add_message::<Hit>().update();
    app
}

fn hit(app: &mut App, damage: u32) {
    app.world_mut().write_message(Hit(damage));
}

fn key(app: &mut App, key_code: KeyCode, state: ButtonState) {
    app.world_mut().write_message(KeyboardInput {
        key_code,
        logical_key: Key::Space,
        state,
        text: None,
        repeat: false,
        window: Entity::PLACEHOLDER,
    });
}

#[co::coroutine(derive(Clone, Debug, Send))]
fn report_hit(#[context] cx: &mut Frame<'_, World>) {
    let hit = yield_from!(wait_for_message::<Hit>());
    say(cx, &format!("{hit:?}"));
}

#[test]
fn every_waiter_gets_the_first_message_written_after_it_began() {
    let mut app = app_with_hits();
    hit(&mut app, 1);
    start(&mut app, report_hit());
    start(&mut app, report_hit());
    frames(&mut app, 3);
    hit(&mut app, 2);
    hit(&mut app, 3);
    frames(&mut app, 2);
    assert_eq!(log(&mut app), ["5 Hit(2)", "5 Hit(2)"]);
}

#[test]
fn a_filter_passes_over_messages_and_a_timeout_gives_up() {
    #[co::coroutine]
    fn heavy_hits(#[context] cx: &mut Frame<'_, World>, least: u32) {
        for _ in 0..2 {
            let heavy = wait_for_message::<Hit>().matching(move |hit| hit.0 >= least);
            let hit = yield_from!(timeout(0.3, heavy));
            say(cx, &format!("{hit:?}"));
        }
    }

    let mut app = app_with_hits();
    start(&mut app, heavy_hits(10));
    hit(&mut app, 9);
    hit(&mut app, 10);
    frames(&mut app, 5);
    assert_eq!(log(&mut app), ["2 Some(Hit(10))", "5 None"]);
}

#[test]
fn a_pause_keeps_an_earlier_message_and_ignores_those_during_it() {
    let mut app = app_with_hits();
    let (late, early) = (start(&mut app, report_hit()), start(&mut app, report_hit()));
    command(&mut app, |commands| commands.pause_coroutines(&early));
    hit(&mut app, 1);
    command(&mut app, |commands| commands.pause_coroutines(&late));
    frames(&mut app, 4);
    hit(&mut app, 2);
    command(&mut app, |commands| {
        commands.resume_coroutines(&late);
        commands.resume_coroutines(&early);
    });
    hit(&mut app, 3);
    app.update();
    assert_eq!(log(&mut app), ["6 Hit(1)", "6 Hit(3)"]);
}

#[test]
fn one_press_ends_one_wait_and_holding_the_key_ends_no_more() {
    #[co::coroutine]
    fn dialogue(#[context] cx: &mut Frame<'_, World>) {
        for line in ["one", "two"] {
            yield_from!(wait_for_press(KeyCode::Space));
            say(cx, line);
        }
    }

    let mut app = app();
    start(&mut app, dialogue());
    key(&mut app, KeyCode::Enter, ButtonState::Pressed);
    app.update();
    key(&mut app, KeyCode::Space, ButtonState::Pressed);
    frames(&mut app, 3);
    key(&mut app, KeyCode::Space, ButtonState::Released);
    app.update();
    key(&mut app, KeyCode::Space, ButtonState::Pressed);
    app.update();
    assert_eq!(log(&mut app), ["3 one", "7 two"]);
}

#[test]
fn a_click_that_is_over_within_a_frame_counts() {
    let mut app = app();
    let left = start(&mut app, wait_for_press(MouseButton::Left));
    let right = start(&mut app, wait_for_press(MouseButton::Right));
    for state in [ButtonState::Pressed, ButtonState::Released] {
        app.world_mut().write_message(MouseButtonInput {
            button: MouseButton::Left,
            state,
            window: Entity::PLACEHOLDER,
        });
    }
    app.update();
    assert!(!scheduler(&app).is_executing(left.handle().unwrap()));
    assert!(scheduler(&app).is_executing(right.handle().unwrap()));
}

#[test]
fn a_wait_that_could_never_end_says_what_to_add() {
    let mut app = app();
    start(&mut app, report_hit());
    start(&mut app, wait_for_press('x'));
    let log = log(&mut app);
    assert!(log[0].ends_with("call `app.add_message::<app::waits::Hit>()`"));
    assert!(log[1].contains("no `ButtonInput<char>`"));
}

#[cfg(feature = "serde")]
#[test]
fn waits_carry_on_in_another_app_after_a_save() {
    use bevy_input::ButtonInput;
    use coroutine_core::{Registry, all};

    #[co::coroutine(derive(Serialize, Deserialize))]
    fn both(#[context] cx: &mut Frame<'_, World>) {
        let (hit, ()) = yield_from!(all(wait_for_message::<Hit>(), wait_for_press('x')));
        say(cx, &format!("{hit:?}"));
    }

    let [mut first, mut second] = [(); 2].map(|()| {
        let mut app = app_with_hits();
        app.init_resource::<ButtonInput<char>>();
        app
    });
    let mut registry = Registry::new();
    registry.add_serde("both", both);
    hit(&mut first, 1);
    start(&mut first, both());
    let save = serde_json::to_value(scheduler(&first).save(&registry).unwrap()).unwrap();

    let loaded = registry.read(save).unwrap();
    let world = second.world_mut();
    world.scheduler_scope(|scheduler, _| scheduler.load(loaded));
    world.resource_mut::<ButtonInput<char>>().press('x');
    second.update();
    hit(&mut second, 2);
    second.update();
    assert_eq!(log(&mut second), ["3 Hit(2)"]);
}

#[test]
fn the_press_that_ends_a_pause_ends_no_wait() {
    let resume = |keys: Res<bevy_input::ButtonInput<KeyCode>>, mut commands: Commands| {
        if keys.just_pressed(KeyCode::Space) {
            commands.resume_coroutines(Select::All);
        }
    };
    let mut app = app();
    app.add_systems(Update, resume.before(CoroutineSystems::Update));
    start(&mut app, report(wait_for_press(KeyCode::Space)));
    start(&mut app, report(wait_for_release(KeyCode::Space)));
    command(&mut app, |commands| commands.pause_coroutines(Select::All));
    for state in [
        ButtonState::Pressed,
        ButtonState::Released,
        ButtonState::Pressed,
    ] {
        key(&mut app, KeyCode::Space, state);
        frames(&mut app, 2);
    }
    assert_eq!(log(&mut app), ["4 ()", "6 ()"]);
}

#[cfg(feature = "gamepad")]
#[test]
fn a_gamepads_button_counts_on_any_gamepad_or_on_one() {
    use bevy_input::gamepad::{Gamepad, GamepadButton::South};
    use bevy_input::gamepad::{RawGamepadButtonChangedEvent, RawGamepadEvent};

    let mut app = app();
    let [first, second] = [(); 2].map(|()| spawn(&mut app, Gamepad::default()));
    let runs = [
        start(&mut app, wait_for_press(South)),
        start(&mut app, wait_for_press((first, South))),
        start(&mut app, wait_for_press((second, South))),
        start(&mut app, wait_for_release(South)),
    ];
    for (value, waiting) in [
        (1.0, [false, true, false, true]),
        (0.0, [false, true, false, false]),
    ] {
        let change = RawGamepadButtonChangedEvent::new(second, South, value);
        app.world_mut()
            .write_message(RawGamepadEvent::Button(change));
        app.update();
        assert_eq!(runs.each_ref().map(|run| is_executing(&app, run)), waiting);
    }
}

#[test]
fn a_tap_within_one_frame_is_a_press_and_then_one_release() {
    #[co::coroutine]
    fn charge(#[context] cx: &mut Frame<'_, World>) {
        yield_from!(wait_for_press(KeyCode::Space));
        loop {
            yield_from!(wait_for_release(KeyCode::Space));
            say(cx, "released");
        }
    }

    let mut app = app();
    start(&mut app, charge());
    for _ in 0..2 {
        key(&mut app, KeyCode::Space, ButtonState::Pressed);
        key(&mut app, KeyCode::Space, ButtonState::Released);
        frames(&mut app, 2);
    }
    assert_eq!(log(&mut app), ["2 released", "4 released"]);
}
