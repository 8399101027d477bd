use gamedyn_core::vector::extremes;
use gamedyn_core::{Learner, PayoffError};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use serde::{Deserialize, Serialize};

use super::pure::{Pure, draw};
use super::{check, check_paired, uniform};
use crate::DynamicsError;

/// Hart and Mas-Colell's procedure: switch from the last action i to j with a probability in
/// proportion to the average regret for not having played j whenever i was played.
///
/// If all players use it, their joint play approaches the correlated equilibria. It has no bound
/// against any sequence; [`StoltzLugosi`](super::StoltzLugosi) with regret matching is the form that has.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct HartMasColell {
    /// For each action, the regrets in the rounds in which it was played.
    regrets: Vec<Vec<f64>>,
    rounds: u64,
    /// The widest spread of one round's payoffs.
    spread: f64,
    chances: Vec<f64>,
    played: Pure,
    random: ChaCha8Rng,
}

impl HartMasColell {
    /// The learner on `actions` alternatives.
    pub fn new(actions: usize, seed: u64) -> Result<Self, DynamicsError> {
        check_paired(actions)?;
        let (chances, mut random) = (uniform(actions)?, ChaCha8Rng::seed_from_u64(seed));
        let played = Pure::new(actions, draw(&chances, &mut random));
        Ok(Self {
            regrets: vec![vec![0.0; actions]; actions],
            rounds: 0,
            spread: 0.0,
            chances,
            played,
            random,
        })
    }
}

impl Learner for HartMasColell {
    fn action(&self) -> &[f64] {
        &self.played.corner
    }

    fn observe(&mut self, payoffs: &[f64]) -> Result<(), PayoffError> {
        let last = self.played.index;
        let regrets = self.regrets.get_mut(last).ok_or(PayoffError::Damaged)?;
        check([self.played.count(), self.chances.len(), regrets.len()], payoffs)?;
        let [least, most] = extremes(payoffs);
        (self.rounds, self.spread) = (self.rounds.saturating_add(1), self.spread.max(most - least));
        // This inertia always leaves a chance to stay.
        let inertia =
            (self.rounds as f64 * payoffs.len() as f64 * self.spread).max(f64::MIN_POSITIVE);
        for ((regret, chance), payoff) in regrets.iter_mut().zip(&mut self.chances).zip(payoffs) {
            *regret += payoff - payoffs[last];
            *chance = regret.max(0.0) / inertia;
        }
        self.chances[last] = 1.0 - self.chances.iter().sum::<f64>();
        self.played.switch_to(draw(&self.chances, &mut self.random));
        Ok(())
    }

    fn pure_action(&self) -> Option<usize> {
        Some(self.played.index)
    }
}
