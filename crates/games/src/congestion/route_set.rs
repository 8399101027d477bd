use super::shortest::{Batch, Router, Trees};
use super::{CongestionError, CongestionGame, Network, Pair, Route, RouteGame, RouteMatcher};

/// The routes that each pair of a game may choose from, while they are being collected.
///
/// Every pair starts with its cheapest route on the empty network. A pair with few loop-free
/// routes starts with all of them, so a textbook network needs nothing more.
#[derive(Clone, Debug)]
pub struct RouteSet {
    game: CongestionGame,
    /// For each class and pair, the links of each route.
    routes: Vec<Vec<Vec<Vec<u32>>>>,
}

impl RouteSet {
    /// A pair gets all its loop-free routes if it has no more than this many.
    pub const FEW_ROUTES: usize = 32;
    /// The most pairs of a game whose routes can be listed.
    pub const MAX_PAIRS: usize = 1_000_000;
    /// The steps after which a search for all routes concludes that there are many.
    const SEARCH_STEPS: usize = 2000;

    /// The starting routes of `game`.
    pub fn new(game: &CongestionGame) -> Result<Self, CongestionError> {
        if game.traffic().iter().map(|traffic| traffic.pairs().len()).sum::<usize>()
            > Self::MAX_PAIRS
        {
            return Err(CongestionError::TooLarge {
                what: "pairs to list routes for",
                limit: Self::MAX_PAIRS,
            });
        }
        let network = game.network();
        let exits = network.exits();
        let routes = game.traffic().iter().map(|traffic| {
            traffic
                .pairs()
                .iter()
                .map(|pair| all_routes(network, &exits, pair).unwrap_or_default())
                .collect()
        });
        let mut set = Self { game: game.clone(), routes: routes.collect() };
        set.add_cheapest(&vec![0.0; network.links().len()])?;
        Ok(set)
    }

    /// Adds each pair's cheapest route under the link `loads`.
    pub fn add_cheapest(&mut self, loads: &[f64]) -> Result<(), CongestionError> {
        let network = self.game.network();
        let (mut router, mut trees) = (Router::new(network), Trees::new(network));
        let mut segments = Vec::new();
        let classes = self.game.traffic().iter().zip(self.game.link_costs(loads)?);
        for ((traffic, costs), routes) in classes.zip(&mut self.routes) {
            router.set_costs(&costs);
            for batch in Batch::split(network, traffic.pairs()) {
                trees.grow(&router, &batch);
                for (routes, &target) in routes[batch.pairs()].iter_mut().zip(batch.targets()) {
                    segments.clear();
                    trees.trace(&router, target, &mut segments).ok_or(CongestionError::Overflow)?;
                    let mut links = Vec::new();
                    router.segments().expand(&segments, &mut links);

                    insert(routes, links);
                }
            }
        }
        Ok(())
    }

    /// Adds `routes`, such as those of a solution. Their flows and costs are ignored.
    pub fn add(&mut self, routes: impl IntoIterator<Item = Route>) -> Result<(), CongestionError> {
        let network = self.game.network();
        let matcher = RouteMatcher::new(network);
        for route in routes {
            let Some([origin, destination]) = route.ends() else { continue };
            let traffic = self.game.traffic().get(route.class);
            let pair = traffic.and_then(|traffic| traffic.find(network, origin, destination));
            let found = pair.zip(matcher.links(&route));
            let (pair, links) = found.ok_or(CongestionError::Route { origin, destination })?;
            insert(&mut self.routes[route.class][pair], links);
        }
        Ok(())
    }

    /// The game in which each pair is a player, and these routes are its strategies.
    pub fn into_game(self) -> RouteGame {
        RouteGame::new(self.game, self.routes)
    }
}

fn insert(routes: &mut Vec<Vec<u32>>, links: Vec<u32>) {
    if !routes.contains(&links) {
        routes.push(links);
    }
}

/// Every loop-free route of `pair`, by a depth-first search in link order, unless there are many.
fn all_routes(network: &Network, exits: &[Vec<u32>], pair: &Pair) -> Option<Vec<Vec<u32>>> {
    let mut routes = Vec::new();
    let (mut links, mut nodes) = (Vec::new(), vec![pair.origin]);
    let mut untried = vec![exits[pair.origin as usize].iter()];
    for _ in 0..RouteSet::SEARCH_STEPS {
        let Some(choices) = untried.last_mut() else { return Some(routes) };
        let Some(&link) = choices.next() else {
            untried.pop();
            nodes.pop();
            links.pop();
            continue;
        };
        let next = network.ends()[link as usize][1];
        if next == pair.destination {
            routes.push([&links[..], &[link]].concat());
            if routes.len() > RouteSet::FEW_ROUTES {
                return None;
            }
        } else if !network.zones()[next as usize] && !nodes.contains(&next) {
            untried.push(exits[next as usize].iter());
            nodes.push(next);
            links.push(link);
        }
    }
    None
}
