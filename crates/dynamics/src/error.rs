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
    Dimension {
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
    /// A learning rate is not positive and finite.
    #[error("a learning rate must be positive and finite, not {0}")]
    Rate(f64),
    /// The integration failed.
    #[error(transparent)]
    Integration(#[from] IntegrationError),
}

impl DynamicsError {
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
                Err(Self::Dimension { player, what, expected: range.len(), found })
            }
            None => Ok(()),
        }
    }
}
