use std::ops::Range;

use super::NONE;
use super::elimination::{Elimination, eliminate};
use crate::congestion::Network;

/// The direction of an edge from its owner to its far end.
pub(super) const UP: usize = 0;
/// The direction of an edge from its far end to its owner.
pub(super) const DOWN: usize = 1;

/// A network's nodes in order of rank, with the shortcuts between them. It holds no costs.
///
/// Each node is a vertex, numbered by rank. A zone is two *gates*, one to leave and one to enter,
/// which rank lowest and get no shortcuts across them. An edge is owned by its lower end; in the
/// core, each end owns a copy. Edge e has the two arcs 2e + `UP` and 2e + `DOWN`.
#[derive(Clone, Debug)]
pub struct Hierarchy {
    /// For each node, the vertex that routes leave from and the one they arrive at.
    pub(super) vertices: Vec<[u32; 2]>,
    /// The vertices that have shortcuts across them. Above lies the core, which has none.
    pub(super) bypassed: Range<usize>,
    /// Where each vertex's edges start.
    first: Vec<u32>,
    /// The end of each edge that does not own it. It rises within an owner's list.
    pub(super) far: Vec<u32>,
    /// The tail of each arc.
    pub(super) tails: Vec<u32>,
    /// Each usable link, with the arc that it runs along.
    pub(super) link_arcs: Vec<[u32; 2]>,
    /// Where each vertex's fans start.
    first_fan: Vec<u32>,
    fans: Vec<Fan>,
}

/// The two-edge detours through one lower vertex that compete with some of an owner's edges.
#[derive(Clone, Debug, Default)]
pub(super) struct Fan {
    /// The lower vertex's edge to the owner.
    pub stem: u32,
    /// The lower vertex's edges to the far ends.
    pub ribs: Range<u32>,
}

impl Hierarchy {
    pub(in crate::congestion) fn new(network: &Network) -> Self {
        let zones = network.zones();
        let between_crossings = |ends: &[u32; 2]| ends.iter().all(|&node| !zones[node as usize]);
        let elimination = eliminate(
            zones.len(),
            network.usable_links().map(|(_, ends)| ends).filter(between_crossings),
        );
        let mut order = by_level(&elimination);
        order.retain(|&node| !zones[node as usize]);

        let mut vertices = vec![[NONE; 2]; zones.len()];
        let zone_nodes = (0..zones.len()).filter(|&node| zones[node]);
        (0..).zip(zone_nodes).for_each(|(zone, node)| vertices[node] = [2 * zone, 2 * zone + 1]);
        let gates = 2 * (zones.len() - order.len());
        (gates as u32..).zip(&order).for_each(|(rank, &node)| vertices[node as usize] = [rank; 2]);
        let core = gates + order.len() - (zones.len() - elimination.removed);
        let arc = |[from, to]: [u32; 2]| [vertices[from as usize][0], vertices[to as usize][1]];

        let mut gate_edges = vec![Vec::new(); gates];
        for [a, b] in network
            .usable_links()
            .filter(|(_, ends)| !between_crossings(ends))
            .map(|(_, ends)| arc(ends))
        {
            gate_edges[a.min(b) as usize].push(a.max(b));
        }
        let mut neighbours = elimination.neighbours;
        neighbours.iter_mut().flatten().for_each(|node| *node = vertices[*node as usize][0]);
        let lists = gate_edges
            .into_iter()
            .chain(order.iter().map(|&node| std::mem::take(&mut neighbours[node as usize])));
        let (mut first, mut far, mut tails) = (vec![0], Vec::new(), Vec::new());
        for (owner, mut list) in (0..).zip(lists) {
            list.sort_unstable();
            list.dedup();
            tails.extend(list.iter().flat_map(|&far| [owner, far]));
            far.extend(list);
            first.push(far.len() as u32);
        }

        let arcs: Vec<_> = network.usable_links().map(|(link, ends)| (link, arc(ends))).collect();
        let (link_arcs, first_fan, fans) = Default::default();
        let mut hierarchy =
            Self { vertices, bypassed: gates..core, first, far, tails, link_arcs, first_fan, fans };
        hierarchy.link_arcs =
            arcs.into_iter().map(|(link, ends)| [link, hierarchy.arc_between(ends)]).collect();
        hierarchy.list_fans();
        hierarchy
    }

    /// The rank at which routes pass through `node`: the highest of all in the core.
    pub(super) fn rank(&self, node: u32) -> u32 {
        self.vertices[node as usize][0].min(self.bypassed.end as u32)
    }

    /// Whether a route that the search finds can pass through `node`: not a zone, nor a dead end.
    pub(super) fn is_passable(&self, node: u32) -> bool {
        let vertex = self.vertices[node as usize][0] as usize;
        let is_dead_end = || self.edges(vertex).len() == 1 && self.fans(vertex).is_empty();
        vertex >= self.bypassed.end || (self.bypassed.contains(&vertex) && !is_dead_end())
    }

    pub(super) fn len(&self) -> usize {
        self.first.len() - 1
    }

    pub(super) fn core(&self) -> Range<usize> {
        self.bypassed.end..self.len()
    }

    #[inline(always)]
    pub(super) fn edges(&self, owner: usize) -> Range<usize> {
        self.first[owner] as usize..self.first[owner + 1] as usize
    }

    pub(super) fn fans(&self, owner: usize) -> &[Fan] {
        &self.fans[self.first_fan[owner] as usize..self.first_fan[owner + 1] as usize]
    }

    fn arc_between(&self, [tail, head]: [u32; 2]) -> u32 {
        let climbs = tail < head && (tail as usize) < self.bypassed.end;
        let (direction, owner, far) = if climbs { (UP, tail, head) } else { (DOWN, head, tail) };
        let edges = self.edges(owner as usize);
        (2 * (edges.start + self.far[edges].partition_point(|&other| other < far)) + direction)
            as u32
    }

    fn list_fans(&mut self) {
        let core = self.bypassed.end as u32;
        let stems =
            self.first[self.bypassed.start] as usize..self.first[self.bypassed.end] as usize;
        // A counting sort by owner. The counts sit one place late, so that filling moves them home.
        let mut first = vec![0; self.len() + 2];
        self.far[stems.clone()].iter().for_each(|&owner| first[owner as usize + 2] += 1);
        (1..first.len()).for_each(|index| first[index] += first[index - 1]);
        self.fans = vec![Fan::default(); stems.len()];
        for lower in self.bypassed.clone() {
            let edges = self.edges(lower);
            let into_core =
                edges.start + self.far[edges.clone()].partition_point(|&far| far < core);
            for stem in edges.clone() {
                let next = &mut first[self.far[stem] as usize + 1];
                let ribs = into_core.min(stem + 1) as u32..edges.end as u32;
                self.fans[*next as usize] = Fan { stem: stem as u32, ribs };
                *next += 1;
            }
        }
        self.first_fan = first;
    }
}

/// Reorders the removed vertices by depth, then degree, which leaves the shortcuts as they are.
///
/// Neighbours in a sweep then do not wait for each other, and their loops have equal lengths.
fn by_level(elimination: &Elimination) -> Vec<u32> {
    let Elimination { order, removed, neighbours } = elimination;
    let mut levels = vec![0u32; order.len()];
    for &vertex in &order[..*removed] {
        let above = levels[vertex as usize] + 1;
        for &neighbour in &neighbours[vertex as usize] {
            levels[neighbour as usize] = levels[neighbour as usize].max(above);
        }
    }
    let mut order = order.clone();
    order[..*removed].sort_by_cached_key(|&vertex| {
        (levels[vertex as usize], neighbours[vertex as usize].len() as u32)
    });
    order
}
