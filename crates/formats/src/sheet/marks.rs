//! Whether the commas in a sheet's numbers are decimal ones.

use super::rows::Row;
use crate::error::Fault;

/// The marks seen within numbers, where a comma may be a decimal one or may group thousands.
#[derive(Default)]
pub(crate) struct Marks {
    has_point: bool,
    /// The first number with a comma, and its line.
    comma: Option<(usize, String)>,
    /// Whether some comma cannot be grouping thousands.
    is_decimal: bool,
}

impl Marks {
    #[inline]
    pub(crate) fn note(&mut self, row: &Row, column: usize) -> Result<(), Fault> {
        let cell = row.cell(column);
        self.has_point = self.has_point || cell.contains('.');
        if !self.is_decimal
            && let Some((whole, rest)) = cell.trim_start_matches(['-', '−']).split_once(',')
        {
            self.comma.get_or_insert_with(|| (row.line, cell.to_owned()));
            self.is_decimal =
                rest.len() != 3 || whole.len() > 3 || !whole.starts_with(|digit| digit != '0');
        }
        let what = "decimal points or decimal commas, not both, and no grouping of thousands";
        if self.has_point && self.comma.is_some() {
            Err(Fault::expected(row.line, what, cell))
        } else {
            Ok(())
        }
    }

    pub(crate) fn finish(&self) -> Result<(), Fault> {
        let Some((line, cell)) = self.comma.as_ref().filter(|_| !self.is_decimal) else {
            return Ok(());
        };
        let message = format!(
            "the comma in `{cell}` could be a decimal one or could group thousands; write it with a point, or with neither"
        );
        Err(Fault::malformed(*line, message))
    }
}
