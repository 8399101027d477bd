//! Exact and weighted potentials.

use gamedyn_core::sup_norm;
use gamedyn_games::{FiniteGame, Outcomes};
use serde::{Deserialize, Serialize};

/// A function P of outcomes that changes by wᵢ times player i's gain whenever i alone deviates.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct FinitePotential {
    /// The positive weights w. If all are 1, the potential is exact.
    pub weights: Vec<f64>,
    /// P at each outcome, starting from 0.
    pub values: Vec<f64>,
}

impl FinitePotential {
    /// Whether all weights are 1.
    pub fn is_exact(&self) -> bool {
        self.weights.iter().all(|&weight| weight == 1.0)
    }
}

/// The game's exact potential or, failing that, a weighted one. `None` proves that it has neither.
pub fn finite_potential(game: &FiniteGame) -> Option<FinitePotential> {
    let outcomes = game.outcomes();
    let exact = with_weights(game, outcomes, vec![1.0; outcomes.players()]);
    exact.or_else(|| with_weights(game, outcomes, only_possible_weights(game, outcomes)?))
}

/// Builds P along one path to each outcome, and checks it against every deviation.
fn with_weights(
    game: &FiniteGame,
    outcomes: &Outcomes,
    weights: Vec<f64>,
) -> Option<FinitePotential> {
    let (mut values, mut sizes) = (vec![0.0; outcomes.count()], vec![0.0; outcomes.count()]);
    for outcome in 1..outcomes.count() {
        let movers = (0..weights.len()).filter(|&player| outcomes.action(player, outcome) > 0);
        let mut paths = movers.map(|player| {
            let before = outcomes.reset(player, outcome);
            let [to, from] =
                [outcome, before].map(|outcome| weights[player] * game.payoff(player, outcome));
            (values[before] + (to - from), sizes[before] + to.abs() + from.abs())
        });
        let (value, size) = paths.next()?;
        if !paths.all(|(other, other_size)| (other - value).abs() <= 1e-14 * (size + other_size)) {
            return None;
        }
        (values[outcome], sizes[outcome]) = (value, size);
    }
    Some(FinitePotential { weights, values })
}

/// Where two players' deviations interact, the interaction must be the same for both once weighted.
fn only_possible_weights(game: &FiniteGame, outcomes: &Outcomes) -> Option<Vec<f64>> {
    let players = outcomes.players();
    let mut weights = vec![0.0; players];
    while let Some(root) = weights.iter().position(|&weight| weight == 0.0) {
        weights[root] = 1.0;
        let mut pending = vec![root];
        while let Some(i) = pending.pop() {
            for j in 0..players {
                if weights[j] > 0.0 {
                    continue;
                }
                let interaction = |player: usize, outcome: usize| {
                    let (without_i, without_j) =
                        (outcomes.reset(i, outcome), outcomes.reset(j, outcome));
                    let [a, b, c, d] =
                        [outcome, without_i, without_j, outcomes.reset(j, without_i)]
                            .map(|at| game.payoff(player, at));
                    let sum = (a - b) - (c - d);
                    if sum.abs() > 1e-14 * sup_norm([a, b, c, d]) { sum } else { 0.0 }
                };
                let strongest = (0..outcomes.count())
                    .max_by(|&a, &b| interaction(i, a).abs().total_cmp(&interaction(i, b).abs()))?;
                if interaction(i, strongest) != 0.0 {
                    weights[j] =
                        Some(weights[i] * interaction(i, strongest) / interaction(j, strongest))
                            .filter(|w| *w > 0.0 && w.is_finite())?;
                    pending.push(j);
                }
            }
        }
    }
    Some(weights)
}
