use std::hint::select_unpredictable;

use rustc_hash::FxHashMap;

use super::hierarchy::{DOWN, Fan, UP};
use super::loops::Suspects;
use super::{NONE, Segments};
use crate::congestion::Network;

/// A network's [`Hierarchy`](super::Hierarchy) under one set of link costs.
#[derive(Clone, Debug)]
pub struct Router {
    pub(super) network: Network,
    /// The cost of each arc.
    pub(super) weights: Vec<f64>,
    /// The segment that each arc stands for under these costs.
    pub(super) arc_segments: Vec<u32>,
    pub(super) suspects: Suspects,
    segments: Segments,
    folded: FxHashMap<[u32; 2], u32>,
}

/// The cheapest known way along an arc: a link, or a detour through a lower vertex.
#[derive(Clone, Copy, Default)]
struct Way {
    weight: f64,
    /// The detour's two arcs in the upper and lower half; or `NONE`, then the link.
    via: u64,
}

impl Way {
    #[inline]
    fn new(weight: f64, [first, second]: [u32; 2]) -> Self {
        Self { weight, via: u64::from(first) << 32 | u64::from(second) }
    }

    #[inline]
    fn improve(&mut self, other: Self) {
        // Costs are not negative, so their bits have their order, and integers compare unbranched.
        let (known, offered) = (self.weight.to_bits(), other.weight.to_bits());
        self.via = select_unpredictable(offered < known, other.via, self.via);
        self.weight = f64::from_bits(known.min(offered));
    }
}

impl Router {
    /// A router with no costs yet.
    pub fn new(network: &Network) -> Self {
        Self::with_segments(network, Segments::new(network.links().len()))
    }

    /// A router with no costs yet, that goes on from the `segments` of one with the same links.
    pub fn with_segments(network: &Network, segments: Segments) -> Self {
        let arcs = network.hierarchy().tails.len();
        Self {
            network: network.clone(),
            weights: vec![f64::INFINITY; arcs],
            arc_segments: vec![NONE; arcs],
            segments,
            suspects: Suspects::default(),
            folded: FxHashMap::default(),
        }
    }

    /// The segments of all routes found so far.
    pub fn segments(&self) -> &Segments {
        &self.segments
    }

    /// Prices every arc from the links' `costs`, which are finite and not negative if open.
    pub fn set_costs(&mut self, costs: &[f64]) {
        let hierarchy = self.network.hierarchy();
        let mut direct = vec![NONE; self.weights.len()];
        self.weights.fill(f64::INFINITY);
        for &[link, arc] in &hierarchy.link_arcs {
            if costs[link as usize] < self.weights[arc as usize] {
                self.weights[arc as usize] = costs[link as usize].abs();
                direct[arc as usize] = link;
            }
        }
        let (weights, _) = self.weights.as_chunks_mut::<2>();
        let mut ways = vec![[Way::default(); 2]; hierarchy.len()];
        let arc = |edge: u32, direction: usize| 2 * edge + direction as u32;
        for owner in 0..hierarchy.len() {
            for edge in hierarchy.edges(owner) {
                let link =
                    |way: usize| Way::new(weights[edge][way], [NONE, direct[2 * edge + way]]);
                ways[hierarchy.far[edge] as usize] = [link(UP), link(DOWN)];
            }
            for &Fan { stem, ref ribs } in hierarchy.fans(owner) {
                let [to_owner, from_owner] = weights[stem as usize];
                let range = ribs.start as usize..ribs.end as usize;
                let ends = hierarchy.far[range.clone()].iter().zip(&weights[range]);
                for (rib, (&far, [to_far, from_far])) in (ribs.start..).zip(ends) {
                    let ways = &mut ways[far as usize];
                    ways[UP]
                        .improve(Way::new(from_owner + to_far, [arc(stem, DOWN), arc(rib, UP)]));
                    ways[DOWN]
                        .improve(Way::new(from_far + to_owner, [arc(rib, DOWN), arc(stem, UP)]));
                }
            }
            for edge in hierarchy.edges(owner) {
                for (direction, Way { weight, via }) in
                    ways[hierarchy.far[edge] as usize].into_iter().enumerate()
                {
                    let (arc, via) = (2 * edge + direction, [(via >> 32) as u32, via as u32]);
                    weights[edge][direction] = weight;
                    self.arc_segments[arc] = match via {
                        [NONE, link] => link,
                        arcs => {
                            let halves = arcs.map(|arc| self.arc_segments[arc as usize]);
                            self.segments.join_unless(halves, self.arc_segments[arc])
                        }
                    };
                }
            }
        }
        self.suspects = Suspects::new(&self.network, costs, &self.segments);
    }

    /// Cuts a route of `links` into few segments, which other such routes share, in place.
    pub fn fold(&mut self, route: &mut Vec<u32>) {
        let hierarchy = self.network.hierarchy();
        // Each entry is a segment with the rank at its end. Those in valleys are joined.
        let mut stack: Vec<(u32, u32)> = Vec::new();
        for &link in route.iter() {
            let rank = hierarchy.rank(self.network.ends()[link as usize][1]);
            let mut segment = link;
            while let [.., (_, before), (previous, between)] = stack[..]
                && between < before.min(rank)
            {
                segment = self.segments.join_once([previous, segment], &mut self.folded);
                stack.pop();
            }
            stack.push((segment, rank));
        }
        route.clear();
        route.extend(stack.iter().map(|&(segment, _)| segment));
    }

    /// Frees the segments that neither the router nor the caller needs, and renumbers the rest.
    ///
    /// `used` has an entry for each segment. The result gives each used segment's new number.
    /// Set the costs again before the next search.
    pub fn retain(&mut self, mut used: Vec<bool>) -> Vec<u32> {
        let in_use = self.arc_segments.iter_mut().filter(|segment| **segment != NONE);
        let in_use: Vec<&mut u32> = in_use.collect();
        in_use.iter().for_each(|segment| used[**segment as usize] = true);
        let numbers = self.segments.retain(used);
        in_use.into_iter().for_each(|segment| *segment = numbers[*segment as usize]);
        self.folded = FxHashMap::default();
        numbers
    }
}
