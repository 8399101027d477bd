//! Games whose kind is only known when a file is read.

use gamedyn_core::{ConvexGame, Game, Lanes, Layout, Profile, Shape, dot};
use gamedyn_geometry::Set;

use crate::congestion::RouteGame;
use crate::wireless::{PowerGame, Wireless};
use crate::{FiniteGame, FormulaGame, GameError, SymmetricGame};

/// A game of any of the kinds that files and built-in names give.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum AnyGame {
    /// One population with a fitness matrix.
    Symmetric(SymmetricGame),
    /// Players with finitely many actions.
    Finite(FiniteGame),
    /// A population or continuous game with formulas.
    Formula(FormulaGame),
    /// Traffic on listed routes.
    Routes(RouteGame),
    /// Users who split power over channels.
    Power(PowerGame),
    /// Users with several antennas.
    #[cfg(feature = "faer")]
    Mimo(crate::wireless::MimoGame),
}

macro_rules! on_each_kind {
    ($any:expr, $game:ident => $work:expr) => {
        match $any {
            AnyGame::Symmetric($game) => $work,
            AnyGame::Finite($game) => $work,
            AnyGame::Formula($game) => $work,
            AnyGame::Routes($game) => $work,
            AnyGame::Power($game) => $work,
            #[cfg(feature = "faer")]
            AnyGame::Mimo($game) => $work,
        }
    };
}

impl AnyGame {
    /// The game as a wireless one, if it is one.
    pub fn as_wireless(&mut self) -> Option<&mut dyn Wireless> {
        match self {
            Self::Power(game) => Some(game),
            #[cfg(feature = "faer")]
            Self::Mimo(game) => Some(game),
            _ => None,
        }
    }

    /// What each player gets at `profile`. For a population it is its members' average.
    pub fn utilities(&mut self, profile: &Profile) -> Result<Vec<f64>, GameError> {
        GameError::check_length("coordinates", self.layout().dim(), profile.flat().len())?;
        let utilities = match self {
            Self::Finite(game) => Some(game.utilities(profile)?),
            Self::Formula(game) => game.utilities(profile),
            _ => self
                .as_wireless()
                .map(|game| game.rates(profile))
                .transpose()?
                .map(|rates| rates.own),
        };
        Ok(utilities.unwrap_or_else(|| {
            let mut payoffs = profile.clone();
            self.evaluate(profile.flat(), payoffs.flat_mut());
            let average = |(shares, payoffs): (&[f64], &[f64])| {
                dot(shares, payoffs) / shares.iter().sum::<f64>()
            };
            profile.strategies().zip(payoffs.strategies()).map(average).collect()
        }))
    }
}

impl Game for AnyGame {
    #[inline]
    fn layout(&self) -> &Layout {
        on_each_kind!(self, game => game.layout())
    }

    fn evaluate(&mut self, profile: &[f64], payoffs: &mut [f64]) {
        on_each_kind!(self, game => game.evaluate(profile, payoffs));
    }

    #[inline(always)]
    fn incentives(&mut self, time: f64, profile: &[f64], payoffs: &mut [f64]) {
        on_each_kind!(self, game => game.incentives(time, profile, payoffs));
    }

    fn incentives_in_round(
        &mut self,
        time: f64,
        profile: &[f64],
        pure: &[Option<usize>],
        payoffs: &mut [f64],
    ) {
        on_each_kind!(self, game => game.incentives_in_round(time, profile, pure, payoffs));
    }

    fn incentives_lanes(&mut self, time: Lanes, profile: &[Lanes], payoffs: &mut [Lanes]) {
        on_each_kind!(self, game => game.incentives_lanes(time, profile, payoffs));
    }

    fn jacobian(&mut self, profile: &[f64], jacobian: &mut [f64]) {
        on_each_kind!(self, game => game.jacobian(profile, jacobian));
    }

    fn has_jumps(&self) -> bool {
        on_each_kind!(self, game => game.has_jumps())
    }

    fn shape(&self) -> Shape {
        on_each_kind!(self, game => game.shape())
    }
}

impl ConvexGame for AnyGame {
    type Set = Set;

    fn sets(&self) -> &[Set] {
        on_each_kind!(self, game => game.sets())
    }
}
