//! A rectangle of numbers, perhaps with a title, a header and row labels.

use super::rows::{Row, Sheet};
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

    pub(crate) fn parse(text: &str) -> Result<Self, Fault> {
        let mut sheet = Sheet::new(text);
        let mut header: Option<Row> = None;
        let first = loop {
            let row =
                sheet.next_row()?.ok_or_else(|| Fault::whole("the file has no rows of numbers"))?;
            let labels = (0..row.width()).filter(|&column| row.is_label(column)).count();
            // A row of data has at most one label, at its start. An empty corner marks numeric labels.
            let is_data = labels == usize::from(row.is_label(0))
                && row.width() > labels
                && !row.cell(0).is_empty();
            let has_header = header.as_ref().is_some_and(|header| header.width() >= row.width());
            if is_data || (has_header && labels == 0) {
                break row.clone();
            }
            let first = usize::from(row.is_label(0));
            if 2 * (labels - first) <= row.width() - first && !row.cell(0).is_empty() {
                // Half numbers or more: a row of data, and this names the cell at fault.
                (first..row.width()).try_for_each(|column| row.number(column).map(drop))?;
            }
            // A lone cell under a header is the name of a data frame's index.
            if row.width() > 1 || header.as_ref().is_none_or(|header| header.width() == 1) {
                header = Some(row.clone());
            }
        };
        let header = header.filter(|header| header.width() + 1 >= first.width());
        let has_corner = header
            .as_ref()
            .is_some_and(|header| ["", "index", "Unnamed: 0"].contains(&header.cell(0)));
        let skipped = usize::from(has_corner || first.is_label(0));
        let mut grid = Self { width: first.width() - skipped, ..Self::default() };
        if let Some(header) = header.filter(|header| has_corner || header.width() >= grid.width) {
            // R leaves the corner out altogether.
            let start = if header.width() == grid.width && !has_corner { 0 } else { skipped };
            grid.column_labels =
                (start..header.width()).map(|column| header.cell(column).to_owned()).collect();
            grid.width = grid.width.max(grid.column_labels.len());
        }
        let mut marks = Marks::default();
        grid.push(&first, skipped, &mut marks)?;
        while let Some(row) = sheet.next_row()? {
            // Without a header, one mistyped number must not turn its column into labels.
            if skipped > 0 && grid.column_labels.is_empty() && !row.is_label(0) {
                return Err(Fault::expected(
                    row.line,
                    &format!("a label in column 1, as line {} has", first.line),
                    row.cell(0),
                ));
            }
            grid.push(row, skipped, &mut marks)?;
        }
        Ok(grid)
    }

    fn push(&mut self, row: &Row, skipped: usize, marks: &mut Marks) -> Result<(), Fault> {
        if row.width() > skipped + self.width || self.width == 0 {
            let message = format!(
                "this row has {} numbers, and the first has {}",
                row.width() - skipped,
                self.width
            );
            return Err(Fault::malformed(row.line, message));
        }
        for column in skipped..skipped + self.width {
            self.values.push(row.number(column)?);
            marks.note(row, column)?;
        }
        self.row_labels.extend((skipped > 0).then(|| row.cell(0).to_owned()));
        self.lines.push(row.line);
        Ok(())
    }
}

/// The marks seen within numbers. If there are both, one of them groups thousands.
#[derive(Default)]
struct Marks {
    has_point: bool,
    has_comma: bool,
}

impl Marks {
    #[inline]
    fn note(&mut self, row: &Row, column: usize) -> Result<(), Fault> {
        self.has_point = self.has_point || row.cell(column).contains('.');
        self.has_comma = self.has_comma || row.has_decimal_comma(column);
        match self.has_point && self.has_comma {
            true => Err(Fault::expected(
                row.line,
                "decimal points or decimal commas, not both, and no grouping of thousands",
                row.cell(column),
            )),
            false => Ok(()),
        }
    }
}
