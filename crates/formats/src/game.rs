//! Any file of a game.

use std::path::{Path, PathBuf};

use gamedyn_core::Profile;
use gamedyn_games::{
    AnyGame, FiniteGame, GameError, Matrix, NamedGame, Names, NonlinearGame, SymmetricGame,
};

use crate::error::Fault;
use crate::tntp::{self, RoadOptions, Roads};
use crate::{Cause, FormatError, file, game_file, nfg, read_matrix, road_tables};

/// The game that one matrix A stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Reading {
    /// One population with the fitness matrix A.
    Symmetric,
    /// Two players with the matrices A and −A.
    ZeroSum,
}

impl Reading {
    /// `game` in this reading, or an error if it does not have one.
    pub fn apply(self, game: NamedGame) -> Result<NamedGame, GameError> {
        match self {
            Self::Symmetric => game.into_symmetric(),
            Self::ZeroSum => game.into_zero_sum(),
        }
    }
}

/// How to read a game.
#[derive(Clone, Debug, Default)]
pub struct GameOptions {
    /// What one matrix stands for. A game of two players is checked against it.
    pub reading: Option<Reading>,
    /// The second player's matrix, where the file holds the first player's.
    pub column_payoffs: Option<PathBuf>,
    /// Values that override a game file's parameters.
    pub parameters: Vec<(String, f64)>,
    /// The options for a road network.
    pub roads: RoadOptions,
}

/// What a file holds.
#[derive(Clone, Debug)]
pub enum Loaded {
    /// A game whose strategies are listed.
    Game(NamedGame),
    /// A road network, whose routes are not.
    Roads(Roads),
    /// A game on manifolds.
    Nonlinear(Nonlinear),
}

/// A game on manifolds, with what its file says of it.
#[derive(Clone, Debug)]
pub struct Nonlinear {
    /// The game.
    pub game: NonlinearGame,
    /// Its names.
    pub names: Names,
    /// The suggested start, which need not be feasible.
    pub start: Option<Profile>,
    /// The text of each player's constraints.
    pub constraints: Vec<Vec<String>>,
    /// Whether each player's formula is a cost, which is minus its utility.
    pub minimizes: Vec<bool>,
}

/// Reads a `.nfg`, `.toml`, `.json`, `.csv`, `.tsv` or `.npy` file, or any other as TNTP.
///
/// With trips files in the options, a CSV file is a table of links.
pub fn read_game(path: impl AsRef<Path>, options: &GameOptions) -> Result<Loaded, FormatError> {
    let path = path.as_ref();
    let ending = file::ending(path);
    let refuse = |message: &str| Err(Fault::whole(message).in_file(path));
    let (is_matrix, is_game_file) =
        (["csv", "tsv", "npy"].contains(&&*ending), ["toml", "json"].contains(&&*ending));
    if !options.parameters.is_empty() && !is_game_file {
        return refuse("this kind of file has no parameters to set");
    }
    if options.column_payoffs.is_some() && !is_matrix {
        return refuse("a second player's matrix only goes with a matrix in CSV or .npy");
    }
    let loaded = match &*ending {
        "csv" | "tsv" if !options.roads.trips.is_empty() => {
            Loaded::Roads(road_tables::read(path, &options.roads)?)
        }
        "csv" | "tsv"
            if options.reading.is_none()
                && options.column_payoffs.is_none()
                && road_tables::has_links(path) =>
        {
            return Err(Fault::from(Cause::NoTrips).in_file(path));
        }
        _ if is_matrix => Loaded::Game(read_matrices(path, options)?),
        _ if is_game_file => game_file::read(path, options)?,
        "nfg" => nfg::read(path).map(|(game, names)| {
            Loaded::Game(NamedGame { game: AnyGame::Finite(game), names, start: None })
        })?,
        _ => Loaded::Roads(tntp::read_game(path, &options.roads)?),
    };
    match (loaded, options.reading) {
        (loaded, None) => Ok(loaded),
        (Loaded::Game(game), Some(reading)) => {
            reading.apply(game).map(Loaded::Game).map_err(|error| Fault::from(error).in_file(path))
        }
        (_, Some(_)) => refuse("this kind of game cannot be read as a matrix game"),
    }
}

fn read_matrices(path: &Path, options: &GameOptions) -> Result<NamedGame, FormatError> {
    let (matrix, names) = read_matrix(path)?;
    let Some(second_path) = &options.column_payoffs else {
        return one_matrix(matrix, names, options.reading).map_err(|fault| fault.in_file(path));
    };
    let (second, second_names) = read_matrix(second_path)?;
    let differ = |(a, b): (&Vec<String>, &Vec<String>)| is_reordering(a, b);
    let game = match names.strategies.iter().zip(&second_names.strategies).any(differ) {
        true => Err(Fault::whole("the two matrices list the strategies in different orders")),
        false => FiniteGame::bimatrix(matrix, second).map_err(Fault::from),
    };
    Ok(NamedGame {
        game: AnyGame::Finite(game.map_err(|fault| fault.in_file(second_path))?),
        names,
        start: None,
    })
}

/// The game of one `matrix`, whose rows and columns `names` labels.
pub(crate) fn one_matrix(
    matrix: Matrix,
    mut names: Names,
    reading: Option<Reading>,
) -> Result<NamedGame, Fault> {
    let game = match reading.ok_or(Cause::OneMatrix)? {
        Reading::ZeroSum => AnyGame::Finite(FiniteGame::zero_sum(matrix)?),
        Reading::Symmetric => {
            if matches!(&names.strategies[..], [rows, columns] if is_reordering(rows, columns)) {
                return Err(Fault::whole(
                    "the rows and the columns list the strategies in different orders",
                ));
            }
            let is_numeric = |labels: &[String]| {
                !labels.is_empty() && labels.iter().all(|label| label.parse::<f64>().is_ok())
            };
            if matches!(&names.strategies[..], [rows, columns] if rows != columns && is_numeric(rows) && is_numeric(columns))
            {
                return Err(Fault::whole(
                    "the empty top-left cell makes labels of the first row and column, and they differ; is a payoff missing?",
                ));
            }
            names.strategies.retain(|labels| !labels.is_empty());
            names.strategies.truncate(1);
            AnyGame::Symmetric(SymmetricGame::new(matrix)?)
        }
    };
    Ok(NamedGame { game, names, start: None })
}

fn is_reordering(first: &[String], second: &[String]) -> bool {
    let sorted = |labels: &[String]| std::collections::BTreeSet::from_iter(labels.to_vec());
    first != second && sorted(first) == sorted(second)
}
