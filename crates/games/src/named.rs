use gamedyn_core::{Game, Profile};

use crate::wireless::PowerGame;
use crate::{AnyGame, FiniteGame, GameError, Names};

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
                    && (0..game.outcome_count())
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
