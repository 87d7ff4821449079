use bevy_color::prelude::*;
use bevy_curve::prelude::*;
use bevy_sprite::Sprite;
use bevy_text::TextColor;
use bevy_ui::prelude::*;

use crate::support::*;

const RED: Color = Color::srgb(1.0, 0.0, 0.0);
const BLUE: Color = Color::srgb(0.0, 0.0, 1.0);

fn get<C: Component>(app: &App, entity: Entity) -> &C {
    app.world().get(entity).unwrap()
}

#[test]
fn colour_and_alpha_reach_what_each_kind_of_entity_shows() {
    let mut app = app();
    let sprite = spawn(&mut app, Sprite::from_color(RED, [1.0; 2].into()));
    let text = spawn(&mut app, (Text::new("!"), TextColor(RED)));
    let image = spawn(&mut app, ImageNode::default().with_color(RED));
    let panel = spawn(&mut app, (Node::default(), BackgroundColor(RED)));
    let all = [sprite, text, image, panel];
    let colors = |app: &App| {
        let (sprite, image) = (get::<Sprite>(app, sprite), get::<ImageNode>(app, image));
        let (text, panel) = (
            get::<TextColor>(app, text),
            get::<BackgroundColor>(app, panel),
        );
        [sprite.color, text.0, image.color, panel.0]
    };
    for entity in all {
        start(&mut app, entity.do_color(BLUE, 0.2));
        start(&mut app, entity.do_fade(0.0, 0.4).delay(0.2));
    }
    app.update();
    assert_eq!(colors(&app), [Color::srgb(0.5, 0.0, 0.5); 4]);
    frames(&mut app, 2);
    assert_eq!(colors(&app), [BLUE.with_alpha(0.75); 4]);
    assert_eq!(get::<BackgroundColor>(&app, text).0, Color::NONE);
}

#[test]
fn a_colour_is_mixed_in_the_space_of_the_end() {
    #[derive(Component)]
    struct Glow(Color);

    let mut app = app();
    let lamp = spawn(&mut app, Glow(Color::WHITE));
    let end = Color::linear_rgb(0.0, 0.0, 1.0);
    let shift = lamp.do_field(|glow: &mut Glow| &mut glow.0, end, 0.2);
    start(&mut app, shift.from(RED));
    app.update();
    assert_eq!(get::<Glow>(&app, lamp).0, Color::linear_rgb(0.5, 0.0, 0.5));
}

#[test]
fn a_fade_takes_only_the_alpha_from_a_colour_and_a_colour_all_from_a_fade() {
    let mut app = app();
    let ghost = spawn(&mut app, Sprite::default());
    start(&mut app, ghost.do_color(RED, 0.3));
    start(&mut app, ghost.do_fade(0.25, 0.1));
    frames(&mut app, 3);
    assert_eq!(get::<Sprite>(&app, ghost).color, RED.with_alpha(0.25));
    let fade = start(&mut app, ghost.do_fade(0.0, 1));
    start(&mut app, ghost.do_color(RED, 1));
    assert!(!is_executing(&app, &fade));
}

#[test]
fn white_does_not_fade_through_grey() {
    let mut app = app();
    let ghost = spawn(&mut app, Sprite::default());
    start(&mut app, ghost.do_color(Color::NONE, 0.2));
    app.update();
    assert_eq!(
        get::<Sprite>(&app, ghost).color,
        Color::linear_rgba(1.0, 1.0, 1.0, 0.5)
    );
}

#[test]
fn each_length_of_a_node_moves_from_auto_zero_or_its_own_unit() {
    let mut app = app();
    let node = Node {
        right: px(0),
        top: percent(10),
        bottom: vh(30),
        width: px(100),
        height: px(100),
        ..Node::default()
    };
    let bar = spawn(&mut app, node);
    start(&mut app, bar.do_left(px(8), 0.2));
    start(&mut app, bar.do_right(percent(8), 0.2));
    start(&mut app, bar.do_top(percent(20), 0.2));
    start(&mut app, bar.do_bottom(Val::ZERO, 0.2));
    start(&mut app, bar.do_width(px(200), 0.2));
    start(&mut app, bar.do_height(percent(50), 0.2));
    let lengths = |app: &App| {
        let it = get::<Node>(app, bar);
        [it.left, it.right, it.top, it.bottom, it.width, it.height]
    };
    app.update();
    let halfway = [px(4), percent(4), percent(15), vh(15), px(150), px(100)];
    assert_eq!(lengths(&app), halfway);
    app.update();
    let end = [px(8), percent(8), percent(20), px(0), px(200), percent(50)];
    assert_eq!(lengths(&app), end);
}

#[test]
fn a_bar_that_is_retargeted_to_the_same_end_in_every_frame_gets_there() {
    let mut app = app();
    let bar = spawn(&mut app, Node::default());
    start(&mut app, bar.do_width(px(0), 0.4));
    for _ in 0..4 {
        command(&mut app, |commands| {
            commands.with_coroutines(move |cx| _ = cx.tweens_of(bar).retarget(px(80)));
        });
        app.update();
    }
    assert_eq!(get::<Node>(&app, bar).width, px(80));
}

#[test]
fn bevys_curves_ease_as_they_are() {
    let mut app = app();
    let [a, b, c] = [(); 3].map(|()| spawn(&mut app, Transform::default()));
    let slide = |entity: Entity| entity.do_translate([16.0, 0.0, 0.0], 0.4);
    let wide = FunctionCurve::new(interval(2.0, 6.0).unwrap(), |at| (at - 2.0) / 8.0);
    start(&mut app, slide(a).ease(EaseFunction::QuadraticIn));
    start(&mut app, slide(b).ease(wide));
    start(
        &mut app,
        Sequence::new().then(slide(c)).ease(EaseFunction::CubicIn),
    );
    frames(&mut app, 2);
    let xs = [a, b, c].map(|entity| get::<Transform>(&app, entity).translation.x);
    assert_eq!(xs, [4.0, 4.0, 2.0]);
}

#[test]
fn a_punch_of_a_button_shows_in_its_layout_and_in_that_of_its_label() {
    use bevy_ui::{UiGlobalTransform, UiSystems, UiTransform, ui_surface::UiSurface};

    let mut app = app();
    // The button is at x = 10, and its label at 14.
    let layout = |mut nodes: Query<(&mut UiGlobalTransform, Has<ChildOf>)>| {
        for (mut global, is_label) in &mut nodes {
            *global = UiGlobalTransform::from_xy(if is_label { 14.0 } else { 10.0 }, 0.0);
        }
    };
    app.init_resource::<UiSurface>()
        .add_systems(PostUpdate, layout.in_set(UiSystems::Layout));
    let button = app.world_mut().spawn(bevy_ui::Node::default()).id();
    let label = app
        .world_mut()
        .spawn((bevy_ui::Node::default(), ChildOf(button)))
        .id();
    let grow = button.do_field(|button: &mut UiTransform| &mut button.scale.x, 0.5, 0.2);
    start(&mut app, grow.punch(1));
    for (scale, x) in [(1.5, 16.0), (1.0, 14.0)] {
        app.update();
        let global = app.world().get::<UiGlobalTransform>(label).unwrap();
        assert_eq!((global.matrix2.x_axis.x, global.translation.x), (scale, x));
        assert_eq!(app.world().get(button), Some(&UiTransform::IDENTITY));
    }
}

#[test]
fn the_transform_tweens_move_a_node_in_its_own_units() {
    use bevy_ui::{UiTransform, Val2};

    let mut app = app();
    let centred = UiTransform::from_translation(Val2::new(px(0), percent(-50)));
    let node = spawn(&mut app, (Node::default(), centred));
    start(&mut app, node.do_translate_2d([40.0, 50.0], 4 * FRAME));
    start(&mut app, node.do_scale([3.0; 3], 4 * FRAME));
    start(&mut app, node.do_rotate_2d(-160.0, 4 * FRAME));
    let shown = |app: &App| *app.world().get::<UiTransform>(node).unwrap();
    app.update();
    assert_eq!(shown(&app).translation, Val2::new(px(10), percent(-25)));
    assert!((shown(&app).rotation.as_degrees() + 40.0).abs() < 1e-3);
    start(&mut app, node.do_scale([0.5; 3], FRAME));
    frames(&mut app, 3);
    assert_eq!(shown(&app).translation, Val2::new(px(40), percent(50)));
    assert_eq!(shown(&app).scale.to_array(), [0.5; 2]);
    assert!((shown(&app).rotation.as_degrees() + 160.0).abs() < 1e-3);

    let at_rest = shown(&app);
    start(&mut app, node.do_rotate_2d(20.0, 100).punch(300));
    frames(&mut app, 999);
    assert!(shown(&app).rotation.angle_to(at_rest.rotation).abs() < 1e-6);
}
