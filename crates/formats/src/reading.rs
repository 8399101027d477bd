//! The games that one matrix, or a pair of them, stands for.

use std::path::Path;

use gamedyn_games::{AnyGame, FiniteGame, GameError, Matrix, NamedGame, Names, SymmetricGame};

use crate::error::Fault;
use crate::{Cause, FormatError, read_matrix};

/// The game that one matrix A stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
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

/// The game of the matrix at `path`, with the `second` player's or in a `reading`.
pub(crate) fn read_matrices(
    path: &Path,
    second: Option<&Path>,
    reading: Option<Reading>,
) -> Result<NamedGame, FormatError> {
    let (matrix, names) = read_matrix(path)?;
    let Some(second_path) = second else {
        return one_matrix(matrix, names, reading).map_err(|fault| fault.in_file(path));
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
