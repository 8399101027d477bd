//! Which field of a link's row holds what.

use super::metadata::Metadata;
use crate::error::Fault;

/// From, to, capacity, length, time, B, power, speed, toll and type.
const USUAL_WIDTH: usize = 10;
/// Rows may stop after the power.
const LEAST_WIDTH: usize = 7;

/// The positions of the fields.
#[derive(Debug)]
pub(super) struct Columns {
    pub width: usize,
    pub ends: [usize; 2],
    pub capacity: usize,
    pub length: usize,
    pub time: usize,
    pub b: usize,
    pub power: usize,
    pub toll: Option<usize>,
}

impl Columns {
    /// The columns that the header names, if it has a name for each field of the first `row`, and
    /// the usual ones otherwise.
    pub(super) fn new(metadata: &Metadata, row: &str, line: usize) -> Result<Self, Fault> {
        let header = metadata.column_names.to_lowercase();
        let header = header.trim_matches(|c: char| c == '~' || c == ';' || c.is_whitespace());
        let by_tabs = header.split('\t').map(str::trim).filter(|name| !name.is_empty()).collect();
        let splits: [Vec<&str>; 2] = [by_tabs, header.split_whitespace().collect()];
        let mut fields = Vec::new();
        split_row(row, USUAL_WIDTH.max(splits[0].len()), &mut fields);
        while fields.last() == Some(&"") && fields.len() != splits[0].len() {
            fields.pop();
        }
        let width = fields.len();
        if width < LEAST_WIDTH {
            let needed = "from, to, capacity, length, time, B and power, between tabs or spaces";
            return Err(Fault::malformed(
                line,
                format!("a link needs {needed}; this row has {width} fields"),
            ));
        }
        let toll = (width > 8 && !metadata.has_no_tolls).then_some(8);
        let usual =
            Self { width, ends: [0, 1], capacity: 2, length: 3, time: 4, b: 5, power: 6, toll };
        match splits.iter().find(|names| names.len() == width) {
            Some(names) => usual.renamed(names).ok_or_else(|| {
                let message = "the header moves some columns and leaves others unclear; name them capacity, length, time, b and power";
                Fault::malformed(line, message.to_owned())
            }),
            None => Ok(usual),
        }
    }

    /// Moves each column that has a known name. `None` if two then coincide.
    fn renamed(self, names: &[&str]) -> Option<Self> {
        let is_named = |column: usize, words: &[&str]| {
            names[column].split(|c: char| !c.is_alphabetic()).any(|word| words.contains(&word))
        };
        let find = |words: &[&str]| (2..names.len()).find(|&column| is_named(column, words));
        let is_reversed =
            is_named(0, &["term", "to", "head"]) && is_named(1, &["init", "from", "tail"]);
        let renamed = Self {
            width: self.width,
            ends: if is_reversed { [1, 0] } else { [0, 1] },
            capacity: find(&["capacity", "cap"]).unwrap_or(self.capacity),
            length: find(&["length", "distance", "dist"]).unwrap_or(self.length),
            time: find(&["time", "fft", "fftt", "ftime"]).unwrap_or(self.time),
            b: find(&["b", "alpha"]).unwrap_or(self.b),
            power: find(&["power", "beta"]).unwrap_or(self.power),
            toll: find(&["toll", "tolls"]),
        };
        let mut columns = [
            renamed.capacity,
            renamed.length,
            renamed.time,
            renamed.b,
            renamed.power,
            renamed.toll.unwrap_or(0),
        ];
        columns.sort_unstable();
        columns.is_sorted_by(|a, b| a < b).then_some(renamed)
    }
}

/// Splits a row at white space, unless that would hide an empty field between two tabs.
pub(super) fn split_row<'a>(row: &'a str, full: usize, fields: &mut Vec<&'a str>) {
    fields.clear();
    fields.extend(row.split_ascii_whitespace());
    if fields.len() < full {
        let mut by_tabs: Vec<&str> = row.trim_start().split('\t').map(str::trim).collect();
        while by_tabs.last() == Some(&"") && by_tabs.len() > full {
            by_tabs.pop();
        }
        if (fields.len() + 1..=full).contains(&by_tabs.len()) {
            *fields = by_tabs;
        }
    }
}
