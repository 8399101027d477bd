//! Correlated equilibria of games in which a few outcomes are far worse than the rest.

use gamedyn_analysis::{Concept, deviation_gains};
use gamedyn_core::vector::extremes;
use gamedyn_core::{Real, dot};
use gamedyn_games::FiniteGame;

use super::program::{Optimum, optimize, optimize_from};
use crate::SolveError;
use crate::stopping::Referee;

/// A loss of this many typical ones is a disaster, beside which rounding hides the others.
const DISASTER: f64 = 1e6;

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
