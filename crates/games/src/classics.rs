//! The games that everyone uses as examples. [`ALL`] lists them with their names and parameters.

use gamedyn_formula::Expr;
use gamedyn_geometry::{Bounds, Simplex};

use crate::{AnyGame, FiniteGame, FormulaGame, GameError, Matrix, NamedGame, Names, SymmetricGame};

/// Rock-paper-scissors. The replicator cycles if `win` = `loss`, spirals in if `win` is the larger,
/// and spirals out to the boundary otherwise.
pub fn rock_paper_scissors(win: f64, loss: f64) -> Result<SymmetricGame, GameError> {
    SymmetricGame::new([[0.0, -loss, win], [win, 0.0, -loss], [-loss, win, 0.0]])
}

/// Hawks fight over a prize of some `value` at some `cost`, and doves share it.
pub fn hawk_dove(value: f64, cost: f64) -> Result<SymmetricGame, GameError> {
    SymmetricGame::new([[(value - cost) / 2.0, value], [0.0, value / 2.0]])
}

/// Shapley's game, in which fictitious play cycles instead of converging.
pub fn shapley() -> Result<FiniteGame, GameError> {
    let shifted =
        |shift| Matrix::from_fn(3, 3, |row, column| f64::from(column == (row + shift) % 3));
    FiniteGame::bimatrix(shifted(1), shifted(2))
}

/// Matching pennies: the first player wins if the two coins match.
pub fn matching_pennies() -> Result<FiniteGame, GameError> {
    FiniteGame::zero_sum([[1.0, -1.0], [-1.0, 1.0]])
}

/// Cournot's oligopoly: each of the `firms` sells at `demand` less the total output, and pays `cost` a unit.
pub fn cournot(firms: usize, demand: f64, cost: f64) -> Result<FormulaGame, GameError> {
    FormulaGame::continuous(vec![Bounds::new([[0.0, demand]])?.into(); firms], |outputs| {
        let margin = demand - cost - outputs.iter().sum::<Expr>();
        outputs.iter().map(|&output| output * margin).collect()
    })
}

/// A built-in game.
#[derive(Clone, Copy, Debug)]
pub struct Classic {
    /// Its name on the command line.
    pub name: &'static str,
    /// One line about it.
    pub about: &'static str,
    /// Its parameters, with their default values.
    pub parameters: &'static [(&'static str, f64)],
    /// The strategies' names, which all players share.
    strategies: &'static str,
    start: &'static str,
    build: fn(&[f64]) -> Result<AnyGame, GameError>,
}

impl Classic {
    /// The game for which `value` gives each parameter, or `None` for its default.
    pub fn build(&self, value: impl Fn(&str) -> Option<f64>) -> Result<NamedGame, GameError> {
        let values: Vec<f64> =
            self.parameters.iter().map(|&(name, default)| value(name).unwrap_or(default)).collect();
        let game = (self.build)(&values)?;
        let players = gamedyn_core::Game::layout(&game).players();
        let strategies =
            vec![self.strategies.split_whitespace().map(str::to_owned).collect(); players];
        let names = Names { title: self.about.to_owned(), players: Vec::new(), strategies };
        Ok(NamedGame { game, names, start: self.start.parse().ok() })
    }
}

fn symmetric(fitness: impl Into<Matrix>) -> Result<AnyGame, GameError> {
    SymmetricGame::new(fitness).map(AnyGame::Symmetric)
}

const ROCK_PAPER_SCISSORS: Classic = Classic {
    name: "rock-paper-scissors",
    about: "Rock-paper-scissors, where the replicator cycles",
    parameters: &[("win", 1.0), ("loss", 1.0)],
    strategies: "rock paper scissors",
    start: "0.5,0.3,0.2",
    build: |p| rock_paper_scissors(p[0], p[1]).map(AnyGame::Symmetric),
};

/// Every built-in game other than the road networks.
pub const ALL: &[Classic] = &[
    ROCK_PAPER_SCISSORS,
    Classic {
        name: "good-rock-paper-scissors",
        about: "Rock-paper-scissors with large wins, which spirals in",
        parameters: &[("win", 2.0), ("loss", 1.0)],
        ..ROCK_PAPER_SCISSORS
    },
    Classic {
        name: "bad-rock-paper-scissors",
        about: "Rock-paper-scissors with large losses, which spirals out",
        parameters: &[("win", 1.0), ("loss", 2.0)],
        ..ROCK_PAPER_SCISSORS
    },
    Classic {
        name: "hawk-dove",
        about: "Hawks and doves, who settle in a stable mix",
        parameters: &[("value", 2.0), ("cost", 4.0)],
        strategies: "hawk dove",
        start: "0.1,0.9",
        build: |p| hawk_dove(p[0], p[1]).map(AnyGame::Symmetric),
    },
    Classic {
        name: "prisoners-dilemma",
        about: "The prisoner's dilemma, where defection takes over",
        parameters: &[("reward", 3.0), ("sucker", 0.0), ("temptation", 5.0), ("punishment", 1.0)],
        strategies: "cooperate defect",
        start: "0.9,0.1",
        build: |p| symmetric([[p[0], p[1]], [p[2], p[3]]]),
    },
    Classic {
        name: "stag-hunt",
        about: "The stag hunt, with a good equilibrium and a safe one",
        parameters: &[("stag", 4.0), ("hare", 3.0)],
        strategies: "stag hare",
        start: "0.8,0.2",
        build: |p| symmetric([[p[0], 0.0], [p[1], p[1]]]),
    },
    Classic {
        name: "coordination",
        about: "Three conventions that pay 1, 2 and 3 when matched",
        parameters: &[],
        strategies: "",
        start: "",
        build: |_| symmetric([[1.0, 0.0, 0.0], [0.0, 2.0, 0.0], [0.0, 0.0, 3.0]]),
    },
    Classic {
        name: "matching-pennies",
        about: "Matching pennies, a zero-sum game between two populations",
        parameters: &[],
        strategies: "heads tails",
        start: "0.8,0.2/0.6,0.4",
        build: |_| matching_pennies().map(AnyGame::Finite),
    },
    Classic {
        name: "battle-of-the-sexes",
        about: "Two players who want to meet, in different places",
        parameters: &[],
        strategies: "opera football",
        start: "0.6,0.4/0.5,0.5",
        build: |_| {
            FiniteGame::bimatrix([[3.0, 0.0], [0.0, 2.0]], [[2.0, 0.0], [0.0, 3.0]])
                .map(AnyGame::Finite)
        },
    },
    Classic {
        name: "shapley",
        about: "Shapley's game, where learning cycles ever more slowly",
        parameters: &[],
        strategies: "",
        start: "0.5,0.3,0.2/0.3,0.3,0.4",
        build: |_| shapley().map(AnyGame::Finite),
    },
    Classic {
        name: "jordan",
        about: "Jordan's three-player pennies: each matches the next, but the last mismatches",
        parameters: &[],
        strategies: "heads tails",
        start: "0.6,0.4/0.5,0.5/0.45,0.55",
        build: |_| {
            let wins = |player: usize, coins: &[usize]| {
                (coins[player] == coins[(player + 1) % 3]) != (player == 2)
            };
            FiniteGame::from_fn(&[2; 3], |player, coins| f64::from(wins(player, coins)))
                .map(AnyGame::Finite)
        },
    },
    Classic {
        name: "foraging",
        about: "Foragers on three patches, each of which yields less when crowded",
        parameters: &[("mass", 6.0)],
        strategies: "rich fair poor",
        start: "",
        build: |p| {
            let game = FormulaGame::population(vec![Simplex::new(3, p[0])?.into()], |crowds| {
                crowds
                    .iter()
                    .zip([3.0, 2.0, 1.0])
                    .map(|(&crowd, richness)| richness / (1.0 + crowd))
                    .collect()
            });
            game.map(AnyGame::Formula)
        },
    },
    Classic {
        name: "cournot",
        about: "Cournot's firms, which choose how much to produce",
        parameters: &[("firms", 2.0), ("demand", 10.0), ("cost", 1.0)],
        strategies: "output",
        start: "",
        build: |p| match p[0] {
            firms if firms.fract() == 0.0 && (1.0..=1000.0).contains(&firms) => {
                cournot(firms as usize, p[1], p[2]).map(AnyGame::Formula)
            }
            value => {
                Err(GameError::Parameter { name: "firms, a whole number from 1 to 1000,", value })
            }
        },
    },
];
