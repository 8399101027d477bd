//! A game and its profiles in the forms that the commands need.

use gamedyn::games::{AnyGame, FiniteGame, NamedGame, Names};
use gamedyn::geometry::{AnyRegularizer, Set};
use gamedyn::{ConvexGame, Profile};

use crate::error::Error;

/// `profile`, with each strategy that adds up to 1 or to its population's mass, as nearly as rounded
/// numbers do, scaled to that mass.
pub fn as_masses(mut profile: Profile, game: &NamedGame) -> Profile {
    let layout = profile.layout().clone();
    for (set, range) in game.game.sets().iter().zip(layout.ranges()) {
        let strategy = &mut profile.flat_mut()[range];
        let sum: f64 = strategy.iter().sum();
        if let Set::Simplex(simplex) = set
            && [1.0, simplex.mass()].iter().any(|total| (sum / total - 1.0).abs() < 2e-3)
        {
            strategy.iter_mut().for_each(|share| *share *= simplex.mass() / sum);
        }
    }
    profile
}

/// Each player's entropy or, where that is not defined, Euclidean regulariser.
pub fn usual_regularizers(game: &AnyGame) -> Vec<AnyRegularizer> {
    game.sets().iter().map(Set::usual_regularizer).collect()
}

/// The game between players, if it is finite. One population is two players who share its matrix.
pub fn as_players(named: &NamedGame) -> Result<Option<(FiniteGame, Names)>, Error> {
    let names = named.names.clone();
    Ok(match &named.game {
        AnyGame::Finite(game) => Some((game.clone(), names)),
        AnyGame::Symmetric(game) => {
            let strategies = [names.strategies.clone(), names.strategies].concat();
            Some((game.two_players()?, Names { strategies, ..Names::default() }))
        }
        _ => None,
    })
}
