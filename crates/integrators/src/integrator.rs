use gamedyn_core::VectorField;
use serde::{Deserialize, Serialize};

use crate::method::Pace;
use crate::tableau::Tableau;
use crate::{IntegrationError, Method};

/// A solution of y' = f(t, y) in progress.
pub struct Integrator<'a, F: ?Sized> {
    field: &'a mut F,
    tableau: &'static Tableau,
    pace: Pace,
    time: f64,
    state: Vec<f64>,
    /// The length to try next.
    step: f64,
    /// The first is the velocity at the current state.
    stages: Vec<Vec<f64>>,
    trial: Vec<f64>,
    errors: Vec<f64>,
    effort: Effort,
}

/// The work that an integration took.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Effort {
    /// The steps that were accepted.
    pub steps: u64,
    /// The evaluations of the field.
    pub evaluations: u64,
}

impl<'a, F: VectorField + ?Sized> Integrator<'a, F> {
    /// Starts at `state` at `time`.
    pub fn new(
        field: &'a mut F,
        method: Method,
        time: f64,
        state: &[f64],
    ) -> Result<Self, IntegrationError> {
        let (tableau, pace) = method.parts()?;
        let dim = field.dim();
        if state.len() != dim {
            return Err(IntegrationError::Dimension { expected: dim, found: state.len() });
        }
        if !time.is_finite() {
            return Err(IntegrationError::Setting { name: "starting time", value: time });
        }
        let mut stages = vec![vec![0.0; dim]; tableau.rows.len() + 1];
        field.velocity(time, state, &mut stages[0]);
        if !is_finite(&stages[0]) {
            return Err(IntegrationError::NotFinite { time });
        }
        let step = match pace {
            Pace::Fixed(step) => step,
            Pace::Adaptive(_) => {
                0.01 / stages[0].iter().fold(1.0, |fastest, v| v.abs().max(fastest))
            }
        };
        let (state, trial, errors) = (state.to_vec(), vec![0.0; dim], vec![0.0; dim]);
        let effort = Effort { steps: 0, evaluations: 1 };
        Ok(Self { field, tableau, pace, time, state, step, stages, trial, errors, effort })
    }

    /// The time reached.
    pub fn time(&self) -> f64 {
        self.time
    }

    /// The state at that time.
    pub fn state(&self) -> &[f64] {
        &self.state
    }

    /// The field together with the state, to read the state through it.
    pub fn field_and_state(&mut self) -> (&mut F, &[f64]) {
        (self.field, &self.state)
    }

    /// The work done so far.
    pub fn effort(&self) -> Effort {
        self.effort
    }

    /// Steps forward to exactly `end`.
    pub fn advance_to(&mut self, end: f64) -> Result<(), IntegrationError> {
        if !(self.time..f64::INFINITY).contains(&end) {
            return Err(IntegrationError::Setting { name: "end time", value: end });
        }
        while self.time < end {
            // The slack keeps rounding from leaving a sliver of a step before the end.
            let is_last = end - self.time <= self.step * (1.0 + 1e-9);
            let step = if is_last { end - self.time } else { self.step };
            if self.time + step == self.time {
                return Err(IntegrationError::BlowUp { time: self.time });
            }
            self.try_step(step);
            let last = self.tableau.rows.len();
            if let Pace::Adaptive(tolerance) = self.pace {
                let error = self.error(step) / tolerance;
                let growth =
                    (0.9 * error.powf(-1.0 / f64::from(self.tableau.order))).clamp(0.2, 5.0);
                if error > 1.0 || !is_last {
                    self.step = step * growth;
                }
                if error > 1.0 {
                    continue;
                }
            } else if !is_finite(&self.stages[last]) {
                return Err(IntegrationError::NotFinite { time: self.time + step });
            }
            self.time = if is_last { end } else { self.time + step };
            std::mem::swap(&mut self.state, &mut self.trial);
            self.stages.swap(0, last);
            self.field.normalize(&mut self.state);
            self.effort.steps += 1;
        }
        Ok(())
    }

    fn try_step(&mut self, step: f64) {
        for &(share, weights) in self.tableau.rows {
            combine(&self.stages, weights, &mut self.trial);
            self.trial
                .iter_mut()
                .zip(&self.state)
                .for_each(|(trial, y)| *trial = y + step * *trial);
            self.field.velocity(
                self.time + share * step,
                &self.trial,
                &mut self.stages[weights.len()],
            );
            self.effort.evaluations += 1;
        }
    }

    /// The largest error of a coordinate y as a share of 1 + |y|; infinite if one is not a number.
    fn error(&mut self, step: f64) -> f64 {
        combine(&self.stages, self.tableau.error, &mut self.errors);
        if !is_finite(&self.errors) {
            return f64::INFINITY;
        }
        let shares =
            self.errors.iter().zip(&self.state).map(|(error, y)| error.abs() / (1.0 + y.abs()));
        step * shares.fold(0.0, f64::max)
    }
}

/// Writes Σⱼ weightⱼ · stageⱼ.
fn combine(stages: &[Vec<f64>], weights: &[f64], sum: &mut [f64]) {
    sum.fill(0.0);
    for (stage, weight) in stages.iter().zip(weights) {
        sum.iter_mut().zip(stage).for_each(|(sum, velocity)| *sum += weight * velocity);
    }
}

fn is_finite(values: &[f64]) -> bool {
    values.iter().all(|value| value.is_finite())
}
