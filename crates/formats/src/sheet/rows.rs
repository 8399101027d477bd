//! Rows of cells, whatever separates them.

use std::fs::File;
use std::io::{BufRead, BufReader, Cursor, Read};
use std::path::Path;

use csv::{StringRecord, Terminator};
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::dialect::Dialect;
use crate::FormatError;
use crate::error::Fault;

/// A file that is read row by row, in constant memory.
pub(crate) struct Sheet {
    reader: csv::Reader<Box<dyn Read + Send>>,
    pub row: Row,
    pub dialect: Dialect,
}

#[derive(Clone)]
pub(crate) struct Row {
    pub line: usize,
    cells: StringRecord,
    dialect: Dialect,
}

impl Sheet {
    /// Hands the file at `path` to `parse`.
    pub(crate) fn read<T>(
        path: &Path,
        parse: impl FnOnce(Self) -> Result<T, Fault>,
    ) -> Result<T, FormatError> {
        Self::open(path).and_then(parse).map_err(|fault| fault.in_file(path))
    }

    pub(crate) fn open(path: &Path) -> Result<Self, Fault> {
        let mut decoder = DecodeReaderBytesBuilder::new();
        decoder.encoding(Some(encoding_rs::UTF_8)).bom_override(true);
        let (mut rest, mut head, mut lines) =
            (BufReader::new(decoder.build(File::open(path)?)), String::new(), 0);
        while (lines < 4 || head.len() < 1 << 16) && rest.read_line(&mut head)? > 0 {
            lines += 1;
        }
        // Some spreadsheets on a Mac end lines with a lone carriage return.
        let head = if head.contains('\n') { head } else { head.replace('\r', "\n") };
        let dialect = Dialect::of(&head);
        let source: Box<dyn Read + Send> =
            Box::new(Cursor::new(head).chain(rest).chain(&b"\n"[..]));
        let reader = csv::ReaderBuilder::new()
            .has_headers(false)
            .flexible(true)
            .delimiter(dialect.separator)
            .terminator(Terminator::Any(b'\n'))
            .from_reader(source);
        Ok(Self { reader, row: Row { line: 1, cells: StringRecord::new(), dialect }, dialect })
    }

    /// The next row that has anything in it, and is no comment.
    pub(crate) fn next_row(&mut self) -> Result<Option<&Row>, Fault> {
        let row = &mut self.row;
        while self
            .reader
            .read_record(&mut row.cells)
            .map_err(|error| Fault::malformed(row.line, error.to_string()))?
        {
            // The reader's count at the start of a row is off by the empty lines before it.
            row.line = self.reader.position().line() as usize - 1;
            let first = row.cells.get(0).unwrap_or_default().trim();
            if first.starts_with("sep=")
                || first.starts_with("# ")
                || (first == "#" && row.dialect.separator == b' ')
            {
                continue;
            }
            if row.dialect.separator == b' ' {
                row.cells = row.cells.iter().filter(|cell| !cell.is_empty()).collect();
            }
            let mut margin =
                row.cells.iter().take(row.dialect.margin).filter(|cell| !cell.trim().is_empty());
            if let Some(cell) = margin.next().filter(|_| row.width() > 1) {
                return Err(Fault::expected(
                    row.line,
                    "an empty cell left of the table, as in other rows",
                    cell,
                ));
            }
            if row.width() > 0 {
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
            let found = names.map(|name| row.find(name));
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

impl Row {
    /// The cells up to the last that has anything in it.
    pub(crate) fn width(&self) -> usize {
        (0..self.cells.len())
            .rfind(|&column| !self.cell(column).is_empty())
            .map_or(0, |last| last + 1)
    }

    /// The first column that holds `name`, in any letter case.
    pub(crate) fn find(&self, name: &str) -> Option<usize> {
        (0..self.width()).find(|&column| self.cell(column).eq_ignore_ascii_case(name))
    }

    /// A cell's text, which is empty past the end of the row.
    #[inline]
    pub(crate) fn cell(&self, column: usize) -> &str {
        self.cells.get(self.dialect.margin + column).unwrap_or_default().trim()
    }

    /// Whether a cell holds words, rather than a number, a broken number or nothing.
    pub(crate) fn is_label(&self, column: usize) -> bool {
        let cell = self.cell(column);
        let is_missing = ["", "na", "n/a", "null", "none", "-"]
            .iter()
            .any(|word| cell.eq_ignore_ascii_case(word))
            || cell.starts_with("#N")
            || cell.ends_with('!');
        let is_date = ['-', '/', '.'].iter().any(|&mark| {
            cell.split(mark).count() == 3 && cell.split(mark).any(|part| part.len() == 4)
        });
        !is_missing
            && self.parse(cell).is_none()
            && (is_date || !cell.chars().all(|c| c.is_ascii_digit() || ",.-+/% ".contains(c)))
    }

    /// Whether a cell holds a finite number.
    pub(crate) fn is_number(&self, column: usize) -> bool {
        self.parse(self.cell(column)).is_some_and(f64::is_finite)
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

    #[inline]
    fn parse(&self, cell: &str) -> Option<f64> {
        fast_float2::parse(cell).ok().or_else(|| {
            let plain = cell.replace('−', "-");
            fast_float2::parse(if self.dialect.separator == b',' {
                plain
            } else {
                plain.replace(',', ".")
            })
            .ok()
        })
    }
}
