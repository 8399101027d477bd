use gamedyn_core::{Flow, Profile, Trajectory};
use gamedyn_integrators::{Effort, IntegrationError, Integrator, Method};

use crate::DynamicsError;

/// The one run loop: follows any [`Flow`] from a profile, and reports evenly spaced samples.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Simulation {
    end: f64,
    samples: usize,
    method: Method,
}

/// Where a run ended.
#[derive(Clone, Debug, PartialEq)]
pub struct Outcome {
    /// The time.
    pub time: f64,
    /// The profile then.
    pub profile: Profile,
    /// The flow's own state then, such as the scores.
    pub state: Vec<f64>,
    /// The work that it took.
    pub effort: Effort,
}

impl Simulation {
    /// A run from time 0 to `end` with the default integrator, sampled at both ends.
    pub fn until(end: f64) -> Self {
        Self { end, samples: 2, method: Method::default() }
    }

    /// Sets the number of samples, both ends included. It is at least 2.
    pub fn samples(self, samples: usize) -> Self {
        Self { samples: samples.max(2), ..self }
    }

    /// Chooses the integrator.
    pub fn method(self, method: Method) -> Self {
        Self { method, ..self }
    }

    /// Follows `flow` from `start` to the end.
    pub fn run(
        &self,
        flow: &mut (impl Flow + ?Sized),
        start: &Profile,
    ) -> Result<Outcome, DynamicsError> {
        self.observe(flow, start, |_, _| {})
    }

    /// Like [`run`](Self::run), and keeps the samples.
    pub fn record(
        &self,
        flow: &mut (impl Flow + ?Sized),
        start: &Profile,
    ) -> Result<Trajectory, DynamicsError> {
        let mut trajectory = Trajectory::default();
        self.observe(flow, start, |time, profile| trajectory.push(time, profile.clone()))?;
        Ok(trajectory)
    }

    /// Like [`run`](Self::run), and hands each sample to `observer`, in constant memory.
    pub fn observe(
        &self,
        flow: &mut (impl Flow + ?Sized),
        start: &Profile,
        mut observer: impl FnMut(f64, &Profile),
    ) -> Result<Outcome, DynamicsError> {
        if !(0.0..f64::INFINITY).contains(&self.end) {
            return Err(IntegrationError::Setting { name: "end time", value: self.end }.into());
        }
        DynamicsError::check_sizes(
            "starting strategy",
            flow.layout(),
            start.strategies().map(<[f64]>::len),
        )?;
        if let Some(player) =
            (0..start.layout().players()).find(|&player| !flow.admits(player, &start[player]))
        {
            return Err(DynamicsError::Start { player });
        }
        let mut state = vec![0.0; flow.dim()];
        flow.state(start.flat(), &mut state);
        let mut profile = start.clone();
        let mut integrator = Integrator::new(flow, self.method, 0.0, &state)?;
        for sample in 0..self.samples {
            let time = self.end * (sample as f64 / (self.samples - 1) as f64);
            integrator.advance_to(time)?;
            let (flow, state) = integrator.field_and_state();
            flow.profile(time, state, profile.flat_mut());
            observer(time, &profile);
        }
        Ok(Outcome {
            time: self.end,
            profile,
            state: integrator.state().to_vec(),
            effort: integrator.effort(),
        })
    }
}
