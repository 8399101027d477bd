//! The ode_solvers crate as a back end.

use std::cell::RefCell;

use gamedyn_core::{VectorField, with_scratch};
use ode_solvers::dop_shared::IntegrationError as Stopped;
use ode_solvers::{DVector, Dop853, Dopri5, OutputType, System};

use crate::{Effort, IntegrationError};

/// One call of its integrator.
pub(crate) struct Leg<'a, F: ?Sized> {
    pub field: &'a mut F,
    pub order: u32,
    pub tolerance: f64,
    /// The times at which the field may be asked.
    pub piece: [f64; 2],
    pub first_step: f64,
    pub most_steps: u32,
}

/// The field with the time as a last coordinate: `Dop853` gives one stage the wrong time.
struct Autonomous<'a, F: ?Sized> {
    field: RefCell<&'a mut F>,
    piece: [f64; 2],
    steps_left: u32,
    /// The state at the start. It gets 0 in place of an infinite coordinate, which it turns into NaN.
    start: &'a [f64],
}

impl<F: VectorField + ?Sized> System<f64, DVector<f64>> for Autonomous<'_, F> {
    fn system(&self, _time: f64, state: &DVector<f64>, velocity: &mut DVector<f64>) {
        let dim = state.len() - 1;
        let time = state[dim].max(self.piece[0]).min(self.piece[1]);
        with_scratch(dim, |whole| {
            whole.copy_from_slice(self.start);
            copy_finite(state.as_slice(), whole);
            self.field.borrow_mut().velocity(time, whole, &mut velocity.as_mut_slice()[..dim]);
        });
        velocity[dim] = 1.0;
    }

    fn solout(&mut self, _time: f64, _state: &DVector<f64>, _velocity: &DVector<f64>) -> bool {
        self.steps_left -= 1;
        self.steps_left == 0
    }
}

impl<F: VectorField + ?Sized> Leg<'_, F> {
    /// Moves `state` from `start` towards `end`. Gives the time reached, and a step to go on with.
    pub(crate) fn run(
        self,
        start: f64,
        end: f64,
        state: &mut [f64],
    ) -> Result<(f64, f64, Effort), IntegrationError> {
        let Self { field, order, tolerance, piece, first_step, most_steps } = self;
        let (span, absolute) = (end - start, tolerance * field.error_floor());
        let system =
            Autonomous { field: RefCell::new(field), piece, steps_left: most_steps, start: state };
        let initial = DVector::from_iterator(
            state.len() + 1,
            state.iter().map(|&y| if y.is_infinite() { 0.0 } else { y }).chain([start]),
        );
        // The largest limits switch off its step count, and a stiffness test that aborts converging runs.
        macro_rules! integrate {
            ($method:ident, $beta:expr, $shrink:expr, $grow:expr) => {{
                let mut solver = $method::from_param(
                    system,
                    start,
                    end,
                    span,
                    initial,
                    tolerance,
                    absolute,
                    0.9,
                    $beta,
                    $shrink,
                    $grow,
                    span,
                    first_step.min(span),
                    u32::MAX,
                    u32::MAX,
                    OutputType::Sparse,
                );
                solver
                    .integrate()
                    .map(|stats| (stats, solver.x_out().clone(), solver.y_out().last().cloned()))
            }};
        }
        let result = if order == 5 {
            integrate!(Dopri5, 0.04, 0.2, 10.0)
        } else {
            integrate!(Dop853, 0.0, 0.333, 6.0)
        };
        let (stats, times, last) = result.map_err(|stopped| match stopped {
            Stopped::MaxNumStepReached { x, .. }
            | Stopped::StepSizeUnderflow { x }
            | Stopped::StiffnessDetected { x } => IntegrationError::BlowUp { time: x },
        })?;
        let reached = times.last().copied().unwrap_or(start);
        let last = last
            .filter(|last| !last.iter().any(|y| y.is_nan()))
            .ok_or(IntegrationError::NotFinite { time: reached })?;
        copy_finite(last.as_slice(), state);
        let longest =
            times.windows(2).rev().take(2).map(|pair| pair[1] - pair[0]).fold(0.0, f64::max);
        let effort =
            Effort { steps: stats.accepted_steps.into(), evaluations: stats.num_eval.into() };
        let is_done =
            stats.accepted_steps < most_steps || end - reached <= 4.0 * f64::EPSILON * end.abs();
        Ok((if is_done { end } else { reached }, longest, effort))
    }
}

/// Copies `from` over the coordinates of `to` that are finite.
fn copy_finite(from: &[f64], to: &mut [f64]) {
    to.iter_mut().zip(from).filter(|(to, _)| to.is_finite()).for_each(|(to, from)| *to = *from);
}
