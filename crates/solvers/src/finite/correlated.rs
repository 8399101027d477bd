//! The best correlated or coarse correlated equilibrium for a linear objective.

use gamedyn_analysis::{Concept, Dominance, JointPlay, joint_gap};
use gamedyn_core::vector::{add_scaled, extremes};
use gamedyn_core::{Status, dot, relative_gap};
use gamedyn_games::FiniteGame;
use serde::{Deserialize, Serialize};

use super::FiniteSolver;
use super::deviations::Deviations;
use super::reduction::{Reduction, to_probabilities};
use crate::SolveError;
use crate::linear::{self, Basis, Constraints};
use crate::stopping::Referee;

/// The most deviations, of all players together.
const MOST_DEVIATIONS: usize = 50_000_000;

/// A distribution over outcomes, and how near it is to the best equilibrium.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct JointSolution {
    /// Why the solver stopped.
    pub status: Status,
    /// The larger of the [gain from disobeying](joint_gap), and of how much better an equilibrium could be,
    /// by the dual program, over the objective's range on undominated outcomes.
    pub gap: f64,
    /// The pivots that were taken.
    pub iterations: usize,
    /// The time that they took.
    pub seconds: f64,
    /// The probability of each outcome.
    pub distribution: Vec<f64>,
    /// Each player's expected payoff.
    pub payoffs: Vec<f64>,
}

impl FiniteSolver {
    /// The equilibrium of `concept` with the greatest total payoff.
    pub fn correlated(
        &self,
        game: &FiniteGame,
        concept: Concept,
    ) -> Result<JointSolution, SolveError> {
        let (players, mut totals) = (game.numbering().players(), vec![0.0; game.outcomes()]);
        let share = 1.0 / players.next_power_of_two() as f64;
        (0..players)
            .for_each(|player| add_scaled(&mut totals, share, game.relative_payoffs(player)));
        let size = |outcome: usize| {
            (0..players).map(|player| share * game.payoff(player, outcome).abs()).sum::<f64>()
        };
        // In a constant-sum game the totals differ by rounding at most.
        if (0..totals.len()).all(|outcome| {
            (totals[outcome] - totals[0]).abs() <= 2.3e-16 * (size(outcome) + size(0))
        }) {
            totals.fill(0.0);
        }
        self.best_correlated(game, concept, &totals)
    }

    /// The equilibrium of `concept` at which `objective`, a number for each outcome, is greatest on average.
    pub fn best_correlated(
        &self,
        game: &FiniteGame,
        concept: Concept,
        objective: &[f64],
    ) -> Result<JointSolution, SolveError> {
        if objective.len() != game.outcomes() || !objective.iter().all(|value| value.is_finite()) {
            return Err(SolveError::Objective(game.outcomes()));
        }
        let referee = Referee::new(&self.stopping);
        // No correlated equilibrium draws a dominated action. A coarse one may.
        let reduction =
            (concept == Concept::Correlated).then(|| Reduction::new(game)).transpose()?;
        let (smaller, kept) = match &reduction {
            Some(reduction) => (&reduction.game, reduction.outcomes(game)),
            None => (game, (0..game.outcomes()).collect()),
        };
        let (distribution, shortfall, iterations) = match regrets(
            smaller,
            &Vec::from_iter(kept.iter().map(|&at| objective[at])),
        ) {
            Some(_) if Deviations::count(smaller, concept).dim() > MOST_DEVIATIONS => {
                return Err(SolveError::Needs(
                    "at most 50 million deviations: the squares of the players' numbers of actions",
                ));
            }
            Some(costs) => {
                let (chances, shortfall, pivots) =
                    optimize(&Deviations::new(smaller, concept), &costs, &referee);
                let mut distribution = vec![0.0; game.outcomes()];
                kept.iter()
                    .zip(chances)
                    .for_each(|(&outcome, chance)| distribution[outcome] = chance);
                (distribution, shortfall, pivots)
            }
            None => {
                let (nash, mut play) = (self.nash(game)?, JointPlay::new(game));
                play.observe(&nash.profile, &[])?;
                (play.distribution(), 0.0, nash.iterations)
            }
        };
        let gap = joint_gap(game, &distribution, concept)?.max(shortfall);
        let expected = |player| {
            let relative = game.relative_payoffs(player);
            game.payoff(player, 0) - relative[0] + dot(&distribution, relative)
        };
        let payoffs = (0..game.numbering().players()).map(expected).collect();
        Ok(JointSolution {
            status: referee.status(gap),
            gap,
            iterations,
            seconds: referee.seconds(),
            distribution,
            payoffs,
        })
    }
}

/// How far each outcome falls short of the best undominated one, over the range of those. `None` if the
/// objective is constant, so that any Nash equilibrium is best.
fn regrets(game: &FiniteGame, objective: &[f64]) -> Option<Vec<f64>> {
    let [least, most] = Dominance::new(game).extremes(objective).map(|value| value / 2.0);
    let shortfalls = objective.iter().map(|value| most - value / 2.0);
    let nearest = || shortfalls.clone().map(f64::abs).filter(|&step| step > 0.0).reduce(f64::min);
    let range = if most > least { most - least } else { nearest()? };
    Some(shortfalls.map(|shortfall| (shortfall / range).clamp(-1e200, 1e200)).collect())
}

/// The distribution of least cost, how far its cost may be above the least, and the pivots.
fn optimize(deviations: &Deviations, costs: &[f64], referee: &Referee) -> (Vec<f64>, f64, usize) {
    let scaled =
        |values: &[f64]| Vec::from_iter(values.iter().zip(&deviations.units).map(|(a, b)| a * b));
    let basis = Basis::new(deviations, vec![], vec![]);
    let vertex = linear::minimize(basis, &scaled(costs), &deviations.floors, referee);
    let mut distribution = scaled(&vertex.primal);
    to_probabilities(&mut distribution);

    // Under any multipliers y ≥ 0, no equilibrium costs less than the least of the costs − Gᵀy.
    let prices = vertex.dual[..vertex.dual.len() - 2].iter().copied().enumerate();
    let mut losses = vec![0.0; costs.len()];
    deviations.add_rows(&Vec::from_iter(prices.filter(|term| term.1 > 0.0)), &mut losses);
    let bounds = costs
        .iter()
        .zip(losses)
        .zip(&deviations.units)
        .map(|((cost, loss), unit)| cost - loss / unit);
    let shortfall =
        dot(&distribution, costs) - bounds.fold(f64::INFINITY, f64::min).max(extremes(costs)[0]);
    (distribution, relative_gap(shortfall, 1.0), vertex.pivots)
}
