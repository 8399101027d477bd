//! Results as CSV tables. Numbers are written in full, so that they read back exactly.
//!
//! Classes, links, players and strategies are counted from 1, as in a spreadsheet.

use std::io::{self, Write};
use std::path::Path;

use gamedyn_core::Trajectory;
use gamedyn_games::congestion::{Network, NodeId, PairCost, Route};
use serde::Deserialize;

use crate::error::Fault;
use crate::{FormatError, file};

/// Writes a row for each link, in the network's order: `from,to`, then the named `columns`.
pub fn write_links(
    path: impl AsRef<Path>,
    network: &Network,
    columns: &[(&str, &[f64])],
) -> Result<(), FormatError> {
    let header = ["from", "to"].into_iter().chain(columns.iter().map(|&(name, _)| name));
    write_table(path.as_ref(), header, 0..network.links().len(), |table, link| {
        network.end_ids(link).iter().try_for_each(|id| table.integer(id.0))?;
        columns.iter().try_for_each(|(name, values)| match values.get(link) {
            Some(&value) => table.number(value),
            None => Err(io::Error::other(format!("the column `{name}` has too few values"))),
        })
    })
}

/// Writes `origin,destination,class,demand,cost` for each pair.
pub fn write_pairs(
    path: impl AsRef<Path>,
    pairs: impl IntoIterator<Item = PairCost>,
) -> Result<(), FormatError> {
    let header = ["origin", "destination", "class", "demand", "cost"];
    write_table(path.as_ref(), header, pairs, |table, PairCost { class, trip, cost }| {
        [trip.origin.0, trip.destination.0, class as u64 + 1]
            .into_iter()
            .try_for_each(|n| table.integer(n))?;
        [trip.rate, cost].into_iter().try_for_each(|value| table.number(value))
    })
}

/// Writes `origin,destination,class,flow,cost,nodes,links` for each route.
///
/// The last two are lists with spaces between. Links tell parallel roads apart.
pub fn write_routes(
    path: impl AsRef<Path>,
    routes: impl IntoIterator<Item = Route>,
) -> Result<(), FormatError> {
    let header = ["origin", "destination", "class", "flow", "cost", "nodes", "links"];
    write_table(path.as_ref(), header, routes, |table, route| {
        let ends = route.ends().ok_or_else(|| io::Error::other("a route has no nodes"))?;
        [ends[0].0, ends[1].0, route.class as u64 + 1]
            .into_iter()
            .try_for_each(|n| table.integer(n))?;
        [route.flow, route.cost].into_iter().try_for_each(|value| table.number(value))?;
        table.list(route.nodes.iter().map(|id| id.0))?;
        table.list(route.links.iter().map(|&link| link as u64 + 1))
    })
}

/// Reads what [`write_routes`] wrote.
pub fn read_routes(path: impl AsRef<Path>) -> Result<Vec<Route>, FormatError> {
    #[derive(Deserialize)]
    struct Row<'a> {
        class: std::num::NonZeroUsize,
        flow: f64,
        cost: f64,
        nodes: &'a str,
        links: &'a str,
    }
    file::read(path.as_ref(), |text| {
        let mut reader =
            csv::ReaderBuilder::new().trim(csv::Trim::All).from_reader(text.as_bytes());
        let header = reader.headers().map_err(csv_fault)?.clone();
        let needed = ["class", "flow", "cost", "nodes", "links"];
        if let Some(name) = needed.iter().find(|&&name| !header.iter().any(|column| column == name))
        {
            let found = header.iter().collect::<Vec<_>>().join(",");
            return Err(Fault::expected(1, &format!("a column `{name}`, between commas"), &found));
        }
        let (mut record, mut routes) = (csv::StringRecord::new(), Vec::new());
        while reader.read_record(&mut record).map_err(csv_fault)? {
            if record.iter().all(str::is_empty) {
                continue;
            }
            let line = record.position().map_or(0, |position| position.line() as usize);
            let row: Row = record.deserialize(Some(&header)).map_err(csv_fault)?;
            let list = |text: &str| -> Result<Vec<u64>, Fault> {
                let whole = |word: &str| {
                    word.parse().map_err(|_| Fault::expected(line, "a whole number", word))
                };
                text.split_ascii_whitespace().map(whole).collect()
            };
            let nodes: Vec<NodeId> = list(row.nodes)?.into_iter().map(NodeId).collect();
            let links: Vec<usize> =
                list(row.links)?.iter().map(|&link| (link as usize).wrapping_sub(1)).collect();
            if nodes.len() != links.len() + 1 || !(0.0..f64::INFINITY).contains(&row.flow) {
                let message = "a route needs a flow of 0 or more, and one more node than links";
                return Err(Fault::malformed(line, message.to_owned()));
            }
            routes.push(Route {
                class: row.class.get() - 1,
                flow: row.flow,
                cost: row.cost,
                nodes,
                links,
            });
        }
        Ok(routes)
    })
}

/// Writes `time`, then a column `x<player>_<strategy>` for each coordinate, for each sample.
pub fn write_trajectory(
    path: impl AsRef<Path>,
    trajectory: &Trajectory,
) -> Result<(), FormatError> {
    let mut header = vec!["time".to_owned()];
    if let Some((_, profile)) = trajectory.samples().first() {
        for (player, strategy) in (1..).zip(profile.strategies()) {
            header.extend((1..=strategy.len()).map(|index| format!("x{player}_{index}")));
        }
    }
    write_table(path.as_ref(), header, trajectory.samples(), |table, (time, profile)| {
        std::iter::once(time).chain(profile.flat()).try_for_each(|&value| table.number(value))
    })
}

fn csv_fault(error: csv::Error) -> Fault {
    let line = error.position().map_or(1, |position| position.line() as usize);
    match error.kind() {
        csv::ErrorKind::Deserialize { err, .. } => Fault::malformed(line, err.to_string()),
        _ => Fault::malformed(line, error.to_string()),
    }
}

fn write_table<Row>(
    path: &Path,
    header: impl IntoIterator<Item: AsRef<[u8]>>,
    rows: impl IntoIterator<Item = Row>,
    mut write_row: impl FnMut(&mut Table, Row) -> io::Result<()>,
) -> Result<(), FormatError> {
    file::write(path, |out| {
        let mut table = Table { writer: csv::Writer::from_writer(out), list: String::new() };
        table.writer.write_record(header)?;
        for row in rows {
            write_row(&mut table, row)?;
            table.writer.write_record(None::<&[u8]>)?;
        }
        table.writer.flush()
    })
}

struct Table<'a> {
    writer: csv::Writer<&'a mut dyn Write>,
    list: String,
}

impl Table<'_> {
    fn number(&mut self, value: f64) -> io::Result<()> {
        Ok(self.writer.write_field(ryu::Buffer::new().format(value))?)
    }

    fn integer(&mut self, value: u64) -> io::Result<()> {
        Ok(self.writer.write_field(itoa::Buffer::new().format(value))?)
    }

    fn list(&mut self, values: impl Iterator<Item = u64>) -> io::Result<()> {
        self.list.clear();
        values.for_each(|value| self.list.extend([itoa::Buffer::new().format(value), " "]));
        Ok(self.writer.write_field(self.list.trim_end())?)
    }
}
