use gamedyn_core::Domain;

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
        if dim == 0 {
            Err(GeometryError::Empty)
        } else if mass > 0.0 && mass.is_finite() {
            Ok(Self { dim, mass })
        } else {
            Err(GeometryError::Mass(mass))
        }
    }

    /// The mass ρ.
    pub fn mass(&self) -> f64 {
        self.mass
    }
}

impl Domain for Simplex {
    fn dim(&self) -> usize {
        self.dim
    }

    fn support(&self, direction: &[f64]) -> f64 {
        self.mass * largest(direction)
    }

    /// The nearest point is max(y − τ, 0). The level τ rises until it drops no more coordinates.
    fn project(&self, point: &[f64], nearest: &mut [f64]) {
        // Measuring from the top keeps the mass from vanishing beside a large offset.
        let top = largest(point);
        let mut level = -self.mass;
        loop {
            let above = point.iter().map(|y| y - top).filter(|&y| y > level);
            let (count, sum) = above.fold((0.0, 0.0), |(count, sum), y| (count + 1.0, sum + y));
            let next = (sum - self.mass) / count;
            if next > level {
                level = next;
            } else {
                break;
            }
        }
        for (x, y) in nearest.iter_mut().zip(point) {
            *x = (y - top - level).max(0.0);
        }
    }

    fn contains(&self, point: &[f64], tolerance: f64) -> bool {
        let slack = tolerance * self.mass;
        point.len() == self.dim
            && point.iter().all(|&x| x >= -slack)
            && (point.iter().sum::<f64>() - self.mass).abs() <= slack
    }
}

pub(crate) fn largest(values: &[f64]) -> f64 {
    values.iter().copied().fold(f64::NEG_INFINITY, f64::max)
}
