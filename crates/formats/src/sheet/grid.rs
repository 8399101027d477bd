//! A rectangle of numbers, perhaps with a title, a header and row labels.

use super::numbers::{Content, Numbers};
use super::rows::Sheet;
use crate::error::Fault;

#[derive(Debug, Default)]
pub(crate) struct Grid {
    /// Row by row.
    pub values: Vec<f64>,
    pub width: usize,
    /// The line of each row.
    pub lines: Vec<usize>,
    /// Empty if there are none.
    pub row_labels: Vec<String>,
    /// Empty if there are none.
    pub column_labels: Vec<String>,
}

impl Grid {
    /// Whether the first row is 0, 1, 2, …, as in the header of a data frame that has no names.
    pub(crate) fn starts_by_counting(&self) -> bool {
        let is_bare = self.column_labels.is_empty() && self.row_labels.is_empty();
        is_bare
            && self.width > 1
            && self.values[..self.width]
                .iter()
                .zip(0..)
                .all(|(&value, column)| value == f64::from(column))
    }

    pub(crate) fn parse(sheet: Sheet, content: Content) -> Result<Self, Fault> {
        let (mut numbers, mut grid) = (Numbers::new(sheet, content)?, Self::default());
        while numbers.advance()? {
            grid.values.extend_from_slice(&numbers.values);
            grid.row_labels.extend(numbers.label().map(str::to_owned));
            grid.lines.push(numbers.line());
        }

        Ok(Self { width: numbers.values.len(), column_labels: numbers.column_labels, ..grid })
    }
}
