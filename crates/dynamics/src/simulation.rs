use std::sync::Arc;
use std::time::Instant;

use gamedyn_core::{Flow, Limit, Profile, Trajectory, sup_distance, sup_norm, with_scratch};
use gamedyn_integrators::{Effort, IntegrationError, Integrator, Method};
use serde::{Deserialize, Serialize};

use crate::DynamicsError;
use crate::defaults::START_TOLERANCE;

type Event = Arc<dyn Fn(f64, &Profile) -> bool + Send + Sync>;

/// The one run loop: follows any [`Flow`] from a profile, and reports evenly spaced samples.
///
/// Samples are interpolated, so their number does not change the steps or the result.
#[derive(Clone)]
pub struct Simulation {
    pub(crate) end: f64,
    samples: usize,
    tolerance: f64,
    method: Option<Method>,
    pub(crate) break_points: Vec<f64>,
    pub(crate) event: Option<Event>,
    pub(crate) limit: Limit,
}

/// What an observer sees.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Sample<'a> {
    /// The time.
    pub time: f64,
    /// The profile then.
    pub profile: &'a Profile,
    /// The flow's own state then, such as the scores.
    pub state: &'a [f64],
}

/// Where a run ended.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct RunEnd {
    /// Why it ended.
    pub ending: Ending,
    /// The time.
    pub time: f64,
    /// The profile then.
    pub profile: Profile,
    /// The flow's own state then, such as the scores. It may be infinite, so serde leaves it out.
    #[serde(skip)]
    pub state: Vec<f64>,
    /// The work that it took.
    pub effort: Effort,
}

/// Why a run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Ending {
    /// It reached its end time.
    Finished,
    /// Its event happened.
    Event,
    /// It ran out of real time, or was interrupted.
    Limit,
}

impl Simulation {
    /// A run from time 0 to `end`, sampled at both ends, with a tolerance of 10⁻⁹.
    pub fn until(end: f64) -> Self {
        Self {
            end,
            samples: 2,
            tolerance: 1e-9,
            method: None,
            break_points: Vec::new(),
            event: None,
            limit: Limit::default(),
        }
    }

    /// Sets the number of samples, both ends included. It is at least 2.
    pub fn samples(self, samples: usize) -> Self {
        Self { samples: samples.max(2), ..self }
    }

    /// Chooses the [integrator that suits the flow](Method::suited_to) at `tolerance`, in place of any other.
    pub fn tolerance(self, tolerance: f64) -> Self {
        Self { tolerance, method: None, ..self }
    }

    /// Chooses the integrator.
    pub fn method(self, method: Method) -> Self {
        Self { method: Some(method), ..self }
    }

    /// Declares the `times` at which payoffs jump, so that no step crosses one.
    pub fn break_points(self, times: impl IntoIterator<Item = f64>) -> Self {
        Self { break_points: times.into_iter().collect(), ..self }
    }

    /// Ends the run at the first time and profile at which an event `has_happened`.
    ///
    /// It is looked for after each step, so one that comes and goes within a step is missed.
    pub fn stop_when(
        self,
        has_happened: impl Fn(f64, &Profile) -> bool + Send + Sync + 'static,
    ) -> Self {
        Self { event: Some(Arc::new(has_happened)), ..self }
    }

    /// Ends a run early at a `limit`: a single one where it has got to, and an ensemble with the
    /// ends of its first starts.
    pub fn limit(self, limit: impl Into<Limit>) -> Self {
        Self { limit: limit.into(), ..self }
    }

    /// Follows `flow` from `start` to the end.
    pub fn run(
        &self,
        flow: &mut (impl Flow + ?Sized),
        start: &Profile,
    ) -> Result<RunEnd, DynamicsError> {
        self.clone().samples(2).observe(flow, start, |_| {})
    }

    /// Like [`run`](Self::run), and keeps the samples.
    pub fn record(
        &self,
        flow: &mut (impl Flow + ?Sized),
        start: &Profile,
    ) -> Result<Trajectory, DynamicsError> {
        let mut trajectory = Trajectory::default();
        self.observe(flow, start, |sample| trajectory.push(sample.time, sample.profile.clone()))?;
        Ok(trajectory)
    }

    /// Like [`run`](Self::run), and hands each sample to `observer`, in constant memory.
    ///
    /// A run that ends early has its end as its last sample.
    pub fn observe(
        &self,
        flow: &mut (impl Flow + ?Sized),
        start: &Profile,
        mut observer: impl FnMut(Sample),
    ) -> Result<RunEnd, DynamicsError> {
        self.follow(flow, start, &mut observer)
    }

    /// Compiled once for each flow, whatever the observer.
    fn follow<F: Flow + ?Sized>(
        &self,
        flow: &mut F,
        start: &Profile,
        observer: &mut dyn FnMut(Sample),
    ) -> Result<RunEnd, DynamicsError> {
        let (method, began) = (self.method_for(flow)?, Instant::now());
        let (mut state, mut profile) = (vec![0.0; flow.dim()], start.clone());
        starting_state(flow, start, &mut state)?;
        let mut integrator =
            Integrator::new(flow, method, 0.0, &state)?.with_break_points(&self.break_points);
        let (mut taken, mut turns) = (0, 0u64);
        loop {
            let mut stop = None;
            if let Some(has_happened) = &self.event {
                let time = integrator.locate(|flow, time, state| {
                    flow.profile(time, state, profile.flat_mut());
                    has_happened(time, &profile)
                })?;
                stop = time.map(|time| (Ending::Event, time));
            }
            let now = integrator.time();
            let is_late = turns % 16 == 0 && self.limit.is_reached(began);
            let stop = stop
                .or((now == self.end).then_some((Ending::Finished, now)))
                .or(is_late.then_some((Ending::Limit, now)));
            loop {
                let due = self.end * (taken as f64 / (self.samples - 1) as f64);
                let last = stop.filter(|&(_, time)| time <= due);
                let time = last.map_or(due, |(_, time)| time);
                if time > now {
                    break;
                }
                integrator.interpolate(time, &mut state)?;
                integrator.field().profile(time, &state, profile.flat_mut());
                if !profile.flat().iter().all(|x| x.is_finite()) {
                    return Err(IntegrationError::BlowUp { time }.into());
                }
                observer(Sample { time, profile: &profile, state: &state });
                if let Some((ending, time)) = last {
                    return Ok(RunEnd {
                        ending,
                        time,
                        profile,
                        state,
                        effort: integrator.effort(),
                    });
                }
                taken += 1;
            }
            integrator.step_towards(self.end)?;
            turns += 1;
        }
    }

    pub(crate) fn method_for(&self, flow: &(impl Flow + ?Sized)) -> Result<Method, DynamicsError> {
        match (0.0..f64::INFINITY).contains(&self.end) {
            true => Ok(self.method.unwrap_or_else(|| Method::suited_to(flow, self.tolerance))),
            false => Err(DynamicsError::Parameter { name: "end time", value: self.end }),
        }
    }
}

/// Checks `start`, and writes the state that stands for it.
pub(crate) fn starting_state(
    flow: &mut (impl Flow + ?Sized),
    start: &Profile,
    state: &mut [f64],
) -> Result<(), DynamicsError> {
    if start.layout() != flow.layout() {
        let sizes = start.strategies().map(<[f64]>::len);
        DynamicsError::check_sizes("starting strategy", flow.layout(), sizes)?;
    }
    if let Some(player) =
        (0..start.layout().players()).find(|&player| !flow.admits(player, &start[player]))
    {
        return Err(DynamicsError::Start { player });
    }
    flow.state(start.flat(), state);
    // Huge scores come from a boundary, and may have lost what told the strategies apart.
    let is_faithful = state.iter().all(|&y| y < 1e6)
        || with_scratch(start.flat().len(), |again| {
            flow.profile(0.0, state, again);
            sup_distance(again, start.flat())
                <= START_TOLERANCE * sup_norm(start.flat().iter().copied())
        });
    if is_faithful { Ok(()) } else { Err(DynamicsError::NoState) }
}
