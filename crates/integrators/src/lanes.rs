use gamedyn_core::{Lanes, Real, VectorField, vectorized};

use crate::integrator::{failure, is_stuck};
use crate::method::Pace;
use crate::stages::{Stages, Verdict, plan};
use crate::{IntegrationError, Method};

/// Follows a solution in each of the [`Lanes`] at once. Each lane has its own steps, and its result
/// does not depend on the others.
pub struct LaneIntegrator {
    pace: Pace,
    stages: Stages<Lanes>,
}

impl LaneIntegrator {
    /// Room for solutions of `field`, or `None` if `method` cannot work on lanes.
    pub fn new(field: &impl VectorField, method: Method) -> Result<Option<Self>, IntegrationError> {
        let (tableau, pace) = method.parts(field)?;
        let stages = || Stages::new(tableau, pace, field.dim(), field.error_floor());
        Ok(matches!(pace, Pace::Fixed(_) | Pace::Adaptive(_))
            .then(|| Self { pace, stages: stages() }))
    }

    /// Takes `state` from time 0 to `end`. An error comes with the first lane that had it.
    pub fn advance(
        &mut self,
        field: &mut impl VectorField,
        state: &mut [Lanes],
        end: f64,
    ) -> Result<(), (usize, IntegrationError)> {
        if state.len() != self.stages.trial.len() || state.len() != field.dim() {
            return Err((
                0,
                IntegrationError::Dimension { expected: field.dim(), found: state.len() },
            ));
        }
        if !(0.0..f64::INFINITY).contains(&end) {
            return Err((0, IntegrationError::Setting { name: "end time", value: end }));
        }
        vectorized(
            #[inline(always)]
            || match state.len() {
                3 => self.run(field, &mut state[..3], end),
                _ => self.run(field, state, end),
            },
        )
    }

    #[inline(always)]
    fn run(
        &mut self,
        field: &mut impl VectorField,
        state: &mut [Lanes],
        end: f64,
    ) -> Result<(), (usize, IntegrationError)> {
        let mut time = Lanes::splat(0.0);
        field.velocity_lanes(time, state, self.stages.ends().0);
        let mut planned = self.stages.first_step();
        if let Some(lane) = planned.0.iter().position(|step| step.is_nan()) {
            return Err((lane, IntegrationError::NotFinite { time: 0.0 }));
        }
        while any(time.map(|time| mask(time != end))) {
            // A lane that has arrived takes steps of length 0.
            let (step, reached) = plan(time, planned, end);
            self.stages.compute(
                self.stages.tableau.rows,
                (time, state),
                step,
                #[inline(always)]
                |time, state, velocity| {
                    field.velocity_lanes(time, state, velocity);
                },
            );
            let Verdict { error, next_step } = self.stages.judge(state, step);
            let stands =
                both(error.map(|error| mask(error <= 1.0)), step.map(|step| mask(step > 0.0)));
            let failed = both(not(stands), time.map(|time| mask(time != end)));
            // Only a step near rounding error can be stuck, which spares a look at each lane.
            let is_fixed = matches!(self.pace, Pace::Fixed(_));
            if any(both(
                failed,
                next_step.zip(reached, |next, reached| mask(is_fixed | (next <= 1e-12 * reached))),
            )) {
                let is_lost = |&lane: &usize| {
                    failed.0[lane].to_bits() != 0
                        && is_stuck(self.pace, time.0[lane], next_step.0[lane], reached.0[lane])
                };
                if let Some(lane) = (0..Lanes::COUNT).find(is_lost) {
                    return Err((lane, failure(error.0[lane], reached.0[lane])));
                }
            }
            adopt(stands, state, &self.stages.trial);
            let (first, last) = self.stages.ends();
            adopt(stands, first, last);
            adopt(stands, std::slice::from_mut(&mut time), &[reached]);
            planned = next_step;
            field.normalize_lanes(state);
        }
        Ok(())
    }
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
fn any(masks: Lanes) -> bool {
    masks.0.iter().fold(0, |bits, mask| bits | mask.to_bits()) != 0
}

/// Replaces `old` by `new` in the lanes where the step `stands`.
#[inline(always)]
fn adopt(stands: Lanes, old: &mut [Lanes], new: &[Lanes]) {
    for (old, &new) in old.iter_mut().zip(new) {
        *old = both(stands, new)
            .zip(both(not(stands), *old), |a, b| f64::from_bits(a.to_bits() | b.to_bits()));
    }
}
