//! Learners that play the alternative with the best total so far.

use gamedyn_core::vector::{extremes, first_largest};
use gamedyn_core::{Learner, PayoffError, RegretBound, vectorized};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde::{Deserialize, Serialize};

use super::pure::Pure;
use super::schedule::{Pace, drift};
use super::{Schedule, check, uniform};
use crate::DynamicsError;

/// Follows the leader: the first best reply to the past. Its regret can grow with every round.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct FictitiousPlay {
    /// The payoffs so far, less those of the actions played.
    totals: Vec<f64>,
    played: Pure,
}

impl FictitiousPlay {
    /// The learner on `actions` alternatives. It starts with the first.
    pub fn new(actions: usize) -> Result<Self, DynamicsError> {
        uniform(actions).map(|_| Self { totals: vec![0.0; actions], played: Pure::new(actions, 0) })
    }

    #[inline(always)]
    fn add(&mut self, payoffs: &[f64]) -> Result<(), PayoffError> {
        check([self.totals.len(), self.played.count()], payoffs)?;
        let earned = payoffs[self.played.index];
        self.totals.iter_mut().zip(payoffs).for_each(|(total, payoff)| *total += payoff - earned);
        Ok(())
    }
}

impl Learner for FictitiousPlay {
    fn action(&self) -> &[f64] {
        &self.played.corner
    }

    fn observe(&mut self, payoffs: &[f64]) -> Result<(), PayoffError> {
        vectorized(
            #[inline(always)]
            || {
                self.add(payoffs)?;
                // Counting the leader's rivals is faster than finding the best, and mostly there are none.
                let (lead, totals) = (self.totals[self.played.index], &self.totals);
                if totals.iter().filter(|&&total| total >= lead).count() > 1 {
                    self.played.switch_to(first_largest(totals));
                }
                Ok(())
            },
        )
    }

    fn pure_action(&self) -> Option<usize> {
        Some(self.played.index)
    }
}

/// Follows the leader of η·Σⱼ Uⱼ plus fresh exponential noise.
///
/// Its expected regret on K alternatives is at most (1 + ln K)/ηₖ + Σⱼ ηⱼ₋₁(max Uⱼ − min Uⱼ)².
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PerturbedLeader {
    leader: FictitiousPlay,
    pace: Pace,
    drift: f64,
    random: ChaCha8Rng,
}

impl PerturbedLeader {
    /// The modulus L that gives the bound the same form as a regulariser's.
    const MODULUS: f64 = 1.0 / 8.0;

    /// The learner on `actions` alternatives, on the [anytime](Schedule::Anytime) schedule.
    pub fn new(actions: usize, seed: u64) -> Result<Self, DynamicsError> {
        let (leader, random) = (FictitiousPlay::new(actions)?, ChaCha8Rng::seed_from_u64(seed));
        let pace = Pace::new(Self::range(actions), Self::MODULUS);
        let mut learner = Self { leader, pace, drift: 0.0, random };
        learner.choose();
        Ok(learner)
    }

    /// Sets the rates, before the first round.
    pub fn with_schedule(mut self, schedule: Schedule) -> Result<Self, DynamicsError> {
        self.pace.schedule = schedule.check()?;
        Ok(self)
    }

    fn range(actions: usize) -> f64 {
        1.0 + (actions as f64).ln()
    }

    fn choose(&mut self) {
        let top = extremes(&self.leader.totals)[1];
        let mut best = (0, f64::NEG_INFINITY);
        for (index, total) in self.leader.totals.iter().enumerate() {
            let score = self.pace.rate * (total - top) - (1.0 - self.random.random::<f64>()).ln();
            best = if score > best.1 { (index, score) } else { best };
        }
        self.leader.played.switch_to(best.0);
    }
}

impl Learner for PerturbedLeader {
    fn action(&self) -> &[f64] {
        self.leader.action()
    }

    fn observe(&mut self, payoffs: &[f64]) -> Result<(), PayoffError> {
        self.leader.add(payoffs)?;
        let [least, most] = extremes(payoffs);
        let norm = (most - least) / 2.0;
        self.drift += drift(self.pace.advance(norm), norm, Self::MODULUS, most - least);
        self.choose();
        Ok(())
    }

    fn pure_action(&self) -> Option<usize> {
        self.leader.pure_action()
    }

    fn regret_bound(&self) -> Option<RegretBound> {
        let total = self.pace.bound(Self::range(self.leader.totals.len()), self.drift)?;
        Some(RegretBound { in_expectation: true, ..RegretBound::external(total) })
    }
}
