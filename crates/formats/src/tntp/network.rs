//! The network file: a row for each link.

use gamedyn_games::congestion::{Latency, Link, Network, NodeId};
use rayon::prelude::*;

use super::columns::{Columns, split_row};
use super::fields::{node_id, number, numbered_lines, split_comment};
use super::metadata::Metadata;
use crate::Cause;
use crate::error::Fault;
use crate::roads::{Factors, at_link};

type Row = (NodeId, NodeId, Link);

pub(super) struct NetworkFile {
    pub network: Network,
    pub factors: Factors,
    /// The line of each link.
    pub lines: Vec<usize>,
}

pub(super) fn parse(text: &str) -> Result<NetworkFile, Fault> {
    let metadata = Metadata::parse(text)?;
    if metadata.has_origins() {
        return Err(Cause::WrongKind { expected: "network", found: "trips" }.into());
    }
    let rows: Vec<(usize, &str)> = numbered_lines(metadata.body, metadata.body_line).collect();
    let (mut links, mut lines) = (Vec::with_capacity(rows.len()), Vec::with_capacity(rows.len()));
    if let Some((line, row)) = records(&rows).next() {
        let columns = Columns::new(&metadata, row, line)?;
        let parts: Vec<_> = rows.par_chunks(1024).map(|rows| read_links(rows, &columns)).collect();
        for part in parts {
            for (line, link) in part? {
                lines.push(line);
                links.push(link);
            }
        }
    }
    let found = links.len() as f64;
    if let Some(declared) = metadata.links.filter(|&declared| found < declared) {
        return Err(Cause::CutShort { what: "links", declared, found }.into());
    }
    if links.is_empty() {
        return Err(Fault::whole("the file has no links"));
    }
    let first_through = metadata.first_through_node.unwrap_or(NodeId(0));
    let network = Network::new(links).map_err(|error| at_link(error, &lines))?;
    let network = network.with_zones(|id| id < first_through);
    Ok(NetworkFile { network, factors: metadata.factors, lines })
}

/// The data of each link in `lines`, with its line. A semicolon ends it, and so does the line.
fn records<'a>(lines: &[(usize, &'a str)]) -> impl Iterator<Item = (usize, &'a str)> {
    let records = lines
        .iter()
        .flat_map(|&(line, text)| split_comment(text).0.split(';').map(move |row| (line, row)));
    records.filter(|(_, row)| !row.trim_ascii().is_empty())
}

fn read_links(lines: &[(usize, &str)], columns: &Columns) -> Result<Vec<(usize, Row)>, Fault> {
    let mut fields = Vec::new();
    let links = records(lines).map(|(line, row)| {
        split_row(row, columns.width, &mut fields);
        Ok((line, read_link(&fields, columns, line)?))
    });
    links.collect()
}

fn read_link(fields: &[&str], columns: &Columns, line: usize) -> Result<Row, Fault> {
    if fields.len() != columns.width {
        let (found, width) = (fields.len(), columns.width);
        return Err(Fault::malformed(
            line,
            format!("this row has {found} fields, and the first has {width}"),
        ));
    }
    let (from, to) =
        (node_id(fields[columns.ends[0]], line)?, node_id(fields[columns.ends[1]], line)?);
    let read = |column: usize, what| number(fields[column], line, what);
    let (capacity, b) = (read(columns.capacity, "the capacity")?, read(columns.b, "B")?);
    // A link that its capacity closes needs no time.
    let time = match fields[columns.time] {
        "" if capacity == 0.0 && b > 0.0 => f64::INFINITY,
        _ => read(columns.time, "the free-flow time")?,
    };
    let latency = Latency::Bpr { time, capacity, b, power: read(columns.power, "the power")? };
    let toll = columns.toll.filter(|&column| !fields[column].is_empty());
    let toll = toll.map_or(Ok(0.0), |column| read(column, "the toll"))?;
    Ok((from, to, Link { latency, toll, length: read(columns.length, "the length")? }))
}
