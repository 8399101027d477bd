//! The best correlated or coarse correlated equilibrium for a linear objective.

use gamedyn_analysis::{Concept, Dominance, JointPlay, joint_gap};
use gamedyn_core::vector::add_scaled;
use gamedyn_core::{Status, dot, relative_gap};
use gamedyn_games::FiniteGame;
use serde::{Deserialize, Serialize};

use super::FiniteSolver;
use super::deviations::Deviations;
use super::program::{Optimum, optimize};
use super::reduction::Reduction;
use crate::SolveError;
use crate::stopping::Referee;

/// The most deviations, of all players together.
const MOST_DEVIATIONS: usize = 50_000_000;

/// A distribution over outcomes, and how near it is to the best equilibrium.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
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
        let (players, mut totals) = (game.outcomes().players(), vec![0.0; game.outcome_count()]);
        let share = 1.0 / players.next_power_of_two() as f64;
        (0..players)
            .for_each(|player| add_scaled(&mut totals, share, game.relative_payoffs(player)));
        if game.is_constant_sum() {
            totals.fill(0.0);
        }
        self.correlated_maximizing(game, concept, &totals)
    }

    /// The equilibrium of `concept` at which `objective`, a number for each outcome, is greatest on average.
    pub fn correlated_maximizing(
        &self,
        game: &FiniteGame,
        concept: Concept,
        objective: &[f64],
    ) -> Result<JointSolution, SolveError> {
        if objective.len() != game.outcome_count()
            || !objective.iter().all(|value| value.is_finite())
        {
            return Err(SolveError::Objective(game.outcome_count()));
        }
        let referee = Referee::new(&self.stopping)?;
        // No correlated equilibrium draws a dominated action. A coarse one may.
        let reduction =
            (concept == Concept::Correlated).then(|| Reduction::new(game)).transpose()?;
        let (smaller, kept) = match &reduction {
            Some(reduction) => (&reduction.game, reduction.outcomes(game)),
            None => (game, (0..game.outcome_count()).collect()),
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
                let mut best = optimize(smaller, concept, &costs, &referee);
                best.avoid_disasters(smaller, concept, &costs, &referee)?;
                let Optimum { chances, bound, pivots, .. } = best;
                let shortfall = relative_gap(dot(&chances, &costs) - bound, 1.0);
                let mut distribution = vec![0.0; game.outcome_count()];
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
        let payoffs = (0..game.outcomes().players()).map(expected).collect();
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
