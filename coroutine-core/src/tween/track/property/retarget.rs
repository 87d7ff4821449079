//! A new end value never makes the value jump.
//!
//! The tween either starts again from where its value is, or keeps its time and bends towards the new end.

use core::any::Any;

use glam::{Vec2, Vec3, Vec3A, Vec4};

use super::way::{Bend, Way};
use super::{Pending, Property};
use crate::tween::clock::timeline::{FOREVER, Gone, Heading, Retargeted, VELOCITY_INTERVAL};
use crate::tween::curve::Curve;
use crate::tween::targets::Target;
use crate::tween::value::{blend::Blend, quat};

/// `end` as a `V`. Nothing tells the compiler which type a tween on a scheduler has, so a literal
/// arrives as an `i32`, an `f64` or an array of those `f64`s.
pub(super) fn convert<V: Any + Clone>(end: &dyn Any) -> Option<V> {
    fn floats<const N: usize>(end: &dyn Any) -> Option<[f32; N]> {
        let wide = end.downcast_ref::<[f64; N]>();
        let narrowed = wide.map(|wide| wide.map(|number| number as f32));
        narrowed.or_else(|| end.downcast_ref().copied())
    }
    let first = |forms: &[&dyn Any]| forms.iter().find_map(|form| form.downcast_ref().cloned());
    first(&[end])
        .or_else(|| {
            let whole = end.downcast_ref::<i32>().map(|&whole| whole as f32);
            let wide = end.downcast_ref::<f64>().map(|&wide| wide as f32);
            let number = whole.or(wide).or(end.downcast_ref().copied())?;
            // For a rotation it is degrees about z, as `do_rotate_2d` takes them.
            first(&[&number]).or_else(|| first(&[&quat::from_euler(Vec3::Z * number)]))
        })
        .or_else(|| {
            let whole = *end.downcast_ref::<i32>()?;
            macro_rules! fitting {
                ($($integer:ty),*) => {
                    None$(.or_else(|| first(&[&<$integer>::try_from(whole).ok()?])))*
                };
            }
            first(&[&f64::from(whole), &i64::from(whole)])
                .or_else(|| fitting!(i8, i16, isize, u8, u16, u32, u64, usize))
        })
        .or_else(|| floats(end).and_then(|xy| first(&[&xy, &Vec2::from_array(xy)])))
        .or_else(|| {
            let xyz = floats(end)?;
            first(&[&xyz, &Vec3::from_array(xyz), &Vec3A::from_array(xyz)])
                .or_else(|| first(&[&quat::from_euler(xyz.into())]))
        })
        .or_else(|| floats(end).and_then(|xyzw| first(&[&xyzw, &Vec4::from_array(xyzw)])))
}

impl<T: Target, E: Curve, B: Blend<T::Value>> Property<T, E, B> {
    pub(super) fn retarget_to(
        &mut self,
        end: T::Value,
        heading: Option<Heading>,
        world: &mut T::World,
    ) -> Result<Retargeted, Gone> {
        let Some(heading) = heading else {
            self.replace_end(end);
            return Ok(Retargeted::Restarted);
        };
        let found = self.target.get(world).ok_or(Gone)?;
        let is_end = |value| self.blend.distance(value, &end) == Some(0.0);
        if is_end(&self.end) && (!heading.is_over || is_end(&found)) {
            return Ok(Retargeted::Unchanged);
        }
        // To begin again would put a loop out of step, and have a jump take off from the air.
        if !heading.is_over && (heading.is_in_time || heading.loops || self.jump().is_some()) {
            self.bend(found, end, heading);
            return Ok(Retargeted::Bent);
        }
        let (way, old_length) = (self.velocity(heading), self.pace.length);
        (self.start, self.end) = (found, end);
        self.set_way(Way::Direct);
        self.measure();
        self.set_way(match (way, self.offsets()) {
            (Way::Thrown(velocity), Some(offsets)) => Way::Thrown(offsets.scale(
                &velocity,
                (self.pace.length as f64 / old_length as f64) as f32,
            )),
            (way, _) => way,
        });
        self.validate_velocity();
        Ok(Retargeted::Restarted)
    }

    /// Before the first run.
    fn replace_end(&mut self, end: T::Value) {
        let given = core::mem::replace(&mut self.end, end);
        if self.pending.swap && !self.pending.add_start_to_end {
            (self.start, self.pending.read_start) = (given, false);
        }
        self.pending = Pending {
            read_start: self.pending.read_start,
            ..Pending::default()
        };
        if self.pace.rate != 0.0 {
            self.pace.length = FOREVER;
        }
        self.set_way(Way::Direct);
    }

    fn bend(&mut self, found: T::Value, end: T::Value, heading: Heading) {
        let Heading { t: at, lap, .. } = heading;
        let [start, from] = match self.way() {
            // No two ends can say how far it has turned, so it goes on from where it is.
            Way::Turn { .. } => {
                self.set_way(Way::Direct);
                [found.clone(), found]
            }
            _ => self.ends(at, lap),
        };
        (self.start, self.end) = (start, end);
        let (extras, run) = (self.extras(), lap.run);
        (extras.bend, extras.first_run) = (Some(Bend { from, at, run }), run);
        if !heading.is_in_time {
            let pace = self.pace;
            self.measure();
            // A run of no length would end its loops at once.
            if self.pace.length == 0 {
                self.pace = pace;
            }
        }
    }

    fn set_way(&mut self, way: Way<T::Value>) {
        if self.extras.is_some() || !matches!(way, Way::Direct) {
            let extras = self.extras();
            (extras.way, extras.aims, extras.bend, extras.first_run) = (way, false, None, 0);
        }
    }

    /// How a spring that has not settled is moving.
    fn velocity(&self, heading: Heading) -> Way<T::Value> {
        let Heading { t, lap, .. } = heading;
        let is_moving = t < 1.0 && !heading.is_over && self.pace.length > 0;
        let Some(spring) = self.spring().filter(|_| is_moving) else {
            return Way::Direct;
        };
        let sign = if heading.is_growing { 1.0 } else { -1.0 };
        let Some(offsets) = self.offsets() else {
            let half = (VELOCITY_INTERVAL as f64 / 2.0 / self.pace.length as f64) as f32;
            return Way::Carried(
                [-sign, sign].map(|side| self.value(t.max(half) + side * half, lap)),
            );
        };
        let ([start, end], response) = (self.ends(t, lap), spring.response(t));
        let pulled = offsets.scale(&(offsets.between)(&start, &end), sign * response.carried);
        Way::Thrown(match self.way() {
            Way::Thrown(velocity) => offsets.add(&pulled, velocity, sign * response.kept),
            _ => pulled,
        })
    }
}
