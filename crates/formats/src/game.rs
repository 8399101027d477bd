//! Any file of a game.

use std::path::{Path, PathBuf};

use gamedyn_core::Profile;
use gamedyn_games::{AnyGame, NamedGame, Names, NonlinearGame};

use crate::error::Fault;
use crate::reading::read_matrices;
use crate::{
    Cause, FormatError, Reading, RoadOptions, Roads, file, game_file, nfg, road_tables, tntp,
};

/// How to read a game.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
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

impl GameOptions {
    /// Sets [`reading`](Self::reading).
    pub fn reading(self, reading: impl Into<Option<Reading>>) -> Self {
        Self { reading: reading.into(), ..self }
    }

    /// Sets [`column_payoffs`](Self::column_payoffs).
    pub fn column_payoffs(self, path: impl Into<Option<PathBuf>>) -> Self {
        Self { column_payoffs: path.into(), ..self }
    }

    /// Sets [`parameters`](Self::parameters).
    pub fn parameters(self, values: impl Into<Vec<(String, f64)>>) -> Self {
        Self { parameters: values.into(), ..self }
    }

    /// Sets [`roads`](Self::roads).
    pub fn roads(self, roads: RoadOptions) -> Self {
        Self { roads, ..self }
    }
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
#[non_exhaustive]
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
        _ if is_matrix => {
            Loaded::Game(read_matrices(path, options.column_payoffs.as_deref(), options.reading)?)
        }
        _ if is_game_file => game_file::read(path, options)?,
        "nfg" => nfg::read(path).map(|(game, names)| {
            Loaded::Game(NamedGame { game: AnyGame::Finite(game), names, start: None })
        })?,
        _ => Loaded::Roads(tntp::read(path, &options.roads)?),
    };
    match (loaded, options.reading) {
        (loaded, None) => Ok(loaded),
        (Loaded::Game(game), Some(reading)) => {
            reading.apply(game).map(Loaded::Game).map_err(|error| Fault::from(error).in_file(path))
        }
        (_, Some(_)) => refuse("this kind of game cannot be read as a matrix game"),
    }
}
