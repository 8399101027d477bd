//! TNTP files for other programs to read.

use std::io;
use std::path::Path;

use gamedyn_games::congestion::{Class, Latency, Network};

use crate::{FormatError, file};

/// Writes a network file. Its latencies must be BPR curves, and its zones its lowest ids.
pub fn write_network(path: impl AsRef<Path>, network: &Network) -> Result<(), FormatError> {
    file::write(path.as_ref(), |out| {
        let ids = |zones: bool| {
            let nodes = network.nodes().iter().zip(network.zones());
            nodes.filter(move |(_, is_zone)| **is_zone == zones).map(|(id, _)| id.0)
        };
        // Other programs index by id. Where all nodes can be crossed, any may be a zone.
        let (last_zone, last_node) =
            (ids(true).max(), ids(true).chain(ids(false)).max().unwrap_or(0));
        let first_through =
            last_zone.map_or(u64::from(ids(false).all(|id| id > 0)), |id| id.saturating_add(1));
        if ids(false).any(|id| Some(id) < last_zone) {
            return Err(io::Error::other("TNTP needs the zones to have the lowest ids"));
        }
        writeln!(out, "<NUMBER OF ZONES> {}", last_zone.unwrap_or(last_node))?;
        writeln!(out, "<NUMBER OF NODES> {last_node}")?;
        writeln!(out, "<FIRST THRU NODE> {first_through}")?;
        writeln!(out, "<NUMBER OF LINKS> {}\n<END OF METADATA>\n", network.links().len())?;
        writeln!(out, "~\tfrom\tto\tcapacity\tlength\ttime\tb\tpower\tspeed\ttoll\ttype\t;")?;
        for (index, link) in network.links().iter().enumerate() {
            let [from, to] = network.end_ids(index);
            let Latency::Bpr { time, capacity, b, power } = link.latency else {
                return Err(io::Error::other(format!(
                    "the link from {from} to {to} is not a BPR curve"
                )));
            };
            let (length, toll) = (link.length, link.toll);
            writeln!(
                out,
                "\t{from}\t{to}\t{capacity:?}\t{length:?}\t{time:?}\t{b:?}\t{power:?}\t0\t{toll:?}\t1\t;"
            )?;
        }
        Ok(())
    })
}

/// Writes a trips file with the class's factors. The format has no place for car equivalents.
pub fn write_trips(path: impl AsRef<Path>, class: &Class) -> Result<(), FormatError> {
    file::write(path.as_ref(), |out| {
        let zones = class.trips.iter().map(|trip| trip.origin.max(trip.destination).0).max();
        let total = class.trips.iter().fold(0.0, |total, trip| total + trip.rate);
        writeln!(out, "<NUMBER OF ZONES> {}\n<TOTAL OD FLOW> {total:?}", zones.unwrap_or(0))?;
        writeln!(out, "<TOLL FACTOR> {:?}", class.toll_factor)?;
        writeln!(out, "<DISTANCE FACTOR> {:?}\n<END OF METADATA>", class.distance_factor)?;
        for block in class.trips.chunk_by(|a, b| a.origin == b.origin) {
            writeln!(out, "\nOrigin {}", block[0].origin)?;
            for row in block.chunks(5) {
                row.iter().try_for_each(|trip| {
                    write!(out, "\t{} : {:?};", trip.destination, trip.rate)
                })?;
                writeln!(out)?;
            }
        }
        Ok(())
    })
}
