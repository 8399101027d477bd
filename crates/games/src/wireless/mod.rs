//! Users who share a wireless receiver, and each choose how to spend a budget of power.
//!
//! A user's rate uₖ treats all others as noise. The *sum capacity* is what all can send together if the
//! receiver decodes and subtracts them one by one. It is an exact potential, and it is more than Σuₖ.
//! Rates are in nats. More power never lowers one's own rate, so each set has its whole budget spent.
//!
//! ```
//! use gamedyn_games::wireless::{PowerGame, Wireless};
//!
//! let game = PowerGame::new([[1.0], [2.0]], &[1.0, 1.0], &[1.0])?;
//! let rates = game.rates(&"1/1".parse()?)?;
//! assert!((rates.sum_capacity - 4f64.ln()).abs() < 1e-15 && (rates.own[1] - 2f64.ln()).abs() < 1e-15);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#[cfg(feature = "faer")]
mod mimo;
mod power;
mod rayleigh;
#[cfg(feature = "faer")]
mod receiver;

use gamedyn_core::{ConvexGame, Domain, Potential, Profile, player_gains, relative_gap};
use gamedyn_geometry::Set;
pub use power::PowerGame;
pub use rayleigh::Rayleigh;
use serde::{Deserialize, Serialize};
#[cfg(feature = "faer")]
pub use {mimo::MimoGame, receiver::Receiver};

use crate::GameError;

/// The largest ratio of a user's received power to the noise: 300 dB.
const LOUDEST: f64 = 1e30;

/// What both wireless games have. Their [`Potential`] is the sum capacity.
pub trait Wireless: ConvexGame<Set = Set> + Potential {
    /// The rates at `profile`.
    fn rates(&self, profile: &Profile) -> Result<Rates, GameError>;

    /// The sum of the users' first-order gains, over min(1, sum capacity). Without that scale it bounds how
    /// far the sum capacity is below its maximum.
    fn gap(&mut self, profile: &Profile) -> Result<f64, GameError> {
        check_profile(self, profile)?;
        if let Some(user) = self
            .sets()
            .iter()
            .zip(self.layout().ranges())
            .position(|(set, own)| !set.contains(&profile.flat()[own], 1e-6))
        {
            return Err(GameError::Outside(user));
        }
        let gains = player_gains(self, profile.flat()).unwrap_or_default();
        Ok(relative_gap(gains.iter().sum(), self.potential(profile.flat()).min(1.0)))
    }
}

/// What the users can send, in nats for each use of the channel. Divide by ln 2 for bits.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Rates {
    /// Each user's payoff uₖ, with all others as noise.
    pub own: Vec<f64>,
    /// Each user's rate if they are decoded in order, so that only later ones are noise.
    pub successive: Vec<f64>,
    /// The sum of those.
    pub sum_capacity: f64,
}

fn check_profile(game: &(impl Wireless + ?Sized), profile: &Profile) -> Result<(), GameError> {
    GameError::check_length("coordinates", game.layout().dim(), profile.flat().len())
}

/// Checks that each of the `values` is positive and finite.
fn check_positive(name: &'static str, values: &[f64]) -> Result<(), GameError> {
    match values.iter().find(|value| !(value.is_normal() && **value > 0.0)) {
        Some(&value) => Err(GameError::Parameter { name, value }),
        None => Ok(()),
    }
}

fn check_loudness(ratio: f64) -> Result<(), GameError> {
    if ratio <= LOUDEST { Ok(()) } else { Err(GameError::TooLoud) }
}
