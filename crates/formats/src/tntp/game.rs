//! A network file and its trips files, read together.

use std::fs;
use std::path::{Path, PathBuf};

use gamedyn_games::congestion::{Class, CongestionError, CongestionGame, Network, Unreachable};
use rayon::prelude::*;

use super::metadata::Factors;
use super::network::{self, NetworkFile};
use super::trips::{self, TripsFile};
use crate::error::Fault;
use crate::{Cause, FormatError, file};

/// How to read a road network.
///
/// A factor given here overrides one in a trips file, which overrides one in the network file.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct RoadOptions {
    /// A trips file for each vehicle class. With none, the one beside the network file.
    pub trips: Vec<PathBuf>,
    /// The car equivalents of each class in turn; 1 for those past the end of the list.
    pub car_equivalents: Vec<f64>,
    /// The time that a unit of toll is worth; otherwise `<TOLL FACTOR>`, or 0.
    pub toll_factor: Option<f64>,
    /// The time that a unit of length is worth; otherwise `<DISTANCE FACTOR>`, or 0.
    pub distance_factor: Option<f64>,
    /// What to multiply all trips by; otherwise `<DEMAND MULTIPLIER>`, or 1.
    pub demand_scale: Option<f64>,
    /// Whether to leave out demand that has no route, which is otherwise an error.
    pub drop_unreachable: bool,
}

impl RoadOptions {
    /// Applies the factors to a game's one `class` that did not come from a trips file.
    pub fn adjust(&self, mut class: Class) -> Result<Class, &'static str> {
        if !self.trips.is_empty() {
            return Err("trips files only go with a TNTP network; this game has its own trips");
        }
        class.toll_factor = self.toll_factor.unwrap_or(class.toll_factor);
        class.distance_factor = self.distance_factor.unwrap_or(class.distance_factor);
        class.car_equivalents =
            self.car_equivalents.first().copied().unwrap_or(class.car_equivalents);
        class.trips.iter_mut().for_each(|trip| trip.rate *= self.demand_scale.unwrap_or(1.0));
        Ok(class)
    }

    /// The game of `classes` on `network`, without unreachable demand if that is allowed.
    pub fn assemble(
        &self,
        network: Network,
        classes: Vec<Class>,
    ) -> Result<Roads, CongestionError> {
        match CongestionGame::dropping_unreachable(network, classes)? {
            (_, Some(unreachable)) if !self.drop_unreachable => Err(unreachable.into()),
            (game, dropped) => Ok(Roads { game, dropped }),
        }
    }
}

/// What [`read_game`] found.
#[derive(Clone, Debug)]
pub struct Roads {
    /// The game.
    pub game: CongestionGame,
    /// The demand that was left out for having no route.
    pub dropped: Option<Unreachable>,
}

/// Reads the network file at `path`, and the trips on it.
pub fn read_game(path: impl AsRef<Path>, options: &RoadOptions) -> Result<Roads, FormatError> {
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

    let given = Factors {
        toll: options.toll_factor,
        distance: options.distance_factor,
        demand: options.demand_scale,
    };
    let mut classes = Vec::new();
    for (index, file) in trips.into_iter().enumerate() {
        let TripsFile { mut trips, factors: own } = file?;
        let factors = given.or(own).or(factors);
        let scale = factors.demand.unwrap_or(1.0);
        if !(0.0..f64::INFINITY).contains(&scale) {
            let error = CongestionError::Setting { name: "demand multiplier", value: scale };
            return Err(
                Fault::from(error).in_file(own.demand.map_or(path, |_| &trips_paths[index]))
            );
        }
        trips.iter_mut().for_each(|trip| trip.rate *= scale);
        classes.push(Class {
            trips,
            toll_factor: factors.toll.unwrap_or(0.0),
            distance_factor: factors.distance.unwrap_or(0.0),
            car_equivalents: options.car_equivalents.get(index).copied().unwrap_or(1.0),
        });
    }
    options
        .assemble(network, classes)
        .map_err(|error| network::at_link(error, &lines).in_file(path))
}

/// The file of a `kind` (`trips` or `node`) beside the network file `X_net.tntp`.
///
/// Letter case does not matter, and either file may end in `.txt`. Among several matches the one
/// that is spelled like the network file wins.
pub fn companion(network: &Path, kind: &str) -> Option<PathBuf> {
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
