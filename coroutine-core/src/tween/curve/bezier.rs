//! The curve of CSS's `cubic-bezier()`.

const BAD_POINTS: &str = "a cubic Bézier needs finite control points, with x between 0 and 1";

/// A curve from (0, 0) to (1, 1) with two control points, as CSS's `cubic-bezier()` has.
///
/// ```
/// use coroutine_core::tween::CubicBezier;
///
/// let css_ease = CubicBezier::new(0.25, 0.1, 0.25, 1.0);
/// assert!((css_ease.at(0.5) - 0.8024).abs() < 1e-4);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct CubicBezier([f32; 4]);

impl CubicBezier {
    /// The curve with the control points (`x1`, `y1`) and (`x2`, `y2`).
    ///
    /// # Panics
    ///
    /// If a number is not finite, or an `x` is outside 0 to 1, where time would run backwards.
    #[must_use]
    #[track_caller]
    pub fn new(x1: f32, y1: f32, x2: f32, y2: f32) -> Self {
        crate::tween::accept(Self::checked([x1, y1, x2, y2]))
    }

    pub(crate) fn checked(points @ [x1, y1, x2, y2]: [f32; 4]) -> Result<Self, &'static str> {
        let unit = 0.0..=1.0;
        let valid = unit.contains(&x1) && unit.contains(&x2) && y1.is_finite() && y2.is_finite();
        valid.then_some(Self(points)).ok_or(BAD_POINTS)
    }
}

#[cfg(feature = "serde")]
impl<'de> serde::Deserialize<'de> for CubicBezier {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(serde::Deserialize)]
        #[serde(rename = "CubicBezier")]
        struct Unchecked([f32; 4]);

        let Unchecked(points) = Unchecked::deserialize(deserializer)?;
        Self::checked(points).map_err(serde::de::Error::custom)
    }
}

/// One coordinate of the curve at the parameter `s`, and its slope there.
fn coordinate(first: f64, second: f64, s: f64) -> (f64, f64) {
    let linear = 3.0 * first;
    let square = 3.0 * (second - first) - linear;
    let cube = 1.0 - linear - square;
    let value = ((cube * s + square) * s + linear) * s;
    (value, (3.0 * cube * s + 2.0 * square) * s + linear)
}

impl CubicBezier {
    /// The curve's y where its x is `t`.
    #[must_use]
    pub fn at(&self, t: f32) -> f32 {
        // Newton's method, which falls back on bisection where the curve is too steep for it.
        let [x1, y1, x2, y2] = self.0.map(f64::from);
        let t = f64::from(t.clamp(0.0, 1.0));
        let (mut low, mut s, mut high) = (0.0, t, 1.0);
        for _ in 0..64 {
            let (x, slope) = coordinate(x1, x2, s);
            if (x - t).abs() < 1e-12 {
                break;
            }
            (low, high) = if x < t { (s, high) } else { (low, s) };
            s -= (x - t) / slope;
            if !(low < s && s < high) {
                s = f64::midpoint(low, high);
            }
        }
        coordinate(y1, y2, s).0 as f32
    }
}
