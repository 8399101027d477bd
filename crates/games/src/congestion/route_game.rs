use std::sync::Arc;

use gamedyn_core::{ConvexGame, Game, Layout, Potential, Profile, Shape};
use gamedyn_geometry::{Set, Simplex};

use super::{CongestionError, CongestionGame, Route};

/// A congestion game on listed routes, from a [`RouteSet`](super::RouteSet).
///
/// Each pair of each class is a player, who spreads its trips over its routes: a profile holds
/// route flows in vehicles. The payoff of a route is minus its cost.
#[derive(Clone, Debug)]
pub struct RouteGame {
    game: CongestionGame,
    routes: Arc<Routes>,
    loads: Vec<f64>,
}

#[derive(Debug)]
struct Routes {
    players: Layout,
    sets: Vec<Set>,
    /// Which of `links` belong to which route.
    extents: Layout,
    links: Vec<u32>,
    /// Each route's class, and what the class pays on it for tolls and distance.
    prices: Vec<(usize, f64)>,
}

impl Routes {
    /// Each route's links, class and surcharge.
    fn iter(&self) -> impl Iterator<Item = (&[u32], usize, f64)> {
        let routes = self.extents.ranges().zip(&self.prices);
        routes.map(|(extent, &(class, surcharge))| (&self.links[extent], class, surcharge))
    }
}

impl RouteGame {
    pub(super) fn new(game: CongestionGame, routes: Vec<Vec<Vec<Vec<u32>>>>) -> Self {
        let (mut sets, mut prices) = (Vec::new(), Vec::new());
        for (class, (traffic, pairs)) in game.traffic().iter().zip(&routes).enumerate() {
            for (pair, routes) in traffic.pairs().iter().zip(pairs) {
                sets.push(
                    Simplex::new(routes.len(), pair.rate)
                        .expect("a pair has trips and a route")
                        .into(),
                );
                let surcharge = |links: &[u32]| {
                    links.iter().map(|&link| traffic.surcharges()[link as usize]).sum()
                };
                prices.extend(routes.iter().map(|links| (class, surcharge(links))));
            }
        }
        let pairs = || routes.iter().flatten();
        let routes = Routes {
            players: Layout::new(pairs().map(Vec::len)),
            sets,
            extents: Layout::new(pairs().flatten().map(Vec::len)),
            links: pairs().flatten().flatten().copied().collect(),
            prices,
        };
        Self { loads: vec![0.0; game.network().links().len()], game, routes: Arc::new(routes) }
    }

    /// The game on the whole network.
    pub fn whole(&self) -> &CongestionGame {
        &self.game
    }

    /// Each class's flow on each link under `profile`.
    pub fn link_flows(&self, profile: &Profile) -> Result<Vec<Vec<f64>>, CongestionError> {
        CongestionError::check_length(
            "route flows",
            self.routes.players.dim(),
            profile.flat().len(),
        )?;
        let mut flows = vec![vec![0.0; self.loads.len()]; self.game.traffic().len()];
        for ((links, class, _), flow) in self.routes.iter().zip(profile.flat()) {
            links.iter().for_each(|&link| flows[class][link as usize] += flow);
        }
        Ok(flows)
    }

    /// The [gap](CongestionGame::gap) of `profile` on the whole network, unlisted routes included.
    pub fn gap(&self, profile: &Profile) -> Result<f64, CongestionError> {
        self.game.gap(&self.link_flows(profile)?)
    }

    /// The routes in the order of a profile's coordinates, with their flows and costs under it.
    pub fn routes(&self, profile: &Profile) -> Result<Vec<Route>, CongestionError> {
        let costs = self.game.link_costs(&self.game.loads(&self.link_flows(profile)?)?)?;
        let ends = |link| self.game.network().end_ids(link);
        let routes = self.routes.iter().zip(profile.flat());
        Ok(routes
            .map(|((links, class, _), &flow)| Route::along(links, ends, &costs[class], class, flow))
            .collect())
    }

    /// Sets the loads under `profile`, and gives what is paid for tolls and distance.
    fn load(&mut self, profile: &[f64]) -> f64 {
        self.loads.fill(0.0);
        let mut surcharges = 0.0;
        for ((links, class, surcharge), flow) in self.routes.iter().zip(profile) {
            let load = flow * self.game.traffic()[class].car_equivalents();
            links.iter().for_each(|&link| self.loads[link as usize] += load);
            surcharges += load * surcharge;
        }
        surcharges
    }
}

impl Game for RouteGame {
    fn layout(&self) -> &Layout {
        &self.routes.players
    }

    fn shape(&self) -> Shape {
        let is_affine = self.game.network().links().iter().all(|link| link.latency.is_affine());
        // Φ is then the gradient of minus Beckmann's potential, which is convex.
        let are_cars = self.game.traffic().iter().all(|class| class.car_equivalents() == 1.0);
        Shape::default().affine(is_affine).concave(true).potential(are_cars).dissipative(are_cars)
    }

    fn evaluate(&mut self, profile: &[f64], payoffs: &mut [f64]) {
        self.load(profile);
        let times = &mut self.loads;
        for (time, link) in times.iter_mut().zip(self.game.network().links()) {
            *time = link.latency.value(*time);
        }
        for (payoff, (links, _, surcharge)) in payoffs.iter_mut().zip(self.routes.iter()) {
            *payoff = -links.iter().fold(surcharge, |cost, &link| cost + times[link as usize]);
        }
    }
}

impl ConvexGame for RouteGame {
    type Set = Set;

    fn sets(&self) -> &[Set] {
        &self.routes.sets
    }
}

/// Minus Beckmann's potential.
impl Potential for RouteGame {
    fn potential(&mut self, profile: &[f64]) -> f64 {
        let surcharges = self.load(profile);
        let links = self.game.network().links().iter().zip(&self.loads);
        -links.fold(surcharges, |sum, (link, &load)| sum + link.latency.integral(load))
    }
}
