//! Results as CSV tables. Numbers are written in full, so that they read back exactly.
//!
//! Classes, links, players and strategies are counted from 1, as in a spreadsheet.

use std::io::{self, Write};
use std::path::Path;

use gamedyn_core::{Layout, Profile, Trajectory};
use gamedyn_games::Names;
use gamedyn_games::congestion::{Network, NodeId, PairCost, Route};

use crate::error::Fault;
use crate::headers::{as_text, column_names};
pub use crate::sequences::{PayoffRows, read_profiles};
use crate::sheet::{Sheet, whole_number};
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

/// Reads what [`write_routes`] wrote. It may have a column with the format's [`version`](crate::VERSION).
pub fn read_routes(path: impl AsRef<Path>) -> Result<Vec<Route>, FormatError> {
    Sheet::read(path.as_ref(), |mut sheet| {
        let [class, flow, cost, nodes, links] =
            sheet.find_columns(["class", "flow", "cost", "nodes", "links"])?;
        let (version, mut routes) = (sheet.row.find("version"), Vec::new());
        while let Some(row) = sheet.next_row()? {
            version.map_or(Ok(()), |column| file::check_version(row.number(column)?))?;
            let list = |column: usize| -> Result<Vec<u64>, Fault> {
                let whole = |word: &str| {
                    whole_number(word)
                        .ok_or_else(|| Fault::expected(row.line, "a whole number", word))
                };
                row.cell(column).split_ascii_whitespace().map(whole).collect()
            };
            let index = |number: u64| (number as usize).wrapping_sub(1);
            let nodes: Vec<NodeId> = list(nodes)?.into_iter().map(NodeId).collect();
            let links: Vec<usize> = list(links)?.into_iter().map(index).collect();
            let (flow, cost) = (row.number(flow)?, row.number(cost)?);
            match list(class)?[..] {
                [class] if class > 0 && nodes.len() == links.len() + 1 && flow >= 0.0 => {
                    routes.push(Route { class: index(class), flow, cost, nodes, links })
                }
                _ => {
                    let message = "a route needs a class from 1, a flow of 0 or more, and one more node than links";
                    return Err(Fault::malformed(row.line, message.to_owned()));
                }
            }
        }
        Ok(routes)
    })
}

/// Writes a header, then a row for each profile.
pub fn write_profiles(
    path: impl AsRef<Path>,
    layout: &Layout,
    names: &Names,
    profiles: &[Profile],
) -> Result<(), FormatError> {
    write_table(path.as_ref(), column_names(layout, names), profiles, |table, profile| {
        profile.flat().iter().try_for_each(|&value| table.number(value))
    })
}

/// Writes a header, then a row for each profile, after some columns of text with these `titles`.
pub fn write_labeled_profiles<'a>(
    path: impl AsRef<Path>,
    layout: &Layout,
    names: &Names,
    titles: &[&str],
    rows: impl IntoIterator<Item = (Vec<String>, &'a Profile)>,
) -> Result<(), FormatError> {
    let header = titles.iter().map(|&title| title.to_owned()).chain(column_names(layout, names));
    write_rows(
        path,
        header,
        rows.into_iter().map(|(labels, profile)| (labels, profile.flat().to_vec())),
    )
}

/// Writes `time`, then a column for each coordinate, for each sample.
pub fn write_trajectory(
    path: impl AsRef<Path>,
    names: &Names,
    trajectory: &Trajectory,
) -> Result<(), FormatError> {
    let columns =
        trajectory.samples().first().map(|(_, profile)| column_names(profile.layout(), names));
    let header = std::iter::once("time".to_owned()).chain(columns.into_iter().flatten());
    write_table(path.as_ref(), header, trajectory.samples(), |table, (time, profile)| {
        std::iter::once(time).chain(profile.flat()).try_for_each(|&value| table.number(value))
    })
}

/// Writes a `header`, then `rows` that each have some cells of text and then numbers. NaN is left empty.
pub fn write_rows(
    path: impl AsRef<Path>,
    header: impl IntoIterator<Item: AsRef<str>>,
    rows: impl IntoIterator<Item = (Vec<String>, Vec<f64>)>,
) -> Result<(), FormatError> {
    let header = header.into_iter().map(|name| as_text(name.as_ref()));
    write_table(path.as_ref(), header, rows, |table, (labels, numbers)| {
        labels.iter().try_for_each(|label| table.writer.write_field(as_text(label)))?;
        numbers.iter().try_for_each(|&value| {
            if value.is_nan() { Ok(table.writer.write_field("")?) } else { table.number(value) }
        })
    })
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
