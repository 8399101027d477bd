use serde::{Deserialize, Serialize};

use super::{Network, NodeId, Trip};

/// One way through a network, with the vehicles of one class that take it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Route {
    /// The index of the class.
    pub class: usize,
    /// Vehicles per unit of time.
    pub flow: f64,
    /// What each of them pays.
    pub cost: f64,
    /// The nodes, from origin to destination.
    pub nodes: Vec<NodeId>,
    /// The indices of the links between them.
    pub links: Vec<usize>,
}

/// What the vehicles of one pair pay.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct PairCost {
    /// The index of the class.
    pub class: usize,
    /// The pair and its demand.
    pub trip: Trip,
    /// The mean cost of its vehicles. At equilibrium they all pay it.
    pub cost: f64,
}

impl Route {
    /// The route along `links`, whose ends `end_ids` gives and whose costs are in `link_costs`.
    ///
    /// # Panics
    /// Like a slice, if a link has no cost.
    pub fn along(
        links: &[u32],
        end_ids: impl Fn(usize) -> [NodeId; 2],
        link_costs: &[f64],
        class: usize,
        flow: f64,
    ) -> Self {
        let links: Vec<usize> = links.iter().map(|&link| link as usize).collect();
        let origin = links.first().map(|&link| end_ids(link)[0]);
        let nodes = origin.into_iter().chain(links.iter().map(|&link| end_ids(link)[1])).collect();
        Self { class, flow, cost: links.iter().map(|&link| link_costs[link]).sum(), nodes, links }
    }

    /// The origin and the destination.
    pub fn ends(&self) -> Option<[NodeId; 2]> {
        Some([*self.nodes.first()?, *self.nodes.last()?])
    }
}

/// Finds routes again in a network that may have changed since they were found.
#[derive(Clone, Debug)]
#[doc(hidden)]
pub struct RouteMatcher<'a> {
    network: &'a Network,
    exits: Vec<Vec<u32>>,
}

impl<'a> RouteMatcher<'a> {
    /// A matcher for `network`.
    pub fn new(network: &'a Network) -> Self {
        Self { network, exits: network.exits() }
    }

    /// The open links that join the nodes of `route`, or `None` if it is cut, has a loop or crosses a zone.
    ///
    /// Of parallel links, the one with the route's own index is preferred.
    pub fn links(&self, route: &Route) -> Option<Vec<u32>> {
        let network = self.network;
        let mut sorted = route.nodes.clone();
        sorted.sort_unstable();
        if sorted.windows(2).any(|pair| pair[0] == pair[1]) {
            return None;
        }
        let mut node = network.node_index(*route.nodes.first()?)? as usize;
        let steps = route.nodes[1..].iter().enumerate().map(|(step, &next)| {
            let exits = self.exits[node].iter().filter(|_| step == 0 || !network.zones()[node]);
            let joining = exits.filter(|&&link| network.end_ids(link as usize)[1] == next);
            let link =
                *joining.min_by_key(|&&link| route.links.get(step) != Some(&(link as usize)))?;
            node = network.ends()[link as usize][1] as usize;
            Some(link)
        });
        steps.collect()
    }
}
