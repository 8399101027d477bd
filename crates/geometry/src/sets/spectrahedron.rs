use gamedyn_core::{Domain, Norm, with_scratch};

use super::{Budget, ON_FACE, Set, Simplex};
use crate::GeometryError;
use crate::hermitian::{self, Eigen};

/// Complex Hermitian matrices Q ⪰ 0 with a given trace, or at most that, in [coordinates](crate::hermitian).
///
/// They are the matrices whose eigenvalues lie in a [`Simplex`] or a [`Budget`], and all is done on those.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spectrahedron {
    spent: Simplex,
    may_leave_some: bool,
}

impl Spectrahedron {
    /// The `size` × `size` matrices with this `trace`.
    pub fn new(size: usize, trace: f64) -> Result<Self, GeometryError> {
        GeometryError::check(size, "trace", trace)?;
        if size > 1 << 15 {
            return Err(GeometryError::Parameter { name: "size of a matrix", value: size as f64 });
        }
        Ok(Self { spent: Simplex::new(size, trace)?, may_leave_some: false })
    }

    /// The `size` × `size` matrices with at most this `trace`.
    pub fn up_to(size: usize, trace: f64) -> Result<Self, GeometryError> {
        Ok(Self { may_leave_some: true, ..Self::new(size, trace)? })
    }

    /// The number of rows.
    pub fn size(&self) -> usize {
        self.spent.dim()
    }

    /// The set of the eigenvalues.
    pub fn spectrum(&self) -> Set {
        if self.may_leave_some { Budget::with_face(self.spent).into() } else { self.spent.into() }
    }

    /// Takes from the diagonal what `shared` makes of it, if all points have the same trace.
    fn shift(&self, scores: &mut [f64], shared: impl FnOnce(&mut dyn Iterator<Item = f64>) -> f64) {
        if !self.may_leave_some {
            let shared = shared(&mut scores.iter().step_by(self.size() + 1).copied());
            scores.iter_mut().step_by(self.size() + 1).for_each(|score| *score -= shared);
        }
    }
}

saved_as!(
    Spectrahedron,
    (usize, f64, bool),
    |set| (set.size(), set.radius(), set.may_leave_some),
    |(size, trace, may_leave_some)| {
        Ok(Spectrahedron { may_leave_some, ..Spectrahedron::new(size, trace)? })
    }
);

impl Domain for Spectrahedron {
    fn dim(&self) -> usize {
        self.size().pow(2)
    }

    fn support(&self, direction: &[f64]) -> f64 {
        self.spectrum().support(&Eigen::new(direction).values)
    }

    fn radius(&self) -> f64 {
        self.spent.mass()
    }

    fn project(&self, point: &[f64], nearest: &mut [f64]) {
        Eigen::new(point)
            .map(|values, projected| self.spectrum().project(values, projected), nearest);
    }

    /// Only the block on the point's null space is constrained, so that is made diagonal too.
    fn project_tangent(&self, point: &[f64], direction: &[f64], tangent: &mut [f64]) {
        let mut eigen = Eigen::new(point);
        let null = eigen.values.partition_point(|&value| value <= ON_FACE * self.radius());
        if null > 1 {
            let block = Eigen::new(&hermitian::coordinates(
                eigen.turn(direction).submatrix(0, 0, null, null),
            ));
            let turned = eigen.vectors.subcols(0, null) * block.vectors;
            eigen.vectors.subcols_mut(0, null).copy_from(turned);
        }
        let project = |diagonal: &[f64], kept: &mut [f64]| {
            self.spectrum().project_tangent(&eigen.values, diagonal, kept)
        };
        eigen.transform(direction, |_, _| 1.0, project, tangent);
    }

    fn project_slope(&self, point: &[f64], _nearest: &[f64], direction: &[f64], slope: &mut [f64]) {
        let (eigen, spectrum) = (Eigen::new(point), self.spectrum());
        let mut projected = eigen.values.clone();
        spectrum.project(&eigen.values, &mut projected);
        let weight = |i: usize, j: usize| match (projected[i] > 0.0, projected[j] > 0.0) {
            (true, true) => 1.0,
            (false, false) => 0.0,
            _ => (projected[i] - projected[j]) / (eigen.values[i] - eigen.values[j]),
        };
        let along = |diagonal: &[f64], moved: &mut [f64]| {
            spectrum.project_slope(&eigen.values, &projected, diagonal, moved)
        };
        eigen.transform(direction, weight, along, slope);
    }

    fn width(&self, direction: &[f64]) -> f64 {
        self.spectrum().width(&Eigen::new(direction).values)
    }

    fn dual_norm(&self, norm: Norm, payoffs: &[f64]) -> f64 {
        with_scratch(payoffs.len(), |centered| {
            centered.copy_from_slice(payoffs);
            self.shift(centered, |diagonal| diagonal.sum::<f64>() / self.size() as f64);
            norm.dual_of(centered)
        })
    }

    fn recenter(&self, scores: &mut [f64]) {
        self.shift(scores, |diagonal| diagonal.fold(f64::NEG_INFINITY, f64::max));
    }
}
