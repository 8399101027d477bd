//! Routers learn to split their packets over M/M/1 queues, each from its own delays alone.

use gamedyn::dynamics::{ScoreFlow, Simulation};
use gamedyn::games::congestion::{Class, CongestionGame, Latency, Link, Network, RouteSet, Trip};
use gamedyn::solvers::roads::RoadSolver;
use petgraph::graph::DiGraph;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut graph = DiGraph::new();
    let [north, south, hub, server] =
        ["north", "south", "hub", "server"].map(|name| graph.add_node(name));
    for (from, to, capacity) in [
        (north, server, 4.0),
        (south, server, 3.0),
        (north, hub, 8.0),
        (south, hub, 8.0),
        (hub, server, 9.0),
    ] {
        graph.add_edge(from, to, Link::new(Latency::Queue { capacity }));
    }
    let packets = Class::new([Trip::new(north, server, 5.0), Trip::new(south, server, 4.0)]);
    let game = CongestionGame::new(Network::from_graph(&graph)?, [packets])?;

    let mut flow = ScoreFlow::replicator(RouteSet::new(&game)?.into_game())?;
    let start = flow.center();
    let trajectory = Simulation::until(20.0).samples(5).record(&mut flow, &start)?;
    for (time, profile) in trajectory.samples() {
        let (north, south, gap) = (profile[0][0], profile[1][0], flow.game().gap(profile)?);
        println!("time {time:2}: sent directly {north:.5} and {south:.5}, gap {gap:.0e}");
    }
    let loads = RoadSolver::new().equilibrium(&game)?.loads;
    println!("solver:  sent directly {:.5} and {:.5}", loads[0], loads[1]);
    Ok(())
}
