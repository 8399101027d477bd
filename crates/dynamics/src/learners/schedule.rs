//! The rate η of each round, and the regret bound that follows from it.

use serde::{Deserialize, Serialize};

use crate::DynamicsError;

/// The rate ηₖ after round k. None rises. Below, r is the regulariser's range, L its modulus of
/// convexity, and ‖U‖ the dual norm of the payoffs without their offset.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Schedule {
    /// √(rL / Σⱼ‖Uⱼ‖²), which needs neither the horizon nor the payoffs' scale.
    #[default]
    Anytime,
    /// √(2rL / T) / maxⱼ‖Uⱼ‖ for a known number T of rounds.
    Horizon(u64),
    /// `initial` / k^`decay`, per unit of payoff.
    Power {
        /// η₁.
        initial: f64,
        /// 0 for a constant rate, ½ for the least regret, and 1 for smooth fictitious play.
        decay: f64,
    },
    /// Smooth fictitious play, 1/(kε), whose noise ε is this share of 2·maxⱼ‖Uⱼ‖: on a simplex, of the
    /// widest spread of payoffs so far.
    Fictitious(f64),
}

impl Schedule {
    pub(super) fn check(self) -> Result<Self, DynamicsError> {
        match self {
            Self::Anytime => Ok(1.0),
            Self::Horizon(rounds) => DynamicsError::positive("horizon", rounds as f64),
            Self::Power { initial, decay } => crate::Rate::Power { initial, decay }.initial(),
            Self::Fictitious(noise) => DynamicsError::positive("noise", noise),
        }
        .map(|_| self)
    }
}

/// √Σx², kept in units of the largest x so that it neither overflows nor underflows.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct RootSum {
    pub largest: f64,
    squares: f64,
}

impl RootSum {
    #[inline]
    pub(super) fn add(&mut self, size: f64) {
        if size > self.largest {
            (self.squares, self.largest) =
                (self.squares * (self.largest / size).powi(2) + 1.0, size);
        } else if size > 0.0 {
            self.squares += (size / self.largest).powi(2);
        }
    }

    #[inline]
    pub(super) fn value(&self) -> f64 {
        self.largest * self.squares.sqrt()
    }
}

/// A [`Schedule`] in progress.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Pace {
    pub schedule: Schedule,
    /// √(rL), or a stand-in where that is infinite or 0.
    reach: f64,
    rounds: u64,
    norms: RootSum,
    /// The latest rate. It is 0 until some payoffs have differed.
    pub rate: f64,
}

impl Pace {
    pub(super) fn new(range: f64, modulus: f64) -> Self {
        let reach = Some((range * modulus).sqrt()).filter(|reach| reach.is_normal());
        let (schedule, norms) = Default::default();
        Self { schedule, reach: reach.unwrap_or(1.0), rounds: 0, norms, rate: 0.0 }
    }

    /// Notes a round whose payoffs have this `norm`, and gives the rate that it was played at.
    ///
    /// While no payoffs have differed every rate plays alike, so the first one stands for them.
    #[inline]
    pub(super) fn advance(&mut self, norm: f64) -> f64 {
        let (before, was_blank) = (self.rate, self.norms.largest == 0.0);
        self.rounds = self.rounds.saturating_add(1);
        self.norms.add(norm);
        let (k, largest) = (self.rounds as f64, self.norms.largest);
        self.rate = match self.schedule {
            _ if largest == 0.0 => 0.0,
            Schedule::Anytime => self.reach / self.norms.value(),
            Schedule::Horizon(rounds) => self.reach * (2.0 / rounds as f64).sqrt() / largest,
            Schedule::Power { initial, decay: 0.0 } => initial,
            Schedule::Power { initial, decay } => initial / k.powf(decay),
            Schedule::Fictitious(noise) => 1.0 / (k * noise * 2.0 * largest),
        }
        .min(f64::MAX);
        if was_blank { self.rate } else { before }
    }

    /// `range` / ηₖ + `drift`, if that is finite.
    pub(super) fn bound(&self, range: f64, drift: f64) -> Option<f64> {
        let bound = if self.rate == 0.0 { 0.0 } else { range / self.rate + drift };
        (bound.is_finite() && range.is_finite()).then_some(bound)
    }
}

/// What a round adds to the regret bound: η‖U‖²/(2L), but no more than the `width` of its payoffs.
#[inline]
pub(super) fn drift(rate: f64, norm: f64, modulus: f64, width: f64) -> f64 {
    (rate * norm * norm / (2.0 * modulus)).min(width).min(f64::MAX)
}
