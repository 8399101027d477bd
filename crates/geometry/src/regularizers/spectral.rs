use gamedyn_core::{Convexity, Domain, Norm, Regularizer};

use super::kernels::Shannon;
use super::{Euclidean, Kernel, Separable};
use crate::hermitian::Eigen;
use crate::{GeometryError, Spectrahedron};

/// A [`Separable`] regulariser of a matrix's eigenvalues: F(Q) = ρ·tr θ(Q/ρ) on a [`Spectrahedron`].
///
/// A matrix that lacks full rank has infinite scores, which no longer tell its eigenvectors.
#[derive(Clone, Debug)]
pub struct Spectral<K> {
    set: Spectrahedron,
    kernel: K,
    spectrum: Separable<K>,
}

/// tr Q ln(Q/ρ), whose choice is ρ·exp(Y) / tr exp(Y), and whose Hessian is the Kubo–Mori metric.
pub type VonNeumann = Spectral<Shannon>;

/// ½ tr Q², whose choice is the projection.
pub type Frobenius = Euclidean<Spectrahedron>;

impl<K: Kernel> Spectral<K> {
    /// The regulariser on `set`.
    pub fn new(set: Spectrahedron) -> Result<Self, GeometryError>
    where
        K: Default,
    {
        Self::from_kernel(set, K::default())
    }

    /// The regulariser of `kernel` on `set`.
    pub fn from_kernel(set: Spectrahedron, kernel: K) -> Result<Self, GeometryError> {
        Ok(Self { spectrum: Separable::from_kernel(set.spectrum(), kernel.clone())?, set, kernel })
    }
}

saved_as!(Spectral<K>, (Spectrahedron, K), |this| (this.set, this.kernel.clone()), |(set, kernel)| Spectral::from_kernel(set, kernel), K: Kernel);

impl<K: Kernel> Regularizer for Spectral<K> {
    fn domain(&self) -> &dyn Domain {
        &self.set
    }

    fn value(&self, strategy: &[f64]) -> f64 {
        self.spectrum.value(&Eigen::of_semidefinite(strategy).values)
    }

    fn choice(&self, scores: &[f64], strategy: &mut [f64]) {
        Eigen::new(scores).map(|scores, values| self.spectrum.choice(scores, values), strategy);
    }

    fn score(&self, strategy: &[f64], scores: &mut [f64]) {
        Eigen::of_semidefinite(strategy)
            .map(|values, scores| self.spectrum.score(values, scores), scores);
        if scores.iter().any(|score| !score.is_finite()) {
            scores.fill(f64::INFINITY);
        }
    }

    fn range(&self) -> f64 {
        self.spectrum.range()
    }

    /// The eigenvalues' modulus holds for the trace norm, and so for the smaller Frobenius norm.
    fn convexity(&self) -> Convexity {
        Convexity { norm: Norm::Euclidean, ..self.spectrum.convexity() }
    }

    fn is_steep(&self) -> bool {
        true
    }

    fn conjugate(&self, scores: &[f64]) -> f64 {
        self.spectrum.conjugate(&Eigen::new(scores).values)
    }

    /// Measured in the strategy's eigenbasis, so that a direction that neither uses adds nothing.
    fn divergence(&self, target: &[f64], strategy: &[f64]) -> f64 {
        let eigen = Eigen::of_semidefinite(strategy);
        let turned = eigen.turn(target);
        let is_real = |value: &f64| *value > 1e-15 * self.set.radius();
        let diagonal = Vec::from_iter(
            (0..eigen.values.len())
                .map(|index| Some(turned[(index, index)].re).filter(is_real).unwrap_or(0.0)),
        );
        self.value(target) - self.spectrum.value(&diagonal)
            + self.spectrum.divergence(&diagonal, &eigen.values)
    }

    /// Off the diagonal the metric's inverse is the divided difference of eigenvalues by their scores.
    fn hessian_gradient(&self, strategy: &[f64], covector: &[f64], gradient: &mut [f64]) {
        let (eigen, mass) = (Eigen::of_semidefinite(strategy), self.set.radius());
        let weight = |i: usize, j: usize| {
            let [a, b] = [eigen.values[i] / mass, eigen.values[j] / mass];
            mass * match (a - b).abs() <= 1e-5 * (a + b) {
                true => self.kernel.mobility(a.midpoint(b)),
                false => (a - b) / (self.kernel.score(a) - self.kernel.score(b)),
            }
        };
        let along = |diagonal: &[f64], moved: &mut [f64]| {
            self.spectrum.hessian_gradient(&eigen.values, diagonal, moved)
        };
        eigen.transform(covector, weight, along, gradient);
    }
}
