//! The track that moves every value of a slice.
//!
//! Starts, ends and times are kept in arrays of their own, so that a frame is a few loops over them.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::ops::Range;

use super::Found;
use crate::Seconds;
use crate::tween::clock::builder::Tween;
use crate::tween::clock::plan::Speed;
use crate::tween::clock::timeline::{Gone, Moment, Nanos, Progress, Role, Track, Written, share};
use crate::tween::curve::{Curve, Easing, IntoCurve};
use crate::tween::index::context::Context;
use crate::tween::index::losses::Losses;
use crate::tween::targets::{SliceTarget, place::Place};
use crate::tween::value::tweenable::Tweenable;

/// Values are taken this many at a time. Each pass over them is then a loop without branches,
/// which the compiler vectorises, on numbers that stay in the first cache.
const CHUNK: usize = 128;

#[derive(Clone, Copy)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Span {
    delay: Nanos,
    duration: Nanos,
}

/// When each value moves. A frame reads only the shares, which follow from the spans.
#[derive(Clone)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(from = "Vec<Span>", into = "Vec<Span>")
)]
struct Timetable {
    spans: Vec<Span>,
    length: Nanos,
    /// The share of the batch's run at which each value sets out.
    leads: Vec<f32>,
    /// How many times as fast as that share each value's own grows.
    rates: Vec<f32>,
}

impl From<Vec<Span>> for Timetable {
    fn from(spans: Vec<Span>) -> Self {
        let end = |span: &Span| span.delay.saturating_add(span.duration);
        let length = spans.iter().map(end).max().unwrap_or(0);
        let whole = length.max(1) as f64;
        let lead = |span: &Span| (span.delay as f64 / whole) as f32;
        let rate = |span: &Span| (whole / span.duration.max(1) as f64) as f32;
        Self {
            length,
            leads: spans.iter().map(lead).collect(),
            rates: spans.iter().map(rate).collect(),
            spans,
        }
    }
}

impl From<Timetable> for Vec<Span> {
    fn from(timetable: Timetable) -> Self {
        timetable.spans
    }
}

/// The track of a [`Tween`] that moves the values of the slice `T` along the curve `E`.
#[derive(Clone)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(bound(
        serialize = "T: serde::Serialize, T::Item: serde::Serialize, E: serde::Serialize",
        deserialize = "T: serde::Deserialize<'de>, T::Item: serde::Deserialize<'de>, \
                       E: serde::Deserialize<'de>"
    ))
)]
pub struct Batch<T: SliceTarget, E = Easing> {
    target: T,
    /// Empty until they are given or read.
    starts: Vec<T::Item>,
    found: Found<Vec<T::Item>>,
    ends: Vec<T::Item>,
    timetable: Timetable,
    curve: E,
}

impl<T: SliceTarget, E> Batch<T, E> {
    fn values<'w>(&self, world: &'w mut T::World) -> Result<&'w mut [T::Item], Gone> {
        let values = self.target.slice(world);
        values
            .and_then(|all| all.get_mut(..self.ends.len()))
            .ok_or(Gone)
    }

    fn change_spans(&mut self, mut change: impl FnMut(usize, &mut Span)) {
        let mut spans = core::mem::take(&mut self.timetable.spans);
        (spans.iter_mut().enumerate()).for_each(|(index, span)| change(index, span));
        self.timetable = spans.into();
    }
}

/// Moves one chunk, given each value's own share of its run, which may be outside 0 to 1.
#[inline]
fn write_chunk<V: Tweenable>(
    curve: &impl Curve,
    shares: &[f32],
    (starts, ends): (&[V], &[V]),
    values: &mut [V],
) {
    let ways = || starts.iter().zip(ends);
    let moving: u32 = shares
        .iter()
        .map(|&t| u32::from((0.0 < t) & (t < 1.0)))
        .sum();
    let mut eased = [0.0; CHUNK];
    let eased = &mut eased[..shares.len()];
    if moving > 0 {
        for (eased, t) in eased.iter_mut().zip(shares) {
            *eased = t.clamp(f32::EPSILON * f32::EPSILON, 1.0_f32.next_down());
        }
        curve.inside_each(eased);
    }
    // Blending at 1 could round to just past the end.
    let arrived: u32 = eased.iter().map(|&t| u32::from(t == 1.0)).sum();
    if moving as usize == shares.len() && arrived == 0 {
        for ((value, (start, end)), &t) in values.iter_mut().zip(ways()).zip(&*eased) {
            *value = start.lerp(end, t);
        }
        return;
    }
    let progress = shares.iter().zip(&*eased);
    for ((value, (start, end)), (&share, &t)) in values.iter_mut().zip(ways()).zip(progress) {
        *value = match share {
            ..=0.0 => start.clone(),
            _ if share >= 1.0 || t == 1.0 => end.clone(),
            _ => start.lerp(end, t),
        };
    }
}

impl<T: SliceTarget<Item: Tweenable>, E: Curve> Batch<T, E> {
    /// Has `write` overwrite the values, and then puts back the components that are lost.
    fn write(
        &self,
        losses: &Losses,
        world: &mut T::World,
        write: impl FnOnce(&mut [T::Item]),
    ) -> Written {
        let (values, width) = (self.values(world)?, T::Item::COMPONENTS);
        let lost = losses.among(values.len() * width);
        let lost = Vec::from_iter(lost.map(|index| (index, values[index / width].clone())));
        write(values);
        for (index, found) in lost {
            values[index / width].copy_component(&found, index % width);
        }
        Ok(values.as_ptr().addr())
    }

    fn write_inside(&self, t: f32, values: &mut [T::Item]) {
        let Timetable { leads, rates, .. } = &self.timetable;
        let times = leads.chunks(CHUNK).zip(rates.chunks(CHUNK));
        let ways = self.starts.chunks(CHUNK).zip(self.ends.chunks(CHUNK));
        let mut shares = [0.0; CHUNK];
        for ((values, ways), (leads, rates)) in values.chunks_mut(CHUNK).zip(ways).zip(times) {
            for ((share, lead), rate) in shares.iter_mut().zip(leads).zip(rates) {
                *share = (t - lead) * rate;
            }
            write_chunk(&self.curve, &shares[..values.len()], ways, values);
        }
    }
}

impl<T: SliceTarget<Item: Tweenable> + 'static, E: Curve + 'static> Track for Batch<T, E> {
    type World = T::World;

    fn summary(&self) -> String {
        format!("batch of {} values", self.ends.len())
    }

    fn role(&self) -> Option<Role> {
        Some(Role::Moves)
    }

    fn components(&self) -> usize {
        self.ends.len() * T::Item::COMPONENTS
    }

    fn visit_places(&self, world: &mut T::World, visit: &mut dyn FnMut(Place, Range<usize>)) {
        if let Ok(values) = self.values(world) {
            visit(Place::of(values), 0..self.components());
        }
    }

    fn length(&self) -> Nanos {
        self.timetable.length
    }

    fn scale_time(&mut self, speed: Speed) {
        self.change_spans(|_, span| {
            span.delay = speed.time_for(span.delay);
            span.duration = speed.time_for(span.duration);
        });
    }

    fn begin(&mut self, world: &mut T::World) -> Progress {
        if self.starts.is_empty() {
            self.starts = self.values(world)?.to_vec();
        }
        if let Found::Unread = self.found {
            self.found = Found::Value(self.values(world)?.to_vec());
        }
        Ok(())
    }

    fn become_step(&mut self) {
        if !self.starts.is_empty() {
            self.found = Found::Unread;
        }
    }

    fn undo_jumps(&mut self, losses: &Losses, world: &mut T::World) -> Progress {
        let found = match &self.found {
            Found::Value(found) => found,
            Found::Unwanted | Found::Unread => &self.starts,
        };
        let undo = |values: &mut [T::Item]| {
            values
                .iter_mut()
                .zip(found)
                .for_each(|(it, found)| it.clone_from(found))
        };
        self.write(losses, world, undo).map(drop)
    }

    fn has_begun(&self) -> bool {
        self.starts.len() == self.ends.len()
    }

    fn flaw(&self) -> Option<&'static str> {
        let count = self.ends.len();
        let fits = self.timetable.spans.len() == count && [0, count].contains(&self.starts.len());
        (!fits).then_some("its batch has lists of different lengths")
    }

    fn has_fast_path(&self) -> bool {
        true
    }

    fn show_inside(&mut self, t: f32, world: &mut T::World) -> Written {
        self.write(&Losses::NONE, world, |values| self.write_inside(t, values))
    }

    fn show(&mut self, moment: Moment<'_>, cx: &mut Context<'_, '_, T::World>) -> Written {
        let t = share(moment.at, self.length(), moment.motion);
        self.write(moment.losses, cx.frame.world, |values| match t {
            1.0.. => values.clone_from_slice(&self.ends),
            _ => self.write_inside(t, values),
        })
    }
}

impl<T: SliceTarget<Item: Tweenable>> Tween<Batch<T>> {
    /// Moves each value of a slice to its own end, all in one run. For a crowd, that is about three
    /// times as fast as a tween for each.
    ///
    /// Values beyond the last of `ends` are left alone. If the slice is shorter than `ends`, the
    /// target counts as gone. All start values are read when the tween's own delay ends.
    ///
    /// ```
    /// # use std::time::Duration;
    /// use coroutine_core::{prelude::*, tween::Field};
    ///
    /// let (mut bars, mut scheduler) = (vec![0.0; 3], Scheduler::new());
    /// let all = Field::new(|bars: &mut Vec<f32>| Some(&mut bars[..]));
    /// let rise = Tween::batch(all, [4.0, 4.0, 8.0], 1).delays(|index| index as f32 * 0.5);
    /// scheduler.start(&mut bars, rise);
    /// scheduler.tick(&mut bars, Duration::from_secs(1));
    /// assert_eq!(bars, [4.0, 2.0, 0.0]);
    /// ```
    pub fn batch(
        target: T,
        ends: impl IntoIterator<Item = T::Item>,
        duration: impl Seconds,
    ) -> Self {
        let ends: Vec<T::Item> = ends.into_iter().collect();
        let (delay, duration) = (0, duration.nanos());
        Self::from_track(Batch {
            target,
            starts: Vec::new(),
            found: Found::Unwanted,
            timetable: alloc::vec![Span { delay, duration }; ends.len()].into(),
            ends,
            curve: Easing::LINEAR,
        })
    }
}

/// Settings of a batch. Each closure is called at once, with the index of each value.
impl<T: SliceTarget, E, C> Tween<Batch<T, E>, C> {
    /// Has every value follow `curve` in its own time.
    pub fn ease<F: Curve>(self, curve: impl IntoCurve<F>) -> Tween<Batch<T, F>, C> {
        let curve = curve.into_curve();
        self.map_track(|track| Batch {
            target: track.target,
            starts: track.starts,
            found: track.found,
            ends: track.ends,
            timetable: track.timetable,
            curve,
        })
    }

    /// Gives each value a start, in place of the one that it has.
    pub fn starts(mut self, start: impl FnMut(usize) -> T::Item) -> Self {
        self.track.starts = (0..self.track.ends.len()).map(start).collect();
        self
    }

    /// Holds each value at its start for a time of its own, in every run.
    pub fn delays<S: Seconds>(mut self, mut delay: impl FnMut(usize) -> S) -> Self {
        (self.track).change_spans(|index, span| span.delay = delay(index).nanos());
        self
    }

    /// Gives each value a duration of its own. A run lasts until the last has arrived.
    pub fn durations<S: Seconds>(mut self, mut duration: impl FnMut(usize) -> S) -> Self {
        (self.track).change_spans(|index, span| span.duration = duration(index).nanos());
        self
    }
}
