//! Checks a solution from its routes alone, with petgraph's Dijkstra.

use std::collections::{HashMap, HashSet};

use gamedyn_games::congestion::CongestionGame;
use gamedyn_solvers::roads::RoadSolution;
use petgraph::graph::NodeIndex;
use petgraph::visit::{EdgeFiltered, EdgeRef};

#[track_caller]
pub fn assert_close(found: f64, expected: f64, tolerance: f64) {
    assert!((found - expected).abs() <= tolerance * expected.abs(), "{found} against {expected}");
}

/// Asserts that the routes carry the demand and add up to the links, and that the gap is true.
pub fn judge(game: &CongestionGame, solution: &RoadSolution) {
    let network = game.network();
    let mut flows = vec![vec![0.0; network.links().len()]; game.traffic().len()];
    let mut carried = HashMap::new();
    for route in solution.routes() {
        assert!(route.flow > 0.0);
        assert_eq!(route.nodes.iter().collect::<HashSet<_>>().len(), route.nodes.len(), "a loop");
        for (step, &link) in route.links.iter().enumerate() {
            assert_eq!(network.end_ids(link), route.nodes[step..step + 2]);
            assert!(step == 0 || !network.zones()[network.ends()[link][0] as usize]);
            flows[route.class][link] += route.flow;
        }
        let (flow, cost) =
            carried.entry((route.class, route.ends().unwrap())).or_insert((0.0, 0.0));
        *flow += route.flow;
        *cost += route.flow * route.cost;
    }
    for (summed, reported) in flows.iter().flatten().zip(solution.flows().iter().flatten()) {
        assert_close(*reported, *summed, 1e-12);
    }

    let graph = network.to_graph();
    let (mut paid, mut cheapest) = (0.0, 0.0);
    let pairs = solution.pairs();
    assert_eq!(
        pairs.len(),
        game.traffic().iter().map(|traffic| traffic.pairs().len()).sum::<usize>()
    );
    for own in pairs.chunk_by(|a, b| (a.class, a.trip.origin) == (b.class, b.trip.origin)) {
        let traffic = &game.traffic()[own[0].class];
        let node = |id| NodeIndex::from(network.node_index(id).unwrap());
        let start = node(own[0].trip.origin);
        let open = EdgeFiltered::from_fn(&graph, |edge| {
            edge.source() == start || !network.zones()[edge.source().index()]
        });
        let distances = petgraph::algo::dijkstra(&open, start, None, |edge| {
            let link = edge.id().index();
            edge.weight().latency.value(solution.loads[link]) + traffic.surcharges()[link]
        });
        for pair in own {
            let (flow, cost) = carried[&(pair.class, [pair.trip.origin, pair.trip.destination])];
            assert_close(flow, pair.trip.rate, 1e-13);
            assert_close(pair.cost, cost / flow, 1e-13);
            paid += traffic.car_equivalents() * cost;
            cheapest += traffic.car_equivalents() * flow * distances[&node(pair.trip.destination)];
        }
    }
    assert_close(solution.total_cost, paid, 1e-12);
    let gap = if paid == cheapest { 0.0 } else { paid / cheapest - 1.0 };
    assert!(
        gap == solution.gap || (gap - solution.gap).abs() <= 1e-13 * (1.0 + gap),
        "{gap} against {}",
        solution.gap
    );
}
