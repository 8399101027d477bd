use aligned_vec::{AVec, CACHELINE_ALIGN};
use gamedyn_core::{VectorField, vectorized};

use crate::method::Pace;
use crate::stages::{Stages, Verdict, plan};
use crate::{Effort, IntegrationError, Method};

/// A solution of y' = f(t, y) in progress.
pub struct Integrator<'a, F: ?Sized> {
    field: &'a mut F,
    pace: Pace,
    stages: Stages<f64>,
    time: f64,
    state: AVec<f64>,
    /// The time and state at which the last step began.
    earlier: (f64, AVec<f64>),
    /// The length to try next.
    step: f64,
    phase: Phase,
    /// The break points that lie ahead, the nearest last.
    breaks: Vec<f64>,
    /// The times, strictly between break points, at which the field may be asked.
    piece: [f64; 2],
    effort: Effort,
}

/// What the stages hold.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Phase {
    /// Nothing that leads on from the current state.
    Fresh,
    /// The last step.
    Stepped,
    /// The last step, and its interpolant's stages.
    Dense,
}

impl<'a, F: VectorField + ?Sized> Integrator<'a, F> {
    /// Starts at `state` at `time`.
    pub fn new(
        field: &'a mut F,
        method: Method,
        time: f64,
        state: &[f64],
    ) -> Result<Self, IntegrationError> {
        let (tableau, pace) = method.parts(field)?;
        if state.len() != field.dim() {
            return Err(IntegrationError::Length { expected: field.dim(), found: state.len() });
        }
        if !time.is_finite() {
            return Err(IntegrationError::Parameter { name: "starting time", value: time });
        }
        Ok(Self {
            stages: Stages::new(tableau, pace, state.len(), field.error_floor()),
            field,
            pace,
            time,
            state: AVec::from_slice(CACHELINE_ALIGN, state),
            earlier: (time, AVec::from_slice(CACHELINE_ALIGN, state)),
            step: 0.0,
            phase: Phase::Fresh,
            breaks: Vec::new(),
            piece: [f64::NEG_INFINITY, f64::INFINITY],
            effort: Effort::default(),
        })
    }

    /// Declares the `times` at which the field jumps. No step crosses one, and the field is only
    /// asked just before and just after it, so its value at the jump itself does not matter.
    pub fn with_break_points(mut self, times: &[f64]) -> Self {
        self.breaks = times.iter().copied().filter(|&time| time >= self.time).collect();
        self.breaks.sort_by(|a, b| b.total_cmp(a));
        self
    }

    /// The time reached.
    pub fn time(&self) -> f64 {
        self.time
    }

    /// The state at that time.
    pub fn state(&self) -> &[f64] {
        &self.state
    }

    /// The field, through which to read a state.
    pub fn field(&mut self) -> &mut F {
        self.field
    }

    /// The work done so far.
    pub fn effort(&self) -> Effort {
        self.effort
    }

    /// Steps forward to exactly `end`.
    pub fn advance_to(&mut self, end: f64) -> Result<(), IntegrationError> {
        while self.time != end {
            self.step_towards(end)?;
        }
        Ok(())
    }

    /// Takes one step, which does not pass `end`. ode_solvers takes several of its own.
    pub fn step_towards(&mut self, end: f64) -> Result<(), IntegrationError> {
        if !(end > self.time && end.is_finite()) {
            return Err(IntegrationError::Parameter { name: "end time", value: end });
        }
        while self.breaks.pop_if(|next| *next <= self.time).is_some() {
            (self.piece[0], self.phase) = (self.time.next_up(), Phase::Fresh);
        }
        let next_break = self.breaks.last().copied().unwrap_or(f64::INFINITY);
        self.piece[1] = next_break.next_down();
        self.open_step()?;
        let reached = match (self.pace, self.state.len()) {
            #[cfg(feature = "ode_solvers")]
            (Pace::External(tolerance), _) => self.step_externally(tolerance, end.min(next_break)),
            // With the dimension as a constant, every loop over a small game's strategies unrolls.
            (_, 2) => self.search(2, end.min(next_break)),
            (_, 3) => self.search(3, end.min(next_break)),
            (_, 4) => self.search(4, end.min(next_break)),
            (_, dim) => vectorized(
                #[inline(always)]
                || self.search(dim, end.min(next_break)),
            ),
        }?;
        self.earlier.0 = std::mem::replace(&mut self.time, reached);
        std::mem::swap(&mut self.earlier.1, &mut self.state);
        std::mem::swap(&mut self.state, &mut self.stages.trial);
        self.field.normalize(&mut self.state);
        self.effort.steps += 1;
        Ok(())
    }

    /// Puts the velocity at the current state in the first stage.
    fn open_step(&mut self) -> Result<(), IntegrationError> {
        let (first, last) = self.stages.ends();
        if std::mem::replace(&mut self.phase, Phase::Fresh) != Phase::Fresh {
            first.copy_from_slice(last);
            return Ok(());
        }
        self.field.velocity(self.time.max(self.piece[0]), &self.state, first);
        self.effort.evaluations += 1;
        let first_step = self.stages.first_step();
        self.step = self.step.max(first_step);
        if first_step.is_nan() { Err(failure(self.field, first_step, self.time)) } else { Ok(()) }
    }

    /// Tries ever shorter steps until one stands, and gives the time it reaches.
    #[inline(always)]
    fn search(&mut self, dim: usize, end: f64) -> Result<f64, IntegrationError> {
        let (state, rows, [from, to]) = (&self.state[..dim], self.stages.tableau.rows, self.piece);
        loop {
            let (step, reached) = plan(self.time, self.step, end);
            self.stages.compute(
                rows,
                (self.time, state),
                step,
                #[inline(always)]
                |time, state, velocity| {
                    self.field.velocity(time.max(from).min(to), state, velocity);
                },
            );
            self.effort.evaluations += rows.len() as u64;
            let Verdict { error, next_step } = self.stages.judge(state, step);
            if error <= 1.0 && step > 0.0 {
                self.step = if reached == end { next_step.max(self.step) } else { next_step };
                self.phase = Phase::Stepped;
                return Ok(reached);
            }
            self.step = next_step;
            if is_stuck(self.pace, self.time, next_step, reached) {
                return Err(failure(self.field, error, reached));
            }
        }
    }

    /// Writes the state at a `time` within the last step, nearly as exact as the step itself.
    pub fn interpolate(&mut self, time: f64, state: &mut [f64]) -> Result<(), IntegrationError> {
        let (start, earlier) = (self.earlier.0, &self.earlier.1[..]);
        if state.len() != earlier.len() {
            return Err(IntegrationError::Length { expected: earlier.len(), found: state.len() });
        }
        if time == self.time {
            state.copy_from_slice(&self.state);
            return Ok(());
        }
        if !(start..self.time).contains(&time) {
            return Err(IntegrationError::Parameter {
                name: "time to interpolate at",
                value: time,
            });
        }
        #[cfg(feature = "ode_solvers")]
        if let Pace::External(tolerance) = self.pace {
            return self.repeat_externally(tolerance, time, state);
        }
        let (step, rows) = (self.time - start, self.stages.tableau.dense_rows);
        if std::mem::replace(&mut self.phase, Phase::Dense) == Phase::Stepped {
            self.stages.compute(rows, (start, earlier), step, |time, state, velocity| {
                self.field.velocity(time, state, velocity)
            });
            self.effort.evaluations += rows.len() as u64;
        }
        self.stages.interpolate(earlier, step, (time - start) / step, state);
        self.field.normalize(state);
        Ok(())
    }

    /// Steps towards `end`, but stops at the first time that `has_happened`, and then gives `true`.
    ///
    /// The event is looked for after each step, and located within the step by bisection.
    pub fn advance_until(
        &mut self,
        end: f64,
        mut has_happened: impl FnMut(&mut F, f64, &[f64]) -> bool,
    ) -> Result<bool, IntegrationError> {
        if has_happened(self.field, self.time, &self.state) {
            return Ok(true);
        }
        while self.time != end {
            self.step_towards(end)?;
            if let Some(time) = self.locate(&mut has_happened)? {
                let mut state = self.state.clone();
                self.interpolate(time, &mut state)?;
                (self.time, self.state, self.earlier.0, self.phase) =
                    (time, state, time, Phase::Fresh);
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The first time in the last step at which an event `has_happened`, if it has by the step's end.
    pub fn locate(
        &mut self,
        mut has_happened: impl FnMut(&mut F, f64, &[f64]) -> bool,
    ) -> Result<Option<f64>, IntegrationError> {
        if !has_happened(self.field, self.time, &self.state) {
            return Ok(None);
        }
        let (mut before, mut after, mut state) = (self.earlier.0, self.time, self.state.clone());
        for _ in 0..60 {
            let middle = before.midpoint(after);
            self.interpolate(middle, &mut state)?;
            *(if has_happened(self.field, middle, &state) { &mut after } else { &mut before }) =
                middle;
        }
        Ok(Some(after))
    }
}

#[cfg(feature = "ode_solvers")]
impl<F: VectorField + ?Sized> Integrator<'_, F> {
    /// It keeps every state that it visits, and knows nothing of normalising, so it gets short legs.
    const LEG: u32 = 32;

    fn leg(&mut self, tolerance: f64, most_steps: u32) -> crate::external::Leg<'_, F> {
        let (order, piece, first_step) = (self.stages.tableau.order, self.piece, self.step);
        crate::external::Leg { field: self.field, order, tolerance, piece, first_step, most_steps }
    }

    fn step_externally(&mut self, tolerance: f64, end: f64) -> Result<f64, IntegrationError> {
        let (time, mut state) = (self.time, self.state.clone());
        let (reached, last_step, effort) =
            self.leg(tolerance, Self::LEG).run(time, end, &mut state)?;
        (self.stages.trial, self.step) = (state, last_step);
        self.effort.steps += effort.steps - 1;
        self.effort.evaluations += effort.evaluations;
        Ok(reached)
    }

    /// Its own dense output ends at a wrong point, so the leg is run again up to `time`.
    fn repeat_externally(
        &mut self,
        tolerance: f64,
        time: f64,
        state: &mut [f64],
    ) -> Result<(), IntegrationError> {
        let start = self.earlier.0;
        state.copy_from_slice(&self.earlier.1);
        if time > start {
            self.effort.evaluations +=
                self.leg(tolerance, u32::MAX).run(start, time, state)?.2.evaluations;
        }
        self.field.normalize(state);
        Ok(())
    }
}

/// Whether there is no shorter step left to try after one to `reached` failed.
#[inline(always)]
pub(crate) fn is_stuck(pace: Pace, time: f64, next_step: f64, reached: f64) -> bool {
    matches!(pace, Pace::Fixed(_)) || time + next_step == time || time + next_step >= reached
}

pub(crate) fn failure(
    field: &(impl VectorField + ?Sized),
    error: f64,
    time: f64,
) -> IntegrationError {
    match field.fault() {
        _ if !error.is_nan() => IntegrationError::BlowUp { time },
        Some(cause) => IntegrationError::Undefined { time, cause },
        None => IntegrationError::NotFinite { time },
    }
}
