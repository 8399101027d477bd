//! How far a profile is from equilibrium, and what exactly has been shown of it.

use gamedyn_core::{
    ConvexGame, Domain, Game, Profile, extent, player_gaps, relative_gap, sup_norm,
};
use gamedyn_games::AnyGame;
use gamedyn_geometry::Set;
use serde::{Deserialize, Serialize};

use crate::finite::{finite_gap, symmetric_gap};
use crate::sampler::between;
use crate::{AnalysisError, Sampler};

/// The strongest thing that was shown of a profile.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Standing {
    /// Even the strategies in use earn different amounts.
    NotAtRest,
    /// The replicator rests here: an equilibrium of the game restricted to its face, but not of the whole.
    RestPoint,
    /// No player gains to first order. A large move might still pay.
    KktPoint,
    /// No player gains by any move.
    NashEquilibrium,
}

/// The equilibrium test at one profile.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Certificate {
    /// What was shown.
    pub standing: Standing,
    /// The [`gap`], which does not depend on units.
    pub gap: f64,
    /// What each player could gain to first order, in units of payoff.
    pub gains: Vec<f64>,
}

/// Tests `profile`, where a gap of up to `tolerance` counts as none.
///
/// The `start` of the run that led there, if any, helps to set the [`gap`]'s scale.
pub fn certify(
    game: &mut AnyGame,
    profile: &Profile,
    start: Option<&Profile>,
    tolerance: f64,
) -> Result<Certificate, AnalysisError> {
    let gap = gap(game, profile, start)?;
    let gains = gains(game, profile)?;
    let mut payoffs = profile.flat().to_vec();
    game.incentives(0.0, profile.flat(), &mut payoffs);
    // The replicator's speed is in the units of the gains, and so can be put on the gap's scale.
    let speeds = game.sets().iter().zip(game.layout().ranges()).map(|(set, range)| {
        let mut velocity = vec![0.0; range.len()];
        set.usual_regularizer().hessian_gradient(
            &profile.flat()[range.clone()],
            &payoffs[range],
            &mut velocity,
        );
        sup_norm(velocity)
    });
    // A run that is only slowly nearing an equilibrium moves about as fast as it can still gain.
    let is_at_rest =
        sup_norm(speeds) <= (tolerance / gap.min(1.0)).min(1e-3) * sup_norm(gains.iter().copied());
    let standing = if gap <= tolerance {
        equilibrium_of(game)
    } else if is_at_rest {
        Standing::RestPoint
    } else {
        Standing::NotAtRest
    };
    Ok(Certificate { standing, gap, gains })
}

/// What a profile at which nobody gains to first order is known to be.
pub(crate) fn equilibrium_of(game: &impl Game) -> Standing {
    if game.shape().is_concave { Standing::NashEquilibrium } else { Standing::KktPoint }
}

/// The gap that suits the kind of game: [`finite_gap`], a road network's, or [`scaled_gap`].
pub fn gap(
    game: &mut AnyGame,
    profile: &Profile,
    start: Option<&Profile>,
) -> Result<f64, AnalysisError> {
    match game {
        AnyGame::Symmetric(game) => symmetric_gap(game, profile),
        AnyGame::Finite(game) => finite_gap(game, profile),
        AnyGame::Routes(game) => {
            AnalysisError::check_profile(game, profile).and_then(|()| Ok(game.gap(profile)?))
        }
        _ => scaled_gap(game, profile, start),
    }
}

/// The largest of the players' gains, each over its natural scale: the size of its set times the
/// largest size of its Φ at `profile`, at `start`, and at a fixed point nearby.
pub fn scaled_gap(
    game: &mut impl ConvexGame<Set = Set>,
    profile: &Profile,
    start: Option<&Profile>,
) -> Result<f64, AnalysisError> {
    let gains = gains(game, profile)?;
    start.map_or(Ok(()), |start| AnalysisError::check_layout(game.layout(), start))?;
    let nearby = between(profile, &Sampler::new(game.sets(), 0).sample(), 0.1);
    let (mut sizes, mut payoffs) = (vec![0.0f64; gains.len()], profile.clone());
    for point in [profile, &nearby].into_iter().chain(start) {
        game.evaluate(point.flat(), payoffs.flat_mut());
        for (size, own) in sizes.iter_mut().zip(payoffs.strategies()) {
            *size = size.max(sup_norm(own.iter().copied().filter(|payoff| payoff.is_finite())));
        }
    }
    let scales = game.sets().iter().zip(profile.strategies()).zip(sizes);
    let scales = scales.map(|((set, strategy), size)| size * width(set, strategy));
    Ok(sup_norm(gains.into_iter().zip(scales).map(|(gain, scale)| relative_gap(gain, scale))))
}

/// A set's size. A box far from the origin is no larger for that.
fn width(set: &Set, strategy: &[f64]) -> f64 {
    match set {
        Set::Bounds(bounds) if set.radius().is_finite() => {
            bounds.intervals().iter().map(|[lower, upper]| upper - lower).sum()
        }
        _ => extent(set, strategy),
    }
}

pub(crate) fn gains(
    game: &mut impl ConvexGame,
    profile: &Profile,
) -> Result<Vec<f64>, AnalysisError> {
    AnalysisError::check_profile(game, profile)?;
    player_gaps(game, profile.flat())
        .filter(|gains| !gains.iter().any(|gain| gain.is_nan()))
        .ok_or(AnalysisError::NotFinite)
}
