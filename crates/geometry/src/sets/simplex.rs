use gamedyn_core::{Domain, Lanes, Real, vectorized};

use super::ON_FACE;
use crate::GeometryError;

/// The ways to split a mass ρ among alternatives: {x ≥ 0, Σx = ρ}.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Simplex {
    dim: usize,
    mass: f64,
}

impl Simplex {
    /// The simplex on `dim` alternatives, or an error if there are none or `mass` is not positive.
    pub fn new(dim: usize, mass: f64) -> Result<Self, GeometryError> {
        GeometryError::check(dim, "mass", mass).map(|()| Self { dim, mass })
    }

    /// The mass ρ.
    #[inline]
    pub fn mass(&self) -> f64 {
        self.mass
    }
}

impl Domain for Simplex {
    #[inline]
    fn dim(&self) -> usize {
        self.dim
    }

    fn support(&self, direction: &[f64]) -> f64 {
        self.mass * f64::largest(direction)
    }

    fn radius(&self) -> f64 {
        self.mass
    }

    fn project(&self, point: &[f64], nearest: &mut [f64]) {
        pour(point, |_| true, self.mass, nearest);
    }

    fn project_tangent(&self, point: &[f64], direction: &[f64], tangent: &mut [f64]) {
        pour(direction, |index| point[index] <= ON_FACE * self.mass, 0.0, tangent);
    }

    #[inline]
    fn contains(&self, point: &[f64], tolerance: f64) -> bool {
        let slack = tolerance * self.mass;
        point.len() == self.dim
            && point.iter().all(|&x| x >= -slack)
            && (point.iter().sum::<f64>() - self.mass).abs() <= slack
    }

    fn is_polyhedron(&self) -> bool {
        true
    }

    #[inline]
    fn recenter(&self, scores: &mut [f64]) {
        match scores.len() < Lanes::COUNT {
            true => subtract_largest(scores),
            false => vectorized(
                #[inline(always)]
                || subtract_largest(scores),
            ),
        }
    }

    fn recenter_lanes(&self, scores: &mut [Lanes]) {
        vectorized(
            #[inline(always)]
            || subtract_largest(scores),
        );
    }
}

#[inline(always)]
fn subtract_largest<T: Real>(scores: &mut [T]) {
    let top = T::largest(scores);
    for score in scores {
        *score = *score - top;
    }
}

/// Writes `values` − τ, cut off at 0 where `is_floored`, for the level τ that makes it sum to `total`.
///
/// The level rises until it drops no more coordinates (Michelot's method).
fn pour(values: &[f64], is_floored: impl Fn(usize) -> bool, total: f64, poured: &mut [f64]) {
    // Measuring from the top keeps the total from vanishing beside a large offset.
    let top = f64::largest(values);
    let values =
        || values.iter().enumerate().map(|(index, value)| (value - top, is_floored(index)));
    let mut level = f64::NEG_INFINITY;
    loop {
        let kept = values().filter(|&(value, is_floored)| !is_floored || value > level);
        let (count, sum) =
            kept.fold((0.0, 0.0), |(count, sum), (value, _)| (count + 1.0, sum + value));
        let next = (sum - total) / count;
        if next > level {
            level = next;
        } else {
            break;
        }
    }
    for (poured, (value, is_floored)) in poured.iter_mut().zip(values()) {
        *poured = if is_floored && value < level { 0.0 } else { value - level };
    }
}
