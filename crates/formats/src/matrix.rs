use std::path::Path;

use gamedyn_games::{Matrix, Names};

use crate::array::Array;
use crate::error::Fault;
use crate::sheet::{COLUMN_NUMBERS, Content, Grid, Sheet};
use crate::{FormatError, file};

/// Reads a matrix from `.npy` or CSV, with its row and column labels as two players' strategies.
pub fn read_matrix(path: impl AsRef<Path>) -> Result<(Matrix, Names), FormatError> {
    let path = path.as_ref();
    if file::ending(path) == "npy" {
        let array = Array::read(path)?;
        return array
            .to_matrix()
            .map(|matrix| (matrix, Names::default()))
            .map_err(|fault| fault.in_file(path));
    }
    Sheet::read(path, |sheet| {
        let grid = Grid::parse(sheet, Content::Matrix)?;
        let is_ambiguous = grid.starts_by_counting() && grid.lines.len() == grid.width + 1;
        let Grid { values, width, lines, row_labels, column_labels } = grid;
        if is_ambiguous {
            return Err(Fault::malformed(lines[0], COLUMN_NUMBERS.to_owned()));
        }
        let matrix =
            Matrix::from_fn(lines.len(), width, |row, column| values[row * width + column]);
        Ok((matrix, Names { strategies: vec![row_labels, column_labels], ..Names::default() }))
    })
}

impl Array {
    pub(crate) fn to_matrix(&self) -> Result<Matrix, Fault> {
        match self.shape[..] {
            [rows, columns] => {
                Ok(Matrix::from_fn(rows, columns, |row, column| self.values[column * rows + row]))
            }
            _ => Err(Fault::whole(format!(
                "expected a matrix, found an array of the shape {:?}",
                self.shape
            ))),
        }
    }
}
