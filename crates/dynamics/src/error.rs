use gamedyn_integrators::IntegrationError;

/// Why a dynamic cannot be built or run. Players are counted from 0, and printed from 1.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum DynamicsError {
    /// A list does not have one entry for each player.
    #[error("expected one {what} for each of {expected} players, found {found}")]
    Players {
        /// What the list holds.
        what: &'static str,
        /// The number of players.
        expected: usize,
        /// The length of the list.
        found: usize,
    },
    /// A player's strategy or regulariser has the wrong number of coordinates.
    #[error("player {} has {expected} coordinates, but the {what} has {found}", player + 1)]
    Length {
        /// The player.
        player: usize,
        /// What does not fit.
        what: &'static str,
        /// The player's number of coordinates.
        expected: usize,
        /// The number given.
        found: usize,
    },
    /// A player's starting strategy is not in the player's set.
    #[error("the start of player {} is not one of that player's strategies: it is out of range or has the wrong sum", player + 1)]
    Start {
        /// The player.
        player: usize,
    },
    /// A start is in the player's set, but the flow has no state that stands for it.
    #[error(
        "the regulariser has no scores for this start; a budget set needs some left unspent, and a matrix needs full rank"
    )]
    NoState,
    /// A rate, a noise level or the like is out of range.
    #[error("the {name} cannot be {value}")]
    Parameter {
        /// The setting's name.
        name: &'static str,
        /// Its value.
        value: f64,
    },
    /// The dynamic needs simplices, and a player has another kind of set.
    #[error("this dynamic is only defined on simplices, not on {0}")]
    NeedsSimplex(&'static str),
    /// The dynamic needs spectrahedra, and a player has another kind of set.
    #[error("this dynamic is only defined on spectrahedra, not on {0}")]
    NeedsSpectrahedron(&'static str),
    /// A learner with a steep regulariser would start on the boundary.
    #[error(
        "a learner with a steep regulariser cannot start on the boundary, which it would never leave"
    )]
    StartOnBoundary,
    /// Sampled play, or the learner, needs probabilities.
    #[error("this needs strategies that are probabilities, and a player has {}", if *.0 == "a simplex" { "a mass other than 1" } else { .0 })]
    NeedsProbabilities(&'static str),
    /// A learner that keeps a number for each pair of actions has too many.
    #[error("a learner with no internal regret takes at most {most} actions, not {found}")]
    TooManyActions {
        /// The limit.
        most: usize,
        /// The number of actions.
        found: usize,
    },
    /// A learner refused its payoffs.
    #[error("in round {round}, for player {}: {error}", player + 1)]
    Round {
        /// The round, counted from 1.
        round: u64,
        /// The player.
        player: usize,
        /// What went wrong.
        error: gamedyn_core::PayoffError,
    },
    /// One start of an ensemble failed.
    #[error("start {}: {error}", index + 1)]
    Member {
        /// Its position among the starts.
        index: usize,
        /// What went wrong.
        error: Box<DynamicsError>,
    },
    /// A regulariser is not defined on a player's set.
    #[error(transparent)]
    Geometry(#[from] gamedyn_geometry::GeometryError),
    /// The integration failed.
    #[error(transparent)]
    Integration(#[from] IntegrationError),
}

impl DynamicsError {
    pub(crate) fn positive(name: &'static str, value: f64) -> Result<f64, Self> {
        if value > 0.0 && value.is_finite() {
            Ok(value)
        } else {
            Err(Self::Parameter { name, value })
        }
    }

    /// One rate for each of the `players`, from a list of that many or of one for everyone.
    pub(crate) fn spread<T: Clone>(rates: Vec<T>, players: usize) -> Result<Vec<T>, Self> {
        match &rates[..] {
            [rate] => Ok(vec![rate.clone(); players]),
            _ if rates.len() == players => Ok(rates),
            _ => Err(Self::Players { what: "rate", expected: players, found: rates.len() }),
        }
    }

    /// The same for rates that are numbers, which must be positive.
    pub(crate) fn constant_rates(
        rates: impl IntoIterator<Item = f64>,
        players: usize,
    ) -> Result<Vec<f64>, Self> {
        let rates: Result<_, _> =
            rates.into_iter().map(|rate| Self::positive("rate", rate)).collect();
        Self::spread(rates?, players)
    }

    /// Checks that `sizes` has one entry for each player, equal to that player's dimension.
    pub(crate) fn check_sizes(
        what: &'static str,
        layout: &gamedyn_core::Layout,
        sizes: impl ExactSizeIterator<Item = usize>,
    ) -> Result<(), Self> {
        if sizes.len() != layout.players() {
            return Err(Self::Players { what, expected: layout.players(), found: sizes.len() });
        }
        match layout.ranges().zip(sizes).enumerate().find(|(_, (range, size))| range.len() != *size)
        {
            Some((player, (range, found))) => {
                Err(Self::Length { player, what, expected: range.len(), found })
            }
            None => Ok(()),
        }
    }
}
