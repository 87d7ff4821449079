//! Turns, jumps, paths, looks, parts and colours.

use coroutine_core::Ease;
use coroutine_core::prelude::*;
use coroutine_core::tween::glam::{Quat, Vec2, Vec3};
use coroutine_core::tween::{
    Animation, ColorSpace, Facing, Field, IntoRotation, Path, PathError, TargetExt, Transform,
    Translation, TunedEase,
};

use crate::stage::{assert_close, ms};
use crate::transform::Ship;

/// The world after each of `N` frames that make up a second.
fn frames<W: Clone, const N: usize>(mut world: W, tween: impl Animation<W>) -> [W; N] {
    let mut scheduler = Scheduler::new();
    scheduler.start(&mut world, tween);
    std::array::from_fn(|_| {
        scheduler.tick(&mut world, ms(1000) / N as u32);
        world.clone()
    })
}

fn flight<const N: usize>(tween: impl Animation<Transform>) -> [Transform; N] {
    frames(Transform::IDENTITY, tween)
}

#[track_caller]
fn assert_headings<const N: usize>(tween: impl Animation<Transform>, degrees: [f32; N]) {
    for (ship, degrees) in flight::<N>(tween).iter().zip(degrees) {
        let (nose, expected) = (
            ship.rotation * Vec3::X,
            Vec2::from_angle(degrees.to_radians()),
        );
        assert_close(nose.into(), expected.extend(0.0).into());
    }
}

#[test]
fn a_relative_turn_goes_the_way_and_the_distance_given() {
    for degrees in [360.0, 270.0, 180.0, -180.0, -720.0, 170.0] {
        let quarters = [0.25, 0.5, 0.75, 1.0].map(|share| share * degrees);
        let turn = |time: f32| Ship.do_rotate_2d(degrees, time).relative();
        assert_headings(turn(1.0), quarters);
        assert_headings(turn(0.0).at_speed(degrees.abs()), quarters);
        assert_headings(turn(1.0).reversed(), quarters.map(|gone| degrees - gone));
        assert_headings(
            turn(0.5).incremental().repeat(2),
            quarters.map(|gone| gone * 2.0),
        );
    }
    assert_headings(Ship.do_rotate_2d(270.0, 1), [-45.0, -90.0]);
}

#[test]
fn a_relative_turn_by_smaller_angles_slerps() {
    let [half, _] = flight(Ship.do_rotate([170.0, 100.0, 0.0], 1).relative());
    let expected = Quat::IDENTITY.slerp([170.0, 100.0, 0.0].into_rotation(), 0.5);
    assert!(half.rotation.dot(expected).abs() > 0.99999);
}

#[test]
fn a_jump_hops_along_the_way_and_lands_exactly() {
    let hops = flight::<4>(
        Ship.do_translate([8.0, 4.0, 0.0], 1)
            .jump([0.0, 10.0, 0.0], 2),
    );
    let hops = hops.map(|ship| ship.translation.truncate().to_array());
    assert_eq!(hops, [[2.0, 11.0], [4.0, 2.0], [6.0, 13.0], [8.0, 4.0]]);
}

#[test]
fn tweens_on_different_axes_do_not_fight() {
    let rise = Tween::target(Translation::of(Ship).z(), 4.0, 0.5);
    let all = Sequence::new()
        .then(Ship.do_translate_2d([2.0, 6.0], 1))
        .join(rise);
    let [half, _] = flight(all.join(Ship.do_scale_2d([3.0, 5.0], 1)));
    assert_eq!(half.translation, Vec3::new(1.0, 3.0, 4.0));
    assert_eq!(half.scale, Vec3::new(2.0, 3.0, 1.0));
}

const STOPS: [[f32; 2]; 3] = [[1.0, 0.0], [1.0, 5.0], [-2.0, 1.0]];

fn walk<const N: usize>(path: Path) -> [Vec3; N] {
    flight(Ship.do_path(path, 1)).map(|ship| ship.translation)
}

#[test]
fn a_linear_path_goes_by_distance() {
    let path = Path::linear([[3.0, 0.0], [3.0, 0.0], [3.0, 4.0]])
        .unwrap()
        .closed();
    let expected = [[3.0, 0.0], [3.0, 3.0], [1.8, 2.4], [0.0, 0.0]];
    for (point, expected) in walk::<4>(path).into_iter().zip(expected) {
        assert_close(point.truncate().into(), expected);
    }
}

#[test]
fn curved_paths_pass_their_points_at_constant_speed() {
    let smooth = Path::catmull_rom(STOPS).unwrap();
    let legs = [
        [[0.0, 3.0], [0.0, 5.0], STOPS[1]],
        [[3.0, 5.0], [0.0, 1.0], STOPS[2]],
    ];
    for (path, stops, end) in [
        (smooth.clone(), &STOPS[..], STOPS[2]),
        (smooth.closed(), &STOPS[..], [0.0, 0.0]),
        (Path::bezier(legs).unwrap(), &STOPS[1..], STOPS[2]),
    ] {
        let points = walk::<1000>(path).map(Vec3::truncate);
        let stride = points[0].length();
        for pair in points.windows(2) {
            assert!((pair[0].distance(pair[1]) / stride - 1.0).abs() < 0.01);
        }
        for &stop in stops {
            assert!(
                points
                    .iter()
                    .any(|point| point.distance(stop.into()) < stride)
            );
        }
        assert_eq!(points[999].to_array(), end);
    }
}

#[test]
fn a_path_can_be_relative_go_at_a_speed_and_face_forwards() {
    let ship = Transform {
        translation: Vec3::new(10.0, 0.0, 7.0),
        ..Transform::IDENTITY
    };
    let corner = Path::linear([[0.0, 2.0], [-6.0, 2.0]]).unwrap();
    let tween = || {
        Ship.do_path(corner.clone(), 9)
            .relative()
            .at_speed(4.0)
            .facing(Facing::X_2D)
    };
    let [first, _, third, _] = frames(ship, tween());
    assert_close(first.translation.into(), [10.0, 1.0, 7.0]);
    assert_close(third.translation.into(), [9.0, 2.0, 7.0]);
    assert_headings(tween().speed(0.9), [90.0, 90.0, 180.0, 180.0]);
}

#[test]
fn a_path_that_goes_nowhere_stays_put_and_bad_points_are_refused() {
    let nowhere = Path::catmull_rom([[0.0; 3]; 2]).unwrap().closed();
    let tween = Ship.do_path(nowhere, 1).facing(Facing::Z);
    assert_eq!(flight(tween), [Transform::IDENTITY; 2]);
    assert_eq!(Path::linear(Vec::<Vec2>::new()), Err(PathError::Empty));
    let far = Path::bezier([[[0.0; 2], [f32::INFINITY; 2], [0.0; 2]]]);
    assert_eq!(far, Err(PathError::NotFinite(1)));
}

#[test]
fn looking_at_a_point_aims_from_where_the_step_begins() {
    for (facing, front) in [(Facing::Z, Vec3::Z), (Facing::NEG_Z, Vec3::NEG_Z)] {
        for point in [[4.0, 3.0, 0.0], [0.0, 0.0, -1.0], [1.0, 9.0, 0.0]] {
            let steps = Sequence::new().then(Ship.do_translate([1.0, 0.0, 0.0], 0.5));
            let [_, ship] = flight(steps.then(Ship.do_look_at(point, facing, 0.5)));
            let direction = (Vec3::from(point) - Vec3::X).normalize();
            assert_close((ship.rotation * front).into(), direction.into());
            assert!((ship.rotation * Vec3::X).y.abs() < 1e-5, "it rolled");
        }
    }
    assert_headings(
        Ship.do_look_at([0.0, 5.0, 0.0], Facing::X_2D, 1),
        [45.0, 90.0],
    );
    assert_headings(Ship.do_look_at([0.0; 3], Facing::X_2D, 1), [0.0]);
}

#[test]
fn a_sprite_does_not_tilt_towards_another_layer() {
    let look = |point| Ship.do_look_at(point, Facing::X_2D, 1);
    assert_headings(look([0.0, 5.0, 100.0]), [45.0, 90.0]);
    assert_headings(look([0.0, 0.0, 100.0]), [0.0]);
}

/// As another crate might have it.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Color([f32; 4]);

impl From<[f32; 4]> for Color {
    fn from(channels: [f32; 4]) -> Self {
        Self(channels)
    }
}

impl From<Color> for [f32; 4] {
    fn from(color: Color) -> Self {
        color.0
    }
}

#[test]
fn a_colour_blends_in_the_space_that_it_is_given() {
    let (black, white) = (Color([0.0, 0.0, 0.0, 1.0]), Color([1.0; 4]));
    // Half of Oklab's lightness is an eighth of the light.
    for (space, grey) in [
        (ColorSpace::Srgb, 0.5),
        (ColorSpace::LinearRgb, 0.735_357),
        (ColorSpace::Oklab, 0.388_573),
    ] {
        let tween = || Tween::field(|color: &mut Color| Some(color), white, 1);
        let [half, end] = frames(black, tween().color(space));
        assert_close(half.0, [grey, grey, grey, 1.0]);
        assert_eq!(end, white);
        let [_, over, _] = frames(black, tween().ease(Ease::OutBack).color(space));
        assert_eq!(over, white);
    }
}

#[test]
fn a_tint_and_a_fade_share_a_colour() {
    let color = Field::new(|color: &mut Color| Some(color));
    let tint = Tween::target(color.clone().rgb(), [0.0, 1.0, 0.0], 1).color(ColorSpace::Srgb);
    let both = Sequence::new()
        .then(Tween::target(color.alpha(), 0.0, 2))
        .join(tint);
    let [half, _] = frames(Color([1.0, 0.0, 0.0, 1.0]), both);
    assert_eq!(half, Color([0.5, 0.5, 0.0, 0.75]));
}

#[test]
fn back_and_elastic_easings_can_be_tuned() {
    let samples = || (0..=1000).map(|index| index as f32 / 1000.0);
    let peak = |curve: TunedEase| samples().map(|t| curve.at(t)).fold(0.0, f32::max);
    for t in samples() {
        assert_eq!(
            Ease::InOutBack.with_overshoot(1.70158).at(t),
            Ease::InOutBack.at(t)
        );
        assert_eq!(
            Ease::OutElastic.with_swing(1.0, 0.3).at(t),
            Ease::OutElastic.at(t)
        );
    }
    assert_eq!(peak(Ease::OutBack.with_overshoot(0.0)), 1.0);
    assert!((peak(Ease::OutElastic.with_swing(1.0, 0.3)) - 1.37).abs() < 0.005);
    let wide = Ease::OutElastic.with_swing(1.70158, 0.3);
    assert!((peak(wide) - 1.87).abs() < 0.005, "{}", peak(wide));
    assert!(
        wide.at(1e-5).abs() < 0.01,
        "it leaves its start with a jump"
    );
}

#[test]
fn what_cannot_be_seen_of_a_colour_does_not_tint_the_way() {
    for space in [ColorSpace::Srgb, ColorSpace::LinearRgb, ColorSpace::Oklab] {
        let to = |end| Tween::field(|color: &mut Color| Some(color), Color(end), 1).color(space);
        let [fading, _] = frames(Color([1.0; 4]), to([0.0; 4]));
        assert_close(fading.0, [1.0, 1.0, 1.0, 0.5]);
        let [appearing, _] = frames(Color([0.0, 1.0, 0.0, 0.0]), to([1.0, 0.5, 0.5, 1.0]));
        assert_close(appearing.0, [1.0, 0.5, 0.5, 0.5]);
    }
}

#[test]
fn a_path_that_is_walked_back_faces_the_way_of_travel() {
    let patrol = || {
        Ship.do_path(Path::linear([[0.0, 6.0]]).unwrap(), 0.5)
            .facing(Facing::X_2D)
    };
    let front = |ship: Transform| (ship.rotation * Vec3::X).y.round();
    let there_and_back = Sequence::new().then(patrol().speed(1.1)).yoyo().repeat(2);
    assert_eq!(
        frames(Transform::IDENTITY, there_and_back).map(front),
        [1.0, -1.0, -1.0, -1.0]
    );

    let (mut ship, mut scheduler) = (Transform::IDENTITY, Scheduler::new());
    let run = scheduler.start(&mut ship, patrol().yoyo().repeat(2));
    let mut cx = scheduler.frame(&mut ship);
    for (time, way) in [(0.7, -1.0), (0.6, -1.0), (0.2, 1.0)] {
        cx.tweens(run).seek(time);
        assert_eq!(front(*cx.world), way);
    }
    cx.tweens(run).play_backwards();
    scheduler.tick(&mut ship, std::time::Duration::from_millis(50));
    assert_eq!(front(ship), -1.0);
}
