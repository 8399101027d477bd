use gamedyn_geometry::GeometryError;

/// Why a game cannot be built.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum GameError {
    /// There are no players, or a player has no strategies.
    #[error("a game needs a player, and each player a strategy")]
    Empty,
    /// A list has the wrong length.
    #[error("expected {expected} {what}, found {found}")]
    Length {
        /// What the list holds.
        what: &'static str,
        /// The length that is needed.
        expected: usize,
        /// The length that was given.
        found: usize,
    },
    /// A payoff is infinite or not a number.
    #[error("a payoff cannot be {0}")]
    Payoff(f64),
    /// The game has more payoffs than [`FiniteGame::MAX_PAYOFFS`](crate::FiniteGame::MAX_PAYOFFS).
    #[error("the game has more than {0} payoffs")]
    TooLarge(usize),
    /// A strategy is not in its player's set.
    #[error("the strategy of player {} is out of range, or has the wrong sum", .0 + 1)]
    Outside(usize),
    /// The game cannot be read in the way that was asked for.
    #[error("the game is not {0}")]
    IsNot(&'static str),
    /// A parameter is out of range.
    #[error("the parameter {name} cannot be {value}")]
    Parameter {
        /// Its name.
        name: &'static str,
        /// Its value.
        value: f64,
    },
    /// A signal is so strong that double precision cannot hear the noise.
    #[error("a user's signal is not finite, or is more than 300 dB above the noise")]
    TooLoud,
    /// The noise's covariance is not Hermitian and positive definite.
    #[error("the noise's covariance must be Hermitian and positive definite")]
    Noise,
    /// No point was found that meets the equalities, and the inequalities strictly.
    #[error(
        "found no strictly feasible point: the constraints may conflict, or inequalities may leave no room and should be an equality"
    )]
    NoInterior,
    /// The payoffs were not numbers at any feasible point that was tried.
    #[error("the payoffs or their gradients are not finite at any feasible point that was tried")]
    Undefined,
    /// A strategy set cannot be built.
    #[error(transparent)]
    Geometry(#[from] GeometryError),
}

impl GameError {
    pub(crate) fn check_length(
        what: &'static str,
        expected: usize,
        found: usize,
    ) -> Result<(), Self> {
        if expected == found { Ok(()) } else { Err(Self::Length { what, expected, found }) }
    }
}
