use std::ops::Range;

use rayon::prelude::*;

use super::{Hierarchy, LANES};
use crate::congestion::{Network, Pair};

/// The pairs of up to eight origins, and the part of the hierarchy that their routes can touch.
#[derive(Clone, Debug)]
pub struct Batch {
    pairs: Range<usize>,
    targets: Vec<Target>,
    /// The vertex that each lane starts from.
    pub(super) sources: Vec<u32>,
    /// The vertices below the core that a route can climb through, lowest first.
    pub(super) ascent: Vec<u32>,
    /// The vertices below the core that a route can descend through, lowest first.
    pub(super) descent: Vec<u32>,
}

/// Where a pair's answer lies in the [`Trees`](super::Trees) of its batch.
#[derive(Clone, Copy, Debug)]
pub struct Target(u32);

impl Target {
    #[inline(always)]
    pub(super) fn vertex_and_lane(self) -> (usize, usize) {
        (self.0 as usize / LANES, self.0 as usize % LANES)
    }
}

impl Batch {
    /// Cuts `pairs`, in which those of one origin are next to each other, into batches.
    pub fn split(network: &Network, pairs: &[Pair]) -> Vec<Self> {
        let hierarchy = network.hierarchy();
        let origins: Vec<&[Pair]> = pairs.chunk_by(|a, b| a.origin == b.origin).collect();
        let mut end = 0;
        let groups: Vec<_> = (origins.chunks(LANES))
            .map(|origins| {
                let start = end;
                end += origins.iter().map(|pairs| pairs.len()).sum::<usize>();
                (origins, start..end)
            })
            .collect();
        groups
            .into_par_iter()
            .map(|(origins, pairs)| Self::new(hierarchy, origins, pairs))
            .collect()
    }

    fn new(hierarchy: &Hierarchy, origins: &[&[Pair]], pairs: Range<usize>) -> Self {
        let vertex = |node: u32, side: usize| hierarchy.vertices[node as usize][side];
        let sources: Vec<u32> = origins.iter().map(|pairs| vertex(pairs[0].origin, 0)).collect();
        let mut targets = Vec::with_capacity(pairs.len());
        for (lane, pairs) in (0..).zip(origins) {
            targets.extend(
                pairs.iter().map(|pair| Target(vertex(pair.destination, 1) * LANES as u32 + lane)),
            );
        }
        let ascent = above(hierarchy, sources.iter().map(|&source| source as usize));
        let descent = above(hierarchy, targets.iter().map(|target| target.vertex_and_lane().0));
        Self { pairs, targets, sources, ascent, descent }
    }

    /// The batch's place in the list of pairs that was split.
    pub fn pairs(&self) -> Range<usize> {
        self.pairs.clone()
    }

    /// A target for each of the batch's pairs.
    pub fn targets(&self) -> &[Target] {
        &self.targets
    }
}

/// The `starts` and all vertices below the core that edges climb to from them.
fn above(hierarchy: &Hierarchy, starts: impl Iterator<Item = usize>) -> Vec<u32> {
    let mut needed = vec![false; hierarchy.len()];
    starts.for_each(|vertex| needed[vertex] = true);
    let mut vertices = Vec::new();
    for vertex in 0..hierarchy.core().start {
        if needed[vertex] {
            vertices.push(vertex as u32);
            // Shortcuts join a bypassed vertex's lowest neighbour to all the others.
            let enough = if hierarchy.bypassed.contains(&vertex) { 1 } else { usize::MAX };
            hierarchy.far[hierarchy.edges(vertex)]
                .iter()
                .take(enough)
                .for_each(|&far| needed[far as usize] = true);
        }
    }
    vertices
}
