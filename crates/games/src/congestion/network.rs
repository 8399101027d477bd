use std::fmt;
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::shortest::Hierarchy;
use super::{CongestionError, Latency};

/// A node's number, as the user knows it. Numbers need not be dense.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct NodeId(pub u64);

impl From<u64> for NodeId {
    fn from(id: u64) -> Self {
        Self(id)
    }
}

impl fmt::Display for NodeId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

/// A one-way road.
#[derive(Clone, Debug)]
pub struct Link {
    /// The time it takes, by load.
    pub latency: Latency,
    /// Its toll, which each class weighs by its toll factor. It may be negative.
    pub toll: f64,
    /// Its length, which each class weighs by its distance factor.
    pub length: f64,
}

impl Link {
    /// A link with no toll and no length.
    pub fn new(latency: Latency) -> Self {
        Self { latency, toll: 0.0, length: 0.0 }
    }
}

/// A directed multigraph of links, which keep the order they were given in.
///
/// Nodes are also known by a dense index, in order of first appearance. Cloning is cheap.
#[derive(Clone, Debug)]
pub struct Network {
    links: Arc<[Link]>,
    shape: Arc<Shape>,
}

/// All that does not change with the links' costs, so that variants of a network share it.
#[derive(Clone, Debug, Default)]
struct Shape {
    ids: Vec<NodeId>,
    indices: FxHashMap<NodeId, u32>,
    is_zone: Vec<bool>,
    ends: Vec<[u32; 2]>,
    hierarchy: OnceLock<Hierarchy>,
}

impl Shape {
    fn add_node(&mut self, id: NodeId) -> u32 {
        *self.indices.entry(id).or_insert_with(|| {
            self.ids.push(id);
            self.is_zone.push(false);
            self.ids.len() as u32 - 1
        })
    }
}

impl Network {
    /// The most links that a network may have.
    pub const MAX_LINKS: usize = 50_000_000;

    /// A network from `(from, to, link)` triples. Parallel links and loops are allowed.
    pub fn new<N: Into<NodeId>>(
        links: impl IntoIterator<Item = (N, N, Link)>,
    ) -> Result<Self, CongestionError> {
        let mut shape = Shape::default();
        let links = links.into_iter().take(Self::MAX_LINKS + 1).map(|(from, to, link)| {
            let ends = [shape.add_node(from.into()), shape.add_node(to.into())];
            shape.ends.push(ends);
            link
        });
        Self { links: links.collect(), shape: Arc::new(shape) }.validated()
    }

    /// Makes the nodes for which `is_zone` holds, and no others, places that routes cannot cross.
    pub fn with_zones(mut self, is_zone: impl Fn(NodeId) -> bool) -> Self {
        let shape = Arc::make_mut(&mut self.shape);
        shape.is_zone = shape.ids.iter().map(|&id| is_zone(id)).collect();
        shape.hierarchy.take();
        self
    }

    /// The network after `change` has seen each link with its index: to toll, widen or close some.
    pub fn with_links(
        &self,
        mut change: impl FnMut(usize, &mut Link),
    ) -> Result<Self, CongestionError> {
        let mut links = self.links.to_vec();
        links.iter_mut().enumerate().for_each(|(index, link)| change(index, link));
        let mut changed = Self { links: links.into(), shape: Arc::clone(&self.shape) };
        if !changed.has_routes_of(self) {
            Arc::make_mut(&mut changed.shape).hierarchy.take();
        }
        changed.validated()
    }

    fn validated(self) -> Result<Self, CongestionError> {
        if self.links.len() > Self::MAX_LINKS {
            return Err(CongestionError::TooLarge { what: "links", limit: Self::MAX_LINKS });
        }
        for (index, link) in self.links.iter().enumerate() {
            let weights = [("toll", link.toll), ("length", link.length)];
            let bad_weight = weights.into_iter().find(|(_, value)| value.is_nan());
            if let Some((name, value)) = link.latency.bad_parameter().or(bad_weight) {
                let [from, to] = self.end_ids(index);
                return Err(CongestionError::LinkParameter { link: index, from, to, name, value });
            }
        }
        Ok(self)
    }

    /// The links, in the order they were given.
    pub fn links(&self) -> &[Link] {
        &self.links
    }

    /// For each link, the indices of the nodes where it starts and ends.
    pub fn ends(&self) -> &[[u32; 2]] {
        &self.shape.ends
    }

    /// The nodes where `link` starts and ends.
    ///
    /// # Panics
    /// Like a slice, if there is no such link.
    pub fn end_ids(&self, link: usize) -> [NodeId; 2] {
        self.shape.ends[link].map(|node| self.shape.ids[node as usize])
    }

    /// The nodes, by index.
    pub fn nodes(&self) -> &[NodeId] {
        &self.shape.ids
    }

    /// The index of a node, if some link touches it.
    pub fn node_index(&self, id: NodeId) -> Option<u32> {
        self.shape.indices.get(&id).copied()
    }

    /// For each node index, whether routes may only start or end there.
    pub fn zones(&self) -> &[bool] {
        &self.shape.is_zone
    }

    /// Whether `other` has the same nodes, zones and open links, and so the same routes.
    pub fn has_routes_of(&self, other: &Self) -> bool {
        (self.nodes(), self.zones(), self.ends()) == (other.nodes(), other.zones(), other.ends())
            && self.usable_links().eq(other.usable_links())
    }

    /// The index for shortest paths, which is built on first use.
    pub fn hierarchy(&self) -> &Hierarchy {
        self.shape.hierarchy.get_or_init(|| Hierarchy::new(self))
    }

    /// The links that can be part of a route, with their ends: all but closed links and loops.
    pub fn usable_links(&self) -> impl Iterator<Item = (u32, [u32; 2])> {
        let links = (0..).zip(self.shape.ends.iter().copied());
        links.filter(|&(link, [from, to])| {
            from != to && !self.links[link as usize].latency.is_closed()
        })
    }

    /// For each node, the usable links that leave it.
    pub(super) fn exits(&self) -> Vec<Vec<u32>> {
        let mut exits = vec![Vec::new(); self.nodes().len()];
        self.usable_links().for_each(|(link, [from, _])| exits[from as usize].push(link));
        exits
    }
}
