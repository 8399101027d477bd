//! The gap of a mixed profile, and its scale.

use gamedyn_core::{Profile, relative_gap, sup_norm};
use gamedyn_games::{FiniteGame, SymmetricGame};

use super::Dominance;
use crate::AnalysisError;
use crate::gains::gains;

/// The largest gain from deviating, over that player's [range of payoffs](payoff_ranges).
pub fn finite_gap(game: &mut FiniteGame, profile: &Profile) -> Result<f64, AnalysisError> {
    Ok(relative(gains(game, profile)?, game))
}

/// The largest of the players' `gains`, each over that player's range.
pub(super) fn relative(gains: Vec<f64>, game: &FiniteGame) -> f64 {
    sup_norm(
        gains.into_iter().zip(payoff_ranges(game)).map(|(gain, range)| relative_gap(gain, range)),
    )
}

/// The [`finite_gap`] of one population, as two players who both play `profile`.
pub fn symmetric_gap(game: &mut SymmetricGame, profile: &Profile) -> Result<f64, AnalysisError> {
    let gains = gains(game, profile)?;
    Ok(game.two_players().map_or(f64::NAN, |both| relative(gains, &both)))
}

/// Each player's range of payoffs once strictly dominated actions are removed. If that leaves one
/// payoff, it is the distance to the nearest other one, and infinite if there is none.
pub fn payoff_ranges(game: &FiniteGame) -> Vec<f64> {
    let mut dominance = Dominance::new(game);
    let ranges = (0..game.outcomes().players()).map(|player| {
        let payoffs = game.relative_payoffs(player);
        let [least, most] = dominance.extremes(payoffs);
        let steps = payoffs.iter().map(|payoff| (payoff - most).abs()).filter(|&step| step > 0.0);
        if most > least { most - least } else { steps.fold(f64::INFINITY, f64::min) }
    });
    ranges.collect()
}
