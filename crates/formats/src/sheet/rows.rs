//! Rows of cells, whatever separates them.

use csv::StringRecord;

use crate::error::Fault;

pub(crate) struct Sheet<'a> {
    text: &'a str,
    reader: csv::Reader<&'a [u8]>,
    row: Row,
    /// The bytes whose line endings `row.line` has counted.
    counted: usize,
}

#[derive(Clone)]
pub(crate) struct Row {
    pub line: usize,
    cells: StringRecord,
    separator: u8,
}

impl<'a> Sheet<'a> {
    pub(crate) fn new(text: &'a str) -> Self {
        let separator = separator(text);
        let mut builder = csv::ReaderBuilder::new();
        let reader = builder
            .has_headers(false)
            .flexible(true)
            .delimiter(separator)
            .from_reader(text.as_bytes());
        Self {
            text,
            reader,
            row: Row { line: 1, cells: StringRecord::new(), separator },
            counted: 0,
        }
    }

    /// The next row that has anything in it.
    pub(crate) fn next_row(&mut self) -> Result<Option<&Row>, Fault> {
        let row = &mut self.row;
        while self
            .reader
            .read_record(&mut row.cells)
            .map_err(|error| Fault::malformed(row.line, error.to_string()))?
        {
            // The reader's own count is off by the empty lines before a row.
            let rest =
                &self.text[row.cells.position().map_or(0, |position| position.byte() as usize)..];
            let start = self.text.len() - rest.trim_start_matches(['\r', '\n']).len();
            row.line += self.text.as_bytes()[self.counted..start]
                .iter()
                .filter(|&&byte| byte == b'\n')
                .count();
            self.counted = start;
            if row.separator == b' ' {
                row.cells = row.cells.iter().filter(|cell| !cell.is_empty()).collect();
            }
            if row.width() > 0 && !row.cell(0).starts_with("sep=") {
                return Ok(Some(row));
            }
        }
        Ok(None)
    }

    /// Passes over any title to the header, and gives the positions of the columns with these `names`.
    pub(crate) fn find_columns<const N: usize>(
        &mut self,
        names: [&str; N],
    ) -> Result<[usize; N], Fault> {
        while let Some(row) = self.next_row()? {
            let found = names.map(|name| {
                (0..row.width()).find(|&column| row.cell(column).eq_ignore_ascii_case(name))
            });
            match found.iter().position(Option::is_none) {
                None => return Ok(found.map(Option::unwrap_or_default)),
                Some(missing) if 2 * found.iter().flatten().count() > N => {
                    return Err(Fault::malformed(
                        row.line,
                        format!("the header has no column `{}`", names[missing]),
                    ));
                }
                Some(_) => {}
            }
        }
        Err(Fault::whole(format!("found no header with the columns {}", names.join(", "))))
    }
}

/// The separator of the last rows, which are past any title. A semicolon or a tab outranks a comma,
/// which may then be a decimal one.
fn separator(text: &str) -> u8 {
    let last_rows = text.lines().rev().filter(|line| line.contains(char::is_alphanumeric)).take(2);
    let unquoted: Vec<String> =
        last_rows.map(|line| line.split('"').step_by(2).collect()).collect();
    let is_used = |separator: char| unquoted.iter().any(|line| line.contains(separator));
    let is_spaced = unquoted.first().is_some_and(|line| line.trim().contains(' '));
    [b'\t', b';', b',']
        .into_iter()
        .find(|&separator| is_used(separator.into()))
        .unwrap_or(if is_spaced { b' ' } else { b',' })
}

impl Row {
    /// The cells up to the last that has anything in it.
    pub(crate) fn width(&self) -> usize {
        (0..self.cells.len())
            .rfind(|&column| !self.cell(column).is_empty())
            .map_or(0, |last| last + 1)
    }

    /// A cell's text, which is empty past the end of the row.
    #[inline]
    pub(crate) fn cell(&self, column: usize) -> &str {
        self.cells.get(column).unwrap_or_default().trim()
    }

    /// Whether a cell holds words, rather than a number, a broken number or nothing.
    pub(crate) fn is_label(&self, column: usize) -> bool {
        let cell = self.cell(column);
        let is_missing = ["", "na", "n/a", "null", "none", "-"]
            .iter()
            .any(|word| cell.eq_ignore_ascii_case(word))
            || cell.starts_with("#N")
            || cell.ends_with('!');
        !is_missing
            && self.parse(cell).is_none()
            && !cell.chars().all(|c| c.is_ascii_digit() || ",.-+/% ".contains(c))
    }

    /// The finite number in a cell.
    #[inline]
    pub(crate) fn number(&self, column: usize) -> Result<f64, Fault> {
        let cell = self.cell(column);
        let number = self.parse(cell).filter(|number| number.is_finite());
        number.ok_or_else(|| {
            Fault::expected(self.line, &format!("a finite number in column {}", column + 1), cell)
        })
    }

    /// Whether a cell's comma is a decimal one.
    pub(crate) fn has_decimal_comma(&self, column: usize) -> bool {
        self.separator != b',' && self.cell(column).contains(',')
    }

    #[inline]
    fn parse(&self, cell: &str) -> Option<f64> {
        fast_float2::parse(cell).ok().or_else(|| {
            let plain = cell.replace('−', "-");
            fast_float2::parse(if self.separator == b',' { plain } else { plain.replace(',', ".") })
                .ok()
        })
    }
}
