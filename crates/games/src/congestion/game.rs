use std::sync::Arc;

use gamedyn_core::relative_gap;

use super::shortest::{Batch, Router, Trees};
use super::{Class, CongestionError, Network, Traffic, Unreachable};

/// A network with the traffic on it. Every trip has a route, and no link costs less than nothing.
///
/// Link flows are given as one list per class, in vehicles. Cloning is cheap.
#[derive(Clone, Debug)]
pub struct CongestionGame {
    network: Network,
    traffic: Arc<[Traffic]>,
}

impl CongestionGame {
    /// The game of `classes` on `network`. Demand that has no route is an error.
    pub fn new(
        network: Network,
        classes: impl IntoIterator<Item = Class>,
    ) -> Result<Self, CongestionError> {
        match Self::dropping_unreachable(network, classes)? {
            (game, None) => Ok(game),
            (_, Some(unreachable)) => Err(unreachable.into()),
        }
    }

    /// The game without the demand that has no route, and a report of that demand.
    pub fn dropping_unreachable(
        network: Network,
        classes: impl IntoIterator<Item = Class>,
    ) -> Result<(Self, Option<Unreachable>), CongestionError> {
        let mut unreachable = Unreachable::default();
        let traffic =
            classes.into_iter().map(|class| Traffic::new(&network, class, &mut unreachable));
        let game = Self { traffic: traffic.collect::<Result<_, _>>()?, network };
        game.link_costs(&vec![0.0; game.network.links().len()])?;
        Ok((game, (unreachable.pairs > 0).then_some(unreachable)))
    }

    /// The network.
    pub fn network(&self) -> &Network {
        &self.network
    }

    /// Each class's pairs and prices.
    pub fn traffic(&self) -> &[Traffic] {
        &self.traffic
    }

    /// A copy of the classes, from which to build a game with other demand or on another network.
    pub fn classes(&self) -> Vec<Class> {
        self.traffic.iter().map(|traffic| traffic.to_class(&self.network)).collect()
    }

    /// The game with the latencies φ + yφ′. Its equilibrium minimises this game's total cost.
    pub fn marginal(&self) -> Result<Self, CongestionError> {
        let network = self.network.with_links(|_, link| link.latency = link.latency.marginal())?;
        Ok(Self { network, traffic: Arc::clone(&self.traffic) })
    }

    /// Each link's load in cars.
    pub fn loads(&self, flows: &[Vec<f64>]) -> Result<Vec<f64>, CongestionError> {
        CongestionError::check_length("classes", self.traffic.len(), flows.len())?;
        let mut loads = vec![0.0; self.network.links().len()];
        for (traffic, flows) in self.traffic.iter().zip(flows) {
            CongestionError::check_length("link flows", loads.len(), flows.len())?;
            for (load, flow) in loads.iter_mut().zip(flows) {
                *load += traffic.car_equivalents() * flow;
            }
        }
        Ok(loads)
    }

    /// What each class pays on each link under `loads`: infinity on a closed link, and only there.
    pub fn link_costs(&self, loads: &[f64]) -> Result<Vec<Vec<f64>>, CongestionError> {
        let links = self.network.links();
        CongestionError::check_length("link loads", links.len(), loads.len())?;
        let times: Vec<f64> =
            links.iter().zip(loads).map(|(link, &y)| link.latency.value(y)).collect();
        let class_costs = |traffic: &Traffic| {
            let costs: Vec<f64> = times
                .iter()
                .zip(traffic.surcharges())
                .map(|(&time, &surcharge)| add_surcharge(time, surcharge))
                .collect();
            let is_bad = |&link: &usize| {
                !(0.0..f64::INFINITY).contains(&costs[link]) && !links[link].latency.is_closed()
            };
            let Some(link) = (0..links.len()).find(is_bad) else { return Ok(costs) };
            let [from, to] = self.network.end_ids(link);
            Err(CongestionError::LinkCost { link, from, to, load: loads[link], cost: costs[link] })
        };
        self.traffic.iter().map(class_costs).collect()
    }

    /// Beckmann's potential: Σ ∫₀ʸ φ, plus all that is paid for tolls and distance.
    pub fn potential(&self, flows: &[Vec<f64>]) -> Result<f64, CongestionError> {
        let links = self.network.links().iter().zip(self.loads(flows)?);
        let integrals: f64 = links.map(|(link, load)| link.latency.integral(load)).sum();
        Ok(integrals + self.spending(flows, self.traffic.iter().map(Traffic::surcharges)))
    }

    /// What all vehicles pay together, each counted by its car equivalents.
    pub fn total_cost(&self, flows: &[Vec<f64>]) -> Result<f64, CongestionError> {
        let costs = self.link_costs(&self.loads(flows)?)?;
        Ok(self.spending(flows, costs.iter().map(Vec::as_slice)))
    }

    /// The total cost over the cost if everyone paid for a cheapest route, minus 1.
    ///
    /// It is 0 exactly at a Wardrop equilibrium. Flows that do not carry the demand are an error.
    pub fn gap(&self, flows: &[Vec<f64>]) -> Result<f64, CongestionError> {
        let costs = self.link_costs(&self.loads(flows)?)?;
        self.traffic
            .iter()
            .zip(flows)
            .try_for_each(|(traffic, flows)| self.check_balance(traffic, flows))?;
        let mut router = Router::new(&self.network);
        let mut trees = Trees::new(&self.network);
        let mut cheapest = 0.0;
        for (traffic, costs) in self.traffic.iter().zip(&costs) {
            router.set_costs(costs);
            for batch in Batch::split(&self.network, traffic.pairs()) {
                trees.grow(&router, &batch);
                let pairs = traffic.pairs()[batch.pairs()].iter().zip(batch.targets());
                let cost: f64 = pairs.map(|(pair, &target)| pair.rate * trees.cost(target)).sum();
                cheapest += traffic.car_equivalents() * cost;
            }
        }
        let total = self.spending(flows, costs.iter().map(Vec::as_slice));
        if !(total + cheapest).is_finite() {
            return Err(CongestionError::Overflow);
        }
        // Trips that cancel at every node, such as those there and back, can only be missed here.
        if total < (1.0 - 1e-5) * cheapest {
            return Err(CongestionError::Unbalanced(None));
        }
        Ok(relative_gap(total - cheapest, cheapest))
    }

    /// The tolls yφ′(y), in time per car. Taken at the optimum's loads, they make it an equilibrium.
    pub fn marginal_tolls(&self, loads: &[f64]) -> Result<Vec<f64>, CongestionError> {
        let links = self.network.links();
        CongestionError::check_length("link loads", links.len(), loads.len())?;
        Ok(links.iter().zip(loads).map(|(link, &load)| link.latency.externality(load)).collect())
    }

    /// Checks that what enters each node leaves it, to one part in 10⁵ of the demand.
    fn check_balance(&self, traffic: &Traffic, flows: &[f64]) -> Result<(), CongestionError> {
        let mut surpluses = vec![0.0; self.network.nodes().len()];
        let returns =
            traffic.pairs().iter().map(|pair| ([pair.destination, pair.origin], pair.rate));
        for ([from, to], flow) in
            self.network.ends().iter().copied().zip(flows.iter().copied()).chain(returns)
        {
            surpluses[from as usize] -= flow;
            surpluses[to as usize] += flow;
        }
        let allowed = 1e-5 * traffic.pairs().iter().map(|pair| pair.rate).sum::<f64>();
        let node = surpluses.iter().position(|surplus| surplus.abs() > allowed);
        node.map_or(Ok(()), |node| {
            Err(CongestionError::Unbalanced(Some(self.network.nodes()[node])))
        })
    }

    fn spending<'a>(&self, flows: &[Vec<f64>], prices: impl Iterator<Item = &'a [f64]>) -> f64 {
        let classes = self.traffic.iter().zip(flows).zip(prices);
        classes.fold(0.0, |total, ((traffic, flows), prices)| {
            let used = flows.iter().zip(prices).filter(|(flow, _)| **flow != 0.0);
            total + traffic.car_equivalents() * used.map(|(flow, price)| flow * price).sum::<f64>()
        })
    }
}

/// A subsidy that cancels the time may, by rounding, leave a hair less than nothing.
fn add_surcharge(time: f64, surcharge: f64) -> f64 {
    let cost = time + surcharge;
    if (-1e-15 * time..0.0).contains(&cost) { 0.0 } else { cost }
}
