use std::ops::Index;

use crate::GameError;

/// A matrix of payoffs. `matrix[(row, column)]` is an entry, and an array of rows converts into one.
#[derive(Clone, Debug, PartialEq)]
pub struct Matrix {
    shape: [usize; 2],
    /// Column by column.
    entries: Vec<f64>,
}

impl Matrix {
    /// The matrix whose entry in each row and column is `entry(row, column)`.
    pub fn from_fn(
        rows: usize,
        columns: usize,
        mut entry: impl FnMut(usize, usize) -> f64,
    ) -> Self {
        let places = (0..columns).flat_map(|column| (0..rows).map(move |row| (row, column)));
        Self {
            shape: [rows, columns],
            entries: places.map(|(row, column)| entry(row, column)).collect(),
        }
    }

    /// The matrix with these rows, which must have equal lengths.
    pub fn from_rows(rows: &[impl AsRef<[f64]>]) -> Result<Self, GameError> {
        let columns = rows.first().map_or(0, |row| row.as_ref().len());
        rows.iter().try_for_each(|row| {
            GameError::check_length("entries in each row", columns, row.as_ref().len())
        })?;
        Ok(Self::from_fn(rows.len(), columns, |row, column| rows[row].as_ref()[column]))
    }

    /// The numbers of rows and of columns.
    pub fn shape(&self) -> [usize; 2] {
        self.shape
    }

    /// The transpose.
    pub fn transpose(&self) -> Self {
        Self::from_fn(self.shape[1], self.shape[0], |row, column| self[(column, row)])
    }

    pub(crate) fn into_columns(self) -> Vec<f64> {
        self.entries
    }
}

impl Index<(usize, usize)> for Matrix {
    type Output = f64;

    fn index(&self, (row, column): (usize, usize)) -> &f64 {
        &self.entries[column * self.shape[0]..][..self.shape[0]][row]
    }
}

impl<const ROWS: usize, const COLUMNS: usize> From<[[f64; COLUMNS]; ROWS]> for Matrix {
    fn from(rows: [[f64; COLUMNS]; ROWS]) -> Self {
        Self::from_fn(ROWS, COLUMNS, |row, column| rows[row][column])
    }
}

#[cfg(feature = "faer")]
impl From<faer::MatRef<'_, f64>> for Matrix {
    fn from(matrix: faer::MatRef<'_, f64>) -> Self {
        Self::from_fn(matrix.nrows(), matrix.ncols(), |row, column| matrix[(row, column)])
    }
}
