use gamedyn_core::{Domain, Norm, dot};

use super::ON_FACE;
use crate::GeometryError;

/// The Euclidean ball {‖x‖ ≤ r} around the origin.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ball {
    dim: usize,
    radius: f64,
}

impl Ball {
    /// The ball in `dim` dimensions, or an error if there are none or `radius` is not positive.
    pub fn new(dim: usize, radius: f64) -> Result<Self, GeometryError> {
        GeometryError::check(dim, "radius", radius).map(|()| Self { dim, radius })
    }
}

fn length(vector: &[f64]) -> f64 {
    Norm::Euclidean.of(vector)
}

saved_as!(Ball, (usize, f64), |ball| (ball.dim, ball.radius), |(dim, radius)| Ball::new(
    dim, radius
));

impl Domain for Ball {
    fn dim(&self) -> usize {
        self.dim
    }

    fn support(&self, direction: &[f64]) -> f64 {
        self.radius * length(direction)
    }

    fn radius(&self) -> f64 {
        self.radius
    }

    fn project(&self, point: &[f64], nearest: &mut [f64]) {
        let scale = (self.radius / length(point)).min(1.0);
        nearest.iter_mut().zip(point).for_each(|(x, y)| *x = scale * y);
    }

    fn project_tangent(&self, point: &[f64], direction: &[f64], tangent: &mut [f64]) {
        let is_on_sphere = length(point) >= (1.0 - ON_FACE) * self.radius;
        let outward =
            if is_on_sphere { dot(point, direction).max(0.0) / dot(point, point) } else { 0.0 };
        tangent
            .iter_mut()
            .zip(direction.iter().zip(point))
            .for_each(|(tangent, (v, x))| *tangent = v - outward * x);
    }
}
