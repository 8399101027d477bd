//! Pivoting on the polyhedron {x ≥ 0, Gx ≥ h}, and the linear programs on it.
//!
//! The *variables* are the n columns' x, and after them the m rows' slacks Gx − h.

mod basis;
mod simplex;

pub(crate) use basis::Basis;
use gamedyn_core::Columns;
pub(crate) use simplex::minimize;

/// The matrix G, by what pivoting needs of it.
pub(crate) trait Constraints: Sync {
    /// The numbers of rows and of columns.
    fn shape(&self) -> [usize; 2];

    fn entry(&self, row: usize, column: usize) -> f64;

    /// Adds Σ weight·row to `sum`, over the `terms`: each a row's position and its weight.
    fn add_rows(&self, terms: &[(usize, f64)], sum: &mut [f64]);

    /// The same for columns.
    fn add_columns(&self, terms: &[(usize, f64)], sum: &mut [f64]);
}

/// A matrix with no structure, kept both ways round.
pub(crate) struct Dense {
    shape: [usize; 2],
    pub rows: Columns,
    pub columns: Columns,
}

impl Dense {
    pub(crate) fn from_fn(
        rows: usize,
        columns: usize,
        entry: impl Fn(usize, usize) -> f64,
    ) -> Self {
        Self {
            shape: [rows, columns],
            rows: Columns::from_fn(columns, rows, |column, row| entry(row, column)),
            columns: Columns::from_fn(rows, columns, entry),
        }
    }
}

impl Constraints for Dense {
    fn shape(&self) -> [usize; 2] {
        self.shape
    }

    fn entry(&self, row: usize, column: usize) -> f64 {
        self.columns.column(column)[row]
    }

    fn add_rows(&self, terms: &[(usize, f64)], sum: &mut [f64]) {
        self.rows.accumulate(terms.iter().copied(), sum);
    }

    fn add_columns(&self, terms: &[(usize, f64)], sum: &mut [f64]) {
        self.columns.accumulate(terms.iter().copied(), sum);
    }
}
