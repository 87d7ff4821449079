use coroutine_core::Ease;
use coroutine_core::tween::CubicBezier;

use crate::stage::{Stage, X, to};

fn samples() -> impl Iterator<Item = f32> {
    (0..=1000).map(|i| i as f32 / 1000.0)
}

/// Penner's equations in their published form, each written out on its own, in double precision.
#[rustfmt::skip]
#[expect(clippy::approx_constant, reason = "one of the values happens to be the root of a half")]
const PENNER: [(Ease, [f32; 6]); 31] = [
    (Ease::Linear, [0.1, 0.25, 0.4, 0.6, 0.75, 0.95]),
    (Ease::InSine, [0.012312, 0.07612, 0.190983, 0.412215, 0.617317, 0.921541]),
    (Ease::OutSine, [0.156434, 0.382683, 0.587785, 0.809017, 0.92388, 0.996917]),
    (Ease::InOutSine, [0.024472, 0.146447, 0.345492, 0.654508, 0.853553, 0.993844]),
    (Ease::InQuad, [0.01, 0.0625, 0.16, 0.36, 0.5625, 0.9025]),
    (Ease::OutQuad, [0.19, 0.4375, 0.64, 0.84, 0.9375, 0.9975]),
    (Ease::InOutQuad, [0.02, 0.125, 0.32, 0.68, 0.875, 0.995]),
    (Ease::InCubic, [0.001, 0.015625, 0.064, 0.216, 0.421875, 0.857375]),
    (Ease::OutCubic, [0.271, 0.578125, 0.784, 0.936, 0.984375, 0.999875]),
    (Ease::InOutCubic, [0.004, 0.0625, 0.256, 0.744, 0.9375, 0.9995]),
    (Ease::InQuart, [0.0001, 0.003906, 0.0256, 0.1296, 0.316406, 0.814506]),
    (Ease::OutQuart, [0.3439, 0.683594, 0.8704, 0.9744, 0.996094, 0.999994]),
    (Ease::InOutQuart, [0.0008, 0.03125, 0.2048, 0.7952, 0.96875, 0.99995]),
    (Ease::InQuint, [1e-05, 0.000977, 0.01024, 0.07776, 0.237305, 0.773781]),
    (Ease::OutQuint, [0.40951, 0.762695, 0.92224, 0.98976, 0.999023, 1.0]),
    (Ease::InOutQuint, [0.00016, 0.015625, 0.16384, 0.83616, 0.984375, 0.999995]),
    (Ease::InExpo, [0.001953, 0.005524, 0.015625, 0.0625, 0.176777, 0.707107]),
    (Ease::OutExpo, [0.5, 0.823223, 0.9375, 0.984375, 0.994476, 0.998619]),
    (Ease::InOutExpo, [0.001953, 0.015625, 0.125, 0.875, 0.984375, 0.999023]),
    (Ease::InCirc, [0.005013, 0.031754, 0.083485, 0.2, 0.338562, 0.68775]),
    (Ease::OutCirc, [0.43589, 0.661438, 0.8, 0.916515, 0.968246, 0.998749]),
    (Ease::InOutCirc, [0.010102, 0.066987, 0.2, 0.8, 0.933013, 0.997494]),
    (Ease::InBack, [-0.014314, -0.064137, -0.099352, -0.029028, 0.18259, 0.780591]),
    (Ease::OutBack, [0.408828, 0.81741, 1.029028, 1.099352, 1.064137, 1.003916]),
    (Ease::InOutBack, [-0.037519, -0.099682, 0.089926, 0.910074, 1.099682, 1.011177]),
    (Ease::InElastic, [0.001953, -0.005524, 0.015625, -0.03125, 0.088388, 0.353553]),
    (Ease::OutElastic, [1.25, 0.911612, 1.03125, 0.984375, 1.005524, 0.999309]),
    (Ease::InOutElastic, [0.000339, 0.011969, -0.117462, 1.117462, 0.988031, 0.999023]),
    (Ease::InBounce, [0.011875, 0.027344, 0.2275, 0.09, 0.527344, 0.981094]),
    (Ease::OutBounce, [0.075625, 0.472656, 0.91, 0.7725, 0.972656, 0.984531]),
    (Ease::InOutBounce, [0.03, 0.117188, 0.34875, 0.65125, 0.882812, 0.994062]),
];

#[test]
fn every_easing_matches_penners_equations() {
    assert_eq!(PENNER.map(|(ease, _)| ease), Ease::ALL);
    for (ease, values) in PENNER {
        for (t, expected) in [0.1, 0.25, 0.4, 0.6, 0.75, 0.95].into_iter().zip(values) {
            assert!((ease.at(t) - expected).abs() < 5e-6, "{ease:?} at {t}");
        }
    }
}

#[test]
fn easings_agree_with_the_tween_crate() {
    macro_rules! agree {
        ($($ours:ident $theirs:ident),*) => {$(
            for t in samples() {
                let (ours, theirs) = (Ease::$ours.at(t), tween_crate::$theirs.tween(1.0_f32, t));
                assert!((ours - theirs).abs() < 1e-5, "{:?} at {t}: {ours} {theirs}", Ease::$ours);
            }
        )*};
    }
    agree!(
        InSine SineIn, OutSine SineOut, InOutSine SineInOut,
        InQuad QuadIn, OutQuad QuadOut, InOutQuad QuadInOut,
        InCubic CubicIn, OutCubic CubicOut, InOutCubic CubicInOut,
        InQuart QuartIn, OutQuart QuartOut, InOutQuart QuartInOut,
        InQuint QuintIn, OutQuint QuintOut, InOutQuint QuintInOut,
        InExpo ExpoIn, OutExpo ExpoOut, InOutExpo ExpoInOut,
        InCirc CircIn, OutCirc CircOut, InOutCirc CircInOut,
        InBack BackIn, OutBack BackOut, InOutBack BackInOut,
        InElastic ElasticIn, OutElastic ElasticOut, InOutElastic ElasticInOut,
        InBounce BounceIn, OutBounce BounceOut, InOutBounce BounceInOut
    );
}

#[test]
fn ends_are_exact_and_only_back_and_elastic_overshoot() {
    for &ease in Ease::ALL {
        assert_eq!(
            [-1.0, 0.0, 1.0, 2.0].map(|t| ease.at(t)),
            [0.0, 0.0, 1.0, 1.0]
        );
        let name = format!("{ease:?}");
        let mut moments = samples().chain([1e-9, 1.0_f32.next_down()]);
        let stays_within = moments.all(|t| (0.0..=1.0).contains(&ease.at(t)));
        let is_springy = name.contains("Back") || name.contains("Elastic");
        assert_eq!(stays_within, !is_springy, "{name}");
    }
}

#[test]
fn a_cubic_bezier_passes_through_the_points_of_its_definition() {
    let css_ease = [0.25, 0.1, 0.25, 1.0];
    let overshooting = [0.34, 1.56, 0.64, 1.0];
    for [x1, y1, x2, y2] in [
        css_ease,
        overshooting,
        [0.0, 1.0, 0.0, 1.0],
        [0.9, 0.0, 0.1, 1.0],
    ] {
        let curve = CubicBezier::new(x1, y1, x2, y2);
        for s in samples() {
            let r = 1.0 - s;
            let point = |a: f32, b: f32| 3.0 * r * r * s * a + 3.0 * r * s * s * b + s * s * s;
            let error = curve.at(point(x1, x2)) - point(y1, y2);
            assert!(error.abs() < 1e-5, "{curve:?} at {s}");
        }
    }
}

#[test]
fn a_cubic_bezier_matches_css_ease_and_survives_a_vertical_tangent() {
    assert!((CubicBezier::new(0.25, 0.1, 0.25, 1.0).at(0.5) - 0.802_403_4).abs() < 1e-6);
    let steep = CubicBezier::new(1.0, 0.0, 0.0, 1.0);
    assert_eq!(steep.at(0.5), 0.5);
    assert!(samples().map(|t| steep.at(t)).is_sorted());
}

#[test]
#[should_panic = "with x between 0 and 1"]
fn a_cubic_bezier_that_runs_backwards_is_refused() {
    let _ = CubicBezier::new(1.5, 0.0, 0.5, 1.0);
}

#[test]
fn a_tween_follows_a_custom_curve_but_ends_on_its_end_value() {
    let (mut stage, _) = Stage::playing(to(X, 8.0, 1000).ease(|t: f32| t * t / 2.0));
    assert_eq!(stage.trace(500), [1.0, 8.0]);
}
