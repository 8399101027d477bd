//! The hierarchy's routes against petgraph's Dijkstra, on graphs that are nothing like roads.

use gamedyn_games::congestion::shortest::{Batch, Router, Trees};
use gamedyn_games::congestion::{Class, CongestionGame, Latency, Link, Network, Trip};
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::{EdgeFiltered, EdgeRef};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// Has parallel links, loops, closed links, dead ends and zones. Small whole costs make ties.
fn check_random_graph(seed: u64, nodes: u64, links: usize, origins: u64) {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let links = Vec::from_iter((0..links).map(|_| {
        let latency =
            if random.random_bool(0.05) { Latency::closed() } else { Latency::constant(1.0) };
        (random.random_range(0..nodes), random.random_range(0..nodes), Link::new(latency))
    }));
    let zones = random.random_range(0..=nodes / 3);
    let network = Network::new(links).unwrap().with_zones(|id| id.0 < zones);
    let stride = (nodes / origins) as usize;
    let trips = (0..nodes)
        .step_by(stride)
        .flat_map(|from| (0..nodes).map(move |to| Trip::new(from, to, 1.0)));
    let (game, _) =
        CongestionGame::dropping_unreachable(network.clone(), [Class::new(trips)]).unwrap();
    let pairs = game.traffic()[0].pairs();
    let (mut router, mut trees) = (Router::new(&network), Trees::new(&network));

    for _ in 0..3 {
        let costs: Vec<f64> =
            network.links().iter().map(|_| random.random_range(0..4u8).into()).collect();
        router.retain(vec![false; router.segments().count()]);
        router.set_costs(&costs);
        let graph = DiGraph::<(), u32>::from_edges(
            network.usable_links().map(|(link, [a, b])| (a, b, link)),
        );
        let dijkstra = |origin: u32| {
            let start = NodeIndex::from(origin);
            let may_leave = |node: NodeIndex| node == start || !network.zones()[node.index()];
            let open = EdgeFiltered::from_fn(&graph, |edge| may_leave(edge.source()));
            petgraph::algo::dijkstra(&open, start, None, |edge| costs[*edge.weight() as usize])
        };
        for batch in Batch::split(&network, pairs) {
            trees.grow(&router, &batch);
            let mut targets = batch.targets().iter();
            for own in pairs[batch.pairs()].chunk_by(|a, b| a.origin == b.origin) {
                let expected = dijkstra(own[0].origin);
                assert_eq!(own.len(), expected.len() - 1, "exactly the reachable pairs are kept");
                for (pair, &target) in own.iter().zip(&mut targets) {
                    let (mut segments, mut links) = (Vec::new(), Vec::new());
                    let cost = trees.trace(&router, target, &mut segments).unwrap();
                    router.segments().expand(&segments, &mut links);
                    assert_eq!(cost, expected[&NodeIndex::from(pair.destination)]);
                    assert_eq!(cost, links.iter().map(|&link| costs[link as usize]).sum::<f64>());
                    assert_eq!(
                        router.segments().fingerprint(&segments),
                        router.segments().fingerprint(&links)
                    );
                    assert_eq!(walk(&network, pair.origin, &links), pair.destination);
                }
            }
        }
    }
}

/// Where `links` lead from `origin`, which they must do without a break, a loop or a zone.
fn walk(network: &Network, origin: u32, links: &[u32]) -> u32 {
    links.iter().enumerate().fold(origin, |node, (step, &link)| {
        assert_eq!(network.ends()[link as usize][0], node);
        assert!(step == 0 || !network.zones()[node as usize]);
        assert!(links[step + 1..].iter().all(|&later| network.ends()[later as usize][1] != node));
        network.ends()[link as usize][1]
    })
}

#[test]
fn small_multigraphs() {
    for seed in 0..300 {
        let nodes = 2 + seed % 30;
        check_random_graph(seed, nodes, (nodes * (1 + seed % 4)) as usize, nodes);
    }
}

#[test]
fn a_large_random_graph_that_leaves_a_core() {
    check_random_graph(0, 3000, 15_000, 10);
}

#[test]
fn a_dense_graph_that_is_all_core() {
    check_random_graph(1, 500, 150_000, 10);
}

#[test]
fn folding_keeps_a_route() {
    let network =
        Network::new((0..200).map(|node| (node, node + 1, Link::new(Latency::constant(1.0)))))
            .unwrap();
    let mut router = Router::new(&network);
    let links: Vec<u32> = (0..200).collect();
    let (mut route, mut expanded) = (links.clone(), Vec::new());
    router.fold(&mut route);
    router.segments().expand(&route, &mut expanded);
    assert_eq!(expanded, links);
}
