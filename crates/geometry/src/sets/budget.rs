use gamedyn_core::Domain;

use super::{ON_FACE, Simplex};
use crate::GeometryError;

/// The ways to spend at most a budget P: {x ≥ 0, Σx ≤ P}.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Budget {
    /// The face on which all is spent.
    spent: Simplex,
}

impl Budget {
    /// The set on `dim` items, or an error if there are none or `budget` is not positive.
    pub fn new(dim: usize, budget: f64) -> Result<Self, GeometryError> {
        GeometryError::check(dim, "budget", budget)?;
        Ok(Self { spent: Simplex::new(dim, budget)? })
    }

    #[cfg(feature = "faer")]
    pub(super) fn with_face(spent: Simplex) -> Self {
        Self { spent }
    }

    /// The budget P.
    pub fn budget(&self) -> f64 {
        self.spent.mass()
    }
}

saved_as!(Budget, (usize, f64), |set| (set.dim(), set.budget()), |(dim, budget)| Budget::new(
    dim, budget
));

impl Domain for Budget {
    fn dim(&self) -> usize {
        self.spent.dim()
    }

    fn support(&self, direction: &[f64]) -> f64 {
        self.spent.support(direction).max(0.0)
    }

    fn radius(&self) -> f64 {
        self.budget()
    }

    fn project(&self, point: &[f64], nearest: &mut [f64]) {
        nearest.iter_mut().zip(point).for_each(|(x, y)| *x = y.max(0.0));
        if nearest.iter().sum::<f64>() > self.budget() {
            self.spent.project(point, nearest);
        }
    }

    fn project_tangent(&self, point: &[f64], direction: &[f64], tangent: &mut [f64]) {
        let slack = ON_FACE * self.budget();
        for ((tangent, &x), &v) in tangent.iter_mut().zip(point).zip(direction) {
            *tangent = if x <= slack { v.max(0.0) } else { v };
        }
        if point.iter().sum::<f64>() >= self.budget() - slack && tangent.iter().sum::<f64>() > 0.0 {
            self.spent.project_tangent(point, direction, tangent);
        }
    }

    fn project_slope(&self, point: &[f64], nearest: &[f64], direction: &[f64], slope: &mut [f64]) {
        if point.iter().zip(nearest).any(|(y, x)| y > x) {
            return self.spent.project_slope(point, nearest, direction, slope);
        }
        for ((slope, &x), &v) in slope.iter_mut().zip(nearest).zip(direction) {
            *slope = if x > 0.0 { v } else { 0.0 };
        }
    }

    fn is_polyhedron(&self) -> bool {
        true
    }
}
