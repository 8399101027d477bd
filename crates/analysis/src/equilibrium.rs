//! How far a profile is from equilibrium, and what exactly has been shown of it.

use std::fmt;

use gamedyn_core::{
    ConvexGame, Domain, Game, Profile, Regularizer, extent, relative_gap, sup_distance, sup_norm,
};
use gamedyn_games::AnyGame;
use gamedyn_geometry::Set;
use serde::{Deserialize, Serialize};

use crate::finite::{finite_gap, symmetric_gap};
use crate::gains::gains;
use crate::sampler::between;
use crate::{AnalysisError, Sampler};

/// The strongest thing that was shown of a profile.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Standing {
    /// Even the strategies in use earn different amounts.
    NotAtRest,
    /// The payoffs may have a kink, where their gradient cannot show an equilibrium. It shows none here.
    Undecided,
    /// The replicator rests here: an equilibrium of the game restricted to its face, but not of the whole.
    RestPoint,
    /// No player gains to first order. A large move might still pay.
    KktPoint,
    /// No player gains by any small move, by the second-order test. A large one might still pay.
    StrictLocalEquilibrium,
    /// No player gains by any move.
    NashEquilibrium,
}

impl Standing {
    /// Whether no player gains to first order, at the least.
    pub fn is_equilibrium(self) -> bool {
        matches!(self, Self::KktPoint | Self::StrictLocalEquilibrium | Self::NashEquilibrium)
    }

    /// Whether the replicator rests there.
    pub fn is_at_rest(self) -> bool {
        self == Self::RestPoint || self.is_equilibrium()
    }
}

impl fmt::Display for Standing {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::NotAtRest => "not an equilibrium",
            Self::Undecided => "undecided: gradients cannot show an equilibrium at a kink",
            Self::RestPoint => "rest point of the replicator, not an equilibrium",
            Self::KktPoint => "KKT point",
            Self::StrictLocalEquilibrium => "strict local equilibrium",
            Self::NashEquilibrium => "Nash equilibrium",
        })
    }
}

/// The equilibrium test at one profile.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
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
    certify_gap(game, profile, gap, tolerance)
}

/// The same in any game, for a `profile` whose `gap` is known, such as its [`scaled_gap`].
pub fn certify_gap(
    game: &mut impl ConvexGame<Set = Set>,
    profile: &Profile,
    gap: f64,
    tolerance: f64,
) -> Result<Certificate, AnalysisError> {
    let gains = gains(game, profile)?;
    let mut payoffs = profile.flat().to_vec();
    game.incentives(0.0, profile.flat(), &mut payoffs);
    // The replicator's speed is in the units of the gains, and so can be put on the gap's scale.
    let speeds = game.sets().iter().zip(game.layout().ranges()).map(|(set, range)| {
        let mut velocity = vec![0.0; range.len()];
        let (regularizer, strategy) = (set.usual_regularizer(), &profile.flat()[range.clone()]);
        regularizer.hessian_gradient(strategy, &payoffs[range], &mut velocity);
        sup_norm(velocity) * if regularizer.is_steep() { 1.0 } else { extent(set, strategy) }
    });
    // A run that is only slowly nearing an equilibrium moves about as fast as it can still gain.
    let is_at_rest =
        sup_norm(speeds) <= (tolerance / gap.min(1.0)).min(1e-3) * sup_norm(gains.iter().copied());
    let standing = if gap <= tolerance {
        equilibrium_of(game)
    } else if is_at_rest {
        Standing::RestPoint
    } else if game.has_jumps() {
        Standing::Undecided
    } else {
        Standing::NotAtRest
    };
    Ok(Certificate { standing, gap, gains })
}

/// What a profile at which nobody gains to first order is known to be.
pub(crate) fn equilibrium_of(game: &impl Game) -> Standing {
    if game.shape().is_concave { Standing::NashEquilibrium } else { Standing::KktPoint }
}

/// The gap that suits the kind of game: [`finite_gap`], a road network's, a wireless game's, or [`scaled_gap`].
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
        _ => {
            AnalysisError::check_profile(game, profile)?;
            match game.as_wireless() {
                Some(game) => game.gap(profile).map_err(|_| AnalysisError::NotFinite),
                None => scaled_gap(game, profile, start),
            }
        }
    }
}

/// The largest of the players' gains, each over its natural scale: the size of its set times the
/// largest size of its Φ at `profile`, at `start`, and at a fixed point nearby.
///
/// A huge payoff or a vast set makes that scale hide real gains. So the gap is at least the square of
/// the relative length of a projected step, at the rate at which Φ varies close by.
pub fn scaled_gap(
    game: &mut impl ConvexGame<Set = Set>,
    profile: &Profile,
    start: Option<&Profile>,
) -> Result<f64, AnalysisError> {
    let gains = gains(game, profile)?;
    start.map_or(Ok(()), |start| AnalysisError::check_layout(game.layout(), start))?;
    let far = Sampler::new(game.sets(), 0).sample();
    let nearby = between(profile, &far, 0.1);
    let (mut sizes, mut payoffs) = (vec![0.0f64; gains.len()], profile.clone());
    for point in [profile, &nearby].into_iter().chain(start) {
        game.evaluate(point.flat(), payoffs.flat_mut());
        for (size, own) in sizes.iter_mut().zip(payoffs.strategies()) {
            *size = size.max(sup_norm(own.iter().copied().filter(|payoff| payoff.is_finite())));
        }
    }
    let scales = game.sets().iter().zip(profile.strategies()).zip(sizes);
    let scales = scales.map(|((set, strategy), size)| size * width(set, strategy));
    let gap =
        sup_norm(gains.into_iter().zip(scales).map(|(gain, scale)| relative_gap(gain, scale)));
    Ok(gap.max(projected_step(game, profile)?.powi(2)))
}

/// The longest move x → Π(x + Φ/s) of a player, relative to its strategy's size, where s is the slope of
/// its Φ close by. It estimates the distance to an equilibrium, less what rounding can explain.
pub fn projected_step(
    game: &mut impl ConvexGame<Set = Set>,
    profile: &Profile,
) -> Result<f64, AnalysisError> {
    AnalysisError::check_profile(game, profile)?;
    let far = Sampler::new(game.sets(), 0).sample();
    let size = |set: &Set, strategy: &[f64]| match set {
        Set::Simplex(simplex) => simplex.mass(),
        _ => width(set, strategy).min(sup_norm(strategy.iter().copied()).max(1.0)),
    };
    let sizes = Vec::from_iter(
        game.sets().iter().zip(profile.strategies()).map(|(set, own)| size(set, own)),
    );
    let (mut near, mut payoffs, mut others) = (profile.clone(), profile.clone(), profile.clone());
    for (player, own) in profile.layout().ranges().enumerate() {
        let share = (1e-3 * sizes[player] / sup_distance(&far[player], &profile[player])).min(1.0);
        near.flat_mut()[own]
            .iter_mut()
            .zip(&far[player])
            .for_each(|(x, far)| *x += share * (far - *x));
    }
    game.incentives(0.0, profile.flat(), payoffs.flat_mut());
    game.incentives(0.0, near.flat(), others.flat_mut());
    let moves = game.sets().iter().enumerate().map(|(player, set)| {
        let (strategy, mut push) = (&profile[player], payoffs[player].to_vec());
        let used = push.iter().zip(strategy).filter(|(_, x)| x.abs() > 1e-6 * sizes[player]);
        // Differences within rounding must not count as a pull.
        let rounding = 1e-11 * sup_norm(used.map(|(payoff, _)| *payoff));
        let variation = (1e3 * sup_distance(&push, &others[player])).max(rounding);
        set.recenter(&mut push);
        let longest = 1e9 * sizes[player];
        let step = |pull: f64| {
            if pull == 0.0 {
                0.0
            } else {
                (pull / variation * sizes[player]).clamp(-longest, longest)
            }
        };
        let moved = Vec::from_iter(strategy.iter().zip(&push).map(|(x, &pull)| x + step(pull)));
        set.project(&moved, &mut push);
        (sup_distance(&push, strategy) / sizes[player]
            - 2e-4 * rounding / variation.max(f64::MIN_POSITIVE))
        .min(1.0)
    });
    Ok(moves.fold(0.0, f64::max))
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
