//! A network file and its trips files, read together.

use std::fs;
use std::path::{Path, PathBuf};

use gamedyn_games::congestion::Class;
use rayon::prelude::*;

use super::network::{self, NetworkFile};
use super::trips::{self, TripsFile};
use crate::error::Fault;
use crate::roads::{Factors, RoadOptions, Roads, at_link};
use crate::{Cause, FormatError, file};

/// Reads the network file at `path`, and the trips on it.
pub fn read(path: impl AsRef<Path>, options: &RoadOptions) -> Result<Roads, FormatError> {
    let path = path.as_ref();
    let trips_paths = match &options.trips[..] {
        [] => Vec::from_iter(companion(path, "trips")),
        given => given.to_vec(),
    };
    let read_network = || {
        let file = file::read(path, network::parse)?;
        // Nearly every use of the game needs the index, and the other thread is still reading.
        file.network.hierarchy();
        Ok(file)
    };
    let read_trips = || trips_paths.par_iter().map(|path| file::read(path, trips::parse)).collect();
    let (network, trips): (_, Vec<_>) = rayon::join(read_network, read_trips);
    let NetworkFile { network, factors, lines } = network?;
    if trips.is_empty() {
        return Err(Fault::from(Cause::NoTrips).in_file(path));
    }

    let mut classes = Vec::new();
    for (index, file) in trips.into_iter().enumerate() {
        let TripsFile { trips, factors: own } = file?;
        let culprit = own.demand.map_or(path, |_| &trips_paths[index]);
        let class = options.adjust(index, Class::new(trips), own.or(factors).or(Factors::NEUTRAL));
        classes.push(class.map_err(|error| Fault::from(error).in_file(culprit))?);
    }
    options.assemble(network, classes).map_err(|error| at_link(error, &lines).in_file(path))
}

/// The node file beside the `network` file, if there is one.
pub fn node_file(network: impl AsRef<Path>) -> Option<PathBuf> {
    companion(network.as_ref(), "node")
}

/// The file of a `kind` (`trips` or `node`) beside the network file `X_net.tntp`.
///
/// Letter case does not matter, and either file may end in `.txt`. Among several matches the one
/// that is spelled like the network file wins.
fn companion(network: &Path, kind: &str) -> Option<PathBuf> {
    let name = network.file_name()?.to_str()?;
    let at = name.to_ascii_lowercase().rfind("_net")?;
    let ending = name[at..].find('.').map_or("", |dot| &name[at + dot..]);
    let exact = network.with_file_name(format!("{}_{kind}{ending}", &name[..at]));
    if exact.is_file() {
        return Some(exact);
    }
    let stem = format!("{}_{kind}", &name[..at]).to_lowercase();
    let folder = fs::read_dir(network.with_file_name(".")).ok()?;
    let matches = folder.filter_map(|entry| {
        let name = entry.ok()?.file_name().into_string().ok()?;
        let lowercase = name.to_lowercase();
        let ending = lowercase.strip_prefix(&stem)?;
        Some(([".tntp", ".txt", ".tntp.txt"].iter().position(|&known| known == ending)?, name))
    });
    matches.min().map(|(_, name)| network.with_file_name(name))
}
