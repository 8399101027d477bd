use bytemuck::{Pod, Zeroable, cast_slice, cast_slice_mut};
use pulp::{Arch, Simd, WithSimd};

use super::hierarchy::{DOWN, UP};
use super::{Batch, Hierarchy, LANES, Router, Target};
use crate::congestion::Network;

/// The cheapest routes of one [`Batch`]. Its memory serves one batch after another.
#[derive(Clone, Debug)]
pub struct Trees {
    /// For each vertex, the cost of the cheapest known way to it.
    costs: Vec<Costs>,
    /// For each vertex, the last arc of that way.
    arcs: Vec<Arcs>,
}

#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C, align(64))]
struct Costs([f64; LANES]);

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(64))]
struct Arcs([u64; LANES]);

const UNREACHED: Costs = Costs([f64::INFINITY; LANES]);
const NO_ARC: u64 = u64::MAX;

impl Trees {
    /// Room for searches in `network`.
    pub fn new(network: &Network) -> Self {
        let vertices = network.hierarchy().len();
        Self { costs: vec![UNREACHED; vertices], arcs: vec![Arcs([NO_ARC; LANES]); vertices] }
    }

    /// Finds the cheapest routes for the pairs of `batch`.
    pub fn grow(&mut self, router: &Router, batch: &Batch) {
        let graph =
            Graph { hierarchy: router.network.hierarchy(), weights: router.weights.as_chunks().0 };
        Arch::new().dispatch(Search { costs: &mut self.costs, arcs: &mut self.arcs, graph, batch });
    }

    /// The cost of the cheapest route to `target`.
    #[inline]
    pub fn cost(&self, target: Target) -> f64 {
        let (vertex, lane) = target.vertex_and_lane();
        self.costs[vertex].0[lane]
    }

    /// Appends the segments of the cheapest route to `target` to `route`, in order. It has no loop.
    ///
    /// Gives the route's cost, or `None` if no route has a finite one.
    #[inline]
    pub fn trace(&self, router: &Router, target: Target, route: &mut Vec<u32>) -> Option<f64> {
        let cost = Some(self.cost(target)).filter(|cost| cost.is_finite())?;
        let tails = &router.network.hierarchy().tails;
        let (mut vertex, lane) = target.vertex_and_lane();
        let start = route.len();
        loop {
            let arc = self.arcs[vertex].0[lane] as usize;
            let Some(&tail) = tails.get(arc) else { break };
            route.push(router.arc_segments[arc]);
            vertex = tail as usize;
        }
        route[start..].reverse();
        router.suspects.remove_loops(&router.network, router.segments(), route, start);
        Some(cost)
    }
}

#[derive(Clone, Copy)]
struct Graph<'a> {
    hierarchy: &'a Hierarchy,
    weights: &'a [[f64; 2]],
}

impl Graph<'_> {
    /// The arc in one direction of each edge of `owner`, with the edge's far end and the weight.
    #[inline(always)]
    fn arcs(self, owner: usize, direction: usize) -> impl Iterator<Item = (usize, usize, f64)> {
        let edges = self.hierarchy.edges(owner);
        let ends = self.hierarchy.far[edges.clone()].iter().zip(&self.weights[edges.clone()]);
        edges.zip(ends).map(move |(edge, (&far, weights))| {
            (2 * edge + direction, far as usize, weights[direction])
        })
    }
}

struct Search<'a> {
    costs: &'a mut [Costs],
    arcs: &'a mut [Arcs],
    graph: Graph<'a>,
    batch: &'a Batch,
}

impl WithSimd for Search<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(mut self, simd: S) {
        let Self { graph, batch, .. } = self;
        let core = graph.hierarchy.core();
        self.costs[core.clone()].fill(UNREACHED);
        for vertices in [&batch.descent, &batch.ascent] {
            vertices.iter().for_each(|&vertex| self.costs[vertex as usize] = UNREACHED);
        }
        for (lane, &source) in batch.sources.iter().enumerate() {
            self.costs[source as usize].0[lane] = 0.0;
            self.arcs[source as usize].0[lane] = NO_ARC;
        }

        for &vertex in &batch.ascent {
            let from = self.costs[vertex as usize];
            for (arc, far, weight) in graph.arcs(vertex as usize, UP) {
                relax(simd, (&mut self.costs[far], &mut self.arcs[far]), &from, arc, weight);
            }
        }
        // Bellman and Ford's method, in alternating directions.
        let mut settled = core.is_empty();
        while !settled {
            settled = true;
            for vertex in core.clone().chain(core.clone().rev()) {
                let before = self.costs[vertex];
                self.pull(simd, vertex);
                settled &= before == self.costs[vertex];
            }
        }
        for &vertex in batch.descent.iter().rev() {
            self.pull(simd, vertex as usize);
        }
    }
}

impl Search<'_> {
    /// Improves the way to `vertex` along the arcs that come down to it.
    #[inline(always)]
    fn pull<S: Simd>(&mut self, simd: S, vertex: usize) {
        let (mut costs, mut arcs) = (self.costs[vertex], self.arcs[vertex]);
        for (arc, far, weight) in self.graph.arcs(vertex, DOWN) {
            relax(simd, (&mut costs, &mut arcs), &self.costs[far], arc, weight);
        }
        (self.costs[vertex], self.arcs[vertex]) = (costs, arcs);
    }
}

/// In each lane, takes `arc` from a vertex that costs `from`, if that is cheaper than the `best`.
#[inline(always)]
fn relax<S: Simd>(simd: S, best: (&mut Costs, &mut Arcs), from: &Costs, arc: usize, weight: f64) {
    let costs: &mut [S::f64s] = cast_slice_mut(&mut best.0.0);
    let arcs: &mut [S::u64s] = cast_slice_mut(&mut best.1.0);
    let from: &[S::f64s] = cast_slice(&from.0);
    for ((cost, last_arc), &from) in costs.iter_mut().zip(arcs).zip(from) {
        let candidate = simd.add_f64s(from, simd.splat_f64s(weight));
        let cheaper = simd.less_than_f64s(candidate, *cost);
        *last_arc = simd.select_u64s(cheaper, simd.splat_u64s(arc as u64), *last_arc);
        *cost = simd.min_f64s(candidate, *cost);
    }
}
