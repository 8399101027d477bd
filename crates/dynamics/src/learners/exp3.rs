use gamedyn_core::{Bandit, Learner, PayoffError, RegretBound};
use gamedyn_geometry::Kernel;
use gamedyn_geometry::kernels::Shannon;
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use serde::{Deserialize, Serialize};

use super::pure::{Pure, draw};
use super::{check, uniform};
use crate::DynamicsError;

/// Exponential weights for a [`Bandit`], on losses that are estimated from the one that it sees.
///
/// On K arms its rate in round k is √(ln K / (kK)), and its expected regret is at most 2√(kK ln K) times
/// the payoffs' range. As a [`Learner`] it reads only the payoff of its own arm.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Exp3 {
    range: [f64; 2],
    rounds: u64,
    losses: Vec<f64>,
    scores: Vec<f64>,
    chances: Vec<f64>,
    played: Pure,
    random: ChaCha8Rng,
}

impl Exp3 {
    /// The learner on `arms` alternatives, whose payoffs lie in `range`: `[least, most]`.
    pub fn new(arms: usize, range: [f64; 2], seed: u64) -> Result<Self, DynamicsError> {
        if range[0] != range[1] || !range[0].is_finite() {
            DynamicsError::positive("width of the payoffs' range", range[1] - range[0])?;
        }
        let (chances, mut random) = (uniform(arms)?, ChaCha8Rng::seed_from_u64(seed));
        let (played, zeros) = (Pure::new(arms, draw(&chances, &mut random)), vec![0.0; arms]);
        Ok(Self { range, rounds: 0, losses: zeros.clone(), scores: zeros, chances, played, random })
    }

    /// The probabilities with which this round's arm was drawn.
    pub fn chances(&self) -> &[f64] {
        &self.chances
    }
}

impl Bandit for Exp3 {
    fn arm(&self) -> usize {
        self.played.index
    }

    fn reward(&mut self, payoff: f64) -> Result<(), PayoffError> {
        let arms = self.played.count();
        check([arms, self.losses.len(), self.scores.len(), self.chances.len()], &self.losses)?;
        let [least, most] = self.range;
        // An expectation of payoffs in the range may round to just outside it.
        let slack = 1e-12 * least.abs().max(most.abs());
        if !(least - slack..=most + slack).contains(&payoff) {
            return Err(PayoffError::Range { payoff, range: self.range });
        }
        let loss = if most > least { (most - payoff) / (most - least) } else { 0.0 };
        self.losses[self.played.index] += loss / self.chances[self.played.index];
        self.rounds = self.rounds.saturating_add(1);
        let rate = ((arms as f64).ln() / ((self.rounds as f64 + 1.0) * arms as f64)).sqrt();
        self.scores.iter_mut().zip(&self.losses).for_each(|(score, loss)| *score = -rate * loss);
        Shannon.split(&self.scores, 1.0, &mut self.chances);
        self.played.switch_to(draw(&self.chances, &mut self.random));
        Ok(())
    }
}

impl Learner for Exp3 {
    fn action(&self) -> &[f64] {
        &self.played.corner
    }

    fn observe(&mut self, payoffs: &[f64]) -> Result<(), PayoffError> {
        check([self.played.count()], payoffs)?;
        self.reward(payoffs[self.played.index])
    }

    fn pure_action(&self) -> Option<usize> {
        Some(self.played.index)
    }

    fn regret_bound(&self) -> Option<RegretBound> {
        let (arms, width) = (self.losses.len() as f64, self.range[1] - self.range[0]);
        let total = 2.0 * width * (self.rounds as f64 * arms * arms.ln()).sqrt();
        Some(RegretBound { in_expectation: true, ..RegretBound::external(total) })
    }
}
