//! Networks to and from petgraph.

use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::EdgeRef;

use super::{CongestionError, Link, Network, NodeId};

impl From<NodeIndex> for NodeId {
    fn from(node: NodeIndex) -> Self {
        Self(node.index() as u64)
    }
}

impl Network {
    /// The network of `graph`. A node's id is its index there, and a link's index is its edge's.
    ///
    /// ```
    /// use gamedyn_games::congestion::{Latency, Link, Network};
    ///
    /// let mut graph = petgraph::graph::DiGraph::new();
    /// let (home, work) = (graph.add_node("home"), graph.add_node("work"));
    /// let road = graph.add_edge(home, work, Link::new(Latency::bpr(10.0, 1800.0)));
    /// let network = Network::from_graph(&graph)?;
    /// assert_eq!(network.end_ids(road.index()), [home.into(), work.into()]);
    /// # Ok::<(), gamedyn_games::congestion::CongestionError>(())
    /// ```
    pub fn from_graph<N>(graph: &DiGraph<N, Link>) -> Result<Self, CongestionError> {
        Self::new(
            graph
                .edge_references()
                .map(|edge| (edge.source(), edge.target(), edge.weight().clone())),
        )
    }

    /// The network of a `graph` whose nodes hold their ids, as [`to_graph`](Self::to_graph) gives it.
    pub fn from_graph_with_ids(graph: &DiGraph<NodeId, Link>) -> Result<Self, CongestionError> {
        let edges = graph.edge_references();
        Self::new(
            edges.map(|edge| (graph[edge.source()], graph[edge.target()], edge.weight().clone())),
        )
    }

    /// The network as a graph, with the same indices for nodes and links. It does not say which nodes are zones.
    pub fn to_graph(&self) -> DiGraph<NodeId, Link> {
        let mut graph = DiGraph::with_capacity(self.nodes().len(), self.links().len());
        for &id in self.nodes() {
            graph.add_node(id);
        }
        for (&[from, to], link) in self.ends().iter().zip(self.links()) {
            graph.add_edge(from.into(), to.into(), link.clone());
        }
        graph
    }
}
