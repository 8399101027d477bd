//! Which field of a link's row holds what.

use crate::error::Fault;

/// From, to, capacity, length, time, B, power, speed, toll and type.
const USUAL_WIDTH: usize = 10;
/// Rows may stop after the power.
const LEAST_WIDTH: usize = 7;

/// The positions of the fields after the two nodes.
#[derive(Debug)]
pub(super) struct Columns {
    pub width: usize,
    pub capacity: usize,
    pub length: usize,
    pub time: usize,
    pub b: usize,
    pub power: usize,
    pub toll: Option<usize>,
}

impl Columns {
    /// The columns that `header` names if it names them one by one, and the usual ones otherwise.
    pub(super) fn new(header: &str, width: usize, line: usize) -> Result<Self, Fault> {
        if width < LEAST_WIDTH {
            let needed = "from, to, capacity, length, time, B and power, between tabs or spaces";
            return Err(Fault::malformed(
                line,
                format!("a link needs {needed}; this row has {width} fields"),
            ));
        }
        let header = header.to_lowercase();
        let header = header.trim_matches(|c: char| c == '~' || c == ';' || c.is_whitespace());
        let by_tabs = header.split('\t').map(str::trim).filter(|name| !name.is_empty()).collect();
        let splits: [Vec<&str>; 2] = [by_tabs, header.split_whitespace().collect()];
        let named =
            splits.iter().find(|names| names.len() == width).and_then(|names| Self::named(names));
        let has_toll =
            header.contains("toll") || !(header.contains("critical") || header.contains("lanes"));
        let toll = (width > 8 && has_toll).then_some(8);
        Ok(named.unwrap_or(Self { width, capacity: 2, length: 3, time: 4, b: 5, power: 6, toll }))
    }

    fn named(names: &[&str]) -> Option<Self> {
        let find = |words: &[&str]| {
            let has_word =
                |name: &&str| name.split(|c: char| !c.is_alphabetic()).any(|w| words.contains(&w));
            names.iter().position(has_word)
        };
        Some(Self {
            width: names.len(),
            capacity: find(&["capacity"])?,
            length: find(&["length"])?,
            time: find(&["time", "fft", "fftt", "ftime"])?,
            b: find(&["b", "alpha"])?,
            power: find(&["power", "beta"])?,
            toll: find(&["toll", "tolls"]),
        })
    }
}

/// Splits a row at white space, unless that would hide an empty field between two tabs.
pub(super) fn split_row<'a>(row: &'a str, width: Option<usize>, fields: &mut Vec<&'a str>) {
    fields.clear();
    fields.extend(row.split_ascii_whitespace());
    let full = width.unwrap_or(USUAL_WIDTH);
    if fields.len() < full {
        let mut by_tabs: Vec<&str> = row.trim_start().split('\t').map(str::trim).collect();
        while by_tabs.last() == Some(&"") && (width.is_none() || by_tabs.len() > full) {
            by_tabs.pop();
        }
        if (fields.len() + 1..=full).contains(&by_tabs.len()) {
            *fields = by_tabs;
        }
    }
}
