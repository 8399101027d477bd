//! What a player would have gained by playing otherwise, in rounds.

use gamedyn_core::vector::{add_scaled, sum_by};
use gamedyn_core::{Domain, PayoffError};
use gamedyn_geometry::Set;

use crate::outer_sum::OuterSum;

/// One player's regrets, summed over the rounds so far, in memory that does not grow with them.
///
/// Given the learner's mixtures they are the expected regrets, and given its draws the realised ones.
#[derive(Clone, Debug)]
pub struct Regret {
    set: Set,
    rounds: u64,
    payoffs: Vec<f64>,
    earned: f64,
    actions: Vec<f64>,
    /// Σ Uxᵀ: column i has what each action would have earned in place of i.
    swaps: Option<OuterSum>,
    scratch: Vec<f64>,
}

impl Regret {
    /// The most actions for which internal regret is kept. It takes a number for each pair.
    pub const MOST_PAIRED: usize = 4096;

    /// No rounds yet, for a player who chooses from `set`.
    pub fn new(set: impl Into<Set>) -> Self {
        let set = set.into();
        let (dim, zeros) = (set.dim(), vec![0.0; set.dim()]);
        let swaps = (matches!(set, Set::Simplex(_)) && dim <= Self::MOST_PAIRED)
            .then(|| OuterSum::new(dim, dim));
        Self {
            set,
            rounds: 0,
            payoffs: zeros.clone(),
            earned: 0.0,
            actions: zeros.clone(),
            swaps,
            scratch: zeros,
        }
    }

    /// Adds a round in which `action` was played against `payoffs`.
    pub fn observe(&mut self, action: &[f64], payoffs: &[f64]) -> Result<(), PayoffError> {
        PayoffError::check(self.scratch.len(), payoffs)?;
        PayoffError::check(self.scratch.len(), action)?;
        self.scratch.copy_from_slice(payoffs);
        self.set.recenter(&mut self.scratch);
        self.rounds += 1;
        self.earned += sum_by([action, &self.scratch], |[x, payoff]| x * payoff);
        add_scaled(&mut self.payoffs, 1.0, &self.scratch);
        add_scaled(&mut self.actions, 1.0, action);
        if let Some(swaps) = &mut self.swaps {
            swaps.add(|payoffs, actions| {
                payoffs.extend_from_slice(&self.scratch);
                actions.extend_from_slice(action);
            });
        }
        Ok(())
    }

    /// The number of rounds.
    pub fn rounds(&self) -> u64 {
        self.rounds
    }

    /// The average action.
    pub fn average_action(&self) -> Vec<f64> {
        self.actions.iter().map(|sum| sum / self.rounds.max(1) as f64).collect()
    }

    /// max over z of Σₜ⟨Uₜ, z − xₜ⟩. It may be negative and, on an unbounded set, infinite.
    pub fn external(&self) -> f64 {
        self.set.support(&self.payoffs) - self.earned
    }

    /// max over i and j of Σₜ xₜᵢ(Uₜⱼ − Uₜᵢ), on a simplex of at most [`MOST_PAIRED`](Self::MOST_PAIRED) actions.
    pub fn internal(&mut self) -> Option<f64> {
        Some(self.best_swaps()?.fold(0.0, f64::max))
    }

    /// The same summed over i: the gain from the best replacement of every action.
    pub fn swap(&mut self) -> Option<f64> {
        Some(self.best_swaps()?.sum())
    }

    fn best_swaps(&mut self) -> Option<impl Iterator<Item = f64>> {
        let columns = self.swaps.as_mut()?.flush().chunks(self.scratch.len()).enumerate();
        Some(columns.map(|(own, column)| {
            column.iter().fold(0.0, |best: f64, value| best.max(value - column[own]))
        }))
    }
}

/// How far realised regret can exceed a bound on the expected one, with probability 99.9%.
///
/// It is Azuma and Hoeffding's w·√(T/2 · ln(n/0.001)), for T `rounds` whose payoffs spread over at most
/// w = `width`, and n `comparisons`: 1 for external regret, and K² for internal regret.
pub fn sampling_allowance(rounds: u64, width: f64, comparisons: usize) -> f64 {
    width * (rounds as f64 / 2.0 * (comparisons as f64 / 1e-3).ln()).sqrt()
}
