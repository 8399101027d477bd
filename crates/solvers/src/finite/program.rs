//! The linear program of the correlated equilibria.

use gamedyn_analysis::Concept;
use gamedyn_core::vector::extremes;
use gamedyn_games::FiniteGame;

use super::deviations::Deviations;
use super::reduction::to_probabilities;
use crate::linear::{self, Basis, Constraints};
use crate::stopping::Referee;

/// The equilibrium of least cost that was found.
pub(super) struct Optimum {
    pub chances: Vec<f64>,
    /// No equilibrium costs less.
    pub bound: f64,
    pub pivots: usize,
    pub basis: [Vec<usize>; 2],
}

/// Minimises the mean of the `costs`, which are about 1, over the equilibria of `concept`.
pub(super) fn optimize(
    game: &FiniteGame,
    concept: Concept,
    costs: &[f64],
    referee: &Referee,
) -> Optimum {
    optimize_from(Default::default(), game, concept, costs, referee)
}

/// The same, from the basis of an earlier [`Optimum`].
pub(super) fn optimize_from(
    [tight, used]: [Vec<usize>; 2],
    game: &FiniteGame,
    concept: Concept,
    costs: &[f64],
    referee: &Referee,
) -> Optimum {
    let mut deviations = Deviations::new(game, concept);
    if concept == Concept::Correlated {
        rule_out(game, &mut deviations.units, referee);
    }
    let scaled =
        |values: &[f64]| Vec::from_iter(values.iter().zip(&deviations.units).map(|(a, b)| a * b));
    let basis = Basis::new(&deviations, tight, used);
    let vertex = linear::minimize(basis, &scaled(costs), &deviations.floors, referee);
    let mut chances = scaled(&vertex.primal);
    to_probabilities(&mut chances);

    // Under any multipliers y ≥ 0, no equilibrium costs less than the least of the costs − Gᵀy.
    let prices = vertex.dual[..vertex.dual.len() - 2].iter().copied().enumerate();
    let mut losses = vec![0.0; costs.len()];
    deviations.add_rows(&Vec::from_iter(prices.filter(|term| term.1 > 0.0)), &mut losses);
    let possible = costs.iter().zip(losses).zip(&deviations.units).filter(|(_, unit)| **unit > 0.0);
    let bounds = possible.map(|((cost, loss), unit)| cost - loss / unit);
    let bound = bounds.fold(f64::INFINITY, f64::min).max(extremes(costs)[0]);
    Optimum { chances, bound, pivots: vertex.pivots, basis: vertex.basis }
}

/// Sets to 0 the `units` of outcomes that no correlated equilibrium draws.
///
/// If an action never beats another where it may be drawn, it is never drawn where it does worse. Pivoting is
/// slow to find that out, since the chains of such conclusions are long and all their steps tie.
fn rule_out(game: &FiniteGame, units: &mut [f64], referee: &Referee) {
    let outcomes = game.outcomes();
    let (mut has_changed, mut possible) = (true, Vec::new());
    while std::mem::take(&mut has_changed) && !referee.is_out_of_time() {
        for player in 0..outcomes.players() {
            let (payoffs, stride, count) =
                (game.relative_payoffs(player), outcomes.stride(player), outcomes.actions(player));
            for drawn in (0..count).map(|action| action * stride) {
                possible.clear();
                possible.extend(outcomes.firsts(player).filter(|first| units[first + drawn] > 0.0));
                for other in
                    (0..count).map(|action| action * stride).filter(|&other| other != drawn)
                {
                    if possible.iter().all(|first| payoffs[first + drawn] <= payoffs[first + other])
                    {
                        possible.retain(|first| {
                            let is_worse = payoffs[first + drawn] < payoffs[first + other];
                            if is_worse {
                                (units[first + drawn], has_changed) = (0.0, true);
                            }
                            !is_worse
                        });
                    }
                }
            }
        }
    }
}
