//! When a solver stops, and how it reports on the way.

use std::time::Instant;

use gamedyn_core::{Limit, Profile, Status};

use crate::{Solution, SolveError};

/// What ends a solve, besides a true stall.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Stopping {
    /// The gap to reach: 1e-10 by default.
    pub gap: f64,
    /// When to return what there is.
    pub limit: Limit,
}

impl Default for Stopping {
    fn default() -> Self {
        Self { gap: 1e-10, limit: Limit::default() }
    }
}

/// The setters of a solver's `stopping` field.
macro_rules! stopping_setters {
    () => {
        /// Sets the gap to reach.
        pub fn gap(mut self, gap: f64) -> Self {
            self.stopping.gap = gap;
            self
        }

        /// Sets when to return what there is, such as after a `Duration`.
        pub fn limit(mut self, limit: impl Into<gamedyn_core::Limit>) -> Self {
            self.stopping.limit = limit.into();
            self
        }

        /// Sets the gap and the limit together.
        pub fn stopping(self, stopping: $crate::Stopping) -> Self {
            Self { stopping, ..self }
        }
    };
}
pub(crate) use stopping_setters;

/// How far a solve has come.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Progress {
    /// The iterations done.
    pub iterations: usize,
    /// The true gap after them.
    pub gap: f64,
    /// The time since the start.
    pub seconds: f64,
}

/// Applies a [`Stopping`] rule to one run of a method that lowers an objective.
pub(crate) struct Referee<'a> {
    stopping: &'a Stopping,
    start: Instant,
    least_gap: f64,
    least_objective: f64,
    last_advance: usize,
}

impl<'a> Referee<'a> {
    /// Iterations without an advance that make a stall, at the least.
    const PATIENCE: usize = 20;

    pub(crate) fn new(stopping: &'a Stopping) -> Result<Self, SolveError> {
        if stopping.gap.is_nan() || stopping.gap < 0.0 {
            return Err(SolveError::Gap(stopping.gap));
        }
        let (least_gap, least_objective) = (f64::INFINITY, f64::INFINITY);
        Ok(Self { stopping, start: Instant::now(), least_gap, least_objective, last_advance: 0 })
    }

    /// The rule for a part of the run that begins now.
    pub(crate) fn left(&self) -> Stopping {
        Stopping { limit: self.stopping.limit.left(self.start), ..*self.stopping }
    }

    pub(crate) fn seconds(&self) -> f64 {
        self.start.elapsed().as_secs_f64()
    }

    pub(crate) fn is_out_of_time(&self) -> bool {
        self.stopping.limit.is_reached(self.start)
    }

    /// The gap to reach.
    pub(crate) fn target(&self) -> f64 {
        self.stopping.gap
    }

    /// Why a method that has done all it can ends at this `gap`.
    pub(crate) fn status(&self, gap: f64) -> Status {
        match gap <= self.stopping.gap {
            true => Status::Converged,
            false if self.is_out_of_time() => Status::Limit,
            false => Status::Stalled,
        }
    }

    /// The result of a method that has done all it can.
    pub(crate) fn solution(&self, profile: Profile, gap: f64, iterations: usize) -> Solution {
        Solution { status: self.status(gap), gap, iterations, seconds: self.seconds(), profile }
    }

    /// Why to stop after this iteration, if at all. `objective` is only called if the gap is stuck.
    pub(crate) fn verdict(
        &mut self,
        iteration: usize,
        gap: f64,
        objective: impl FnOnce() -> f64,
    ) -> Option<Status> {
        if gap <= self.stopping.gap {
            return Some(Status::Converged);
        }
        if gap < 0.95 * self.least_gap {
            (self.least_gap, self.last_advance) = (gap, iteration);
        } else {
            let objective = objective();
            if objective + 1e-14 * objective.abs() < self.least_objective {
                (self.least_objective, self.last_advance) = (objective, iteration);
            }
        }
        if self.is_out_of_time() {
            Some(Status::Limit)
        } else {
            let patience = Self::PATIENCE.max(self.last_advance / 2);
            (iteration > self.last_advance + patience).then_some(Status::Stalled)
        }
    }
}
