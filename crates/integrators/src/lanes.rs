use gamedyn_core::vector::ones;
use gamedyn_core::{Lanes, Real, VectorField, vectorized};

use crate::integrator::{failure, is_stuck};
use crate::method::Pace;
use crate::stages::{Stages, Verdict, plan};
use crate::{IntegrationError, Method};

/// Follows many solutions, one in each of the [`Lanes`] at a time. Each has its own steps, and its
/// result does not depend on the others.
pub struct LaneIntegrator {
    pace: Pace,
    stages: Stages<Lanes>,
    /// The solutions that the lanes are working on.
    state: Vec<Lanes>,
    /// For each group of starts, their velocity and then their first step.
    openings: Vec<Lanes>,
}

/// The position of a solution that failed, and why.
type Failure = (usize, IntegrationError);

impl LaneIntegrator {
    /// Room for solutions of `field`, or `None` if `method` cannot work on lanes.
    pub fn new(field: &impl VectorField, method: Method) -> Result<Option<Self>, IntegrationError> {
        let (tableau, pace) = method.parts(field)?;
        Ok(matches!(pace, Pace::Fixed(_) | Pace::Adaptive(_) | Pace::Floored(..)).then(|| Self {
            pace,
            stages: Stages::new(tableau, pace, field.dim(), field.error_floor()),
            state: vec![Lanes::default(); field.dim()],
            openings: Vec::new(),
        }))
    }

    /// Takes `groups`, which are states on lanes, end to end, from the first of `times` to the second.
    ///
    /// Gives `false`, and leaves them half done, as soon as `goes_on` does. An error comes with the
    /// position of the first solution that fails.
    pub fn advance(
        &mut self,
        field: &mut impl VectorField,
        groups: &mut [Lanes],
        times: [f64; 2],
        goes_on: &dyn Fn() -> bool,
    ) -> Result<bool, Failure> {
        let (dim, [start, end]) = (self.state.len(), times);
        if dim != field.dim() || !groups.len().is_multiple_of(dim) {
            return Err((0, IntegrationError::Length { expected: dim, found: groups.len() }));
        }
        if !(start.is_finite() && (start..f64::INFINITY).contains(&end)) {
            return Err((0, IntegrationError::Parameter { name: "end time", value: end }));
        }
        if groups.is_empty() {
            return Ok(true);
        }
        vectorized(
            #[inline(always)]
            || match dim {
                3 => self.run(3, field, groups, times, goes_on),
                _ => self.run(dim, field, groups, times, goes_on),
            },
        )
    }

    #[inline(always)]
    fn run(
        &mut self,
        dim: usize,
        field: &mut impl VectorField,
        groups: &mut [Lanes],
        times: [f64; 2],
        goes_on: &dyn Fn() -> bool,
    ) -> Result<bool, Failure> {
        let Self { pace, stages, state, openings } = self;
        let (state, [start, end]) = (&mut state[..dim], times);
        openings.clear();
        for group in groups.chunks_exact(dim) {
            field.velocity_lanes(Lanes::splat(start), group, stages.ends().0);
            openings.extend_from_slice(stages.ends().0);
            openings.push(stages.first_step());
        }
        let mut waiting = 0..groups.len() / dim * Lanes::COUNT;
        let (mut time, mut planned) = (Lanes::splat(end), Lanes::splat(0.0));
        let (mut members, mut busy) = ([0; Lanes::COUNT], 0u32);
        let mut first_failure: Option<Failure> = None;
        for round in 0u64.. {
            // A lane that has arrived takes the next start or, if none is left, steps of length 0.
            let arrived = bits(time.map(|time| mask(time == end)));
            for lane in ones(arrived & busy) {
                let (group, place) = (members[lane] / Lanes::COUNT, members[lane] % Lanes::COUNT);
                copy(state, lane, &mut groups[group * dim..], place);
            }
            busy &= !arrived;
            for (lane, member) in ones(arrived).zip(&mut waiting) {
                let (group, place) = (member / Lanes::COUNT, member % Lanes::COUNT);
                let opening = &openings[group * (dim + 1)..][..=dim];
                copy(&groups[group * dim..][..dim], place, state, lane);
                copy(&opening[..dim], place, stages.ends().0, lane);
                (time.0[lane], planned.0[lane]) = (start, opening[dim].0[place]);
                (members[lane], busy) = (member, busy | 1 << lane);
            }
            if busy == 0 || (round % 64 == 63 && !goes_on()) {
                break;
            }
            let (step, reached) = plan(time, planned, end);
            stages.compute(
                stages.tableau.rows,
                (time, state),
                step,
                #[inline(always)]
                |time, state, velocity| field.velocity_lanes(time, state, velocity),
            );
            let Verdict { error, next_step } = stages.judge(state, step);
            let stands =
                both(error.map(|error| mask(error <= 1.0)), step.map(|step| mask(step > 0.0)));
            // Only a step near rounding error can be stuck, which spares a look at each lane.
            let is_adaptive = matches!(pace, Pace::Adaptive(_));
            let has_room =
                next_step.zip(reached, |next, to| mask(is_adaptive & (next > 1e-12 * to)));
            for lane in ones(busy & !bits(stands) & !bits(has_room)) {
                let (now, next, to) = (time.0[lane], next_step.0[lane], reached.0[lane]);
                if now != end && (to.is_nan() || is_stuck(*pace, now, next, to)) {
                    // Earlier starts go on, since one of them may fail too.
                    if first_failure.as_ref().is_none_or(|(first, _)| members[lane] < *first) {
                        first_failure =
                            Some((members[lane], failure(field, error.0[lane], to.max(now))));
                    }
                    (time.0[lane], waiting) = (end, 0..0);
                }
            }
            adopt(stands, state, &stages.trial);
            let (first, last) = stages.ends();
            adopt(stands, &mut first[..dim], last);
            adopt(stands, std::slice::from_mut(&mut time), &[reached]);
            planned = next_step;
            field.normalize_lanes(state);
        }
        first_failure.map_or(Ok(busy == 0), Err)
    }
}

/// Copies one lane of `from` to one lane of `to`.
#[inline(always)]
fn copy(from: &[Lanes], from_lane: usize, to: &mut [Lanes], to_lane: usize) {
    to.iter_mut().zip(from).for_each(|(to, from)| to.0[to_lane] = from.0[from_lane]);
}

/// A truth value as all bits set or none, the form in which vector instructions have it.
#[inline(always)]
fn mask(holds: bool) -> f64 {
    f64::from_bits(u64::from(holds).wrapping_neg())
}

#[inline(always)]
fn not(masks: Lanes) -> Lanes {
    masks.map(|mask| f64::from_bits(!mask.to_bits()))
}

#[inline(always)]
fn both(a: Lanes, b: Lanes) -> Lanes {
    a.zip(b, |a, b| f64::from_bits(a.to_bits() & b.to_bits()))
}

#[inline(always)]
fn bits(masks: Lanes) -> u32 {
    let mut bits = 0;
    for lane in 0..Lanes::COUNT {
        bits |= masks.0[lane].to_bits() & (1 << lane);
    }
    bits as u32
}

/// Replaces `old` by `new` in the lanes where the step `stands`.
#[inline(always)]
fn adopt(stands: Lanes, old: &mut [Lanes], new: &[Lanes]) {
    for (old, &new) in old.iter_mut().zip(new) {
        *old = both(stands, new)
            .zip(both(not(stands), *old), |a, b| f64::from_bits(a.to_bits() | b.to_bits()));
    }
}
