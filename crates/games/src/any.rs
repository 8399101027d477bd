//! Games whose kind is only known when a file is read, and the names that come with them.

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
    pub fn payoffs(&mut self, profile: &Profile) -> Result<Vec<f64>, GameError> {
        GameError::check_length("coordinates", self.layout().dim(), profile.flat().len())?;
        let utilities = match self {
            Self::Finite(game) => Some(game.expected_payoffs(profile)?),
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

/// What a game's players and strategies are called. A name may be empty or repeated.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Names {
    /// The game's title.
    pub title: String,
    /// The players' names.
    pub players: Vec<String>,
    /// For each player, the names of its strategies or variables.
    pub strategies: Vec<Vec<String>>,
}

impl Names {
    /// The name of `player`, or `player 1` and so on if it has none.
    pub fn player(&self, player: usize) -> String {
        given(self.players.get(player)).unwrap_or_else(|| format!("player {}", player + 1))
    }

    /// The name of a strategy, or its number from 1 if it has none.
    pub fn strategy(&self, player: usize, strategy: usize) -> String {
        let name = self.strategies.get(player).and_then(|names| names.get(strategy));
        given(name).unwrap_or_else(|| (strategy + 1).to_string())
    }
}

fn given(name: Option<&String>) -> Option<String> {
    name.filter(|name| !name.is_empty()).cloned()
}

/// A game with its names and, perhaps, a profile from which it is interesting to start.
#[derive(Clone, Debug)]
pub struct NamedGame {
    /// The game.
    pub game: AnyGame,
    /// Its names.
    pub names: Names,
    /// The suggested start.
    pub start: Option<Profile>,
}

impl NamedGame {
    /// The game as one population: it is one, or it has two players and is symmetric.
    pub fn into_symmetric(mut self) -> Result<Self, GameError> {
        match &self.game {
            AnyGame::Symmetric(_) => return Ok(self),
            AnyGame::Finite(game) => self.game = AnyGame::Symmetric(game.one_population()?),
            _ => return Err(GameError::IsNot("a matrix game, so it cannot be read as symmetric")),
        }
        self.names.players.clear();
        self.names.strategies.truncate(1);
        self.start = self.start.map(|start| vec![start[0].to_vec()].into());
        Ok(self)
    }

    /// The game as a zero-sum one: it is one, or it is one matrix A, which then becomes (A, −A).
    pub fn into_zero_sum(mut self) -> Result<Self, GameError> {
        match &self.game {
            AnyGame::Symmetric(game) => {
                self.game = AnyGame::Finite(FiniteGame::zero_sum(game.fitness())?)
            }
            AnyGame::Finite(game)
                if game.layout().players() == 2
                    && (0..game.outcomes())
                        .all(|outcome| game.payoff(0, outcome) == -game.payoff(1, outcome)) =>
            {
                return Ok(self);
            }
            _ => return Err(GameError::IsNot("zero-sum, nor one matrix that could be read so")),
        }
        self.names.players.clear();
        self.names.strategies.extend_from_within(..);
        self.start = self.start.map(|start| vec![start[0].to_vec(); 2].into());
        Ok(self)
    }
}

impl NamedGame {
    /// Names the players `user 1` and so on, with the `coordinates` that a strategy of each length has.
    fn of_users(game: AnyGame, coordinates: impl Fn(usize) -> Vec<String>) -> Self {
        let players = (1..=game.layout().players()).map(|user| format!("user {user}")).collect();
        let strategies = game.layout().ranges().map(|own| coordinates(own.len())).collect();
        Self { game, names: Names { players, strategies, ..Names::default() }, start: None }
    }
}

impl From<PowerGame> for NamedGame {
    fn from(game: PowerGame) -> Self {
        Self::of_users(AnyGame::Power(game), |_| Vec::new())
    }
}

#[cfg(feature = "faer")]
impl From<crate::wireless::MimoGame> for NamedGame {
    fn from(game: crate::wireless::MimoGame) -> Self {
        Self::of_users(AnyGame::Mimo(game), |dim| {
            let places = (1..=dim.isqrt()).flat_map(|i| (1..=dim.isqrt()).map(move |j| (i, j)));
            let name = |(i, j): (usize, usize)| match i.cmp(&j) {
                std::cmp::Ordering::Equal => format!("Q{i}.{i}"),
                std::cmp::Ordering::Less => format!("√2 Re Q{i}.{j}"),
                std::cmp::Ordering::Greater => format!("√2 Im Q{j}.{i}"),
            };
            places.map(name).collect()
        })
    }
}
