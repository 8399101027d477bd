use std::ops::Range;

use gamedyn_core::{Domain, Lanes, Layout, Norm};

use crate::GeometryError;

/// The product of sets: a point of each, end to end.
#[derive(Clone, Debug)]
pub struct Product<D> {
    factors: Vec<D>,
    layout: Layout,
}

impl<D: Domain> Product<D> {
    /// The product of `factors`, of which there must be at least one.
    pub fn new(factors: impl IntoIterator<Item = D>) -> Result<Self, GeometryError> {
        let factors: Vec<D> = factors.into_iter().collect();
        let layout = Layout::new(factors.iter().map(Domain::dim));
        if factors.is_empty() { Err(GeometryError::Empty) } else { Ok(Self { factors, layout }) }
    }

    /// Each factor with its coordinates.
    pub fn factors(&self) -> impl Iterator<Item = (&D, Range<usize>)> {
        self.factors.iter().zip(self.layout.ranges())
    }
}

saved_as!(Product<D>, Vec<D>, |product| product.factors.clone(), Product::new, D: Domain + Clone);

impl<D: Domain> Domain for Product<D> {
    fn dim(&self) -> usize {
        self.layout.dim()
    }

    fn support(&self, direction: &[f64]) -> f64 {
        self.factors().map(|(set, range)| set.support(&direction[range])).sum()
    }

    fn radius(&self) -> f64 {
        self.factors.iter().map(Domain::radius).fold(0.0, f64::hypot)
    }

    fn project(&self, point: &[f64], nearest: &mut [f64]) {
        self.factors()
            .for_each(|(set, range)| set.project(&point[range.clone()], &mut nearest[range]));
    }

    fn project_tangent(&self, point: &[f64], direction: &[f64], tangent: &mut [f64]) {
        for (set, range) in self.factors() {
            set.project_tangent(
                &point[range.clone()],
                &direction[range.clone()],
                &mut tangent[range],
            );
        }
    }

    fn contains(&self, point: &[f64], tolerance: f64) -> bool {
        point.len() == self.dim()
            && self.factors().all(|(set, range)| set.contains(&point[range], tolerance))
    }

    fn project_slope(&self, point: &[f64], nearest: &[f64], direction: &[f64], slope: &mut [f64]) {
        for (set, range) in self.factors() {
            let [point, nearest, direction] =
                [point, nearest, direction].map(|all| &all[range.clone()]);
            set.project_slope(point, nearest, direction, &mut slope[range]);
        }
    }

    fn dual_norm(&self, norm: Norm, payoffs: &[f64]) -> f64 {
        let join = if norm == Norm::Sum { f64::max } else { f64::hypot };
        self.factors().map(|(set, range)| set.dual_norm(norm, &payoffs[range])).fold(0.0, join)
    }

    fn is_polyhedron(&self) -> bool {
        self.factors.iter().all(Domain::is_polyhedron)
    }

    fn recenter(&self, scores: &mut [f64]) {
        self.factors().for_each(|(set, range)| set.recenter(&mut scores[range]));
    }

    fn recenter_lanes(&self, scores: &mut [Lanes]) {
        self.factors().for_each(|(set, range)| set.recenter_lanes(&mut scores[range]));
    }
}
