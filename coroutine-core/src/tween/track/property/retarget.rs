//! Giving a tween another end value.

use core::any::Any;

use glam::{Vec2, Vec3, Vec3A, Vec4};

use super::{Pending, Property, Way};
use crate::tween::clock::timeline::{FOREVER, Gone, Retargeted};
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
    pub(super) fn head_for(
        &mut self,
        end: T::Value,
        heading: Option<(f32, bool)>,
        world: &mut T::World,
    ) -> Result<Retargeted, Gone> {
        let mut way = Way::Direct;
        if let Some((t, is_growing)) = heading {
            if self.blend.distance(&self.end, &end) == Some(0.0) {
                return Ok(Retargeted::Unchanged);
            }
            let (start, old_length) = (self.target.get(world).ok_or(Gone)?, self.pace.length);
            let velocity = self.velocity(t);
            (self.start, self.end) = (start, end);
            self.set_way(Way::Direct);
            self.measure();
            if let (Some(velocity), Some(offsets)) = (velocity, self.blend.offsets()) {
                let scale = (self.pace.length as f64 / old_length as f64) as f32;
                let (none, sign) = ((offsets.between)(&velocity, &velocity), [-1.0, 1.0]);
                let weight = scale * sign[usize::from(is_growing)];
                way = Way::Thrown((offsets.add)(&none, &velocity, weight));
            }
        } else {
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
        }
        self.set_way(way);
        Ok(Retargeted::Changed)
    }

    fn set_way(&mut self, way: Way<T::Value>) {
        if self.extras.is_some() || !matches!(way, Way::Direct) {
            let extras = self.extras();
            (extras.way, extras.aims) = (way, false);
        }
    }

    /// The offset that a spring covers in one radian at `t`, unless it has settled.
    fn velocity(&self, t: f32) -> Option<T::Value> {
        let spring = self.curve.as_spring().filter(|_| t < 1.0)?;
        let (response, offsets) = (spring.response(t), self.blend.offsets()?);
        let none = (offsets.between)(&self.start, &self.start);
        let whole_way = (offsets.between)(&self.start, &self.end);
        let pulled = (offsets.add)(&none, &whole_way, response.carried);
        (self.pace.length > 0).then(|| match self.way() {
            Some(Way::Thrown(velocity)) => (offsets.add)(&pulled, velocity, response.kept),
            _ => pulled,
        })
    }
}
