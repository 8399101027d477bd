//! A road network as CSV tables with named columns: its links, and the demand of each class.

use std::path::Path;

use gamedyn_games::congestion::{Class, Latency, Link, Network, Trip};

use crate::FormatError;
use crate::error::Fault;
use crate::roads::{Factors, RoadOptions, Roads, at_link};
use crate::sheet::{Marks, Row, Sheet, whole_number};

/// Each column's names, without case, spaces or underscores. The first is the usual one.
const FROM: &str = "from origin o source tail initnode fromnode fromnodeid anode";
const TO: &str = "to destination d target head termnode tonode tonodeid bnode";
const LINKS: [&str; 8] = [
    FROM,
    TO,
    "time freeflowtime fft t0",
    "capacity cap",
    "b alpha",
    "power beta",
    "toll",
    "length distance",
];
const DEMAND: [&str; 3] = [FROM, TO, "demand trips flow volume rate"];
/// A table must have up to this many of its first columns.
const REQUIRED: usize = 4;

/// Reads the links at `path`, and each of the trips files in the `options` as a table of demand.
pub(crate) fn read(path: &Path, options: &RoadOptions) -> Result<Roads, FormatError> {
    let (links, lines) = read_table(
        path,
        LINKS,
        |[from, to], [_, _, time, capacity, b, power, toll, length], _| {
            let [time, capacity, toll, length] =
                [time, capacity, toll, length].map(Option::unwrap_or_default);
            let latency =
                Latency::Bpr { time, capacity, b: b.unwrap_or(0.15), power: power.unwrap_or(4.0) };
            Ok((from, to, Link { latency, toll, length }))
        },
    )?;
    let classes = options.trips.iter().enumerate().map(|(index, path)| {
        let (trips, _) = read_table(path, DEMAND, |[from, to], [.., rate], line| {
            match rate.unwrap_or_default() {
                rate if rate < 0.0 => {
                    Err(Fault::malformed(line, format!("a demand cannot be {rate}")))
                }
                rate => Ok(Trip::new(from, to, rate)),
            }
        })?;
        options
            .adjust(index, Class::new(trips), Factors::NEUTRAL)
            .map_err(|error| Fault::from(error).in_file(path))
    });
    let classes = classes.collect::<Result<_, FormatError>>()?;
    Network::new(links)
        .and_then(|network| options.assemble(network, classes))
        .map_err(|error| at_link(error, &lines).in_file(path))
}

/// Whether the file at `path` has the header of a table of links.
pub(crate) fn has_links(path: &Path) -> bool {
    Sheet::read(path, |mut sheet| find_header(&mut sheet, LINKS)).is_ok()
}

/// What `build` makes of each row's two nodes, its numbers in the `columns` that there are, and its line.
fn read_table<const N: usize, T>(
    path: &Path,
    columns: [&str; N],
    build: impl Fn([u64; 2], [Option<f64>; N], usize) -> Result<T, Fault>,
) -> Result<(Vec<T>, Vec<usize>), FormatError> {
    Sheet::read(path, |mut sheet| {
        let (places, width) = find_header(&mut sheet, columns)?;
        let (mut rows, mut lines, mut marks) = (Vec::new(), Vec::new(), Marks::default());
        while let Some(row) = sheet.next_row()? {
            if row.width() > width {
                return Err(Fault::malformed(
                    row.line,
                    format!("this row has {} cells, and the header has {width}", row.width()),
                ));
            }
            let node = |side: usize| {
                let cell = row.cell(places[side].unwrap_or_default());
                whole_number(cell)
                    .ok_or_else(|| Fault::expected(row.line, "a node's whole number", cell))
            };
            let mut numbers = [None; N];
            for (number, &column) in numbers.iter_mut().zip(&places).skip(2) {
                *number = column
                    .map(|column| marks.note(row, column).and_then(|()| row.number(column)))
                    .transpose()?;
            }
            rows.push(build([node(0)?, node(1)?], numbers, row.line)?);
            lines.push(row.line);
        }
        if rows.is_empty() {
            return Err(Fault::whole("the table has no rows"));
        }
        marks.finish().map(|()| (rows, lines))
    })
}

/// Passes over any title. Gives the place of each of the `columns`, and the header's width.
fn find_header<const N: usize>(
    sheet: &mut Sheet,
    columns: [&str; N],
) -> Result<([Option<usize>; N], usize), Fault> {
    let usual = columns.map(|names| names.split(' ').next().unwrap_or_default());
    for _ in 0..20 {
        let Some(row) = sheet.next_row()? else { break };
        let found = columns.map(|names| matching(row, names));
        if found[..2].iter().any(Vec::is_empty) {
            continue;
        }
        return match (0..N).find(|&column| {
            found[column].len() > 1 || (column < REQUIRED && found[column].is_empty())
        }) {
            None => Ok((found.map(|places| places.first().copied()), row.width())),
            Some(column) => {
                let count = if found[column].is_empty() { "no" } else { "more than one" };
                Err(Fault::malformed(
                    row.line,
                    format!("the header has {count} column for `{}`", usual[column]),
                ))
            }
        };
    }
    Err(Fault::whole(format!(
        "found no header with the columns {}",
        usual[..REQUIRED.min(N)].join(", ")
    )))
}

/// The cells of `row` that have one of the `names`. A unit in brackets does not count.
fn matching(row: &Row, names: &str) -> Vec<usize> {
    let is_named = |&column: &usize| {
        let letters = row.cell(column).chars().take_while(|letter| !"([".contains(*letter));
        let name =
            String::from_iter(letters.filter(|letter| letter.is_alphanumeric())).to_lowercase();
        names.split(' ').any(|known| known == name)
    };
    (0..row.width()).filter(is_named).collect()
}
