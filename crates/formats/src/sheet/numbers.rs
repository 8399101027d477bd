//! The rows of numbers in a sheet, told apart from titles, headers and labels.

use super::marks::Marks;
use super::rows::{Row, Sheet};
use crate::error::Fault;

/// What a grid holds. Any numbers could be payoffs, so there a data frame's own are suspect.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Content {
    Profiles,
    Matrix,
    Rounds,
}

pub(crate) const COLUMN_NUMBERS: &str =
    "this row could be payoffs, or a data frame's column numbers; remove it, or add labels";

/// The names of a data frame's index, and those of a first column that numbers the rounds.
const INDEX: [&str; 3] = ["index", "Unnamed: 0", "level_0"];
const ROUND: [&str; 9] = ["round", "time", "t", "step", "period", "day", "month", "year", "date"];

/// The rows of a grid, one at a time.
pub(crate) struct Numbers {
    sheet: Sheet,
    content: Content,
    /// Empty if there are none.
    pub column_labels: Vec<String>,
    /// The current row.
    pub values: Vec<f64>,
    has_labels: bool,
    /// Whether only the first row's first cell says so.
    is_guess: bool,
    first_line: usize,
    /// Whether the first row is written `0`, `1`, `2` and so on.
    has_bare_count: bool,
    rows: usize,
    /// The number that the first column would have next, while it counts the rows.
    next_index: Option<f64>,
    marks: Marks,
}

impl Numbers {
    /// Reads up to the first row of numbers.
    pub(crate) fn new(mut sheet: Sheet, content: Content) -> Result<Self, Fault> {
        let header = find_header(&mut sheet)?;
        let first = &sheet.row;
        let header = header.filter(|header| header.width() + 1 >= first.width());
        let has_corner = header.as_ref().is_some_and(|header| {
            let mut names = [""]
                .iter()
                .chain(&INDEX)
                .chain(ROUND.iter().filter(|_| content == Content::Rounds));
            names.any(|name| header.cell(0).eq_ignore_ascii_case(name))
                || header.cell(0).contains('\\')
        });
        // R leaves the corner out altogether.
        let is_short = header
            .as_ref()
            .is_some_and(|header| header.width() > 1 && header.width() < first.width());
        let has_labels = has_corner || is_short || first.is_label(0);
        let (mut width, mut column_labels) = (first.width() - usize::from(has_labels), Vec::new());
        if let Some(header) = header.filter(|header| has_corner || header.width() >= width) {
            let start = usize::from(has_labels && (header.width() != width || has_corner));
            column_labels
                .extend((start..header.width()).map(|column| header.cell(column).to_owned()));
            width = width.max(column_labels.len());
            column_labels.last().map_or(Ok(()), |label| refuse_total(label, header.line))?;
            if let Some(name) = column_labels.iter().find(|label| INDEX.contains(&label.as_str())) {
                let message = format!(
                    "the column `{name}` looks like a second index; delete it, or rename it if it is data"
                );
                return Err(Fault::malformed(header.line, message));
            }
        }
        let has_bare_count =
            width > 1 && (0..width).all(|column| first.cell(column).parse() == Ok(column));
        let (values, first_line, marks) = (vec![0.0; width], first.line, Marks::default());
        Ok(Self {
            sheet,
            content,
            column_labels,
            values,
            has_labels,
            is_guess: has_labels && !has_corner && !is_short,
            first_line,
            has_bare_count,
            rows: 0,
            next_index: None,
            marks,
        })
    }

    pub(crate) fn line(&self) -> usize {
        self.sheet.row.line
    }

    /// The current row's label, if rows have them.
    pub(crate) fn label(&self) -> Option<&str> {
        self.has_labels.then(|| self.sheet.row.cell(0))
    }

    /// Moves to the next row, if there is one.
    pub(crate) fn advance(&mut self) -> Result<bool, Fault> {
        if self.rows > 0 && self.sheet.next_row()?.is_none() {
            return self.marks.finish().and(self.refuse_index()).map(|()| false);
        }
        let (row, skipped, width) =
            (&self.sheet.row, usize::from(self.has_labels), self.values.len());
        // One mistyped number must not turn its column into labels.
        let is_odd =
            || if self.column_labels.is_empty() { !row.is_label(0) } else { row.is_number(0) };
        if self.is_guess && is_odd() {
            let what = format!("a label in column 1, as line {} has", self.first_line);
            return Err(Fault::expected(row.line, &what, row.cell(0)));
        }
        if self.has_labels {
            refuse_total(row.cell(0), row.line)?;
        }
        if row.width() > skipped + width || width == 0 {
            let message = format!(
                "this row has {} numbers, and the first has {width}",
                row.width() - skipped
            );
            return Err(Fault::malformed(row.line, message));
        }
        if self.rows == 1 && self.follows_column_numbers() {
            return Err(Fault::malformed(self.first_line, COLUMN_NUMBERS.to_owned()));
        }
        for (value, column) in self.values.iter_mut().zip(skipped..) {
            *value = row.number(column)?;
            if self.sheet.dialect.separator != b',' {
                self.marks.note(row, column)?;
            }
        }
        let first = self.values[0];
        let counts = if self.rows == 0 {
            first == 0.0 || first == 1.0 || first >= 1000.0
        } else {
            self.next_index == Some(first)
        };
        (self.rows, self.next_index) = (self.rows + 1, counts.then_some(first + 1.0));
        Ok(true)
    }

    /// Whether the first row was a data frame's column numbers, which lack the decimals that this row has.
    fn follows_column_numbers(&self) -> bool {
        let (row, width) = (&self.sheet.row, self.values.len());
        self.content != Content::Profiles
            && self.column_labels.is_empty()
            && !self.has_labels
            && self.has_bare_count
            && (0..width).all(|column| row.cell(column).contains(['.', ',']))
            && (width > 2
                || self.content == Content::Rounds
                || (0..width).any(|column| row.cell(column).ends_with(".0")))
    }

    /// Refuses a named first column that has counted the rows, as a data frame's index does. In a square it is data.
    fn refuse_index(&self) -> Result<(), Fault> {
        let width = self.values.len();
        let is_suspect = self.content != Content::Profiles
            && !self.has_labels
            && self.next_index.is_some()
            && width > 1
            && self.rows != width
            && (self.rows > 2 || (self.rows == 2 && width == 3));
        match self.column_labels.first().filter(|_| is_suspect) {
            Some(name) => Err(Fault::malformed(
                self.first_line,
                format!(
                    "the column `{name}` counts the rows, so it could be an index or payoffs; rename it `index`, or put labels before it"
                ),
            )),
            None => Ok(()),
        }
    }
}

/// A spreadsheet's totals would pass for one more strategy or round.
fn refuse_total(label: &str, line: usize) -> Result<(), Fault> {
    match ["total", "totals", "sum", "grand total"]
        .iter()
        .any(|word| label.eq_ignore_ascii_case(word))
    {
        true => Err(Fault::malformed(
            line,
            format!(
                "`{label}` looks like a spreadsheet's totals; delete it, or rename it if it is data"
            ),
        )),
        false => Ok(()),
    }
}

/// Moves `sheet` to its first row of numbers, and gives the last row of text before that.
fn find_header(sheet: &mut Sheet) -> Result<Option<Row>, Fault> {
    let (mut header, mut is_quoted) = (None::<Row>, sheet.dialect.quotes_header);
    loop {
        let row =
            sheet.next_row()?.ok_or_else(|| Fault::whole("the file has no rows of numbers"))?;
        let labels = (0..row.width()).filter(|&column| row.is_label(column)).count();
        let first = usize::from(row.is_label(0));
        // An empty corner, or one such as `A\B`, marks labels, even numeric ones.
        let is_header = std::mem::take(&mut is_quoted)
            || row.cell(0).is_empty()
            || (header.is_none() && row.cell(0).contains('\\'));
        let has_header = header.as_ref().is_some_and(|header| header.width() >= row.width());
        // A row of data has at most one label, at its start.
        if (labels == first && row.width() > labels && !is_header) || (has_header && labels == 0) {
            return Ok(header);
        }
        if !is_header && (first == 0 || 2 * (labels - first) <= row.width() - first) {
            // It starts with a number, or is half numbers: a row of data, and this names the cell at fault.
            (first..row.width()).try_for_each(|column| row.number(column).map(drop))?;
        }
        // A lone cell under a header is the name of a data frame's index.
        if row.width() > 1 || header.as_ref().is_none_or(|header| header.width() == 1) {
            header = Some(row.clone());
        }
    }
}
