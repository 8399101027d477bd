//! The region of a flat frame in which a quantity is above a level.

use std::collections::BTreeMap;

use crate::canvas::{Point, path};
use crate::frame::Frame;

/// A frame, cut into small triangles.
pub(crate) struct Mesh {
    pub nodes: Vec<Vec<f64>>,
    places: Vec<Point>,
    triangles: Vec<[usize; 3]>,
}

impl Mesh {
    /// The mesh with this many `steps` along each edge. It is empty unless the frame is flat.
    pub(crate) fn new(frame: &Frame, steps: usize) -> Self {
        let nodes = if frame.dim() == 2 { frame.lattice(steps) } else { Vec::new() };
        let index = BTreeMap::from_iter(nodes.iter().enumerate().map(|(index, node)| {
            ([0, 1].map(|axis| (node[axis] * steps as f64).round() as usize), index)
        }));
        let halves = index.keys().flat_map(|&[i, j]| {
            [[[i, j], [i + 1, j], [i, j + 1]], [[i + 1, j], [i + 1, j + 1], [i, j + 1]]]
        });
        let triangles = halves
            .filter_map(|[a, b, c]| Some([*index.get(&a)?, *index.get(&b)?, *index.get(&c)?]))
            .collect();
        Self { places: nodes.iter().map(|node| frame.on_page(node)).collect(), nodes, triangles }
    }

    /// The data of the path around where the nodes' `values` are at least `level`.
    pub(crate) fn region(&self, values: &[f64], level: f64) -> String {
        // A corner is a node, as itself twice, or the crossing between two nodes. Edges that two parts share cancel.
        let mut edges = std::collections::BTreeSet::<[[usize; 2]; 2]>::new();
        for triangle in &self.triangles {
            let corners = Vec::from_iter((0..3).flat_map(|side| {
                let (a, b) = (triangle[side], triangle[(side + 1) % 3]);
                let [is_in, next_is_in] = [a, b].map(|node| values[node] >= level);
                is_in
                    .then_some([a, a])
                    .into_iter()
                    .chain((is_in != next_is_in).then_some([a.min(b), a.max(b)]))
            }));
            for (&from, &to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
                if !edges.remove(&[to, from]) {
                    edges.insert([from, to]);
                }
            }
        }
        let place = |[a, b]: [usize; 2]| {
            let share = Some((level - values[a]) / (values[b] - values[a]))
                .filter(|share| share.is_finite())
                .unwrap_or(0.5);
            [0, 1].map(|axis| {
                self.places[a][axis] + share * (self.places[b][axis] - self.places[a][axis])
            })
        };
        let (mut next, mut data) =
            (BTreeMap::from_iter(edges.into_iter().map(|[from, to]| (from, to))), String::new());
        while let Some((&first, _)) = next.first_key_value() {
            data +=
                &path(std::iter::successors(Some(first), |corner| next.remove(corner)).map(place));
            data += "z";
        }
        data
    }
}
