use gamedyn_core::vector::{extremes, length_from, sum_by};
use gamedyn_core::{Domain, Lanes, Norm, Real, vectorized};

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

saved_as!(Simplex, (usize, f64), |set| (set.dim, set.mass), |(dim, mass)| Simplex::new(dim, mass));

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
        pour(point, point, |_| true, self.mass, nearest);
    }

    fn project_tangent(&self, point: &[f64], direction: &[f64], tangent: &mut [f64]) {
        pour(direction, point, |x| x <= ON_FACE * self.mass, 0.0, tangent);
    }

    #[inline]
    fn contains(&self, point: &[f64], tolerance: f64) -> bool {
        let slack = tolerance * self.mass;
        point.len() == self.dim
            && point.iter().all(|&x| x >= -slack)
            && (point.iter().sum::<f64>() - self.mass).abs() <= slack
    }

    fn project_slope(&self, _point: &[f64], nearest: &[f64], direction: &[f64], slope: &mut [f64]) {
        let used = |x: f64, v: f64| if x > 0.0 { v } else { 0.0 };
        let mean = sum_by([nearest, direction], |[x, v]| used(x, v))
            / sum_by([nearest], |[x]| used(x, 1.0));
        for ((slope, &x), &v) in slope.iter_mut().zip(nearest).zip(direction) {
            *slope = used(x, v - mean);
        }
    }

    #[inline]
    fn width(&self, direction: &[f64]) -> f64 {
        let [least, most] = extremes(direction);
        self.mass * (most - least)
    }

    #[inline]
    fn dual_norm(&self, norm: Norm, payoffs: &[f64]) -> f64 {
        match norm {
            Norm::Sum => self.width(payoffs) / (2.0 * self.mass),
            _ => {
                let excess = sum_by([payoffs], |[payoff]| payoff - payoffs[0]);
                length_from(payoffs[0] + excess / self.dim as f64, payoffs)
            }
        }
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

/// Writes `values` − τ for the level τ that makes it sum to `total`, but cut off at 0 wherever the
/// `point` `is_floored`.
///
/// The level rises until it drops no more coordinates (Michelot's method).
fn pour(
    values: &[f64],
    point: &[f64],
    is_floored: impl Fn(f64) -> bool,
    total: f64,
    poured: &mut [f64],
) {
    vectorized(
        #[inline(always)]
        || {
            // Measuring from the top keeps the total from vanishing beside a large offset.
            let top = f64::largest(values);
            let mut level = f64::NEG_INFINITY;
            loop {
                let kept = |value: f64, x: f64, term: f64| {
                    if !is_floored(x) | (value - top > level) { term } else { 0.0 }
                };
                let sum = sum_by([values, point], |[value, x]| kept(value, x, value - top));
                let next =
                    (sum - total) / sum_by([values, point], |[value, x]| kept(value, x, 1.0));
                if next > level {
                    level = next;
                } else {
                    break;
                }
            }
            for ((poured, value), &x) in poured.iter_mut().zip(values).zip(point) {
                let above = (value - top) - level;
                *poured = if is_floored(x) & (above < 0.0) { 0.0 } else { above };
            }
        },
    );
}
