use std::sync::Arc;

use gamedyn_core::{Domain, sup_norm};

use crate::GeometryError;

/// A box: an interval for each coordinate. With infinite ends it is also the orthant, or all of ℝⁿ.
#[derive(Clone, Debug, PartialEq)]
pub struct Bounds {
    intervals: Arc<[[f64; 2]]>,
}

impl Bounds {
    /// The box with these `[lower, upper]` intervals.
    pub fn new(intervals: impl IntoIterator<Item = [f64; 2]>) -> Result<Self, GeometryError> {
        let intervals: Arc<[[f64; 2]]> = intervals.into_iter().collect();
        match intervals.iter().find(|[lower, upper]| lower >= upper || (upper - lower).is_nan()) {
            Some(&[lower, upper]) => Err(GeometryError::Bounds(lower, upper)),
            None if intervals.is_empty() => Err(GeometryError::Empty),
            None => Ok(Self { intervals }),
        }
    }

    /// The orthant {x ≥ 0}.
    pub fn orthant(dim: usize) -> Result<Self, GeometryError> {
        Self::new(vec![[0.0, f64::INFINITY]; dim])
    }

    /// All of ℝⁿ.
    pub fn space(dim: usize) -> Result<Self, GeometryError> {
        Self::new(vec![[f64::NEG_INFINITY, f64::INFINITY]; dim])
    }

    /// Each coordinate's `[lower, upper]`.
    pub fn intervals(&self) -> &[[f64; 2]] {
        &self.intervals
    }
}

// JSON has no infinity, so a missing bound is saved as none.
saved_as!(
    Bounds,
    Vec<[Option<f64>; 2]>,
    |bounds| bounds
        .intervals
        .iter()
        .map(|ends| ends.map(|end| end.is_finite().then_some(end)))
        .collect(),
    |ends| {
        let far = f64::INFINITY;
        Bounds::new(ends.iter().map(|[lower, upper]| [lower.unwrap_or(-far), upper.unwrap_or(far)]))
    }
);

impl Domain for Bounds {
    fn dim(&self) -> usize {
        self.intervals.len()
    }

    fn support(&self, direction: &[f64]) -> f64 {
        let moving = self.intervals.iter().zip(direction).filter(|(_, v)| **v != 0.0);
        moving.map(|(ends, v)| v * ends[usize::from(*v > 0.0)]).sum()
    }

    fn radius(&self) -> f64 {
        self.intervals
            .iter()
            .map(|[lower, upper]| (lower * lower).max(upper * upper))
            .sum::<f64>()
            .sqrt()
    }

    fn project(&self, point: &[f64], nearest: &mut [f64]) {
        for ((x, y), &[lower, upper]) in nearest.iter_mut().zip(point).zip(&*self.intervals) {
            *x = y.clamp(lower, upper);
        }
    }

    fn project_tangent(&self, point: &[f64], direction: &[f64], tangent: &mut [f64]) {
        for (((tangent, &x), &v), &[lower, upper]) in
            tangent.iter_mut().zip(point).zip(direction).zip(&*self.intervals)
        {
            let is_blocked = (x <= lower && v < 0.0) || (x >= upper && v > 0.0);
            *tangent = if is_blocked { 0.0 } else { v };
        }
    }

    /// Each interval goes by its own size, or a vast one would excuse a fault in all the others.
    fn contains(&self, point: &[f64], tolerance: f64) -> bool {
        let size = sup_norm(point.iter().copied());
        let is_inside = |(&x, &[lower, upper]): (&f64, &[f64; 2])| {
            let own = if (upper - lower).is_finite() { lower.abs().max(upper.abs()) } else { size };
            (x - x.clamp(lower, upper)).abs() <= tolerance * own
        };
        point.len() == self.dim() && point.iter().zip(&*self.intervals).all(is_inside)
    }

    fn project_slope(&self, point: &[f64], nearest: &[f64], direction: &[f64], slope: &mut [f64]) {
        for (index, slope) in slope.iter_mut().enumerate() {
            *slope = if point[index] == nearest[index] { direction[index] } else { 0.0 };
        }
    }

    fn is_polyhedron(&self) -> bool {
        true
    }
}
