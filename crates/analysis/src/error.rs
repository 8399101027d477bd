use gamedyn_core::{ConvexGame, Domain, Layout, Profile};

/// Why an analysis cannot be made. Players are counted from 0, and printed from 1.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum AnalysisError {
    /// A profile, or a list with an entry for each player, does not fit the game.
    #[error("the players have {expected:?} coordinates, but the {what} has {found:?}")]
    Layout {
        /// What does not fit.
        what: &'static str,
        /// Each player's number of coordinates.
        expected: Vec<usize>,
        /// The numbers that were given.
        found: Vec<usize>,
    },
    /// A strategy is not in its player's set.
    #[error("the strategy of player {} is out of range, or has the wrong sum", .0 + 1)]
    Outside(usize),
    /// The payoffs are not numbers at the profile.
    #[error("the payoffs are not finite at this profile")]
    NotFinite,
    /// The faces of a spectrahedron, or of a user's own set, cannot be listed.
    #[error("the faces of a spectrahedron or a custom set cannot be listed")]
    CustomSet,
    /// The point is on a ball's sphere, along which flows are not linearised.
    #[error("flows are not linearised on the sphere of a ball")]
    OnSphere,
    /// The analysis needs the whole Jacobian, and the game has too many coordinates for that.
    #[error("flows are linearised in at most {0} coordinates")]
    TooLarge(usize),
    /// Numbers that should be a probability for each outcome are not.
    #[error("expected a probability for each of {0} outcomes, adding up to 1")]
    Distribution(usize),
    /// A road network's costs cannot be evaluated.
    #[error(transparent)]
    Congestion(#[from] gamedyn_games::congestion::CongestionError),
}

impl AnalysisError {
    pub(crate) fn check_sizes(
        what: &'static str,
        layout: &Layout,
        sizes: impl Iterator<Item = usize>,
    ) -> Result<(), Self> {
        let (expected, found): (Vec<_>, Vec<_>) =
            (layout.ranges().map(|range| range.len()).collect(), sizes.collect());
        if expected == found { Ok(()) } else { Err(Self::Layout { what, expected, found }) }
    }

    pub(crate) fn check_layout(layout: &Layout, profile: &Profile) -> Result<(), Self> {
        if layout == profile.layout() {
            Ok(())
        } else {
            Self::check_sizes("profile", layout, profile.strategies().map(<[f64]>::len))
        }
    }

    pub(crate) fn check_profile(game: &impl ConvexGame, profile: &Profile) -> Result<(), Self> {
        Self::check_layout(game.layout(), profile)?;
        let outside = game
            .sets()
            .iter()
            .zip(profile.strategies())
            .position(|(set, strategy)| !set.contains(strategy, 1e-6));
        outside.map_or(Ok(()), |player| Err(Self::Outside(player)))
    }
}
