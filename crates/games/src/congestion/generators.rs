//! Seeded networks and demand, for trying things out at any size.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::shortest::{Batch, Router, Trees};
use super::{Class, CongestionError, CongestionGame, Latency, Link, Network, NodeId, Trip};

/// A square city of two-way streets, with avenues and expressways, and gravity demand.
///
/// Times are in minutes, lengths in kilometres, and flows in cars per hour.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct City {
    /// The crossings along each side, from 2 to 1000.
    pub side: usize,
    /// The zones, each joined to the corners of a random block: from 2 to 5000.
    pub zones: usize,
    /// The trips that start in the city, for each crossing.
    pub trips_per_crossing: f64,
    /// The seed of all random choices.
    pub seed: u64,
}

impl Default for City {
    fn default() -> Self {
        Self { side: 80, zones: 700, trips_per_crossing: 55.0, seed: 1 }
    }
}

impl City {
    const BLOCK_LENGTH: f64 = 0.4;

    /// Where each crossing lies, for a map.
    pub fn positions(&self) -> Vec<(NodeId, [f64; 2])> {
        let side = self.side.min(1000);
        (0..side * side)
            .map(|index| {
                (
                    NodeId((self.zones + 1 + index) as u64),
                    [index % side, index / side].map(|step| step as f64),
                )
            })
            .collect()
    }

    /// Builds the city. Zones are the nodes from 1, and the crossings follow row by row.
    pub fn generate(&self) -> Result<CongestionGame, CongestionError> {
        let Self { side, zones, trips_per_crossing, seed } = *self;
        CongestionError::check_setting("city's side", side as f64, (2..=1000).contains(&side))?;
        CongestionError::check_setting(
            "number of zones",
            zones as f64,
            (2..=5000).contains(&zones),
        )?;
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let crossing = |row: usize, column: usize| (zones + 1 + row * side + column) as u64;
        let mut links = Vec::new();
        let mut join =
            |a: u64, b: u64, link: Link| links.extend([(a, b, link.clone()), (b, a, link)]);
        for line in 0..side {
            let (speed, capacity) = match line % 20 {
                10 => (90.0, 6000.0),
                0 | 5 | 15 => (55.0, 2400.0),
                _ => (30.0, 700.0),
            };
            let mut street = || {
                let length = Self::BLOCK_LENGTH * random.random_range(0.7..1.3);
                let latency =
                    Latency::bpr(60.0 * length / speed, capacity * random.random_range(0.8..1.2));
                Link { latency, toll: 0.0, length }
            };
            for step in 1..side {
                join(crossing(line, step - 1), crossing(line, step), street());
                join(crossing(step - 1, line), crossing(step, line), street());
            }
        }
        let mut blocks: Vec<[usize; 2]> = (0..zones)
            .map(|_| [(); 2].map(|()| random.random_range(1..side as u32) as usize))
            .collect();
        blocks.sort_unstable();
        for (zone, &[row, column]) in (1..).zip(&blocks) {
            for [up, left] in [[0, 0], [0, 1], [1, 0], [1, 1]] {
                let time = random.random_range(0.5..1.5);
                let latency = Latency::Bpr { time, capacity: 1.0, b: 0.0, power: 4.0 };
                join(zone, crossing(row - up, column - left), Link::new(latency));
            }
        }
        let network = Network::new(links)?.with_zones(|id| id.0 <= zones as u64);
        let sizes: Vec<_> =
            (1..=zones as u64).map(|id| (NodeId(id), random.random_range(0.2..1.8))).collect();
        let trips =
            gravity_trips(&network, &sizes, trips_per_crossing * (side * side) as f64, 8.0)?;
        CongestionGame::new(network, [Class::new(trips)])
    }
}

/// Trips between all `zones` that a route joins, by the gravity model, `total` in all.
///
/// Each zone comes with its size s. Rates are proportional to sᵢ sⱼ exp(−t / `reach`), where t is
/// the free-flow time from i to j.
pub fn gravity_trips(
    network: &Network,
    zones: &[(NodeId, f64)],
    total: f64,
    reach: f64,
) -> Result<Vec<Trip>, CongestionError> {
    CongestionError::check_setting("total demand", total, total >= 0.0)?;
    CongestionError::check_setting("reach", reach, reach > 0.0)?;
    let pairs = zones
        .iter()
        .flat_map(|&(from, a)| zones.iter().map(move |&(to, b)| Trip::new(from, to, a * b)));
    let class = Class { toll_factor: 0.0, ..Class::new(pairs) };
    let (game, _) = CongestionGame::dropping_unreachable(network.clone(), [class])?;
    let mut router = Router::new(network);
    router.set_costs(&game.link_costs(&vec![0.0; network.links().len()])?[0]);
    let mut trees = Trees::new(network);
    let mut trips = game.classes().swap_remove(0).trips;
    for batch in Batch::split(network, game.traffic()[0].pairs()) {
        trees.grow(&router, &batch);
        for (trip, &target) in trips[batch.pairs()].iter_mut().zip(batch.targets()) {
            trip.rate *= (-trees.cost(target) / reach).exp();
        }
    }
    let sum: f64 = trips.iter().map(|trip| trip.rate).sum();
    CongestionError::check_setting(
        "sum of the gravity weights",
        sum,
        sum > 0.0 || trips.is_empty(),
    )?;
    trips.iter_mut().for_each(|trip| trip.rate = total * (trip.rate / sum));
    Ok(trips)
}
