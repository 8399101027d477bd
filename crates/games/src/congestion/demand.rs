use serde::{Deserialize, Serialize};

use super::reach::Reach;
use super::{CongestionError, Network, NodeId, Unreachable};

/// A steady stream of vehicles between two nodes.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Trip {
    /// Where they start.
    pub origin: NodeId,
    /// Where they go.
    pub destination: NodeId,
    /// Vehicles per unit of time, in the units of the links' capacities.
    pub rate: f64,
}

impl Trip {
    /// `rate` vehicles from `origin` to `destination`, given as numbers or as petgraph's indices.
    pub fn new<N: Into<NodeId>>(origin: N, destination: N, rate: f64) -> Self {
        Self { origin: origin.into(), destination: destination.into(), rate }
    }
}

/// Vehicles that weigh costs alike.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Class {
    /// Their trips. Repeated pairs add up, and trips that end where they start load nothing.
    pub trips: Vec<Trip>,
    /// The time that a unit of toll is worth to them.
    pub toll_factor: f64,
    /// The time that a unit of length is worth to them.
    pub distance_factor: f64,
    /// The load of one vehicle, in cars.
    pub car_equivalents: f64,
}

impl Class {
    /// Cars that count a toll as that much time, and do not mind distance.
    pub fn new(trips: impl IntoIterator<Item = Trip>) -> Self {
        let trips = trips.into_iter().collect();
        Self { trips, toll_factor: 1.0, distance_factor: 0.0, car_equivalents: 1.0 }
    }
}

/// An origin and a destination, as node indices, with the positive rate between them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pair {
    /// The index of the origin.
    pub origin: u32,
    /// The index of the destination.
    pub destination: u32,
    /// Vehicles per unit of time.
    pub rate: f64,
}

/// A [`Class`] on a network: every pair has a route, and every link a price.
#[derive(Clone, Debug)]
pub struct Traffic {
    pairs: Vec<Pair>,
    surcharges: Vec<f64>,
    toll_factor: f64,
    distance_factor: f64,
    car_equivalents: f64,
}

impl Traffic {
    /// Places `class` on the network, and moves the trips that have no route to `unreachable`.
    pub(super) fn new(
        network: &Network,
        class: Class,
        unreachable: &mut Unreachable,
    ) -> Result<Self, CongestionError> {
        let Class { mut trips, toll_factor, distance_factor, car_equivalents } = class;
        CongestionError::check_setting("toll factor", toll_factor, true)?;
        CongestionError::check_setting("distance factor", distance_factor, true)?;
        CongestionError::check_setting("car equivalents", car_equivalents, car_equivalents > 0.0)?;
        if let Some(&trip) = trips.iter().find(|trip| !(0.0..f64::INFINITY).contains(&trip.rate)) {
            return Err(CongestionError::Rate(trip));
        }
        let ends = |trip: &Trip| (trip.origin, trip.destination);
        if !trips.is_sorted_by_key(ends) {
            trips.sort_by_key(ends);
        }

        let mut reach = Reach::new(network);
        let mut pairs = Vec::with_capacity(trips.len());
        for from_origin in trips.chunk_by(|a, b| a.origin == b.origin) {
            let origin = network.node_index(from_origin[0].origin);
            for repeats in from_origin.chunk_by(|a, b| a.destination == b.destination) {
                let trip = Trip { rate: repeats.iter().map(|trip| trip.rate).sum(), ..repeats[0] };
                if trip.rate == f64::INFINITY {
                    return Err(CongestionError::Rate(trip));
                }
                if trip.rate == 0.0 || trip.origin == trip.destination {
                    continue;
                }
                match origin.zip(network.node_index(trip.destination)) {
                    Some((origin, destination)) if reach.joins(origin, destination) => {
                        pairs.push(Pair { origin, destination, rate: trip.rate });
                    }
                    _ => unreachable.add(trip),
                }
            }
        }

        // A weight of 0 ignores even an infinite toll or length.
        let weigh = |factor: f64, amount: f64| if factor == 0.0 { 0.0 } else { factor * amount };
        let surcharges = network.links().iter().map(|link| match link.latency.is_closed() {
            true => 0.0,
            false => weigh(toll_factor, link.toll) + weigh(distance_factor, link.length),
        });
        let surcharges = surcharges.collect();
        Ok(Self { pairs, surcharges, toll_factor, distance_factor, car_equivalents })
    }

    /// The pairs with trips, ordered by the ids of their origins, then destinations.
    pub fn pairs(&self) -> &[Pair] {
        &self.pairs
    }

    /// The position among [`pairs`](Self::pairs) of the pair with these ends.
    pub fn find(&self, network: &Network, origin: NodeId, destination: NodeId) -> Option<usize> {
        let id = |node: u32| network.nodes().get(node as usize);
        let ends = |pair: &Pair| (id(pair.origin), id(pair.destination));
        self.pairs.binary_search_by_key(&(Some(&origin), Some(&destination)), ends).ok()
    }

    /// What the class pays on each link beyond its latency: the weighted toll and length.
    pub fn surcharges(&self) -> &[f64] {
        &self.surcharges
    }

    /// The load of one vehicle, in cars.
    pub fn car_equivalents(&self) -> f64 {
        self.car_equivalents
    }

    pub(super) fn to_class(&self, network: &Network) -> Class {
        let id = |node: u32| network.nodes()[node as usize];
        let trip = |pair: &Pair| Trip::new(id(pair.origin), id(pair.destination), pair.rate);
        Class {
            trips: self.pairs.iter().map(trip).collect(),
            toll_factor: self.toll_factor,
            distance_factor: self.distance_factor,
            car_equivalents: self.car_equivalents,
        }
    }
}
