//! The linear program of the correlated equilibria.

use gamedyn_analysis::{Concept, deviation_gains};
use gamedyn_core::vector::extremes;
use gamedyn_core::{Real, dot};
use gamedyn_games::FiniteGame;

use super::deviations::Deviations;
use super::reduction::to_probabilities;
use crate::SolveError;
use crate::linear::{self, Basis, Constraints};
use crate::stopping::Referee;

/// A loss of this many typical ones is a disaster, beside which rounding hides the others.
const DISASTER: f64 = 1e6;

/// The equilibrium of least cost that was found.
pub(super) struct Optimum {
    pub chances: Vec<f64>,
    /// No equilibrium costs less.
    pub bound: f64,
    pub pivots: usize,
    basis: [Vec<usize>; 2],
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

fn optimize_from(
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

impl Optimum {
    /// In a game with disasters, solves again with them softened and shunned. It takes that result if it is an
    /// equilibrium on the scale of the typical losses, and this one is not or is dearer.
    pub(super) fn avoid_disasters(
        &mut self,
        game: &FiniteGame,
        concept: Concept,
        costs: &[f64],
        referee: &Referee,
    ) -> Result<(), SolveError> {
        let players = 0..game.outcomes().players();
        let (mut tables, typical): (Vec<_>, Vec<_>) =
            players.map(|player| shortfalls(game, player)).unzip();
        let mut is_disaster = vec![false; costs.len()];
        for (table, typical) in tables.iter_mut().zip(&typical) {
            for (payoff, is_disaster) in table.iter_mut().zip(&mut is_disaster) {
                *is_disaster |= *payoff < -DISASTER * typical;
                *payoff = payoff.max(-DISASTER * typical);
            }
        }
        if !is_disaster.contains(&true) || referee.is_out_of_time() {
            return Ok(());
        }
        let ordinary = costs.iter().zip(&is_disaster).filter(|(_, is_disaster)| !**is_disaster);
        let [least, most] = extremes(&Vec::from_iter(ordinary.map(|(&cost, _)| cost)));
        let spread = (most - least).max(f64::MIN_POSITIVE);
        let reweigh = |(cost, &is_disaster): (&f64, &bool)| {
            if is_disaster { 1e4 * DISASTER } else { (cost - least) / spread }
        };
        let softened = FiniteGame::from_tables(&game.actions(), tables)?;
        let second = optimize(
            &softened,
            concept,
            &Vec::from_iter(costs.iter().zip(&is_disaster).map(reweigh)),
            referee,
        );
        // The same constraints often bind in the game itself, where pivoting could not find them.
        let third = optimize_from(second.basis, game, concept, costs, referee);
        (self.pivots, self.bound) =
            (self.pivots + second.pivots + third.pivots, self.bound.max(third.bound));
        let holds = |chances: &[f64]| {
            deviation_gains(game, chances, concept).map(|gains| {
                gains.iter().zip(&typical).all(|(gain, typical)| *gain <= 1e-7 * typical)
            })
        };
        for chances in [second.chances, third.chances] {
            let [own, cost] = [&self.chances, &chances].map(|chances| dot(chances, costs));
            let is_near = cost - self.bound <= referee.target().max(own - self.bound);
            if holds(&chances)? && (cost < own || is_near && !holds(&self.chances)?) {
                self.chances = chances;
            }
        }
        Ok(())
    }
}

/// Half of what `player` gets at each outcome less what a best reply would, and a typical size of that.
fn shortfalls(game: &FiniteGame, player: usize) -> (Vec<f64>, f64) {
    let (outcomes, mut table) = (game.outcomes(), game.relative_payoffs(player).to_vec());
    for first in outcomes.firsts(player) {
        let places =
            (0..outcomes.actions(player)).map(|action| first + action * outcomes.stride(player));
        let best = places.clone().map(|at| table[at]).fold(f64::NEG_INFINITY, f64::larger);
        places.for_each(|at| table[at] = table[at] / 2.0 - best / 2.0);
    }
    let mut losses = Vec::from_iter(table.iter().map(|payoff| -payoff).filter(|&loss| loss > 0.0));
    let quartile = losses.len() / 4;
    let typical = if losses.is_empty() {
        1.0
    } else {
        *losses.select_nth_unstable_by(quartile, f64::total_cmp).1
    };
    (table, typical)
}
