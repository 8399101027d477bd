//! Ranks vertices by removing them one at a time, and joining the neighbours of each.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::NONE;

/// Removal stops at a vertex with more neighbours than this.
const MOST_NEIGHBOURS: usize = 256;

pub(super) struct Elimination {
    /// Vertices from the first removed to the last, then those that were never removed.
    pub order: Vec<u32>,
    /// How many were removed. The rest are the core.
    pub removed: usize,
    /// Each vertex's neighbours at its removal or, in the core, at the end.
    pub neighbours: Vec<Vec<u32>>,
}

/// Always removes the vertex that adds the fewest edges (minimum fill).
///
/// A road network is removed whole. A graph with no small separators would fill up with
/// shortcuts, so removal stops when what remains has doubled, and leaves a core.
pub(super) fn eliminate(vertices: usize, edges: impl Iterator<Item = [u32; 2]>) -> Elimination {
    let mut graph = Graph::new(vertices, edges);
    let most_edges = 2 * graph.edges + 1000;
    let mut fills: Vec<u32> = (0..vertices).map(|vertex| graph.fill(vertex)).collect();
    let entry = |fill: u32, vertex: u32| Reverse(u64::from(fill) << 32 | u64::from(vertex));
    let mut queue: BinaryHeap<_> =
        (0..).zip(&fills).map(|(vertex, &fill)| entry(fill, vertex)).collect();
    let mut order = Vec::with_capacity(vertices);
    while let Some(Reverse(top)) = queue.pop() {
        let (queued, vertex) = ((top >> 32) as u32, top as u32 as usize);
        if queued != fills[vertex] {
            continue;
        }
        // A fill that rose is only noticed here, which saves most of the queue's work.
        fills[vertex] = graph.fill(vertex);
        if fills[vertex] > queued {
            queue.push(entry(fills[vertex], vertex as u32));
            continue;
        }
        if graph.neighbours[vertex].len() > MOST_NEIGHBOURS || graph.edges > most_edges {
            break;
        }
        graph.remove(vertex);
        fills[vertex] = NONE;
        order.push(vertex as u32);
        for &neighbour in &graph.neighbours[vertex] {
            let fill = graph.fill(neighbour as usize);
            if fill < fills[neighbour as usize] {
                fills[neighbour as usize] = fill;
                queue.push(entry(fill, neighbour));
            }
        }
    }
    let removed = order.len();
    order.extend((0..vertices as u32).filter(|&vertex| fills[vertex as usize] != NONE));
    Elimination { order, removed, neighbours: graph.neighbours }
}

struct Graph {
    neighbours: Vec<Vec<u32>>,
    edges: usize,
    /// For each vertex, the edges among its neighbours.
    triangles: Vec<u64>,
    /// 1 on the neighbours of the vertex at hand, and 0 between uses.
    marks: Vec<u8>,
}

impl Graph {
    fn new(vertices: usize, edges: impl Iterator<Item = [u32; 2]>) -> Self {
        let mut edges: Vec<u64> =
            edges.map(|[a, b]| u64::from(a.min(b)) << 32 | u64::from(a.max(b))).collect();
        edges.sort_unstable();
        edges.dedup();
        let mut graph = Self {
            neighbours: (0..vertices).map(|_| Vec::with_capacity(6)).collect(),
            edges: 0,
            triangles: vec![0; vertices],
            marks: vec![0; vertices],
        };
        for own in edges.chunk_by(|a, b| a >> 32 == b >> 32) {
            graph.join((own[0] >> 32) as usize, own.iter().map(|&edge| edge as u32));
        }
        graph
    }

    /// The edges that removing `vertex` would add.
    fn fill(&self, vertex: usize) -> u32 {
        match self.neighbours[vertex].len() {
            degree @ ..=MOST_NEIGHBOURS => {
                ((degree * degree - degree) as u64 / 2 - self.triangles[vertex]) as u32
            }
            _ => NONE - 1,
        }
    }

    /// Adds the edges from `vertex` to `others` that are missing.
    fn join(&mut self, vertex: usize, others: impl Iterator<Item = u32>) {
        self.mark(vertex, 1);
        for other in others.map(|other| other as usize) {
            if self.marks[other] == 0 {
                let mut common = 0;
                for &third in &self.neighbours[other] {
                    let closes = u64::from(self.marks[third as usize]);
                    self.triangles[third as usize] += closes;
                    common += closes;
                }
                for (end, far) in [(vertex, other), (other, vertex)] {
                    self.triangles[end] += common;
                    self.neighbours[end].push(far as u32);
                }
                self.marks[other] = 1;
                self.edges += 1;
            }
        }
        self.mark(vertex, 0);
    }

    fn mark(&mut self, vertex: usize, mark: u8) {
        self.neighbours[vertex].iter().for_each(|&neighbour| self.marks[neighbour as usize] = mark);
    }

    fn remove(&mut self, vertex: usize) {
        let around = self.neighbours[vertex].clone();
        for (index, &neighbour) in around.iter().enumerate() {
            if self.fill(vertex) > 0 {
                self.join(neighbour as usize, around[index + 1..].iter().copied());
            }
        }
        for &neighbour in &around {
            let list = &mut self.neighbours[neighbour as usize];
            if let Some(position) = list.iter().position(|&known| known as usize == vertex) {
                list.swap_remove(position);
            }
            self.triangles[neighbour as usize] -= around.len() as u64 - 1;
        }
        self.edges -= around.len();
    }
}
